//! Layers as level editors' crates spawn them. The workspace's `editors` test has the crates themselves.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::*;
use rand::prelude::*;

use crate::chunks::*;
use crate::game::*;
use crate::shapes::{ANCHORS, KINDS, PITCH};

const LEVEL: &str = "....#...../....#...../....#...../....#...../....#...../....#.....";

#[test]
fn a_layer_of_tall_or_offset_art_adds_no_ground() {
    let offsets =
        [Vec2::ZERO, vec2(0.0, 6.0), vec2(-10.0, -6.0), vec2(20.0, 12.0), vec2(0.0, -13.0)];
    for (kind, anchor) in KINDS.into_iter().flat_map(|kind| ANCHORS.map(|anchor| (kind, anchor))) {
        for (offset, is_art_first) in offsets.into_iter().zip([true, false].into_iter().cycle()) {
            let mut game = Game::of_chunks();
            let (map, tall) = (game.map, TilemapTileSize::new(PITCH.x, 4.0 * PITCH.y));
            game.tilemap(kind, &field(10, 6), (ChildOf(map), anchor, tall, at(offset)));
            if is_art_first {
                game.update();
            }
            let flat = TilemapTileSize::new(PITCH.x, PITCH.y);
            let walls = game.tilemap(kind, LEVEL, (ChildOf(map), anchor, flat));
            game.update();

            let (nav, case) = (game.nav(), format!("{kind:?}, {anchor:?}, {offset}"));
            let near = block(game.grid().min_tile(), game.grid().size().as_ivec2());
            let loaded = near.filter(|it| game.grid().is_loaded(it.floor().as_ivec2()));
            assert_eq!(loaded.count(), 60, "{case}");
            for (position, _, terrain) in tiles(LEVEL) {
                let centre = game.centre(walls, position.x as u32, position.y as u32);
                let tile = nav.world_to_tile(centre).expect(&case);
                assert!(nav.tile_to_world(tile).unwrap().abs_diff_eq(centre, 0.01), "{case}");
                assert_eq!(game.grid().get(tile), Some(terrain.into()), "{case}");
            }
        }
    }
}

#[test]
fn tall_walls_stand_on_their_own_tiles_and_so_do_those_half_a_tile_off() {
    let half = Vec2::from(PITCH) / 2.0;
    for (anchor, offset) in ANCHORS.into_iter().zip([Vec2::ZERO, half, -half].into_iter().cycle()) {
        let mut game = Game::of_chunks();
        let (map, kind) = (game.map, TilemapType::Square);
        let [flat, tall] = [1.0, 3.0].map(|it| TilemapTileSize::new(PITCH.x, it * PITCH.y));
        game.tilemap(kind, LEVEL, (ChildOf(map), anchor, tall, at(offset)));
        game.tilemap(kind, &field(10, 6), (ChildOf(map), anchor, flat));
        game.update();
        assert_eq!(game.walls_of(map), LEVEL, "{anchor:?}");
    }
}

/// Spawns a layer under the map, with a tile for each letter that is not open ground.
fn layer(game: &mut Game, drawing: &str, pitch: f32, place: Transform) -> Entity {
    let map = game.map;
    game.tilemap(
        TilemapType::Square,
        drawing,
        (shape(size_of(drawing), pitch), ChildOf(map), place),
    )
}

#[test]
fn layers_of_several_pitches_give_one_result_that_has_every_wall() {
    let layers = [
        (".#./...", 16.0),
        ("3...../....../....../.....3", 8.0),
        ("#", 12.0),
        ("../..", 24.0),
        (&field(12, 8), 4.0),
    ];
    for seed in 0..16 {
        let (mut game, mut rng, mut layers) =
            (Game::of_chunks(), StdRng::seed_from_u64(seed), layers);
        layers.shuffle(&mut rng);
        for (drawing, pitch) in layers {
            let place = if pitch == 12.0 { vec2(1.0, 19.0) } else { Vec2::ZERO };
            layer(&mut game, drawing, pitch, at(place));
            if seed >= 8 && rng.random_bool(0.5) {
                game.update();
            }
        }
        game.finish_loading();
        assert_eq!(game.walls_of(game.map), "..##../..##../##..../##....", "{layers:?}");
        assert_eq!(game.nav().terrain_at(vec2(44.0, 28.0)), Some(Terrain::cost(3.0)));
        assert_eq!(game.nav().tile_to_world(IVec2::ZERO), Some(Vec2::splat(4.0)));
    }
}

