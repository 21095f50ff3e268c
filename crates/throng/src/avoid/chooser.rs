//! One body while it chooses its velocity. It has a *wish*, straight for its aim; a *drive*, which
//! adds a sidestep and its limits; an *intent*, which gives way; and lastly a velocity.

use std::ops::Range;

use glam::Vec2;

use super::body::{Body, Contacts, NextChoice, Role};
use super::fast_math::{FastMath, no_longer_than};
use super::half_planes::HalfPlanes;
use super::heap::{AT_WALL, HEAP, STROLL, THINNED};
use super::limits;
use super::neighbour::{Neighbour, Stance, own_right_of_way};
use super::right_of_way::RightOfWay;
use super::skirting::Edges;
use super::turns::{LONGEST_COAST, Period, Turns};
use crate::nav::WallProbe;

/// The most tiles that a deflected body moves in one step.
const LONGEST_MOVE: f32 = 2.0;

/// A move may cross a walker's core by this share of the speed, or a crush would lock solid.
pub(super) const SLIP: f32 = 0.06;

/// How many of its radii a walker looks ahead, and how many once it is in the crush.
const FAR_SIGHT: f32 = 4.0;
const NEAR_SIGHT: f32 = 2.0;

/// A walker looks that far each time that it could have gone about this many radii. Between
/// looks it minds only those who are close, and nobody at all if none was near.
const BETWEEN_LOOKS: f32 = 0.55;

/// A body starts to slow for a gap of this many radii.
const CUSHION: f32 = 0.65;

/// The sharpest sidestep, in tiles aside for each tile forward: in the open, and in the crush.
const OPEN_VEER: f32 = 0.8;
const CRUSH_VEER: f32 = 1.4;

/// One who waits steps aside at this share of its speed, or at what it could gain in this many seconds.
const STEPPING: f32 = 0.75;
const SHUFFLE: f32 = 0.25;

/// How fast these follow a change, as multiples of a body's haste. Any faster, and they flicker.
const VEER_EASING: f32 = 0.75;
const INTENT_EASING: f32 = 1.45;
const VELOCITY_EASING: f32 = 2.0;

pub(super) struct Chooser<'a> {
    pub seen: &'a Neighbour,
    pub wish: Vec2,
    drive: Vec2,
    /// The most that it can have on this ground.
    pub speed: f32,
    /// The share of any gap that it may close in a second.
    pub haste: f32,
    /// The time for which its choice will stand, and whether that is until its next turn.
    pub period: Period,
    can_coast: bool,
    /// Whoever's edge is this near its centre may bound its move.
    pub close: f32,
    /// How far it looks this time, which may be not at all, and whether that is to step aside.
    pub sight: f32,
    pub is_looking: bool,
    /// How far ahead it cares about.
    pub horizon: f32,
    /// The rest is the sum of its encounters.
    pub sees_anyone: bool,
    /// Whether anyone is close, or could be by its next look.
    pub has_company: bool,
    pub veer: f32,
    pub pressure: Pressure,
    pub edges: Edges,
    pub planes: Range<usize>,
}

#[derive(Default)]
pub(super) struct Pressure {
    pub push: Vec2,
    pub right_of_way: RightOfWay,
    pub contacts: Contacts,
    /// Whether it is held up by somebody that it must let go first.
    pub is_yielding: bool,
    /// Whether it touches anybody who is awake.
    pub is_jostled: bool,
    /// Whether it is well inside anybody's core.
    pub is_crushed: bool,
    /// Whether it touches other walkers, and so has no room to skirt anybody.
    pub is_in_crush: bool,
    /// How many it is right on top of, and whether any that it overlaps has the better claim to the spot.
    pub heaped: u32,
    pub has_no_room: bool,
}

