//! What has changed, for searches and routes that outlive an edit.

use std::collections::VecDeque;
use std::num::NonZeroU16;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec2;

use crate::geometry::{Area, TileId};

/// A reader that falls further behind than this must assume that everything has changed.
const EDITS_KEPT: usize = 4096;

/// A door's swing is kept in so many parts of a tile, so that it makes an entry no larger.
const SWING_PARTS: f32 = 16.0;

/// A mark in a grid's history. Two are equal only if they come from the same grid, and nothing
/// that they track happened in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    grid: u64,
    count: u64,
}

impl Revision {
    /// Whether two marks come from one grid. A clone of a grid is another grid.
    pub fn is_of_same_grid(self, other: Self) -> bool {
        self.grid == other.grid
    }

    pub(crate) fn next(self) -> Self {
        self.with_count(self.count + 1)
    }

    #[inline]
    pub(crate) fn with_count(self, count: u64) -> Self {
        Self { count, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// A wall has gone up or turned solid, or a link from here has gone.
    Closed,
    Dearer,
    /// This includes opening.
    Cheaper,
    /// A link has come or gone here, which no route need hear of, but tables must.
    Marked,
    /// Any route might gain: this is now the cheapest ground, or has a link that beats walking.
    Shortcut,
}

/// A change to one cell, or to some in a box of ground that was loaded or unloaded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edit {
    pub cells: Area,
    pub change: Change,
    /// If a door has been opened or shut, by how many tiles that changes the cost of going through.
    pub swing: Option<f32>,
}

#[derive(Debug)]
pub(crate) struct EditLog {
    grid: u64,
    edits: u64,
    closings: u64,
    latest: VecDeque<([TileId; 2], Change, Option<NonZeroU16>)>,
}

impl EditLog {
    pub(crate) fn new() -> Self {
        static NEXT_GRID: AtomicU64 = AtomicU64::new(1);
        let grid = NEXT_GRID.fetch_add(1, Ordering::Relaxed);
        Self { grid, edits: 0, closings: 0, latest: VecDeque::new() }
    }

    /// A log that was made later has a higher one.
    pub fn serial(&self) -> u64 {
        self.grid
    }

    pub(crate) fn record(&mut self, cells: Area, change: Change) {
        self.record_swing(cells, change, None);
    }

    pub(crate) fn record_swing(&mut self, cells: Area, change: Change, swing: Option<f32>) {
        if self.latest.len() == EDITS_KEPT {
            self.latest.pop_front();
        }
        let swing = swing.and_then(|it| NonZeroU16::new((it * SWING_PARTS).ceil().max(1.0) as u16));
        self.latest.push_back(([cells.min, cells.max].map(TileId::new), change, swing));
        self.edits += 1;
        self.closings += u64::from(change == Change::Closed);
    }

    /// Renames its cells, as the origin moves.
    pub fn shift(&mut self, by: IVec2) {
        self.latest.iter_mut().for_each(|(corners, ..)| *corners = corners.map(|it| it.moved(by)));
    }

    #[inline]
    pub fn edits(&self) -> Revision {
        Revision { grid: self.grid, count: self.edits }
    }

    #[inline]
    pub fn closings(&self) -> Revision {
        Revision { grid: self.grid, count: self.closings }
    }

    /// The edits since a revision from [`edits`](Self::edits), oldest first, unless they are
    /// forgotten.
    pub fn since(&self, seen: Revision) -> Option<impl ExactSizeIterator<Item = Edit>> {
        let count = self.edits.checked_sub(seen.count).filter(|_| seen.grid == self.grid)?;
        let first = (self.latest.len() as u64).checked_sub(count)?;
        Some(self.latest.range(first as usize..).map(|&([min, max], change, swing)| Edit {
            cells: Area { min: min.tile(), max: max.tile() },
            change,
            swing: swing.map(|it| f32::from(it.get()) / SWING_PARTS),
        }))
    }
}

/// A copy of a grid goes its own way, so it must not pass for the original.
impl Clone for EditLog {
    fn clone(&self) -> Self {
        Self::new()
    }
}
