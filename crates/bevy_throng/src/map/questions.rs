//! The cheap questions that game AI asks of a map, in world space.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use throng::{Grid, Layout, PlacedGrid, Profile, Reachability, RouteRequest as TileRequest};

use super::{Footprint, NavMap, Terrain};

/// Until the map is ready, these answer `None`, `false`, nothing or [`Reachability::Unknown`]. Where it matters who
/// asks, they answer for the default agent: see [`view_for`](Self::view_for) for others.
impl NavMap {
    /// The tile under a point, if that is on the map.
    pub fn world_to_tile(&self, point: Vec2) -> Option<IVec2> {
        self.floor(0).world_to_tile(point)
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
        self.floor(0).can_reach(from, to)
    }

    /// The centre of the nearest open tile, at most `within` tiles away on each axis.
    pub fn nearest_open(&self, point: Vec2, within: u32) -> Option<Vec2> {
        self.floor(0).nearest_open(point, within)
    }

    /// The centre of a tile that can be reached from `from`, at most `within` tiles away on each
    /// axis. Pass a fresh random number as the `seed`. See [`Grid::random_reachable`].
    pub fn random_reachable(&self, from: Vec2, within: u32, seed: u64) -> Option<Vec2> {
        self.floor(0).random_reachable(from, within, seed)
    }

    /// Whether two points can see each other. Walls and doors are in the way, but a
    /// [`Terrain::GAP`] is not.
    pub fn line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.floor(0).line_of_sight(from, to)
    }

    /// The tiles that can be seen from the one under a point, within `radius` tiles, and the walls
    /// that are seen. If one tile sees another, it is also seen by it. See [`Grid::field_of_view`].
    pub fn field_of_view(&self, from: Vec2, radius: f32) -> Vec<IVec2> {
        self.floor(0).field_of_view(from, radius)
    }

    /// The open tiles from which the one under `target` can be hit: those that see it, and are
    /// so many steps from it on empty ground. A diagonal is one step.
    pub fn tiles_to_hit(&self, target: Vec2, range: RangeInclusive<f32>) -> Vec<IVec2> {
        self.floor(0).tiles_to_hit(target, range)
    }

    /// Where to put a building so that it lines up with the tiles that it would cover at `centre`.
    pub fn snap(&self, footprint: Footprint, centre: Vec2) -> Option<Vec2> {
        self.floor(0).snap(footprint, centre)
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
        self.floor(0).would_cut(footprint, centre, points, goal)
    }

    /// The hardest terrain at a point, footprints included. Off the map, that is a wall.
    pub fn terrain_at(&self, point: Vec2) -> Option<Terrain> {
        self.floor(0).terrain_at(point)
    }

    /// One [floor](crate::Floor), to ask it the same questions. Those of the map itself are about the ground floor.
    pub fn floor(&self, floor: i16) -> FloorView<'_> {
        FloorView {
            map: self,
            layout: self.placed().map_or(Layout::IDENTITY, |it| it.layout.on(floor)),
        }
    }

    /// The floor that a tile is on. Each floor's tiles have their own numbers.
    pub fn floor_of(&self, tile: IVec2) -> i16 {
        self.grid().map_or(0, |grid| grid.floor_of(tile).0)
    }

    pub(crate) fn view(&self, profile: &Profile, radius: f32) -> Option<AgentView<'_>> {
        let PlacedGrid { grid, layout: &layout } = self.placed().ok()?;
        Some(AgentView { grid, layout, in_tiles: grid.view_for(profile, radius).ok()? })
    }
}

/// One floor of a [`NavMap`], from [`NavMap::floor`]. Points are in world space.
#[derive(Clone, Copy, Debug)]
pub struct FloorView<'a> {
    map: &'a NavMap,
    layout: Layout,
}

