//! Builds a route from a search's turning points.
//!
//! Walls and links cut it into *sections*, and each is smoothed by itself.

use std::task::{Poll, ready};

use glam::Vec2;

use super::smooth::{Ends, Smoother, abreast};
use super::{Gate, Route};
use crate::Work;
use crate::grid::Lens;
use crate::pages::Pages;
use crate::search::{Found, Turn, Way};

/// How far back a wide agent's walls can repeat: the tiles under two of its squares.
const WALLS_RECALLED: usize = 128;

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    /// Copying turns, up to the end of the section.
    #[default]
    Scan,
    Smooth,
    /// Copying the section's waypoints, of which so many are done.
    Copy(usize),
}

/// Turns are numbered from the goal, so the numbers here fall.
#[derive(Clone, Debug, Default)]
pub(super) struct Assembly {
    smoother: Smoother,
    stage: Stage,
    /// The section's first turn, and the latest that has been copied.
    first: usize,
    last: usize,
    /// Where the section starts and the route ends, in view space.
    from: Vec2,
    end: Vec2,
}

impl Assembly {
    pub fn start(&mut self, lens: Lens, found: Found, turns: &Pages<Turn>, route: &mut Route) {
        let (Found { cost, finish }, request) = (found, &route.request);
        route.cost = cost;
        route.is_partial = finish.is_partial;
        route.target = (finish.target, request.goal.target(finish.target));
        self.first = turns.len() - 1;
        self.last = self.first;
        self.stage = Stage::Scan;
        self.from = request.fitted(lens, turns[self.first].cell.tile(), request.start);
        self.end = match request.is_smoothed() {
            true => request.fitted(lens, finish.cell.tile(), finish.point),
            false => lens.view.topology.centre(finish.cell.tile()),
        };
        route.turns.reserve_exact(turns.len());
        route.turns.push(turns[self.first]);
    }

    pub fn resume(
        &mut self,
        lens: Lens,
        turns: &Pages<Turn>,
        route: &mut Route,
        work: &mut Work,
    ) -> Poll<()> {
        let (view, shift) = (lens.view, lens.view.mover.shift());
        let centre = |turn: usize| view.topology.centre(turns[turn].cell.tile());
        while !work.is_spent() {
            work.charge_crumbs(1);
            let count = self.first - self.last + 1;
            match self.stage {
                Stage::Scan if !self.is_at_end_of_section(turns) => {
                    self.last -= 1;
                    route.turns.push(turns[self.last]);
                }
                Stage::Scan if route.request.is_smoothed() => {
                    let goal = if self.last == 0 { self.end } else { centre(self.last) };
                    let radius = route.clearance.planned();
                    self.smoother.start(Ends { start: self.from, goal, radius });
                    self.stage = Stage::Smooth;
                }
                Stage::Scan => self.stage = Stage::Copy(0),
                Stage::Smooth => {
                    let turn_at = |index| turns[self.last + index].cell.tile();
                    ready!(self.smoother.resume(lens, turn_at, count, work));
                    route.waypoints.reserve(self.smoother.corners.len());
                    self.stage = Stage::Copy(0);
                }
                Stage::Copy(done) => {
                    let corners = &self.smoother.corners;
                    let point = match done {
                        _ if route.request.is_smoothed() => {
                            (done < corners.len()).then(|| corners[done])
                        }
                        0 => Some(self.from),
                        1 if count > 1 => {
                            let [tile, next] = [0, 1].map(|on| turns[self.first - on].cell.tile());
                            Some(abreast(view, self.from, tile, next))
                        }
                        _ => (done <= count).then(|| centre(self.first + 1 - done)),
                    };
                    match point {
                        Some(point) => {
                            add_waypoint(route, point + shift);
                            self.stage = Stage::Copy(done + 1);
                        }
                        None if self.pass_gate(lens, turns, route, work) => {
                            self.stage = Stage::Scan
                        }
                        None => return Poll::Ready(()),
                    }
                }
            }
        }
        Poll::Pending
    }

    fn is_at_end_of_section(&self, turns: &Pages<Turn>) -> bool {
        let is_in_wall = self.last < self.first && turns[self.last].way == Way::Wall;
        self.last == 0 || is_in_wall || turns[self.last - 1].way == Way::Link
    }

    /// Records what ends the section, and returns whether another follows.
    fn pass_gate(
        &mut self,
        lens: Lens,
        turns: &Pages<Turn>,
        route: &mut Route,
        work: &mut Work,
    ) -> bool {
        let (Turn { cell, way }, waypoint) = (turns[self.last], route.waypoints.len() - 1);
        let is_wall = way == Way::Wall && self.last < self.first;
        if is_wall {
            work.charge(2 * lens.view.mover.width.pow(2) as u32);
            route.gates.push(Gate { waypoint, cell, link: None });
            route.breaches.insert(cell);
            for wall in lens.walls_under(cell.tile()) {
                if !route.walls.iter().rev().take(WALLS_RECALLED).any(|listed| *listed == wall) {
                    route.walls.push(wall);
                }
            }
        }
        if self.last == 0 {
            return false;
        }
        if !is_wall {
            self.last -= 1;
            let exit = turns[self.last];
            // A link that has gone since the search fails the check that follows.
            let key = lens.view.hops.between(cell, exit.cell).map_or(0, |hop| hop.key);
            route.gates.push(Gate { waypoint, cell, link: Some((exit.cell, key)) });
            route.turns.push(exit);
            route.waypoints.push(lens.view.centre(exit.cell.tile()));
        }
        self.first = self.last;
        self.from = lens.view.topology.centre(turns[self.last].cell.tile());
        true
    }
}

fn add_waypoint(route: &mut Route, point: Vec2) {
    if route.waypoints.last() != Some(&point) {
        route.waypoints.push(point);
    }
}
