//! One search from start to end: it restarts when it must, and traces the turning points.

use std::task::{Poll, ready};

use glam::IVec2;

use super::best_first::{Attempt, End, Found, Task};
use super::estimate::Estimate;
use super::frontier::Frontier;
use super::nodes::Node;
use super::request::RouteRequest;
use super::strategy::Strategy;
use super::trace::{Trace, Turn};
use crate::collections::Pages;
use crate::error::PathError;
use crate::geometry::{TileId, in_tiles};
use crate::nav::ZonedView;
use crate::work::Work;

const START_UNITS: u32 = 1;

/// A tile that a search has reached. Costs are in tiles of ordinary ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Visit {
    /// The tile.
    pub tile: IVec2,
    /// The tile before it on the best way found so far. The start has none.
    pub parent: Option<IVec2>,
    /// The cost of that way.
    pub g: f64,
    /// The estimate of the cost still to go, weight included. Landmarks may have raised it further.
    pub h: f64,
    /// Whether the tile has been expanded. Otherwise it is on the open list.
    pub is_closed: bool,
}

impl Visit {
    /// G plus H. The open tile with the lowest is expanded next.
    pub fn f(&self) -> f64 {
        self.g + self.h
    }
}

/// One search at a time, in memory that is kept for the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct TileSearch {
    frontier: Frontier,
    search: Option<Strategy>,
    trace: Option<(Trace, Found)>,
    attempt: Attempt,
    /// From the goal back to the start.
    pub turns: Pages<Turn>,
    /// The tiles that the latest slice expanded, over all of its attempts.
    pub expanded_in_slice: u32,
}

impl TileSearch {
    /// The next [`resume`](Self::resume) starts afresh.
    pub fn reset(&mut self) {
        self.search = None;
        self.trace = None;
        self.attempt = Attempt::default();
        self.turns.clear();
    }

    pub fn resume(
        &mut self,
        zoned: ZonedView,
        request: &RouteRequest,
        work: &mut Work,
    ) -> Poll<Result<Found, PathError>> {
        let task = Task { zoned, request };
        self.expanded_in_slice = 0;
        loop {
            if let Some((trace, found)) = &mut self.trace {
                let node_at = |tile| self.frontier.nodes.get(tile);
                return trace.resume(node_at, &mut self.turns, work).map(|()| Ok(*found));
            }
            if work.is_spent() {
                return Poll::Pending;
            }
            let Some(search) = &mut self.search else {
                work.charge(START_UNITS);
                match Strategy::start(task, self.attempt, &mut self.frontier, work) {
                    Err(PathError::GoalOutside) if request.or_nearest => {
                        self.attempt.wants_nearest = true
                    }
                    started => self.search = Some(started?),
                }
                self.frontier.pay(work);
                continue;
            };

            let before = search.search.expanded;
            let end = search.resume(task, &mut self.frontier, work);
            self.expanded_in_slice += search.search.expanded - before;
            match ready!(end) {
                End::Failed(_) if request.or_nearest && !self.attempt.wants_nearest => {
                    (self.search, self.attempt.wants_nearest) = (None, true);
                }
                End::Failed(error) => return Poll::Ready(Err(error)),
                End::OutOfDate => (self.search, self.attempt.is_restart) = (None, true),
                End::LandmarksReplaced => {
                    (self.search, self.attempt.skips_landmarks) = (None, true)
                }
                End::At(finish) => {
                    let cost = self.frontier.nodes.get(finish.cell).map_or(0, |node| node.g);
                    self.trace = Some((Trace::from_end(finish.cell), Found { cost, finish }));
                }
            }
        }
    }

    pub fn has_started(&self) -> bool {
        self.search.is_some()
    }

    pub fn has_found_end(&self) -> bool {
        self.trace.is_some()
    }

    pub fn expanded(&self) -> u32 {
        self.search.as_ref().map_or(0, |strategy| strategy.search.expanded)
    }

    /// The bytes that this search has taken, and that all so far have left allocated.
    pub fn memory(&self) -> [usize; 2] {
        self.frontier.nodes.memory()
    }

    pub fn nodes(&self) -> impl Iterator<Item = (TileId, Node)> {
        self.frontier.nodes.iter()
    }

    pub fn visits(&self) -> impl Iterator<Item = Visit> {
        self.search.iter().flat_map(|search| {
            self.nodes().map(|(tile, node)| Visit {
                tile: tile.tile(),
                parent: (node.parent() != tile).then(|| node.parent().tile()),
                g: in_tiles(node.g),
                h: in_tiles(search.estimate.at(tile)),
                is_closed: node.is_closed(),
            })
        })
    }
}
