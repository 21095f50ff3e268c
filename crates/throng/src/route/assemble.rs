//! Builds a route from a search's turning points. Walls and links pin the line where they are.

use std::task::{Poll, ready};

use glam::{IVec2, Vec2};

use super::path::{Gate, Route};
use super::shared_field::{Splice, Tails};
use super::smoothing::{Smoother, TILE, Vertex, centre, to_fixed, to_tiles};
use super::straighten::Straightener;
use crate::collections::Pages;
use crate::nav::{Sight, ZonedView};
use crate::route::smoothing::hexes;
use crate::search::{Found, Turn, Way};
use crate::work::Work;

/// How far back a wide agent's walls can repeat: the tiles under two of its squares.
const WALLS_RECALLED: usize = 128;

/// An end this near the string's own is the same point, and as clear of walls.
const ROUNDING: f32 = 1.8 / TILE as f32;

/// A longer first or last leg is too much to price again in one step.
const LONGEST_END_LEG: f32 = 64.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Assembly {
    pub straightener: Straightener,
    smoother: Smoother,
    /// How many turns are still to be fed. They are numbered from the goal.
    left: usize,
    /// Whether the smoother has been given the way up to the next turn, which is a wall.
    has_approached: bool,
    /// The exact start and end, in view space.
    ends: [Vec2; 2],
    copied: usize,
    splice: Splice,
}

impl Assembly {
    pub fn start(
        &mut self,
        zoned: ZonedView,
        found: Found,
        turns: &Pages<Turn>,
        route: &mut Route,
    ) {
        let (Found { cost, finish }, request) = (found, &route.request);
        route.cost = cost;
        route.is_partial = finish.is_partial;
        route.target = (finish.target, request.goal.target(finish.target));
        (self.left, self.has_approached, self.copied) = (turns.len() - 1, false, 0);
        self.splice = Splice::Seeking;
        let (first, last) = (turns[self.left], finish.cell.tile());
        self.ends = [
            request.fitted(zoned, first.cell.tile(), request.start),
            zoned.view.topology.centre(last),
        ];
        if request.is_smoothed() {
            self.ends[1] = request.fitted(zoned, last, finish.point);
        }
        route.turns.reserve_exact(turns.len());
        route.turns.push(first);

        self.smoother.start(route.clearance);
        let start = self.clear_of_walls(zoned, first.cell.tile(), self.ends[0]);
        self.smoother.pin(start);
        let onward =
            self.left.checked_sub(1).map(|next| turns[next]).filter(|next| next.way != Way::Link);
        self.add(
            route,
            abreast(zoned, start, first.cell.tile(), onward.unwrap_or(first).cell.tile()),
        );
        if self.left == 0 {
            self.add(route, self.clear_of_walls(zoned, last, self.ends[1]));
        }
    }

    pub fn resume(
        &mut self,
        zoned: ZonedView,
        turns: &Pages<Turn>,
        route: &mut Route,
        mut tails: Option<&mut Tails>,
        work: &mut Work,
    ) -> Poll<()> {
        loop {
            let is_seeking = matches!(self.splice, Splice::Seeking);
            let must_settle =
                !is_seeking || self.left == 0 || turns[self.left - 1].way != Way::Step;
            ready!(self.smoother.resume(zoned, must_settle, work));
            if work.is_spent() {
                return Poll::Pending;
            }
            work.charge_eighths(2);
            if self.left > 0 && is_seeking {
                self.take_turn(zoned, turns, route, tails.as_deref(), work);
            } else if self.left > 0 {
                self.left -= 1;
                route.turns.push(turns[self.left]);
            } else if let Some(tails) =
                tails.as_mut().filter(|_| !matches!(self.splice, Splice::Done))
            {
                self.splice = self.splice.next(&mut self.smoother, tails, route.clearance, work);
            } else if self.copied < self.smoother.len() {
                self.copy_waypoint(zoned, route, work);
            } else {
                return Poll::Ready(());
            }
        }
    }

