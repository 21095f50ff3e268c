//! One request from start to finish: search, straighten, assemble, check.

use std::task::{Poll, ready};

use glam::IVec2;

use super::assemble::Assembly;
use super::check::Check;
use super::path::{Origin, Route};
use super::shared_field::Shared;
use super::straighten::Straightener;
use crate::error::PathError;
use crate::nav::{Grid, MeasuredChunks, Shift, ZonedView};
use crate::search::{Chooser, FieldCursor, Found, GoalKind, RouteRequest, TileSearch, Visit};
use crate::work::Work;

/// The most routes that a group keeps for its members to follow.
const MOST_GROUP_ROUTES: usize = 4;

#[derive(Clone, Debug)]
enum Stage {
    /// Trying for a route from a shared search, if there is one.
    Share(FieldCursor),
    Search,
    Searched(Found),
    Straighten(Found),
    Straightened(Found),
    Assemble,
    Assembled,
    Check(Check),
    Done(Result<(), PathError>),
}

#[derive(Clone, Debug)]
struct Job {
    request: RouteRequest,
    stage: Stage,
    origin: Option<Origin>,
    route: Option<Route>,
    is_second_try: bool,
    /// Whether anyone but the planner drives it.
    is_query: bool,
    views_lost: u32,
    chooser: Option<Box<Chooser>>,
}

/// Finds one route at a time, at once or in slices. Keep it: a warm one allocates only its result.
///
/// On an unchanged grid, how the work is sliced never changes the route. The first request for a
/// profile and width makes the grid's view for them in one step. A sliced search that has twice had
/// to start again, on another grid or for want of its view, ends in one step too.
///
/// ```
/// use std::task::Poll;
/// use throng::{Grid, RouteRequest, Pathfinder, Topology, Work, glam::ivec2};
///
/// let grid = Grid::new(64, 64, Topology::FOUR_WAY)?;
/// let mut finder = Pathfinder::default();
/// finder.start(RouteRequest::between_tiles(ivec2(0, 0), ivec2(40, 20)));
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
pub struct Pathfinder {
    job: Option<Job>,
    pub(super) search: TileSearch,
    assembly: Assembly,
    /// Whether the latest request has had to be searched.
    is_alone: bool,
    /// The origin that its points are counted from, once it has seen a grid.
    counted_from: Option<IVec2>,
}

impl Pathfinder {
    /// Finds a route now, however long it takes.
    pub fn find(&mut self, grid: &Grid, request: RouteRequest) -> Result<Route, PathError> {
        self.start(request);
        loop {
            if let Poll::Ready(outcome) = self.resume(grid, &mut Work::unlimited()) {
                return outcome;
            }
        }
    }

    /// Takes up a request, and drops any other. The work is done by [`resume`](Self::resume).
    pub fn start(&mut self, request: RouteRequest) {
        self.job = Some(Job {
            request,
            stage: Stage::Share(FieldCursor::default()),
            origin: None,
            route: None,
            is_second_try: false,
            is_query: true,
            views_lost: 0,
            chooser: None,
        });
        self.search.reset();
        (self.is_alone, self.counted_from) = (false, None);
    }

    /// Works until there is an outcome, or `work` is spent.
    ///
    /// The outcome is returned once. With no request in hand, this stays pending.
    pub fn resume(&mut self, grid: &Grid, work: &mut Work) -> Poll<Result<Route, PathError>> {
        // With more paused searches than cached views, each would start again for ever.
        if self.job.as_ref().is_some_and(|job| job.views_lost > 1) {
            return work
                .overdraw(|work| self.run(grid, None, work))
                .map_or(Poll::Pending, Poll::Ready);
        }
        self.run(grid, None, work)
    }

    /// The same for the planner, with work that other requests have done. Pass it on every call until
    /// [`is_alone`](Self::is_alone).
    pub(crate) fn resume_sharing(
        &mut self,
        grid: &Grid,
        shared: Option<&mut Shared>,
        work: &mut Work,
    ) -> Poll<Result<Route, PathError>> {
        self.job.iter_mut().for_each(|job| job.is_query = false);
        self.run(grid, shared, work)
    }

