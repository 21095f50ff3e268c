//! The tiles that matter to a map, by tilemap and position.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use slotmap::{DefaultKey as Key, SlotMap};
use throng::Terrain;

use super::chunk_tiles::ChunkTiles;
use super::part::Part;

/// A tilemap, and a position on it.
pub(super) type Spot = (Entity, UVec2);

/// A block is this many positions across.
const SIDE: u32 = 16;

/// The first record at each position of a tilemap, in blocks that exist only where it has tiles.
type Layer = HashMap<UVec2, Box<[Option<Key>; (SIDE * SIDE) as usize]>>;

struct Record {
    tile: Entity,
    spot: Spot,
    terrain: Terrain,
    /// Another tile at the same spot.
    next: Option<Key>,
}

/// Where each tile was last seen. A tile that has moved or been despawned can no longer say which
/// position it leaves open, and `TileStorage` does not know either.
///
/// Nothing here is hashed by tile, since a table of that size would grow in one long frame.
#[derive(Resource, Default)]
pub(crate) struct TileIndex {
    /// By the index of the tile's entity.
    keys: Vec<Option<Key>>,
    records: SlotMap<Key, Record>,
    layers: EntityHashMap<Layer>,
    /// The tilemaps whose tiles are not entities.
    pub(super) chunks: EntityHashMap<ChunkTiles>,
    /// The spots that have changed, until their maps take that up.
    pub(super) stale: Vec<Spot>,
}

impl TileIndex {
    /// The tile that counts on a tile of the grid. Ordinary ground counts least, so that a road
    /// can lie on it.
    pub(super) fn hardest_at<'a>(
        &self,
        parts: impl Iterator<Item = &'a Part>,
        tile: IVec2,
    ) -> Option<(Option<Entity>, Terrain)> {
        let rank = |it: Terrain| (it != Terrain::OPEN, it.hardness(), it.kind());
        let mut hardest = None::<(Option<Entity>, Terrain)>;
        let mut weigh = |tile, terrain| {
            hardest = hardest.filter(|it| rank(it.1) > rank(terrain)).or(Some((tile, terrain)));
        };
        for part in parts {
            if let Some(layer) = self.layers.get(&part.tilemap) {
                part.for_positions_at(tile, |position| {
                    let mut next = layer.get(&(position / SIDE)).and_then(|it| it[cell(position)]);
                    while let Some(record) = next.map(|key| &self.records[key]) {
                        weigh(Some(record.tile), record.terrain);
                        next = record.next;
                    }
                });
            } else if let Some(chunk) = self.chunks.get(&part.tilemap) {
                part.for_positions_at(tile, |position| {
                    chunk.terrain_at(position).into_iter().for_each(|it| weigh(None, it));
                });
            }
        }
        hardest
    }

    pub(super) fn positions_on(&self, tilemap: Entity) -> impl Iterator<Item = UVec2> {
        let blocks = self.layers.get(&tilemap).into_iter().flat_map(Layer::values);
        blocks.flat_map(|block| block.iter().flatten()).map(|&key| self.records[key].spot.1)
    }

    /// Forgets tilemaps that are gone, which makes forgetting their tiles quick.
    pub(super) fn retain(&mut self, mut exists: impl FnMut(Entity) -> bool) {
        self.layers.retain(|&tilemap, _| exists(tilemap));
    }

    pub(super) fn free_if_empty(&mut self) {
        if self.records.is_empty() && self.stale.is_empty() {
            *self = Self { chunks: std::mem::take(&mut self.chunks), ..default() };
        }
    }
}

/// Tiles that are entities.
#[cfg_attr(not(feature = "tilemap"), expect(dead_code))]
impl TileIndex {
    pub(super) fn terrain_of(&self, tile: Entity) -> Option<Terrain> {
        Some(self.records[self.key_of(tile)?].terrain)
    }

    pub(super) fn tilemap_of(&self, tile: Entity) -> Option<Entity> {
        Some(self.records[self.key_of(tile)?].spot.0)
    }

    pub(super) fn insert(&mut self, tile: Entity, spot: Spot, terrain: Terrain) {
        let number = tile.index_u32() as usize;
        self.keys.resize(self.keys.len().max(number + 1), None);
        // It may be that of a despawned entity, whose index this one has taken.
        if let Some(old) = self.keys[number].map(|key| &self.records[key]) {
            if (old.tile, old.spot, old.terrain) == (tile, spot, terrain) {
                return;
            }
            self.remove(old.tile);
        }
        let (tilemap, position) = spot;
        let block = self.layers.entry(tilemap).or_default().entry(position / SIDE);
        let first = &mut block.or_insert_with(|| Box::new([None; _]))[cell(position)];
        *first = Some(self.records.insert(Record { tile, spot, terrain, next: *first }));
        self.keys[number] = *first;
        self.stale.push(spot);
    }

    pub(super) fn remove(&mut self, tile: Entity) -> Option<()> {
        let key = self.key_of(tile)?;
        self.keys[tile.index_u32() as usize] = None;
        let Record { spot: spot @ (tilemap, position), next, .. } = self.records.remove(key)?;
        let block = self.layers.get_mut(&tilemap)?.get_mut(&(position / SIDE))?;
        self.stale.push(spot);
        let mut link = &mut block[cell(position)];
        while *link != Some(key) {
            let other = (*link)?;
            link = &mut self.records[other].next;
        }
        *link = next;
        Some(())
    }

    pub(super) fn count(&self) -> usize {
        self.records.len()
    }

    fn key_of(&self, tile: Entity) -> Option<Key> {
        self.keys.get(tile.index_u32() as usize)?.filter(|&key| self.records[key].tile == tile)
    }
}

fn cell(position: UVec2) -> usize {
    (position.y % SIDE * SIDE + position.x % SIDE) as usize
}
