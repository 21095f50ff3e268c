//! Moves one agent along its waypoints, the same way at any frame rate.

use std::task::{Poll, ready};

use glam::{DVec2, Vec2};

use super::join;
use crate::grid::{Revision, View};
use crate::route::{Check, Sight};
use crate::{Grid, Route, Work};

/// A position this near the follower's own is the same one, rounded on its way through the world.
const ROUNDING: f64 = 0.002;

/// An agent that has been moved further than this needs a new route.
const TELEPORT: f64 = 1.0;

/// How a follower stands after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// There is further to go.
    Walking,
    /// It is at the last waypoint.
    Finished,
    /// A wall is in the way, or it was moved far off the route. It needs a new one.
    Stopped,
}

/// An agent's place on a [`Route`]. Pass the same route to every call.
///
/// It checks each move against the grid, so it never enters a wall, however old the route.
#[derive(Clone, Debug)]
pub struct Follower {
    /// Finer than the caller's copy, so that rounding does not add up over a long leg.
    position: DVec2,
    next: usize,
    /// Where it will meet a route that it took up late. This stands in for the next waypoint.
    meeting: Option<Vec2>,
    /// Whether the way to the next waypoint leads out of a wall, and so cannot be clear.
    is_escaping: bool,
    checked: Revision,
    check: Option<Box<(Check, Revision)>>,
}

impl Follower {
    /// Takes up a route at `position`, or returns `None` if the route cannot be seen from there.
    ///
    /// An agent that has walked on since it asked heads for the route ahead of it, never back to
    /// its start.
    pub fn join(grid: &Grid, route: &Route, position: Vec2, work: &mut Work) -> Option<Self> {
        let position = position.is_finite().then_some(position.as_dvec2())?;
        let first = route.waypoints.first()?.as_dvec2();
        let mut follower = Self {
            position,
            next: 0,
            meeting: None,
            is_escaping: true,
            checked: route.checked,
            check: None,
        };
        if position.distance(route.start.into()) > ROUNDING {
            let (next, meeting) =
                join::find(grid.view(), route, 0..join::LEGS_CONSIDERED, position, work)?;
            follower = Self { next, meeting: Some(meeting), is_escaping: false, ..follower };
        } else if position.distance(first) <= ROUNDING {
            follower = Self { position: first, next: 1, is_escaping: false, ..follower };
        }
        Some(follower)
    }

    /// Where the last move ended.
    pub fn position(&self) -> Vec2 {
        self.position.as_vec2()
    }

    /// The waypoints still to reach.
    pub fn remaining<'a>(&self, route: &'a Route) -> impl Iterator<Item = Vec2> + use<'a> {
        let after_meeting = self.next + usize::from(self.meeting.is_some());
        self.meeting
            .into_iter()
            .chain(route.waypoints.get(after_meeting..).unwrap_or_default().iter().copied())
    }

    /// Walks on from `position` for as long as `distance` tiles of ordinary ground would take.
    pub fn advance(
        &mut self,
        grid: &Grid,
        route: &Route,
        position: Vec2,
        distance: f32,
    ) -> Progress {
        let position = position.as_dvec2();
        let moved = position.distance(self.position);
        if moved.is_nan() || moved > TELEPORT {
            return Progress::Stopped;
        }
        if moved > ROUNDING {
            self.position = position;
            self.skip_passed_corner(grid.view(), route);
        }
        if self.is_escaping {
            let here =
                Sight::new(grid.view(), self.position, self.position, route.clearance.walked());
            self.is_escaping = here.finish(grid.view(), &mut Work::unlimited()).is_none();
        }
        let mut allowance = f64::from(distance.max(0.0));
        while let Some(waypoint) = self.remaining(route).next() {
            let progress = if self.is_escaping {
                self.escape(grid, waypoint, &mut allowance)
            } else {
                self.walk(grid.view(), waypoint.into(), route.clearance.walked(), &mut allowance)
            };
            if progress != Progress::Finished {
                return progress;
            }
            self.position = waypoint.into();
            self.next += 1;
            self.meeting = None;
            self.is_escaping = false;
        }
        Progress::Finished
    }

    /// Whether any wall has been built since the route was last checked.
    pub fn needs_recheck(&self, grid: &Grid) -> bool {
        self.checked != grid.wall_revision()
    }

    /// Whether the rest of the route is clear of those walls. If there are none, this costs nothing.
    pub fn recheck(&mut self, grid: &Grid, route: &Route, work: &mut Work) -> Poll<bool> {
        if !self.needs_recheck(grid) {
            return Poll::Ready(true);
        }
        let to = self.remaining(route).next().map_or(self.position, DVec2::from);
        let (check, revision) = &mut **self.check.get_or_insert_with(|| {
            let from = if self.is_escaping { to } else { self.position };
            Box::new((
                Check::new(from, to, self.next + 1, route.clearance.walked()),
                grid.wall_revision(),
            ))
        });
        let waypoint = |i| route.waypoints.get(i).map(|point: &Vec2| point.as_dvec2());
        let holds = ready!(check.resume(grid.view(), waypoint, work));
        self.checked = *revision;
        self.check = None;
        Poll::Ready(holds)
    }

    /// A push can carry an agent past its next waypoint, and it should not go back for that.
    fn skip_passed_corner(&mut self, view: &View, route: &Route) {
        let mut ahead = self.remaining(route).map(DVec2::from);
        let (Some(corner), Some(after)) = (ahead.next(), ahead.next()) else { return };
        let past = self.position - corner;
        if past.length() <= TELEPORT
            && past.dot(after - corner) > 0.0
            && let Some((next, meeting)) = join::find(
                view,
                route,
                self.next..self.next + 1,
                self.position,
                &mut Work::unlimited(),
            )
        {
            (self.next, self.meeting) = (next, Some(meeting));
        }
    }

    fn escape(&mut self, grid: &Grid, to: Vec2, allowance: &mut f64) -> Progress {
        if !grid.is_open(grid.topology().tile_at(to)) {
            return Progress::Stopped;
        }
        let distance = self.position.distance(to.into());
        if distance > *allowance {
            self.position = self.position.lerp(to.into(), *allowance / distance);
            return Progress::Walking;
        }
        *allowance -= distance;
        Progress::Finished
    }

    fn walk(&mut self, view: &View, to: DVec2, radius: f64, allowance: &mut f64) -> Progress {
        let mut line = view.topology.line(self.position, to);
        let length = line.length();
        while let Some(span) = line.next() {
            let cell = view.cells.get(span.tile);
            // The whole span is tested, so that where an agent stops does not depend on frame rate.
            if !cell.admits(&line, span, radius) {
                self.position = line.point(span.enter);
                return Progress::Stopped;
            }
            let whole_line = length * cell.ground().slowness();
            let needed = (span.leave - span.enter) * whole_line;
            if needed > *allowance {
                self.position = line.point(span.enter + *allowance / whole_line);
                return Progress::Walking;
            }
            *allowance -= needed;
        }
        Progress::Finished
    }
}
