//! A route that an agent has taken up, and its place on it.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2};

use crate::avoid::Course;
use crate::geometry::nearest_on_segment;
use crate::nav::{Grid, Shift, Wall, ZonedView};
use crate::route::{Crossing, Gate, Place, Route, WatchId, join};
use crate::search::Target;
use crate::work::Work;

/// Two positions this near are the same one, rounded on its way through the world.
pub(super) const ROUNDING: f64 = 0.002;

/// No step from one tile to the next is longer.
const LONGEST_TILE_STEP: f64 = 1.5;

/// How an agent stands with its path after a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Progress {
    Walking,
    /// It is at the last waypoint.
    Finished,
    /// A wall is in the way, or it has lost sight of the route. It needs a new one.
    Stopped,
    /// The route's next wall is in reach. It waits there until the wall is gone.
    AtWall(Wall),
    AtLink(Crossing),
}

/// A place on a route. Its points are in view space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cursor {
    pub(super) next: usize,
    /// Where it will meet a route that it took up late. This stands in for the next waypoint.
    pub(super) meeting: Option<Vec2>,
    /// Whether the way to the next waypoint leads out of a wall, and so cannot be clear.
    pub(super) is_escaping: bool,
}

impl Cursor {
    /// Where an agent takes up a route, unless that cannot be seen from `position`.
    ///
    /// One that has walked on since it asked heads for the route ahead of it, never back to its start.
    pub fn join(grid: &Grid, route: &Route, position: DVec2, work: &mut Work) -> Option<Self> {
        let view = grid.ready_view(&route.class)?;
        let has_moved = position.distance(route.request.start.into()) > ROUNDING;
        let position = position - DVec2::from(route.class.shift());
        let (to_first, is_exact) =
            (position.distance(route.point(0)?), !route.request.is_smoothed());
        let is_on_leg_to = |&next: &usize| {
            let leg = route.point(next - 1).zip(route.point(next));
            let foot = leg.map(|(from, to)| nearest_on_segment(position, from, to));
            route.link_from(next - 1).is_none()
                && foot.is_some_and(|foot| foot.distance(position) <= ROUNDING)
        };
        let heading_for = Self::heading_for;
        if to_first <= ROUNDING {
            Some(heading_for(1))
        } else if is_exact && let Some(next) = (1..join::LEGS_CONSIDERED).find(is_on_leg_to) {
            Some(heading_for(next))
        } else if !has_moved || is_exact && to_first < LONGEST_TILE_STEP {
            Some(Self { is_escaping: !has_moved, ..heading_for(0) })
        } else {
            let zoned = ZonedView { grid, view, zones: &route.request.zones };
            let (next, meeting) =
                join::find(zoned, route, 0..join::LEGS_CONSIDERED, position, work)?;
            Some(Self { meeting: Some(meeting), ..heading_for(next) })
        }
    }

    pub fn heading_for(next: usize) -> Self {
        Self { next, ..Self::default() }
    }

    /// The waypoints still to reach, in tile space.
    pub fn remaining(self, route: &Route) -> impl Iterator<Item = Vec2> {
        let rest = route.waypoints.get(self.next_on_route()..).unwrap_or_default().iter().copied();
        self.meeting.map(|meeting| meeting + route.class.shift()).into_iter().chain(rest)
    }

    fn next_on_route(self) -> usize {
        self.next + usize::from(self.meeting.is_some())
    }

    pub(super) fn aim(self, route: &Route) -> Option<DVec2> {
        self.meeting.map(DVec2::from).or(route.point(self.next))
    }

