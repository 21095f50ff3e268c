//! Bringing each view's regions and tables up to date, and sharing out the memory for tables.

use super::grid::Grid;
use super::portals::MeasuredChunks;
use super::view::View;
use super::views::{ViewRef, Views};
use crate::work::Work;

impl Grid {
    /// Caps the bytes that the tables of all views take between them. Zero switches them off.
    ///
    /// A view's tables take up to 45 bytes a tile, and make its searches several times as fast. Views
    /// that do not fit go without. A planner's searches for a shared goal use what its views leave.
    pub fn set_table_limit(&mut self, bytes: usize) {
        self.table_limit = bytes;
        self.share_table_memory();
    }

    /// Whether the regions or the tables are behind the tiles.
    pub fn needs_upkeep(&self) -> bool {
        self.views.ready().any(View::needs_upkeep) || self.needs_query_upkeep()
    }

    pub(crate) fn needs_query_upkeep(&self) -> bool {
        self.views.queried.lock().iter().any(|view| view.needs_upkeep())
    }

    /// Brings the regions and the tables up to date, as far as `work` allows.
    ///
    /// Routes are right without it. With it, searches are faster, hopeless requests fail at once,
    /// and [`can_reach`](Self::can_reach) knows the answer.
    pub fn upkeep(&mut self, work: &mut Work) {
        self.share_table_memory();
        self.take_turns(work, |views| neediest(views.whole_mut()));
    }

    /// Whether [`simulation_upkeep`](Self::simulation_upkeep) has anything to do.
    pub(crate) fn needs_simulation_upkeep(&self) -> bool {
        !self.is_simulated || self.views.ready().any(View::needs_upkeep)
    }

    /// Upkeep of the simulation's views alone. No query changes what it does or spends.
    pub(crate) fn simulation_upkeep(&mut self, work: &mut Work) {
        if !std::mem::replace(&mut self.is_simulated, true) {
            self.views.ready_mut().for_each(|view| view.tables.forget_expansions());
        }
        self.share_table_memory();
        self.take_turns(work, |views| neediest(views.ready_mut()));
    }

    /// Upkeep of the views that only queries use. It changes nothing that the simulation reads.
    pub(crate) fn query_upkeep(&mut self, work: &mut Work) {
        self.share_spare_memory();
        self.take_turns(work, |views| neediest(views.queried.iter_mut()));
    }

    /// Counts a search towards measuring its landmarks afresh, unless that would let a query
    /// change the simulation.
    #[inline]
    pub(crate) fn note_expansions(&self, view: &ViewRef, count: u32, is_query: bool) {
        if !(is_query && self.is_simulated && matches!(view, ViewRef::Ready(_))) {
            view.tables.note_expansions(count);
        }
    }

    /// Takes over the chunks that one of the planner's searches has had to measure.
    pub(crate) fn keep_chunks(&mut self, measured: &mut MeasuredChunks) {
        let view = self.views.ready_mut().find(|view| measured.are_of(view));
        view.and_then(|view| view.tables.portals.as_mut())
            .into_iter()
            .for_each(|it| it.keep(measured));
    }

    pub(crate) fn spare_table_bytes(&self) -> usize {
        self.spare_table_bytes
    }

    pub(super) fn share_table_memory(&mut self) {
        let mut bytes = self.table_limit;
        self.views.ready_mut().for_each(|view| view.allow_tables(&mut bytes));
        self.spare_table_bytes = bytes;
        self.share_spare_memory();
    }

    fn share_spare_memory(&mut self) {
        let (mut bytes, mut views) =
            (self.spare_table_bytes, Vec::from_iter(self.views.queried.iter_mut()));
        // The oldest first. By order of use, two views would keep taking each other's tables.
        views.sort_by_key(|view| view.edit_log.serial());
        views.into_iter().for_each(|view| view.allow_tables(&mut bytes));
    }

    fn take_turns(&mut self, work: &mut Work, next: fn(&mut Views) -> Option<&mut View>) {
        while !work.is_spent()
            && let Some(view) = next(&mut self.views)
        {
            view.upkeep(work);
        }
    }
}

/// The view that has had the least goes first, so that a busy one cannot starve the others.
fn neediest<'a>(views: impl Iterator<Item = &'a mut View>) -> Option<&'a mut View> {
    views.filter(|view| view.needs_upkeep()).min_by_key(|view| view.turns)
}
