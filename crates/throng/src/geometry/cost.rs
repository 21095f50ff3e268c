//! Costs as whole numbers, so that equal routes compare equal.

use glam::IVec2;

/// A tile's cost in ten-thousandths, which holds 1/16 and everyday decimals exactly.
pub(crate) type Rate = u32;

/// The rate of ordinary ground.
pub(crate) const PLAIN: Rate = 10_000;

#[inline]
pub(crate) fn cost_of(rate: Rate) -> f64 {
    f64::from(rate) * const { 1.0 / PLAIN as f64 }
}

/// A route's cost: step lengths times the summed rates of each step's two tiles.
///
/// Steps alone stay under 2⁵⁷ on the largest map. Tolls and links are added with a ceiling.
pub(crate) type Cost = u64;

/// The length of a straight step. 1393/985 is √2 to three parts in ten million, and 1379/985 is 1.4.
pub(crate) const STRAIGHT: u32 = 985;

/// The cost of one straight step on ordinary ground.
pub(crate) const PLAIN_STEP: Cost = STRAIGHT as Cost * 2 * PLAIN as Cost;

/// A cost as games see it: in tiles of ordinary ground.
pub(crate) fn in_tiles(cost: Cost) -> f64 {
    cost as f64 / PLAIN_STEP as f64
}

/// So much for each tile along the longer axis, and so much along the shorter. This covers octile,
/// Manhattan, hexes and none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Distance {
    pub longer: Cost,
    /// Where the two axes have the same sign, and where they do not.
    pub shorter: [Cost; 2],
}

impl Distance {
    #[inline]
    pub fn across(self, gap: IVec2) -> Cost {
        let (shorter, gap) = (self.shorter[usize::from(gap.x ^ gap.y < 0)], gap.abs().as_uvec2());
        Cost::from(gap.max_element()) * self.longer + Cost::from(gap.min_element()) * shorter
    }

    /// The least that it costs to go one tile outside the box of a route's ends, and back.
    pub fn of_detour(self) -> Cost {
        self.shorter.iter().sum()
    }
}
