//! Reads tiles into the index, and tags them by their tilemaps' tables on the way.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::removals::Removals;
use super::tag::{FromTable, tag};
use crate::disabled::QueryAll;
use crate::map::Terrain;
use crate::map::tilemap::index::TileIndex;
use crate::map::tilemap::members::Members;
use crate::map::tilemap::table::TerrainTable;

/// Marks a tile that is ground just by being there, so that its going is heard of.
#[derive(Component)]
#[component(on_remove = Removals::note)]
pub(crate) struct Counted;

type Tile<'a> = (
    Option<&'a TilemapId>,
    Option<&'a TilePos>,
    Option<&'a TileTextureIndex>,
    (Option<&'a Terrain>, Option<&'a FromTable>),
    Has<Counted>,
);

/// Brings the index up to date with these entities, whatever has become of them.
pub(crate) fn read_tiles(
    InRef(entities): InRef<[Entity]>,
    (mut index, members): (ResMut<TileIndex>, Res<Members>),
    tiles: QueryAll<Tile>,
    tables: QueryAll<&TerrainTable>,
    mut commands: Commands,
) {
    let (index, mut last) = (&mut *index, (None, None, false));
    for &tile in entities {
        let Ok((tilemap, position, texture, (own, given), is_marked)) = tiles.get(tile) else {
            index.remove(tile);
            continue;
        };
        let tilemap = tilemap.map(|it| it.0);
        if tilemap != last.0 {
            let table = tilemap.and_then(|it| tables.get(it).ok());
            last = (tilemap, table, tilemap.is_some_and(|it| members.counted.contains(&it)));
        }
        let (_, table, is_counted) = last;
        let wanted = table.zip(texture).map(|(table, &texture)| table.get(texture.0));
        let terrain = tag(&mut commands, tile, wanted, own.copied(), given);
        match (is_counted && terrain.is_none(), is_marked) {
            (true, false) => _ = commands.entity(tile).try_insert(Counted),
            (false, true) => _ = commands.entity(tile).try_remove::<Counted>(),
            _ => {}
        }
        let terrain = terrain.or(is_counted.then_some(Terrain::OPEN));
        match tilemap.zip(position).zip(terrain) {
            Some(((tilemap, position), terrain)) => {
                let terrain = terrain.checked(tile).map(Into::into);
                let terrain = terrain.or_else(|| index.terrain_of(tile)).unwrap_or_default();
                index.insert(tile, (tilemap, position.into()), terrain);
            }
            None => _ = index.remove(tile),
        }
    }
}
