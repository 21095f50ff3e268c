//! One body's choice of velocity: look about, sidestep, give way, and keep off walls.

use glam::Vec2;

use super::body::{Body, NextChoice, Role};
use super::encounter::{Other, Own, Pressure, SLIP};
use super::fast_math::FastMath;
use super::half_planes::HalfPlanes;
use super::limits;
use super::neighbour::{Neighbour, Stance, own_right_of_way};
use super::proximity_grid::{Found, ProximityGrid};
use super::turns::{Period, Turns};
use crate::nav::WallProbe;

/// The most tiles that a deflected body moves in one step.
const LONGEST_MOVE: f32 = 2.0;

/// How many of its radii a walker looks ahead, and how many once it is in the crush.
const FAR_SIGHT: f32 = 4.0;
const NEAR_SIGHT: f32 = 2.0;

/// A walker looks that far each time that it could have gone about this many radii. Between
/// looks it minds only those who are close, and nobody at all if it saw nobody.
const BETWEEN_LOOKS: f32 = 0.55;

/// A body starts to slow for a gap of this many radii.
const CUSHION: f32 = 0.65;

/// The sharpest sidestep, in tiles aside for each tile forward: in the open, and in the crush.
const OPEN_VEER: f32 = 0.8;
const CRUSH_VEER: f32 = 1.4;

/// How fast these follow a change, as multiples of a body's haste. Any faster, and they flicker.
const VEER_EASING: f32 = 0.75;
const INTENT_EASING: f32 = 1.45;
const VELOCITY_EASING: f32 = 2.0;

/// Steers one body after another. Each sees only how the crowd stood before the step, so the order
/// does not matter.
pub(crate) struct Steering<'a> {
    crowd: &'a [Neighbour],
    proximity: &'a ProximityGrid,
    turns: Turns,
    /// The sleepers that somebody has come close to.
    nudged: &'a mut Vec<u32>,
    found: Found,
    pressure: Pressure,
    walls: HalfPlanes,
}

impl<'a> Steering<'a> {
    pub fn new(
        crowd: &'a [Neighbour],
        proximity: &'a ProximityGrid,
        turns: Turns,
        nudged: &'a mut Vec<u32>,
    ) -> Self {
        let (pressure, walls) = Default::default();
        Self { crowd, proximity, turns, nudged, found: [0; _], pressure, walls }
    }

    /// Sets the velocity of the body that has this number in the crowd.
    #[inline(always)]
    pub fn steer(&mut self, number: usize, body: &mut Body, probe: &WallProbe) {
        let (own, can_coast) = own(&self.crowd[number], body, probe, &self.turns);
        self.pressure.reset(own_right_of_way(body));
        let is_near_any = self.look(number, &own, body);
        (body.motion.right_of_way, body.motion.contacts) =
            (self.pressure.right_of_way, self.pressure.contacts);

        let (drive, before) = (drive(&own, body), body.motion.velocity);
        let is_walking = own.seen.stance.is_walking();
        let is_pressed = is_near_any && !self.pressure.allows(drive);
        let is_deflected = is_pressed || drive != own.wish || !is_walking && drive != Vec2::ZERO;
        body.motion.is_deflected = is_deflected;
        let is_hemmed_in = is_deflected && is_hemmed_in(&own, probe);
        if is_pressed || is_hemmed_in {
            self.walls.clear();
            if is_hemmed_in {
                self.find_walls(&own, body, probe);
            }
            self.give_way(&own, body, drive);
        } else {
            (body.motion.intent, body.motion.velocity) = (drive, drive);
        }
        body.motion.next_choice = NextChoice::NextStep;
        if is_walking {
            body.note_hold_up(&own, &self.pressure);
            // More than its usual speed is only for a road, which it may be about to leave.
            if can_coast & (own.speed <= body.speed) & !self.pressure.contacts.are_lasting() {
                coast(&own, body);
            }
        } else if !body.is_restless(&own, &self.pressure, before) {
            body.motion.fall_asleep();
        }
    }

