//! The cheap questions that game AI asks of a map, in world space.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use throng::{PlacedGrid, Profile, Reachability, RouteRequest as TileRequest};

use super::{Footprint, NavMap, Terrain};

/// Until the map is ready, these answer `None`, `false`, nothing or [`Reachability::Unknown`]. Where it matters who
/// asks, they answer for the default agent: see [`view_for`](Self::view_for) for others.
impl NavMap {
    /// The tile under a point, if that is on the map.
    pub fn world_to_tile(&self, point: Vec2) -> Option<IVec2> {
        let map = self.placed().ok()?;
        Some(map.tile_at(point)).filter(|&tile| self.has_tile(tile))
    }

    /// The centre of a tile, if that is on the map.
    pub fn tile_to_world(&self, tile: IVec2) -> Option<Vec2> {
        let map = self.placed().ok()?;
        self.has_tile(tile).then(|| map.centre(tile))
    }

    /// The centre of any tile, even one that is not loaded.
    pub fn centre_of(&self, tile: IVec2) -> Option<Vec2> {
        Some(self.placed().ok()?.centre(tile))
    }

    /// Whether a route joins two points, in constant time. A point in a wall or off the map
    /// reaches nothing. The answer is never wrong, but is unknown for a moment after some edits.
    pub fn can_reach(&self, from: Vec2, to: Vec2) -> Reachability {
        self.placed().map_or(Reachability::Unknown, |map| {
            map.grid.can_reach(map.tile_at(from), map.tile_at(to))
        })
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

    /// Whether two points can see each other. Walls and doors are in the way, but a
    /// [`Terrain::GAP`] is not.
    pub fn line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.placed().is_ok_and(|map| {
            map.grid.line_of_sight(map.layout.to_tiles(from), map.layout.to_tiles(to))
        })
    }

    /// The tiles that can be seen from the one under a point, within `radius` tiles, and the walls
    /// that are seen. If one tile sees another, it is also seen by it. See [`Grid::field_of_view`](crate::Grid::field_of_view).
    pub fn field_of_view(&self, from: Vec2, radius: f32) -> Vec<IVec2> {
        self.placed().map_or(Vec::new(), |map| map.grid.field_of_view(map.tile_at(from), radius))
    }

    /// The open tiles from which the one under `target` can be hit: those that see it, and are
    /// so many steps from it on empty ground. A diagonal is one step.
    pub fn tiles_to_hit(&self, target: Vec2, range: RangeInclusive<f32>) -> Vec<IVec2> {
        self.placed().map_or(Vec::new(), |map| map.grid.tiles_to_hit(map.tile_at(target), range))
    }

    /// Where to put a building so that it lines up with the tiles that it would cover at `centre`.
    pub fn snap(&self, footprint: Footprint, centre: Vec2) -> Option<Vec2> {
        let map = self.placed().ok().filter(|_| centre.is_finite())?;
        let laid = footprint.laid_at(map, centre, Terrain::WALL);
        Some(map.layout.to_world(throng::Target::building(laid, map.grid.topology()).centre()))
    }

    /// Whether a solid building at `centre` would leave any of `points` with no route to `goal`.
    /// See [`AgentView::would_cut`].
    pub fn would_cut(
        &self,
        footprint: Footprint,
        centre: Vec2,
        points: impl IntoIterator<Item = Vec2>,
        goal: Vec2,
    ) -> bool {
        self.default_view().is_some_and(|map| map.would_cut(footprint, centre, points, goal))
    }

    /// The hardest terrain at a point, footprints included. Off the map, that is a wall.
    pub fn terrain_at(&self, point: Vec2) -> Option<Terrain> {
        Some(self.default_view()?.terrain_at(point))
    }

    fn default_view(&self) -> Option<AgentView<'_>> {
        self.view(&Profile::default(), TileRequest::DEFAULT_RADIUS)
    }

    pub(crate) fn view(&self, profile: &Profile, radius: f32) -> Option<AgentView<'_>> {
        let map = self.placed().ok()?;
        Some(AgentView { map, in_tiles: map.grid.view_for(profile, radius).ok()? })
    }
}

/// A [`NavMap`] as agents of one profile and size see it, from [`NavMap::view_for`]. Points are in
/// world space.
#[derive(Clone, Debug)]
pub struct AgentView<'a> {
    map: PlacedGrid<'a>,
    in_tiles: throng::AgentView<'a>,
}

impl AgentView<'_> {
    /// The hardest terrain under an agent whose centre is at `point`, footprints included.
    pub fn terrain_at(&self, point: Vec2) -> Terrain {
        self.in_tiles.terrain_at(self.map.layout.to_tiles(point)).into()
    }

    /// Whether a route joins two points. See [`NavMap::can_reach`].
    pub fn can_reach(&self, from: Vec2, to: Vec2) -> Reachability {
        self.in_tiles.can_reach(self.map.layout.to_tiles(from), self.map.layout.to_tiles(to))
    }

    /// Whether a solid building at `centre` would leave any of `points` with no route to `goal`. A
    /// point that has none now, or that the building would cover, counts as cut off. A goal in a
    /// wall or a building is reached by standing beside that. A route may break through walls that
    /// are already there, if they are breakable.
    ///
    /// The map is not changed, and the answer is exact. It is quick enough to ask every frame.
    pub fn would_cut(
        &self,
        footprint: Footprint,
        centre: Vec2,
        points: impl IntoIterator<Item = Vec2>,
        goal: Vec2,
    ) -> bool {
        let to_tiles = |point| self.map.layout.to_tiles(point);
        let laid = footprint.laid_at(self.map, centre, Terrain::WALL);
        self.in_tiles.would_cut(laid, points.into_iter().map(to_tiles), to_tiles(goal))
    }
}