    fn add(&mut self, route: &Route, point: IVec2) {
        match route.request.is_smoothed() {
            true => self.smoother.feed(Vertex::at(point)),
            false if self.smoother.point(self.smoother.len() - 1) == point => {}
            false => self.smoother.pin(point),
        }
    }

    fn take_turn(
        &mut self,
        zoned: ZonedView,
        turns: &Pages<Turn>,
        route: &mut Route,
        tails: Option<&Tails>,
        work: &mut Work,
    ) {
        let (last, next) = (turns[self.left], turns[self.left - 1]);
        let (from, to) = (last.cell.tile(), next.cell.tile());
        let step = (to - from).signum();
        // The steps into and out of a wall are straight, and are left as they are.
        if !std::mem::replace(&mut self.has_approached, true) {
            if last.way == Way::Wall && (from + step != to || next.way == Way::Step) {
                self.smoother.pin(centre(from + step));
            }
            if next.way == Way::Wall && to - step != from {
                return self.add(route, centre(to - step));
            }
        }
        (self.left, self.has_approached) = (self.left - 1, false);
        route.turns.push(next);
        let waypoint = self.smoother.len();
        match next.way {
            Way::Step if self.left == 0 => {
                let end = self.clear_of_walls(zoned, to, self.ends[1]);
                if last.way != Way::Wall || from + step != to {
                    self.add(route, abreast(zoned, end, to, from));
                }
                self.add(route, end);
            }
            Way::Step if route.request.is_smoothed() => {
                let corner = self.corner_at(zoned, [last, next, turns[self.left - 1]]);
                let vertex = corner.unwrap_or(Vertex::at(centre(to)));
                let known = tails.and_then(|tails| tails.at_turn(vertex, route.clearance, work));
                self.smoother.feed(Vertex { is_turn: known.is_none(), ..vertex });
                self.splice =
                    known.map_or(Splice::Seeking, |last| Splice::Feeding { last, before: None });
            }
            Way::Step => self.add(route, centre(to)),
            Way::Wall => {
                self.smoother.pin(centre(to));
                route.gates.push(Gate { waypoint, cell: next.cell, link: None });
                route.breaches.insert(next.cell);
                work.charge(2 * zoned.view.class.width.pow(2) as u32);
                for wall in zoned.walls_under(to) {
                    if !route.walls.iter().rev().take(WALLS_RECALLED).any(|listed| *listed == wall)
                    {
                        route.walls.push(wall);
                    }
                }
            }
            Way::Link => {
                self.smoother.pin(centre(to));
                // A link that has gone since the search fails the check that follows.
                let key = zoned.view.hops.between(last.cell, next.cell).map_or(0, |hop| hop.key);
                route.gates.push(Gate {
                    waypoint: waypoint - 1,
                    cell: last.cell,
                    link: Some((next.cell, key)),
                });
                if self.left == 0 {
                    self.add(route, self.clear_of_walls(zoned, to, self.ends[1]));
                }
            }
        }
    }

    /// The wall's corner that a route turns round in a cell. Starting there saves the smoother
    /// from finding it, and is as clear as the centre, since the route has room for a whole tile.
    fn corner_at(&self, zoned: ZonedView, turns: [Turn; 3]) -> Option<Vertex> {
        let [before, cell, after] = turns.map(|turn| turn.cell.tile());
        let inward = (after - cell).signum() + (before - cell).signum();
        let is_free = zoned.uniform_cost().is_some()
            && !zoned.view.topology.is_hex()
            && turns.iter().all(|turn| turn.way == Way::Step);
        let wall = zoned
            .view
            .cells
            .get(cell)
            .outer_corners()
            .find(|wall| is_free && wall.offset().dot(inward) > 0)?;
        Some(Vertex::round(cell, wall, self.smoother.half_width()))
    }

