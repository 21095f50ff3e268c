//! Following a bevy_ecs_tilemap map.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::*;

use crate::game::*;
use crate::shapes::{PITCH, TILE_SIZE};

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
        |mut map| _ = map.insert(NavMap::for_tilemap(Topology::HEX)),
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
fn a_table_follows_textures_and_leaves_a_tiles_own_terrain_alone() {
    let (mut game, tiles) = with_tilemap("...7");
    for (&tile, texture) in tiles.iter().zip([0, 1, 2, 1]) {
        game.entity(tile).insert(TileTextureIndex(texture));
    }
    let map = game.map;
    game.entity(map).insert(TerrainTable::new([(1, Terrain::WALL), (2, Terrain::cost(3.0))]));
    assert_becomes(&mut game, ".#37");
    game.entity(tiles[0]).insert(TileTextureIndex(2));
    game.entity(tiles[1]).insert(TileTextureIndex(9));
    game.entity(tiles[2]).despawn();
    assert_becomes(&mut game, "3..7");
    game.entity(map).insert(TerrainTable::all(Terrain::WALL));
    assert_becomes(&mut game, "##.7");
    game.entity(tiles[0]).insert((Terrain::cost(5.0), TileTextureIndex(4)));
    assert_becomes(&mut game, "5#.7");
    game.entity(tiles[0]).remove::<Terrain>();
    assert_becomes(&mut game, "##.7");
    game.entity(map).remove::<TerrainTable>();
    assert_becomes(&mut game, "...7");
}

#[test]
fn a_table_takes_over_a_tile_that_has_only_ever_had_its_own_terrain() {
    let (mut game, tiles) = with_tilemap("73");
    let map = game.map;
    game.entity(map).insert(TerrainTable::new([(1, Terrain::WALL)]));
    game.entity(tiles[0]).insert(TileTextureIndex(1));
    game.entity(tiles[1]).insert(TileTextureIndex(0));
    assert_becomes(&mut game, "73");
    game.entity(tiles[1]).insert(TileTextureIndex(1));
    assert_becomes(&mut game, "73");
    tiles.iter().for_each(|&tile| _ = game.entity(tile).remove::<Terrain>());
    assert_becomes(&mut game, "##");
}

#[test]
fn a_change_to_any_one_of_many_tiles_is_seen_however_bevy_stores_them() {
    /// With one of these registered, Bevy lends no query its tables whole.
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Shelved;

    for has_sparse_filter in [false, true] {
        let mut app = App::new();
        if has_sparse_filter {
            app.register_disabling_component::<Shelved>();
        }
        app.add_plugins(PathfindingPlugin::default());
        let shape = (TilemapSize::new(600, 1), PITCH, TILE_SIZE, TilemapType::Square);
        let table = TerrainTable::new([(1, Terrain::WALL)]).otherwise(Terrain::cost(2.0));
        let map = app.world_mut().spawn((shape, table, NavMap::default())).id();
        let tile = |x| (TilePos::new(x, 0), TilemapId(map), TileTextureIndex(0));
        let tiles = Vec::from_iter(app.world_mut().spawn_batch((0..600).map(tile)));
        app.world_mut().entity_mut(tiles[7]).insert(Disabled);
        app.update();

        for (x, &tile) in (0..).zip(&tiles) {
            app.world_mut().entity_mut(tile).insert(TileTextureIndex(1));
            app.update();
            let grid = app.world().get::<NavMap>(map).and_then(NavMap::grid).unwrap();
            assert_eq!(grid.get(ivec2(x, 0)), Some(Terrain::WALL.into()), "at {x}");
        }
    }
}

#[test]
fn a_tile_that_is_stripped_of_its_bundle_or_part_of_it_loses_its_wall() {
    let (mut game, tiles) = with_tilemap("####");
    game.update();
    game.entity(tiles[0]).remove::<TileBundle>();
    assert_becomes(&mut game, ".###");
    let map = TilemapId(game.map);
    game.entity(tiles[1]).remove::<TilePos>();
    game.entity(tiles[2]).remove::<TilemapId>();
    game.entity(tiles[0]).insert((TilePos::new(0, 0), map));
    assert_becomes(&mut game, "#..#");
}

#[test]
fn a_tile_that_loses_its_texture_loses_the_terrain_that_a_table_gave_it() {
    let (mut game, tiles) = with_tilemap(".3");
    let map = game.map;
    game.entity(map).insert(TerrainTable::all(Terrain::WALL));
    tiles.iter().for_each(|&tile| _ = game.entity(tile).insert(TileTextureIndex(0)));
    assert_becomes(&mut game, "#3");
    tiles.iter().for_each(|&tile| _ = game.entity(tile).remove::<TileTextureIndex>());
    assert_becomes(&mut game, ".3");
}

#[test]
fn changes_to_a_disabled_tilemap_and_its_disabled_tiles_are_not_lost() {
    for disable in DISABLERS {
        let (mut game, tiles) = with_tilemap("#3..");
        let all = [&tiles[..], &[game.map]].concat();
        game.update();
        all.iter().for_each(|&it| disable(&mut game, it));
        game.update();
        game.entity(tiles[0]).remove::<Terrain>();
        game.entity(tiles[1]).insert(TilePos::new(2, 0));
        game.entity(tiles[3]).insert(Terrain::WALL);
        game.run_frames(3);
        all.iter().for_each(|&it| game.enable(it));
        assert_becomes(&mut game, "..3#");
    }
}

#[test]
fn an_open_tile_that_is_handed_to_a_tilemap_where_it_is_a_wall_is_seen_at_once() {
    let tables = [Some(TerrainTable::new([(2, Terrain::WALL)])), None];
    for (other_table, is_despawned) in tables.iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut game, _) = with_tilemap("..");
        let (map, other) = (game.map, game.spawn(()));
        game.entity(map).insert(TerrainTable::new([(1, Terrain::WALL)]));
        other_table.iter().for_each(|it| _ = game.entity(other).insert(it.clone()));
        game.run_frames(2);
        let moved = game.spawn((TilePos::new(0, 0), TileTextureIndex(1), TilemapId(other)));
        game.run_frames(2);
        if is_despawned {
            game.entity(other).despawn();
        }
        game.run_frames(2);
        game.entity(moved).get_mut::<TilemapId>().unwrap().0 = map;
        assert_becomes(&mut game, "#.");
    }
}

#[test]
fn a_tile_that_gets_its_tilemap_after_its_texture_is_seen_at_once() {
    let (mut game, _) = with_tilemap("..");
    let map = game.map;
    game.entity(map).insert(TerrainTable::new([(1, Terrain::WALL)]));
    let tile = game.spawn((TilePos::new(1, 0), TileTextureIndex(1)));
    game.run_frames(3);
    game.entity(tile).insert(TilemapId(map));
    assert_becomes(&mut game, ".#");
}
