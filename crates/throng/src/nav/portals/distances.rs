//! The cost from some cells to every other, without leaving their square.
//!
//! Rows are swept up and down until nothing falls. That needs no queue and few branches, so it is
//! many times as fast as Dijkstra's algorithm, and eight sources can go at once in SIMD lanes.

use std::ops::Add;

use wide::{CmpLt, f32x8};

use super::course::downhill;
use super::patch::Patch;
use super::square::{PLACES, Place, WIDTH};
use crate::geometry::Step;
use crate::work::Work;

pub(super) const LANES: usize = 8;

/// The rows of the square itself, without the ring, and how many cells each has.
const ROWS: u32 = (1 << (WIDTH - 1)) - 2;
const LENGTH: usize = WIDTH - 2;

/// One cost, or several side by side.
pub(crate) trait Lanes: Copy + From<f32> + Add<f32, Output = Self> {
    const EIGHTHS_PER_ROW: u32;

    fn least(self, other: Self) -> Self;
    fn is_any_below(self, other: Self) -> bool;
}

impl Lanes for f32 {
    const EIGHTHS_PER_ROW: u32 = 4;

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // `min` is slower, for the sake of NaN.
        if self < other { self } else { other }
    }

    #[inline(always)]
    fn is_any_below(self, other: Self) -> bool {
        self < other
    }
}

impl Lanes for f32x8 {
    const EIGHTHS_PER_ROW: u32 = 8;

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.fast_min(other)
    }

    #[inline(always)]
    fn is_any_below(self, other: Self) -> bool {
        self.cmp_lt(other).any()
    }
}

/// In tiles of ordinary ground, for each place of a square.
#[derive(Clone, Debug)]
pub(crate) struct Distances<L = f32>([L; PLACES]);

impl Distances {
    /// From the nearest of some places.
    pub fn from_nearest(
        patch: &Patch,
        places: impl IntoIterator<Item = Place>,
        work: &mut Work,
    ) -> Self {
        Self::new(patch, places.into_iter().map(|place| (place, 0.0)), work)
    }

    /// The steps from a place towards where the distances began.
    #[inline]
    pub fn steps_from(&self, patch: &Patch, place: Place) -> impl Iterator<Item = Step> {
        downhill(patch, place, |index| self.0[index])
    }
}

impl Distances<f32x8> {
    /// From each of up to [`LANES`] places.
    pub(super) fn from_each(patch: &Patch, places: &[Place], work: &mut Work) -> Self {
        let only = |lane| std::array::from_fn(|it| if it == lane { 0.0 } else { f32::INFINITY });
        Self::new(patch, (0..).zip(places).map(|(lane, &it)| (it, f32x8::new(only(lane)))), work)
    }

    /// `index` is of the patch.
    #[inline]
    pub(super) fn in_lane(&self, index: usize, lane: usize) -> f32 {
        self.0[index].as_array_ref()[lane]
    }
}

impl<L: Lanes> Distances<L> {
    /// From some places that each have a cost already.
    #[inline]
    pub fn new(
        patch: &Patch,
        sources: impl IntoIterator<Item = (Place, L)>,
        work: &mut Work,
    ) -> Self {
        let (mut distances, mut seeded) = (Self([f32::INFINITY.into(); PLACES]), 0);
        for (place, cost) in sources {
            distances.0[place.index()] = cost;
            seeded |= 1 << (place.index() / WIDTH);
        }
        distances.sweep(patch, seeded, work);
        distances
    }

    #[inline]
    pub fn at(&self, place: Place) -> L {
        self.0[place.index()]
    }

    /// `seeded` has a bit for each row with a source.
    fn sweep(&mut self, patch: &Patch, mut seeded: u32, work: &mut Work) {
        // The rows whose neighbour below has changed, and those whose neighbour above has.
        let (mut behind, mut is_upward) = ([seeded, 0], true);
        work.charge(4);
        while behind != [0; 2] {
            let rows = &mut behind[usize::from(!is_upward)];
            if *rows == 0 {
                is_upward = !is_upward;
                continue;
            }
            let row = if is_upward { rows.trailing_zeros() } else { rows.ilog2() };
            *rows &= !(1 << row);
            work.charge_eighths(L::EIGHTHS_PER_ROW);
            if self.lower_from_neighbour(patch, row as usize, is_upward) || seeded >> row & 1 == 1 {
                self.lower_along(patch, row as usize);
                seeded &= !(1 << row);
                behind = [behind[0] | 2 << row & ROWS, behind[1] | 1 << row >> 1 & ROWS];
            }
        }
    }

    /// Lowers a row from the one before it, and returns whether anything fell.
    #[inline(always)]
    fn lower_from_neighbour(&mut self, patch: &Patch, row: usize, is_upward: bool) -> bool {
        let [_, north, north_east, north_west] = &patch.steps;
        let (first, below) = (row * WIDTH, (row - 1) * WIDTH);
        let (lower, upper) = self.0.split_at_mut(if is_upward { first } else { first + WIDTH });
        let (own, other, costs) = match is_upward {
            true => (
                &mut upper[1..],
                &lower[below..],
                [&north_east[below..], &north[below + 1..], &north_west[below + 2..]],
            ),
            false => (
                &mut lower[first + 1..],
                &upper[..],
                [&north_west[first + 1..], &north[first + 1..], &north_east[first + 1..]],
            ),
        };
        let (own, other) = (&mut own[..LENGTH], &other[..WIDTH]);
        let [to_west, to_level, to_east] = costs.map(|costs| &costs[..LENGTH]);
        let mut has_fallen = false;
        for x in 0..LENGTH {
            let by_other = (other[x] + to_west[x])
                .least(other[x + 1] + to_level[x])
                .least(other[x + 2] + to_east[x]);
            has_fallen |= by_other.is_any_below(own[x]);
            own[x] = by_other.least(own[x]);
        }
        has_fallen
    }

    /// Lowers a row from within, going both ways at once.
    #[inline(always)]
    fn lower_along(&mut self, patch: &Patch, row: usize) {
        let own = &mut self.0[row * WIDTH + 1..][..LENGTH];
        let east = &patch.steps[0][row * WIDTH + 1..][..LENGTH];
        let (mut from_west, mut from_east) = (own[0], own[LENGTH - 1]);
        for (x, back) in (1..LENGTH).map(|x| (x, LENGTH - 1 - x)) {
            from_west = (from_west + east[x - 1]).least(own[x]);
            own[x] = from_west;
            from_east = (from_east + east[back]).least(own[back]);
            own[back] = from_east;
        }
    }
}
