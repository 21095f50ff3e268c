//! Every tile within a cost, for turn-based games.

use glam::IVec2;

use super::path::{Origin, Route};
use super::pathfinder::Pathfinder;
use super::straighten::Straightener;
use crate::collections::Pages;
use crate::error::PathError;
use crate::geometry::{Cost, PLAIN_STEP, TileId};
use crate::map::Revision;
use crate::nav::{Grid, Shift, ZonedView};
use crate::search::{Goal, GoalKind, Method, Node, RouteRequest, Trace};
use crate::work::Work;

/// Every tile that can be reached within some cost, and the best route to each.
///
/// ```
/// use throng::{Grid, RouteRequest, Pathfinder, Topology, glam::{ivec2, vec2}};
///
/// let grid = Grid::new(9, 9, Topology::FOUR_WAY)?;
/// let request = RouteRequest::default().with_start(vec2(4.5, 4.5)).tile_by_tile();
/// let range = Pathfinder::default().move_range(&grid, request, 2.0)?;
/// assert_eq!(range.tiles().count(), 13);
/// assert_eq!(range.route_to(&grid, ivec2(5, 5)).unwrap().cost(), 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct MoveRange {
    /// A route with nothing in it yet but the request, and the state of the grid.
    blank: Route,
    /// Its view may have left the cache, so that cannot tell which grid it was found on.
    grid: Revision,
    /// In order, with whether a route can end in each. It may pass through the others.
    nodes: Vec<(TileId, Node, bool)>,
}

impl Pathfinder {
    /// Finds every open tile that costs at most `limit` to reach, now, however long it takes.
    ///
    /// The request gives the start and the rules. Its goal is not used.
    pub fn move_range(
        &mut self,
        grid: &Grid,
        mut request: RouteRequest,
        limit: f32,
    ) -> Result<MoveRange, PathError> {
        if !(0.0..f32::INFINITY).contains(&limit) {
            return Err(PathError::InvalidLimit);
        }
        // A hair more, since a game's limit is often a sum of the same costs in `f32`.
        let limit = ((f64::from(limit) * (1.0 + 1e-6) * PLAIN_STEP as f64) as Cost).min(1 << 62);
        request.place(Shift::new(IVec2::ZERO, grid));
        let method = Method::A_STAR;
        let flood = request.clone().with_goal(Goal(GoalKind::Flood(limit))).with_method(method);
        match self.find(grid, flood) {
            Ok(_) | Err(PathError::Unreachable) => {}
            Err(error) => return Err(error),
        }
        let view = &*grid.view_now(&request.class()?);
        let zoned = ZonedView { grid, view, zones: &request.zones };
        let is_end = |cell| zoned.can_stand_in(cell);
        let nodes = self
            .search
            .nodes()
            .map(|(id, node)| (id, node, node.parent() == id || is_end(id.tile())));
        let mut nodes = Vec::from_iter(nodes);
        nodes.sort_unstable_by_key(|&(id, ..)| id);
        Ok(MoveRange {
            nodes,
            blank: Route::empty(request.clone(), Origin::now(view, true)),
            grid: grid.revision(),
        })
    }
}

impl MoveRange {
    /// Each tile with its cost, row by row. The start is one of them.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, f64)> {
        let ends = self.nodes.iter().filter(|(.., is_end)| *is_end);
        ends.map(|(id, node, _)| {
            (id.tile() + self.blank.origin, self.blank.class.topology.in_tiles(node.g))
        })
    }

    /// The cost of reaching a tile, if it is in range.
    pub fn cost_to(&self, tile: IVec2) -> Option<f64> {
        self.end_at(tile).map(|node| self.blank.class.topology.in_tiles(node.g))
    }

    /// The best route to a tile, if it is in range. Pass the grid that the range was found on,
    /// before its origin moves.
    pub fn route_to(&self, grid: &Grid, tile: IVec2) -> Option<Route> {
        let (cost, cell) = (self.end_at(tile)?.g, TileId::new(tile - self.blank.origin));
        let is_same =
            grid.revision().is_of_same_grid(self.grid) && grid.origin() == self.blank.origin;
        let view = &*is_same.then(|| grid.view_now(&self.blank.class))?;
        let zoned = ZonedView { grid, view, zones: &self.blank.request.zones };

        let (mut turns, work) = (Pages::default(), &mut Work::unlimited());
        let node_at = |id| self.node(id).map(|(_, node, _)| node);
        work.overdraw(|work| {
            Trace::from_end(cell, grid.topology()).resume(node_at, &mut turns, work)
        })?;
        if Straightener::is_wanted_by(&self.blank.request) {
            let mut straightener = Straightener::default();
            straightener.start(&turns);
            work.overdraw(|work| {
                straightener.resume(zoned, &self.blank.request, &mut turns, work)
            })?;
        }
        Some(self.blank.clone().through(zoned, &turns, cost))
    }

    /// The point of tile space where an agent stands on a tile of the range.
    pub fn centre(&self, tile: IVec2) -> glam::Vec2 {
        self.blank.class.centre(tile.wrapping_sub(self.blank.origin))
    }

    fn end_at(&self, tile: IVec2) -> Option<Node> {
        let cell = tile.wrapping_sub(self.blank.origin);
        let id = TileId::RANGE.contains(cell).then(|| TileId::new(cell))?;
        self.node(id).and_then(|(_, node, is_end)| is_end.then_some(node))
    }

    fn node(&self, id: TileId) -> Option<(TileId, Node, bool)> {
        Some(self.nodes[self.nodes.binary_search_by_key(&id, |&(id, ..)| id).ok()?])
    }
}
