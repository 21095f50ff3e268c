//! What has changed, for searches and routes that outlive an edit.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec2;

/// A search that falls further behind than this starts again.
const EDITS_KEPT: usize = 4096;

/// A mark in a grid's history. Two are equal only if they come from the same grid, and nothing
/// that they track happened in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    grid: u64,
    count: u64,
}

impl Revision {
    pub(crate) fn is_of_same_grid(self, other: Self) -> bool {
        self.grid == other.grid
    }

    pub(crate) fn next(self) -> Self {
        Self { count: self.count + 1, ..self }
    }
}

#[derive(Debug)]
pub(crate) struct Journal {
    grid: u64,
    edits: u64,
    closings: u64,
    edited: VecDeque<IVec2>,
}

impl Journal {
    pub(super) fn new() -> Self {
        static NEXT_GRID: AtomicU64 = AtomicU64::new(1);
        let grid = NEXT_GRID.fetch_add(1, Ordering::Relaxed);
        Self { grid, edits: 0, closings: 0, edited: VecDeque::new() }
    }

    pub(super) fn record(&mut self, tile: IVec2, has_closed: bool) {
        if self.edited.len() == EDITS_KEPT {
            self.edited.pop_front();
        }
        self.edited.push_back(tile);
        self.edits += 1;
        self.closings += u64::from(has_closed);
    }

    pub fn edits(&self) -> Revision {
        Revision { grid: self.grid, count: self.edits }
    }

    pub fn closings(&self) -> Revision {
        Revision { grid: self.grid, count: self.closings }
    }

    /// The tiles edited since a revision from [`edits`](Self::edits), oldest first, unless they
    /// are forgotten.
    pub fn edited_since(&self, seen: Revision) -> Option<impl ExactSizeIterator<Item = IVec2>> {
        let first = (self.edited.len() as u64).checked_sub(self.edits - seen.count)?;
        Some(self.edited.range(first as usize..).copied())
    }
}

/// A copy of a grid goes its own way, so it must not pass for the original.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::new()
    }
}