impl FloorView<'_> {
    /// See [`NavMap::world_to_tile`].
    pub fn world_to_tile(&self, point: Vec2) -> Option<IVec2> {
        let map = self.placed()?;
        Some(map.tile_at(point)).filter(|&tile| self.map.has_tile(tile))
    }

    /// See [`NavMap::can_reach`].
    pub fn can_reach(&self, from: Vec2, to: Vec2) -> Reachability {
        self.placed().map_or(Reachability::Unknown, |map| {
            map.grid.can_reach(map.tile_at(from), map.tile_at(to))
        })
    }

    /// See [`NavMap::nearest_open`].
    pub fn nearest_open(&self, point: Vec2, within: u32) -> Option<Vec2> {
        let map = self.placed()?;
        map.grid.nearest_open(map.layout.to_tiles(point), within).map(|tile| map.centre(tile))
    }

    /// See [`NavMap::random_reachable`].
    pub fn random_reachable(&self, from: Vec2, within: u32, seed: u64) -> Option<Vec2> {
        let map = self.placed()?;
        map.grid.random_reachable(map.tile_at(from), within, seed).map(|tile| map.centre(tile))
    }

    /// See [`NavMap::line_of_sight`].
    pub fn line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.placed().is_some_and(|map| {
            map.grid.line_of_sight(map.layout.to_tiles(from), map.layout.to_tiles(to))
        })
    }

    /// See [`NavMap::field_of_view`].
    pub fn field_of_view(&self, from: Vec2, radius: f32) -> Vec<IVec2> {
        self.placed().map_or(Vec::new(), |map| map.grid.field_of_view(map.tile_at(from), radius))
    }

    /// See [`NavMap::tiles_to_hit`].
    pub fn tiles_to_hit(&self, target: Vec2, range: RangeInclusive<f32>) -> Vec<IVec2> {
        self.placed().map_or(Vec::new(), |map| map.grid.tiles_to_hit(map.tile_at(target), range))
    }

    /// See [`NavMap::snap`].
    pub fn snap(&self, footprint: Footprint, centre: Vec2) -> Option<Vec2> {
        let map = self.placed().filter(|_| centre.is_finite())?;
        let laid = footprint.laid_at(map, centre, Terrain::WALL);
        Some(map.layout.to_world(throng::Target::building(laid, map.grid.topology()).centre()))
    }

    /// See [`NavMap::would_cut`].
    pub fn would_cut(
        &self,
        footprint: Footprint,
        centre: Vec2,
        points: impl IntoIterator<Item = Vec2>,
        goal: Vec2,
    ) -> bool {
        self.default_view().is_some_and(|map| map.would_cut(footprint, centre, points, goal))
    }

    /// See [`NavMap::terrain_at`].
    pub fn terrain_at(&self, point: Vec2) -> Option<Terrain> {
        Some(self.default_view()?.terrain_at(point))
    }

    fn placed(&self) -> Option<PlacedGrid<'_>> {
        Some(PlacedGrid { layout: &self.layout, ..self.map.placed().ok()? })
    }

    fn default_view(&self) -> Option<AgentView<'_>> {
        Some(AgentView {
            layout: self.layout,
            ..self.map.view(&Profile::default(), TileRequest::DEFAULT_RADIUS)?
        })
    }
}

/// A [`NavMap`] as agents of one profile and size see it, from [`NavMap::view_for`]. Points are in
/// world space.
#[derive(Clone, Debug)]
pub struct AgentView<'a> {
    grid: &'a Grid,
    layout: Layout,
    in_tiles: throng::AgentView<'a>,
}

impl AgentView<'_> {
    /// The same view, for points on a [floor](crate::Floor).
    pub fn on_floor(self, floor: i16) -> Self {
        Self { layout: self.layout.on(floor), ..self }
    }

    /// A place that such an agent can reach. See [`NavMap::random_reachable`].
    pub fn random_reachable(&self, from: Vec2, within: u32, seed: u64) -> Option<Vec2> {
        Some(self.layout.to_world(self.in_tiles.random_reachable(
            self.layout.to_tiles(from),
            within,
            seed,
        )?))
    }

    /// Whether such an agent sees one point from another: see [`Profile::with_own_sight`].
    pub fn line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.in_tiles.line_of_sight(self.layout.to_tiles(from), self.layout.to_tiles(to))
    }

    /// The hardest terrain under an agent whose centre is at `point`, footprints included.
    pub fn terrain_at(&self, point: Vec2) -> Terrain {
        self.in_tiles.terrain_at(self.layout.to_tiles(point)).into()
    }

    /// Whether a route joins two points. See [`NavMap::can_reach`].
    pub fn can_reach(&self, from: Vec2, to: Vec2) -> Reachability {
        self.in_tiles.can_reach(self.layout.to_tiles(from), self.layout.to_tiles(to))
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
        let to_tiles = |point| self.layout.to_tiles(point);
        let laid = footprint.laid_at(
            PlacedGrid { grid: self.grid, layout: &self.layout },
            centre,
            Terrain::WALL,
        );
        self.in_tiles.would_cut(laid, points.into_iter().map(to_tiles), to_tiles(goal))
    }
}
