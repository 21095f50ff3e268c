//! The sides of tiles as one view has them, by permanent numbers.
//!
//! Only an agent that is one tile wide meets them so. To a wider one, they are part of the ground.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use glam::IVec2;

use crate::collections::TileMap;
use crate::geometry::{Step, Steps};
use crate::map::{AgentClass, Ground, TileSides, Tiles};

/// One way across a side, by the tile that it leaves.
pub(super) type GateKey = ([i32; 2], Step);

#[derive(Clone, Debug, Default)]
pub(crate) struct CellSides {
    tiles: TileMap<TileSides>,
    /// How many tiles have any.
    count: u32,
    gates: BTreeMap<GateKey, Ground>,
}

impl CellSides {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn has_gates(&self) -> bool {
        !self.gates.is_empty()
    }

    #[inline]
    pub(super) fn at(&self, tile: IVec2) -> TileSides {
        if self.is_empty() { TileSides::default() } else { self.look_up(tile) }
    }

    /// Kept out of line, for the sake of the maps that have none.
    #[inline(never)]
    fn look_up(&self, tile: IVec2) -> TileSides {
        self.tiles.get(tile)
    }

    pub(super) fn gate(&self, tile: IVec2, step: Step) -> Option<Ground> {
        self.gates.get(&(tile.to_array(), step)).copied()
    }

    pub(super) fn gate_after(&self, last: Option<GateKey>) -> Option<GateKey> {
        self.gates.range((last.map_or(Unbounded, Excluded), Unbounded)).next().map(|(&key, _)| key)
    }

    /// Takes up the sides at one tile.
    #[inline]
    pub(super) fn read(&mut self, tile: IVec2, tiles: &Tiles, class: &AgentClass) {
        if class.width > 1 || tiles.sides.is_empty() && self.is_empty() {
            return;
        }
        let (old, new) = (self.at(tile), tiles.sides.at(tile, &class.profile, class.topology));
        if old != new {
            let [had, has] = [old, new].map(|it| u32::from(it != TileSides::default()));
            (*self.tiles.get_mut(tile), self.count) = (new, self.count + has - had);
        }
        old.exits.for_each(|step| _ = self.gates.remove(&(tile.to_array(), step)));
        if new.exits != Steps::NONE {
            let gates = tiles.sides.of(tile, &class.profile).filter(|it| new.exits.contains(it.0));
            self.gates.extend(gates.map(|(step, [out, _])| ((tile.to_array(), step), out)));
        }
    }
}
