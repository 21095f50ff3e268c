//! The tiles that have terrain, by tilemap and position.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use smallvec::SmallVec;
use throng::Terrain;

use super::part::Part;

/// A tilemap, and a position on it.
pub(super) type Spot = (Entity, UVec2);

/// Where each tile with terrain was last seen. A tile that has moved or been despawned can no
/// longer say which position it leaves open, and `TileStorage` does not know either.
#[derive(Resource, Default)]
pub(crate) struct TileIndex {
    spots: EntityHashMap<Spot>,
    tiles: EntityHashMap<HashMap<UVec2, SmallVec<[(Entity, Terrain); 1]>>>,
    removed: Vec<Entity>,
    /// The spots that have changed, until their maps take that up.
    pub(super) stale: Vec<Spot>,
}

impl TileIndex {
    pub(in crate::map) fn note_removal(mut world: DeferredWorld, hook: HookContext) {
        if let Some(mut index) = world.get_resource_mut::<Self>() {
            index.removed.push(hook.entity);
        }
    }

    /// The tile that counts on a tile of the grid. Ordinary ground counts least, so that a road
    /// can lie on it.
    pub(in crate::map) fn hardest_at(
        &self,
        parts: &[Part],
        tile: IVec2,
    ) -> Option<(Entity, Terrain)> {
        let layers =
            parts.iter().filter_map(|it| self.tiles.get(&it.tilemap)?.get(&it.position_of(tile)?));
        layers.flatten().copied().max_by_key(|&(_, terrain)| {
            (terrain != Terrain::OPEN, terrain.hardness(), terrain.kind())
        })
    }

    pub(super) fn terrain_at(&self, parts: &[Part], tile: IVec2) -> Terrain {
        self.hardest_at(parts, tile).map_or(Terrain::OPEN, |(_, terrain)| terrain)
    }

    pub(super) fn positions_on(&self, tilemap: Entity) -> impl Iterator<Item = UVec2> {
        self.tiles.get(&tilemap).into_iter().flat_map(|tiles| tiles.keys().copied())
    }

    pub(super) fn has_any_on(&self, tilemap: Entity) -> bool {
        self.tiles.contains_key(&tilemap)
    }

    pub(super) fn insert(
        &mut self,
        tile: Entity,
        spot @ (tilemap, position): Spot,
        terrain: Terrain,
    ) {
        self.spots.insert(tile, spot);
        self.tiles.entry(tilemap).or_default().entry(position).or_default().push((tile, terrain));
        self.stale.push(spot);
    }

    /// Returns the terrain that the tile had.
    pub(super) fn remove(&mut self, tile: Entity) -> Option<Terrain> {
        let spot @ (tilemap, position) = self.spots.remove(&tile)?;
        self.stale.push(spot);
        let layer = self.tiles.get_mut(&tilemap)?;
        let tiles = layer.get_mut(&position)?;
        let (_, terrain) = tiles.remove(tiles.iter().position(|&(other, _)| other == tile)?);
        if tiles.is_empty() {
            layer.remove(&position);
        }
        if layer.is_empty() {
            self.tiles.remove(&tilemap);
        }
        Some(terrain)
    }

    /// Forgets the tiles that have been despawned, or have lost their terrain.
    pub(super) fn take_removals(&mut self) {
        for tile in std::mem::take(&mut self.removed) {
            self.remove(tile);
        }
        if self.spots.len() < self.spots.capacity() / 8 {
            self.spots.shrink_to_fit();
        }
    }

    pub(super) fn count(&self) -> usize {
        self.spots.len()
    }
}
