//! Reads Bevy's own `TilemapChunk`s, whose tiles are not entities.

use bevy::prelude::*;
use bevy::sprite_render::{TilemapChunk, TilemapChunkTileData};

use super::chunk_tiles::ChunkTiles;
use super::index::TileIndex;
use super::members::Members;
use super::survey::check_size;
use super::table::TerrainTable;
use super::unread::Unread;
use crate::disabled::QueryAll;

type Chunk<'a> = (
    Entity,
    Ref<'a, TilemapChunk>,
    Option<Ref<'a, TilemapChunkTileData>>,
    Option<Ref<'a, TerrainTable>>,
);

/// Brings the index up to date with the chunks that are on a map.
pub(super) fn read_chunks(
    (mut index, mut unread, members): (ResMut<TileIndex>, ResMut<Unread>, Res<Members>),
    chunks: QueryAll<Chunk>,
) {
    let TileIndex { chunks: known, stale, .. } = &mut *index;
    known.retain(|&it, _| chunks.contains(it) && members.map_of(it).is_some());
    for (entity, chunk, tiles, table) in chunks.iter() {
        if members.map_of(entity).is_none() || check_size(chunk.chunk_size).is_err() {
            continue;
        }
        let has = [tiles.is_some(), table.is_some()];
        let is_changed = chunk.is_changed()
            || tiles.as_ref().is_some_and(Ref::is_changed)
            || table.as_ref().is_some_and(Ref::is_changed);
        if !is_changed && known.get(&entity).is_some_and(|it| it.had == has) {
            continue;
        }
        unread.with_terrain.extend(table.is_some().then_some(entity));
        let table = table.map(|it| it.checked(entity)).unwrap_or_default();
        let tiles = tiles.as_ref().map_or(&[][..], |it| &it.0);
        let new = ChunkTiles::new(chunk.chunk_size, tiles, table, has);
        if let Some(old) = known.get(&entity) {
            stale.extend(old.differences(&new).map(|position| (entity, position)));
        }
        known.insert(entity, new);
    }
}
