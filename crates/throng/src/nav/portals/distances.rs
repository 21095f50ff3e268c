//! The cost from some cells to every other, without leaving their chunk.
//!
//! Rows are swept up and down until nothing falls. That needs no queue, so eight sources go at once
//! in SIMD lanes, for much less than one run of Dijkstra's algorithm.

use wide::{CmpLt, f32x8};

use super::chunk_key::{PLACES, Place, WIDTH};
use super::course::downhill;
use super::patch::Patch;
use crate::geometry::Step;
use crate::work::Work;

pub(super) const LANES: usize = 8;

/// The rows of the chunk itself, without the ring.
const ROWS: u32 = (1 << (WIDTH - 1)) - 2;

const EIGHTHS_PER_ROW: u32 = 8;

/// One cost for each place, in tiles of ordinary ground.
#[derive(Clone, Debug)]
pub(crate) struct Field([f32; PLACES]);

impl Field {
    /// The cost from the nearest of some places.
    pub fn new(patch: &Patch, places: impl IntoIterator<Item = Place>, work: &mut Work) -> Self {
        let distances = Distances::new(patch, places.into_iter().map(|place| (place, 0)), work);
        Self(std::array::from_fn(|index| distances.at(index, 0)))
    }

    /// The steps from a place to the nearest of those.
    pub fn steps_from(&self, patch: &Patch, place: Place) -> impl Iterator<Item = Step> {
        downhill(patch, place, |index| self.0[index])
    }

    #[inline]
    pub fn at(&self, place: Place) -> f32 {
        self.0[place.index()]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Distances([f32x8; PLACES]);

impl Distances {
    /// Each source has a place and a lane.
    pub(super) fn new(
        patch: &Patch,
        sources: impl IntoIterator<Item = (Place, usize)>,
        work: &mut Work,
    ) -> Self {
        let mut distances = Self([f32x8::splat(f32::INFINITY); PLACES]);
        let mut seeded = 0;
        for (place, lane) in sources {
            distances.0[place.index()].as_array_mut()[lane] = 0.0;
            seeded |= 1 << (place.index() / WIDTH);
        }
        // The rows whose neighbour below has changed, and those whose neighbour above has.
        let mut behind: [u32; 2] = [seeded, 0];
        let mut is_upward = true;
        work.charge(8);
        while behind != [0; 2] {
            let rows = &mut behind[usize::from(!is_upward)];
            if *rows == 0 {
                is_upward = !is_upward;
                continue;
            }
            let row = if is_upward { rows.trailing_zeros() } else { rows.ilog2() };
            *rows &= !(1 << row);
            let is_seeded = seeded >> row & 1 == 1;
            seeded &= !(1 << row);
            work.charge_eighths(EIGHTHS_PER_ROW);
            if distances.sweep_row(patch, row as usize, is_upward) || is_seeded {
                distances.sweep_back(patch, row as usize);
                behind = [behind[0] | 2 << row & ROWS, behind[1] | 1 << row >> 1 & ROWS];
            }
        }
        distances
    }

    #[inline]
    pub(super) fn at(&self, index: usize, lane: usize) -> f32 {
        self.0[index].as_array_ref()[lane]
    }

    /// Lowers a row from the one before it and from the west, and returns whether anything fell.
    #[inline]
    fn sweep_row(&mut self, patch: &Patch, row: usize, is_upward: bool) -> bool {
        let [east, north, north_east, north_west] = &patch.steps;
        let (first, below) = (row * WIDTH, (row - 1) * WIDTH);
        let (lower, upper) = self.0.split_at_mut(if is_upward { first } else { first + WIDTH });
        let (own, other, [to_west, to_level, to_east]) = match is_upward {
            true => (
                &mut upper[..WIDTH],
                &lower[below..][..WIDTH],
                [&north_east[below..], &north[below + 1..], &north_west[below + 2..]],
            ),
            false => (
                &mut lower[first..][..WIDTH],
                &upper[..WIDTH],
                [&north_west[first + 1..], &north[first + 1..], &north_east[first + 1..]],
            ),
        };
        let [east, to_west, to_level, to_east] =
            [&east[first..], to_west, to_level, to_east].map(|costs| &costs[..WIDTH - 2]);
        let (mut last, mut fallen) = (own[0], f32x8::ZERO);
        for x in 0..WIDTH - 2 {
            let by_row = (other[x] + to_west[x])
                .fast_min(other[x + 1] + to_level[x])
                .fast_min(other[x + 2] + to_east[x]);
            last = own[x + 1].fast_min(by_row).fast_min(last + east[x]);
            fallen |= last.cmp_lt(own[x + 1]);
            own[x + 1] = last;
        }
        fallen.any()
    }

    /// Lowers a row from the east.
    #[inline]
    fn sweep_back(&mut self, patch: &Patch, row: usize) {
        let own = &mut self.0[row * WIDTH..][..WIDTH];
        let east = &patch.steps[0][row * WIDTH..][..WIDTH];
        let mut last = own[WIDTH - 2];
        for x in (1..WIDTH - 2).rev() {
            last = own[x].fast_min(last + east[x]);
            own[x] = last;
        }
    }
}
