//! Tilemaps that join a map after it has formed are read under the budget.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::*;
use rand::prelude::*;

use crate::chunks::*;
use crate::game::*;

const UNITS: u64 = 600;

/// One chunk has formed the map, and there is little budget for more.
fn formed() -> Game {
    let mut game = Game::of_chunks();
    game.set_budget(Budget::work(UNITS));
    game.chunk(0, 0);
    game.update();
    game.assert_has_land(0, 0);
    game
}

fn tagged(game: &mut Game) -> usize {
    game.world_mut().query::<&Terrain>().iter(game.world()).count()
}

#[test]
fn a_join_is_spread_over_frames_and_no_tile_shows_before_all_of_its_layers() {
    let mut game = formed();
    let fence = |tile: IVec2| tile.y % 8 == 5;
    for x in 1..4 {
        game.chunk(x, 0);
        game.layer(ivec2(x, 0), |it| if fence(it) { '#' } else { ' ' });
    }
    let mut frames = 0;
    while frames == 0 || game.nav().is_loading() {
        let before = tagged(&mut game);
        game.update();
        frames += 1;
        assert!(tagged(&mut game) - before < UNITS as usize);
        assert!(game.queue().planning_work() < 2 * UNITS);
        for tile in (1..4).flat_map(|x| tiles_of(ivec2(x, 0))) {
            let whole = terrain_of(if fence(tile) { '#' } else { land(tile) });
            assert!(game.grid().get(tile).is_none_or(|it| it == whole), "at {tile}");
        }
    }
    assert!((8..30).contains(&frames), "{frames}");
    assert!((1..4).flat_map(|x| tiles_of(ivec2(x, 0))).all(|it| game.grid().is_loaded(it)));
}

#[test]
fn ground_still_comes_while_planning_is_paused() {
    for budget in [Budget::work(0), Budget::time(default())] {
        let mut game = formed();
        game.set_budget(budget);
        game.chunk(-1, 0);
        assert!(game.finish_loading() > 1);
        game.assert_has_land(-1, 0);
    }
}

#[test]
fn edits_are_not_held_up_by_a_join_nor_lost_in_one() {
    let mut game = formed();
    game.chunk(1, 0);
    game.update();
    let mut tiles = game.world_mut().query::<(&TilePos, &mut TileTextureIndex)>();
    for (_, mut texture) in tiles.iter_mut(game.world_mut()).filter(|it| it.0.x == 0) {
        *texture = texture_of('#');
    }
    game.update();
    assert!(game.nav().is_loading() && (0..SIDE).all(|y| !game.grid().is_open(ivec2(0, y))));
    game.finish_loading();
    assert!((0..SIDE).all(|y| game.grid().get(ivec2(SIDE, y)) == Some(terrain_of('#'))));
}

#[test]
fn orders_and_requests_wait_for_ground_that_is_on_its_way() {
    let mut game = formed();
    game.chunk(2, 0);
    game.finish_loading();
    let (found, failed) = (game.record::<RouteFound>(), game.record::<RouteFailed>());
    game.chunk(1, 0);
    let [west, new, east] = [4, 44, 84].map(|x| middle(ivec2(x, 4)));
    let trips = [(west, new), (new, west), (west, east)];
    let mut agents = Vec::new();
    for (row, (from, to)) in (0..).zip(trips) {
        let [from, to] = [from, to].map(|it| it + Vec2::Y * 8.0 * row as f32);
        let order = Destination::point(to + Vec2::Y * 4.0).or_nearest();
        agents.push(game.send_from(from, default(), to));
        agents.push(game.send_from(from + Vec2::Y * 4.0, default(), order));
        game.spawn(RouteRequest::new(from, to));
    }
    let hopeless = game.send_from(middle(ivec2(0, 0)), default(), vec2(-50.0, 0.0));
    game.run_frames(1500);
    game.assert_all_arrived(&agents);
    assert_eq!((found().len(), failed().len()), (3, 0));
    assert_eq!(game.endings(hopeless), [Ended::Failed(PathError::GoalOutside)]);
}

#[test]
fn a_hopeless_order_ends_though_the_map_never_stops_loading() {
    let mut game = formed();
    let failed = game.record::<RouteFailed>();
    let agent = game.send_from(Vec2::ONE, default(), vec2(-50.0, 0.0));
    game.spawn(RouteRequest::new(Vec2::ONE, vec2(-50.0, 0.0)));
    for x in 1..30 {
        game.chunk(x, 0);
        game.run_frames(2);
        assert!(game.nav().is_loading());
    }
    assert_eq!(game.endings(agent), [Ended::Failed(PathError::GoalOutside)]);
    assert_eq!(failed().len(), 1);
}

