//! One agent walks round a wall.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), TilemapPlugin))
        .add_plugins(PathfindingPlugin::default())
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, Transform::from_scale(vec3(0.25, 0.25, 1.0))));
    let (map, size) = (commands.spawn(NavMap::default()).id(), TilemapSize::new(24, 14));
    let mut storage = TileStorage::empty(size);
    for position in (0..24).flat_map(|x| (0..14).map(move |y| TilePos { x, y })) {
        let mut tile =
            commands.spawn(TileBundle { position, tilemap_id: TilemapId(map), ..default() });
        if position.x == 12 && position.y < 11 {
            tile.insert((Terrain::WALL, TileTextureIndex(1)));
        }
        storage.set(&position, tile.id());
    }
    commands.entity(map).insert(TilemapBundle {
        size,
        storage,
        texture: TilemapTexture::Single(assets.load("tiles.png")),
        tile_size: TilemapTileSize::new(12.0, 12.0),
        grid_size: TilemapGridSize::new(12.0, 12.0),
        anchor: TilemapAnchor::Center,
        ..default()
    });

    let rect = Some(Rect::new(0.0, 0.0, 12.0, 12.0));
    let sprite = Sprite { rect, ..Sprite::from_image(assets.load("folk.png")) };
    commands
        .spawn((sprite, Transform::from_xyz(-120.0, -50.0, 1.0)))
        .insert((Agent::default().with_speed(4.0), Destination::point(vec2(120.0, -50.0))))
        .observe(|arrived: On<Arrived>| info!("{} is there", arrived.entity));
}