    /// Copies the next vertex. The exact ends stand in for the first and the last if they can.
    fn copy_waypoint(&mut self, zoned: ZonedView, route: &mut Route, work: &mut Work) {
        let (string, index, shift) = (&self.smoother, self.copied, zoned.view.class.shift());
        let (point, last) = (to_tiles(zoned.view.topology, string.point(index)), string.len() - 1);
        let is_start_replaced =
            index == 0 && self.can_replace(self.ends[0], [0, last.min(1)], zoned, route, work);
        let is_end_replaced = index == last
            && self.can_replace(self.ends[1], [last, last.saturating_sub(1)], zoned, route, work);
        if index == 0 {
            route.waypoints.reserve_exact(string.len() + 2);
            route.waypoints.push(self.ends[0] + shift);
            route
                .gates
                .iter_mut()
                .for_each(|gate| gate.waypoint += usize::from(!is_start_replaced));
        }
        if !is_start_replaced && !is_end_replaced {
            route.waypoints.push(point + shift);
        }
        if index == last && (last > 0 || route.waypoints.last() != Some(&(self.ends[1] + shift))) {
            route.waypoints.push(self.ends[1] + shift);
        }
        self.copied += 1;
    }

    /// Whether an exact end can take the place of a vertex, given the vertex next to that one.
    fn can_replace(
        &self,
        end: Vec2,
        vertices @ [vertex, neighbour]: [usize; 2],
        zoned: ZonedView,
        route: &Route,
        work: &mut Work,
    ) -> bool {
        let [point, other] =
            vertices.map(|it| to_tiles(zoned.view.topology, self.smoother.point(it)));
        // A line may end close by a post, and there no slack is left for rounding.
        if end.distance(point) < ROUNDING
            && !(zoned.view.topology.is_hex() && zoned.view.has_sides())
        {
            return true;
        }
        // The exact start may have taken the place of the only other vertex.
        let written = route.waypoints.last().filter(|_| vertices == [1, 0]);
        let other = written.map_or(other, |&it| it - zoned.view.class.shift());
        let gate = route.gates_from(vertex.min(neighbour)).first();
        let has_gate = gate.is_some_and(|gate| gate.waypoint <= vertex.max(neighbour));
        if has_gate || neighbour == vertex || end.distance(other) >= LONGEST_END_LEG {
            return false;
        }
        let radius = route.clearance.tested();
        let costs = [end, point].map(|own| {
            let [from, to] = if vertex < neighbour { [own, other] } else { [other, own] };
            Sight::new(zoned.view, from.into(), to.into(), radius).finish(zoned, work)
        });
        matches!(costs, [Some(own), Some(by)] if own <= by + f64::from(end.distance(point)))
    }

    /// The nearest point of a cell where the agent's square, and not only its disc, is clear.
    fn clear_of_walls(&self, zoned: ZonedView, cell: IVec2, point: Vec2) -> IVec2 {
        let point = to_fixed(zoned.view.topology, point);
        if zoned.view.topology.is_hex() {
            return hexes::clear_of_walls(zoned.view, cell, point, self.smoother.half_width());
        }
        let (walls, room) =
            (zoned.view.cells.get(cell).walls(), TILE / 2 - self.smoother.half_width());
        let mut offset = (point - centre(cell)).min(IVec2::splat(TILE / 2 - 1));
        for wall in walls {
            let depth = offset * wall.offset() - room;
            let axis = match wall.offset() {
                IVec2 { x: 0, .. } => 1,
                IVec2 { y: 0, .. } => 0,
                _ => usize::from(depth.y < depth.x),
            };
            offset[axis] -= depth[axis].max(0) * wall.offset()[axis];
        }
        centre(cell) + offset
    }
}

/// The point level with an end, on the step from its cell towards `other`. The cell's centre could
/// lie behind the end, and send an agent a step backwards.
fn abreast(zoned: ZonedView, end: IVec2, cell: IVec2, other: IVec2) -> IVec2 {
    // The way to any other point of a hex could clip a wall.
    if zoned.view.topology.is_hex() {
        return centre(cell);
    }
    let step = (other - cell).signum();
    centre(cell) + step * ((end - centre(cell)).dot(step) / step.length_squared().max(1)).max(0)
}
