//! Terrain that a game lays over a rectangle of tiles.

use glam::{IVec2, UVec2};

use super::terrain::Terrain;
use crate::geometry::Area;

/// Far enough out to be off any map, near enough that sums cannot overflow.
const FAR: IVec2 = IVec2::splat(1 << 24);

/// Terrain that lies over a rectangle of tiles for a while: a building, a bridge, a spell.
///
/// Where footprints and a tile's own terrain overlap, the hardest counts: a wall, then the highest
/// toll, then the highest cost. Ordinary ground counts for nothing, so a road can be laid on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    min: IVec2,
    size: UVec2,
    pub(crate) terrain: Terrain,
    pub(super) replaces: bool,
}

#[cfg(feature = "serde")]
crate::save_as_v1!("Footprint": Footprint {
    min: IVec2,
    size: UVec2,
    terrain: Terrain,
    replaces: bool,
});

impl Footprint {
    /// The most tiles along either side.
    pub const MAX_SIDE: u32 = 256;

    /// A footprint whose lowest tile is `min`. Any part that is off the map does nothing until
    /// ground is loaded there.
    pub fn new(min: IVec2, size: UVec2, terrain: impl Into<Terrain>) -> Self {
        Self { min: min.clamp(-FAR, FAR), size, terrain: terrain.into(), replaces: false }
    }

    /// Hides the tiles' own terrain, as a bridge hides a river.
    pub fn replacing(self) -> Self {
        Self { replaces: true, ..self }
    }

    /// Its lowest tile.
    pub fn min(&self) -> IVec2 {
        self.min
    }

    /// Its width and height in tiles.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub(crate) fn area(&self) -> Area {
        Area::of_rectangle(self.min.clamp(-FAR, FAR), self.size)
    }

    pub(crate) fn has_valid_size(&self) -> bool {
        self.size.min_element() > 0 && self.size.max_element() <= Self::MAX_SIDE
    }
}
