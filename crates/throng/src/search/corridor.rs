//! A band of tiles along the way that the portals suggest, and the expander that keeps inside it.
//!
//! The band is a few tiles wide, so the route need not touch any portal.

use std::task::Poll;

use glam::{IVec2, ivec2};

use super::estimate::Estimate;
use super::frontier::{Closed, Expander, Frontier};
use super::rules::Rules;
use crate::collections::{Pages, grow};
use crate::geometry::{Area, Step, Steps};
use crate::nav::{ChunkKey, Course, View};
use crate::work::Work;

/// How many blocks of 2 × 2 tiles the band reaches to each side of a course, and of a portal.
type Margins = [i32; 2];

/// A course is the best between its ends, so it is mostly at portals that a route can gain.
const NARROW: Margins = [0, 1];

/// On a route of few legs, a small loss is a large share, and a wider band costs little.
const WIDE: Margins = [1, 2];
const FEW_LEGS: usize = 6;

/// With no smoothing to follow, the band must hold the straight line, which can pass between portals.
const WIDEST: Margins = [2, 3];

/// The way across one chunk.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leg {
    pub chunk: ChunkKey,
    pub course: Course,
    pub from: IVec2,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Corridor {
    /// Those that have yet to be drawn.
    legs: Pages<Leg>,
    count: usize,
    /// The tiles that `bits` covers. It starts on the corner of a chunk.
    area: Area,
    /// A bit for each block, row by row.
    bits: Vec<u8>,
    row_bytes: usize,
}

impl Corridor {
    pub fn clear(&mut self) {
        self.legs.clear();
        self.bits.clear();
        (self.area, self.count) = (Area::EMPTY, 0);
    }

    pub fn add(&mut self, leg: Leg) {
        self.area = self.area.joined(leg.chunk.area().grown(ChunkKey::SIDE, ChunkKey::SIDE));
        self.legs.push(leg);
        self.count += 1;
    }

    /// Draws the legs, once they have all been added.
    pub fn draw(&mut self, view: &View, is_smoothed: bool, work: &mut Work) -> Poll<()> {
        let [course_margin, portal_margin] = match is_smoothed {
            true if self.count > FEW_LEGS => NARROW,
            true => WIDE,
            false => WIDEST,
        };
        let blocks = (self.area.max - self.area.min) / 2;
        self.row_bytes = blocks.x as usize / 8 + 1;
        let len = self.row_bytes * blocks.y as usize;
        self.bits.reserve_exact(len - self.bits.len());
        while grow(&mut self.bits, len, work) && !work.is_spent() {
            let Some(Leg { chunk, course, from }) = self.legs.pop() else { return Poll::Ready(()) };
            work.charge(4);
            let first = self.block_of(chunk.area().min);
            // The last row and column stand for the far borders too.
            let rows = course.0.to_le_bytes();
            for (y, row) in
                (0..).zip(rows.into_iter().chain([rows[7]])).filter(|&(_, row)| row != 0)
            {
                let row = u32::from(row) | u32::from(row & 128) << 1;
                self.draw_row(first + ivec2(0, y), row, course_margin);
            }
            read_ahead(view, chunk, course);
            self.draw_row(self.block_of(from), 1, portal_margin);
        }
        Poll::Pending
    }

    /// Draws up to nine blocks from `first` on, with a margin.
    fn draw_row(&mut self, first: IVec2, row: u32, margin: i32) {
        let corner = first - margin;
        let row = (0..=2 * margin).fold(0, |wide, by| wide | row << by) << (corner.x % 8);
        for y in corner.y..=first.y + margin {
            let at = self.byte_of(corner.with_y(y));
            self.bits[at..at + 3]
                .iter_mut()
                .zip(row.to_le_bytes())
                .for_each(|(old, new)| *old |= new);
        }
    }

    #[inline(always)]
    fn block_of(&self, tile: IVec2) -> IVec2 {
        (tile - self.area.min) >> 1
    }

    #[inline(always)]
    fn byte_of(&self, block: IVec2) -> usize {
        block.y as usize * self.row_bytes + block.x as usize / 8
    }

    /// The steps from a tile that end inside.
    #[inline(always)]
    fn steps_from(&self, tile: IVec2) -> Steps {
        // A tile's neighbours lie in four blocks. This is by its place in its own, and their bits.
        const STEPS: [Steps; 64] = {
            let (mut steps, mut index) = ([Steps::NONE; 64], 0);
            while index < 64 * 8 {
                let (case, offset) = (index / 8, Step::from_index(index as u32).offset());
                let x = (((case >> 4 & 1) ^ 1) + 1 + offset.x) / 2;
                let y = (((case >> 5 & 1) ^ 1) + 1 + offset.y) / 2;
                steps[case as usize].0 |= ((case >> (2 * y + x) & 1) << (index % 8)) as u8;
                index += 1;
            }
            steps
        };
        // A link can lead far outside.
        if !self.area.grown(-1, -3).contains(tile) {
            return Steps::NONE;
        }
        let block = self.block_of(tile - 1);
        let two_at = |at: usize| {
            usize::from(u16::from_le_bytes([self.bits[at], self.bits[at + 1]]) >> (block.x & 7) & 3)
        };
        let (at, place) = (self.byte_of(block), (tile.y & 1) << 5 | (tile.x & 1) << 4);
        STEPS[place as usize | two_at(at + self.row_bytes) << 2 | two_at(at)]
    }
}

/// Brings a course's cells into the cache all at once. The search would wait for each row in turn.
fn read_ahead(view: &View, chunk: ChunkKey, course: Course) {
    let rows = (0..).zip(course.0.to_le_bytes()).filter(|&(_, row)| row != 0);
    let firsts = rows.map(|(y, row)| chunk.area().min + 2 * ivec2(row.trailing_zeros() as i32, y));
    let open = firsts.flat_map(|it| [it, it + IVec2::Y]).map(|it| u32::from(view.is_open(it)));
    std::hint::black_box(open.sum::<u32>());
}

/// A*, inside a corridor.
pub(super) struct InCorridor<'a> {
    pub corridor: &'a Corridor,
    pub rules: Rules<'a>,
}

impl Expander for InCorridor<'_> {
    #[inline(always)]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        let steps = self.steps(view) & self.corridor.steps_from(from.tile.tile());
        if steps != Steps::NONE {
            self.rules.open(from, steps, estimate, frontier);
        }
    }
}
