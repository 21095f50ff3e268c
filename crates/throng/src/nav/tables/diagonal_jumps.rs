//! The jump table: how far each diagonal jump can go before a route might turn off it.
//!
//! A straight jump is one read of the bit rows already. A diagonal one needs two such reads at
//! every step, and most find only a wall. So the table has bits for each cell and diagonal
//! direction that say whether they would find more, stored along the diagonals. A distance is then
//! a count of zeroes, and an edit changes a few bits where it would change thousands of distances.

use glam::IVec2;

use crate::collections::{Window, grow, set_bits};
use crate::geometry::{Area, Step, Steps};
use crate::map::{Edit, Revision};
use crate::nav::cell_graph::CellGraph;
use crate::work::Work;

/// The most patches of edits that are held. The rest wait in the log.
const MOST_PATCHES: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct DiagonalJumpTable {
    origin: IVec2,
    blocks_across: i32,
    /// How many blocks each direction has.
    blocks: u32,
    /// For each direction, diagonal and 64 columns: a word for whether each cell is a [`Stop`], and
    /// one for whether it is the last.
    words: Vec<u64>,
    /// The rows that have never been written.
    unbuilt: Area,
    seen: Revision,
    /// The edits before `seen` that are still to be mended: boxes, and how many cells of each were edited.
    patches: Vec<(Area, u64)>,
    /// The cells round the patch in hand: those whose rows have yet to be mended, and columns.
    edited: [Area; 2],
    /// What is left of the line that is being written.
    stale: Area,
}

/// The cells ahead on a diagonal where a jump has something to do. The last is where it must end.
pub(crate) struct DiagonalScan<'a> {
    blocks: &'a [[u64; 2]],
    index: usize,
    /// The stops left in that block, and the steps to its first cell.
    stops: u64,
    steps: u32,
}

/// A cell on a diagonal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    /// The steps to it from the start of the jump.
    pub steps: u32,
    pub is_last: bool,
}

impl DiagonalScan<'_> {
    /// Must not be called again after the last.
    #[inline(always)]
    pub fn next_stop(&mut self) -> Stop {
        while self.stops == 0 {
            self.index = if self.index + 1 == self.blocks.len() { 0 } else { self.index + 1 };
            (self.stops, self.steps) = (self.blocks[self.index][0], self.steps.wrapping_add(64));
        }
        let bit = self.stops.trailing_zeros();
        self.stops &= self.stops - 1;
        let is_last = self.blocks[self.index][1] >> bit & 1 == 1;
        Stop { steps: self.steps.wrapping_add(bit), is_last }
    }
}

impl DiagonalJumpTable {
    pub fn bytes(capacity: IVec2) -> usize {
        4 * size_of::<[u64; 2]>() * capacity.y as usize * (capacity.x as usize).div_ceil(64)
    }

    pub(super) fn new(graph: &CellGraph) -> Self {
        let Window { bounds, capacity, origin } = graph.cells.window();
        let blocks_across = (capacity.x + 63) / 64;
        Self {
            origin,
            blocks_across,
            blocks: (blocks_across * capacity.y) as u32,
            words: Vec::with_capacity(Self::bytes(capacity) / 8),
            unbuilt: bounds,
            seen: graph.edit_log.edits(),
            patches: Vec::new(),
            edited: [Area::EMPTY; 2],
            stale: Area::EMPTY,
        }
    }

    /// Renames its cells, as the origin moves.
    pub(super) fn shift(&mut self, by: IVec2) {
        self.origin -= by;
        let areas = self.edited.iter_mut().chain([&mut self.unbuilt, &mut self.stale]);
        let areas = areas.chain(self.patches.iter_mut().map(|(area, _)| area));
        areas.filter(|area| !area.is_empty()).for_each(|area| *area = area.moved(by));
    }

    #[inline]
    pub fn is_current(&self, graph: &CellGraph) -> bool {
        self.seen == graph.edit_log.edits()
            && self.patches.is_empty()
            && [self.unbuilt, self.stale, self.edited[0], self.edited[1]]
                .iter()
                .all(|it| it.is_empty())
    }

