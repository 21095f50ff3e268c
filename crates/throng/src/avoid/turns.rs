//! Walkers choose their velocity about thirty times a second, in turns, and keep it in between.

use super::body::{Body, Course};
use super::neighbour::Neighbour;

/// A longer tick is made in several steps.
pub(crate) const LONGEST_STEP: f32 = 1.0 / 29.0;

pub(crate) fn steps_in(tick: f32) -> u32 {
    ((tick / LONGEST_STEP) as u32).saturating_add(1)
}

/// One that would go more than this many of its radii between two turns chooses on every step.
pub(super) const LONGEST_COAST: f32 = 0.75;

/// A time for which a choice stands.
#[derive(Clone, Copy)]
pub(crate) struct Period {
    pub seconds: f32,
    pub per_second: f32,
}

/// Whose turn it is on one step.
#[derive(Clone, Copy)]
pub(crate) struct Turns {
    pub step: Period,
    round: Period,
    /// For each [`NextChoice`](super::body::NextChoice), one less than the steps between choices, which are a power of two.
    masks: [u32; 7],
    count: u32,
}

/// A bit that is always set in what a mask is applied to.
const NEVER: u32 = 1 << 31;

impl Turns {
    /// For a crowd's step with this number, of so many seconds.
    pub fn new(count: u32, seconds: f32) -> Self {
        let steps = 1 << ((LONGEST_STEP / seconds) as u32).clamp(1, 16).ilog2();
        let [step, round] = [seconds, seconds * steps as f32]
            .map(|seconds| Period { seconds, per_second: seconds.recip() });
        Self {
            step,
            round,
            masks: [0, steps - 1, 2 * steps - 1, 2 * steps - 1, NEVER, 0, NEVER],
            count,
        }
    }

    /// Whether a body chooses its velocity on this step.
    #[inline(always)]
    pub fn is_due(&self, body: &Neighbour) -> bool {
        (self.count.wrapping_add(body.rank) | NEVER) & self.masks[body.next_choice as usize] == 0
    }

    /// The time for which a walker's choice can stand, and whether that is a whole round.
    #[inline(always)]
    pub(super) fn period(&self, body: &Body, course: Course, distance: f32) -> (Period, bool) {
        let stride = body.speed * self.round.seconds;
        let can_coast = (stride <= LONGEST_COAST * body.radius)
            & !body.has_limits()
            & !course.is_exact
            & (!course.is_last | (distance > stride));
        (if can_coast { self.round } else { self.step }, can_coast)
    }
}
