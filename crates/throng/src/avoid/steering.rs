//! How bodies choose their velocities: look about, sidestep, give way, and keep off walls.
//!
//! One body's arithmetic is a long chain, in which each step waits for the last. So bodies go through
//! each phase in batches, and the processor works on several at once.

use std::ops::Range;

use super::body::{Body, NextChoice, Role};
use super::chooser::{Chooser, furthest_sight};
use super::half_planes::{FourPlanes, HalfPlanes};
use super::lanes::{Four, lanes_of, mask};
use super::neighbour::{Neighbour, Stance};
use super::proximity_grid::{Found, ProximityGrid};
use super::turns::Turns;
use crate::nav::WallProbe;

const BATCH: usize = 16;

/// One who goes tile by tile minds those who will not move from this many tiles away.
pub(crate) const HOLDERS_MINDED: f32 = 1.75;

/// Every body sees only how the crowd stood before the step, so they can be steered in any order.
pub(crate) struct Steering<'a> {
    pub crowd: &'a [Neighbour],
    pub proximity: &'a ProximityGrid,
    /// By class.
    pub probes: &'a [WallProbe<'a>],
    pub turns: Turns,
}

impl Steering<'_> {
    /// Whether one that saw nobody last time still sees nobody, and so has nothing to choose.
    #[inline(always)]
    pub fn is_still_alone(&self, number: usize) -> bool {
        let seen = &self.crowd[number];
        !self.proximity.has_neighbours(number, seen.position, furthest_sight(seen.radius))
    }

    /// Whether one who keeps to its line, and so avoids nobody, may be coming to one who will not move.
    pub fn is_near_holder(&self, number: usize, role: Role) -> bool {
        let own = &self.crowd[number];
        let is_holder =
            |it: &Neighbour| it.stance == Stance::Holding && it.layers & own.layers != 0;
        matches!(role, Role::Walking(course) if course.is_exact)
            && self
                .proximity
                .near(own.position, HOLDERS_MINDED + own.radius)
                .any(|it| self.crowd.get(it).is_some_and(is_holder))
    }

    /// Steers some of the `bodies` that are numbered from `first` on, and shows their choices in
    /// `next`. Adds the sleepers that somebody has come close to.
    #[inline(never)]
    pub fn steer(
        &self,
        (first, due): (usize, &[u8]),
        bodies: &mut [impl AsMut<Body>],
        next: &mut [Neighbour],
        nudged: &mut Vec<u32>,
    ) {
        let (mut choosers, mut found) = (Vec::with_capacity(BATCH), [(0, [0; _]); BATCH]);
        let (mut planes, mut walls) = (Vec::with_capacity(BATCH), Vec::new());
        for batch in due.chunks(BATCH) {
            let indices = || batch.iter().copied().map(usize::from);
            choosers.clear();
            choosers.extend(indices().map(|index| {
                let body = bodies[index].as_mut();
                Chooser::new(&self.crowd[first + index], body, body.probe(self.probes), &self.turns)
            }));
            for ((index, it), (count, places)) in indices().zip(&choosers).zip(&mut found) {
                *count = match it.sight > 0.0 {
                    true => {
                        self.proximity.neighbours(first + index, it.seen.position, it.sight, places)
                    }
                    false => 0,
                };
            }
            planes.clear();
            for ((index, it), found) in indices().zip(&mut choosers).zip(&found) {
                it.planes = self.look((first + index) as u32, it, found, &mut planes, nudged);
            }
            indices().zip(&mut choosers).for_each(|(index, it)| it.drive(bodies[index].as_mut()));
            for (index, it) in indices().zip(&choosers) {
                let body = bodies[index].as_mut();
                let planes =
                    HalfPlanes { neighbours: &planes[it.planes.clone()], walls: &mut walls };
                it.give_way(body, body.probe(self.probes), planes);
            }
            for (index, it) in indices().zip(&choosers) {
                finish(it, bodies[index].as_mut());
                next[index].show_choice(bodies[index].as_mut());
            }
        }
    }

    /// Adds up a body's encounters, and returns which of the planes are its own.
    #[inline(always)]
    fn look(
        &self,
        number: u32,
        chooser: &mut Chooser,
        (count, places): &(usize, Found),
        planes: &mut Vec<FourPlanes>,
        nudged: &mut Vec<u32>,
    ) -> Range<usize> {
        let (me, start) = (chooser.seen, planes.len());
        chooser.sees_anyone = *count > 0;
        for (chunk, places) in places.as_chunks::<4>().0[..count.div_ceil(4)].iter().enumerate() {
            // The last few are made up to four with the body itself, which is not minded.
            let numbers = places.map(|place| self.proximity.number_at(place));
            let four = Four::of(numbers.map(|it| &self.crowd[it as usize]), count - 4 * chunk, me);
            if chooser.is_looking {
                chooser.sidestep(&four);
            }
            let close = chooser.close_among(&four);
            if close.none() {
                continue;
            }
            // Whichever of the two sleeps must look round for as long as the other is about.
            let differs = four.is_awake() ^ mask(me.is_awake());
            for lane in lanes_of(close & differs & !four.is(Stance::Holding)) {
                nudged.push(if me.is_awake() { numbers[lane] } else { number });
            }
            if me.stance != Stance::Exact {
                planes.push(chooser.meet(&four, close));
            }
        }
        start..planes.len()
    }
}

/// Counts how long a body has been held up or at rest, and sets when it next chooses.
#[inline(always)]
fn finish(chooser: &Chooser, body: &mut Body) {
    if chooser.seen.stance.is_walking() {
        body.note_hold_up(chooser);
        chooser.set_next_choice(body);
    } else if body.is_restless(chooser) {
        body.motion.next_choice = NextChoice::NextStep;
    } else {
        body.motion.fall_asleep();
        // It hears of no edits while it sleeps.
        body.room = 0.0;
    }
}

/// Gives a body the velocity that it would choose with nobody near.
pub(crate) fn steer_alone(body: &mut Body, probe: &WallProbe, turns: &Turns) {
    let seen = Neighbour::of(body);
    let mut chooser = Chooser::new(&seen, body, probe, turns);
    chooser.drive(body);
    chooser.give_way(body, probe, HalfPlanes { neighbours: &[], walls: &mut Vec::new() });
}
