//! The one place where an agent moves, whether it walks, makes way or leaves a wall.
//!
//! A route lies in several places in memory, and reading it would take longer than all the rest of
//! a move. So a mover keeps what most steps need, and asks a [`Follower`] only now and then.

use glam::{DVec2, Vec2};

use super::follower::Follower;
use super::goal_slots::GoalSlot;
use super::id::AgentId;
use super::path::{Path, Progress, ROUNDING};
use super::signal::{Pace, Signal};
use super::stray::{Drift, THERE, Tolerance};
use super::watchdog::{Pursuit, Watchdog};
use crate::avoid::{Body, Course, NextChoice, Role};
use crate::map::Zone;
use crate::nav::{Grid, Shift, WallProbe, ZonedView};

/// An agent that the game has moved this many tiles further than it walks needs a new route.
const TELEPORT: f32 = 1.0;

#[derive(Debug)]
pub(crate) struct Mover {
    pub body: Body,
    pub watchdog: Watchdog,
    pub id: AgentId,
    pub(super) drift: Drift,
    pub(super) cruise: Cruise,
    /// Whether it has a path with only open ground ahead, and no zones.
    pub(super) is_plain: bool,
    pub cold: Box<Cold>,
}

/// A velocity that it is known to be able to keep, and for how many more seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cruise {
    pub velocity: Vec2,
    pub left: f32,
    pub is_deflected: bool,
    /// That velocity, and the way that it faces, in the world.
    pub in_world: [Vec2; 2],
}

/// What few of a mover's steps need.
#[derive(Debug, Default)]
pub(crate) struct Cold {
    pub path: Option<Path>,
    /// The zones of its order, as they stand now.
    pub zones: Vec<Zone>,
    pub(super) slot: Option<GoalSlot>,
    pub reach: f32,
    /// How far the game last moved it in one tick, if it is the game that makes its moves.
    pub stride: f32,
    pub pursuit: Pursuit,
    pub signal: Signal,
    /// Whether it is in any queue, however far off, and whether it waits for a door to open.
    pub has_claims: bool,
    pub is_at_door: bool,
    /// The centre of the cell that it holds, if it holds tiles.
    pub held: Option<Vec2>,
}

/// Something about a step that the agent must think over.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Report {
    pub progress: Progress,
    /// Whether it is heading for another waypoint than before.
    pub has_turned: bool,
    /// The tiles of ordinary ground that it had no use for.
    pub left_over: f32,
}

impl Report {
    pub const fn of(progress: Progress) -> Self {
        Self { progress, has_turned: false, left_over: 0.0 }
    }
}

impl AsMut<Body> for Mover {
    fn as_mut(&mut self) -> &mut Body {
        &mut self.body
    }
}

impl Mover {
    pub fn new(id: AgentId, rank: u32) -> Self {
        Self {
            body: Body { rank, position: DVec2::NAN, ..Body::default() },
            watchdog: Watchdog::default(),
            id,
            drift: Drift::default(),
            cruise: Cruise::default(),
            is_plain: false,
            cold: Box::default(),
        }
    }

    pub fn position(&self) -> Vec2 {
        self.body.position.as_vec2()
    }

    pub fn slot(&self) -> Option<&GoalSlot> {
        self.cold.slot.as_ref()
    }

    /// The number of the goal that its path leads to, or zero.
    pub fn goal(&self) -> u32 {
        self.cold.path.as_ref().map_or(0, |path| path.goal)
    }

    /// A unit vector along its path, or zero.
    pub fn way(&self) -> Vec2 {
        let aim = self.cold.path.as_ref().and_then(Path::aim);
        aim.map_or(Vec2::ZERO, |aim| self.body.offset_to(aim).normalize_or_zero())
    }

    /// Whether it stands in a queue, or is about to.
    pub fn awaits_turn(&self) -> bool {
        self.cold.signal.pace != Pace::Free && self.cold.path.is_some()
    }

    /// Whether it is making headway, or is being carried over a link.
    pub fn is_getting_on(&self) -> bool {
        self.is_absent()
            || matches!(self.body.role, Role::Walking(_)) && !self.watchdog.is_overdue()
    }

    /// Where its next route should start. One that goes tile by tile finishes the step that it is on.
    pub fn start(&self, grid: &Grid) -> Vec2 {
        let path =
            self.cold.path.as_ref().filter(|it| it.is_current && !it.route.request.is_smoothed());
        let end_of_step = || path?.end_of_step(grid, self.position());
        self.cold.held.or_else(end_of_step).unwrap_or(self.position())
    }