    /// Adds up a body's encounters, and returns whether anyone is close.
    #[inline(always)]
    fn look(&mut self, number: usize, own: &Own, body: &mut Body) -> bool {
        let (me, motion) = (own.seen, &mut body.motion);
        if me.layers == 0 || me.stance == Stance::Exact {
            self.nudge_all_round(number, own);
            return false;
        }
        motion.until_look -= body.speed * own.period.seconds;
        let is_looking = motion.until_look <= 0.0 && me.stance.is_walking();
        if !is_looking && motion.is_alone {
            return false;
        }
        let stride = (2.0 * body.speed * own.period.seconds).at_most(LONGEST_MOVE);
        let radii = if motion.contacts.anyone { NEAR_SIGHT } else { FAR_SIGHT };
        let far = me.radius + stride.at_least(me.radius.at_most(0.5) * radii);
        let close = close(own);
        let sight = if is_looking { close.at_least(far) } else { close };
        let found = self.proximity.neighbours(number, me.position, sight, &mut self.found);

        let (mut veer, mut is_any_close) = (0.0, false);
        for &entry in found {
            let other_number = self.proximity.number_of(entry);
            let seen = &self.crowd[other_number as usize];
            if seen.layers & me.layers == 0 {
                continue;
            }
            let other = Other { seen, offset: seen.position - me.position };
            if is_looking {
                veer += own.sidestep(&other);
            }
            let (squared, near) = (other.offset.length_squared(), close + seen.radius);
            if squared < near * near {
                self.pressure.meet(own, &other, squared.sqrt());
                is_any_close = true;
                // Whichever of the two sleeps must look round for as long as the other is about.
                if seen.is_awake() != me.is_awake() && seen.stance != Stance::Holding {
                    self.nudged.push(if me.is_awake() { other_number } else { number as u32 });
                }
            }
        }
        if is_looking {
            let most = if self.pressure.contacts.anyone { CRUSH_VEER } else { OPEN_VEER };
            motion.wanted_veer = f32::at_most(veer, most).at_least(-most);
            motion.is_alone = found.is_empty();
            // Unequal waits keep everyone from looking on the same step.
            let wait = BETWEEN_LOOKS + (body.rank % 4) as f32 / 16.0;
            motion.until_look = wait * me.radius.at_most(0.5);
        }
        is_any_close
    }

    /// One that keeps to its line minds nobody, but those who sleep in its way must mind it.
    #[inline(never)]
    fn nudge_all_round(&mut self, number: usize, own: &Own) {
        if own.seen.layers != 0 {
            let found =
                self.proximity.neighbours(number, own.seen.position, close(own), &mut self.found);
            let near = found.iter().map(|&entry| self.proximity.number_of(entry));
            self.nudged.extend(near.filter(|&it| self.crowd[it as usize].stance.makes_way()));
        }
    }

    /// Takes the velocity nearest to `drive` that neighbours and walls allow.
    #[inline(always)]
    fn give_way(&self, own: &Own, body: &mut Body, drive: Vec2) {
        let (Self { pressure, walls, .. }, motion) = (self, &mut body.motion);
        let most = own.speed.at_most(LONGEST_MOVE * self.turns.step.per_second);
        let push = pressure
            .push
            .clamp_length_max(own.speed * if motion.right_of_way.is_none() { 0.5 } else { 1.0 });
        let settle = |planes: &HalfPlanes, velocity: Vec2| {
            let once = walls.slide(planes.slide(velocity));
            let is_tangled = planes.len() + walls.len() > 1;
            if is_tangled { walls.slide(planes.slide(once)) } else { once }.clamp_length_max(most)
        };
        let ease = |from: Vec2, to: Vec2, rate: f32| match pressure.contacts.anyone {
            true => from + (to - from) * (rate * own.haste * own.period.seconds).at_most(1.0),
            false => to,
        };
        motion.intent = ease(motion.intent, settle(&pressure.soft, drive + push), INTENT_EASING);
        let velocity =
            settle(&pressure.hard, ease(motion.velocity, motion.intent, VELOCITY_EASING));
        motion.velocity = pressure.hard.brake(velocity, SLIP * own.speed);
    }

