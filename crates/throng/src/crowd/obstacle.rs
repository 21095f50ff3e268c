//! Where an agent stops for a wall that it means to break.

use glam::{DVec2, IVec2};

use super::path::{Progress, ROUNDING};
use crate::geometry::{Line, Span, Step, Topology};
use crate::nav::{View, ZonedView};
use crate::route::Route;

/// How far an agent is from a wall when it stands on the next tile.
const BESIDE: f64 = 0.5 + 1e-4;

/// A line that is in a tile for no further than this only passes its corner.
const GRAZE: f64 = 0.02;

/// The nearest wall of the route that still stands, and how far from it to stop.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    cell: IVec2,
    /// The cell before that one, if it is on the side between them.
    across: Option<IVec2>,
    distance: f64,
    topology: Topology,
}

impl Obstacle {
    /// The one at or after a waypoint, for an agent with this reach.
    pub fn ahead(zoned: ZonedView, route: &Route, waypoint: usize, reach: f32) -> Option<Self> {
        let walls = route.gates_from(waypoint).iter().take_while(|gate| gate.link.is_none());
        let grounds =
            walls.map(|gate| (gate.cell.tile(), zoned.view.cells.get(gate.cell.tile()).ground()));
        let (cell, ground) = grounds.into_iter().find(|(_, ground)| !ground.is_open())?;
        let reach = if ground.is_door() { 0.0 } else { reach - route.class.bulk() };
        let (distance, topology) = (BESIDE.max(reach.into()), zoned.view.topology);
        ground.is_breakable().then_some(Self { cell, across: None, distance, topology })
    }

    /// The first shut door or shut side within some distance along a line of points. It may have been
    /// open when the route was found.
    pub fn door_along(view: &View, points: [Option<DVec2>; 3], mut distance: f64) -> Option<Self> {
        for ends in points.windows(2) {
            let (from, topology) = (ends[0]?, view.topology);
            let line = topology.line(from, from.move_towards(ends[1]?, distance));
            let length = line.length();
            distance -= length;
            let is_door = |it: &Span| {
                (it.leave - it.enter) * length > GRAZE && view.cells.get(it.tile).ground().is_door()
            };
            let mut last = None;
            for span @ Span { tile: cell, .. } in line {
                let is_shut = |&from: &IVec2| {
                    view.cells.sides_at(from).shut().contains(Step::towards(cell - from))
                };
                let across = last.replace(cell).filter(is_shut);
                if across.is_some() || is_door(&span) {
                    return Some(Self { cell, across, distance: BESIDE, topology });
                }
            }
        }
        None
    }

    /// How a follower stands that has it in reach.
    pub fn progress(self, zoned: ZonedView) -> Progress {
        let on_side = self.across.map(|from| zoned.wall_on_side([from, self.cell]));
        on_side
            .or_else(|| zoned.walls_under(self.cell).next())
            .map_or(Progress::Stopped, Progress::AtWall)
    }

    /// This allows for rounding, so that one who has stopped at it stays there on a new route.
    pub fn is_in_reach_of(self, point: DVec2) -> bool {
        self.gap(point) <= ROUNDING
    }

    /// How far a point is from having it in reach.
    pub fn gap(self, point: DVec2) -> f64 {
        self.topology.nearest_in(self.cell, point).distance(point) - self.distance
    }

    /// The fraction of a line at which it comes in reach, if it is by the end of this span.
    pub fn met_in(self, line: &Line, span: Span) -> Option<f64> {
        let halve = |(out, within): (f64, f64), _| match out.midpoint(within) {
            middle if self.gap(line.point(middle)) <= 0.0 => (out, middle),
            middle => (middle, within),
        };
        (self.gap(line.point(span.leave)) <= 0.0)
            .then(|| (0..24).fold((span.enter, span.leave), halve).1)
    }
}