    /// Tells its watchdog how much is left after some time that the pass did not count. Returns
    /// whether that has anything to say.
    pub fn note_headway(&mut self, left: f32, seconds: f32) -> bool {
        self.watchdog.note(left, seconds)
    }

    /// The length of what is left of its path, if it has one.
    pub fn left(&mut self) -> Option<f32> {
        let position = self.position();
        let course = self.cold.path.as_mut()?.course(position);
        Some(course.map_or(0.0, |course| position.distance(course.aim) + course.rest))
    }

    /// Takes up a path, or drops the one that it has.
    pub fn set_path(&mut self, path: Option<Path>) {
        if let Some(left) = self.left().filter(|_| self.cold.held.is_none()) {
            self.watchdog.note(left, 0.0);
        }
        // The line from anywhere but the route's own start may graze a wall.
        let is_off_route = path.as_ref().is_some_and(|path| {
            let gap = path.route.waypoints[0].distance(self.position());
            gap >= 1e-4 && (gap <= ROUNDING as f32 || path.aim() == Some(path.route.waypoints[0]))
        });
        (self.cold.path, self.drift) = (path, Drift::default());
        self.drift.has_strayed = is_off_route;
    }

    /// Takes on a role. Whatever it knew of the way ahead may be out of date.
    pub fn set_role(&mut self, role: Role) {
        if std::mem::discriminant(&role) != std::mem::discriminant(&self.body.role) {
            self.body.motion.halt();
        }
        if self.body.motion.next_choice.is_awake() || matches!(role, Role::Waiting(Some(_))) {
            self.body.motion.next_choice = NextChoice::NextStep;
        }
        self.body.role = role;
        self.forget_walls();
        self.is_plain = self.body.class.is_some()
            && self.cold.zones.is_empty()
            && self.cold.path.as_ref().is_some_and(Path::is_plain);
    }

    pub(super) fn forget_walls(&mut self) {
        (self.cruise.left, self.body.room) = (0.0, 0.0);
    }

