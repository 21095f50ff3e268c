//! Walkers choose their velocity about thirty times a second, in turns, and keep it in between.

use super::body::{Body, Role};

/// A longer tick is made in several steps.
pub(crate) const LONGEST_STEP: f32 = 1.0 / 29.0;

/// One that would go more than this many of its radii between two turns chooses on every step.
const LONGEST_COAST: f32 = 0.75;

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
    /// One less than the steps in a round, which are a power of two.
    mask: u32,
    count: u32,
}

impl Turns {
    /// For a crowd's step with this number, of so many seconds.
    pub fn new(count: u32, seconds: f32) -> Self {
        let steps = 1 << ((LONGEST_STEP / seconds) as u32).clamp(1, 16).ilog2();
        let [step, round] = [seconds, seconds * steps as f32]
            .map(|seconds| Period { seconds, per_second: seconds.recip() });
        Self { step, round, mask: steps - 1, count }
    }

    /// The time for which a body's next choice will stand. It is marked if that is a whole round.
    #[inline(always)]
    pub(super) fn begin_choice(&self, body: &mut Body) -> Period {
        let stride = body.speed * self.round.seconds;
        body.motion.can_coast = stride <= LONGEST_COAST * body.radius
            && !body.has_limits()
            && matches!(body.role, Role::Walking(course) if !course.is_exact
                && (!course.is_last || body.offset_to(course.aim).length_squared() > stride * stride));
        if body.motion.can_coast { self.round } else { self.step }
    }

    /// Whether a body's last choice still stands.
    #[inline(always)]
    pub fn can_coast(&self, body: &Body) -> bool {
        (self.count.wrapping_add(body.rank) & self.mask != 0)
            & body.motion.can_coast
            & !body.motion.contacts.are_lasting()
            // Such a speed is only for the road that it may be leaving.
            & (body.motion.velocity.length_squared() <= 1.0001 * body.speed * body.speed)
    }
}
