//! One request from start to finish: search, smooth, copy out, check.

use std::task::{Poll, ready};

use super::smooth::{Ends, Smoother};
use super::{Check, Clearance, Route};
use crate::grid::{TileId, View};
use crate::search::{Found, TileSearch};
use crate::{Grid, PathError, Request, Visit, Work};

#[derive(Clone, Debug)]
enum Stage {
    Search,
    Smooth,
    CopyOut,
    CheckTiles(Check),
    CheckWaypoints(Check),
    Found,
    Failed(PathError),
}

#[derive(Clone, Debug)]
struct Job {
    request: Request,
    stage: Stage,
    route: Route,
    is_second_try: bool,
}

/// Finds one route at a time, at once or in slices. Keep it: a warm one allocates only its result.
///
/// On an unchanged grid, how the work is sliced never changes the route.
///
/// ```
/// use std::task::Poll;
/// use throng::{Grid, Request, RouteFinder, Topology, Work, glam::ivec2};
///
/// let grid = Grid::new(64, 64, Topology::FOUR_WAY)?;
/// let mut finder = RouteFinder::default();
/// finder.start(Request::between_tiles(ivec2(0, 0), ivec2(40, 20)));
/// let route = loop {
///     if let Poll::Ready(outcome) = finder.resume(&grid, &mut Work::units(10)) {
///         break outcome?;
///     }
///     // A game would draw a frame here, and may edit the grid.
/// };
/// assert_eq!(route.cost(), 60.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RouteFinder {
    job: Option<Job>,
    search: TileSearch,
    smoother: Smoother,
}

impl RouteFinder {
    /// Finds a route now, however long it takes.
    pub fn find(&mut self, grid: &Grid, request: Request) -> Result<Route, PathError> {
        self.start(request);
        loop {
            if let Poll::Ready(outcome) = self.resume(grid, &mut Work::unlimited()) {
                return outcome;
            }
        }
    }

    /// Takes up a request, and drops any other. The work is done by [`resume`](Self::resume).
    pub fn start(&mut self, request: Request) {
        self.job = Some(Job {
            request,
            stage: Stage::Search,
            route: Route::default(),
            is_second_try: false,
        });
        self.search.reset();
    }

    /// Works until there is an outcome, or `work` is spent.
    ///
    /// The outcome is returned once. With no request in hand, this stays pending.
    pub fn resume(&mut self, grid: &Grid, work: &mut Work) -> Poll<Result<Route, PathError>> {
        loop {
            let Some(job) = &mut self.job else { return Poll::Pending };
            match job.stage {
                Stage::Found => {
                    return Poll::Ready(Ok(self
                        .job
                        .take()
                        .map(|job| job.route)
                        .unwrap_or_default()));
                }
                Stage::Failed(error) => {
                    self.job = None;
                    return Poll::Ready(Err(error));
                }
                _ => {
                    job.stage =
                        ready!(job.advance(grid.view(), &mut self.search, &mut self.smoother, work))
                }
            }
        }
    }

    /// Like [`resume`](Self::resume), but stops before smoothing. Returns whether the search of
    /// the tiles is over, one way or the other.
    pub fn resume_search(&mut self, grid: &Grid, work: &mut Work) -> bool {
        if let Some(job @ Job { stage: Stage::Search, .. }) = &mut self.job {
            match job.advance(grid.view(), &mut self.search, &mut self.smoother, work) {
                Poll::Ready(stage) => job.stage = stage,
                Poll::Pending => return false,
            }
        }
        true
    }

    /// Works until one more tile has been expanded, for watching a search. Returns whether the
    /// search of the tiles is over.
    pub fn step(&mut self, grid: &Grid) -> bool {
        let before = self.expanded();
        while self.expanded() == before {
            if self.resume_search(grid, &mut Work::smallest()) {
                return true;
            }
        }
        self.search.has_found_end()
    }

    /// How many tiles the latest search has expanded.
    pub fn expanded(&self) -> u32 {
        self.search.expanded()
    }

