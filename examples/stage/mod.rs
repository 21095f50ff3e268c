//! What the small examples share: a window, a drawn tilemap, sprites and the cursor.

#![allow(dead_code, reason = "each example uses a part")]

use bevy::camera::ScalingMode;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;

/// A tile's side in pixels.
pub const TILE: f32 = 12.0;

/// Places in `assets/tiles.png`.
pub const GRASS: u32 = 0;
pub const WALL: u32 = 1;
pub const ROAD: u32 = 4;
pub const MUD: u32 = 5;
pub const WATER: u32 = 6;
pub const TREE: u32 = 7;
pub const WELL: u32 = 11;
pub const TOWER: u32 = 32;
pub const HALL: u32 = 33;

/// A window with the plugin, its overlays, and a line of help.
pub fn app(help: &'static str) -> App {
    app_with(default(), help)
}

/// The same, with the plugin set up another way.
pub fn app_with(plugin: PathfindingPlugin, help: &'static str) -> App {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), TilemapPlugin))
        .add_plugins((plugin, PathfindingDebugPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(28, 44, 34)))
        .add_systems(Startup, move |mut commands: Commands| {
            let node = Node {
                position_type: PositionType::Absolute,
                bottom: px(6),
                left: px(8),
                ..default()
            };
            commands.spawn((
                Text(format!("{help} | F1 to F12: overlays")),
                TextFont::from_font_size(15.0),
                node,
            ));
        });
    app
}

/// Each letter of a drawing, with its tile. The last row is at y = 0.
pub fn letters(drawing: &str) -> impl Iterator<Item = (UVec2, char)> {
    let rows = (0..).zip(drawing.split_whitespace().rev());
    rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, letter)| (uvec2(x, y), letter)))
}

/// The centres of the tiles that are drawn with a letter.
pub fn places(drawing: &str, wanted: char) -> impl Iterator<Item = Vec2> {
    letters(drawing)
        .filter(move |&(_, letter)| letter == wanted)
        .map(|(tile, _)| (tile.as_vec2() + 0.5) * TILE)
}

/// Spawns a tilemap with a [`NavMap`], and a camera that fits it. `dress` sets up each tile.
pub fn spawn_map(
    commands: &mut Commands,
    assets: &AssetServer,
    drawing: &str,
    dress: impl Fn(char, &mut EntityCommands),
) -> Entity {
    let map = spawn_tilemap(commands, assets, drawing, dress);
    let extent =
        letters(drawing).fold(UVec2::ZERO, |size, (tile, _)| size.max(tile + 1)).as_vec2() * TILE;
    spawn_camera(commands, extent / 2.0, extent);
    commands.entity(map).insert(NavMap::default()).id()
}

/// The same with no map and no camera.
pub fn spawn_tilemap(
    commands: &mut Commands,
    assets: &AssetServer,
    drawing: &str,
    dress: impl Fn(char, &mut EntityCommands),
) -> Entity {
    let size =
        TilemapSize::from(letters(drawing).fold(UVec2::ZERO, |size, (tile, _)| size.max(tile + 1)));
    let (map, mut storage) = (commands.spawn_empty().id(), TileStorage::empty(size));
    for (tile, letter) in letters(drawing) {
        let position = TilePos::from(tile);
        let mut tile =
            commands.spawn(TileBundle { position, tilemap_id: TilemapId(map), ..default() });
        dress(letter, &mut tile);
        storage.set(&position, tile.id());
    }
    commands.entity(map).insert(TilemapBundle {
        size,
        storage,
        texture: TilemapTexture::Single(assets.load("tiles.png")),
        tile_size: TilemapTileSize::new(TILE, TILE),
        grid_size: TilemapGridSize::new(TILE, TILE),
        anchor: TilemapAnchor::BottomLeft,
        ..default()
    });
    map
}

/// Spawns a camera that shows at least `extent`.
pub fn spawn_camera(commands: &mut Commands, centre: Vec2, extent: Vec2) {
    let scaling_mode = ScalingMode::AutoMin { min_width: extent.x, min_height: extent.y * 1.1 };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(projection), at(centre, 0.0), Msaa::Off));
}

pub fn at(point: Vec2, layer: f32) -> Transform {
    Transform::from_translation(point.extend(layer))
}

fn cut_out(image: Handle<Image>, place: UVec2, tiles: f32) -> Sprite {
    let rect = Rect::from_corners(place.as_vec2() * TILE, (place + 1).as_vec2() * TILE);
    Sprite {
        rect: Some(rect),
        custom_size: Some(Vec2::splat(tiles * TILE)),
        ..Sprite::from_image(image)
    }
}

/// A picture from the tile sheet, so many tiles across.
pub fn building(assets: &AssetServer, picture: u32, tiles: f32) -> Sprite {
    cut_out(assets.load("tiles.png"), uvec2(picture % 8, picture / 8), tiles)
}

/// A person in one of six coats, so many tiles across.
pub fn person(assets: &AssetServer, coat: u32, tiles: f32) -> Sprite {
    cut_out(assets.load("folk.png"), uvec2(0, coat), tiles)
}

/// Spawns six agents round a point.
pub fn spawn_folk(commands: &mut Commands, assets: &AssetServer, middle: Vec2) {
    for coat in 0..6 {
        let place = middle + Vec2::from_angle(coat as f32) * TILE / 3.0;
        commands.spawn((Agent::default(), person(assets, coat, 1.0), at(place, 50.0)));
    }
}

/// A system that sends every agent to the tile that is clicked.
pub fn send_all_to_click(
    cursor: Cursor,
    map: Single<&NavMap>,
    agents: Query<Entity, With<Agent>>,
    mut commands: Commands,
) {
    let click = cursor.point().filter(|_| cursor.buttons.just_pressed(MouseButton::Left));
    if let Some(centre) = click.and_then(|point| map.tile_to_world(map.world_to_tile(point)?)) {
        for agent in agents {
            commands.entity(agent).insert(Destination::point(centre).or_nearest());
        }
    }
}

#[derive(SystemParam)]
pub struct Cursor<'w, 's> {
    window: Single<'w, 's, &'static Window>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    pub buttons: Res<'w, ButtonInput<MouseButton>>,
}

impl Cursor<'_, '_> {
    pub fn point(&self) -> Option<Vec2> {
        let (camera, transform) = *self.camera;
        camera.viewport_to_world_2d(transform, self.window.cursor_position()?).ok()
    }

    /// For a 3D camera: the x and z of the ground under it.
    pub fn ground_point(&self) -> Option<Vec2> {
        let (camera, transform) = *self.camera;
        let ray = camera.viewport_to_world(transform, self.window.cursor_position()?).ok()?;
        Some(ray.get_point(ray.intersect_plane(Vec3::ZERO, InfinitePlane3d::new(Vec3::Y))?).xz())
    }
}
