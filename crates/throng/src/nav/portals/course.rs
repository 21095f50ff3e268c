//! Roughly where the best way between two cells of a chunk runs.

use super::chunk_key::{PLACES, Place, SIDE, WIDTH};
use super::patch::{ONWARD, Patch};
use crate::work::Work;

/// The blocks of 2 × 2 cells that a way crosses, as eight rows of a byte each. The far borders count
/// with the blocks beside them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Course(pub u64);

impl Course {
    /// For a way that is not known.
    pub const ANYWHERE: Self = Self(u64::MAX);

    /// The bit for each index of a patch.
    const BITS: [u8; PLACES] = {
        const fn block(at: usize) -> usize {
            if at > SIDE as usize { 7 } else { at.saturating_sub(1) / 2 }
        }
        let (mut bits, mut index) = ([0; PLACES], 0);
        while index < PLACES {
            bits[index] = (block(index / WIDTH) * 8 + block(index % WIDTH)) as u8;
            index += 1;
        }
        bits
    };

    /// The way from a place to where the distance is zero. `distance_at` takes an index of the patch.
    #[inline]
    pub(super) fn downhill(
        patch: &Patch,
        from: Place,
        distance_at: impl Fn(usize) -> f32,
        work: &mut Work,
    ) -> Self {
        let (mut index, mut blocks) = (from.index(), 0);
        loop {
            blocks |= 1 << Self::BITS[index];
            work.charge_eighths(1);
            if distance_at(index) == 0.0 {
                return Self(blocks);
            }
            // Costs are positive, so their bits are in the same order.
            let by = |next, step: f32| {
                u64::from((distance_at(next) + step).to_bits()) << 32 | next as u64
            };
            let best = patch.steps.iter().zip(ONWARD).fold(u64::MAX, |best, (steps, onward)| {
                best.min(by(index + onward, steps[index]))
                    .min(by(index - onward, steps[index - onward]))
            });
            let next = best as u32 as usize;
            // An edit can leave no way down, and beside huge tolls a cheap step is lost in rounding.
            if distance_at(next) >= distance_at(index) {
                return Self::ANYWHERE;
            }
            index = next;
        }
    }
}
