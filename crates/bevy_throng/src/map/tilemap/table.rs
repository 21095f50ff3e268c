//! Terrain by texture index, so that tiles need not be tagged one by one.

use std::collections::BTreeMap;

use bevy::ecs::query::QueryItem;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::changes::{Changes, merged};
use crate::disabled::QueryAll;
use crate::map::Terrain;

/// Gives each tile of the tilemap that it is on a [`Terrain`], by its `TileTextureIndex`, and
/// keeps that up to date. A different `Terrain` that the game puts on a tile stands until it is removed.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::{Terrain, TerrainTable};
/// fn tag(mut commands: Commands, ground: Entity, collision: Entity) {
///     commands.entity(ground).insert(TerrainTable::new([(1, Terrain::WALL), (5, Terrain::cost(3.0))]));
///     commands.entity(collision).insert(TerrainTable::all(Terrain::WALL));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::map::tilemap::table"]
pub struct TerrainTable {
    textures: BTreeMap<u32, Terrain>,
    otherwise: Terrain,
}

#[cfg(feature = "serde")]
throng::save_as_v1!("TerrainTable": TerrainTable {
    textures: BTreeMap<u32, Terrain>,
    otherwise: Terrain,
});

impl TerrainTable {
    /// A table of texture indices and their terrain. Any other tile is open.
    pub fn new(textures: impl IntoIterator<Item = (u32, Terrain)>) -> Self {
        Self { textures: textures.into_iter().collect(), otherwise: Terrain::OPEN }
    }

    /// A table that gives every tile the same terrain, for a collision layer.
    pub fn all(terrain: Terrain) -> Self {
        Self::default().otherwise(terrain)
    }

    /// Sets the terrain of the textures that are not listed.
    pub fn otherwise(self, terrain: Terrain) -> Self {
        Self { otherwise: terrain, ..self }
    }

    fn get(&self, texture: TileTextureIndex) -> Terrain {
        *self.textures.get(&texture.0).unwrap_or(&self.otherwise)
    }
}

/// The [`Terrain`] that a table has given to a tile. If it has another, that is the game's. `None`
/// marks a tile where the game's has always stood in the way.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_throng::map::tilemap::table"]
pub(crate) struct FromTable(Option<Terrain>);

type Tile<'a> = (
    Entity,
    Option<&'a TileTextureIndex>,
    &'a TilemapId,
    Option<&'a Terrain>,
    Option<&'a FromTable>,
);

pub(crate) fn apply_tables(
    tables: QueryAll<Ref<TerrainTable>>,
    tiles: QueryAll<Tile>,
    textures: Changes<TileTextureIndex, TilemapId>,
    tilemaps: Changes<TilemapId, TileTextureIndex>,
    bared: QueryAll<Entity, (With<FromTable>, Or<(Without<Terrain>, Without<TileTextureIndex>)>)>,
    mut count: Local<usize>,
    mut commands: Commands,
) {
    let apply = |(tile, texture, tilemap, now, given): QueryItem<Tile>| {
        let wanted = tables.get(tilemap.0).ok().zip(texture).map(|(table, &it)| table.get(it));
        let wanted = wanted.filter(|&terrain| terrain != Terrain::OPEN);
        let (now, given) = (now.copied(), given.map(|given| given.0));
        let is_the_games = now.is_some() && now != given.flatten();
        match (wanted, given) {
            (Some(_), None) if is_the_games => {
                _ = commands.entity(tile).try_insert(FromTable(None))
            }
            _ if is_the_games => {}
            (Some(_), _) if wanted == now => {}
            (Some(terrain), _) => {
                _ = commands.entity(tile).try_insert((terrain, FromTable(wanted)))
            }
            (None, Some(_)) => _ = commands.entity(tile).try_remove::<(Terrain, FromTable)>(),
            (None, None) => {}
        }
    };
    let is_any_new = std::mem::replace(&mut *count, tables.count()) != *count
        || tables.iter().any(|table| table.is_changed());
    if is_any_new {
        tiles.iter().for_each(apply);
    } else if *count > 0 {
        let changed = merged(&[textures.list(), tilemaps.list(), bared.iter().collect()]);
        tiles.iter_many(changed).for_each(apply);
    }
}
