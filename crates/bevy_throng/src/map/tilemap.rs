//! Keeps a `NavMap` in step with a bevy_ecs_tilemap map.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::math::Affine2;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use smallvec::SmallVec;
use throng::{Grid, Topology};

use super::{NavMap, Source, Terrain};
use crate::space::Space;

impl NavMap {
    /// Follows the tilemap on the same entity, like the default, but with this topology.
    pub fn for_tilemap(topology: Topology) -> Self {
        Self { source: Source::Tilemap(topology), ..Self::BLANK }
    }
}

impl Default for NavMap {
    fn default() -> Self {
        Self::for_tilemap(Topology::default())
    }
}

/// A tilemap, and a position on it.
type Spot = (Entity, UVec2);

/// Where each tile with [`Terrain`] was last seen. A tile that has moved or been despawned can no
/// longer say which position it leaves open, and `TileStorage` does not know either.
#[derive(Resource, Default)]
pub(crate) struct TileIndex {
    spots: EntityHashMap<Spot>,
    tiles: HashMap<Spot, SmallVec<[(Entity, Terrain); 1]>>,
    removed: Vec<Entity>,
}

impl TileIndex {
    fn insert(&mut self, tile: Entity, spot: Spot, terrain: Terrain) {
        self.spots.insert(tile, spot);
        self.tiles.entry(spot).or_default().push((tile, terrain));
    }

    fn remove(&mut self, tile: Entity) -> Option<Spot> {
        let spot = self.spots.remove(&tile)?;
        let tiles = self.tiles.get_mut(&spot)?;
        tiles.retain(|(other, _)| *other != tile);
        if tiles.is_empty() {
            self.tiles.remove(&spot);
        }
        Some(spot)
    }

    pub(super) fn hardest_at(&self, spot: Spot) -> Option<(Entity, Terrain)> {
        let tiles = self.tiles.get(&spot)?.iter().copied();
        tiles
            .max_by_key(|&(_, terrain)| (throng::Terrain::from(terrain).hardness(), terrain.kind()))
    }

    fn terrain_at(&self, spot: Spot) -> Terrain {
        self.hardest_at(spot).map_or(Terrain::OPEN, |(_, terrain)| terrain)
    }
}

pub(super) fn note_removal(mut world: DeferredWorld, hook: HookContext) {
    if let Some(mut index) = world.get_resource_mut::<TileIndex>() {
        index.removed.push(hook.entity);
    }
}

type Shape<'a> = (
    &'a TilemapSize,
    &'a TilemapGridSize,
    &'a TilemapTileSize,
    &'a TilemapType,
    Option<&'a TilemapAnchor>,
);

pub(crate) fn follow_tilemaps(
    mut index: ResMut<TileIndex>,
    changed: Query<
        (Entity, &Terrain, &TilePos, &TilemapId),
        Or<(Changed<Terrain>, Changed<TilePos>, Changed<TilemapId>)>,
    >,
    mut maps: Query<(Entity, &mut NavMap, Shape)>,
    space: Space,
) {
    let removed = std::mem::take(&mut index.removed);
    let mut stale: Vec<Spot> = removed.into_iter().filter_map(|tile| index.remove(tile)).collect();
    let mut refused = None;
    for (tile, &terrain, position, tilemap) in &changed {
        if let Err(error) = throng::Terrain::from(terrain).validate() {
            refused = Some((tile, error));
            continue;
        }
        let spot = (tilemap.0, position.into());
        stale.extend(index.remove(tile).into_iter().chain([spot]));
        index.insert(tile, spot, terrain);
    }
    if let Some((tile, error)) = refused {
        error!("the Terrain on {tile} is refused: {error}");
    }

    for (entity, mut map, shape) in &mut maps {
        let Source::Tilemap(topology) = map.source else { continue };
        let size = UVec2::from(*shape.0);
        let mut sized = Ok(());
        if map.grid.as_ref().is_none_or(|grid| grid.size() != size) {
            sized = Grid::new(size.x, size.y, topology).map(|mut grid| {
                grid.set_table_limit(map.table_limit.unwrap_or(Grid::DEFAULT_TABLE_LIMIT));
                map.grid = Some(grid);
                stale.extend(index.tiles.keys().filter(|spot| spot.0 == entity));
            });
        }
        let to_map = sized.map_err(|error| error.to_string()).and_then(|()| tiles_to_map(shape));
        NavMap::place(&mut map, entity, to_map.map(|to_map| space.plane_of(entity) * to_map));
    }

    // The order of edits must not depend on hashing or on the order of entities.
    stale.sort_unstable_by_key(|(_, position)| (position.y, position.x));
    stale.dedup();
    for spot @ (entity, position) in stale {
        if let Ok((_, mut map, _)) = maps.get_mut(entity)
            && matches!(map.source, Source::Tilemap(_))
            && let Some(grid) = map.grid_mut()
            && let Err(error) = grid.set(position.as_ivec2(), index.terrain_at(spot))
        {
            warn_once!("a tile of {entity} is ignored: {error}");
        }
    }
}

/// Takes tile space to the tilemap's own.
fn tiles_to_map((size, pitch, tile_size, kind, anchor): Shape) -> Result<Affine2, String> {
    if *kind != TilemapType::Square {
        return Err(format!("its tilemap is {kind:?}, and only square ones are supported"));
    }
    let first_centre = anchor.copied().unwrap_or_default().as_offset(size, pitch, tile_size, kind);
    let pitch = Vec2::from(pitch);
    Ok(Affine2::from_translation(first_centre - pitch / 2.0) * Affine2::from_scale(pitch))
}
