//! One body's move: look about, sidestep, give way, and slide along walls.

use std::ops::Range;

use glam::Vec2;

use super::coast::{Rota, Span};
use super::encounter::{Other, Own, Pressure, SLIP};
use super::fences::Fences;
use super::peer::{Peer, Stance, own_claim};
use super::quick::Quick;
use super::snapshot::{Neighbours, Snapshot};
use super::{Body, Role, limits};
use crate::nav::WallProbe;

/// The most tiles that a deflected body moves in one part of a step.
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

/// How far a body ever looks beyond its own edge.
#[inline]
pub(super) fn foresight(body: &Body, seconds: f32) -> f32 {
    let stride = (2.0 * body.speed * seconds).at_most(LONGEST_MOVE);
    let is_looking = matches!(body.role, Role::Walking(_)) && !body.motion.touch.anyone;
    stride.at_least(body.radius.at_most(0.5) * if is_looking { FAR_SIGHT } else { NEAR_SIGHT })
}

/// Bodies are steered this many at a time.
const BATCH: usize = 64;

/// A body whose turn it is to choose its velocity.
struct Chooser<'a> {
    /// Its place in the batch.
    index: usize,
    own: Own<'a>,
    /// Its neighbours among those of the batch, if it has looked for any, and whether it looked far.
    neighbours: Option<Range<usize>>,
    is_looking: bool,
}

/// Steers one batch of bodies after another.
pub(super) struct Helm<'a> {
    crowd: &'a Snapshot,
    rota: Rota,
    neighbours: Neighbours,
    pressure: Pressure,
    walls: Fences,
}

impl<'a> Helm<'a> {
    pub fn new(crowd: &'a Snapshot, rota: Rota) -> Self {
        let (pressure, walls) = Default::default();
        Self { crowd, rota, neighbours: Neighbours::for_bodies(BATCH), pressure, walls }
    }

    /// Neighbours lie anywhere in memory. A whole batch finds its own before any is read, so that
    /// the processor can wait for them together.
    #[inline(always)]
    pub fn steer(&mut self, first: usize, bodies: &mut [&mut Body], footings: &[WallProbe]) {
        let mut choosers = Vec::with_capacity(BATCH);
        for (first, bodies) in (first..).step_by(BATCH).zip(bodies.chunks_mut(BATCH)) {
            let peers = &self.crowd.peers[first..];
            self.neighbours.clear();
            for (index, (body, peer)) in bodies.iter_mut().zip(peers).enumerate() {
                let probe = &footings[usize::from(peer.class)];
                if matches!(peer.stance, Stance::Holding | Stance::Absent) {
                    body.motion.fall_asleep();
                } else if !self.rota.coast(body, peer.stance, probe) {
                    let span = self.rota.begin_choice(body, peer.stance);
                    let own = own(peer, body, probe.speed_at(body.position, body.speed), span);
                    let (neighbours, is_looking) = self.look(first + index, &own, body);
                    choosers.push(Chooser { index, own, neighbours, is_looking });
                }
            }
            self.crowd.fetch(&mut self.neighbours);
            for chooser in &choosers {
                let probe = &footings[usize::from(chooser.own.peer.class)];
                self.choose(chooser, bodies[chooser.index], probe);
            }
            choosers.clear();
        }
    }

    /// Finds the neighbours that a body minds on this step, and says whether it looked far.
    #[inline(always)]
    fn look(&mut self, number: usize, own: &Own, body: &mut Body) -> (Option<Range<usize>>, bool) {
        if body.layers == 0 || own.peer.stance == Stance::OnRails {
            return (None, false);
        }
        body.motion.until_look -= body.speed * own.span.seconds;
        let is_looking = body.motion.until_look <= 0.0 && own.peer.stance.is_walking();
        if !is_looking && body.motion.is_alone {
            return (None, false);
        }
        let far = if is_looking { body.radius + foresight(body, own.span.seconds) } else { 0.0 };
        let sight = close(own).at_least(far);
        (
            Some(self.crowd.neighbours(number, body.position, sight, &mut self.neighbours)),
            is_looking,
        )
    }

