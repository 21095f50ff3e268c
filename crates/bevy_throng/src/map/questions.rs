//! The cheap questions that game AI asks of a map, in world space.

use bevy::prelude::*;
use throng::Reach;

use super::{NavMap, Placed};

impl Placed<'_> {
    pub fn tile_at(self, point: Vec2) -> IVec2 {
        self.grid.topology().tile_at(self.layout.to_tiles(point))
    }

    pub fn centre(self, tile: IVec2) -> Vec2 {
        self.layout.to_world(self.grid.topology().centre(tile))
    }
}

/// Until the map is ready, these answer `None`, `false` or [`Reach::Unknown`].
impl NavMap {
    /// The tile under a point, if that is on the map.
    pub fn world_to_tile(&self, point: Vec2) -> Option<IVec2> {
        let map = self.placed().ok()?;
        Some(map.tile_at(point)).filter(|&tile| map.grid.get(tile).is_some())
    }

    /// The centre of a tile, if that is on the map.
    pub fn tile_to_world(&self, tile: IVec2) -> Option<Vec2> {
        let map = self.placed().ok()?;
        map.grid.get(tile).map(|_| map.centre(tile))
    }

    /// Whether a route joins two points, in constant time. A point in a wall or off the map
    /// reaches nothing. The answer is never wrong, but is unknown for a moment after some edits.
    pub fn can_reach(&self, from: Vec2, to: Vec2) -> Reach {
        self.placed()
            .map_or(Reach::Unknown, |map| map.grid.can_reach(map.tile_at(from), map.tile_at(to)))
    }

    /// The centre of the nearest open tile, at most `within` tiles away on each axis.
    pub fn nearest_open(&self, point: Vec2, within: u32) -> Option<Vec2> {
        let map = self.placed().ok()?;
        map.grid.nearest_open(map.layout.to_tiles(point), within).map(|tile| map.centre(tile))
    }

    /// The centre of a tile that can be reached from `from`, at most `within` tiles away on each
    /// axis. Pass a fresh random number as the `seed`. See [`Grid::random_reachable`](crate::Grid::random_reachable).
    pub fn random_reachable(&self, from: Vec2, within: u32, seed: u64) -> Option<Vec2> {
        let map = self.placed().ok()?;
        map.grid.random_reachable(map.tile_at(from), within, seed).map(|tile| map.centre(tile))
    }

    /// Whether the straight line between two points touches no wall.
    pub fn line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.placed().is_ok_and(|map| {
            map.grid.line_of_sight(map.layout.to_tiles(from), map.layout.to_tiles(to), 0.0)
        })
    }
}
