//! Getting on with a route after being pushed off its line.

use glam::{DVec2, Vec2};

use super::obstacle::Obstacle;
use super::{Follower, Progress};
use crate::map::Zone;
use crate::nav::{Grid, Sight, WallProbe, ZonedView};
use crate::route::Route;
use crate::route::join;
use crate::work::Work;

/// It looks at its way again each time that it has been pushed this far, or walked 8 times as far.
const DRIFT_BETWEEN_LOOKS: f32 = 0.5;
const DRIFT_PER_TILE: f32 = 1.0 / 8.0;

/// How far it looks.
const HORIZON: f64 = 8.0;

/// Within this of a waypoint, it tries for the next on every move.
const NEAR: f64 = 1.0;

/// Within this, it has reached a waypoint, or the entry of a link.
const THERE: f64 = 0.15;
const AT_LINK: f64 = 0.5;

/// A line may clip a corner by this share of the radius, since the agent will slide round it.
const CLIP: f64 = 0.4;

impl Follower {
    /// Takes the move that a [`Crowd`](crate::internal::Crowd) made in place of its own.
    ///
    /// It then heads for the furthest waypoint that it can see, and is
    /// [`Stopped`](Progress::Stopped) only if it sees no part of its route nearby. A move into a
    /// tile that `zones` forbid is not made.
    pub fn deflect(&mut self, zones: &[Zone], grid: &Grid, route: &Route, to: Vec2) -> Progress {
        let Some(view) = grid.ready_view(&route.class).filter(|_| to.is_finite()) else {
            return Progress::Stopped;
        };
        let (zoned, to) = (ZonedView { grid, view, zones }, DVec2::from(to - self.class.shift()));
        let is_forbidden = |point: DVec2| zoned.forbids(view.topology.tile_at(point.as_vec2()));
        match is_forbidden(to) && !is_forbidden(self.position) {
            true => self.drift += DRIFT_BETWEEN_LOOKS,
            false => self.stray_to(to),
        }
        self.allowance = 0.0;
        let progress = self.find_way(zoned, route);
        self.refresh(route);
        progress
    }

    /// Does what [`deflect`](Self::deflect) would, if that needs no look at the route, and returns
    /// whether it did. It is for a follower under no zones.
    #[inline]
    pub fn try_deflect(&mut self, to: Vec2) -> bool {
        let to = DVec2::from(to - self.class.shift());
        let is_routine = self.is_plain
            && self.drift < DRIFT_BETWEEN_LOOKS
            && self.aim.is_some_and(|aim| aim.distance_squared(to) > NEAR * NEAR);
        if is_routine {
            self.stray_to(to);
        }
        is_routine
    }

    /// Takes wherever it stands for the end of its route.
    pub fn finish_here(&mut self, route: &Route) {
        (self.next, self.meeting) = (route.waypoints.len(), None);
        self.refresh(route);
    }

    #[inline]
    pub(super) fn stray_to(&mut self, to: DVec2) {
        self.drift += self.drift_to(to);
        (self.position, self.has_strayed, self.stretch.left) = (to, true, 0.0);
    }

    /// Counts a stretch walked straight at its aim, and says whether it is time to look again.
    #[inline]
    pub(super) fn is_look_due_after(&mut self, distance: f32) -> bool {
        self.drift += if self.has_strayed { distance * DRIFT_PER_TILE } else { 0.0 };
        self.drift >= DRIFT_BETWEEN_LOOKS
    }

    #[inline]
    fn drift_to(&self, to: DVec2) -> f32 {
        let moved = (to - self.position).as_vec2();
        let way = (self.aim.unwrap_or(to) - self.position).as_vec2().normalize_or_zero();
        way.perp_dot(moved).abs() + way.dot(moved).abs() * DRIFT_PER_TILE + 0.005
    }

    /// Chooses the waypoint to head for from where it now is.
    pub(super) fn find_way(&mut self, zoned: ZonedView, route: &Route) -> Progress {
        let is_look_due = self.drift >= DRIFT_BETWEEN_LOOKS;
        if is_look_due {
            self.drift = 0.0;
        }
        let obstacle = Obstacle::ahead(zoned, route, self.next, self.reach);
        if let Some(wall) = obstacle.filter(|wall| wall.is_in_reach_of(self.position)) {
            return wall.progress(zoned);
        }
        let mut has_passed = false;
        loop {
            if let Some(gate) = self.link_ahead(route) {
                return self.wait_at_link(zoned, route, gate);
            }
            let Some(aim) = self.waypoint(route) else { return Progress::Finished };
            if !self.can_pass(zoned, route, aim, is_look_due) {
                let is_lost = is_look_due && !has_passed && !self.can_see(zoned, aim);
                return if is_lost { self.rejoin(zoned, route) } else { Progress::Walking };
            }
            self.position =
                if self.next + 1 == route.waypoints.len() { aim } else { self.position };
            (self.next, self.meeting, has_passed) = (self.next + 1, None, true);
        }
    }

