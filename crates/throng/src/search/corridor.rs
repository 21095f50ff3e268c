//! The tiles along the way that the portals suggest, and the expander that keeps to them.
//!
//! The corridor widens at each portal, so the route need not touch any.

use std::task::Poll;

use glam::IVec2;

use super::estimate::Estimate;
use super::frontier::{Closed, Expander, Frontier};
use super::rules::Rules;
use crate::collections::{Pages, grow};
use crate::geometry::{Area, Step, Steps};
use crate::nav::View;
use crate::work::Work;

/// How many tiles the corridor reaches to each side of the way, and of a portal.
type Margins = [i32; 2];

/// The way is the best between one portal and the next, so it is mostly at portals that a route can gain.
const NARROW: Margins = [0, 2];

/// On a way of few tiles, a small loss is a large share, and a wider corridor costs little.
const WIDE: Margins = [2, 4];
const FEW_TILES: usize = 80;

/// With no smoothing to follow, it must hold the straight line, which can pass between portals.
const WIDEST: Margins = [5, 6];

/// Room round the way for the widest margin, and the neighbours of that.
const BORDER: i32 = WIDEST[1] + 1;

#[derive(Clone, Debug, Default)]
pub(super) struct Corridor {
    /// The tiles of the way, each with whether it is a portal, and how many of them are drawn.
    way: Pages<(IVec2, bool)>,
    drawn: usize,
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
        (self.area, self.drawn) = (Area::EMPTY, 0);
    }

    pub fn add_portal(&mut self, tile: IVec2) {
        self.push(tile, true);
    }

    /// Adds a tile, and those that some steps lead to from there.
    #[inline]
    pub fn add_way(&mut self, mut tile: IVec2, steps: impl Iterator<Item = Step>) {
        self.push(tile, false);
        for step in steps {
            tile += step.offset();
            self.push(tile, false);
        }
    }

    #[inline]
    fn push(&mut self, tile: IVec2, is_portal: bool) {
        self.area = self.area.joined(Area::of(tile));
        self.way.push((tile, is_portal));
    }

    /// Draws the way with its margins, once all of it has been added.
    pub fn draw(&mut self, view: &View, is_smoothed: bool, work: &mut Work) -> Poll<()> {
        let margins = match is_smoothed {
            true if self.way.len() > FEW_TILES => NARROW,
            true => WIDE,
            false => WIDEST,
        };
        let size = self.area.grown(BORDER, BORDER).size();
        self.row_bytes = size.x as usize / 8 + 1;
        let len = self.row_bytes * size.y as usize + size_of::<u32>();
        self.bits.reserve_exact(len - self.bits.len());
        let mut open = 0;
        while grow(&mut self.bits, len, work) && self.drawn < self.way.len() && !work.is_spent() {
            let (tile, is_portal) = self.way[self.drawn];
            let margin = margins[usize::from(is_portal)];
            let (first, shift) = self.place_of(tile - margin);
            for at in (0..=2 * margin as usize).map(|row| first + row * self.row_bytes) {
                let word = self.word(at) | ((2 << (2 * margin)) - 1) << shift;
                self.bits[at..at + 4].copy_from_slice(&word.to_le_bytes());
            }
            // This brings the cells into the cache together. The search would wait for each in turn.
            open += u32::from(view.is_open(tile));
            self.drawn += 1;
            work.charge_eighths(1 + margin as u32);
        }
        std::hint::black_box(open);
        if self.drawn < self.way.len() { Poll::Pending } else { Poll::Ready(()) }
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
        if !self.area.grown(BORDER - 1, BORDER - 1).contains(tile) {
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
            true => frontier.open_few(view, from, steps, |to| view.cells.rate(to), estimate),
            false => self.rules.open(from, steps, estimate, frontier),
        }
    }
}
