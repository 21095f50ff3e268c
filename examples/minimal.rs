//! One agent walks round a wall on a bevy_ecs_tilemap map.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;

fn main() {
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(ImagePlugin::default_nearest()));
    app.add_plugins((TilemapPlugin, PathfindingPlugin::default()));
    app.add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, Transform::from_scale(vec3(0.25, 0.25, 1.0))));
    let (tilemap, size) = (commands.spawn_empty().id(), TilemapSize::new(24, 14));
    let mut storage = TileStorage::empty(size);
    for position in (0..24).flat_map(|x| (0..14).map(move |y| TilePos { x, y })) {
        let bundle = TileBundle { position, tilemap_id: TilemapId(tilemap), ..default() };
        let tile = commands.spawn(bundle).id();
        storage.set(&position, tile);
        if position.x == 12 && position.y < 11 {
            commands.entity(tile).insert(TileTextureIndex(1));
            commands.entity(tile).insert(Terrain::WALL);
        }
    }
    commands.entity(tilemap).insert(TilemapBundle {
        size,
        storage,
        texture: TilemapTexture::Single(assets.load("tiles.png")),
        tile_size: TilemapTileSize::new(12.0, 12.0),
        grid_size: TilemapGridSize::new(12.0, 12.0),
        anchor: TilemapAnchor::Center,
        ..default()
    });
    commands.entity(tilemap).insert(NavMap::default());

    let rect = Some(Rect::new(0.0, 0.0, 12.0, 12.0));
    let sprite = Sprite { rect, ..Sprite::from_image(assets.load("folk.png")) };
    let (transform, target) = (Transform::from_xyz(-120.0, -50.0, 1.0), vec2(120.0, -50.0));
    commands
        .spawn((sprite, transform, Agent::default().with_speed(4.0), Destination::point(target)))
        .observe(|arrived: On<Arrived>| info!("{} is there", arrived.entity));
}
