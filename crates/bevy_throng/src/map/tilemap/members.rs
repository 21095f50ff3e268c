//! Which tilemaps belong to which map.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::fresh::Fresh;
use super::sheet::Sheet;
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

#[derive(QueryData)]
pub(crate) struct Shape {
    entity: Entity,
    size: Ref<'static, TilemapSize>,
    pitch: &'static TilemapGridSize,
    picture: &'static TilemapTileSize,
    kind: &'static TilemapType,
    anchor: Option<&'static TilemapAnchor>,
    storage: Option<Ref<'static, TileStorage>>,
}

impl ShapeItem<'_, '_> {
    fn sheet(&self, map: Entity, (is_empty, floor): (bool, i16), space: &Space) -> Sheet {
        let (pitch, anchor) = (Vec2::from(*self.pitch), self.anchor.copied().unwrap_or_default());
        // LDtk moves every layer by half a tile, which puts its corner on its level's.
        let corner = if anchor == TilemapAnchor::None { pitch / 2.0 } else { Vec2::ZERO };
        let is_shifted = |&entity: &Entity| {
            let by = space.own_transform(entity).map_or(Vec2::ZERO, |it| it.translation.xy());
            by != Vec2::ZERO && (entity, by) != (self.entity, corner)
        };
        let below_map = space.lineage(self.entity).take_while(|&entity| entity != map);
        Sheet {
            tilemap: self.entity,
            kind: *self.kind,
            size: (*self.size).into(),
            pitch,
            picture: (*self.picture).into(),
            anchor,
            to_world: space.face_of(self.entity),
            to_map: space.to_ancestor(self.entity, map),
            is_own: self.entity == map,
            shifts: below_map.filter(is_shifted).count() as u8,
            is_empty,
            has_terrain: false,
            floor,
        }
    }

    /// Looking through an empty storage is slow, so that is done only when it has changed.
    fn is_empty(&self, was_empty: Option<bool>) -> bool {
        self.storage.as_ref().is_some_and(|storage| match was_empty {
            Some(was_empty) if !was_empty || !storage.is_changed() => was_empty,
            _ => storage.iter().all(Option::is_none),
        })
    }
}

pub(super) fn list_members(
    mut members: ResMut<Members>,
    maps: QueryAll<&NavMap>,
    tilemaps: QueryAll<Shape>,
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
    for shape in tilemaps.iter() {
        let Some((map, settings)) = map_of(shape.entity) else { continue };
        if settings.needs_tiles {
            members.counted.insert(shape.entity);
        }
        if fresh.includes(shape.size.added()) {
            members.held.insert(shape.entity, map);
        } else {
            let is_empty = shape.is_empty(before.get(&shape.entity).map(|it| it.1));
            members.listed.insert(shape.entity, (map, is_empty));
            let floor = Floor::of(space.lineage(shape.entity).find_map(|it| floors.get(it).ok()));
            members.sheets.entry(map).or_default().push(shape.sheet(
                map,
                (is_empty, floor),
                &space,
            ));
        }
    }
}
