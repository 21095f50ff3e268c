//! One view's tables: how much memory they may take, and when each needs work.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec2;

use super::diagonal_jumps::DiagonalJumpTable;
use super::landmark_builder::LandmarkBuilder;
use super::landmarks::{Landmarks, Marks};
use crate::collections::Window;
use crate::geometry::Area;
use crate::nav::cell_graph::CellGraph;
use crate::nav::portals::PortalTable;
use crate::work::Work;

const MOST_GAINS_HELD: usize = 1 << 20;

/// Landmarks are measured afresh once this share of the map has got dearer, or once searches have
/// expanded this many tiles for each on the map since anything did. That is about half of what
/// measuring costs.
const CELLS_PER_LOSS: u64 = 32;
const EXPANSIONS_PER_CELL: u64 = 4;

#[derive(Debug, Default)]
pub(crate) struct Tables {
    pub jumps: Option<DiagonalJumpTable>,
    pub portals: Option<PortalTable>,
    table: Option<Box<LandmarkTable>>,
    /// Tiles expanded by searches that used stale landmarks.
    expanded: AtomicU64,
    allowance: Allowance,
    /// How many tables of landmarks there have been.
    tables_made: u64,
}

#[derive(Clone, Debug)]
struct LandmarkTable {
    landmarks: Landmarks,
    builder: LandmarkBuilder,
    /// The edits that have made something dearer since the landmarks were placed.
    losses: u64,
    /// Whether ground has come or gone since. That alone is no reason to measure them afresh.
    is_worn: bool,
}

/// Which tables a view may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Allowance {
    pub jumps: bool,
    pub portals: bool,
    pub landmarks: bool,
}

impl Allowance {
    /// As much as fits in `bytes`, which is reduced by what that takes.
    pub fn within(graph: &CellGraph, bytes: &mut usize) -> Self {
        let (size, is_empty) =
            (graph.cells.window().capacity, graph.cells.window().capacity.min_element() == 0);
        let mut take =
            |needed| !is_empty && bytes.checked_sub(needed).map(|left| *bytes = left).is_some();
        // With the builder's two words, and a bit for the queue.
        let per_cell = size_of::<Marks>() + 2 * size_of::<u16>();
        let cells = size.element_product() as usize;
        Self {
            jumps: graph.topology.has_diagonals() && take(DiagonalJumpTable::bytes(size)),
            portals: PortalTable::is_of_use(size) && take(PortalTable::bytes(size)),
            landmarks: take(per_cell * cells + cells / 8),
        }
    }
}

impl Tables {
    #[inline]
    pub fn landmarks(&self) -> Option<&Landmarks> {
        self.table.as_ref().map(|table| &table.landmarks)
    }

    /// Counts a search's work towards measuring the landmarks afresh.
    #[inline]
    pub fn note_expansions(&self, count: u32) {
        if self.table.as_ref().is_some_and(|table| table.losses > 0 || table.is_worn) {
            self.expanded.fetch_add(count.into(), Ordering::Relaxed);
        }
    }

    pub fn forget_expansions(&mut self) {
        *self.expanded.get_mut() = 0;
    }

    pub fn note_loss(&mut self) {
        self.table.iter_mut().for_each(|table| table.losses += 1);
    }

    pub fn note_gain(&mut self, graph: &CellGraph, cell: IVec2) {
        if let Some(table) = &mut self.table {
            table.landmarks.note_gain(graph, cell);
            table.builder.note_gain(cell);
        }
        self.drop_if_swamped();
    }

    /// Takes up a cell that has been loaded, and was not passable.
    #[inline]
    pub fn forget(&mut self, graph: &CellGraph, cell: IVec2) {
        if let Some(table) = &mut self.table {
            table.landmarks.forget(cell);
            table.builder.forget(graph.cells.ring().slot_inside(cell));
        }
    }

    /// Takes up a load or an unload. Whatever it has opened or made cheaper is in `gained`.
    pub fn note_reload(&mut self, gained: Area) {
        if let Some(table) = &mut self.table {
            table.is_worn = true;
            if !gained.is_empty() {
                table.landmarks.note_gains(gained);
                table.builder.note_gains(gained);
            }
        }
        self.drop_if_swamped();
    }