    /// The open and closed tiles of the latest search.
    pub fn visits(&self) -> impl Iterator<Item = Visit> {
        self.search.visits()
    }

    pub(crate) fn is_searching(&self) -> bool {
        matches!(self.job, Some(Job { stage: Stage::Search, .. }))
    }
}

impl Job {
    /// Works on the current stage, and returns the next when it is done.
    fn advance(
        &mut self,
        view: &View,
        search: &mut TileSearch,
        smoother: &mut Smoother,
        work: &mut Work,
    ) -> Poll<Stage> {
        let route = &mut self.route;
        let radius = route.clearance.walked();
        let check_from = |first| Check::new(first, first, 1, radius);
        let centre = |turn: &TileId| view.topology.centre(turn.tile()).as_dvec2();
        let holds = match &mut self.stage {
            Stage::Search => {
                if !search.has_started() {
                    route.checked = view.journal.closings();
                }
                return Poll::Ready(match ready!(search.resume(view, &self.request, work)) {
                    Ok(found) => self.begin_smoothing(view, found, search, smoother),
                    Err(error) => Stage::Failed(error),
                });
            }
            Stage::Smooth => {
                ready!(smoother.resume(view, &search.turns, work));
                route.turns.reserve_exact(search.turns.len());
                route.waypoints.reserve_exact(smoother.corners.len());
                return Poll::Ready(Stage::CopyOut);
            }
            Stage::CopyOut => {
                ready!(copy_out(route, search, smoother, work));
                if std::mem::replace(&mut route.checked, view.journal.closings())
                    == view.journal.closings()
                {
                    return Poll::Ready(Stage::Found);
                }
                return Poll::Ready(Stage::CheckTiles(check_from(centre(&route.turns[0]))));
            }
            Stage::CheckTiles(check) => {
                if ready!(check.resume(view, |i| route.turns.get(i).map(centre), work)) {
                    return Poll::Ready(Stage::CheckWaypoints(check_from(
                        route.waypoints[0].into(),
                    )));
                }
                false
            }
            Stage::CheckWaypoints(check) => {
                ready!(check.resume(
                    view,
                    |i| route.waypoints.get(i).map(|point| point.as_dvec2()),
                    work
                ))
            }
            Stage::Found | Stage::Failed(_) => return Poll::Ready(self.stage.clone()),
        };
        // One more try and no further, or constant building could starve the request.
        if !holds && !self.request.for_agent && !std::mem::replace(&mut self.is_second_try, true) {
            *route = Route::default();
            search.reset();
            return Poll::Ready(Stage::Search);
        }
        route.is_blocked = !holds;
        Poll::Ready(Stage::Found)
    }

    fn begin_smoothing(
        &mut self,
        view: &View,
        found: Found,
        search: &TileSearch,
        smoother: &mut Smoother,
    ) -> Stage {
        let (request, route) = (&self.request, &mut self.route);
        route.cost = found.cost;
        route.is_partial = !found.reaches_goal;
        route.start = request.start;
        route.clearance = Clearance::new(request.radius);

        let fit = |tile, point| view.cells.fit(tile, point, route.clearance.fitted());
        let (last, first) = (search.turns[0].tile(), search.turns[search.turns.len() - 1].tile());
        let goal = if found.reaches_goal { request.goal } else { view.topology.centre(last) };
        smoother.start(Ends {
            start: fit(first, request.start),
            goal: fit(last, goal),
            radius: route.clearance.planned(),
        });
        Stage::Smooth
    }
}

fn copy_out(
    route: &mut Route,
    search: &mut TileSearch,
    smoother: &Smoother,
    work: &mut Work,
) -> Poll<()> {
    while !work.is_spent() {
        work.charge_crumbs(1);
        if let Some(turn) = search.turns.pop() {
            route.turns.push(turn);
        } else if route.waypoints.len() < smoother.corners.len() {
            route.waypoints.push(smoother.corners[route.waypoints.len()]);
        } else {
            return Poll::Ready(());
        }
    }
    Poll::Pending
}
