//! Finds the bodies that are near a point. Bodies are numbered by their places in their crowd.

use std::ops::Range;

use glam::{Vec2, Vec4};

use super::bins::{Bins, Sorted};
use super::neighbour::Neighbour;

/// Bodies wider than this are sorted apart, so that one giant does not make everyone look further.
const SMALL_RADIUS: f32 = 0.5;

/// These keep a heap of bodies on one point from taking quadratic time.
const MOST_READ_IN_ROW: usize = 64;
const MOST_NEIGHBOURS: usize = 64;

/// A body seldom goes further than this in one step.
const STRIDE: f32 = 0.25;

/// Positions are tested this many at a time.
const BLOCK: usize = 8;

/// Bits for the first so many places of a block, and for all places but one.
const FIRST: [u8; BLOCK + 1] = [0, 1, 3, 7, 15, 31, 63, 127, 255];
const ALL_BUT: [u8; BLOCK + 1] = [!1, !2, !4, !8, !16, !32, !64, !128, !0];

/// For each set of four bits, which of them are set, and how many.
const LANES: [([u32; 4], usize); 16] = {
    let (mut table, mut index) = ([([0; 4], 0); 16], 0);
    while index < 64 {
        let (bits, lane) = (index / 4, index % 4);
        if bits >> lane & 1 == 1 {
            let count = table[bits].1;
            (table[bits].0[count], table[bits].1) = (lane as u32, count + 1);
        }
        index += 1;
    }
    table
};

/// Room for one body's neighbours. A whole block is written, even past the last that is wanted.
pub(super) type Found = [u32; MOST_NEIGHBOURS + BLOCK + 4];

#[derive(Debug, Default)]
pub(crate) struct ProximityGrid {
    /// For the small bodies and the big ones.
    bins: [Bins; 2],
    sorted: Sorted,
}

impl ProximityGrid {
    pub fn fill(&mut self, bodies: &[Neighbour]) {
        self.bins.iter_mut().for_each(Bins::clear);
        for (number, body) in (0..).zip(bodies).filter(|(_, body)| body.layers != 0) {
            self.bins[usize::from(body.radius > SMALL_RADIUS)].add(
                number,
                body.position,
                body.radius,
            );
        }
        let [small, big] = &mut self.bins;
        self.sorted.numbers.resize(small.len() + big.len(), 0);
        self.sorted.xs.resize(self.sorted.numbers.len() + BLOCK, 0.0);
        self.sorted.ys.resize(self.sorted.numbers.len() + BLOCK, 0.0);
        self.sorted.places.resize(bodies.len(), 0);
        small.sort(0, &mut self.sorted);
        big.sort(small.len(), &mut self.sorted);
    }

    /// The body that had this place in the order of the bins, when the grid was last filled.
    pub fn body_at(&self, place: usize) -> Option<usize> {
        self.sorted.numbers.get(place).map(|&number| number as usize)
    }

    /// Keeps [`body_at`](Self::body_at) true as two bodies swap their numbers.
    pub fn swap(&mut self, a: usize, b: usize) {
        let Sorted { numbers, places, .. } = &mut self.sorted;
        for (from, to) in [(a, b), (b, a)] {
            let entry = places.get(from).and_then(|&place| numbers.get_mut(place as usize));
            entry.into_iter().for_each(|number| *number = to as u32);
        }
        if a.max(b) < places.len() {
            places.swap(a, b);
        }
    }

    /// The bodies whose edges are within `range` of a point, even a step later, and some more.
    pub fn near(&self, point: Vec2, range: f32) -> impl Iterator<Item = usize> {
        let bins = self.bins.iter().filter(|bins| bins.len() > 0);
        bins.flat_map(move |bins| bins.near(point, range + bins.widest + STRIDE))
            .flatten()
            .filter_map(|it| self.body_at(it))
    }

    /// Puts in `found` the places of the other bodies whose edges may be within `sight` of the centre
    /// of this one, and returns how many there are. Its own place follows them, four times.
    #[inline(always)]
    pub(super) fn neighbours(
        &self,
        number: usize,
        point: Vec2,
        sight: f32,
        found: &mut Found,
    ) -> usize {
        let mut count = 0;
        self.each_block(number, point, sight, |at, near| {
            for (first, bits) in [(at, near & 15), (at + 4, near >> 4 & 15)] {
                let (lanes, more) = LANES[bits as usize];
                found[count..count + 4].copy_from_slice(&lanes.map(|lane| first as u32 + lane));
                count += more;
            }
            count < MOST_NEIGHBOURS
        });
        // Anybody else might be so far off that even a sum in which it counts for nothing overflows.
        found[count..count + 4].fill(self.sorted.places[number]);
        count
    }

    #[inline(always)]
    pub(super) fn has_neighbours(&self, number: usize, point: Vec2, sight: f32) -> bool {
        let mut any = 0;
        self.each_block(number, point, sight, |_, near| {
            any |= near;
            true
        });
        any != 0
    }

    #[inline(always)]
    pub(super) fn number_at(&self, place: u32) -> u32 {
        self.sorted.numbers[place as usize]
    }

    /// Visits the first place of each block that may have neighbours, with a bit for each that it has,
    /// for as long as `visit` returns true.
    #[inline(always)]
    fn each_block(
        &self,
        number: usize,
        point: Vec2,
        sight: f32,
        mut visit: impl FnMut(usize, u32) -> bool,
    ) {
        let place = self.sorted.places[number] as usize;
        // The big ones come first, so that a crush of small ones cannot hide them.
        for bins in self.bins.iter().rev().filter(|bins| bins.len() > 0) {
            let range = sight + bins.widest;
            for Range { start: mut at, mut end } in bins.near(point, range) {
                if end - at > MOST_READ_IN_ROW {
                    at = place
                        .saturating_sub(MOST_READ_IN_ROW / 2)
                        .clamp(at, end - MOST_READ_IN_ROW);
                    end = at + MOST_READ_IN_ROW;
                }
                loop {
                    let wanted =
                        FIRST[(end - at).min(BLOCK)] & ALL_BUT[place.wrapping_sub(at).min(BLOCK)];
                    if !visit(at, self.block_within(at, point, range) & u32::from(wanted)) {
                        return;
                    }
                    at += BLOCK;
                    if at >= end {
                        break;
                    }
                }
            }
        }
    }

    /// A bit for each body of a block that is within `range` of a point.
    #[inline(always)]
    fn block_within(&self, first: usize, point: Vec2, range: f32) -> u32 {
        let [xs, ys] = [&self.sorted.xs, &self.sorted.ys].map(|all| &all[first..first + BLOCK]);
        let half = |at: usize| {
            let (x, y) =
                (Vec4::from_slice(&xs[at..]) - point.x, Vec4::from_slice(&ys[at..]) - point.y);
            (x * x + y * y).cmplt(Vec4::splat(range * range)).bitmask()
        };
        half(0) | half(4) << 4
    }
}
