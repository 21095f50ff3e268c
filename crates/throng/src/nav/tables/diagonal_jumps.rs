//! The jump table: how far each diagonal jump can go before a route might turn off it.
//!
//! A straight jump is one read of the bit rows already. A diagonal one needs two such reads at
//! every step, and most find only a wall. So the table has bits for each cell and diagonal
//! direction that say whether they would find more, stored along the diagonals. A distance is then
//! a count of zeroes, and an edit changes a few bits where it would change thousands of distances.

use glam::{IVec2, ivec2};

use crate::collections::{grow, set_bits};
use crate::geometry::{Area, Step, Steps};
use crate::map::Revision;
use crate::nav::cell_graph::CellGraph;
use crate::work::Work;

#[derive(Clone, Debug)]
pub(crate) struct DiagonalJumpTable {
    size: IVec2,
    blocks_across: usize,
    /// For each direction, diagonal and 64 columns: a word for whether each cell is a [`Stop`], and
    /// one for whether it is the last.
    words: Vec<u64>,
    /// The next cell to be written, until all have been.
    unbuilt: IVec2,
    seen: Revision,
    /// What is left of the repair for the edit before `seen`.
    stale: Vec<Area>,
}

/// The cells ahead on a diagonal where a jump has something to do. The last is where it must end.
pub(crate) struct DiagonalScan<'a> {
    blocks: &'a [[u64; 2]],
    /// The stops left in the first block, and the steps to that block's first cell.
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
            (self.blocks, self.steps) = (&self.blocks[1..], self.steps.wrapping_add(64));
            self.stops = self.blocks[0][0];
        }
        let bit = self.stops.trailing_zeros();
        self.stops &= self.stops - 1;
        Stop { steps: self.steps.wrapping_add(bit), is_last: self.blocks[0][1] >> bit & 1 == 1 }
    }
}

impl DiagonalJumpTable {
    pub fn bytes(size: IVec2) -> usize {
        8 * Self::words(size)
    }

    fn words(size: IVec2) -> usize {
        2 * 4 * size.y as usize * (size.x as usize).div_ceil(64)
    }

    pub(super) fn new(graph: &CellGraph) -> Self {
        let size = graph.cells.size();
        Self {
            size,
            blocks_across: (size.x as usize).div_ceil(64),
            words: Vec::with_capacity(Self::words(size)),
            unbuilt: IVec2::ZERO,
            seen: graph.edit_log.edits(),
            stale: Vec::new(),
        }
    }

    #[inline]
    pub fn is_current(&self, graph: &CellGraph) -> bool {
        self.unbuilt.y == self.size.y
            && self.stale.is_empty()
            && self.seen == graph.edit_log.edits()
    }

    /// The jump from a cell that has this step as an exit.
    #[inline(always)]
    pub fn jump(&self, from: IVec2, step: Step) -> DiagonalScan<'_> {
        let (index, bit) = self.locate(from + step.offset(), step);
        let blocks = &self.words.as_chunks().0[index..];
        DiagonalScan {
            blocks,
            stops: blocks[0][0] & u64::MAX << bit,
            steps: 1u32.wrapping_sub(bit),
        }
    }

    /// Each direction is mirrored to run up both axes, and its diagonals wrap round at the top.
    #[inline(always)]
    fn locate(&self, at: IVec2, step: Step) -> (usize, u32) {
        let at = IVec2::select(step.offset().cmpgt(IVec2::ZERO), at, self.size - 1 - at);
        let diagonal = (at.x + self.size.y - at.y) as u32 % self.size.y as u32;
        let line = (step.index() & 3) * self.size.y as usize + diagonal as usize;
        (line * self.blocks_across + at.x as usize / 64, at.x as u32 % 64)
    }

    pub(super) fn upkeep(&mut self, graph: &CellGraph, work: &mut Work) {
        grow(&mut self.words, Self::words(self.size), work);
        while !self.is_current(graph) && !work.is_spent() {
            if let Some(area) = self.stale.last_mut() {
                // Each area is one cell thick.
                let at = area.min;
                area.min += if area.min.x < area.max.x { IVec2::X } else { IVec2::Y };
                self.stale.pop_if(|area| area.is_empty());
                self.write(graph, at, work);
            } else if self.seen != graph.edit_log.edits() {
                match graph.edit_log.since(self.seen).and_then(|mut edits| edits.next()) {
                    Some(edit) => self.note_edit(graph, edit.cell, work),
                    None => (self.unbuilt, self.seen) = (IVec2::ZERO, graph.edit_log.edits()),
                }
            } else {
                let at = self.unbuilt;
                self.unbuilt =
                    if at.x + 1 < self.size.x { at + IVec2::X } else { ivec2(0, at.y + 1) };
                self.write(graph, at, work);
            }
        }
    }

    /// An edit changes the stops on the cells round it, and so each jump that leads to those.
    fn note_edit(&mut self, graph: &CellGraph, cell: IVec2, work: &mut Work) {
        self.seen = self.seen.next();
        work.charge(2);
        let map = Area::of_size(self.size);
        let Area { min, max } = Area::of(cell).grown(1, 1).within(map);
        let rows = (min.y..=max.y).map(|y| ([ivec2(min.x, y), ivec2(max.x, y)], 0));
        let columns = (min.x..=max.x).map(|x| ([ivec2(x, min.y), ivec2(x, max.y)], 1));
        for ([low, high], axis) in rows.chain(columns) {
            // Only jumps that start at or after the nearest stop can come this far.
            let extent = |from: IVec2, step: Step| {
                let lines =
                    if axis == 0 { &graph.wall_bits.rows } else { &graph.wall_bits.columns };
                from + step.offset() * lines.cells_leading_to(from, step)
            };
            let [up, down] = [axis, axis + 2].map(Step::from_index);
            self.stale.push(Area { min: extent(low, down), max: extent(high, up) }.within(map));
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
            set_bits(&mut self.words.as_chunks_mut().0[index], bit, bits);
        }
    }
}
