//! Terrain by texture index, so that tiles need not be tagged one by one.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::map::Terrain;

/// Gives each tile of the tilemap that it is on a [`Terrain`], by its `TileTextureIndex`, and
/// keeps that up to date. A different `Terrain` that the game puts on a tile stands until it is removed.
///
/// On one of Bevy's own `TilemapChunk`s, it goes by each tile's `tileset_index`.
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

    /// The same, with ordinary ground in place of any terrain that a grid would refuse.
    pub(super) fn checked(&self, tilemap: Entity) -> Self {
        let checked = |terrain: Terrain| terrain.checked(tilemap).unwrap_or_default();
        let textures = self.textures.iter().map(|(&texture, &it)| (texture, checked(it)));
        Self::new(textures).otherwise(checked(self.otherwise))
    }

    pub(super) fn get(&self, texture: u32) -> Terrain {
        *self.textures.get(&texture).unwrap_or(&self.otherwise)
    }
}
