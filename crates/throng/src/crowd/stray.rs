//! Getting on with a route after being pushed off its line.

use glam::{DVec2, Vec2};

use super::follower::Follower;
use super::path::{Cursor, Progress};
use crate::geometry::{Clearance, Line, Span, nearest_on_segment};
use crate::nav::{Sight, WallProbe, ZonedView};
use crate::route::join;
use crate::work::Work;

/// It looks at its way again each time that it has been pushed this far, or walked 8 times as far.
const DRIFT_BETWEEN_LOOKS: f32 = 0.5;
const DRIFT_PER_TILE: f32 = 1.0 / 8.0;

/// How far it looks.
const HORIZON: f64 = 8.0;

/// Within this of a waypoint, it tries for the next on every move.
pub(super) const NEAR: f64 = 1.0;

/// Within this, it has reached a waypoint, or the entry of a link.
pub(super) const THERE: f64 = 0.15;
const AT_LINK: f64 = 0.5;

/// A line may clip a corner by this share of the radius, since the agent will slide round it.
const CLIP: f64 = 0.4;

/// It goes back to its route if its own line would cost this many times as much.
const WADING: f64 = 2.0;

/// How far an agent may have come off its line.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drift {
    /// Whether it has been pushed since its last waypoint.
    pub has_strayed: bool,
    since_look: f32,
}

impl Drift {
    /// Counts a move that was not straight along `way`.
    #[inline(always)]
    pub fn stray(&mut self, way: Vec2, moved: Vec2) {
        self.has_strayed = true;
        self.since_look +=
            way.perp_dot(moved).abs() + way.dot(moved).abs() * DRIFT_PER_TILE + 0.005;
    }

    #[inline(always)]
    pub fn walk(&mut self, distance: f32) {
        self.since_look += if self.has_strayed { distance * DRIFT_PER_TILE } else { 0.0 };
    }

    #[inline(always)]
    pub fn is_look_due(self) -> bool {
        self.since_look >= DRIFT_BETWEEN_LOOKS
    }

    pub fn demand_look(&mut self) {
        self.since_look = DRIFT_BETWEEN_LOOKS;
    }

    /// Whether a look is due, which then counts as made.
    pub fn take_look(&mut self) -> bool {
        let is_due = self.is_look_due();
        self.since_look = if is_due { 0.0 } else { self.since_look };
        is_due
    }
}

/// How near counts as having reached a waypoint.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub on_the_way: f64,
    pub at_end: f64,
}

