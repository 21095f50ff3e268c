//! What has changed, for searches and routes that outlive an edit.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec2;

/// A search that falls further behind than this starts again.
const OPENINGS_KEPT: usize = 4096;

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
}

/// The opening that follows a revision.
pub(crate) enum NextOpening {
    None,
    Tile(IVec2),
    Forgotten,
}

#[derive(Debug)]
pub(crate) struct Journal {
    grid: u64,
    edits: u64,
    closings: u64,
    openings: u64,
    opened: VecDeque<IVec2>,
}

impl Journal {
    pub(super) fn new() -> Self {
        static NEXT_GRID: AtomicU64 = AtomicU64::new(1);
        let grid = NEXT_GRID.fetch_add(1, Ordering::Relaxed);
        Self { grid, edits: 0, closings: 0, openings: 0, opened: VecDeque::new() }
    }

    pub(super) fn record(&mut self, tile: IVec2, was_open: bool, is_open: bool) {
        self.edits += 1;
        self.closings += u64::from(was_open && !is_open);
        if is_open && !was_open {
            if self.opened.len() == OPENINGS_KEPT {
                self.opened.pop_front();
            }
            self.opened.push_back(tile);
            self.openings += 1;
        }
    }

    pub fn edits(&self) -> Revision {
        Revision { grid: self.grid, count: self.edits }
    }

    pub fn closings(&self) -> Revision {
        Revision { grid: self.grid, count: self.closings }
    }

    pub fn openings(&self) -> Revision {
        Revision { grid: self.grid, count: self.openings }
    }

    /// Moves `seen`, which came from [`openings`](Self::openings), past the next opening.
    pub fn next_opening(&self, seen: &mut Revision) -> NextOpening {
        let behind = self.openings - seen.count;
        match (self.opened.len() as u64).checked_sub(behind) {
            None => NextOpening::Forgotten,
            Some(_) if behind == 0 => NextOpening::None,
            Some(index) => {
                seen.count += 1;
                NextOpening::Tile(self.opened[index as usize])
            }
        }
    }
}

/// A copy of a grid goes its own way, so it must not pass for the original.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::new()
    }
}