    fn run(
        &mut self,
        grid: &Grid,
        mut shared: Option<&mut Shared>,
        work: &mut Work,
    ) -> Poll<Result<Route, PathError>> {
        self.follow_origin(grid);
        loop {
            let Some(job) = &mut self.job else { return Poll::Pending };
            self.is_alone |= matches!(job.stage, Stage::Search);
            if let Stage::Done(outcome) = job.stage {
                let route = self.job.take().and_then(|job| job.route);
                let outcome = outcome.and(route.ok_or(PathError::Unreachable));
                if let (Some(Shared::Group(group_routes)), Ok(route), true) =
                    (shared, &outcome, self.is_alone)
                    && group_routes.len() < MOST_GROUP_ROUTES
                    && route.can_branch()
                {
                    group_routes.push(route.clone());
                }
                return Poll::Ready(outcome);
            }
            let shared = shared.as_deref_mut().filter(|_| !self.is_alone);
            if let Err(error) =
                ready!(job.advance(grid, &mut self.search, &mut self.assembly, shared, work))
            {
                job.stage = Stage::Done(Err(error));
            }
        }
    }

    /// Like `resume`, but stops before smoothing. Returns whether the search of
    /// the tiles is over, one way or the other.
    #[doc(hidden)]
    pub fn resume_search(&mut self, grid: &Grid, work: &mut Work) -> bool {
        self.follow_origin(grid);
        if let Some(job @ Job { stage: Stage::Share(_) | Stage::Search, .. }) = &mut self.job {
            job.stage = Stage::Search;
            match job.advance(grid, &mut self.search, &mut self.assembly, None, work) {
                Poll::Ready(Ok(())) => {}
                Poll::Ready(Err(error)) => job.stage = Stage::Done(Err(error)),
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
        self.search.visits(self.counted_from.unwrap_or_default())
    }

    /// Brings the request into the grid's tile space. A search starts again if that has moved.
    #[inline]
    fn follow_origin(&mut self, grid: &Grid) {
        let Some(job) = &mut self.job else { return };
        match self.counted_from.replace(grid.origin()) {
            None => job.request.place(Shift::new(IVec2::ZERO, grid)),
            Some(old) if old != grid.origin() => {
                job.request.shift(Shift::new(old, grid));
                (job.stage, job.origin, job.chooser) = (Stage::Search, None, None);
                self.search.reset();
            }
            Some(_) => {}
        }
    }

    pub(crate) fn memory(&self) -> [usize; 2] {
        self.search.memory()
    }

    pub(crate) fn measured_chunks(&mut self) -> &mut MeasuredChunks {
        self.search.measured_chunks()
    }

    pub(crate) fn shrink(&mut self, work: &mut Work) -> bool {
        self.search.shrink(work)
    }

    pub(crate) fn is_alone(&self) -> bool {
        self.is_alone
    }

    pub(crate) fn is_searching(&self) -> bool {
        matches!(self.job, Some(Job { stage: Stage::Search, .. }))
    }
}

impl Job {
    /// Works on the current stage, and moves to the next when it is done.
    fn advance(
        &mut self,
        grid: &Grid,
        search: &mut TileSearch,
        assembly: &mut Assembly,
        shared: Option<&mut Shared>,
        work: &mut Work,
    ) -> Poll<Result<(), PathError>> {
        let held = match &self.origin {
            Some(origin) => grid.view_now(&origin.class),
            None => grid.view_now(&self.request.validate().and_then(|()| self.request.class())?),
        };
        let (view, is_query) = (&*held, self.is_query);
        let zoned = ZonedView { grid, view, zones: &self.request.zones };
        let is_same_grid = |origin: &Origin| origin.edits.is_of_same_grid(view.edit_log.edits());
        if self.origin.as_ref().is_some_and(|origin| !is_same_grid(origin)) {
            search.reset();
            (self.stage, self.origin) = (Stage::Search, None);
            self.views_lost += 1;
            return Poll::Ready(Ok(()));
        }
        if let GoalKind::Choice(choice) = &self.request.goal.0 {
            let chooser = self.chooser.get_or_insert_default();
            (self.request.goal, self.request.is_cornered) =
                ready!(chooser.resume(choice, zoned, &self.request, work))?;
            // The map may change before the route is found.
            (self.chooser, self.stage, self.request.or_nearest) = (None, Stage::Search, true);
            return self.advance(grid, search, assembly, None, work);
        }
        if matches!(self.stage, Stage::Search) && !search.has_started() {
            self.origin = Some(Origin::now(view, is_query));
        }
        let holds = match &mut self.stage {
            Stage::Share(cursor) => {
                self.stage = match shared {
                    Some(Shared::Goal(shared_field))
                        if shared_field
                            .origin
                            .as_ref()
                            .is_none_or(|it| is_same_grid(it) && it.tile == grid.origin()) =>
                    {
                        self.origin = Some(
                            shared_field
                                .origin
                                .get_or_insert_with(|| Origin::now(view, is_query))
                                .clone(),
                        );
                        let found = ready!(shared_field.field.read(
                            zoned,
                            &self.request,
                            cursor,
                            &mut search.turns,
                            work
                        ));
                        found.map_or(Stage::Search, Stage::Searched)
                    }
                    Some(Shared::Group(group_routes)) => {
                        let mut group_routes = group_routes.iter().filter(|it| {
                            it.searched.is_of_same_grid(view.edit_log.edits())
                                && it.origin == grid.origin()
                        });
                        self.route =
                            group_routes.find_map(|route| route.branch(zoned, &self.request, work));
                        if self.route.is_some() { Stage::Assembled } else { Stage::Search }
                    }
                    _ => Stage::Search,
                };
                return Poll::Ready(Ok(()));
            }
            Stage::Search => {
                let found = search.resume(zoned, &self.request, work);
                grid.note_expansions(&held, search.expanded_in_slice, is_query);
                self.stage = Stage::Searched(ready!(found)?);
                return Poll::Ready(Ok(()));
            }
            &mut Stage::Searched(found) if Straightener::is_wanted_by(&self.request) => {
                assembly.straightener.start(&search.turns);
                self.stage = Stage::Straighten(found);
                return Poll::Ready(Ok(()));
            }
            &mut Stage::Straighten(found) => {
                ready!(assembly.straightener.resume(zoned, &self.request, &mut search.turns, work));
                self.stage = Stage::Straightened(found);
                return Poll::Ready(Ok(()));
            }
            &mut (Stage::Searched(found) | Stage::Straightened(found)) => {
                let origin = self.origin.clone().unwrap_or_else(|| Origin::now(view, is_query));
                let route = self.route.insert(Route::empty(self.request.clone(), origin));
                assembly.start(zoned, found, &search.turns, route);
                route.costs = search.take_costs();
                self.stage = Stage::Assemble;
                return Poll::Ready(Ok(()));
            }
            Stage::Assemble if let Some(route) = &mut self.route => {
                let tails = match shared {
                    Some(Shared::Goal(shared_field)) => Some(&mut shared_field.tails),
                    _ => None,
                };
                ready!(assembly.resume(zoned, &search.turns, route, tails, work));
                route.leave_out_congestion(zoned, work);
                route.list_gates(zoned, work);
                self.stage = Stage::Assembled;
                return Poll::Ready(Ok(()));
            }
            Stage::Assembled if let Some(route) = &mut self.route => {
                let closings = view.edit_log.closings();
                if std::mem::replace(&mut route.checked, closings) != closings {
                    self.stage = Stage::Check(Check::default());
                    return Poll::Ready(Ok(()));
                }
                true
            }
            Stage::Check(check) if let Some(route) = &self.route => {
                ready!(check.resume(view, route, work))
            }
            _ => true,
        };
        // One more try and no further, or constant building could starve the request.
        if !holds && !self.request.for_agent && !std::mem::replace(&mut self.is_second_try, true) {
            search.reset();
            self.stage = Stage::Search;
        } else {
            self.route.iter_mut().for_each(|route| route.is_blocked = !holds);
            self.stage = Stage::Done(Ok(()));
        }
        Poll::Ready(Ok(()))
    }
}
