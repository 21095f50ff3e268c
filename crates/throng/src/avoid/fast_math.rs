//! Float operations for the inner loop. The standard ones spend several instructions on NaN and on
//! overflow, which a valid body cannot bring about.

use glam::{Vec2, Vec4};

pub(crate) trait FastMath: Sized {
    fn at_most(self, most: Self) -> Self;
    fn at_least(self, least: Self) -> Self;
    /// Itself or zero, with no branch for the processor to guess wrongly.
    fn only_if(self, is_wanted: bool) -> Self;
}

impl FastMath for f32 {
    #[inline(always)]
    fn at_most(self, most: Self) -> Self {
        if self < most { self } else { most }
    }

    #[inline(always)]
    fn at_least(self, least: Self) -> Self {
        if self > least { self } else { least }
    }

    #[inline(always)]
    fn only_if(self, is_wanted: bool) -> Self {
        self * f32::from(u8::from(is_wanted))
    }
}

/// A vector that is no longer than `most`, with no branch.
#[inline(always)]
pub(super) fn no_longer_than(vector: Vec2, most: f32) -> Vec2 {
    vector * (most / vector.length().at_least(most).at_least(1e-20))
}

/// The nearest whole numbers, each held to between zero and `most`, which is under a million.
#[inline(always)]
pub(super) fn rounded(numbers: Vec4, most: Vec4) -> [usize; 4] {
    // At this size a float has no bits left for a fraction.
    const WHOLE: f32 = (1 << 23) as f32;
    let whole = numbers.max(Vec4::ZERO).min(most) + WHOLE;
    whole.to_array().map(|number| (number.to_bits() - WHOLE.to_bits()) as usize)
}
