//! What a simulation borrows from the game for one call. It keeps no copy of any of it.

use std::ops::Range;

use glam::{IVec2, Vec2};

use crate::crowd::AgentId;
use crate::error::PathError;
use crate::map::Zone;
use crate::nav::{Grid, PlacedGrid};

/// Something that an order can name as its target, other than a footprint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Object {
    /// Where it is in the world.
    pub position: Vec2,
    /// The [floor](Grid::set_floor_rows) that it is on.
    pub floor: i16,
    /// If it is an agent, its radius in tiles.
    pub radius: f32,
    /// If it is an agent, its layers. A chaser that avoids it has caught it when the two touch.
    pub layers: u32,
}

/// The things that orders name by keys of the game's choosing.
pub trait Objects {
    /// A target as it stands now, unless it is gone. A footprint with the same key hides it.
    fn object(&self, _key: u64) -> Option<Object> {
        None
    }

    /// A zone as it stands now, unless it is gone.
    fn zone(&self, _key: u64) -> Option<&Zone> {
        None
    }
}

/// The game's maps and threads. A [`Grid`] is one by itself: it has the key 0, and its tile space
/// is the world until its [origin](Grid::origin) moves. The world then stays as it was.
pub trait Environment: Objects {
    /// The keys of all maps, in an order that is the same on every run. An order waits for a map
    /// that has yet to be listed, and fails if its map is taken off the list.
    fn maps(&self) -> Vec<u64>;

    /// The map for an agent that names none. Orders wait while this is [`PathError::NoMap`].
    fn default_map(&self) -> Result<u64, PathError> {
        match self.maps()[..] {
            [] => Err(PathError::NoMap),
            [only] => Ok(only),
            _ => Err(PathError::AmbiguousMap),
        }
    }

    /// A listed map. Its orders wait while this is [`PathError::NoMap`], and any other error fails them.
    ///
    /// When the grid's [origin](Grid::origin) moves, its layout must move with it at once.
    fn map(&self, key: u64) -> Result<PlacedGrid<'_>, PathError>;

    /// The grid of a listed map, to build its views and tables.
    fn grid_mut(&mut self, key: u64) -> Option<&mut Grid>;

    /// Whether a tile is loaded. An agent whose ground has been unloaded waits for it to come back.
    fn has_ground(&self, map: u64, tile: IVec2) -> bool {
        self.map(map).is_ok_and(|map| map.grid.has_ground(tile))
    }

    /// The loads that a map has been promised and has yet to get, numbered in the order of their
    /// promise. An order that finds no whole route waits for those promised by then, and asks again.
    fn loading(&self, _map: u64) -> Range<u64> {
        0..0
    }

    /// Whether the game moves agents across this link itself: see
    /// [`AgentSettings::is_crossing`](crate::AgentSettings::is_crossing).
    fn plays_link(&self, _link: u64) -> bool {
        false
    }

    /// Whether a footprint or an object goes wherever an agent does, so that the agent cannot step out of it or flee it.
    fn carries(&self, _agent: AgentId, _footprint: u64) -> bool {
        false
    }

    /// Calls `work` on from one to `most` threads at once, and returns when all have finished.
    /// Results never depend on how many it uses.
    fn in_parallel(&self, _most: usize, work: &(dyn Fn() + Sync)) {
        work();
    }
}

impl Objects for Grid {}

impl Environment for Grid {
    fn maps(&self) -> Vec<u64> {
        vec![0]
    }

    fn map(&self, _: u64) -> Result<PlacedGrid<'_>, PathError> {
        Ok(PlacedGrid { grid: self, layout: self.layout() })
    }

    fn grid_mut(&mut self, _: u64) -> Option<&mut Grid> {
        Some(self)
    }
}
