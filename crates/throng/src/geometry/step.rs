//! The eight steps from a tile, sets of them, and the packed tile address that they move.

use std::ops::{BitAnd, BitOr, Not};

use glam::{IVec2, ivec2};

use super::area::Area;

/// East, north, west, south, then the diagonal that follows each of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Step(u8);

impl Step {
    const OFFSETS: [IVec2; 8] = [
        ivec2(1, 0),
        ivec2(0, 1),
        ivec2(-1, 0),
        ivec2(0, -1),
        ivec2(1, 1),
        ivec2(-1, 1),
        ivec2(-1, -1),
        ivec2(1, -1),
    ];

    #[inline]
    pub const fn from_index(index: u32) -> Self {
        Self(index as u8 & 7)
    }

    /// The step that has the signs of a gap. For no gap at all it is east.
    #[inline]
    pub fn towards(gap: IVec2) -> Self {
        const BY_SIGNS: [u8; 9] = [6, 3, 7, 2, 0, 0, 5, 1, 4];
        Self(BY_SIGNS[(3 * gap.y.signum() + gap.x.signum() + 4) as usize])
    }

    /// The step from one tile to another, if they touch.
    #[inline]
    pub fn between(from: IVec2, to: IVec2) -> Option<Self> {
        (from.chebyshev_distance(to) == 1).then(|| Self::towards(to - from))
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize & 7
    }

    #[inline]
    pub const fn offset(self) -> IVec2 {
        Self::OFFSETS[self.index()]
    }

    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self.0 >= 4
    }

    #[inline]
    pub const fn reversed(self) -> Self {
        Self(self.0 ^ 2)
    }

    /// The straight step so many quarter turns on from this one, or from the one before a diagonal.
    #[inline]
    pub const fn side(self, quarters: u8) -> Self {
        Self((self.0 + quarters) & 3)
    }

    /// The diagonal that follows [`side`](Self::side).
    #[inline]
    pub const fn corner(self, quarters: u8) -> Self {
        Self(self.side(quarters).0 + 4)
    }
}

/// A set of steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Steps(pub(crate) u8);

impl Steps {
    pub const NONE: Self = Self(0);
    pub const STRAIGHT: Self = Self(0x0f);
    pub const ALL: Self = Self(0xff);
    /// In axial coordinates, two of the diagonals are a hex's other two sides.
    pub const HEX: Self = Self(0xaf);

    #[inline]
    pub const fn only(step: Step) -> Self {
        Self(1 << step.index())
    }

    #[inline]
    pub fn sides(east: bool, north: bool, west: bool, south: bool) -> Self {
        Self(u8::from(east) | u8::from(north) << 1 | u8::from(west) << 2 | u8::from(south) << 3)
    }

    #[inline]
    pub fn contains(self, step: Step) -> bool {
        self & Self::only(step) != Self::NONE
    }

    /// The steps that pass a test, found without a branch.
    #[inline(always)]
    pub fn matching(test: impl Fn(Step) -> bool) -> Self {
        let mut bits = 0;
        for index in (0..8).rev() {
            bits = bits * 2 + u8::from(test(Step(index)));
        }
        Self(bits)
    }

    /// The straight steps of this set, and each diagonal that lies beside one of them.
    pub fn with_flanks(self) -> Self {
        let sides = self.0 & 0x0f;
        Self(sides | (sides | sides >> 1 | sides << 3) << 4)
    }

    /// The straight steps of this set, and each diagonal that lies between two of them.
    #[inline]
    pub fn with_corners(self) -> Self {
        let sides = self.0 & 0x0f;
        Self(sides | (sides & (sides >> 1 | sides << 3)) << 4)
    }
}

impl Iterator for Steps {
    type Item = Step;

    #[inline]
    fn next(&mut self) -> Option<Step> {
        (self.0 != 0).then(|| {
            let step = Step::from_index(self.0.trailing_zeros());
            self.0 &= self.0 - 1;
            step
        })
    }
}

impl BitAnd for Steps {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Steps {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Steps {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// A cell of the map, in 26 bits. Cells are counted from the grid's origin, which keeps them in range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TileId(u32);

impl TileId {
    pub const BITS: u32 = 26;
    const SHIFT: u32 = Self::BITS / 2;
    const BIAS: i32 = 1 << (Self::SHIFT - 1);
    pub const RANGE: Area =
        Area { min: IVec2::splat(-Self::BIAS), max: IVec2::splat(Self::BIAS - 1) };

    #[inline]
    pub fn new(tile: IVec2) -> Self {
        Self(((tile.y << Self::SHIFT) + tile.x + (Self::BIAS << Self::SHIFT | Self::BIAS)) as u32)
    }

    /// The cell so far on, or else the nearest to that which is in range.
    pub fn moved(self, by: IVec2) -> Self {
        Self::new(Self::RANGE.nearest(self.tile() + by))
    }

    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        Self(bits & ((1 << Self::BITS) - 1))
    }

    #[inline]
    pub fn bits(self) -> u32 {
        self.0
    }

    /// Its column, counted from the lowest in range.
    #[inline]
    pub fn x(self) -> usize {
        self.0 as usize & ((1 << Self::SHIFT) - 1)
    }

    #[inline]
    pub fn y(self) -> usize {
        self.0 as usize >> Self::SHIFT
    }

    #[inline]
    pub fn tile(self) -> IVec2 {
        ivec2(self.x() as i32, self.y() as i32) - Self::BIAS
    }

    /// The neighbour, which the caller knows to be on the map.
    #[inline]
    pub fn after(self, step: Step) -> Self {
        const ROW: i32 = 1 << TileId::SHIFT;
        const DELTAS: [i32; 8] = [1, ROW, -1, -ROW, ROW + 1, ROW - 1, -ROW - 1, 1 - ROW];
        Self(self.0.wrapping_add_signed(DELTAS[step.index()]))
    }
}
