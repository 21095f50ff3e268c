//! Keeps a route that goes tile by tile near the straight line.
//!
//! A search takes all of its steps of one kind first, which makes an elbow. The same steps, evenly
//! mixed, are as long. They are used wherever they are allowed and cost no more.

use std::task::Poll;

use glam::IVec2;

use crate::collections::Pages;
use crate::geometry::{Cost, Step, Steps, TileId};
use crate::nav::ZonedView;
use crate::search::{RouteRequest, Turn, Way, WaypointMode};
use crate::work::Work;

/// No more legs than this are joined into one line, so that reading them is a short step.
const MOST_LEGS: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Straightener {
    done: Pages<Turn>,
    /// Runs of turns that are still to be tried, with the next on top. Their legs go only two ways.
    runs: Vec<[usize; 2]>,
    /// The turn at which the last of those ends.
    reached: usize,
    line: Option<Line>,
}

/// A walk along a run, and in step with that along the line between its ends.
#[derive(Clone, Copy, Debug)]
struct Line {
    run: [usize; 2],
    /// The two ways, each with how many steps it has, and how many of those have been taken.
    ways: [(Step, u32, u32); 2],
    last: Option<Step>,
    /// The turn that the run has passed, and where each walk is, with its cost so far.
    passed: usize,
    old: (TileId, Cost),
    new: (TileId, Cost),
    /// How many turns were done before it.
    kept: usize,
}

impl Straightener {
    /// A game that names a method may be showing how that works, so it gets the search's own tiles.
    pub fn is_wanted_by(request: &RouteRequest) -> bool {
        request.waypoint_mode == WaypointMode::TileByTile && request.method.is_automatic()
    }

    pub fn start(&mut self, turns: &Pages<Turn>) {
        self.done.clear();
        self.done.push(turns[0]);
        self.runs.clear();
        (self.reached, self.line) = (0, None);
    }

    /// Replaces the turns once it has been through them all.
    pub fn resume(
        &mut self,
        zoned: ZonedView,
        request: &RouteRequest,
        turns: &mut Pages<Turn>,
        work: &mut Work,
    ) -> Poll<()> {
        let step_eighths = 2 + 20 * zoned.marks_per_cell();
        while !work.is_spent() {
            work.charge_eighths(step_eighths);
            if let Some(line) = &mut self.line {
                let Line { run: [first, last], kept, .. } = *line;
                match line.step(zoned, request, turns, &mut self.done) {
                    Some(false) => continue,
                    Some(true) => self.done.push(turns[last]),
                    None => {
                        self.done.truncate(kept);
                        let middle = first.midpoint(last);
                        self.runs.extend([[middle, last], [first, middle]]);
                    }
                }
                self.line = None;
            } else if let Some(run @ [first, last]) = self.runs.pop() {
                work.charge_eighths((last - first) as u32);
                match last - first {
                    1 => self.done.push(turns[last]),
                    _ => self.line = Some(Line::along(run, turns, self.done.len())),
                }
            } else if self.reached + 1 < turns.len() {
                let first = self.reached;
                self.reached = end_of_run(turns, first);
                self.runs.push([first, self.reached]);
            } else {
                std::mem::swap(turns, &mut self.done);
                return Poll::Ready(());
            }
        }
        Poll::Pending
    }
}

/// The furthest turn that is joined to `first` by plain steps that go only two ways, or else the next.
fn end_of_run(turns: &Pages<Turn>, first: usize) -> usize {
    let mut ways = Steps::NONE;
    let legs = (first..turns.len() - 1).take(MOST_LEGS).take_while(|&number| {
        let is_plain = turns[number].way == Way::Step && turns[number + 1].way != Way::Wall;
        ways = ways | Steps::only(leg(turns, number).0);
        is_plain && ways.count() <= 2
    });
    first + legs.count().max(1)
}

/// The way from a turn to the next, and the number of steps.
fn leg(turns: &Pages<Turn>, number: usize) -> (Step, u32) {
    let gap: IVec2 = turns[number + 1].cell.tile() - turns[number].cell.tile();
    (Step::towards(gap), gap.abs().max_element() as u32)
}

impl Line {
    fn along(run @ [first, last]: [usize; 2], turns: &Pages<Turn>, kept: usize) -> Self {
        let mut ways = [(leg(turns, first).0, 0, 0); 2];
        for (step, count) in (first..last).map(|number| leg(turns, number)) {
            let way = &mut ways[usize::from(step != ways[0].0)];
            (way.0, way.1) = (step, way.1 + count);
        }
        let start = (turns[first].cell, 0);
        Self { run, ways, last: None, passed: first, old: start, new: start, kept }
    }

    /// Takes a step on both walks, and returns whether they have ended, or `None` if the line is worse.
    fn step(
        &mut self,
        zoned: ZonedView,
        request: &RouteRequest,
        turns: &Pages<Turn>,
        done: &mut Pages<Turn>,
    ) -> Option<bool> {
        // Whichever way is further behind goes next.
        let [(_, all_a, a), (_, all_b, b)] = self.ways;
        let is_behind =
            u64::from(2 * b + 1) * u64::from(all_a) < u64::from(2 * a + 1) * u64::from(all_b);
        let (step, _, taken) = &mut self.ways[usize::from(is_behind)];
        *taken += 1;
        let step = *step;
        if self.last.replace(step).is_some_and(|last| last != step) {
            done.push(Turn { cell: self.new.0, way: Way::Step });
        }
        // Turns run from the goal back, so the agent takes each step the other way.
        let end = turns[self.run[1]].cell;
        let after = |(to, cost): (TileId, Cost), step: Step| {
            let (from, step) = (to.after(step), step.reversed());
            let departure = request.departure(zoned, from.tile());
            let (more, there) = departure.step(step)?;
            let can_pass = from == end || !zoned.ends_move(from.tile());
            let more = more + request.flow_cost(from.tile(), step, &zoned.view.class);
            (can_pass && departure.here.is_open() && there.is_open()).then_some((from, cost + more))
        };
        (self.old, self.new) =
            (after(self.old, leg(turns, self.passed).0)?, after(self.new, step)?);
        self.passed += usize::from(self.old.0 == turns[self.passed + 1].cell);
        let has_ended = self.passed == self.run[1];
        (!has_ended || self.new.1 <= self.old.1).then_some(has_ended)
    }
}
