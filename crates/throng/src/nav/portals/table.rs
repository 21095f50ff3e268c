//! The chunks of one view that have been measured. An edit drops those that it touches.

use std::collections::BTreeMap;

use glam::IVec2;

use super::chunk::{BYTES_PER_CELL, PortalChunk};
use super::patch::Patch;
use super::square::{SIDE, Square};
use crate::collections::{Ring, Window};
use crate::geometry::Area;
use crate::map::Revision;
use crate::nav::cell_graph::CellGraph;
use crate::work::Work;

const BITS: u32 = SIDE.ilog2();
const SLOTS_PER_PAGE: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct PortalTable {
    /// The coordinates of the map's chunks.
    bounds: Area,
    ring: Ring<BITS, BITS>,
    /// The slots of the ring. A page is made when one of its chunks is first measured.
    pages: Vec<Vec<Option<PortalChunk>>>,
    measured: u64,
    /// Where upkeep will look next.
    cursor: i32,
    is_new: bool,
}

impl PortalTable {
    pub(in crate::nav) fn new(graph: &CellGraph) -> Self {
        let ring = Ring::new(graph.cells.window());
        Self {
            bounds: chunks_of(graph.cells.bounds()),
            ring,
            pages: vec![Vec::new(); ring.len().div_ceil(SLOTS_PER_PAGE)],
            measured: 0,
            cursor: 0,
            is_new: true,
        }
    }

    /// Takes up a window of the same capacity, in which cells have moved `by` so much.
    pub(in crate::nav) fn follow(&mut self, window: Window, by: IVec2) {
        let bounds = chunks_of(window.bounds);
        self.bounds.without(bounds.moved(-by >> BITS)).into_iter().for_each(|it| self.drop_all(it));
        (self.bounds, self.ring) = (bounds, Ring::new(window));
    }

    /// Every walk is short on a map of a few chunks.
    pub(in crate::nav) fn is_of_use(size: IVec2) -> bool {
        size.max_element() > 2 * SIDE
    }

    /// The most that a map's table can take.
    pub(in crate::nav) fn bytes(size: IVec2) -> usize {
        ((size + SIDE - 1) / SIDE * SIDE).element_product() as usize * BYTES_PER_CELL
    }

    /// Whether a chunk is on the map.
    #[inline]
    pub fn has(&self, key: Square) -> bool {
        self.bounds.contains(key.at())
    }

    #[inline]
    pub fn get(&self, key: Square) -> Option<&PortalChunk> {
        let slot = self.ring.slot(key.area().min)?;
        self.pages[slot / SLOTS_PER_PAGE].get(slot % SLOTS_PER_PAGE)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Square, &PortalChunk)> {
        self.bounds.tiles().map(Square::chunk).filter_map(|key| Some((key, self.get(key)?)))
    }

    pub fn count(&self) -> u64 {
        self.measured
    }

    pub(in crate::nav) fn is_complete(&self) -> bool {
        self.measured == self.bounds.count()
    }

    /// Whether upkeep has yet to go once through the whole map.
    pub(in crate::nav) fn is_new(&self) -> bool {
        self.is_new
    }

    /// Drops the chunks that depend on some cells.
    #[inline]
    pub(in crate::nav) fn note_edit(&mut self, cells: Area) {
        self.drop_all(Square::reading(cells));
    }

    #[inline]
    fn drop_all(&mut self, chunks: Area) {
        for slot in chunks.tiles().filter_map(|at| self.ring.slot(at << BITS)) {
            let chunk = self.pages[slot / SLOTS_PER_PAGE].get_mut(slot % SLOTS_PER_PAGE);
            self.measured -= u64::from(chunk.and_then(Option::take).is_some());
        }
    }

    pub(in crate::nav) fn upkeep(&mut self, graph: &CellGraph, work: &mut Work) {
        while !self.is_complete() && !work.is_spent() {
            let next = self.bounds.tile(self.cursor).map(Square::chunk);
            self.cursor = if next.is_some() { self.cursor + 1 } else { 0 };
            self.is_new &= next.is_some();
            work.charge_eighths(1);
            if let Some(key) = next.filter(|&key| self.get(key).is_none()) {
                self.insert(key, measure(graph, key, work));
            }
        }
    }

    /// Takes over what a search has measured.
    pub(in crate::nav) fn keep(&mut self, measured: &mut MeasuredChunks) {
        std::mem::take(&mut measured.chunks).into_iter().for_each(|(key, it)| self.insert(key, it));
    }

    fn insert(&mut self, key: Square, chunk: PortalChunk) {
        let Some(slot) = self.ring.slot(key.area().min) else { return };
        let page = &mut self.pages[slot / SLOTS_PER_PAGE];
        page.resize(SLOTS_PER_PAGE, None);
        self.measured += u64::from(page[slot % SLOTS_PER_PAGE].replace(chunk).is_none());
    }
}

fn chunks_of(cells: Area) -> Area {
    Area { min: cells.min >> BITS, max: cells.max >> BITS }
}

/// Chunks that a search needed before upkeep came to them. A search cannot write to its view, so it
/// keeps them here, until the planner hands them over.
#[derive(Clone, Debug, Default)]
pub(crate) struct MeasuredChunks {
    /// The view, and its state.
    revision: Revision,
    origin: IVec2,
    chunks: BTreeMap<Square, PortalChunk>,
}

impl MeasuredChunks {
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    pub fn are_of(&self, graph: &CellGraph) -> bool {
        (self.revision, self.origin) == (graph.edit_log.edits(), graph.origin())
    }

    /// None yet, of this view as it stands.
    pub fn new(graph: &CellGraph) -> Self {
        Self { revision: graph.edit_log.edits(), origin: graph.origin(), chunks: BTreeMap::new() }
    }

    pub fn get_or_measure(
        &mut self,
        graph: &CellGraph,
        key: Square,
        work: &mut Work,
    ) -> &PortalChunk {
        self.chunks.entry(key).or_insert_with(|| measure(graph, key, work))
    }
}

fn measure(graph: &CellGraph, key: Square, work: &mut Work) -> PortalChunk {
    let patch = Patch::of_view(graph, key, work);
    PortalChunk::measure(&patch, patch.portals(graph), work)
}
