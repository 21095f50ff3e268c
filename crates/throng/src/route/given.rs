//! Routes whose tiles are known already.

use glam::IVec2;

use super::assemble::Assembly;
use super::path::{Origin, Route};
use crate::collections::Pages;
use crate::error::PathError;
use crate::geometry::{Cost, Step, TileId};
use crate::nav::{Grid, ZonedView};
use crate::search::{Finish, Found, RouteRequest, Turn, Way};
use crate::work::Work;

impl Route {
    /// The route through a game's own list of tiles, such as one that the player has drawn.
    ///
    /// The request gives the agent and the rules, and its ends are not used. The first tile is the
    /// start, and each of the rest must be one step or one link from the last.
    ///
    /// ```
    /// use throng::{Grid, PathError, Route, RouteRequest, Topology, glam::ivec2};
    ///
    /// let grid = Grid::new(9, 9, Topology::FOUR_WAY)?;
    /// let from_tiles = |tiles| Route::from_tiles(&grid, RouteRequest::default(), tiles);
    /// assert_eq!(from_tiles([ivec2(0, 0), ivec2(0, 1), ivec2(1, 1)])?.cost(), 2.0);
    /// assert_eq!(from_tiles([ivec2(0, 0), ivec2(0, 1), ivec2(5, 5)]), Err(PathError::InvalidStep(2)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_tiles(
        grid: &Grid,
        request: RouteRequest,
        tiles: impl IntoIterator<Item = IVec2>,
    ) -> Result<Self, PathError> {
        let mut cells = tiles.into_iter().map(|tile| grid.cell_of(tile));
        let (start, view) =
            (cells.next().ok_or(PathError::NoTarget)?, &*grid.view_now(&request.class()?));
        let request =
            request.with_start(view.centre(start)).with_goal(view.centre(start)).tile_by_tile();
        request.validate()?;
        let zoned = ZonedView { grid, view, zones: &request.zones };
        if !view.is_open(start) {
            let is_loaded = grid.is_loaded(start.wrapping_add(grid.origin()));
            return Err(if is_loaded { PathError::StartBlocked } else { PathError::StartOutside });
        }
        let (mut ahead, mut cost) = (vec![Turn { cell: TileId::new(start), way: Way::Step }], 0);
        let (mut from, mut heading) = (start, None);
        for (number, to) in (1..).zip(cells) {
            let taken =
                take(zoned, &request, [from, to]).filter(|_| number == 1 || !zoned.ends_move(from));
            let (more, step, way) = taken.ok_or(PathError::InvalidStep(number))?;
            // A tile in the middle of a straight run is no turn.
            ahead.pop_if(|last| last.way == Way::Step && way == Way::Step && step == heading);
            ahead.push(Turn { cell: TileId::new(to), way });
            (from, heading, cost) = (to, step, more.saturating_add(cost));
        }
        if from != start && !zoned.can_stand_in(from) {
            return Err(PathError::GoalBlocked);
        }
        let mut turns = Pages::default();
        ahead.into_iter().rev().for_each(|turn| turns.push(turn));
        Ok(Self::empty(request.clone(), Origin::now(view, true)).through(zoned, &turns, cost))
    }

    /// Fills an empty route in one step. `turns` run from its end back.
    pub(super) fn through(mut self, zoned: ZonedView, turns: &Pages<Turn>, cost: Cost) -> Self {
        let (cell, point) = (turns[0].cell, zoned.view.centre(turns[0].cell.tile()));
        self.request = self.request.with_goal(point);
        let finish = Finish { cell, point, target: 0, is_partial: false };
        let (mut assembly, work) = (Assembly::default(), &mut Work::unlimited());
        assembly.start(zoned, Found { cost, finish }, turns, &mut self);
        work.overdraw(|work| assembly.resume(zoned, turns, &mut self, None, work));
        self.list_gates(zoned, work);
        self
    }
}

/// The cheapest way from one cell to the next.
fn take(
    zoned: ZonedView,
    request: &RouteRequest,
    [from, to]: [IVec2; 2],
) -> Option<(Cost, Option<Step>, Way)> {
    zoned.view.passable.get(to).then_some(())?;
    let (departure, step) = (request.departure(zoned, from), Step::between(from, to));
    let on_foot = step.and_then(|step| departure.step(step));
    let on_foot = on_foot
        .map(|(cost, there)| (cost, step, if there.is_open() { Way::Step } else { Way::Wall }));
    let hop = zoned.view.hops.between(TileId::new(from), TileId::new(to));
    let by_link = hop.filter(|_| departure.can_land_in(to)).map(|hop| (hop.cost, None, Way::Link));
    on_foot.into_iter().chain(by_link).min_by_key(|&(cost, ..)| cost)
}