#[test]
fn finer_and_mirrored_layers_keep_their_walls_on_a_tilemaps_own_map_through_edits() {
    let mut game = Game::without_map(default());
    let own = (shape(uvec2(4, 2), 16.0), NavMap::default());
    game.map = game.tilemap(TilemapType::Square, &field(4, 2), own);
    let fine = layer(&mut game, "...#..../......../......../........", 8.0, default());
    let mirror = at(vec2(64.0, 0.0)).with_scale(vec3(-1.0, 1.0, 1.0));
    let mirrored = layer(&mut game, "..../#...", 16.0, mirror);
    let coarse = layer(&mut game, ".3", 32.0, default());
    game.update();
    assert_eq!(game.walls_of(game.map), ".#../...#");

    let [wall, mud] = [fine, coarse].map(|it| game.get::<Children>(it)[0]);
    game.entity(wall).insert(TilePos::new(0, 2));
    game.entity(mirrored).despawn();
    game.update();
    assert_eq!(game.walls_of(game.map), "..../#...");
    game.entity(mud).insert(Terrain::WALL);
    game.update();
    assert_eq!(game.walls_of(game.map), "..##/#.##");
}

#[test]
fn a_level_that_is_tagged_in_update_has_its_walls_from_the_first_fixed_tick() {
    #[derive(Resource)]
    struct Due(Entity, i32);

    let spawn = |due: If<Res<Due>>, mut commands: Commands| {
        let (Due(map, x), size) = (&**due, uvec2(4, 1));
        let place = at(vec2(*x as f32, 0.0));
        let tilemap = commands.spawn((shape(size, 1.0), ChildOf(*map), place)).id();
        commands.spawn((TilePos::new(1, 0), TilemapId(tilemap)));
        commands.remove_resource::<Due>();
    };
    let tag = |tiles: Query<Entity, Added<TilePos>>, mut commands: Commands| {
        tiles.iter().for_each(|tile| _ = commands.entity(tile).insert(Terrain::WALL));
    };
    let mut game = Game::without_map(PathfindingPlugin::default().in_schedule(FixedUpdate));
    game.add_systems(PreUpdate, spawn).add_systems(Update, tag);
    game.set_frame_time(0.25);
    let map = game.spawn(NavMap::default());
    // The first forms the map, and the second joins it.
    for x in [0, 4] {
        game.insert_resource(Due(map, x));
        let [start, goal] = [0, 3].map(|it| middle(ivec2(x + it, 0)));
        let agent = game.send_from(start, Agent::default().with_speed(20.0), goal);
        assert!(game.walk(agent).iter().all(|&it| it == start));
        assert_eq!(game.endings(agent), [Ended::Failed(PathError::Unreachable)]);
    }
}

#[test]
fn a_tilemap_that_a_fixed_tick_spawns_is_read_on_that_tick() {
    let mut game = Game::without_map(PathfindingPlugin::default().in_schedule(FixedUpdate));
    let spawn =
        |mut commands: Commands| _ = commands.spawn((shape(UVec2::ONE, 1.0), NavMap::default()));
    game.add_systems(FixedPreUpdate, spawn.run_if(run_once)).update();
    let mut maps = game.world_mut().query::<&NavMap>();
    assert!(maps.single(game.world()).unwrap().grid().is_some());
}

#[test]
fn a_map_can_have_ground_only_where_it_has_tiles() {
    let mut game = Game::without_map(default());
    game.map = game.spawn(NavMap::default().only_on_tiles());
    let (map, tilemap) = (game.map, layer(&mut game, &field(5, 3), 1.0, default()));
    let shore = tiles("..~../..~../.....").filter(|it| it.1 == '.').map(|it| it.0.as_uvec2());
    let shore = Vec::from_iter(shore.map(|it| game.spawn((TilePos::from(it), TilemapId(tilemap)))));
    let agent = game.send_from(vec2(0.5, 0.5), default(), vec2(4.5, 0.5));
    assert!(game.walk(agent).iter().any(|it| it.y > 2.0));
    game.assert_all_arrived(&[agent]);
    assert_eq!(game.nav().world_to_tile(vec2(2.5, 0.5)), None);

    game.entity(shore[10]).despawn();
    game.entity(shore[1]).insert(TilePos::new(2, 0));
    game.entity(shore[4]).insert(Terrain::WALL);
    game.update();
    assert_eq!(game.walls_of(map), ".#.../#.#../..#..");
    game.entity(shore[4]).remove::<Terrain>();
    game.entity(shore[5]).remove::<TilemapId>();
    game.spawn((TilePos::new(2, 2), TilemapId(tilemap)));
    game.update();
    assert_eq!(game.walls_of(map), ".#.../.##../.....");

    game.entity(map).insert(NavMap::default());
    game.update();
    assert_eq!(game.walls_of(map), field(5, 3));
}