#[test]
fn joins_are_read_alike_whatever_the_order_of_entities() {
    let run = |seed| {
        let (mut game, mut rng) = (formed(), StdRng::seed_from_u64(seed));
        let mut spare = Vec::from_iter((0..3000).map(|_| game.spawn(())));
        spare.shuffle(&mut rng);
        spare.into_iter().for_each(|it| game.entity(it).despawn());
        let mut layers = [(1, false), (1, true), (-1, false), (-1, true), (2, false)];
        layers.shuffle(&mut rng);
        for (x, is_sparse) in layers {
            game.layer(ivec2(x, 0), |it| if is_sparse && it.y % 3 > 0 { ' ' } else { land(it) });
        }
        let agent = game.send_from(vec2(0.5, 0.5), default(), vec2(80.5, 20.5));
        let frame = |_| {
            game.update();
            let all = (-1..3).flat_map(|x| tiles_of(ivec2(x, 0)));
            let loaded = all.filter(|&it| game.grid().is_loaded(it)).count();
            (loaded, game.queue().planning_work(), game.position(agent))
        };
        Vec::from_iter((0..120).map(frame))
    };
    let first = run(0);
    assert!(first[119].0 == 4096 && first[119].2.x > 1.0, "{:?}", first[119]);
    assert!((1..5).all(|seed| run(seed) == first));
}

#[test]
fn memory_stays_level_over_a_thousand_joins() {
    let mut game = Game::of_chunks();
    game.keep_to_this_thread();
    let mut window = Vec::from_iter((0..3).map(|x| game.chunk(x, 0)));
    let mut stream = |columns: std::ops::Range<i32>| {
        let held = allocation_counter::measure(|| {
            for x in columns {
                game.entity(window.remove(0)).despawn();
                window.push(game.chunk(x, 0));
                game.run_frames(3);
            }
        });
        held.bytes_current
    };
    let (early, late) = (stream(3..200), stream(200..1200));
    assert!(early > 0 && late < 50_000, "{early}, then {late}");
}

#[test]
fn after_any_joins_leaves_and_edits_the_grid_is_what_the_tiles_say() {
    for seed in 0..12 {
        let (mut game, mut rng) = (Game::without_map(default()), StdRng::seed_from_u64(seed));
        let needs_tiles = seed % 2 == 1;
        let map = if needs_tiles { NavMap::default().only_on_tiles() } else { NavMap::default() };
        game.map = game.spawn(map);
        game.set_budget(Budget::work(rng.random_range(0..3000)));
        // One that never moves keeps the others from being taken for a world that is recentred.
        game.chunk(-2, 0);
        let mut layers = Vec::new();
        for _ in 0..150 {
            meddle(&mut game, &mut layers, &mut rng);
            game.update();
            let (expected, is_whole) = (model(&mut game, needs_tiles), !game.nav().is_loading());
            for tile in (0..9).flat_map(|i| tiles_of(ivec2(i % 3 - 1, i / 3 - 1))) {
                let found = game.grid().get(tile);
                if found.is_some() || is_whole {
                    assert_eq!(
                        found,
                        expected.get(&tile).map(|&it| terrain_of(it)),
                        "{seed}: {tile}"
                    );
                }
            }
        }
    }
}

fn meddle(game: &mut Game, layers: &mut Vec<Entity>, rng: &mut StdRng) {
    let chunk = ivec2(rng.random_range(-1..2), rng.random_range(-1..2));
    let Some(&layer) = layers.choose(rng).filter(|_| rng.random_bool(0.85)) else {
        let gaps = rng.random_range(2..40);
        let letter = |it: IVec2| if (it.x * 7 + it.y) % gaps == 0 { ' ' } else { land(it + gaps) };
        return layers.push(game.layer(chunk, letter));
    };
    let tile = game.world().get::<Children>(layer).and_then(|it| it.choose(rng).copied()).unwrap();
    match rng.random_range(0..9) {
        0 => {
            layers.retain(|&it| it != layer);
            game.entity(layer).despawn();
        }
        1 => _ = game.entity(layer).insert(at((chunk * SIDE).as_vec2())),
        2 => game.entity(tile).despawn(),
        3 => _ = game.entity(tile).insert(TileTextureIndex(rng.random_range(0..3))),
        4 => _ = game.entity(tile).insert(TilePos::new(rng.random_range(0..32), 3)),
        5 => {
            let other = *layers.choose(rng).unwrap();
            game.entity(tile).insert(ChildOf(other)).get_mut::<TilemapId>().unwrap().0 = other;
        }
        6 => _ = game.entity(layer).remove::<TerrainTable>(),
        7 => _ = game.entity(layer).insert(table()),
        _ => _ = game.entity(tile).remove::<TilePos>(),
    }
}

/// The letter of every tile that has ground.
fn model(game: &mut Game, needs_tiles: bool) -> HashMap<IVec2, char> {
    let (world, mut letters) = (game.world_mut(), HashMap::new());
    let mut tilemaps = world.query_filtered::<(&Transform, Has<TerrainTable>), With<TilemapSize>>();
    let corner = |it: &Transform| it.translation.xy().as_ivec2();
    for (place, _) in tilemaps.iter(world).filter(|_| !needs_tiles) {
        letters.extend(tiles_of(corner(place) / SIDE).map(|it| (it, '.')));
    }
    let mut tiles = world.query::<(&TilePos, &TilemapId, &TileTextureIndex)>();
    for (position, tilemap, texture) in tiles.iter(world) {
        let (place, has_table) = tilemaps.get(world, tilemap.0).unwrap();
        let own = if has_table { ['.', '#', '3'][texture.0 as usize] } else { '.' };
        let letter = letters.entry(corner(place) + UVec2::from(position).as_ivec2()).or_insert('.');
        *letter = std::cmp::max_by_key(*letter, own, |&it| ".3#".find(it));
    }
    letters
}
