//! Sorts bodies into square bins, so that each one's neighbours lie in a few runs of a list.

use std::ops::Range;

use glam::{Vec2, Vec4, vec4};

use super::quick::rounded;

/// No query spans this many rows, so those that it reads never share a place in the table.
const ROWS_APART: usize = 16;

/// The smallest bin's side, which with the widest query makes that so.
const LEAST_SIDE: f32 = 2.0;

/// A table with a place for each bin would be as big as the map. This one follows the number of
/// bodies instead, and rows that are far apart may overlap in it.
#[derive(Clone, Debug, Default)]
pub(super) struct Bins {
    origin: Vec4,
    per_tile: f32,
    last: Vec4,
    across: usize,
    mask: usize,
    /// Where each bin starts in the sorted list, and lastly where the final one ends.
    starts: Vec<u32>,
    keys: Vec<u32>,
    entries: Vec<Entry>,
    pub widest: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    pub position: Vec2,
    pub number: u32,
    rank: u32,
}

impl Bins {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.widest = 0.0;
    }

    #[inline]
    pub fn add(&mut self, number: usize, rank: u32, position: Vec2, radius: f32) {
        self.entries.push(Entry { position, number: number as u32, rank });
        if radius > self.widest {
            self.widest = radius;
        }
    }

    /// Appends the bodies to `sorted`, in an order that does not depend on the one that they came in.
    pub fn sort(&mut self, sorted: &mut Vec<Entry>) {
        let Some(first) = self.entries.first() else { return };
        let [min, max] = self.entries.iter().fold([first.position; 2], |[min, max], entry| {
            [min.min(entry.position), max.max(entry.position)]
        });
        self.per_tile = (4.0 * self.widest).max(LEAST_SIDE).recip();
        let last = ((max - min) * self.per_tile).as_uvec2() + 1;
        (self.origin, self.last) = (twice(min), twice(last.as_vec2()));
        self.across = last.x as usize + 1;
        let places = (2 * self.entries.len()).max(ROWS_APART * self.across).next_power_of_two();
        self.mask = places - 1;

        let (mut keys, mut starts) =
            (std::mem::take(&mut self.keys), std::mem::take(&mut self.starts));
        starts.clear();
        starts.resize((self.across * (last.y as usize + 1)).min(places + self.across) + 1, 0);
        keys.clear();
        keys.extend(self.entries.iter().map(|entry| {
            let [x, y, ..] = self.bins(twice(entry.position));
            let key = self.row(y) + x;
            starts[key] += 1;
            key as u32
        }));
        let mut end = sorted.len() as u32;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        sorted.resize(end as usize, Entry::default());
        let (mut is_by_rank, mut later) = (true, u32::MAX);
        for (entry, &key) in self.entries.iter().zip(&keys).rev() {
            starts[key as usize] -= 1;
            sorted[starts[key as usize] as usize] = *entry;
            is_by_rank &= entry.rank < std::mem::replace(&mut later, entry.rank);
        }
        if !is_by_rank {
            for bin in starts.windows(2).filter(|bin| bin[1] - bin[0] > 1) {
                sorted[bin[0] as usize..bin[1] as usize].sort_unstable_by_key(|entry| entry.rank);
            }
        }
        (self.keys, self.starts) = (keys, starts);
    }

    /// Runs of the sorted list that between them hold every body within `range` of a point.
    #[inline(always)]
    pub fn near(&self, point: Vec2, range: f32) -> impl Iterator<Item = Range<usize>> {
        let [left, low, right, high] = self.bins(twice(point) + vec4(-1.0, -1.0, 1.0, 1.0) * range);
        (low..high + 1).map(move |y| {
            let row = self.row(y);
            self.starts[row + left] as usize..self.starts[row + right + 1] as usize
        })
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The bins of two points.
    #[inline(always)]
    fn bins(&self, points: Vec4) -> [usize; 4] {
        rounded((points - self.origin) * self.per_tile, self.last)
    }

    #[inline(always)]
    fn row(&self, y: usize) -> usize {
        (y * self.across) & self.mask
    }
}

#[inline(always)]
fn twice(point: Vec2) -> Vec4 {
    vec4(point.x, point.y, point.x, point.y)
}
