//! The steps of the best way between two cells of a chunk.

use super::patch::{ONWARD, Patch};
use super::square::{Place, stride_of};
use crate::geometry::Step;

/// Up to 21 steps of three bits each, the first lowest, under a bit that marks their end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Course(u64);

impl Course {
    pub const UNKNOWN: Self = Self(0);

    /// It is unknown if there are too many steps.
    #[inline]
    pub fn of(steps: impl Iterator<Item = Step>) -> Self {
        let (mut bits, mut shift) = (0, 0);
        for step in steps {
            if shift + 3 >= u64::BITS {
                return Self::UNKNOWN;
            }
            (bits, shift) = (bits | (step.index() as u64) << shift, shift + 3);
        }
        Self(bits | 1 << shift)
    }

    #[inline]
    pub fn steps(self) -> Option<impl Iterator<Item = Step>> {
        let count = self.0.checked_ilog2()? / 3;
        Some((0..count).map(move |number| Step::from_index((self.0 >> (3 * number)) as u32)))
    }
}

/// The steps from a place to where the distance is zero. `distance_at` takes an index of the patch.
///
/// They stop short if there is no way down, which an edit can bring about, or rounding beside huge tolls.
#[inline]
pub(super) fn downhill(
    patch: &Patch,
    from: Place,
    distance_at: impl Fn(usize) -> f32,
) -> impl Iterator<Item = Step> {
    let (mut index, mut last) = (from.index(), 0);
    std::iter::from_fn(move || {
        let mut best = u64::MAX;
        for (costs, step) in patch.steps.iter().zip(ONWARD) {
            let stride = stride_of(step) as usize;
            let both =
                [(step, index + stride, index), (step.reversed(), index - stride, index - stride)];
            for (step, next, lower) in both {
                // Costs are positive, so their bits are in the same order. A turn must gain more than
                // rounding could, or the way across even ground would zigzag.
                let cost = (distance_at(next) + costs[lower]).to_bits()
                    + 8 * u32::from(step.index() != last);
                best = best.min(u64::from(cost) << 3 | step.index() as u64);
            }
        }
        let step = Step::from_index(best as u32);
        let next = index.wrapping_add_signed(stride_of(step));
        (distance_at(next) < distance_at(index)).then(|| {
            (index, last) = (next, step.index());
            step
        })
    })
}
