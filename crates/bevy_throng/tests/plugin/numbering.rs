//! Tile numbers are permanent, whichever chunks come and go, and wherever the world is moved.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::*;

use crate::chunks::*;
use crate::game::*;
use crate::shapes::{ANCHORS, KINDS};

#[test]
fn numbers_do_not_depend_on_which_chunk_came_first() {
    for (kind, anchor) in KINDS.into_iter().flat_map(|kind| ANCHORS.map(|anchor| (kind, anchor))) {
        let numbers = [[0, 1, 2], [1, 2, 0], [2, 0, 1]].map(|order| {
            let mut game = Game::of_chunks();
            let (map, ruler) = (game.map, game.tilemap(kind, &field(40, 40), ()));
            game.entity(map).insert(at(vec2(333.0, -71.0)).with_scale(Vec3::splat(2.0)));
            let places = [Vec2::ZERO, game.centre(ruler, 4, 0), -game.centre(ruler, 20, 36)];
            let mut numbers = [None; 3];
            for it in order {
                let chunk =
                    game.tilemap(kind, &field(4, 4), (ChildOf(map), anchor, at(places[it])));
                game.update();
                numbers[it] = game.nav().tile_of(chunk, TilePos::new(0, 0));
            }
            numbers
        });
        assert_eq!(numbers, [numbers[0]; 3], "{kind:?}, {anchor:?}");
        assert_eq!(numbers[0][0], Some(IVec2::ZERO), "{kind:?}, {anchor:?}");
    }
}

#[test]
fn a_lone_tilemap_keeps_its_positions_on_the_maps_entity_or_under_it() {
    for anchor in ANCHORS {
        let mut game = Game::of_chunks();
        let (parent, far) = (game.map, at(vec2(5e4, -777.0)));
        game.entity(parent).insert(far);
        let own = game.tilemap(TilemapType::Square, &field(7, 4), (NavMap::default(), anchor, far));
        // A level is followed by one of another size, and each is then moved.
        for size in [7, 12] {
            let child =
                game.tilemap(TilemapType::Square, &field(size, 4), (ChildOf(parent), anchor));
            game.update();
            game.entity(child).insert(at(vec2(-100.0, 35.0)));
            game.update();
            for (map, tilemap) in [(own, own), (parent, child)] {
                let map = game.get::<NavMap>(map);
                assert_eq!(
                    map.tile_of(tilemap, TilePos::new(5, 2)),
                    Some(ivec2(5, 2)),
                    "{anchor:?}"
                );
            }
            game.entity(child).despawn();
        }
    }
}

#[test]
fn marks_edits_buildings_and_links_outlast_a_window_that_moves() {
    let mut game = Game::of_chunks();
    let mut window = Vec::from_iter((-1..2).map(|x| game.chunk(x, -1)));
    game.update();
    let (edit, mark, hut) = (ivec2(40, -4), ivec2(44, -8), ivec2(48, -12));
    game.set(edit, Terrain::cost(7.0));
    let zone = game.spawn(Zone::forbidding([mark]));
    game.spawn((Footprint::new(1, 1), at(middle(hut))));
    // This one stands on ground that has yet to come.
    game.spawn((Footprint::new(1, 1), at(middle(ivec2(100, -4)))));
    game.spawn(Link::two_way(middle(ivec2(-20, -4)), middle(ivec2(60, -4))));
    game.update();

    for x in 2..4 {
        game.entity(window.remove(0)).despawn();
        window.push(game.chunk(x, -1));
        game.finish_loading();
        assert_eq!(game.nav().world_to_tile(middle(mark)), Some(mark));
        assert_eq!(game.get::<Zone>(zone).extra_cost(mark), None);
        assert_eq!(game.grid().get(edit), Some(Terrain::cost(7.0).into()));
        assert!(!game.grid().is_open(hut));
    }
    assert_eq!((game.grid().min_tile(), game.grid().size()), (ivec2(32, -32), uvec2(96, 32)));
    assert!(!game.grid().is_open(ivec2(100, -4)) && game.grid().is_open(ivec2(101, -4)));

    game.chunk(-1, -1);
    let agent = game.send_from(middle(ivec2(56, -4)), default(), middle(ivec2(-24, -4)));
    game.walk(agent);
    game.assert_all_arrived(&[agent]);
}

#[test]
fn a_layer_that_comes_and_goes_changes_only_its_own_tiles() {
    let mut game = Game::of_chunks();
    game.chunk(0, 0);
    game.update();
    game.set(ivec2(4, 4), Terrain::GAP);
    game.set_budget(Budget::work(10));
    let fence = game.layer(IVec2::ZERO, |it| if it.x == 8 { '#' } else { '.' });
    game.update();
    assert!((0..SIDE).all(|y| !game.grid().is_open(ivec2(8, y))));
    game.finish_loading();
    game.entity(fence).despawn();
    game.update();
    assert_eq!(game.grid().get(ivec2(4, 4)), Some(Terrain::GAP.into()));
    game.set(ivec2(4, 4), Terrain::OPEN);
    game.assert_has_land(0, 0);
}

