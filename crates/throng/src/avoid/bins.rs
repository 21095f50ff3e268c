//! Sorts bodies into bins, so that each one's neighbours lie in a few runs of a list.

use std::mem::take;
use std::ops::Range;

use glam::{Vec2, Vec4, Vec4Swizzles, vec4};

use super::fast_math::{FastMath, rounded};

/// No query for steering spans this many rows, so those that it reads never share a place in the table.
const ROWS_APART: usize = 6;

/// The smallest bin's sides. Tall bins mean that most queries read two rows, and narrow ones that
/// they read little that they do not need.
const LEAST_SIZE: Vec2 = Vec2::new(1.0, 4.0);

/// A table with a place for each bin would be as big as the map. This one follows the number of
/// bodies instead, and rows that are far apart may overlap in it.
#[derive(Debug, Default)]
pub(super) struct Bins {
    origin: Vec4,
    per_tile: Vec4,
    last: Vec4,
    across: usize,
    mask: usize,
    /// Where each bin starts in the sorted list, and lastly where the final one ends.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    pub widest: f32,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    position: Vec2,
    number: u32,
    bin: u32,
}

/// Bodies in the order of their bins.
#[derive(Debug, Default)]
pub(super) struct Sorted {
    pub numbers: Vec<u32>,
    pub xs: Vec<f32>,
    pub ys: Vec<f32>,
    /// Where each body is in that order, by number.
    pub places: Vec<u32>,
}

impl Bins {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.widest = 0.0;
    }

    #[inline]
    pub fn add(&mut self, number: u32, position: Vec2, radius: f32) {
        self.entries.push(Entry { position, number, bin: 0 });
        self.widest = self.widest.at_least(radius);
    }

    /// Puts the bodies in `sorted` from the place `first` on. This is a counting sort.
    pub fn sort(&mut self, first: usize, sorted: &mut Sorted) {
        if self.entries.is_empty() {
            return;
        }
        let corners = self.entries.iter().map(|it| twice(it.position) * vec4(1.0, 1.0, -1.0, -1.0));
        let least = corners.fold(Vec4::MAX, Vec4::min);
        let (min, max) = (least.xy(), -least.zw());
        let per_tile = (LEAST_SIZE * (2.0 * self.widest).max(1.0)).recip();
        let last = ((max - min) * per_tile).as_uvec2() + 1;
        self.per_tile = twice(per_tile);
        (self.origin, self.last) = (twice(min), twice(last.as_vec2()));
        self.across = last.x as usize + 1;
        let places = (2 * self.entries.len()).max(ROWS_APART * self.across).next_power_of_two();
        self.mask = places - 1;

        let (mut entries, mut starts) = (take(&mut self.entries), take(&mut self.starts));
        starts.clear();
        starts.resize((self.across * (last.y as usize + 1)).min(places + self.across) + 1, 0);
        for entry in &mut entries {
            let [x, y, ..] = self.bins(twice(entry.position));
            entry.bin = (self.row(y) + x) as u32;
            starts[entry.bin as usize] += 1;
        }
        let mut end = first as u32;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let Sorted { numbers, xs, ys, places } = sorted;
        for &Entry { position, number, bin } in entries.iter().rev() {
            starts[bin as usize] -= 1;
            let place = starts[bin as usize] as usize;
            (numbers[place], xs[place], ys[place]) = (number, position.x, position.y);
            places[number as usize] = place as u32;
        }
        (self.entries, self.starts) = (entries, starts);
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
    pub fn len(&self) -> usize {
        self.entries.len()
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
