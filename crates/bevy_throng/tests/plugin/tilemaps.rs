//! Following a bevy_ecs_tilemap map.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::*;

use crate::game::*;

const PITCH: TilemapGridSize = TilemapGridSize::new(20.0, 12.0);
const TILE_SIZE: TilemapTileSize = TilemapTileSize::new(24.0, 30.0);

/// Returns the game and its tiles, row by row.
fn with_tilemap(drawing: &str) -> (Game, Vec<Entity>) {
    let mut game = Game::without_map(default());
    let size = TilemapSize::from(size_of(drawing));
    game.map = game.spawn((size, PITCH, TILE_SIZE, TilemapType::Square, NavMap::default()));
    let map = TilemapId(game.map);
    let tiles = tiles(drawing).map(|(tile, letter, terrain)| {
        let tile = game.spawn((TilePos::from(tile.as_uvec2()), map));
        if letter != '.' {
            game.entity(tile).insert(terrain);
        }
        tile
    });
    let tiles = tiles.collect();
    (game, tiles)
}

#[track_caller]
fn assert_becomes(game: &mut Game, drawing: &str) {
    game.update();
    assert_eq!(game.grid().size(), size_of(drawing));
    for (tile, _, terrain) in tiles(drawing) {
        assert_eq!(game.grid().get(tile), Some(terrain.into()), "at {tile}");
    }
}

#[test]
fn the_map_follows_tiles_that_are_added_changed_moved_and_removed() {
    let (mut game, tiles) = with_tilemap("#3...");
    assert_becomes(&mut game, "#3...");
    game.entity(tiles[2]).insert(Terrain::WALL);
    *game.entity(tiles[1]).get_mut::<Terrain>().unwrap() = Terrain::cost(7.0);
    assert_becomes(&mut game, "#7#..");
    game.entity(tiles[2]).get_mut::<TilePos>().unwrap().x = 1;
    assert_becomes(&mut game, "##...");
    game.entity(tiles[2]).get_mut::<TilePos>().unwrap().x = 4;
    assert_becomes(&mut game, "#7..#");
    game.entity(tiles[0]).despawn();
    game.entity(tiles[1]).remove::<Terrain>();
    assert_becomes(&mut game, "....#");

    let map = TilemapId(game.map);
    game.spawn((TilePos::new(4, 0), map, Terrain::cost(2.0)));
    game.entity(tiles[2]).despawn();
    game.entity(tiles[3]).insert(Terrain::WALL).remove::<Terrain>().insert(Terrain::cost(5.0));
    assert_becomes(&mut game, "...52");
}

#[test]
fn a_nav_map_added_late_or_resized_has_every_tile() {
    let (mut game, _) = with_tilemap("#3./..#");
    let map = game.map;
    game.entity(map).remove::<NavMap>();
    game.run_frames(3);
    game.entity(map).insert(NavMap::default());
    assert_becomes(&mut game, "#3./..#");
    game.entity(map).insert(TilemapSize::new(4, 1));
    assert_becomes(&mut game, "#3..");
}

#[test]
fn a_bad_tile_is_refused_and_the_rest_are_followed() {
    let (mut game, tiles) = with_tilemap("3..");
    game.update();
    let map = TilemapId(game.map);
    game.entity(tiles[0]).insert(Terrain::cost(f32::NAN));
    game.spawn((TilePos::new(u32::MAX, 9), map, Terrain::WALL));
    game.entity(tiles[1]).insert(Terrain::WALL);
    assert_becomes(&mut game, "3#.");
}

#[test]
fn a_tilemap_that_cannot_be_followed_fails_its_orders() {
    let spoilers: [fn(EntityWorldMut); 4] = [
        |mut map| _ = map.insert(TilemapSize::new(0, 3)),
        |mut map| _ = map.insert(TilemapSize::new(5000, 1)),
        |mut map| _ = map.insert(TilemapGridSize::new(0.0, 0.0)),
        |mut map| _ = map.insert(TilemapType::Hexagon(HexCoordSystem::Row)),
    ];
    for spoil in spoilers {
        let (mut game, _) = with_tilemap("...");
        let (agent, map) = (game.send(), game.map);
        spoil(game.entity(map));
        game.update();
        assert_eq!(game.endings(agent), [Ended::Failed(PathError::InvalidMap)]);
    }
}

#[test]
fn agents_cross_a_tilemap_under_any_anchor_and_transform() {
    use TilemapAnchor as A;
    let anchors =
        [A::None, A::Center, A::BottomLeft, A::BottomCenter, A::BottomRight, A::CenterLeft]
            .into_iter()
            .chain([
                A::CenterRight,
                A::TopLeft,
                A::TopCenter,
                A::TopRight,
                A::Custom(vec2(0.2, -0.7)),
            ]);
    let turned = |angle, scale| {
        Transform::from_xyz(300.0, -70.0, 2.0)
            .with_rotation(Quat::from_rotation_z(angle))
            .with_scale(scale)
    };
    let (root, own, cart) = (
        turned(0.4, vec3(2.0, -0.5, 1.0)),
        turned(2.0, Vec3::splat(1.5)),
        turned(-1.0, vec3(3.0, 1.0, 2.0)),
    );
    let drawing = "..#../..#../.....";
    for anchor in anchors {
        let (mut game, _) = with_tilemap(drawing);
        let (map, parent, carrier) = (game.map, game.spawn(root), game.spawn(cart));
        game.entity(map).insert((anchor, own, ChildOf(parent)));
        let centre = |x, y| {
            let size = size_of(drawing).into();
            let local = TilePos::new(x, y).center_in_world(
                &size,
                &PITCH,
                &TILE_SIZE,
                &TilemapType::Square,
                &anchor,
            );
            root.transform_point(own.transform_point(local.extend(0.0))).xy()
        };
        let start =
            cart.compute_affine().inverse().transform_point3(centre(0, 0).extend(0.0)).with_z(5.0);
        let agent =
            game.spawn((Agent::default(), Transform::from_translation(start), ChildOf(carrier)));
        game.order(agent, centre(4, 0));

        let trail: Vec<_> = game
            .walk(agent)
            .iter()
            .map(|local| cart.transform_point(local.extend(5.0)).xy())
            .collect();
        let nav_map = game.get::<NavMap>(map);
        assert!(
            trail.iter().all(|&point| game.grid().is_open(nav_map.world_to_tile(point).unwrap()))
        );
        assert!(trail.last().unwrap().abs_diff_eq(centre(4, 0), 0.01), "{anchor:?}");
        assert!(nav_map.tile_to_world(ivec2(3, 2)).unwrap().abs_diff_eq(centre(3, 2), 0.01));
        assert_eq!(
            (game.get::<Transform>(agent).translation.z, game.queue().totals().submitted),
            (5.0, 1)
        );
    }
}