    #[inline(always)]
    fn choose(&mut self, chooser: &Chooser, body: &mut Body, probe: &WallProbe) {
        let (own, from) = (&chooser.own, body.position);
        let (peer, span) = (own.peer, own.span);
        self.pressure.reset(own_claim(body));
        let is_near_any = self.feel(chooser, body);
        (body.motion.claim, body.motion.touch) = (self.pressure.claim, self.pressure.touch);

        let drive = drive(own, body);
        let is_pressed = is_near_any && !self.pressure.allows(drive);
        let is_deflected =
            is_pressed || drive != own.wish || !peer.stance.is_walking() && drive != Vec2::ZERO;
        let before = body.motion.velocity;
        body.motion.is_deflected |= is_deflected;
        body.motion.is_off_line = is_deflected;
        if is_pressed || is_deflected && is_fenced_in(own, body, probe) {
            self.give_way(own, body, drive, probe);
        } else {
            (body.motion.intent, body.motion.velocity) = (drive, drive);
            self.rota.advance(body, probe);
        }
        if peer.stance.is_walking() {
            body.note_progress(own, &self.pressure, span.seconds);
        } else if !body.is_restless(own, &self.pressure, before, span.seconds) {
            body.position = from;
            body.motion.fall_asleep();
        }
    }

    /// Adds up a body's encounters, and returns whether anyone is close.
    #[inline(always)]
    fn feel(&mut self, chooser: &Chooser, body: &mut Body) -> bool {
        let &Chooser { ref own, neighbours: Some(ref neighbours), is_looking, .. } = chooser else {
            return false;
        };
        let (close, mut veer, mut is_any_close) = (close(own), 0.0, false);
        for &number in self.neighbours.get(neighbours.clone()) {
            let peer = &self.crowd.peers[number as usize];
            if peer.layers & body.layers == 0 {
                continue;
            }
            let other = Other { peer, offset: peer.position - body.position };
            if is_looking {
                veer += own.sidestep(&other);
            }
            let (squared, near) = (other.offset.length_squared(), close + peer.radius);
            if squared < near * near {
                self.pressure.meet(own, &other, squared.sqrt());
                is_any_close = true;
            }
        }
        if is_looking {
            let most = if self.pressure.touch.anyone { CRUSH_VEER } else { OPEN_VEER };
            body.motion.wanted_veer = f32::at_most(veer, most).at_least(-most);
            body.motion.is_alone = neighbours.is_empty();
            // Unequal waits keep everyone from looking on the same step.
            let wait = BETWEEN_LOOKS + (body.rank % 4) as f32 / 16.0;
            body.motion.until_look = wait * body.radius.at_most(0.5);
        }
        is_any_close
    }

    /// Makes the move nearest to `drive` that neighbours and walls allow.
    #[inline(always)]
    fn give_way(&mut self, own: &Own, body: &mut Body, drive: Vec2, probe: &WallProbe) {
        let is_fenced_in = is_fenced_in(own, body, probe);
        self.walls.clear();
        if is_fenced_in {
            self.fence_in(own, body, probe);
        }
        let (Self { pressure, walls, .. }, motion) = (&*self, &mut body.motion);
        let step = self.rota.step;
        let most = own.speed.at_most(LONGEST_MOVE * step.per_second);
        let push = pressure
            .push
            .clamp_length_max(own.speed * if motion.claim.is_none() { 0.5 } else { 1.0 });
        let settle = |fences: &Fences, velocity: Vec2| {
            let once = walls.slide(fences.slide(velocity));
            let is_tangled = fences.len() + walls.len() > 1;
            if is_tangled { walls.slide(fences.slide(once)) } else { once }.clamp_length_max(most)
        };
        let ease = |from: Vec2, to: Vec2, rate: f32| match pressure.touch.anyone {
            true => from + (to - from) * (rate * own.haste * own.span.seconds).at_most(1.0),
            false => to,
        };
        motion.intent = ease(motion.intent, settle(&pressure.soft, drive + push), INTENT_EASING);
        let velocity =
            settle(&pressure.hard, ease(motion.velocity, motion.intent, VELOCITY_EASING));
        motion.velocity = pressure.hard.brake(velocity, SLIP * own.speed);
        let from = body.position;
        if is_fenced_in {
            body.position = probe.slide(from, motion.velocity * step.seconds, body.radius);
            motion.velocity = (body.position - from) * step.per_second;
        } else {
            body.position += motion.velocity * step.seconds;
        }
    }

