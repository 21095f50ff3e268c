//! What one of Bevy's `TilemapChunk`s held when it was last read.

use bevy::prelude::*;
use bevy::sprite_render::TileData;

use super::table::TerrainTable;

/// Bevy says only that a chunk has changed. This copy says where.
pub(super) struct ChunkTiles {
    size: UVec2,
    textures: Vec<Option<u16>>,
    /// It holds only terrain that a grid accepts.
    table: TerrainTable,
    /// Whether the entity had tile data, and a table. Losing one is not a change to Bevy.
    pub had: [bool; 2],
}

impl ChunkTiles {
    pub fn new(
        size: UVec2,
        tiles: &[Option<TileData>],
        table: TerrainTable,
        had: [bool; 2],
    ) -> Self {
        let textures = tiles.iter().map(|tile| Some(tile.as_ref()?.tileset_index)).collect();
        Self { size, textures, table, had }
    }

    /// There is none where there is no tile.
    pub fn terrain_at(&self, position: UVec2) -> Option<throng::Terrain> {
        self.terrain_of(position.y as usize * self.size.x as usize + position.x as usize)
    }

    fn terrain_of(&self, number: usize) -> Option<throng::Terrain> {
        Some(self.table.get((*self.textures.get(number)?)?.into()).into())
    }

    /// The positions where another reading has other terrain. One of another size is loaded afresh.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = UVec2> {
        let count = if self.size == other.size { self.size.element_product() } else { 0 };
        let is_new_table = self.table != other.table;
        let differs = move |number| {
            (is_new_table || self.textures.get(number) != other.textures.get(number))
                && self.terrain_of(number) != other.terrain_of(number)
        };
        let numbers = (0..count).filter(move |&it| differs(it as usize));
        numbers.map(|it| uvec2(it % self.size.x, it / self.size.x))
    }
}
