//! What the planner borrows for one call.

use std::time::Duration;

use glam::Vec2;

use crate::error::PathError;
use crate::nav::Grid;
use crate::route::Route;
use crate::search::RouteRequest;
use crate::work::Work;

/// How a request ended, unless it was cancelled.
#[derive(Debug)]
pub(crate) struct Answer<K, M> {
    /// Who asked.
    pub key: K,
    /// The map that was searched.
    pub map: M,
    /// The request, with the start that was used.
    pub request: RouteRequest,
    /// The route, or why there is none.
    pub outcome: Result<Route, PathError>,
    pub is_spare: bool,
    /// Whether the same key asked again during the search. That request is now in the queue.
    pub is_superseded: bool,
}

/// The owner of the maps and the askers. The planner keeps no copy of either.
///
/// `K` names an asker and `M` names a map.
pub(crate) trait Host<K, M> {
    /// A map, or `None` if it is gone. Its requests then fail with [`PathError::NoMap`].
    fn grid(&self, map: M) -> Option<&Grid>;

    /// The same map, to make its view for a new profile or width of agent.
    fn grid_mut(&mut self, map: M) -> Option<&mut Grid>;

    /// Takes an answer, and charges `work` for anything slow that it does with it.
    fn deliver(&mut self, answer: Answer<K, M>, work: &mut Work);

    /// Does background work, such as [`Grid::upkeep`], until none is left or `work` is spent.
    /// `is_spare` says that no request is waiting for the time.
    fn upkeep(&mut self, is_spare: bool, work: &mut Work);

    /// The time since this call to the planner began. It is read only under a time limit.
    fn elapsed(&self) -> Duration;

    /// Where an asker is as its search begins, if it may have moved while it waited.
    fn position(&self, key: K) -> Option<Vec2>;

    /// Lends threads, as a [`Fork`](crate::threads::Fork) does.
    fn in_parallel(&self, most: usize, work: &(dyn Fn() + Sync));
}
