//! The component that says what a tile is made of.

use bevy::prelude::*;

/// What a tile is made of. Put it on a tilemap's tile, or pass it to [`Grid::set`](crate::Grid::set).
///
/// A tile without one, and a position without a tile, is open. Where two tiles share a position,
/// the dearer counts. A cost outside 1/16 to 256 is refused with an error in the log, and the tile
/// stays as it was.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "tilemap", component(on_remove = super::tilemap::note_removal))]
pub struct Terrain(throng::Terrain);

impl Terrain {
    /// Ordinary ground, with a cost of 1.
    pub const OPEN: Self = Self(throng::Terrain::OPEN);
    /// Nothing passes.
    pub const WALL: Self = Self(throng::Terrain::WALL);

    /// Ground that takes `cost` times as long to cross: 3 for mud, 0.5 for a road.
    pub const fn cost(cost: f32) -> Self {
        Self(throng::Terrain::cost(cost))
    }

    /// Ground that routes price at `cost`, but that agents cross at their usual speed: danger, say.
    pub const fn preference(cost: f32) -> Self {
        Self(throng::Terrain::preference(cost))
    }

    /// The cost of crossing, or `None` for a wall.
    pub const fn crossing_cost(self) -> Option<f32> {
        self.0.crossing_cost()
    }
}

impl From<Terrain> for throng::Terrain {
    fn from(terrain: Terrain) -> Self {
        terrain.0
    }
}

impl From<throng::Terrain> for Terrain {
    fn from(terrain: throng::Terrain) -> Self {
        Self(terrain)
    }
}