    /// So many edits with no upkeep between them are a new map.
    fn drop_if_swamped(&mut self) {
        self.table
            .take_if(|it| it.builder.gains_held() + it.landmarks.loaded.len() > MOST_GAINS_HELD);
    }

    /// Tables slide with the loaded box, but do not outlast a change of capacity.
    pub fn follow(&mut self, old: Window, new: Window) {
        if old.capacity != new.capacity {
            (self.jumps, self.portals, self.table) = (None, None, None);
        }
        let by = old.origin - new.origin;
        self.portals.iter_mut().for_each(|portals| portals.follow(new, by));
        self.table.iter_mut().for_each(|table| table.landmarks.follow(new, by));
        if by != IVec2::ZERO {
            self.jumps.iter_mut().for_each(|jumps| jumps.shift(by));
            self.table.iter_mut().for_each(|table| table.builder.shift(by));
        }
    }

    pub fn allow(&mut self, graph: &CellGraph, bytes: &mut usize) {
        let allowance = Allowance::within(graph, bytes);
        self.allowance = allowance;
        self.jumps.take_if(|_| !allowance.jumps);
        self.table.take_if(|_| !allowance.landmarks);
        if allowance.portals != self.portals.is_some() {
            self.portals = allowance.portals.then(|| PortalTable::new(graph));
        }
    }

    /// Where jumps do well, few searches need portals, and those measure their own.
    pub fn portals_need_upkeep(&self, graph: &CellGraph) -> bool {
        !graph.suits_jumps() && self.portals.as_ref().is_some_and(|it| !it.is_complete())
    }

    pub fn jumps_need_upkeep(&self, graph: &CellGraph) -> bool {
        self.allowance.jumps && self.jumps.as_ref().is_none_or(|jumps| !jumps.is_current(graph))
    }

    pub fn landmarks_need_upkeep(&self, graph: &CellGraph) -> bool {
        let is_behind = |table: &LandmarkTable| {
            !table.builder.is_done()
                || table.landmarks.need_mending()
                || self.is_stale(table, graph)
        };
        self.allowance.landmarks && self.table.as_deref().is_none_or(is_behind)
    }

    pub fn update_jumps(&mut self, graph: &CellGraph, work: &mut Work) {
        self.jumps.get_or_insert_with(|| DiagonalJumpTable::new(graph)).upkeep(graph, work);
    }

    pub fn update_landmarks(&mut self, graph: &CellGraph, work: &mut Work) {
        let is_stale = self.table.as_ref().is_some_and(|table| self.is_stale(table, graph));
        let table = self.table.get_or_insert_with(|| {
            work.charge(50);
            self.tables_made += 1;
            let landmarks = Landmarks::new(graph.cells.window(), self.tables_made << 32);
            let builder = LandmarkBuilder::new(graph);
            Box::new(LandmarkTable { landmarks, builder, losses: 0, is_worn: false })
        });
        table.landmarks.mend(graph, work);
        if is_stale && table.builder.is_done() {
            table.builder.restart(graph);
            (table.losses, table.is_worn, *self.expanded.get_mut()) = (0, false, 0);
        }
        table.builder.resume(graph, &mut table.landmarks, work);
    }

    fn is_stale(&self, table: &LandmarkTable, graph: &CellGraph) -> bool {
        let cells = u64::from(graph.loaded);
        table.losses > cells / CELLS_PER_LOSS
            || self.expanded.load(Ordering::Relaxed) > cells * EXPANSIONS_PER_CELL
    }
}

impl Clone for Tables {
    fn clone(&self) -> Self {
        let expanded = self.expanded.load(Ordering::Relaxed).into();
        Self {
            jumps: self.jumps.clone(),
            portals: self.portals.clone(),
            table: self.table.clone(),
            expanded,
            allowance: self.allowance,
            tables_made: self.tables_made,
        }
    }
}
