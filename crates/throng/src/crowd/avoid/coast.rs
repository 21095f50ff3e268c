//! Walkers choose their velocity about thirty times a second, in turns, and keep it in between.

use super::peer::Stance;
use super::{Body, LONGEST_STEP, Role};
use crate::nav::WallProbe;

/// One that would go more than this many of its radii between two turns chooses on every step.
const LONGEST_COAST: f32 = 0.75;

/// A time for which a choice stands.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub seconds: f32,
    pub per_second: f32,
}

/// Whose turn it is on one step.
#[derive(Clone, Copy)]
pub(super) struct Rota {
    pub step: Span,
    round: Span,
    /// One less than the steps in a round, which are a power of two.
    mask: u32,
    count: u32,
    /// Whether the step is one of several parts, any of which may deflect a body.
    is_part: bool,
}

impl Rota {
    /// For a crowd's step with this number, of so many seconds.
    pub fn new(count: u32, seconds: f32, is_part: bool) -> Self {
        let steps = 1 << ((LONGEST_STEP / seconds) as u32).clamp(1, 16).ilog2();
        let [step, round] = [seconds, seconds * steps as f32]
            .map(|seconds| Span { seconds, per_second: seconds.recip() });
        Self { step, round, mask: steps - 1, count, is_part }
    }

    /// The time for which a body's next choice will stand. It is marked if that is a whole round.
    #[inline(always)]
    pub fn begin_choice(&self, body: &mut Body, stance: Stance) -> Span {
        let stride = body.speed * self.round.seconds;
        body.motion.can_coast = stance == Stance::Walking
            && stride <= LONGEST_COAST * body.radius
            && !body.has_limits()
            && matches!(body.role, Role::Walking(course)
                if !course.is_last || course.aim.distance_squared(body.position) > stride * stride);
        if body.motion.can_coast { self.round } else { self.step }
    }

    /// Moves a body as it last chose to, unless it must choose again. Returns whether it did.
    #[inline(always)]
    pub fn coast(&self, body: &mut Body, stance: Stance, probe: &WallProbe) -> bool {
        let motion = &mut body.motion;
        if self.count.wrapping_add(body.rank) & self.mask == 0
            || !motion.can_coast
            || stance != Stance::Walking
            || motion.touch.holder | motion.touch.posted | motion.touch.mate
            || motion.velocity.length_squared() > 1.0001 * body.speed * body.speed
        {
            return false;
        }
        motion.is_deflected |= motion.is_off_line;
        self.advance(body, probe);
        true
    }

    /// Moves a body at its velocity. Walls are the follower's business if it keeps to its route.
    #[inline(always)]
    pub fn advance(&self, body: &mut Body, probe: &WallProbe) {
        let (from, by) = (body.position, body.motion.velocity * self.step.seconds);
        let is_free = probe.is_in_the_open(from, body.speed * self.step.seconds)
            | !(body.motion.is_deflected | self.is_part);
        body.position = if is_free { from + by } else { probe.slide(from, by, body.radius) };
    }
}
