//! Valid terrain, packed as the grid stores it.

use std::ops::RangeInclusive;

use crate::geometry::{Cost, PLAIN, PLAIN_STEP, Rate, cost_of};

/// The finest division of a toll that fits, and that holds tenths and quarters exactly.
const TOLL_PARTS: u32 = 40;

/// Terrain in 24 bits, ordered from the easiest to the hardest.
///
/// The top bit marks a wall. Below it is the rate or the toll, and the lowest bit is clear for a
/// preference or a door.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ground(pub(crate) u32);

impl Ground {
    pub const BITS: u32 = 24;
    pub const SOLID: Self = Self((1 << Self::BITS) - 1);
    pub const GAP: Self = Self(Self::SOLID.0 - 1);
    pub const OPEN: Self = Self(PLAIN << 1 | 1);
    pub const COSTS: RangeInclusive<f32> = 1.0 / 16.0..=256.0;
    pub const TOLLS: RangeInclusive<f32> = 0.0..=65_535.0;
    const WALL: u32 = 1 << (Self::BITS - 1);

    /// A cost above the limit is cut down to it.
    pub fn open(cost: f64, slows: bool) -> Self {
        let rate = cost.min((*Self::COSTS.end()).into()) * f64::from(PLAIN);
        Self(((rate + 0.5) as u32) << 1 | u32::from(slows))
    }

    /// A toll above the limit is cut down to it.
    pub fn breakable(toll: f64, is_door: bool) -> Self {
        let parts = toll.min((*Self::TOLLS.end()).into()) * f64::from(TOLL_PARTS);
        Self(Self::WALL | ((parts + 0.5) as u32) << 1 | u32::from(!is_door))
    }

    #[inline]
    pub fn is_open(self) -> bool {
        self.0 < Self::WALL
    }

    /// Whether a route can use it: it is open, or has a toll.
    #[inline]
    pub fn is_passable(self) -> bool {
        self < Self::GAP
    }

    #[inline]
    pub fn is_breakable(self) -> bool {
        !self.is_open() && self.is_passable()
    }

    pub fn is_door(self) -> bool {
        self.is_breakable() && self.0 & 1 == 0
    }

    #[inline]
    pub fn slows(self) -> bool {
        self.0 & 1 == 1
    }

    /// The rate of ground that is known to be open.
    #[inline]
    pub fn open_rate(self) -> Rate {
        self.0 >> 1
    }

    /// Under any wall, the ground is ordinary.
    #[inline]
    pub fn rate(self) -> Rate {
        if self.is_open() { self.open_rate() } else { PLAIN }
    }

    /// What crossing costs, in tiles of ordinary ground.
    #[inline]
    pub fn cost(self) -> f64 {
        cost_of(self.rate())
    }

    /// How many times longer crossing takes than on ordinary ground.
    #[inline]
    pub fn slowness(self) -> f64 {
        if self.slows() { self.cost() } else { 1.0 }
    }

    /// What entering passable ground costs, on top of the step.
    #[inline]
    pub fn toll(self) -> Cost {
        Cost::from(self.toll_parts()) * (PLAIN_STEP / Cost::from(TOLL_PARTS))
    }

    /// What crossing a side of this ground costs, on top of the step.
    pub fn side_toll(self) -> Cost {
        self.toll()
            + Cost::from(self.rate().saturating_sub(PLAIN)) * (PLAIN_STEP / Cost::from(PLAIN))
    }

    pub fn toll_in_tiles(self) -> f64 {
        f64::from(self.toll_parts()) / f64::from(TOLL_PARTS)
    }

    #[inline]
    fn toll_parts(self) -> u32 {
        self.0.saturating_sub(Self::WALL) >> 1
    }
}
