//! The crowd as it stood before a step, which is all that any body's move depends on.

use std::ops::Range;

use glam::{Vec2, Vec4};

use super::bins::{Bins, Entry};
use super::peer::{Peer, Stance};

/// Bodies wider than this are sorted apart, so that one giant does not make everyone look further.
const SMALL_RADIUS: f32 = 0.5;

/// These keep a heap of bodies on one point from taking quadratic time.
const MOST_READ_IN_ROW: usize = 64;
const MOST_NEIGHBOURS: usize = 64;

/// Positions are tested this many at a time.
const BLOCK: usize = 8;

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

/// The neighbours of several bodies: first their places in the snapshot, and then their numbers.
pub(super) struct Neighbours {
    list: Vec<u32>,
    count: usize,
}

impl Neighbours {
    pub fn for_bodies(bodies: usize) -> Self {
        // A whole block is written, even past the last that is wanted.
        Self { list: vec![0; bodies * (MOST_NEIGHBOURS + BLOCK)], count: 0 }
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub fn get(&self, range: Range<usize>) -> &[u32] {
        &self.list[range]
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Snapshot {
    /// For the small bodies and the big ones.
    bins: [Bins; 2],
    /// These three are in the order of the bins.
    order: Vec<Entry>,
    xs: Vec<f32>,
    ys: Vec<f32>,
    /// Where each body is in that order.
    places: Vec<u32>,
    /// By number.
    pub peers: Vec<Peer>,
}

impl Snapshot {
    pub fn clear(&mut self) {
        self.bins.iter_mut().for_each(Bins::clear);
        self.peers.clear();
    }

    #[inline]
    pub fn add(&mut self, peer: Peer) {
        if peer.stance != Stance::Absent && peer.layers != 0 {
            let bins = &mut self.bins[usize::from(peer.radius > SMALL_RADIUS)];
            bins.add(self.peers.len(), peer.rank, peer.position, peer.radius);
        }
        self.peers.push(peer);
    }

    pub fn sort(&mut self) {
        self.order.clear();
        self.bins.iter_mut().for_each(|bins| bins.sort(&mut self.order));
        self.places.resize(self.peers.len(), 0);
        self.xs.resize(self.order.len() + BLOCK, 0.0);
        self.ys.resize(self.order.len() + BLOCK, 0.0);
        for (place, ((entry, x), y)) in
            (0..).zip(self.order.iter().zip(&mut self.xs).zip(&mut self.ys))
        {
            (self.places[entry.number as usize], *x, *y) =
                (place, entry.position.x, entry.position.y);
        }
    }

    /// Turns places into numbers, and brings those bodies into the cache.
    #[inline(always)]
    pub fn fetch(&self, found: &mut Neighbours) {
        let mut layers = 0;
        for entry in &mut found.list[..found.count] {
            *entry = self.order[*entry as usize].number;
            layers |= self.peers[*entry as usize].layers;
        }
        std::hint::black_box(layers);
    }

    /// The numbers of the bodies within `range` of a point, and of some more.
    pub fn round(&self, point: Vec2, range: f32) -> impl Iterator<Item = usize> {
        let bins = self.bins.iter().filter(|bins| !bins.is_empty());
        bins.flat_map(move |bins| bins.near(point, range))
            .flatten()
            .map(|place| self.order[place].number as usize)
    }

    /// Adds the places of the other bodies whose edges may be within `sight` of the centre of this one.
    #[inline(always)]
    pub fn neighbours(
        &self,
        number: usize,
        point: Vec2,
        sight: f32,
        all: &mut Neighbours,
    ) -> Range<usize> {
        let found = &mut all.list[all.count..][..MOST_NEIGHBOURS + BLOCK];
        let (place, mut count) = (self.places[number] as usize, 0);
        // The big ones come first, so that a crush of small ones cannot hide them.
        for bins in self.bins.iter().rev().filter(|bins| !bins.is_empty()) {
            let range = sight + bins.widest;
            for run in bins.near(point, range) {
                let (mut at, mut end) = (run.start, run.end);
                if end - at > MOST_READ_IN_ROW {
                    at = place
                        .saturating_sub(MOST_READ_IN_ROW / 2)
                        .clamp(at, end - MOST_READ_IN_ROW);
                    end = at + MOST_READ_IN_ROW;
                }
                while count < MOST_NEIGHBOURS {
                    let own = 1 << place.wrapping_sub(at).min(BLOCK);
                    let wanted = ((1 << (end - at).min(BLOCK)) - 1) & !own;
                    let near = self.block_within(at, point, range) & wanted;
                    for (first, bits) in [(at, near & 15), (at + 4, near >> 4 & 15)] {
                        let (lanes, more) = LANES[bits as usize];
                        found[count..count + 4]
                            .copy_from_slice(&lanes.map(|lane| first as u32 + lane));
                        count += more;
                    }
                    at += BLOCK;
                    if at >= end {
                        break;
                    }
                }
            }
        }
        all.count += count;
        all.count - count..all.count
    }

    /// A bit for each body of a block that is within `range` of a point.
    #[inline(always)]
    fn block_within(&self, first: usize, point: Vec2, range: f32) -> u32 {
        let (xs, ys) = (&self.xs[first..first + BLOCK], &self.ys[first..first + BLOCK]);
        let half = |at: usize| {
            let (x, y) =
                (Vec4::from_slice(&xs[at..]) - point.x, Vec4::from_slice(&ys[at..]) - point.y);
            (x * x + y * y).cmplt(Vec4::splat(range * range)).bitmask()
        };
        half(0) | half(4) << 4
    }
}