#[test]
fn a_chunk_that_is_used_again_somewhere_else_renumbers_nothing() {
    let mut game = Game::of_chunks();
    let chunks = [0, 1, 2].map(|x| game.chunk(x, 0));
    game.update();
    // The land repeats every three chunks.
    for (x, chunk) in [(3, chunks[0]), (4, chunks[1])] {
        game.entity(chunk).insert(at(vec2((x * SIDE) as f32, 0.0)));
    }
    game.finish_loading();
    assert_eq!(game.grid().min_tile(), ivec2(64, 0));
    (2..5).for_each(|x| game.assert_has_land(x, 0));
}

/// Walks across two chunks that start at this one, and moves the world back by `shift` on the way.
/// Returns the trail, as it would be with the first chunk at the origin.
fn recentred_walk(first: IVec2, shift: Vec2, moves_chunks: bool) -> Vec<Vec2> {
    let mut game = Game::of_chunks();
    let (map, corner) = (game.map, first * SIDE);
    game.entity(map).insert(at(-corner.as_vec2()));
    let chunks = [0, 1].map(|x| game.layer(first + ivec2(x, 0), |it| land(it - corner)));
    game.spawn((Footprint::new(1, 3), at(vec2(20.5, 12.5)), ChildOf(chunks[0])));
    assert!(game.holds_within(60.0, |it| it.nav().is_prepared()));
    let agent = game.send_from(vec2(0.5, 12.5), default(), vec2(60.3, 12.7));
    let mut trail = Vec::new();
    for _ in 0..90 {
        game.update();
        trail.push(game.position(agent));
    }

    let revision = game.grid().revision();
    for &moved in
        [agent].iter().chain(if moves_chunks { &chunks[..] } else { std::slice::from_ref(&map) })
    {
        game.entity(moved).get_mut::<Transform>().unwrap().translation -= shift.extend(0.0);
    }
    game.update();
    assert!(game.nav().is_prepared() && game.grid().revision() == revision);
    assert_eq!(game.nav().world_to_tile(vec2(5.5, 7.5) - shift), Some(corner + ivec2(5, 7)));
    assert!(!game.grid().is_open(corner + ivec2(20, 13)));
    trail.extend(game.walk(agent).iter().map(|it| it + shift));
    game.assert_all_arrived(&[agent]);
    assert_eq!(game.queue().totals().submitted, 1);
    trail
}

#[test]
fn a_world_that_is_recentred_loses_no_precision_route_or_table() {
    let expected = recentred_walk(IVec2::ZERO, Vec2::ZERO, false);
    for first in [IVec2::ZERO, ivec2(31_250, -31_250), ivec2(-31_250, 128)] {
        for moves_chunks in [false, true] {
            let trail = recentred_walk(first, vec2(32.0, -64.0), moves_chunks);
            assert!(trail.len().abs_diff(expected.len()) <= 1, "{first}");
            let mut pairs = trail.iter().zip(&expected);
            assert!(pairs.all(|(a, b)| a.distance(*b) < 0.005), "{first}, {moves_chunks}");
        }
    }
}

#[test]
fn a_walker_keeps_its_way_while_a_recentred_window_goes_on_for_thousands_of_tiles() {
    let mut game = Game::of_chunks();
    let map = game.map;
    let mut window = Vec::from_iter((0..3).map(|x| game.chunk(x, 0)));
    game.set_frame_time(0.25);
    let agent = game.spawn((Agent::default().with_speed(32.0), at(vec2(32.5, 4.5))));
    for x in 3..300 {
        game.order(agent, vec2(64.5, 4.5));
        game.update();
        game.entity(window.remove(0)).despawn();
        window.push(game.chunk(x, 0));
        for moved in [map, agent] {
            game.entity(moved).get_mut::<Transform>().unwrap().translation.x -= SIDE as f32;
        }
        assert!(game.walk(agent).iter().all(|it| (it.y - 4.5).abs() < 0.005), "at {x}");
        assert!(game.position(agent).abs_diff_eq(vec2(32.5, 4.5), 0.005), "at {x}");
        game.finish_loading();
        assert_eq!(game.nav().world_to_tile(game.position(agent)), Some(ivec2((x - 1) * SIDE, 4)));
    }
    assert!(game.endings(agent).iter().all(|&it| it == Ended::There));
    assert_eq!(game.queue().totals().submitted, 297);
}

#[test]
fn ground_past_the_furthest_number_is_an_error_until_it_goes() {
    let mut game = Game::of_chunks();
    let far = game.chunk(40_000, 0);
    let agent = game.send_from(Vec2::ONE, default(), vec2(4.5, 4.5));
    game.update();
    assert_eq!(game.endings(agent), [Ended::Failed(PathError::InvalidMap)]);
    game.entity(far).despawn();
    game.chunk(0, 0);
    game.update();
    game.assert_has_land(0, 0);
}