impl<'a> Chooser<'a> {
    #[inline(always)]
    pub fn new(seen: &'a Neighbour, body: &mut Body, probe: &WallProbe, turns: &Turns) -> Self {
        let speed = probe.speed_at(seen.position, body.speed);
        let (wish, horizon, (period, can_coast)) = match body.role {
            Role::Walking(course) => {
                let distance = body.offset_to(course.aim).dot(seen.way);
                let timing @ (period, _) = turns.period(body, course, distance);
                let horizon = distance + 1.0 - (1.0 + body.radius).only_if(course.is_last);
                let most = distance * period.per_second + speed.only_if(!course.is_last);
                (seen.way * speed.at_most(most).only_if(!body.is_braking), horizon, timing)
            }
            Role::Stepping(point) => {
                (body.offset_to(point) * turns.step.per_second, 0.0, (turns.step, false))
            }
            Role::Waiting(aim) => {
                let step = aim.map_or(Vec2::ZERO, |aim| body.offset_to(aim));
                body.motion.to_home = no_longer_than(step, 1.0);
                (
                    no_longer_than(
                        step * turns.step.per_second,
                        (STEPPING * speed).at_most(SHUFFLE * body.acceleration),
                    ),
                    0.0,
                    (turns.step, false),
                )
            }
            _ => {
                let haste =
                    turns.step.per_second / if body.motion.contacts.anyone { 4.0 } else { 1.0 };
                (no_longer_than(body.motion.to_home * haste, speed / 2.0), 0.0, (turns.step, false))
            }
        };
        let cushion = (CUSHION * body.radius.at_least(0.05)).at_least(speed * period.seconds);
        let close = body.radius + (2.0 * cushion).at_most(LONGEST_MOVE);

        let (stride, motion) = (body.speed * period.seconds, &mut body.motion);
        motion.until_look -= stride;
        let is_looking = (motion.until_look <= 0.0) & (seen.stance == Stance::Walking);
        let radii = FAR_SIGHT - (FAR_SIGHT - NEAR_SIGHT).only_if(motion.contacts.anyone);
        let far = body.radius
            + (2.0 * stride).at_most(LONGEST_MOVE).at_least(body.radius.at_most(0.5) * radii);
        let minds_others =
            (seen.layers != 0) & (is_looking | !motion.is_alone | (seen.stance == Stance::Exact));
        Self {
            seen,
            wish,
            drive: wish,
            speed,
            haste: speed / cushion,
            period,
            can_coast,
            close,
            sight: close.at_least(far.only_if(is_looking)).only_if(minds_others),
            is_looking,
            horizon,
            sees_anyone: false,
            has_company: false,
            veer: 0.0,
            pressure: Pressure { right_of_way: own_right_of_way(body), ..Pressure::default() },
            edges: Edges::default(),
            planes: 0..0,
        }
    }

    /// Takes the velocity that it would choose by itself.
    #[inline(always)]
    pub fn drive(&mut self, body: &mut Body) {
        let (motion, mut heading) = (&mut body.motion, self.seen.way);
        motion.right_of_way = self.pressure.right_of_way;
        motion.contacts = Contacts { wall: motion.contacts.wall, ..self.pressure.contacts };
        if motion.leaving.has_begun() | (self.pressure.heaped >= HEAP) && self.leave_heap(body) {
            return;
        }
        let (Role::Walking(course), motion) = (body.role, &mut body.motion) else { return };
        if self.is_looking {
            let most = OPEN_VEER + (CRUSH_VEER - OPEN_VEER).only_if(motion.contacts.anyone);
            (motion.wanted_veer, motion.is_alone) =
                (self.veer.at_most(most).at_least(-most), !self.has_company);
            // Unequal waits keep everyone from looking on the same step.
            motion.until_look =
                (BETWEEN_LOOKS + (body.rank % 4) as f32 / 16.0) * body.radius.at_most(0.5);
        }
        // One that keeps to its line has stopped looking about, and its last sidestep is out of date.
        let is_straight =
            course.is_exact | (motion.wanted_veer == 0.0) & (motion.veer.abs() < 0.05);
        let easing = self.haste * self.period.seconds * VEER_EASING;
        motion.veer =
            (motion.veer + (motion.wanted_veer - motion.veer) * easing).only_if(!is_straight);
        let turn = Vec2::new(1.0, motion.veer).normalize();
        (self.drive, heading) = (turn.rotate(self.wish), turn.rotate(heading));
        motion.side.forget(self.period.seconds);
        if !self.edges.is_empty()
            && !self.pressure.is_in_crush
            && let Some(along) = self.edges.follow(self.wish, &mut motion.side, self.period.seconds)
        {
            (self.drive, heading) = (along, along.normalize_or(heading));
        }
        if body.has_limits() && !course.is_exact {
            limits::drive(body, course, self.drive, self.period.seconds);
            let most =
                if course.is_last && !body.is_braking { self.drive.length() } else { self.speed };
            self.drive = body.motion.heading * body.motion.pace.min(most);
        } else {
            body.motion.heading = heading;
        }
    }

    /// Returns whether it is on its way out of one, and so minds nobody.
    #[inline(never)]
    fn leave_heap(&mut self, body: &mut Body) -> bool {
        let has_room = !self.pressure.has_no_room && self.pressure.heaped < THINNED
            || self.seen.stance == Stance::Exact;
        let pace = if self.seen.stance.is_walking() { 1.0 } else { STROLL };
        // A line that has led to a wall is soon given up.
        let haste = if body.motion.contacts.wall { AT_WALL } else { pace };
        let way = body.motion.leaving.go_on(body.rank, has_room, haste * self.period.seconds);
        way.inspect(|&way| {
            self.drive = no_longer_than(way * self.speed + self.wish / 2.0, pace * self.speed);
            (self.planes, self.pressure.push) = (0..0, Vec2::ZERO);
        })
        .is_some()
    }

