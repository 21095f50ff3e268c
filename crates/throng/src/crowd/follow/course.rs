//! Where a follower is heading, and the moves that need nothing more.
//!
//! A route lies in several places in memory. With thousands of agents, reading it on every tick
//! would take longer than all the rest of their moves.

use glam::{DVec2, Vec2};

use super::Follower;
use crate::map::Revision;
use crate::nav::Grid;
use crate::route::Route;

/// Where a walker is heading, for a [`Crowd`](crate::internal::Crowd).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    pub(crate) aim: Vec2,
    /// The corner that it has last turned, which is infinitely far if there is none.
    pub(crate) behind: Vec2,
    /// The cosine of the turn at the aim, or zero if it must stop there.
    pub(crate) onward: f32,
    pub(crate) is_last: bool,
    /// Whether it must keep to its line: from tile to tile, or out of a wall.
    pub(crate) is_exact: bool,
}

impl Course {
    /// A straight course to a point, and a stop there.
    pub fn to(aim: Vec2) -> Self {
        Self { aim, behind: Vec2::INFINITY, onward: 0.0, is_last: true, is_exact: false }
    }

    /// The next waypoint.
    pub fn aim(self) -> Vec2 {
        self.aim
    }

    /// Whether that is the end of the route.
    pub fn is_last(self) -> bool {
        self.is_last
    }

    /// The same course, for a walker that will not stop at the end of its route.
    pub fn without_stopping(self) -> Self {
        Self { is_last: false, onward: if self.is_last { 0.7 } else { self.onward }, ..self }
    }
}

/// The part of its line that a follower has already checked.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stretch {
    /// The move for each tile of allowance, and the allowance that is left.
    pace: DVec2,
    pub left: f32,
    grid: Revision,
}

impl Follower {
    /// Where it is heading, unless it has finished.
    #[inline]
    pub fn course(&self) -> Option<Course> {
        Some(Course {
            aim: self.aim?.as_vec2() + self.class.shift(),
            behind: self.behind,
            onward: self.onward,
            is_last: self.is_last,
            is_exact: self.is_escaping || !self.is_smoothed,
        })
    }

    /// Does what [`advance`](Self::advance) would from its own position, if that needs no look at
    /// the route, and returns whether it did. It is for a follower under no zones.
    #[inline]
    pub fn try_advance(&mut self, grid: &Grid, distance: f32) -> bool {
        if !self.is_plain || distance.is_sign_negative() || self.is_look_due_after(distance) {
            return false;
        }
        if distance < self.stretch.left && self.stretch.grid == grid.revision() {
            self.stretch.left -= distance;
            self.position += self.stretch.pace * f64::from(distance);
            return true;
        }
        self.try_next_stretch(grid, distance)
    }

    fn try_next_stretch(&mut self, grid: &Grid, distance: f32) -> bool {
        let Some((aim, view)) = self.aim.zip(grid.ready_view(&self.class)) else { return false };
        let mut line = view.topology.line(self.position, aim);
        let (length, mut allowance) = (line.length(), f64::from(distance));
        while let Some(span) = line.next() {
            let cell = view.cells.get(span.tile);
            if !cell.admits(&line, span, self.clearance.walked()) {
                return false;
            }
            let whole_line = length * cell.ground().slowness();
            let needed = (span.leave - span.enter) * whole_line;
            if needed > allowance {
                // A hair less, so that rounding never carries it into a tile that it has not checked.
                let (pace, left) =
                    ((aim - self.position) / whole_line, (needed - allowance) as f32 - 1e-4);
                self.stretch = Stretch { pace, left, grid: grid.revision() };
                self.position = line.point(span.enter + allowance / whole_line);
                return true;
            }
            allowance -= needed;
        }
        false
    }

    /// Copies what it needs of the route, after any change of waypoint.
    pub(super) fn refresh(&mut self, route: &Route) {
        let after = route.point(self.next + 1);
        self.stretch.left = 0.0;
        self.aim = self.waypoint(route);
        let behind = self.next.checked_sub(1).filter(|&it| it > 0 && self.meeting.is_none());
        self.behind =
            behind.and_then(|it| route.waypoints.get(it).copied()).unwrap_or(Vec2::INFINITY);
        self.is_last = after.is_none();
        self.onward = self.aim.zip(after).map_or(0.0, |(aim, after)| {
            let [first, second] = [aim - self.position, after - aim].map(|leg| leg.as_vec2());
            first.normalize_or_zero().dot(second.normalize_or_zero())
        });
        self.is_plain = self.is_smoothed
            && !self.is_escaping
            && route.gates_from(self.next.saturating_sub(1)).is_empty();
        if self.link_ahead(route).is_some() {
            (self.aim, self.onward) = (Some(self.position), 0.0);
        }
    }
}
