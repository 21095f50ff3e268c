//! Sharing a view's upkeep between its regions and its tables.

use super::View;
use crate::grid::tables::{Allowance, Tables};
use crate::work::Work;

impl View {
    pub(in crate::grid) fn allow_tables(&mut self, bytes: &mut usize) {
        self.allowance = Allowance::within(self, bytes);
        self.tables.trim(self.allowance);
    }

    /// Whether the regions, the jump table and the landmarks are behind.
    fn chores(&self) -> [bool; 3] {
        [
            !self.regions.is_exact(),
            self.tables.slants_need_upkeep(self),
            self.tables.landmarks_need_upkeep(self),
        ]
    }

    pub(in crate::grid) fn needs_upkeep(&self) -> bool {
        self.chores().contains(&true)
    }

    /// Works on one chore. They take turns, so that under constant edits none starves the others.
    pub(in crate::grid) fn upkeep(&mut self, work: &mut Work) {
        self.turns += 1;
        let chores = self.chores();
        let first = if self.regions.have_been_surveyed() { self.turns as usize } else { 0 };
        match (first..first + 3).map(|chore| chore % 3).find(|&chore| chores[chore]) {
            Some(0) => self.regions.upkeep(&self.cells, &self.passable, &self.hops, work),
            Some(1) => self.with_tables(|tables, view| tables.tend_slants(view, work)),
            Some(_) => self.with_tables(|tables, view| tables.tend_landmarks(view, work)),
            None => {}
        }
    }

    /// Lends out the tables, which read the rest of the view.
    pub(super) fn with_tables(&mut self, job: impl FnOnce(&mut Tables, &Self)) {
        let mut tables = std::mem::take(&mut self.tables);
        job(&mut tables, self);
        self.tables = tables;
    }
}
