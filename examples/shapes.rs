//! One level on each type of tilemap. Its terrain comes from a table of textures.

mod stage;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::TerrainTable;
use bevy_throng::prelude::*;

const LEVEL: &str = "
    ..................
    .....#......~~~...
    .....#.....~~~~...
    .....#......~~....
    .....#............
    .....####...####..
    ........#......#..
    ........#......#..
    ..###...#..~~..#..
    ........#.~~~.....
    ........#.........
    ........#.........";

/// Each type, with its row in `assets/shapes.png`.
const SHAPES: [(TilemapType, u32); 9] = [
    (TilemapType::Hexagon(HexCoordSystem::RowOdd), 2),
    (TilemapType::Hexagon(HexCoordSystem::RowEven), 2),
    (TilemapType::Hexagon(HexCoordSystem::Row), 2),
    (TilemapType::Hexagon(HexCoordSystem::ColumnOdd), 3),
    (TilemapType::Hexagon(HexCoordSystem::ColumnEven), 3),
    (TilemapType::Hexagon(HexCoordSystem::Column), 3),
    (TilemapType::Isometric(IsoCoordSystem::Diamond), 1),
    (TilemapType::Isometric(IsoCoordSystem::Staggered), 1),
    (TilemapType::Square, 0),
];

fn main() {
    let is_due =
        run_once.or_else(|keys: Res<ButtonInput<KeyCode>>| keys.just_pressed(KeyCode::Tab));
    stage::app("click: send everyone | Tab: next type of map")
        .add_systems(Update, (next_shape.run_if(is_due), stage::send_all_to_click))
        .run();
}

fn next_shape(
    old: Query<Entity, Or<(With<NavMap>, With<Agent>, With<Camera>)>>,
    assets: Res<AssetServer>,
    mut shown: Local<usize>,
    mut commands: Commands,
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let (map_type, row) = SHAPES[*shown % SHAPES.len()];
    *shown += 1;
    info!("{map_type:?}");

    let [grass, wall, mud] = [0, 1, 2].map(|column| 3 * row + column);
    let table = TerrainTable::new([(wall, Terrain::WALL), (mud, Terrain::cost(3.0))]);
    let (map, size) = (commands.spawn((NavMap::default(), table)).id(), TilemapSize::new(18, 12));
    let mut storage = TileStorage::empty(size);
    for (tile, letter) in stage::letters(LEVEL) {
        let texture_index = TileTextureIndex(match letter {
            '#' => wall,
            '~' => mud,
            _ => grass,
        });
        let (position, tilemap_id) = (TilePos::from(tile), TilemapId(map));
        let tile = TileBundle { position, texture_index, tilemap_id, ..default() };
        storage.set(&position, commands.spawn((tile, ChildOf(map))).id());
    }
    let is_isometric = matches!(map_type, TilemapType::Isometric(_));
    let grid_size = TilemapGridSize::new(24.0, if is_isometric { 12.0 } else { 24.0 });
    let (tile_size, anchor) = (TilemapTileSize::new(24.0, 24.0), TilemapAnchor::Center);
    let texture = TilemapTexture::Single(assets.load("shapes.png"));
    commands.entity(map).insert(TilemapBundle {
        size,
        storage,
        texture,
        tile_size,
        grid_size,
        map_type,
        anchor,
        ..default()
    });

    let centre = |x, y| {
        TilePos::new(x, y).center_in_world(&size, &grid_size, &tile_size, &map_type, &anchor)
    };
    stage::spawn_folk(&mut commands, &assets, centre(2, 7));
    let reach = centre(0, 0).abs().max(centre(0, size.y - 1).abs());
    stage::spawn_camera(&mut commands, Vec2::ZERO, 2.0 * reach + 48.0);
}