    fn can_pass(&self, zoned: ZonedView, route: &Route, aim: DVec2, is_look_due: bool) -> bool {
        let distance = self.position.distance(aim);
        if route.link_from(self.next).is_some() {
            return distance < AT_LINK && self.can_see(zoned, aim);
        }
        let Some(after) = route.point(self.next + 1) else {
            // Only the rounding of an `f32` may be left.
            return distance < 1e-5 + 2.5e-7 * aim.max_element();
        };
        if !zoned.view.is_open(zoned.view.topology.tile_at(aim.as_vec2())) {
            return false;
        }
        // Once the bend at a corner would go the other way, that corner is no longer in the way.
        let is_slack = || {
            let bend = |from: DVec2| (aim - from).perp_dot(after - aim);
            let before = self.next.checked_sub(1).and_then(|before| route.point(before));
            self.meeting.is_some() || before.is_none_or(|it| bend(it) * bend(self.position) <= 0.0)
        };
        let is_worth_trying =
            distance < NEAR || is_look_due && distance < 2.0 * HORIZON && is_slack();
        distance < THERE || is_worth_trying && self.can_cut(zoned, route, aim, after)
    }

    /// Whether it can head straight for `after`, at no more cost than by way of `aim`.
    fn can_cut(&self, zoned: ZonedView, route: &Route, aim: DVec2, after: DVec2) -> bool {
        // The route's own zones also hold whatever it was planned to go round.
        let zoned = ZonedView { zones: &route.request.zones, ..zoned };
        let end = self.position.move_towards(after, self.position.distance(aim) + HORIZON / 2.0);
        let radius = self.clearance.walked() * (1.0 - CLIP / 4.0);
        let cost = |from, to| {
            Sight::new(zoned.view, from, to, radius).finish(zoned, &mut Work::unlimited())
        };
        cost(self.position, end).is_some_and(|direct| {
            zoned.uniform_cost().is_some()
                || cost(self.position, aim)
                    .zip(cost(aim, end))
                    .is_none_or(|(first, second)| direct <= 1.1 * (first + second))
        })
    }

    fn can_see(&self, zoned: ZonedView, aim: DVec2) -> bool {
        let is_wall = !zoned.view.is_open(zoned.view.topology.tile_at(aim.as_vec2()));
        let distance = self.position.distance(aim) - if is_wall { 1.0 } else { 0.0 };
        let end = self.position.move_towards(aim, distance.clamp(0.0, HORIZON));
        Sight::new(zoned.view, self.position, end, self.clearance.walked() * (1.0 - CLIP))
            .finish(zoned, &mut Work::unlimited())
            .is_some()
    }

    /// Heads for a part of the route that it can see, but never back over a link.
    fn rejoin(&mut self, zoned: ZonedView, route: &Route) -> Progress {
        const LEGS_BACK: usize = 4;
        let behind = &route.gates[..route.gates.len() - route.gates_from(self.next).len()];
        let landing = behind.iter().rfind(|gate| gate.link.is_some()).map(|gate| gate.waypoint + 1);
        let first = self.next.saturating_sub(LEGS_BACK).max(landing.unwrap_or(0));
        let gate = route.gates_from(self.next).first().map_or(usize::MAX, |gate| gate.waypoint);
        let legs = first..gate.min(self.next + 2).max(first + 1);
        match join::find(zoned, route, legs, self.position, &mut Work::unlimited()) {
            Some((next, meeting)) if self.position.distance(meeting.into()) > THERE => {
                (self.next, self.meeting) = (next, Some(meeting));
                Progress::Walking
            }
            _ => Progress::Stopped,
        }
    }

    /// Spends the rest of its move sliding round the corner that its line clips.
    pub(super) fn slide(&mut self, zoned: ZonedView, route: &Route, aim: DVec2) -> Progress {
        let (probe, shift) = (WallProbe::new(zoned.grid, &self.class), self.class.shift());
        let allowance = std::mem::take(&mut self.allowance) as f32;
        let length = probe.speed_at(self.position(), allowance).min(1.0).into();
        let by = (self.position.move_towards(aim, length) - self.position).as_vec2();
        let to = probe.slide(self.position(), by, route.request.radius);
        let is_held = (to - self.position()).dot(by) < 0.3 * by.length_squared();
        if is_held || !zoned.zones.is_empty() {
            return self.rejoin(zoned, route);
        }
        self.stray_to((to - shift).into());
        self.find_way(zoned, route)
    }
}
