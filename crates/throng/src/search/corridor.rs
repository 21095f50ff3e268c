//! The tiles of the way that the portals suggest, and the expander that keeps to them.
//!
//! Searching them is quick, and gives a route that obeys every rule on the map as it stands.

use std::task::Poll;

use glam::IVec2;

use super::estimate::Estimate;
use super::frontier::{Closed, Expander, Frontier};
use super::rules::Rules;
use crate::collections::{Pages, grow};
use crate::geometry::{Area, Step, Steps};
use crate::nav::View;
use crate::work::Work;

/// Room round the way for its neighbours.
const BORDER: i32 = 1;

#[derive(Clone, Debug, Default)]
pub(super) struct Corridor {
    /// The tiles of the way that have yet to be drawn.
    way: Pages<IVec2>,
    /// The box of the way.
    area: Area,
    /// A bit for each tile of that box and its border, row by row.
    bits: Vec<u8>,
    row_bytes: usize,
}

impl Corridor {
    pub fn clear(&mut self) {
        self.way.clear();
        self.bits.clear();
        self.area = Area::EMPTY;
    }

    #[inline]
    pub fn add(&mut self, tile: IVec2) {
        self.area = self.area.joined(Area::of(tile));
        self.way.push(tile);
    }

    /// Draws the way, once all of it has been added.
    pub fn draw(&mut self, work: &mut Work) -> Poll<()> {
        let size = self.area.grown(BORDER, BORDER).size();
        self.row_bytes = size.x as usize / 8 + 1;
        let len = self.row_bytes * size.y as usize + size_of::<u32>();
        self.bits.reserve_exact(len - self.bits.len());
        while grow(&mut self.bits, len, work) && !work.is_spent() {
            let Some(tile) = self.way.pop() else { return Poll::Ready(()) };
            let (byte, bit) = self.place_of(tile);
            self.bits[byte] |= 1 << bit;
            work.charge_eighths(1);
        }
        Poll::Pending
    }

    /// A tile's byte, and its bit there.
    #[inline(always)]
    fn place_of(&self, tile: IVec2) -> (usize, u32) {
        let at = (tile - self.area.min + BORDER).as_uvec2();
        (at.y as usize * self.row_bytes + at.x as usize / 8, at.x % 8)
    }

    #[inline(always)]
    fn word(&self, at: usize) -> u32 {
        self.bits[at..].first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes))
    }

    /// The steps from a tile that end inside.
    #[inline(always)]
    fn steps_from(&self, tile: IVec2) -> Steps {
        /// By the bits of a tile and its neighbours, row by row.
        const STEPS: [Steps; 512] = {
            let (mut steps, mut index) = ([Steps::NONE; 512], 0);
            while index < 512 * 8 {
                let (bits, offset) = (index / 8, Step::from_index(index as u32).offset());
                steps[bits].0 |= ((bits >> (3 * offset.y + offset.x + 4) & 1) << (index % 8)) as u8;
                index += 1;
            }
            steps
        };
        // A link can lead far outside.
        if !self.area.contains(tile) {
            return Steps::NONE;
        }
        let (first, shift) = self.place_of(tile - 1);
        let row = |y: usize| (self.word(first + y * self.row_bytes) >> shift & 7) << (3 * y);
        STEPS[(row(0) | row(1) | row(2)) as usize]
    }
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
        match self.rules.are_plain() {
            true => {
                frontier.open_few(view, from, steps, |at, way| view.cells.rate(at, way), estimate)
            }
            false => self.rules.open(from, steps, estimate, frontier),
        }
    }
}
