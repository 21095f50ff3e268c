//! Every tile within a cost, for turn-based games.

use bevy::prelude::*;
use throng::Layout;

use super::Route;
use crate::map::NavMap;

/// Every tile that can be reached within some cost, and the best route to each. It comes from
/// [`Pathfinder::move_range`](crate::Pathfinder::move_range), and does not follow later edits.
#[derive(Clone, Debug)]
pub struct MoveRange {
    pub(crate) in_tiles: throng::MoveRange,
    pub(crate) layout: Layout,
}

impl MoveRange {
    /// Each tile with its cost, row by row. The start is one of them.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, f64)> {
        self.in_tiles.tiles()
    }

    /// The point of the world where the agent would stand on a tile.
    pub fn centre(&self, tile: IVec2) -> Vec2 {
        self.layout.to_world(self.in_tiles.centre(tile))
    }

    /// The cost of reaching a tile, if it is in range.
    pub fn cost_to(&self, tile: IVec2) -> Option<f64> {
        self.in_tiles.cost_to(tile)
    }

    /// The best route to a tile, if it is in range. Pass the map that the range was found on.
    /// [`Destination::along`](crate::Destination::along) walks it.
    pub fn route_to(&self, map: &NavMap, tile: IVec2) -> Option<Route> {
        let map = map.placed().ok()?;
        Some(Route::new(self.in_tiles.route_to(map.grid, tile)?, map))
    }
}
