//! Whether the legs of a route are still clear.

use std::task::{Poll, ready};

use glam::DVec2;

use super::path::Route;
use crate::geometry::{Line, Span, TileId};
use crate::map::Ground;
use crate::nav::{Cell, Sight, View};
use crate::search::{Way, WaypointMode};
use crate::work::Work;

/// A diagonal step is in a side tile for no further than this, and only through rounding.
const GRAZE: f64 = 0.02;

/// A part of a route, in view space.
#[derive(Clone, Copy, Debug)]
pub(super) enum Leg {
    Walk([DVec2; 2]),
    Link([TileId; 2]),
}

impl Route {
    /// The leg that starts at a waypoint. A route of one waypoint has one leg, of no length.
    pub(super) fn leg(&self, from: usize) -> Option<Leg> {
        if let Some(gate) = self.link_from(from) {
            return Some(Leg::Link([gate.cell, gate.link?.0]));
        }
        let start = self.point(from)?;
        Some(Leg::Walk([start, self.point(from + 1).or((from == 0).then_some(start))?]))
    }

    /// The same, for the line through the centres of the tiles.
    fn run(&self, view: &View, from: usize) -> Option<Leg> {
        let ends = self.turns.get(from..)?.first_chunk::<2>()?;
        Some(match ends[1].way {
            Way::Link => Leg::Link(ends.map(|end| end.cell)),
            _ => Leg::Walk(ends.map(|end| view.topology.centre(end.cell.tile()).into())),
        })
    }

    /// The cell that an agent on this route meets along a span of a line.
    #[inline]
    pub(crate) fn cell_along(&self, view: &View, line: &Line, span: Span) -> Cell {
        let cell = view.cells.get(span.tile);
        if self.request.waypoint_mode != WaypointMode::CuttingCorners {
            return view.cells.on_line(cell, line, span, self.clearance.walked());
        }
        let corner = line.point(span.enter).round();
        let is_graze =
            [span.enter, span.leave].iter().all(|&at| line.point(at).distance(corner) < GRAZE);
        let other_side = 2 * corner.as_ivec2() - 1 - span.tile;
        let is_cut =
            !cell.is_open() && !view.topology.is_hex() && is_graze && view.is_open(other_side);
        let ground = if is_cut { Ground::OPEN } else { cell.ground() };
        let cell = Cell::new(ground, view.cells.sides_at(span.tile).walls);
        view.cells.on_line(cell, line, span, self.clearance.walked())
    }

    /// The same, once the walls that the route means to break have fallen.
    #[inline]
    fn cell_when_breached(&self, view: &View, line: &Line, span: Span) -> Cell {
        // An agent waits at any door that has been shut since.
        let opens_doors = self.request.for_agent && view.has_breakables();
        if self.breaches.is_empty() && !opens_doors && !view.cells.sides.has_gates() {
            return self.cell_along(view, line, span);
        }
        let is_breach = |tile, ground: Ground| {
            ground.is_door() && opens_doors
                || ground.is_passable() && self.breaches.contains(&TileId::new(tile))
        };
        let cell = match view.cells.without_walls(span.tile, is_breach) {
            cell if self.request.waypoint_mode != WaypointMode::CuttingCorners => cell,
            cell if cell.is_open() => {
                Cell::new(cell.ground(), view.cells.sides_at(span.tile).barred())
            }
            _ => return self.cell_along(view, line, span),
        };
        view.cells.on_line(cell, line, span, self.clearance.walked())
    }

    /// Whether a leg is clear. `sight` keeps the place in a long one.
    pub(super) fn holds(
        &self,
        view: &View,
        leg: Leg,
        sight: &mut Option<Sight>,
        work: &mut Work,
    ) -> Poll<bool> {
        let holds = match leg {
            Leg::Link([from, to]) => view.usable_hop(from, to).is_some(),
            Leg::Walk([from, to]) => {
                let radius = self.clearance.walked();
                let sight = sight.get_or_insert_with(|| Sight::new(view, from, to, radius));
                let cell_of = |line: &Line, span| self.cell_when_breached(view, line, span);
                ready!(sight.resume_over(cell_of, work)).is_some()
            }
        };
        *sight = None;
        work.charge_eighths(4);
        Poll::Ready(holds)
    }
}

/// Checks a whole route: first its tiles, then its waypoints.
#[derive(Clone, Debug, Default)]
pub(super) struct Check {
    done: usize,
    sight: Option<Sight>,
}

impl Check {
    pub fn resume(&mut self, view: &View, route: &Route, work: &mut Work) -> Poll<bool> {
        while !work.is_spent() {
            let leg = match self.done.checked_sub(route.turns.len() - 1) {
                Some(waypoint) => route.leg(waypoint),
                None => route.run(view, self.done),
            };
            let Some(leg) = leg else { return Poll::Ready(true) };
            if !ready!(route.holds(view, leg, &mut self.sight, work)) {
                return Poll::Ready(false);
            }
            self.done += 1;
        }
        Poll::Pending
    }
}