    /// Stays where it is as the origin moves. Its path and its role are then the caller's to renew.
    pub fn shift(&mut self, shift: Shift) {
        self.body.position += shift.points;
        self.cold.held = None;
        self.cold.pursuit = self.cold.pursuit.shifted(shift);
        let target = self.cold.slot.as_mut().and_then(|slot| slot.target.as_mut());
        target.into_iter().for_each(|target| *target = target.shifted(shift));
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.body.role, Role::Absent)
    }

    /// Takes a position from the game, and returns false if that is too far to keep to its path.
    pub fn displace(&mut self, to: Vec2, usual_move: f32) -> bool {
        let moved = self.body.offset_to(to);
        if moved.length() <= ROUNDING as f32 {
            return true;
        }
        let aim = self.cold.path.as_ref().and_then(Path::aim).unwrap_or(to);
        self.drift.stray(self.body.offset_to(aim).normalize_or_zero(), moved);
        self.body.position = to.into();
        moved.length() <= TELEPORT + usual_move
    }

    /// Moves as steering has chosen, or else along its path.
    pub(super) fn step(&mut self, way: Vec2, probe: &WallProbe, seconds: f32) -> Option<Report> {
        match self.body.role {
            Role::Walking(_) if self.body.motion.is_deflected => {
                let by = self.slide(probe, seconds);
                self.deflect(way, by, probe.grid)
            }
            Role::Walking(_) => {
                self.drift.walk(self.body.speed * seconds);
                self.follow(probe.grid, self.body.speed * seconds)
            }
            Role::Stepping(point) => {
                self.body.position = point.into();
                None
            }
            _ => {
                self.make_way(probe, seconds);
                None
            }
        }
    }

    /// The move that its velocity makes among walls.
    #[inline(always)]
    pub(super) fn slide(&mut self, probe: &WallProbe, seconds: f32) -> Vec2 {
        let by = self.body.motion.velocity * seconds;
        let has_room = self.body.has_room(by.abs().element_sum(), probe);
        self.body.room -= by.abs().element_sum();
        if has_room {
            return by;
        }
        let made = probe.slide(self.position(), by, self.body.radius);
        self.body.motion.correct(made / seconds, seconds);
        made
    }

    /// The move of one that has nowhere to walk. It is not made if it would leave its target's range.
    fn make_way(&mut self, probe: &WallProbe, seconds: f32) {
        let (from, by, radius) = (self.position(), self.slide(probe, seconds), self.body.radius);
        let target = self.slot().and_then(|slot| slot.target);
        let is_in_range =
            |at| target.is_none_or(|it| it.is_reached_by(&probe.class, probe.grid, at));
        if self.is_barred(by, probe.grid) || !is_in_range(from + by) && is_in_range(from) {
            return self.body.motion.correct(Vec2::ZERO, seconds);
        }
        self.body.position += by.as_dvec2();
        if by != Vec2::ZERO && self.cold.path.is_some() {
            self.drift.stray(self.way(), by);
        }
        if let Some(target) = target {
            let (anchor, range) = target.tether(self.position(), radius);
            self.body.role = Role::Tethered { anchor, range };
        }
    }

    /// Whether a move would take it onto a tile that its zones forbid.
    pub fn is_barred(&self, by: Vec2, grid: &Grid) -> bool {
        let Cold { zones, path, .. } = &*self.cold;
        if zones.is_empty() {
            return false;
        }
        let class = path.as_ref().map(|path| &path.route.class);
        let view = class.and_then(|class| grid.ready_view(class)).unwrap_or(grid.view());
        ZonedView { grid, view, zones }.bars(self.position() - view.class.shift(), by)
    }

    /// Makes a move off its line, and finds its way on from there.
    fn deflect(&mut self, way: Vec2, by: Vec2, grid: &Grid) -> Option<Report> {
        if self.is_barred(by, grid) {
            self.drift.demand_look();
        } else {
            self.drift.stray(way, by);
            self.body.position += by.as_dvec2();
        }
        self.with_follower(grid, 0.0, by.length(), |follower, drift, tolerance| {
            follower.find_way(drift.take_look(), tolerance)
        })
    }

    /// Walks on for as long as `distance` tiles of ordinary ground would take.
    pub fn follow(&mut self, grid: &Grid, distance: f32) -> Option<Report> {
        if let (None, Role::Walking(Course { aim, .. })) = (&self.cold.path, self.body.role) {
            self.body.position = self.body.position.move_towards(aim.into(), distance.into());
            return (self.body.position == aim.into()).then_some(Report::of(Progress::Finished));
        }
        let is_unsure =
            self.drift.is_look_due() || self.drift.has_strayed && self.cold.stride > 0.0;
        self.with_follower(grid, distance, 0.0, |follower, drift, tolerance| {
            let is_lost = is_unsure
                && !follower.cursor.is_escaping
                && follower.find_way(drift.take_look(), tolerance) == Progress::Stopped;
            match if is_lost { return Progress::Stopped } else { follower.go_on() } {
                Progress::Stopped if follower.can_slide() => follower.slide(drift, tolerance),
                progress => progress,
            }
        })
    }

    fn with_follower(
        &mut self,
        grid: &Grid,
        distance: f32,
        stride: f32,
        act: impl FnOnce(&mut Follower, &mut Drift, Tolerance) -> Progress,
    ) -> Option<Report> {
        let &mut Cold { ref mut path, ref zones, reach, stride: games_stride, .. } =
            &mut *self.cold;
        let path = path.as_mut()?;
        let (route, before) = (&*path.route, path.cursor);
        let Some(view) = grid.ready_view(&route.class) else {
            return Some(Report::of(Progress::Stopped));
        };
        // A stride that passes over a waypoint ends or begins within half its length of it.
        let half = |stride: f32| 0.51 * f64::from(stride);
        let on_the_way = THERE.max(half(stride.max(games_stride)));
        let at_end = if path.onward.is_some() { on_the_way } else { half(games_stride) };
        let shift = route.class.shift().as_dvec2();
        let mut follower = Follower {
            zoned: ZonedView { grid, view, zones },
            route,
            cursor: before,
            position: self.body.position - shift,
            allowance: distance.into(),
            reach,
            has_strayed: self.drift.has_strayed,
        };
        let progress = act(&mut follower, &mut self.drift, Tolerance { on_the_way, at_end });
        let Follower { cursor, position, allowance, has_strayed, .. } = follower;
        (path.cursor, self.body.position, self.drift.has_strayed) =
            (cursor, position + shift, has_strayed);

        let (has_turned, course) = (cursor != before, path.course(self.body.position.as_vec2()));
        self.is_plain = zones.is_empty() && self.body.class.is_some() && path.is_plain();
        self.forget_walls();
        if let (Role::Walking(_), Some(course)) = (self.body.role, course) {
            self.body.role = Role::Walking(course);
            self.body.motion.next_choice = self.body.motion.next_choice.min(NextChoice::NextTurn);
        }
        (has_turned || progress != Progress::Walking).then_some(Report {
            progress,
            has_turned,
            left_over: allowance as f32,
        })
    }
}