impl Follower<'_> {
    /// Heads for the furthest waypoint that it can see from where it now is. It is
    /// [`Stopped`](Progress::Stopped) only if it looks, and sees no part of its route nearby.
    pub fn find_way(&mut self, is_looking: bool, tolerance: Tolerance) -> Progress {
        if let Some(wall) = self.obstacle().filter(|wall| wall.is_in_reach_of(self.position)) {
            return wall.progress(self.zoned);
        }
        let mut has_passed = false;
        loop {
            if let Some(gate) = self.cursor.link_ahead(self.route) {
                return self.wait_at_link(gate);
            }
            let Some(aim) = self.cursor.aim(self.route) else { return Progress::Finished };
            if !self.can_pass(aim, is_looking, tolerance) {
                let is_lost = is_looking && !has_passed && !self.can_see(aim);
                return if is_lost { self.rejoin() } else { Progress::Walking };
            }
            if self.position.distance(aim) < rounding_at(aim) {
                self.position = aim;
            }
            self.cursor = Cursor { next: self.cursor.next + 1, ..Cursor::default() };
            has_passed = true;
        }
    }

    fn can_pass(&self, aim: DVec2, is_looking: bool, tolerance: Tolerance) -> bool {
        let Self { zoned, route, cursor: Cursor { next, meeting, .. }, .. } = *self;
        let distance = self.position.distance(aim);
        if route.link_from(next).is_some() {
            return distance < AT_LINK.max(tolerance.on_the_way) && self.can_see(aim);
        }
        let Some(after) = route.point(next + 1) else {
            return distance < rounding_at(aim).max(tolerance.at_end);
        };
        if !zoned.view.is_open(zoned.view.topology.tile_at(aim.as_vec2())) {
            return false;
        }
        // Once the bend at a corner would go the other way, that corner is no longer in the way.
        let is_slack = || {
            let bend = |from: DVec2| (aim - from).perp_dot(after - aim);
            let before = next.checked_sub(1).and_then(|before| route.point(before));
            meeting.is_some() || before.is_none_or(|it| bend(it) * bend(self.position) <= 0.0)
        };
        let is_worth_trying = route.request.is_smoothed()
            && (distance < NEAR || is_looking && distance < 2.0 * HORIZON && is_slack());
        distance < tolerance.on_the_way || is_worth_trying && self.can_cut(aim, after)
    }

    /// Whether it can head straight for `after`, at no more cost than by way of `aim`.
    fn can_cut(&self, aim: DVec2, after: DVec2) -> bool {
        // The route's own zones also hold whatever it was planned to go round.
        let zoned = ZonedView { zones: &self.route.request.zones, ..self.zoned };
        let end = self.position.move_towards(after, self.position.distance(aim) + HORIZON / 2.0);
        let radius = self.route.clearance.walked() * (1.0 - CLIP / 4.0);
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

    fn can_see(&self, aim: DVec2) -> bool {
        let view = self.zoned.view;
        let is_wall = !view.is_open(view.topology.tile_at(aim.as_vec2()));
        let distance = self.position.distance(aim) - if is_wall { 1.0 } else { 0.0 };
        let end = self.position.move_towards(aim, distance.clamp(0.0, HORIZON));
        let radius = self.route.clearance.walked() * (1.0 - CLIP);
        let cost = |from, to| {
            let (mut sight, work) = (Sight::new(view, from, to, radius), &mut Work::unlimited());
            if !view.has_breakables() || !self.zoned.zones.is_empty() {
                return sight.finish(self.zoned, work);
            }
            let cell_of = |line: &Line, span: Span| {
                let cell = view.cells.without_walls(span.tile, |_, it| it.is_door());
                view.cells.on_line(cell, line, span, radius)
            };
            work.overdraw(|work| sight.resume_over(cell_of, work)).flatten()
        };
        // Nor will a line do that wades where the route does not.
        let by_route = || {
            let from = self.route.point(self.cursor.next.checked_sub(1)?)?;
            let [first, last] = [self.position, end].map(|it| nearest_on_segment(it, from, aim));
            Some(cost(first, last)? + first.distance(self.position) + last.distance(end))
        };
        let is_even = view.uniform_cost().is_some() || self.cursor.meeting.is_some();
        cost(self.position, end)
            .is_some_and(|own| is_even || by_route().is_none_or(|it| own <= WADING * it + 1.0))
    }

    /// Heads for a part of the route that it can see, but never back over a link.
    fn rejoin(&mut self) -> Progress {
        const LEGS_BACK: usize = 4;
        let (route, next) = (self.route, self.cursor.next);
        let behind = &route.gates[..route.gates.len() - route.gates_from(next).len()];
        let landing = behind.iter().rfind(|gate| gate.link.is_some()).map(|gate| gate.waypoint + 1);
        let first = next.saturating_sub(LEGS_BACK).max(landing.unwrap_or(0));
        let gate = route.gates_from(next).first().map_or(usize::MAX, |gate| gate.waypoint);
        let legs = first..gate.min(next + 2).max(first + 1);
        match join::find(self.zoned, route, legs, self.position, &mut Work::unlimited()) {
            Some((next, meeting)) if self.position.distance(meeting.into()) > THERE => {
                self.cursor = Cursor { next, meeting: Some(meeting), is_escaping: false };
                Progress::Walking
            }
            _ => Progress::Stopped,
        }
    }

    /// Whether what has stopped it may be only a corner that its own line, unlike the route's, clips.
    pub fn can_slide(&self) -> bool {
        self.has_strayed && !self.cursor.is_escaping && self.cursor.link_ahead(self.route).is_none()
    }

    /// Spends the rest of its move sliding round the corner that its line clips.
    pub fn slide(&mut self, drift: &mut Drift, tolerance: Tolerance) -> Progress {
        let Self { zoned, route, position, .. } = *self;
        let Some(aim) = self.cursor.aim(route) else { return Progress::Finished };
        let probe = WallProbe::new(zoned.grid, &route.class);
        let from = position.as_vec2() + route.class.shift();
        let length = probe.speed_at(from, std::mem::take(&mut self.allowance) as f32).min(1.0);
        let by = (position.move_towards(aim, length.into()) - position).as_vec2();
        let made = probe.slide(from, by, route.request.radius);
        if made.dot(by) < 0.3 * by.length_squared() || zoned.bars(position.as_vec2(), made) {
            return self.rejoin();
        }
        self.position += made.as_dvec2();
        drift.stray(by.normalize_or_zero(), made);
        self.find_way(drift.take_look(), tolerance)
    }
}

/// How far from a waypoint it may be kept by walls, which it slides along with a margin, and by what
/// an `f32` may be out by.
fn rounding_at(point: DVec2) -> f64 {
    Clearance::MARGIN + 2.5e-7 * point.max_element()
}