    /// Finds the walls that a body could reach in this step, and the end of its tether.
    #[inline(never)]
    fn fence_in(&mut self, own: &Own, body: &Body, probe: &WallProbe) {
        const SLACK: f32 = 0.03;
        let Span { seconds, per_second } = own.span;
        if let Role::Posted { anchor, range } = body.role {
            let (away, distance) = (body.position - anchor).normalize_and_length();
            self.walls.add(away, (range - SLACK - distance).at_least(0.0) * per_second);
        }
        probe.each_wall(body.position, body.radius, own.speed * seconds, |towards, gap| {
            self.walls.add(towards, gap.at_least(0.0) * per_second)
        });
    }
}

#[inline(always)]
fn own<'a>(peer: &'a Peer, body: &Body, speed: f32, span: Span) -> Own<'a> {
    let per_second = span.per_second;
    let (to_aim, wish, horizon) = match body.role {
        Role::Walking(course) => {
            let to_aim = course.aim - body.position;
            let distance = to_aim.dot(peer.way);
            let horizon = if course.is_last { distance - body.radius } else { distance + 1.0 };
            let most = if course.is_last { distance * per_second } else { speed };
            (to_aim, peer.way * speed.at_most(most), horizon)
        }
        _ => {
            let to_home = body.motion.to_home;
            let haste = if body.motion.touch.anyone { per_second / 4.0 } else { per_second };
            (to_home, (to_home * haste).clamp_length_max(speed / 2.0), 0.0)
        }
    };
    let cushion = (CUSHION * body.radius.at_least(0.05)).at_least(speed * span.seconds);
    Own { peer, wish, speed, to_aim, horizon, cushion, haste: speed / cushion, span }
}

/// The velocity that a body chooses by itself: its wish, with a sidestep and within its limits.
#[inline(always)]
fn drive(own: &Own, body: &mut Body) -> Vec2 {
    let Role::Walking(course) = body.role else { return own.wish };
    let motion = &mut body.motion;
    let (mut wish, mut heading) = (own.wish, own.peer.way);
    // One that keeps to its line has stopped looking about, and its last sidestep is out of date.
    if course.is_exact || motion.wanted_veer == 0.0 && motion.veer.abs() < 0.05 {
        motion.veer = 0.0;
    } else {
        motion.veer +=
            (motion.wanted_veer - motion.veer) * (own.haste * own.span.seconds * VEER_EASING);
        let turn = Vec2::new(1.0, motion.veer).normalize();
        (wish, heading) = (turn.rotate(wish), turn.rotate(heading));
    }
    if !body.has_limits() || course.is_exact {
        body.motion.heading = heading;
        return wish;
    }
    limits::drive(body, course, wish, own.span.seconds);
    let most = if course.is_last { wish.length() } else { own.speed };
    body.motion.heading * body.motion.pace.min(most)
}

/// Whoever's edge is this near a body's centre may bound its move.
#[inline(always)]
fn close(own: &Own) -> f32 {
    own.peer.radius + (2.0 * own.cushion).at_most(LONGEST_MOVE)
}

#[inline(always)]
fn is_fenced_in(own: &Own, body: &Body, probe: &WallProbe) -> bool {
    matches!(body.role, Role::Posted { .. })
        || !probe.is_in_the_open(body.position, own.speed * own.span.seconds)
}
