//! Questions whose answers depend on who asks.

use glam::{IVec2, Vec2};

use super::grid::Grid;
use super::regions::Reachability;
use super::views::ViewRef;
use crate::error::PathError;
use crate::geometry::Area;
use crate::map::{AgentClass, Footprint, Packed, Profile, Terrain};
use crate::work::Work;

/// A grid as agents of one profile and size see it. Points are in tile space.
#[derive(Clone)]
pub struct AgentView<'a> {
    grid: &'a Grid,
    view: ViewRef<'a>,
}

impl Grid {
    /// The grid as agents of this profile and radius see it.
    ///
    /// The first call for a profile and width reads every tile, unless a planner already has.
    pub fn view_for(&self, profile: &Profile, radius: f32) -> Result<AgentView<'_>, PathError> {
        Ok(AgentView { grid: self, view: self.view_now(&AgentClass::new(profile, radius)?) })
    }

    /// The simulation's views, the default agent's first.
    #[doc(hidden)]
    pub fn agent_views(&self) -> impl Iterator<Item = AgentView<'_>> {
        self.views.ready().map(|view| AgentView { grid: self, view: ViewRef::Ready(view) })
    }
}

impl std::fmt::Debug for AgentView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let AgentClass { profile, width, .. } = &*self.view.class;
        f.debug_struct("AgentView").field("profile", profile).field("width", width).finish()
    }
}

impl AgentView<'_> {
    /// The side of the square that such agents plan as, in tiles.
    pub fn width(&self) -> u32 {
        self.view.class.width as u32
    }

    /// Where such an agent stands on a tile: at its centre, or on a corner if its width is even.
    pub fn centre(&self, tile: IVec2) -> Vec2 {
        self.view.centre(self.grid.cell_of(tile))
    }

    /// The tile that such an agent sets out from, when its centre is at a point.
    pub fn tile_at(&self, point: Vec2) -> IVec2 {
        self.view.cell_for(point) + self.grid.origin()
    }

    /// The hardest terrain under an agent whose centre is at `point`, footprints included.
    pub fn terrain_at(&self, point: Vec2) -> Terrain {
        let cell = self.view.class.cell_at(point);
        self.view.cells.get(cell).ground().into()
    }

    /// Whether a route joins two points. See [`Grid::can_reach`].
    pub fn can_reach(&self, from: Vec2, to: Vec2) -> Reachability {
        self.view.reach_between_open(self.view.cell_for(from), self.view.cell_for(to))
    }

    /// Where such an agent stands on a tile that it can reach. See [`Grid::random_reachable`].
    pub fn random_reachable(&self, from: Vec2, within: u32, seed: u64) -> Option<Vec2> {
        let from = from.is_finite().then(|| self.tile_at(from))?;
        Some(self.centre(self.grid.random_reachable_in(&self.view, from, within, seed)?))
    }

    /// Whether such an agent sees one point from another: see [`Profile::with_own_sight`].
    pub fn line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.grid.sees(&self.view.class.profile, [from, to], |_| false, &mut Work::unlimited())
    }

    /// Whether any of `points` would have no route to `goal` with this footprint laid. A point
    /// that has none now, or that the footprint would cover, counts as cut off. A goal in a wall or
    /// a building is reached by standing beside that.
    ///
    /// Most places are settled by the tiles round them. The rest take one flood of the goal's
    /// area, 64 tiles at a time.
    pub fn would_cut(
        &self,
        footprint: Footprint,
        points: impl IntoIterator<Item = Vec2>,
        goal: Vec2,
    ) -> bool {
        let view = &*self.view;
        let is_solid = |terrain: Packed| !terrain.seen_by(&view.class.profile).is_passable();
        let closed = match footprint.packed().is_ok_and(is_solid) {
            true => self.grid.tiles.under(footprint),
            false => Area::EMPTY,
        };
        let cells: Vec<_> = points.into_iter().map(|point| view.cell_for(point)).collect();
        view.would_cut(closed, cells, self.cells_at(goal))
    }

    /// The cell for a goal, or those beside it if it is a wall or a building.
    fn cells_at(&self, goal: Vec2) -> Vec<IVec2> {
        let (view, tile) = (&*self.view, self.view.topology.tile_at(goal));
        if view.is_open(view.cell_for(goal)) {
            return vec![view.cell_for(goal)];
        }
        let (_, key) = self.grid.tiles.top(tile, &view.class.profile);
        let under = key
            .and_then(|key| self.grid.footprint(key))
            .map_or(Area::of(tile), |it| self.grid.tiles.under(it));
        let over = view.class.cells_over(under);
        let is_over = |cell| view.class.stands_on(cell, under);
        let is_beside = |cell| view.topology.sides().any(|side| is_over(cell + side.offset()));
        over.grown(1, 1).tiles().filter(|&cell| !is_over(cell) && is_beside(cell)).collect()
    }
}
