//! Which tilemaps belong to which map.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::math::DAffine2;
use bevy::prelude::*;
use bevy::sprite_render::TilemapChunk;

use super::fresh::Fresh;
use super::kind::{Kind, Spacing};
use super::sheet::{Shape, Sheet};
use crate::disabled::QueryAll;
use crate::map::nav_map::NavMap;
use crate::map::{Floor, OnMap};
use crate::space::Space;

/// Keeps a tilemap out of the [`NavMap`] above it: a backdrop that scrolls, say. It also works on
/// any entity between the two.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::map::tilemap"]
pub struct OffMap;

/// The tilemaps of every map, on this tick.
#[derive(Resource, Default)]
pub(crate) struct Members {
    pub(super) sheets: EntityHashMap<Vec<Sheet>>,
    /// Each tilemap's map, and whether it is [empty](Sheet::is_empty).
    listed: EntityHashMap<(Entity, bool)>,
    /// The tilemaps that are too [`Fresh`] to be read yet, with their maps.
    pub(super) held: EntityHashMap<Entity>,
    /// The tilemaps whose tiles make ground by being there, with or without terrain.
    pub(super) counted: EntityHashSet,
}

impl Members {
    pub(super) fn map_of(&self, tilemap: Entity) -> Option<Entity> {
        Some(self.listed.get(&tilemap)?.0)
    }
}

fn sheet_of(shape: &Shape, map: Entity, (is_empty, floor): (bool, i16), space: &Space) -> Sheet {
    let Shape { tilemap, kind, size, spacing, .. } = *shape;
    let is_shifted = |&entity: &Entity| {
        let by = space.own_transform(entity).map_or(Vec2::ZERO, |it| it.translation.xy());
        by != Vec2::ZERO && (entity, by) != (tilemap, shape.usual_shift)
    };
    let below_map = space.lineage(tilemap).take_while(|&entity| entity != map);
    Sheet {
        tilemap,
        kind,
        size,
        spacing,
        to_world: space.face_of(tilemap) * DAffine2::from_translation(shape.origin.as_dvec2()),
        to_map: space.to_ancestor(tilemap, map),
        is_own: tilemap == map,
        shifts: below_map.filter(is_shifted).count() as u8,
        is_empty,
        has_terrain: false,
        floor,
    }
}

fn shape_of((tilemap, chunk): (Entity, Ref<TilemapChunk>)) -> Shape {
    let (size, pitch) = (chunk.chunk_size, chunk.tile_display_size.as_vec2());
    Shape {
        tilemap,
        kind: Kind::Chunk,
        size,
        spacing: Spacing::of_squares(pitch),
        origin: chunk.calculate_tile_transform(UVec2::ZERO).translation.xy(),
        usual_shift: Vec2::ZERO,
        added: chunk.added(),
    }
}

pub(super) fn list_members(
    mut members: ResMut<Members>,
    maps: QueryAll<&NavMap>,
    chunks: QueryAll<(Entity, Ref<TilemapChunk>)>,
    #[cfg(feature = "tilemap")] tilemaps: super::entities::Shapes,
    says: QueryAll<(Option<&OnMap>, Has<OffMap>)>,
    (space, fresh, floors): (Space, Res<Fresh>, QueryAll<&Floor>),
) {
    let map_of = |tilemap| {
        let verdict = |entity| match says.get(entity).ok()? {
            (_, true) => Some(None),
            _ if maps.contains(entity) => Some(Some(entity)),
            (named, _) => named.map(|named| Some(named.0)),
        };
        let map = space.lineage(tilemap).find_map(verdict)??;
        Some((map, maps.get(map).ok()?.tilemap_settings()?))
    };
    let before = std::mem::take(&mut *members).listed;
    let shapes = chunks.iter().map(shape_of);
    #[cfg(feature = "tilemap")]
    let shapes = shapes.chain(tilemaps.iter());
    for shape in shapes {
        let tilemap = shape.tilemap;
        let Some((map, settings)) = map_of(tilemap) else { continue };
        if settings.needs_tiles && shape.kind != Kind::Chunk {
            members.counted.insert(tilemap);
        }
        if fresh.includes(shape.added) {
            members.held.insert(tilemap, map);
            continue;
        }
        let was_empty = before.get(&tilemap).map(|it| it.1);
        let is_empty = cfg_select! {
            feature = "tilemap" => tilemaps.is_empty(tilemap, was_empty),
            _ => was_empty.unwrap_or(false),
        };
        members.listed.insert(tilemap, (map, is_empty));
        let floor = Floor::of(space.lineage(tilemap).find_map(|it| floors.get(it).ok()));
        let sheet = sheet_of(&shape, map, (is_empty, floor), &space);
        members.sheets.entry(map).or_default().push(sheet);
    }
}
