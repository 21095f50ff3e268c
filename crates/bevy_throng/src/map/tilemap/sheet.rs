//! A tilemap's shape, and where it lies in the world.

use bevy::ecs::change_detection::Tick;
use bevy::math::{DAffine2, DAffine3};
use bevy::prelude::*;
use throng::Grid;

use super::kind::{Kind, Spacing};

/// A tilemap as it is on one tick. Places are in `f64`, since a chunk may lie a million tiles from
/// its map's entity, and that entity as far the other way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sheet {
    pub tilemap: Entity,
    pub kind: Kind,
    pub size: UVec2,
    pub spacing: Spacing,
    pub to_world: DAffine2,
    /// Takes it to its map's entity if that is an ancestor, and otherwise to the world.
    pub to_map: DAffine3,
    /// Whether it is on the map's own entity.
    pub is_own: bool,
    /// How many transforms between it and its map move it aside. An editor's offset is one more.
    pub shifts: u8,
    /// Whether it is known to have no tiles.
    pub is_empty: bool,
    pub has_terrain: bool,
    pub floor: i16,
}

impl Sheet {
    pub fn is_hex(&self) -> bool {
        self.kind.is_hex()
    }

    /// The size of a tile's picture in tiles, on each axis where that is more than one.
    pub fn overhang(&self) -> Vec2 {
        (self.spacing.picture / self.spacing.pitch).max(Vec2::ONE)
    }

    /// Takes an index to its tile's centre in the world.
    ///
    /// An anchor goes by the pictures, and so would put a layer of tall ones off the others' tiles.
    /// All of a map's tilemaps are therefore placed as if they had one `overhang`.
    pub fn centres(&self, overhang: Vec2) -> DAffine2 {
        // A size out of range would overflow here, before it can be refused.
        let size = self.size.clamp(UVec2::ONE, UVec2::splat(Grid::MAX_SIDE));
        let mut spacing = self.spacing;
        if overhang != self.overhang() {
            spacing.picture = spacing.pitch * overhang;
        }
        self.to_world * self.kind.centres(size, spacing)
    }
}

/// What a tilemap says of itself.
pub(super) struct Shape {
    pub tilemap: Entity,
    pub kind: Kind,
    pub size: UVec2,
    pub spacing: Spacing,
    /// Where its positions are counted from, in its entity's space.
    pub origin: Vec2,
    /// A translation of its entity that is not to be taken for an offset from other layers.
    pub usual_shift: Vec2,
    pub added: Tick,
}