#[cfg(feature = "serde")]
#[test]
fn a_saved_map_keeps_its_numbers_though_its_chunks_had_been_moved_under_it() {
    let mut game = Game::of_chunks();
    let chunks = [5, 6].map(|x| game.chunk(x, -2));
    game.update();
    for (x, chunk) in (0..).zip(chunks) {
        game.entity(chunk).insert(at(vec2((x * SIDE) as f32, 0.0)));
    }
    game.update();
    let saved = serde_json::to_string(game.nav()).unwrap();

    let mut loaded = Game::without_map(default());
    loaded.map = loaded.spawn(serde_json::from_str::<NavMap>(&saved).unwrap());
    loaded.layer(ivec2(1, 0), |it| land(it + ivec2(5, -2) * SIDE));
    loaded.update();
    loaded.assert_has_land(6, -2);
}

fn shift(game: &mut Game, entities: &[Entity], tiles: f32) {
    for &entity in entities {
        game.entity(entity).get_mut::<Transform>().unwrap().translation.x -= tiles;
    }
}

fn laid_links(game: &Game) -> Vec<[IVec2; 2]> {
    game.grid().links().filter_map(|(_, link)| link.ways().next()).collect()
}

#[test]
fn a_link_goes_with_its_map_while_it_waits_for_a_chunk_and_when_it_is_changed() {
    let (mut game, ends) = (Game::of_chunks(), [ivec2(1, 1), ivec2(69, 1)]);
    let (map, _) = (game.map, game.chunk(0, 0));
    let link = game.spawn(Link::two_way(middle(ends[0]), middle(ends[1])));
    game.update();
    shift(&mut game, &[map], 20.0);
    game.update();
    assert_eq!(game.nav().centre_of(ends[1]), Some(middle(ivec2(49, 1))));
    game.chunk(2, 0);
    game.finish_loading();
    assert_eq!(laid_links(&game), [ends]);

    shift(&mut game, &[map], 20.0);
    for _ in 0..2 {
        let dearer = game.get::<Link>(link).with_cost(2.0);
        game.entity(link).insert(dearer);
        game.update();
        assert_eq!(laid_links(&game), [ends]);
    }
    let [from, to] = ends.map(|it| middle(it - ivec2(40, 0)));
    assert_eq!(*game.get::<Link>(link), Link::two_way(from, to).with_cost(2.0));
}

#[test]
fn goals_and_links_go_with_a_map_that_is_moved_while_none_of_its_chunks_stays() {
    for frames_without in [0, 3] {
        let (mut game, ends) = (Game::of_chunks(), [ivec2(1, 21), ivec2(9, 21)]);
        let (map, chunks) = (game.map, [game.chunk(0, 0), game.chunk(1, 0)]);
        game.spawn(Link::two_way(middle(ends[0]), middle(ends[1])));
        let agent = game.send_from(middle(ivec2(1, 1)), default(), middle(ivec2(29, 1)));
        game.run_frames(10);
        chunks.into_iter().for_each(|it| game.entity(it).despawn());
        game.run_frames(frames_without);
        shift(&mut game, &[map, agent], 20.0);
        game.run_frames(frames_without);
        (0..2).for_each(|x| _ = game.chunk(x, 0));
        game.walk(agent);
        game.assert_all_arrived(&[agent]);
        assert_eq!((game.position(agent), laid_links(&game)), (middle(ivec2(9, 1)), vec![ends]));
    }
}

#[test]
fn an_agent_whose_ground_has_gone_waits_for_it_with_a_new_order_too() {
    for x in [33, 61] {
        let mut game = Game::of_chunks();
        let (_, east, home) = (game.chunk(0, 0), game.chunk(1, 0), middle(ivec2(x, 1)));
        let agent = game.spawn((Agent::default(), at(home)));
        game.run_frames(2);
        game.entity(east).despawn();
        game.run_frames(2);
        game.order(agent, middle(ivec2(1, 1)));
        game.run_frames(60);
        assert_eq!((game.state(agent), game.position(agent)), (AgentState::AwaitingMap, home));
        game.chunk(1, 0);
        game.walk(agent);
        game.assert_all_arrived(&[agent]);
    }
}

#[test]
fn a_chunk_that_does_not_fit_waits_until_it_does_and_harms_nothing() {
    let mut game = Game::of_chunks();
    let (map, near) = (game.map, [game.chunk(0, 0), game.chunk(1, 0)]);
    let agent = game.send_from(middle(ivec2(1, 1)), default(), middle(ivec2(41, 1)));
    game.update();
    let mut nav = game.entity(map);
    let grid = nav.get_mut::<NavMap>().unwrap().into_inner().grid_mut().unwrap();
    grid.set(ivec2(8, 8), throng::Terrain::GAP).unwrap();
    game.chunk(-200, 0);
    game.walk(agent);
    game.assert_all_arrived(&[agent]);
    assert_eq!(game.grid().get(ivec2(8, 8)), Some(throng::Terrain::GAP));
    near.into_iter().for_each(|it| game.entity(it).despawn());
    game.finish_loading();
    game.assert_has_land(-200, 0);
}
