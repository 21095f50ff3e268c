//! Moves one agent along its waypoints, the same way at any frame rate.

mod course;
mod obstacle;
mod stray;

use glam::{DVec2, Vec2};

pub use self::course::Course;
use self::course::Stretch;
use self::obstacle::Obstacle;
use crate::geometry::{Clearance, Span};
use crate::map::{AgentClass, Zone};
use crate::nav::{Grid, Sight, Wall, ZonedView};
use crate::route::{Crossing, Gate, Place, Route, join};
use crate::work::Work;

/// A position this near the follower's own is the same one, rounded on its way through the world.
const ROUNDING: f64 = 0.002;

/// An agent that has been moved further than this needs a new route.
const TELEPORT: f64 = 1.0;

/// How a follower stands after a move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// There is further to go.
    Walking,
    /// It is at the last waypoint.
    Finished,
    /// A wall is in the way, or it was moved far off the route. It needs a new one.
    Stopped,
    /// The route's next wall is in reach. It waits there until the wall is gone.
    AtWall(Wall),
    /// It is at the entry of a link, and waits there until [`Follower::cross`] is called.
    AtLink(Crossing),
}

/// An agent's place on a [`Route`]. Pass the same route to every call.
///
/// It checks each move against the grid, so it never enters a wall, however old the route.
#[derive(Clone, Debug)]
pub struct Follower {
    /// In view space, and finer than the caller's copy, so that rounding does not add up.
    position: DVec2,
    class: AgentClass,
    clearance: Clearance,
    next: usize,
    /// Where it will meet a route that it took up late. This stands in for the next waypoint.
    meeting: Option<Vec2>,
    /// Whether the way to the next waypoint leads out of a wall, and so cannot be clear.
    is_escaping: bool,
    reach: f32,
    /// What is left of the latest move's distance.
    allowance: f64,
    /// Whether it has been pushed since its last waypoint, and how far since it last looked.
    has_strayed: bool,
    drift: f32,
    /// The rest is copied from the route, so that most moves need not read that.
    aim: Option<DVec2>,
    behind: Vec2,
    onward: f32,
    is_last: bool,
    is_smoothed: bool,
    /// Whether open ground is all that lies ahead.
    is_plain: bool,
    stretch: Stretch,
}

impl Follower {
    /// Takes up a route at `position`, or returns `None` if the route cannot be seen from there.
    ///
    /// An agent that has walked on since it asked heads for the route ahead of it, never back to
    /// its start.
    pub fn join(grid: &Grid, route: &Route, position: Vec2, work: &mut Work) -> Option<Self> {
        let zoned =
            ZonedView { grid, view: grid.ready_view(&route.class)?, zones: &route.request.zones };
        let has_moved = position.distance(route.request.start) > ROUNDING as f32;
        let shift = route.class.shift();
        let position = position.is_finite().then_some(DVec2::from(position - shift))?;
        let first = route.point(0)?;
        let mut follower = Self {
            position,
            class: AgentClass::clone(&route.class),
            clearance: route.clearance,
            next: 0,
            meeting: None,
            is_escaping: true,
            reach: 0.0,
            allowance: 0.0,
            has_strayed: false,
            drift: 0.0,
            aim: None,
            behind: Vec2::INFINITY,
            onward: 0.0,
            is_last: false,
            is_smoothed: route.request.is_smoothed(),
            is_plain: false,
            stretch: Stretch::default(),
        };
        if position.distance(first) <= ROUNDING {
            follower = Self { position: first, next: 1, is_escaping: false, ..follower };
        } else if has_moved {
            let (next, meeting) =
                join::find(zoned, route, 0..join::LEGS_CONSIDERED, position, work)?;
            follower = Self { next, meeting: Some(meeting), is_escaping: false, ..follower };
        }
        follower.refresh(route);
        Some(follower)
    }

    /// Stops this many tiles from a wall that it must break, measured from its centre and
    /// whatever stands between. With the default of 0, and at any door, it walks up to the next tile.
    pub fn set_reach(&mut self, reach: f32) {
        self.reach = reach;
    }

