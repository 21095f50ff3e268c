//! From a request to a route's turning points.

mod best_first;
mod estimate;
mod expand;
mod heap;
mod method;
mod nearest;
mod nodes;
mod open;
mod request;
mod starts;

use std::task::{Poll, ready};

use glam::IVec2;

use self::best_first::{BestFirst, End};
use self::estimate::Estimate;
use self::expand::Frontier;
pub use self::method::{Heuristic, Method};
pub use self::request::Request;
use self::starts::Starts;
use crate::grid::{Cost, Step, TileId, View, in_tiles};
use crate::pages::Pages;
use crate::{PathError, Work};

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
    /// The estimate of the cost still to go, weight included.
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

/// A finished search. Its turning points are in [`TileSearch::turns`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub cost: Cost,
    pub reaches_goal: bool,
}

#[derive(Clone, Copy, Debug)]
struct Trace {
    at: TileId,
    heading: Option<Step>,
    found: Found,
}

/// One search at a time, in memory that is kept for the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct TileSearch {
    frontier: Frontier,
    search: Option<BestFirst>,
    trace: Option<Trace>,
    is_restart: bool,
    /// The ends of the route and the tiles where it turns, from the goal back to the start.
    pub turns: Pages<TileId>,
}

impl TileSearch {
    /// The next [`resume`](Self::resume) starts afresh.
    pub fn reset(&mut self) {
        self.search = None;
        self.trace = None;
        self.is_restart = false;
        self.turns.clear();
    }

    pub fn resume(
        &mut self,
        view: &View,
        request: &Request,
        work: &mut Work,
    ) -> Poll<Result<Found, PathError>> {
        loop {
            if let Some(trace) = self.trace {
                return self.trace_back(trace, work).map(Ok);
            }
            if work.is_spent() {
                return Poll::Pending;
            }
            let Some(search) = &mut self.search else {
                work.charge(START_UNITS);
                self.search = Some(BestFirst::start(
                    view,
                    request,
                    self.is_restart,
                    &mut self.frontier,
                    work,
                )?);
                self.frontier.nodes.pay(work);
                continue;
            };
            match ready!(search.resume(view, &mut self.frontier, work)) {
                End::Failed(error) => return Poll::Ready(Err(error)),
                End::OutOfDate => (self.search, self.is_restart) = (None, true),
                End::At(end) => {
                    let cost = self.frontier.nodes.get(end).map_or(0, |node| node.g);
                    let found = Found {
                        cost,
                        reaches_goal: end.tile() == view.topology.tile_at(request.goal),
                    };
                    self.trace = Some(Trace { at: end, heading: None, found });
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
        self.search.as_ref().map_or(0, |search| search.expanded)
    }

    pub fn visits(&self) -> impl Iterator<Item = Visit> {
        self.search.iter().flat_map(|search| {
            self.frontier.nodes.iter().map(|(tile, node)| Visit {
                tile: tile.tile(),
                parent: (node.parent() != tile).then(|| node.parent().tile()),
                g: in_tiles(node.g),
                h: in_tiles(search.estimate.at(tile)),
                is_closed: node.is_closed(),
            })
        })
    }

    fn trace_back(&mut self, mut trace: Trace, work: &mut Work) -> Poll<Found> {
        while !work.is_spent() {
            work.charge_crumbs(2);
            let Some(node) =
                self.frontier.nodes.get(trace.at).filter(|node| node.parent() != trace.at)
            else {
                self.turns.push(trace.at);
                return Poll::Ready(trace.found);
            };
            if trace.heading.replace(node.arrival()) != Some(node.arrival()) {
                self.turns.push(trace.at);
            }
            trace.at = node.parent();
        }
        self.trace = Some(trace);
        Poll::Pending
    }
}
