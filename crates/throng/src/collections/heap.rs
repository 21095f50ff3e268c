//! A binary heap that grows without copying, for what the open list's buckets cannot take.

use glam::IVec2;

use super::pages::Pages;
use crate::geometry::{Cost, TileId};

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    f: Cost,
    /// Falls with each push, so that the newest of equals comes first.
    age: u32,
    tile: TileId,
}

impl Entry {
    #[inline]
    fn key(self) -> u128 {
        u128::from(self.f) << 32 | u128::from(self.age)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Heap {
    entries: Pages<Entry>,
    age: u32,
    /// The top entry's F, kept at hand because every pop of the open list reads it.
    lowest: Cost,
}

impl Default for Heap {
    fn default() -> Self {
        Self { entries: Pages::default(), age: 0, lowest: Cost::MAX }
    }
}

impl Heap {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.age = 0;
        self.lowest = Cost::MAX;
    }

    #[inline]
    pub fn lowest(&self) -> Cost {
        self.lowest
    }

    pub fn shift(&mut self, by: IVec2) {
        self.entries.change_each(|entry| Entry { tile: entry.tile.moved(by), ..entry });
    }

    pub fn push(&mut self, f: Cost, tile: TileId) {
        self.age = self.age.wrapping_sub(1);
        let entry = Entry { f, age: self.age, tile };
        self.entries.push(entry);
        self.rise(self.entries.len() - 1, entry);
    }

    pub fn pop(&mut self) -> Option<(Cost, TileId)> {
        let last = self.entries.pop()?;
        let len = self.entries.len();
        if len == 0 {
            self.lowest = Cost::MAX;
            return Some((last.f, last.tile));
        }
        let top = self.entries[0];
        // The last entry usually belongs near the bottom, so sink the hole all the way first.
        let mut hole = 0;
        while 2 * hole + 1 < len {
            let (left, right) = (2 * hole + 1, (2 * hole + 2).min(len - 1));
            let child = left + usize::from(self.entries[right].key() < self.entries[left].key());
            self.entries[hole] = self.entries[child];
            hole = child;
        }
        self.rise(hole, last);
        Some((top.f, top.tile))
    }

    #[inline]
    fn rise(&mut self, mut hole: usize, entry: Entry) {
        while hole > 0 {
            let parent = self.entries[(hole - 1) / 2];
            if parent.key() <= entry.key() {
                break;
            }
            self.entries[hole] = parent;
            hole = (hole - 1) / 2;
        }
        self.entries[hole] = entry;
        self.lowest = self.entries[0].f;
    }
}
