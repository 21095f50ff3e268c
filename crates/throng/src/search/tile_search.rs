//! One search from start to end: it restarts when it must, and traces the turning points.

use std::task::{Poll, ready};

use glam::IVec2;

use super::best_first::{Attempt, End, Found, StopRule, Task};
use super::estimate::Estimate;
use super::frontier::Frontier;
use super::goal::{Goal, GoalKind};
use super::nodes::Node;
use super::portal_search::PortalSearch;
use super::request::RouteRequest;
use super::strategy::Strategy;
use super::target::Target;
use super::trace::{Finish, Trace, Turn};
use super::zone_check::ZoneCheck;
use crate::collections::Pages;
use crate::error::PathError;
use crate::geometry::{Cost, TileId, in_tiles};
use crate::nav::{MeasuredChunks, ZonedView};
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
    portals: PortalSearch,
    trace: Option<(Trace, Found)>,
    /// Begun once a route that was found without the zones has been traced.
    check: Option<ZoneCheck>,
    attempt: Attempt,
    /// What it is searching for in place of a goal that is out of reach.
    stand_in: Option<RouteRequest>,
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
        self.check = None;
        self.attempt = Attempt::default();
        self.stand_in = None;
        self.turns.clear();
    }

    pub fn resume(
        &mut self,
        zoned: ZonedView,
        request: &RouteRequest,
        work: &mut Work,
    ) -> Poll<Result<Found, PathError>> {
        self.expanded_in_slice = 0;
        if self.search.is_none() && !self.attempt.minds_zones {
            self.attempt.minds_zones = !may_miss_zones(zoned, request);
        }
        if !self.attempt.minds_zones {
            let task = Task { zoned: zoned.without_zones(), request };
            if let Ok(found) = ready!(self.search_and_trace(task, work))
                && ready!(self.check.get_or_insert_default().resume(zoned, &self.turns, work))
            {
                return Poll::Ready(Ok(found));
            }
            self.reset();
            self.attempt.minds_zones = true;
        }
        self.search_and_trace(Task { zoned, request }, work)
    }

    #[inline]
    fn search_and_trace(&mut self, task: Task, work: &mut Work) -> Poll<Result<Found, PathError>> {
        let request = task.request;
        loop {
            if let Some((trace, found)) = &mut self.trace {
                if self.check.is_none() {
                    ready!(trace.resume(
                        |tile| self.frontier.nodes.get(tile),
                        &mut self.turns,
                        work
                    ));
                }
                return Poll::Ready(Ok(*found));
            }
            if work.is_spent() {
                return Poll::Pending;
            }
            let task = Task { request: self.stand_in.as_ref().unwrap_or(request), ..task };
            let Some(search) = &mut self.search else {
                work.charge(START_UNITS);
                match Strategy::start(task, self.attempt, &mut self.frontier, work) {
                    Err(PathError::GoalOutside) if request.or_nearest => {
                        (self.stand_in, self.attempt.wants_nearest) = (None, true)
                    }
                    started => self.search = Some(started?),
                }
                self.frontier.pay(work);
                continue;
            };

            let before = search.search.expanded;
            let end = search.resume(task, &mut self.frontier, &mut self.portals, work);
            self.expanded_in_slice += search.search.expanded - before;
            match ready!(end) {
                End::Failed(_) if request.or_nearest && !self.attempt.wants_nearest => {
                    (self.search, self.stand_in, self.attempt.wants_nearest) = (None, None, true);
                }
                End::Nearest(cells) => {
                    let ends =
                        cells.into_iter().map(|it| Target::point(task.zoned.view.centre(it)));
                    self.stand_in = Some(request.clone().with_goal(Goal::any_of(ends)));
                    self.search = None;
                    (self.attempt.wants_nearest, self.attempt.has_aimed_short) = (false, true);
                }
                End::Failed(error) => return Poll::Ready(Err(error)),
                End::OutOfDate => (self.search, self.attempt.is_restart) = (None, true),
                End::LandmarksReplaced => {
                    (self.search, self.attempt.skips_landmarks) = (None, true)
                }
                End::NoCorridor => {
                    self.search = None;
                    self.attempt.corridors_failed += 1;
                }
                End::At(mut finish) => {
                    if self.stand_in.is_some() {
                        let (target, _) = request.goal.nearest_to(request.start);
                        let point = task.zoned.view.centre(finish.cell.tile());
                        finish = Finish { target, point, is_partial: true, ..finish };
                    }
                    let cost = self.frontier.nodes.get(finish.cell).map_or(0, |node| node.g);
                    self.trace = Some((
                        Trace::from_end(finish.cell, task.zoned.view.topology),
                        Found { cost, finish },
                    ));
                }
            }
        }
    }

    /// The cost of each target, if it has priced them all.
    pub fn take_costs(&mut self) -> Option<Vec<Option<Cost>>> {
        let StopRule::EveryTarget(tally, _) = &mut self.search.as_mut()?.search.stop_rule else {
            return None;
        };
        Some(std::mem::take(&mut tally.costs))
    }

    pub fn measured_chunks(&mut self) -> &mut MeasuredChunks {
        &mut self.portals.chunks.measured
    }

    pub fn has_started(&self) -> bool {
        self.search.is_some()
    }

    pub fn has_found_end(&self) -> bool {
        self.trace.is_some() && self.attempt.minds_zones
    }

    pub fn expanded(&self) -> u32 {
        self.search.as_ref().map_or(0, |strategy| strategy.search.expanded)
    }

    /// The bytes that this search has taken, and that all so far have left allocated.
    pub fn memory(&self) -> [usize; 2] {
        self.frontier.nodes.memory()
    }

    /// Frees most of its memory as far as `work` allows, and returns whether that is done. It is of no
    /// further use.
    pub fn shrink(&mut self, work: &mut Work) -> bool {
        self.frontier.nodes.shrink(work)
    }

    pub fn nodes(&self) -> impl Iterator<Item = (TileId, Node)> {
        self.frontier.nodes.iter()
    }

    pub fn visits(&self, origin: IVec2) -> impl Iterator<Item = Visit> {
        self.search.iter().flat_map(move |search| {
            self.nodes().map(move |(tile, node)| Visit {
                tile: tile.tile() + origin,
                parent: (node.parent() != tile).then(|| node.parent().tile() + origin),
                g: in_tiles(node.g),
                h: in_tiles(search.estimate.at(tile)),
                is_closed: node.is_closed(),
            })
        })
    }
}

/// Whether it is worth searching without the zones first, and a route that met none would be the best.
fn may_miss_zones(zoned: ZonedView, request: &RouteRequest) -> bool {
    let is_clear = |point| !zoned.is_marked(zoned.view.cell_for(point));
    let has_same_ends = || match request.goal.0 {
        GoalKind::Flood(_) => false,
        // A zone can move the cell from which a wide agent reaches a target.
        GoalKind::Targets(_) => zoned.view.class.width == 1,
        _ => request.goal.as_point().is_some_and(is_clear),
    };
    !zoned.zones.is_empty()
        && !request.prices_every_target
        && request.method.is_automatic()
        && is_clear(request.start)
        && has_same_ends()
}
