//! The shape of a tilemap, from its components.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::disabled::QueryAll;
use crate::map::tilemap::kind::{Kind, Spacing};
use crate::map::tilemap::sheet::Shape;

#[derive(QueryData)]
pub(crate) struct Tilemap {
    entity: Entity,
    size: Ref<'static, TilemapSize>,
    pitch: &'static TilemapGridSize,
    picture: &'static TilemapTileSize,
    kind: &'static TilemapType,
    anchor: Option<&'static TilemapAnchor>,
}

#[derive(SystemParam)]
pub(crate) struct Shapes<'w, 's> {
    tilemaps: QueryAll<'w, 's, Tilemap>,
    storages: QueryAll<'w, 's, Ref<'static, TileStorage>>,
}

impl Shapes<'_, '_> {
    pub(in crate::map::tilemap) fn iter(&self) -> impl Iterator<Item = Shape> {
        self.tilemaps.iter().map(|it| {
            let (pitch, anchor) = (Vec2::from(*it.pitch), it.anchor.copied().unwrap_or_default());
            Shape {
                tilemap: it.entity,
                kind: Kind::Entities(*it.kind),
                size: (*it.size).into(),
                spacing: Spacing { pitch, picture: (*it.picture).into(), anchor },
                origin: Vec2::ZERO,
                // LDtk moves every layer by half a tile, which puts its corner on its level's.
                usual_shift: if anchor == TilemapAnchor::None { pitch / 2.0 } else { Vec2::ZERO },
                added: it.size.added(),
            }
        })
    }

    /// Looking through an empty storage is slow, so that is done only when it has changed.
    pub fn is_empty(&self, tilemap: Entity, was_empty: Option<bool>) -> bool {
        self.storages.get(tilemap).is_ok_and(|storage| match was_empty {
            Some(was_empty) if !was_empty || !storage.is_changed() => was_empty,
            _ => storage.iter().all(Option::is_none),
        })
    }
}
