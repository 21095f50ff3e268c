//! Terrain by texture index, so that tiles need not be tagged one by one.

use std::collections::BTreeMap;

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

    pub(super) fn get(&self, texture: TileTextureIndex) -> Terrain {
        *self.textures.get(&texture.0).unwrap_or(&self.otherwise)
    }
}

/// The [`Terrain`] that a table has given to a tile. If it has another, that is the game's. `None`
/// marks a tile where the game's has always stood in the way.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_throng::map::tilemap::table"]
pub(crate) struct FromTable(Option<Terrain>);

/// Gives a tile the terrain that its table wants, unless it has the game's. Returns what it will have.
pub(super) fn tag(
    commands: &mut Commands,
    tile: Entity,
    wanted: Option<Terrain>,
    now: Option<Terrain>,
    given: Option<&FromTable>,
) -> Option<Terrain> {
    let (wanted, given) = (wanted.filter(|&it| it != Terrain::OPEN), given.map(|it| it.0));
    let is_the_games = now.is_some() && now != given.flatten();
    match (wanted, given) {
        (Some(_), None) if is_the_games => _ = commands.entity(tile).try_insert(FromTable(None)),
        _ if is_the_games => {}
        (Some(_), _) if wanted == now => {}
        (Some(terrain), _) => _ = commands.entity(tile).try_insert((terrain, FromTable(wanted))),
        (None, Some(_)) => _ = commands.entity(tile).try_remove::<(Terrain, FromTable)>(),
        (None, None) => {}
    }
    if is_the_games { now } else { wanted }
}