    /// Where the last move ended.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.position.as_vec2() + self.class.shift()
    }

    /// How much of the last move's distance it did not need.
    pub fn distance_left_over(&self) -> f32 {
        self.allowance as f32
    }

    /// The waypoints still to reach.
    pub fn remaining<'a>(&self, route: &'a Route) -> impl Iterator<Item = Vec2> + use<'a> {
        let after_meeting = self.next + usize::from(self.meeting.is_some());
        let rest = route.waypoints.get(after_meeting..).unwrap_or_default().iter().copied();
        self.meeting.map(|meeting| meeting + self.class.shift()).into_iter().chain(rest)
    }

    /// Whether a place that a [`Watch`](crate::internal::Watch) has named is well behind it.
    pub fn has_passed(&self, route: &Route, place: Place) -> bool {
        let heading = route.point(place.before).map_or(DVec2::ZERO, |end| end - self.position);
        let ahead = (DVec2::from(place.point) - self.position).dot(heading.normalize_or_zero());
        place.before < self.next || place.before == self.next && ahead < -1.5
    }

    /// Walks on from `position` for as long as `distance` tiles of ordinary ground would take.
    pub fn advance(
        &mut self,
        grid: &Grid,
        route: &Route,
        position: Vec2,
        distance: f32,
    ) -> Progress {
        self.advance_within(&route.request.zones, grid, route, position, distance)
    }

    /// The same, keeping out of these zones in place of those that the route was planned for.
    pub fn advance_within(
        &mut self,
        zones: &[Zone],
        grid: &Grid,
        route: &Route,
        position: Vec2,
        distance: f32,
    ) -> Progress {
        let position = DVec2::from(position - self.class.shift());
        let moved = position.distance(self.position);
        self.allowance = distance.max(0.0).into();
        let Some(view) = grid.ready_view(&route.class).filter(|_| moved <= TELEPORT) else {
            return Progress::Stopped;
        };
        let zoned = ZonedView { grid, view, zones };
        if moved > ROUNDING {
            self.stray_to(position);
        }
        let is_unsure = self.is_look_due_after(distance) || moved > ROUNDING;
        let progress = match is_unsure
            && !self.is_escaping
            && self.find_way(zoned, route) == Progress::Stopped
        {
            true => Progress::Stopped,
            false => self.go_on(zoned, route),
        };
        self.refresh(route);
        progress
    }

    fn go_on(&mut self, zoned: ZonedView, route: &Route) -> Progress {
        if self.is_escaping {
            let here =
                Sight::new(zoned.view, self.position, self.position, self.clearance.walked());
            self.is_escaping = here.finish(zoned.without_zones(), &mut Work::unlimited()).is_none();
        }
        while let Some(waypoint) = self.waypoint(route) {
            let progress = match self.link_ahead(route) {
                Some(gate) => return self.wait_at_link(zoned, route, gate),
                None if self.is_escaping => self.escape(zoned, waypoint),
                None => self.walk(zoned, route, waypoint),
            };
            if progress != Progress::Finished {
                return progress;
            }
            self.position = waypoint;
            self.next += 1;
            self.meeting = None;
            (self.is_escaping, self.has_strayed) = (false, false);
        }
        Progress::Finished
    }

    fn waypoint(&self, route: &Route) -> Option<DVec2> {
        self.meeting.map(DVec2::from).or(route.point(self.next))
    }

    /// Puts a follower that is [at a link](Progress::AtLink) at the link's far end.
    pub fn cross(&mut self, route: &Route) {
        if let Some(exit) = self.link_ahead(route).and(route.point(self.next)) {
            self.position = exit;
            self.next += 1;
            self.refresh(route);
        }
    }

    fn link_ahead<'a>(&self, route: &'a Route) -> Option<&'a Gate> {
        // One that has yet to meet the route at a link's exit is past that link.
        route.link_from(self.next.checked_sub(1).filter(|_| self.meeting.is_none())?)
    }

    fn wait_at_link(&self, zoned: ZonedView, route: &Route, gate: &Gate) -> Progress {
        let hop = gate.link.and_then(|(exit, _)| zoned.view.usable_hop(gate.cell, exit));
        let hop = hop.filter(|hop| !zoned.forbids(hop.to.tile()) || zoned.forbids(hop.from.tile()));
        match hop.zip(route.crossing(gate)) {
            Some((hop, crossing)) => Progress::AtLink(Crossing { link: hop.key, ..crossing }),
            None => Progress::Stopped,
        }
    }

    fn escape(&mut self, zoned: ZonedView, to: DVec2) -> Progress {
        let distance = self.position.distance(to);
        let next = self.position.move_towards(to, self.allowance);
        let is_open = |span: Span| zoned.is_open_underfoot(span.tile);
        let [from, onto] =
            [self.position, next].map(|point| point + DVec2::from(self.class.shift()));
        // Once it is out of the wall, it goes into no other.
        let mut underfoot =
            zoned.view.topology.line(from, onto).map(is_open).skip_while(|open| !open);
        if !zoned.view.is_open(zoned.view.topology.tile_at(to.as_vec2()))
            || !underfoot.all(|open| open)
        {
            return Progress::Stopped;
        }
        if distance > self.allowance {
            (self.position, self.allowance) = (next, 0.0);
            return Progress::Walking;
        }
        self.allowance -= distance;
        Progress::Finished
    }

    fn walk(&mut self, zoned: ZonedView, route: &Route, to: DVec2) -> Progress {
        let obstacle = Obstacle::ahead(zoned, route, self.next, self.reach);
        if let Some(wall) = obstacle.filter(|wall| wall.is_in_reach_of(self.position)) {
            return wall.progress(zoned);
        }
        let mut line = zoned.view.topology.line(self.position, to);
        let length = line.length();
        let mut is_inside_zones = false;
        while let Some(mut span) = line.next() {
            let halt = obstacle.and_then(|wall| Some((wall, wall.met_in(&line, span)?)));
            span.leave = halt.map_or(span.leave, |(_, fraction)| fraction);
            let cell = route.cell_along(zoned.view, &line, span);
            // A diagonal step brushes a side tile, which for a cut corner may be forbidden.
            let is_forbidden = zoned.forbids(span.tile);
            let is_inside = (span.leave - span.enter) * length > 2.0 * ROUNDING;
            // The whole span is tested, so that where an agent stops does not depend on frame rate.
            if !cell.admits(&line, span, route.clearance.walked())
                || is_inside && is_forbidden && is_inside_zones
            {
                // On the very border, it would count as being in the tile that it must keep out of.
                let is_on_border = span.enter > 0.0 && (is_forbidden || !cell.is_open());
                self.position = line
                    .point(span.enter - if is_on_border { 5.0 * ROUNDING / length } else { 0.0 });
                return if self.has_strayed {
                    self.slide(zoned, route, to)
                } else {
                    Progress::Stopped
                };
            }
            is_inside_zones |= (is_inside || span.enter == 0.0) && !is_forbidden;
            let whole_line = length * cell.ground().slowness();
            let needed = (span.leave - span.enter) * whole_line;
            if needed > self.allowance {
                self.position = line.point(span.enter + self.allowance / whole_line);
                self.allowance = 0.0;
                return Progress::Walking;
            }
            self.allowance -= needed;
            if let Some((wall, fraction)) = halt {
                self.position = line.point(fraction);
                return wall.progress(zoned);
            }
        }
        Progress::Finished
    }
}