    /// Finds the walls that a body could reach before its next choice, and the end of its tether.
    #[inline(never)]
    fn find_walls(&mut self, own: &Own, body: &Body, probe: &WallProbe) {
        const SLACK: f32 = 0.03;
        let (Period { seconds, per_second }, position) = (own.period, own.seen.position);
        if let Role::Tethered { anchor, range } = body.role {
            let (away, distance) = (position - anchor).normalize_and_length();
            self.walls.add(away, (range - SLACK - distance).at_least(0.0) * per_second);
        }
        probe.each_wall(position, body.radius, own.speed * seconds, |towards, gap| {
            self.walls.add(towards, gap.at_least(0.0) * per_second)
        });
    }
}

#[inline(always)]
fn own<'a>(seen: &'a Neighbour, body: &Body, probe: &WallProbe, turns: &Turns) -> (Own<'a>, bool) {
    let speed = probe.speed_at(seen.position, body.speed);
    let (mut period, mut can_coast) = (turns.step, false);
    let (wish, horizon) = match body.role {
        Role::Walking(course) => {
            let distance = body.offset_to(course.aim).dot(seen.way);
            (period, can_coast) = turns.period(body, course, distance);
            let horizon = if course.is_last { distance - body.radius } else { distance + 1.0 };
            let most = if course.is_last { distance * period.per_second } else { speed };
            (seen.way * speed.at_most(most), horizon)
        }
        _ => {
            let to_home = body.motion.to_home;
            let haste = period.per_second / if body.motion.contacts.anyone { 4.0 } else { 1.0 };
            ((to_home * haste).clamp_length_max(speed / 2.0), 0.0)
        }
    };
    let cushion = (CUSHION * body.radius.at_least(0.05)).at_least(speed * period.seconds);
    (Own { seen, wish, speed, horizon, cushion, haste: speed / cushion, period }, can_coast)
}

/// Lets a walker's choice stand for as long as another would change nothing that matters.
#[inline(always)]
fn coast(own: &Own, Body { motion, speed, .. }: &mut Body) {
    let is_calm = motion.is_alone & !motion.is_deflected & (motion.held_up + motion.thwarted == 0.0);
    let skips_turn = is_calm & (motion.until_look > *speed * own.period.seconds);
    motion.next_choice = if skips_turn { NextChoice::NextLook } else { NextChoice::NextTurn };
    motion.until_look -= if skips_turn { *speed * own.period.seconds } else { 0.0 };
}

/// The velocity that a body chooses by itself: its wish, with a sidestep and within its limits.
#[inline(always)]
fn drive(own: &Own, body: &mut Body) -> Vec2 {
    let Role::Walking(course) = body.role else { return own.wish };
    let motion = &mut body.motion;
    let (mut wish, mut heading) = (own.wish, own.seen.way);
    // One that keeps to its line has stopped looking about, and its last sidestep is out of date.
    if course.is_exact || motion.wanted_veer == 0.0 && motion.veer.abs() < 0.05 {
        motion.veer = 0.0;
    } else {
        motion.veer +=
            (motion.wanted_veer - motion.veer) * (own.haste * own.period.seconds * VEER_EASING);
        let turn = Vec2::new(1.0, motion.veer).normalize();
        (wish, heading) = (turn.rotate(wish), turn.rotate(heading));
    }
    if !body.has_limits() || course.is_exact {
        body.motion.heading = heading;
        return wish;
    }
    limits::drive(body, course, wish, own.period.seconds);
    let most = if course.is_last { wish.length() } else { own.speed };
    body.motion.heading * body.motion.pace.min(most)
}

/// Whoever's edge is this near a body's centre may bound its move.
#[inline(always)]
fn close(own: &Own) -> f32 {
    own.seen.radius + (2.0 * own.cushion).at_most(LONGEST_MOVE)
}

#[inline(always)]
fn is_hemmed_in(own: &Own, probe: &WallProbe) -> bool {
    own.seen.stance.is_tethered()
        || !probe.is_in_the_open(own.seen.position, own.speed * own.period.seconds)
}
