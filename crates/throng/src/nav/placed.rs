//! A grid, together with where it lies in the world.

use glam::{IVec2, Vec2};

use super::grid::Grid;
use crate::geometry::Layout;

/// A grid, and where it lies in the world.
#[derive(Clone, Copy, Debug)]
pub struct PlacedGrid<'a> {
    /// The tiles.
    pub grid: &'a Grid,
    /// The conversion between its tile space and the world.
    pub layout: &'a Layout,
}

impl PlacedGrid<'_> {
    /// The tile under a point of the world, which may be off the map.
    pub fn tile_at(self, point: Vec2) -> IVec2 {
        self.grid.tile_at(self.layout.to_tiles(point))
    }

    /// The centre of a tile, in the world.
    pub fn centre(self, tile: IVec2) -> Vec2 {
        self.layout.to_world(self.grid.centre(tile))
    }
}
