//! Terrain by texture index, so that tiles need not be tagged one by one.

use std::collections::BTreeMap;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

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

/// The [`Terrain`] that a table has given to a tile. If it has another, that is the game's.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub(crate) struct FromTable(Terrain);

type Tile<'a> = (
    Entity,
    Ref<'a, TileTextureIndex>,
    Ref<'a, TilemapId>,
    Option<&'a Terrain>,
    Option<&'a FromTable>,
);

pub(crate) fn apply_tables(
    tables: Query<Ref<TerrainTable>, Allow<Disabled>>,
    tiles: Query<Tile, (Or<(Without<Terrain>, With<FromTable>)>, Allow<Disabled>)>,
    mut count: Local<usize>,
    mut commands: Commands,
) {
    let is_any_new = std::mem::replace(&mut *count, tables.count()) != *count
        || tables.iter().any(|table| table.is_changed());
    if *count == 0 && !is_any_new {
        return;
    }
    for (tile, texture, tilemap, before, given) in &tiles {
        let (before, given) = (before.copied(), given.map(|given| given.0));
        // The game has taken away a terrain of its own, or the table's.
        let is_bared = before.is_none() && given.is_some();
        let may_differ = is_any_new || texture.is_changed() || tilemap.is_changed();
        if !(is_bared || may_differ && before == given) {
            continue;
        }
        let terrain = tables.get(tilemap.0).map_or(Terrain::OPEN, |table| table.get(*texture));
        match Some(terrain).filter(|&terrain| terrain != Terrain::OPEN) {
            wanted if wanted == before && !is_bared => {}
            Some(terrain) => _ = commands.entity(tile).try_insert((terrain, FromTable(terrain))),
            None => _ = commands.entity(tile).try_remove::<(Terrain, FromTable)>(),
        }
    }
}
