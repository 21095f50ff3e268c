//! The hierarchy, for an overlay to draw.

use glam::IVec2;

use super::grid::Grid;

/// A chunk that has been measured for the default agent.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct ChunkView {
    /// The lowest and the highest of its tiles. Its neighbours share its borders.
    pub corners: [IVec2; 2],
    /// The tiles that are its portals.
    pub portals: Vec<IVec2>,
}

impl Grid {
    /// The chunks of the default agent's hierarchy that are up to date.
    #[doc(hidden)]
    pub fn portal_chunks(&self) -> impl Iterator<Item = ChunkView> {
        self.view().tables.portals.iter().flat_map(|table| table.iter()).map(|(key, chunk)| {
            ChunkView {
                corners: [key.area().min, key.area().max].map(|cell| cell + self.origin()),
                portals: chunk.portals.iter().map(|&it| key.cell_at(it) + self.origin()).collect(),
            }
        })
    }

    /// How many of those there are.
    #[doc(hidden)]
    pub fn portal_chunk_count(&self) -> u64 {
        self.view().tables.portals.as_ref().map_or(0, |table| table.count())
    }
}
