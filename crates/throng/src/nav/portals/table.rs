//! The chunks of one view that have been measured. An edit drops those that it touches.

use std::collections::BTreeMap;

use glam::IVec2;

use super::chunk::{BYTES_PER_CELL, PortalChunk};
use super::chunk_key::{ChunkKey, SIDE};
use super::patch::Patch;
use crate::geometry::Area;
use crate::map::Revision;
use crate::nav::cell_graph::CellGraph;
use crate::work::Work;

#[derive(Clone, Debug)]
pub(crate) struct PortalTable {
    /// The coordinates of the map's chunks.
    bounds: Area,
    /// Row by row. It grows as chunks are measured.
    rows: Vec<Vec<Option<PortalChunk>>>,
    missing: usize,
    /// Where upkeep will look next.
    cursor: i32,
    is_new: bool,
}

impl PortalTable {
    pub(in crate::nav) fn new(graph: &CellGraph) -> Self {
        let size = (graph.cells.size() + SIDE - 1) / SIDE;
        Self {
            bounds: Area::of_size(size),
            rows: vec![Vec::new(); size.y as usize],
            missing: size.element_product() as usize,
            cursor: 0,
            is_new: true,
        }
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
    pub fn has(&self, key: ChunkKey) -> bool {
        self.bounds.contains(key.at())
    }

    #[inline]
    pub fn get(&self, key: ChunkKey) -> Option<&PortalChunk> {
        self.rows.get(key.at().y as usize)?.get(key.at().x as usize)?.as_ref()
    }

    pub(in crate::nav) fn is_complete(&self) -> bool {
        self.missing == 0
    }

    /// Whether upkeep has yet to go once through the whole map.
    pub(in crate::nav) fn is_new(&self) -> bool {
        self.is_new
    }

    /// Drops the chunks that depend on some cells.
    #[inline]
    pub(in crate::nav) fn note_edit(&mut self, cells: Area) {
        for at in ChunkKey::reading(cells).within(self.bounds).tiles() {
            let chunk = self.rows[at.y as usize].get_mut(at.x as usize).and_then(Option::take);
            self.missing += usize::from(chunk.is_some());
        }
    }

    pub(in crate::nav) fn upkeep(&mut self, graph: &CellGraph, work: &mut Work) {
        while !self.is_complete() && !work.is_spent() {
            let next = self.bounds.tile(self.cursor).map(ChunkKey::new);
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

    fn insert(&mut self, key: ChunkKey, chunk: PortalChunk) {
        let row = &mut self.rows[key.at().y as usize];
        row.resize(self.bounds.max.x as usize + 1, None);
        self.missing -= usize::from(row[key.at().x as usize].replace(chunk).is_none());
    }
}

/// Chunks that a search needed before upkeep came to them. A search cannot write to its view, so it
/// keeps them here, until the planner hands them over.
#[derive(Clone, Debug, Default)]
pub(crate) struct MeasuredChunks {
    /// The view, and its state.
    revision: Revision,
    chunks: BTreeMap<ChunkKey, PortalChunk>,
}

impl MeasuredChunks {
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    pub fn are_of(&self, graph: &CellGraph) -> bool {
        self.revision == graph.edit_log.edits()
    }

    /// Drops them all, unless they are of this view as it stands.
    pub fn catch_up(&mut self, graph: &CellGraph) {
        if !self.are_of(graph) {
            *self = Self { revision: graph.edit_log.edits(), chunks: BTreeMap::new() };
        }
    }

    pub fn get_or_measure(
        &mut self,
        graph: &CellGraph,
        key: ChunkKey,
        work: &mut Work,
    ) -> &PortalChunk {
        self.chunks.entry(key).or_insert_with(|| measure(graph, key, work))
    }
}

fn measure(graph: &CellGraph, key: ChunkKey, work: &mut Work) -> PortalChunk {
    let patch = Patch::of_view(graph, key, work);
    PortalChunk::measure(&patch, patch.portals(graph), work)
}