    /// The jump from a cell that has this step as an exit.
    #[inline(always)]
    pub fn jump(&self, from: IVec2, step: Step) -> DiagonalScan<'_> {
        let (index, bit) = self.locate(from + step.offset(), step);
        let blocks = &self.words.as_chunks().0[self.first_block(step)..][..self.blocks as usize];
        let stops = blocks[index][0] & u64::MAX << bit;
        DiagonalScan { blocks, index, stops, steps: 1u32.wrapping_sub(bit) }
    }

    #[inline(always)]
    fn first_block(&self, step: Step) -> usize {
        (step.index() & 3) * self.blocks as usize
    }

    /// Each direction is mirrored to run up both axes, and its diagonals follow each other round a
    /// ring. Cells that share a bit are too far apart to be loaded at once.
    #[inline(always)]
    fn locate(&self, at: IVec2, step: Step) -> (usize, u32) {
        const ABOVE_ZERO: i32 = 1 << 30;
        let at = (at + self.origin) * step.offset();
        let along = (at.x - at.y) * self.blocks_across + (at.x >> 6) + ABOVE_ZERO;
        ((along as u32 % self.blocks) as usize, at.x as u32 % 64)
    }

    pub(super) fn upkeep(&mut self, graph: &CellGraph, work: &mut Work) {
        grow(&mut self.words, 8 * self.blocks as usize, work);
        while !work.is_spent() {
            if !self.stale.is_empty() {
                let Area { min, max } = self.stale;
                self.stale.min += if min.x < max.x { IVec2::X } else { IVec2::Y };
                self.write(graph, min, work);
            } else if let Some(axis) = self.edited.iter().position(|area| !area.is_empty()) {
                self.take_line(graph, axis, work);
            } else if self.seen != graph.edit_log.edits() && self.patches.len() < MOST_PATCHES {
                self.take_edit(graph, work);
            } else if !self.patches.is_empty() {
                self.edited = [self.patches.remove(0).0.grown(1, 1); 2];
            } else if let Some(row) = self.unbuilt.take_row() {
                self.stale = row;
            } else {
                return;
            }
        }
    }

    /// Edits that lie together, as the strips of one chunk do, share their rows and columns.
    fn take_edit(&mut self, graph: &CellGraph, work: &mut Work) {
        let Some(Edit { cells, .. }) = graph.edit_log.since(self.seen).and_then(|mut it| it.next())
        else {
            self.patches.clear();
            return (self.unbuilt, self.seen) = (graph.cells.bounds(), graph.edit_log.edits());
        };
        self.seen = self.seen.next();
        work.charge(1);
        let joined = |(area, count): (Area, u64)| (area.joined(cells), count + cells.count());
        let is_dense = |(area, count): (Area, u64)| area.count() <= 2 * count;
        match self.patches.iter_mut().find(|patch| is_dense(joined(**patch))) {
            Some(patch) => *patch = joined(*patch),
            None => self.patches.push((cells, cells.count())),
        }
    }

    /// An edit changes the stops on the cells round it, and so each jump that leads to those.
    fn take_line(&mut self, graph: &CellGraph, axis: usize, work: &mut Work) {
        let (mut line, across, bounds) = (self.edited[axis], 1 - axis, graph.cells.bounds());
        self.edited[axis].min[across] += 1;
        line.max[across] = line.min[across];
        work.charge_eighths(1);
        let line = line.within(bounds);
        if !line.is_empty() {
            // Only jumps that start at or after the nearest stop can come this far.
            let lines = if axis == 0 { &graph.wall_bits.rows } else { &graph.wall_bits.columns };
            let extent =
                |from, step: Step| from + step.offset() * lines.cells_leading_to(from, step);
            let [up, down] = [axis as u32, axis as u32 + 2].map(Step::from_index);
            self.stale =
                Area { min: extent(line.min, down), max: extent(line.max, up) }.within(bounds);
        }
    }

    fn write(&mut self, graph: &CellGraph, at: IVec2, work: &mut Work) {
        let cell = graph.cells.get(at);
        work.charge_eighths(1);
        if !cell.is_open() {
            return;
        }
        let runs = [0, 1, 2, 3].map(|side| graph.wall_bits.run(at, Step::from_index(side)));
        work.charge_eighths(4 + runs.iter().map(|run| run.length).sum::<u32>() / 512);
        let [east, north, west, south] = runs.map(|run| !run.is_dead_end);
        let finds = Steps::sides(east, north, west, south);
        let turns = if graph.is_rough(at) { Steps::ALL } else { finds.with_flanks() };
        for step in !Steps::STRAIGHT {
            let (index, bit) = self.locate(at, step);
            let is_last = !cell.exits().contains(step);
            let bits = [turns.contains(step) || is_last, is_last];
            let index = self.first_block(step) + index;
            set_bits(&mut self.words.as_chunks_mut().0[index], bit, bits);
        }
    }
}
