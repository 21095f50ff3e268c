//! The jump table: how far each diagonal jump can go before a route might turn off it.
//!
//! A straight jump is one read of the bit rows already. A diagonal one needs two such reads at
//! every step, and most find only a wall. So the table has a bit for each cell and diagonal
//! direction that says whether they would find more, stored along the diagonals. A distance is then
//! a count of zeroes, and an edit changes a few bits where it would change thousands of distances.

use glam::{IVec2, ivec2};

use crate::Work;
use crate::grid::{Area, Revision, Step, Steps, View};

#[derive(Clone, Debug)]
pub(crate) struct Slants {
    size: IVec2,
    blocks_across: usize,
    /// For each direction, diagonal and 64 columns: where a jump stops, and where it may not enter.
    words: Vec<u64>,
    /// The next cell to be written, until all have been.
    unbuilt: IVec2,
    seen: Revision,
    /// What is left of the repair for the edit before `seen`.
    stale: Vec<Area>,
}

/// How far a diagonal jump goes.
pub(crate) enum Slant {
    /// A route may turn off after so many steps.
    Turn(u32),
    /// It can take so many steps, and finds nothing.
    DeadEnd(u32),
}

impl Slants {
    pub fn bytes(size: IVec2) -> usize {
        8 * Self::words(size)
    }

    fn words(size: IVec2) -> usize {
        2 * 4 * size.y as usize * (size.x as usize).div_ceil(64)
    }

    pub(super) fn new(view: &View) -> Self {
        let size = view.cells.size();
        Self {
            size,
            blocks_across: (size.x as usize).div_ceil(64),
            words: vec![0; Self::words(size)],
            unbuilt: IVec2::ZERO,
            seen: view.journal.edits(),
            stale: Vec::new(),
        }
    }

    #[inline]
    pub fn is_current(&self, view: &View) -> bool {
        self.unbuilt.y == self.size.y && self.stale.is_empty() && self.seen == view.journal.edits()
    }

    /// The jump from a cell that has this step as an exit.
    #[inline(always)]
    pub fn jump(&self, from: IVec2, step: Step) -> Slant {
        let (mut index, bit) = self.locate(from + step.offset(), step);
        let blocks = self.words.as_chunks::<2>().0;
        let (mut stops, mut length) = (blocks[index][0] & u64::MAX << bit, 1u32.wrapping_sub(bit));
        // The last cell before an edge always stops a jump.
        while stops == 0 {
            (index, length) = (index + 1, length.wrapping_add(64));
            stops = blocks[index][0];
        }
        let length = length.wrapping_add(stops.trailing_zeros());
        match blocks[index][1] >> stops.trailing_zeros() & 1 {
            0 => Slant::DeadEnd(length),
            _ => Slant::Turn(length),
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

    pub(super) fn upkeep(&mut self, view: &View, work: &mut Work) {
        while !self.is_current(view) && !work.is_spent() {
            if let Some(area) = self.stale.last_mut() {
                // Each area is one cell thick.
                let at = area.min;
                area.min += if area.min.x < area.max.x { IVec2::X } else { IVec2::Y };
                self.stale.pop_if(|area| area.is_empty());
                self.write(view, at, work);
            } else if self.seen != view.journal.edits() {
                match view.journal.since(self.seen).and_then(|mut edits| edits.next()) {
                    Some(edit) => self.note_edit(view, edit.cell, work),
                    None => (self.unbuilt, self.seen) = (IVec2::ZERO, view.journal.edits()),
                }
            } else {
                let at = self.unbuilt;
                self.unbuilt =
                    if at.x + 1 < self.size.x { at + IVec2::X } else { ivec2(0, at.y + 1) };
                self.write(view, at, work);
            }
        }
    }

    /// An edit changes the stops on the cells round it, and so each jump that leads to those.
    fn note_edit(&mut self, view: &View, cell: IVec2, work: &mut Work) {
        self.seen = self.seen.next();
        work.charge(2);
        let map = Area::of_size(self.size);
        let Area { min, max } = Area::of(cell).grown(1, 1).within(map);
        let rows = (min.y..=max.y).map(|y| ([ivec2(min.x, y), ivec2(max.x, y)], 0));
        let columns = (min.x..=max.x).map(|x| ([ivec2(x, min.y), ivec2(x, max.y)], 1));
        for ([low, high], axis) in rows.chain(columns) {
            // Jumps towards the edit start after the nearest stop for their direction. That is no
            // further than the nearest wall.
            let extent = |from: IVec2, step: Step| {
                let lines = if axis == 0 { &view.lanes.rows } else { &view.lanes.columns };
                from + step.offset() * lines.cells_leading_to(from, step)
            };
            let [up, down] = [axis, axis + 2].map(Step::from_index);
            self.stale.push(Area { min: extent(low, down), max: extent(high, up) }.within(map));
        }
    }

    fn write(&mut self, view: &View, at: IVec2, work: &mut Work) {
        let cell = view.cells.get(at);
        work.charge_crumbs(if cell.is_open() { 5 } else { 1 });
        if !cell.is_open() {
            return;
        }
        let finds =
            Steps::matching(|step| !step.is_diagonal() && !view.lanes.run(at, step).is_dead_end);
        let turns = if view.is_rough(at) { Steps::ALL } else { finds.with_flanks() };
        for step in !Steps::STRAIGHT {
            let (index, bit) = self.locate(at, step);
            let bits = [turns.contains(step) || !cell.exits().contains(step), turns.contains(step)];
            for (word, is_set) in self.words.as_chunks_mut::<2>().0[index].iter_mut().zip(bits) {
                *word = *word & !(1 << bit) | u64::from(is_set) << bit;
            }
        }
    }
}
