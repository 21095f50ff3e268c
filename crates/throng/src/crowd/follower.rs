//! Moves one agent along its waypoints, the same way at any frame rate.

use glam::DVec2;

use super::obstacle::Obstacle;
use super::path::{Cursor, Progress, ROUNDING};
use crate::geometry::{Span, cost_of};
use crate::nav::{Sight, ZonedView};
use crate::route::{Crossing, Gate, Route};
use crate::work::Work;

/// One move on a route. It is checked against the grid, so it enters no wall, however old the route.
pub(super) struct Follower<'a> {
    pub zoned: ZonedView<'a>,
    pub route: &'a Route,
    pub cursor: Cursor,
    /// In view space.
    pub position: DVec2,
    /// The tiles of ordinary ground that it may still walk.
    pub allowance: f64,
    /// How far from a breakable wall it stops.
    pub reach: f32,
    /// Whether it has been pushed since its last waypoint.
    pub has_strayed: bool,
}

impl Follower<'_> {
    /// Walks until its allowance is spent, or something stops it.
    pub fn go_on(&mut self) -> Progress {
        if self.cursor.is_escaping {
            let radius = self.route.clearance.walked();
            let here = Sight::new(self.zoned.view, self.position, self.position, radius);
            self.cursor.is_escaping =
                here.finish(self.zoned.without_zones(), &mut Work::unlimited()).is_none();
        }
        while let Some(aim) = self.cursor.aim(self.route) {
            let progress = match self.cursor.link_ahead(self.route) {
                Some(gate) => return self.wait_at_link(gate),
                None if self.cursor.is_escaping => self.escape(aim),
                None => self.walk(aim),
            };
            if progress != Progress::Finished {
                return progress;
            }
            self.cursor = Cursor { next: self.cursor.next + 1, ..Cursor::default() };
            (self.position, self.has_strayed) = (aim, false);
        }
        Progress::Finished
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        let Self { zoned, route, cursor, .. } = *self;
        zoned.view.has_breakables().then_some(())?;
        let after = route.point(cursor.next + 1).filter(|_| route.link_from(cursor.next).is_none());
        let points = [
            Some(self.position),
            cursor.aim(route).filter(|_| cursor.link_ahead(route).is_none()),
            after,
        ];
        let distance = 2.0 + self.allowance / cost_of(zoned.view.cheapest());
        let door =
            Obstacle::door_along(zoned.view, points, distance).filter(|_| !cursor.is_escaping);
        let planned = Obstacle::ahead(zoned, route, cursor.next, self.reach);
        [planned, door]
            .into_iter()
            .flatten()
            .min_by(|a, b| a.gap(self.position).total_cmp(&b.gap(self.position)))
    }

    pub fn wait_at_link(&self, gate: &Gate) -> Progress {
        let Self { zoned, route, .. } = *self;
        let hop = gate.link.and_then(|(exit, _)| zoned.view.usable_hop(gate.cell, exit));
        let hop = hop.filter(|hop| !zoned.forbids(hop.to.tile()) || zoned.forbids(hop.from.tile()));
        match hop.zip(route.crossing(gate)) {
            Some((hop, crossing)) => Progress::AtLink(Crossing { link: hop.key, ..crossing }),
            None => Progress::Stopped,
        }
    }

    fn escape(&mut self, to: DVec2) -> Progress {
        let (zoned, distance) = (self.zoned, self.position.distance(to));
        let next = self.position.move_towards(to, self.allowance);
        let is_open = |span: Span| zoned.is_open_underfoot(span.tile);
        let [from, onto] =
            [self.position, next].map(|point| point + DVec2::from(self.route.class.shift()));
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

    fn walk(&mut self, to: DVec2) -> Progress {
        let (zoned, route, obstacle) = (self.zoned, self.route, self.obstacle());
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
                return Progress::Stopped;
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