    pub(super) fn link_ahead(self, route: &Route) -> Option<&Gate> {
        // One that has yet to meet the route at a link's exit is past that link.
        route.link_from(self.next.checked_sub(1).filter(|_| self.meeting.is_none())?)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub route: Arc<Route>,
    pub cursor: Cursor,
    pub watched: WatchId,
    /// A number shared by all paths to one goal. It is never zero.
    pub goal: u32,
    /// Whether it was found for the present stop, so that its end is an arrival.
    pub is_current: bool,
    pub is_blocked: bool,
    /// The cosine of the turn at its end, if the agent goes on from there.
    pub onward: Option<f32>,
    /// When it is next surveyed for passages, which is zero until it has been.
    pub survey_at: f64,
    /// Whether it has been bent to a slot at its goal, or none could be found.
    pub has_sought_slot: bool,
    /// A waypoint, and the length of the route from there on.
    measured: (usize, f64),
}

impl Path {
    pub fn new(route: Arc<Route>, cursor: Cursor, watched: WatchId) -> Self {
        let target = route.chosen_target().filter(|_| !route.is_partial());
        let end = target.map(|target| target.centre()).or(route.waypoints.last().copied());
        let [x, y] = end.unwrap_or_default().to_array().map(|part| u64::from(part.to_bits()));
        // To be in range of a point is another goal than to stand on it.
        let is_ranged = u32::from(target.is_some_and(|it| !it.is_spot()));
        let hash = ((x << 32 | y).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        let goal = (hash ^ is_ranged << 1) | 1;
        let (is_blocked, measured) = (route.is_blocked(), (route.waypoints.len() - 1, 0.0));
        Self {
            route,
            cursor,
            watched,
            goal,
            is_current: true,
            is_blocked,
            onward: None,
            survey_at: 0.0,
            has_sought_slot: false,
            measured,
        }
    }

    /// Takes its route as that is in a new tile space.
    pub fn shift(&mut self, shift: Shift, route: Arc<Route>, watched: WatchId) {
        self.cursor.meeting = self.cursor.meeting.map(|point| shift.point(point));
        (self.route, self.watched, self.survey_at) = (route, watched, 0.0);
    }

    /// The target that it leads into range of, unless it leads to a bare point.
    pub fn ranged_target(&self) -> Option<Target> {
        self.route.chosen_target().filter(|it| !it.is_spot() && !self.route.is_partial())
    }

    pub fn end(&self) -> Vec2 {
        self.route.waypoints[self.route.waypoints.len() - 1]
    }

    pub fn aim(&self) -> Option<Vec2> {
        self.cursor.remaining(&self.route).next()
    }

    /// The ends of each leg from `position` on, and the cells at the ends of any that is a link.
    ///
    /// The first is taken from the route's own line, since a push may have put a wall in the agent's.
    pub fn legs_ahead(
        &self,
        position: Vec2,
    ) -> impl Iterator<Item = ([Vec2; 2], Option<[IVec2; 2]>)> {
        let (route, cursor) = (&*self.route, self.cursor);
        let last = cursor.next.checked_sub(1).filter(|_| cursor.meeting.is_none());
        let leg = last.and_then(|last| route.waypoints.get(last..)?.first_chunk());
        let foot =
            |&[from, to]: &[Vec2; 2]| nearest_on_segment(position.into(), from.into(), to.into());
        let mut from = leg.map_or(position, |leg| foot(leg).as_vec2());
        let starts = [last.unwrap_or(usize::MAX)].into_iter().chain(cursor.next..);
        cursor.remaining(route).zip(starts).map(move |(to, start)| {
            let link =
                route.link_from(start).and_then(|it| Some([it.cell.tile(), it.link?.0.tile()]));
            ([std::mem::replace(&mut from, to), to], link)
        })
    }

    /// The centre of the tile that an agent at `position` is stepping to, if it can still get there.
    pub fn end_of_step(&self, grid: &Grid, position: Vec2) -> Option<Vec2> {
        let (route, cursor) = (&*self.route, self.cursor);
        let view = grid.ready_view(&route.class).filter(|_| cursor.link_ahead(route).is_none())?;
        let (here, aim) = (DVec2::from(position - route.class.shift()), cursor.aim(route)?);
        let last = cursor.next.checked_sub(1).and_then(|it| route.point(it)).unwrap_or(aim);
        let [from, to] = [last, aim].map(|end| view.topology.tile_at(end.as_vec2()));
        let steps = f64::from((to - from).abs().max_element());
        let left = ((here.distance(aim) + ROUNDING) / last.distance(aim) * steps).min(steps);
        let end = view.topology.centre(to - (to - from).signum() * left as i32);

        let mut line = view.topology.line(here, end.into());
        while let Some(span) = line.next() {
            let cell = route.cell_along(view, &line, span);
            if line.length() > LONGEST_TILE_STEP
                || !cell.admits(&line, span, route.clearance.walked())
            {
                return None;
            }
        }
        Some(end + route.class.shift())
    }

    /// Takes wherever the agent stands for the end.
    pub fn finish_here(&mut self) {
        self.cursor = Cursor { next: self.route.waypoints.len(), ..Cursor::default() };
    }

    pub fn head_for(&mut self, waypoint: usize) {
        self.cursor = Cursor::heading_for(waypoint);
    }

    /// Moves on past the link that the agent is at, and returns its far end.
    pub fn cross_link(&mut self) -> Option<Vec2> {
        let exit = self.cursor.link_ahead(&self.route).and(self.aim())?;
        self.cursor.next += 1;
        Some(exit)
    }

    /// Whether a place is well behind an agent at `position`.
    pub fn has_passed(&self, place: Place, position: DVec2) -> bool {
        let position = position - DVec2::from(self.route.class.shift());
        let heading = self.route.point(place.before).map_or(DVec2::ZERO, |end| end - position);
        let ahead = (DVec2::from(place.point) - position).dot(heading.normalize_or_zero());
        place.before < self.cursor.next || place.before == self.cursor.next && ahead < -1.5
    }

    /// How many waypoints are left before its next link or wall, if it has one.
    pub fn gate_ahead(&self) -> Option<usize> {
        let gate = self.route.gates_from(self.cursor.next.saturating_sub(1)).first()?;
        Some((gate.waypoint + usize::from(gate.link.is_some())).saturating_sub(self.cursor.next))
    }

    /// Whether nothing lies ahead that could make it stop or keep to a line.
    pub fn is_plain(&self) -> bool {
        self.route.request.is_smoothed()
            && !self.cursor.is_escaping
            && self.route.gates_from(self.cursor.next.saturating_sub(1)).is_empty()
    }

    /// Where an agent at `position` is heading, unless it has finished.
    pub fn course(&mut self, position: Vec2) -> Option<Course> {
        let (aim, cursor) = (self.aim()?, self.cursor);
        let rest = self.length_from(cursor.next_on_route(), aim);
        let waypoints = &self.route.waypoints;
        let after = waypoints.get(cursor.next + 1);
        let turn = |&after: &Vec2| {
            (aim - position).normalize_or_zero().dot((after - aim).normalize_or_zero())
        };
        let is_at_link = cursor.link_ahead(&self.route).is_some();
        let last = cursor.next.checked_sub(1).filter(|_| cursor.meeting.is_none());
        Some(Course {
            aim: if is_at_link { position } else { aim },
            from: last.map_or(aim, |it| waypoints[it]),
            onward: after.map(turn).or(self.onward).filter(|_| !is_at_link).unwrap_or(0.0),
            rest,
            is_last: after.is_none() && self.onward.is_none(),
            is_exact: cursor.is_escaping || !self.route.request.is_smoothed(),
        })
    }

    /// The length from a point to a waypoint, and on to the end. Links have none.
    fn length_from(&mut self, waypoint: usize, point: Vec2) -> f32 {
        let (route, (at, length)) = (&*self.route, &mut self.measured);
        let waypoint = waypoint.min(route.waypoints.len() - 1);
        let leg = |from: usize| match route.link_from(from) {
            Some(_) => 0.0,
            None => f64::from(route.waypoints[from].distance(route.waypoints[from + 1])),
        };
        *length += (waypoint..*at).map(leg).sum::<f64>() - (*at..waypoint).map(leg).sum::<f64>();
        *at = waypoint;
        *length as f32 + point.distance(route.waypoints[waypoint])
    }
}
