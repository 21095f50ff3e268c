//! Spawns the chunks round the camera, drops those that it has left, and keeps it near the origin.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;

use crate::land;
use crate::stage::{TILE, at};

/// A chunk's side in tiles, and in pixels.
const SIDE: u32 = 32;
const SPAN: f32 = SIDE as f32 * TILE;

/// Chunks come within this many of the camera's, and go when they are one further.
const REACH: i32 = 3;

/// The world is moved back when the camera is this many pixels from the origin.
const FURTHEST: f32 = 4.0 * SPAN;

#[derive(Resource, Default, Deref, DerefMut)]
pub struct Chunks(HashMap<IVec2, Entity>);

pub fn stream(
    map: Single<(Entity, &Transform), With<NavMap>>,
    camera: Single<&Transform, With<Camera>>,
    (mut chunks, assets): (ResMut<Chunks>, Res<AssetServer>),
    mut commands: Commands,
) {
    let (map, origin) = *map;
    let middle = ((camera.translation - origin.translation).xy() / SPAN).floor().as_ivec2();
    let distance = |chunk: &IVec2| (*chunk - middle).abs().max_element();
    for (_, tilemap) in chunks.extract_if(|chunk, _| distance(chunk) > REACH + 1) {
        commands.entity(tilemap).despawn();
    }

    let near = (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| middle + ivec2(x, y)));
    let missing = Vec::from_iter(near.filter(|chunk| !chunks.contains_key(chunk)));
    // Spawning tiles is slow too, so after the first frame it is one chunk at a time.
    let count = if chunks.is_empty() { missing.len() } else { 1 };
    for chunk in missing.into_iter().take(count) {
        chunks.insert(chunk, spawn(&mut commands, map, chunk, assets.load("tiles.png")));
    }
}

/// A tilemap joins the map by being its child.
fn spawn(commands: &mut Commands, map: Entity, chunk: IVec2, sheet: Handle<Image>) -> Entity {
    let (tilemap, size) = (commands.spawn(ChildOf(map)).id(), TilemapSize::new(SIDE, SIDE));
    let mut storage = TileStorage::empty(size);
    for position in (0..SIDE * SIDE).map(|i| uvec2(i % SIDE, i / SIDE)) {
        let tile = TileBundle {
            position: position.into(),
            tilemap_id: TilemapId(tilemap),
            texture_index: TileTextureIndex(land::texture(
                chunk * SIDE as i32 + position.as_ivec2(),
            )),
            ..default()
        };
        storage.set(&position.into(), commands.spawn((tile, ChildOf(tilemap))).id());
    }
    let bundle = TilemapBundle {
        size,
        storage,
        texture: TilemapTexture::Single(sheet),
        tile_size: TilemapTileSize::new(TILE, TILE),
        grid_size: TilemapGridSize::new(TILE, TILE),
        anchor: TilemapAnchor::BottomLeft,
        transform: at(chunk.as_vec2() * SPAN, 0.0),
        ..default()
    };
    commands.entity(tilemap).insert((bundle, land::table())).id()
}

/// Moves the map and its agents together. Routes, goals and tile numbers all go with the map.
pub fn recentre(
    mut camera: Single<&mut Transform, With<Camera>>,
    others: Query<&mut Transform, (Or<(With<NavMap>, With<Agent>)>, Without<Camera>)>,
) {
    if camera.translation.xy().length() > FURTHEST {
        let shift = ((camera.translation.xy() / SPAN).round() * SPAN).extend(0.0);
        camera.translation -= shift;
        for mut transform in others {
            transform.translation -= shift;
        }
    }
}