    /// Takes the velocity nearest to its drive that neighbours and walls allow.
    #[inline(always)]
    pub fn give_way(&self, body: &mut Body, probe: &WallProbe, mut planes: HalfPlanes) {
        planes.walls.clear();
        let differ = |a: Vec2, b: Vec2| (a.x != b.x) | (a.y != b.y);
        let (push, reach) = (self.pressure.push, self.speed * self.period.seconds);
        let is_pressed = differ(push, Vec2::ZERO) | planes.are_crossed_by(self.drive);
        let plain = if self.seen.stance.is_walking() { self.wish } else { Vec2::ZERO };
        let is_deflected = is_pressed | differ(self.drive, plain) | body.is_braking;
        let was_deflected = std::mem::replace(&mut body.motion.is_deflected, is_deflected);
        let is_hemmed_in = (is_deflected | was_deflected & probe.has_verges)
            && (self.seen.stance == Stance::Tethered || !body.has_room(reach, probe));
        body.motion.is_deflected |= is_hemmed_in && self.find_walls(body, probe, &mut planes);
        body.motion.contacts.wall = !planes.walls.is_empty();
        if !is_pressed & !(is_hemmed_in & body.motion.is_deflected) {
            (body.motion.intent, body.motion.velocity) = (self.drive, self.drive);
            body.motion.is_unhindered = true;
            return;
        }

        let (motion, most) =
            (&mut body.motion, self.speed.at_most(LONGEST_MOVE * self.period.per_second));
        let push = no_longer_than(
            push,
            self.speed * if motion.right_of_way.is_none() { 0.5 } else { 1.0 },
        );
        // Only one that touches somebody is slow to change.
        let ease = |from: Vec2, to: Vec2, rate: f32| {
            let lag = (1.0 - rate * self.haste * self.period.seconds).at_least(0.0);
            to + (from - to) * lag.only_if(self.pressure.contacts.anyone)
        };
        let intent = no_longer_than(planes.slide_softly(self.drive + push), most);
        motion.intent = ease(motion.intent, intent, INTENT_EASING);
        let velocity = planes.slide(ease(motion.velocity, motion.intent, VELOCITY_EASING));
        motion.velocity = planes.brake(no_longer_than(velocity, most), SLIP * self.speed);
        motion.is_unhindered = motion.velocity.dot(self.wish) > 0.8 * self.wish.length_squared();
    }

    /// Finds the walls and the verges that it could reach before its next choice, and the end of its
    /// tether. Returns whether it is heading onto a verge.
    #[inline(never)]
    fn find_walls(&self, body: &Body, probe: &WallProbe, planes: &mut HalfPlanes) -> bool {
        const SLACK: f32 = 0.03;
        let mut add = |towards, gap: f32| {
            planes.walls.push((towards, gap.at_least(0.0) * self.period.per_second))
        };
        if let Role::Tethered { anchor, range } = body.role {
            let (away, distance) = (self.seen.position - anchor).normalize_and_length();
            add(away, range - SLACK - distance);
        }
        let (position, reach) = (self.seen.position, self.speed * self.period.seconds);
        probe.each_wall(position, body.radius, reach, &mut add);
        let leg = match body.role {
            // One that has turned early has yet to pass whatever lies before its leg.
            Role::Walking(it) if (position - it.from).dot(it.aim - it.from) < 0.0 => {
                [position, it.from]
            }
            Role::Walking(it) => [it.from, it.aim],
            _ => [position; 2],
        };
        let mut is_heading_off = false;
        probe.each_verge(position, leg, reach + SLACK, |towards, gap| {
            is_heading_off |= self.drive.dot(towards) * self.period.seconds > gap;
            add(towards, gap - SLACK);
        });
        is_heading_off
    }

    #[inline(always)]
    pub fn set_next_choice(&self, Body { motion, speed, .. }: &mut Body) {
        // More than its usual speed is only for a road, which it may be about to leave.
        let coasts = self.can_coast & (self.speed <= *speed) & !motion.contacts.are_lasting();
        let is_calm =
            motion.is_alone & !motion.is_deflected & (motion.held_up + motion.thwarted == 0.0);
        let skips_turn = coasts & is_calm & (motion.until_look > *speed * self.period.seconds);
        motion.until_look = motion.until_look.only_if(!skips_turn);
        let choices =
            [NextChoice::NextStep, NextChoice::NextTurn, NextChoice::NextLook, NextChoice::OnSight];
        let sees_nobody = skips_turn & self.is_looking & !self.sees_anyone;
        motion.next_choice =
            choices[usize::from(coasts) + usize::from(skips_turn) + usize::from(sees_nobody)];
    }
}

/// The furthest that one who coasts ever looks.
#[inline(always)]
pub(super) fn furthest_sight(radius: f32) -> f32 {
    radius + (FAR_SIGHT * radius.at_most(0.5)).at_least(2.0 * LONGEST_COAST * radius.at_least(0.05))
}
