//! The systems that carry changes of tiles and tilemaps over to their grids.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use throng::Topology;

use super::changes::{Changes, merged};
use super::index::TileIndex;
use super::part::{Part, Shape};
use super::rebuild::Rebuilds;
use super::survey::{Sheet, Survey};
use crate::disabled::QueryAll;
use crate::map::nav_map::{NavMap, Placement, Source};
use crate::map::{OnMap, Terrain};
use crate::space::Space;

/// Keeps a tilemap out of the [`NavMap`] above it: a backdrop that scrolls, say. It also works on
/// any entity between the two.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::map::tilemap"]
pub struct OffMap;

impl NavMap {
    /// Follows tilemaps, like the default, but joins squares by this topology.
    pub fn for_tilemap(topology: Topology) -> Self {
        Self { source: Source::Tilemap(topology), ..Self::BLANK }
    }

    /// The tile at a position of one of its tilemaps. On a lone square or diamond tilemap, the two
    /// are the same numbers.
    pub fn tile_of(&self, tilemap: Entity, position: TilePos) -> Option<IVec2> {
        self.parts.iter().find(|part| part.tilemap == tilemap)?.tile_of(position.into())
    }

    /// Each tilemap that covers a tile, with the position there.
    pub fn positions_of(&self, tile: IVec2) -> impl Iterator<Item = (Entity, TilePos)> {
        self.parts.iter().filter_map(move |it| Some((it.tilemap, it.position_of(tile)?.into())))
    }
}

impl Default for NavMap {
    fn default() -> Self {
        Self::for_tilemap(Topology::default())
    }
}

pub(crate) fn index_tiles(
    mut index: ResMut<TileIndex>,
    tiles: QueryAll<(Entity, &Terrain, &TilePos, &TilemapId)>,
    stripped: QueryAll<Entity, (With<Terrain>, Or<(Without<TilePos>, Without<TilemapId>)>)>,
    terrains: Changes<Terrain, TilePos>,
    positions: Changes<TilePos, Terrain>,
    tilemaps: Changes<TilemapId, Terrain>,
) {
    index.take_removals();
    let changed = merged(&[terrains.list(), positions.list(), tilemaps.list()]);
    for (tile, terrain, position, tilemap) in
        changed.into_iter().filter_map(|it| tiles.get(it).ok())
    {
        let old = index.remove(tile).unwrap_or(throng::Terrain::OPEN);
        let terrain = terrain.checked(tile).map_or(old, Into::into);
        index.insert(tile, (tilemap.0, position.into()), terrain);
    }
    // Another crate's components cannot be given hooks, but their removal shows in the count.
    if index.count() > tiles.count() {
        stripped.iter().for_each(|tile| _ = index.remove(tile));
    }
}

pub(crate) fn follow_tilemaps(
    (mut index, mut rebuilds): (ResMut<TileIndex>, ResMut<Rebuilds>),
    mut maps: QueryAll<(Entity, &mut NavMap)>,
    tilemaps: QueryAll<Shape>,
    says: QueryAll<(Option<&OnMap>, Has<OffMap>)>,
    space: Space,
) {
    let map_of = |tilemap| {
        let verdict = |entity| match says.get(entity).ok()? {
            (_, true) => Some(None),
            _ if maps.contains(entity) => Some(Some(entity)),
            (named, _) => named.map(|named| Some(named.0)),
        };
        space.lineage(tilemap).find_map(verdict).flatten()
    };
    let mut sheets = EntityHashMap::<Vec<Sheet>>::default();
    for (map, shape) in tilemaps.iter().filter_map(|shape| Some((map_of(shape.entity)?, shape))) {
        let sheet = (shape.part(), space.face_of(shape.entity) * shape.centres());
        sheets.entry(map).or_default().push(sheet);
    }

    rebuilds.clear();
    let mut owners = EntityHashMap::default();
    for (entity, mut map) in maps.iter_mut() {
        let Source::Tilemap(squares) = map.source else { continue };
        let Some(mut sheets) = sheets.remove(&entity) else {
            if map.placement != Placement::Pending {
                (map.grid, map.parts, map.placement) = (None, Vec::new(), Placement::Pending);
            }
            continue;
        };
        // The first sets the size of a tile, so it should be one that matters.
        sheets.sort_by_key(|&(Part { tilemap, .. }, _)| {
            (tilemap != entity, !index.has_any_on(tilemap), tilemap.index_u32())
        });
        let to_world = Survey::of(&sheets, squares).and_then(|survey| {
            let to_world = survey.to_world;
            if survey.parts == map.parts {
                owners.extend(survey.parts.into_iter().map(|part| (part.tilemap, (entity, part))));
            } else {
                rebuilds.extend(map.rebuild(entity, survey, &index).map_err(|it| it.to_string())?);
            }
            Ok(to_world)
        });
        if to_world.is_err() && !map.parts.is_empty() {
            // It misses edits until it can be used again.
            map.parts.clear();
        }
        NavMap::place(&mut map, entity, to_world);
    }

    let edit_of = |(tilemap, position)| {
        let (map, part): &(Entity, Part) = owners.get(&tilemap)?;
        let tile = part.tile_of(position);
        if tile.is_none() {
            warn_once!("a tile of {tilemap} is ignored: {position} is outside the tilemap");
        }
        Some((*map, tile?))
    };
    let mut edits =
        Vec::from_iter(std::mem::take(&mut index.stale).into_iter().filter_map(edit_of));
    // The order of edits must not depend on hashing or on the order of entities.
    edits.sort_unstable_by_key(|&(map, tile)| (tile.y, tile.x, map));
    edits.dedup();
    for (entity, tile) in edits {
        if let Ok((_, mut map)) = maps.get_mut(entity)
            && let NavMap { grid: Some(grid), parts, .. } = &mut *map
        {
            // The index holds only terrain that a grid accepts.
            _ = grid.set(tile, index.terrain_at(parts, tile));
        }
    }
}
