//! Several tilemaps as one map, and several maps.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::*;

use crate::game::*;
use crate::shapes::{KINDS, PITCH};

const SQUARE: TilemapType = TilemapType::Square;

fn level() -> Game {
    let mut game = Game::without_map(default());
    game.map = game.spawn(NavMap::default());
    game
}

/// A square tilemap of the game's map, so many tiles from the origin.
fn chunk(game: &mut Game, x: f32, y: f32, drawing: &str) -> Entity {
    let map = game.map;
    game.tilemap(SQUARE, drawing, (ChildOf(map), at(vec2(x, y) * Vec2::from(PITCH))))
}

fn cost(game: &mut Game, from: Vec2, to: Vec2) -> Result<f64, PathError> {
    game.update();
    let find = move |mut paths: Pathfinder| paths.find(RouteRequest::new(from, to));
    let system = game.world_mut().register_system(find);
    game.world_mut().run_system(system).unwrap().map(|route| (route.cost() * 1e3).round() / 1e3)
}

#[test]
fn ground_and_walls_in_two_tilemaps_are_one_map_of_any_type() {
    for kind in KINDS {
        let mut game = Game::without_map(default());
        let whole = game.tilemap(kind, ".3#../...../.....", NavMap::default());
        let [from, to] = [0, 4].map(|x| game.centre(whole, x, 0));
        let expected = cost(&mut game, from, to).unwrap();
        game.entity(whole).despawn();

        let ground = game.tilemap(kind, ".3.../...../.....", NavMap::default());
        let bare = cost(&mut game, from, to).unwrap();
        let walls = game.tilemap(kind, "..#../...../.....", OnMap(ground));
        assert_eq!(cost(&mut game, from, to), Ok(expected), "{kind:?}");
        game.entity(walls).despawn();
        assert_eq!(cost(&mut game, from, to), Ok(bare), "{kind:?}");
    }
    let mut game = level();
    let [ground, _] = ["...../.....", "..#../....."].map(|it| chunk(&mut game, 0.0, 0.0, it));
    let [from, to] = [0, 4].map(|x| game.centre(ground, x, 0));
    assert_eq!(cost(&mut game, from, to), Ok(4.828));
}

#[test]
fn chunks_of_any_type_join_where_they_lie() {
    for kind in KINDS {
        let mut game = Game::without_map(default());
        let whole = game.tilemap(
            kind,
            "......#./..#...#./..#...../......../......../........",
            NavMap::default(),
        );
        let [from, to, seam] = [0, 7, 4].map(|x| game.centre(whole, x, 0));
        let expected = cost(&mut game, from, to).unwrap();
        game.entity(whole).despawn();

        let west = game.tilemap(kind, "..../..#./..#./..../..../....", NavMap::default());
        game.tilemap(kind, "..#./..#./..../..../..../....", (OnMap(west), at(seam)));
        assert_eq!(cost(&mut game, from, to), Ok(expected), "{kind:?}");
    }
}

#[test]
fn ground_that_no_tilemap_covers_is_solid_and_a_stranger_is_left_out() {
    let mut game = level();
    let [west, east] = [0.0, 4.0].map(|x| chunk(&mut game, x, 0.0, "..."));
    let (from, to) = (game.centre(west, 0, 0), game.centre(east, 2, 0));
    let bridge = chunk(&mut game, 3.0, 0.0, "2");
    game.entity(bridge).insert(OffMap);
    assert_eq!(cost(&mut game, from, to), Err(PathError::Unreachable));
    game.entity(bridge).remove::<OffMap>();
    let coarse = chunk(&mut game, 0.0, 0.0, "...");
    game.entity(coarse).insert(TilemapGridSize::new(50.0, 50.0));
    assert_eq!(cost(&mut game, from, to), Ok(7.0));
    chunk(&mut game, 5000.0, 0.0, ".");
    assert_eq!(cost(&mut game, from, to), Ok(7.0));
    let map = game.map;
    game.entity(map).insert(NavMap::default());
    assert_eq!(cost(&mut game, from, to), Err(PathError::InvalidMap));
}

#[test]
fn an_order_keeps_its_goal_while_chunks_come_and_go() {
    let mut game = level();
    let home = chunk(&mut game, 0.0, 0.0, &field(30, 3));
    let goal = game.centre(home, 29, 1);
    let agent = game.send_from(game.centre(home, 0, 1), default(), goal);
    for (x, y) in [(-8.0, 0.0), (30.0, 0.0), (3.0, -3.0)] {
        game.run_frames(40);
        let next = chunk(&mut game, x, y, &field(8, 3));
        game.run_frames(40);
        game.entity(next).despawn();
    }
    let trail = game.walk(agent);
    assert!(
        trail.iter().all(|it| (it.y - goal.y).abs() < 0.01)
            && game.position(agent).abs_diff_eq(goal, 0.01)
    );
    game.assert_all_arrived(&[agent]);
}

#[test]
fn orders_wait_for_the_chunk_under_an_agent_or_under_its_goal_to_come_back() {
    let mut game = level();
    let [west, east] = [(0.0, "...#"), (4.0, "....")].map(|(x, it)| chunk(&mut game, x, 0.0, it));
    let [inside, outside] = [game.centre(west, 0, 0), game.centre(east, 1, 0)];
    let agents = [(inside, outside), (outside, inside)]
        .map(|(from, to)| game.send_from(from, default(), Destination::point(to).keep_trying()));
    game.run_frames(5);
    game.entity(east).despawn();
    game.run_frames(200);
    assert_eq!(
        agents.map(|it| game.state(it)),
        [AgentState::AwaitingOpening, AgentState::AwaitingMap]
    );
    assert_eq!(game.positions(&agents), [inside, outside]);
    chunk(&mut game, 0.0, 1.0, &field(8, 1));
    chunk(&mut game, 4.0, 0.0, "....");
    game.run_frames(400);
    game.assert_all_arrived(&agents);
}

#[test]
fn a_zone_stays_where_it_was_in_the_world_as_chunks_come_and_go() {
    for kind in KINDS {
        let mut game = level();
        let map = game.map;
        let whole = game.tilemap(kind, &field(80, 80), ());
        let [corner, far_corner] = [40, 76].map(|at| game.centre(whole, at, at));
        let old = game.tilemap(kind, &field(4, 4), ChildOf(map));
        let new = game.tilemap(kind, &field(4, 4), (ChildOf(map), at(corner)));
        let [first, second] = [game.centre(old, 1, 2), game.centre(new, 2, 1)];
        game.update();
        let tile = |game: &Game, point| game.get::<NavMap>(map).world_to_tile(point).unwrap();
        let zone = game.spawn(Zone::forbidding([first, second].map(|it| tile(&game, it))));
        let is_forbidden =
            |game: &Game, point| game.get::<Zone>(zone).extra_cost(tile(game, point)).is_none();

        game.entity(old).despawn();
        game.update();
        assert!(is_forbidden(&game, second) && !is_forbidden(&game, corner), "{kind:?}");

        game.tilemap(kind, &field(4, 4), ChildOf(map));
        game.tilemap(kind, &field(4, 4), (ChildOf(map), at(-far_corner)));
        game.update();
        let third = tile(&game, -far_corner);
        game.entity(zone).get_mut::<Zone>().unwrap().forbid(third);
        let seen = [first, second, -far_corner, corner].map(|it| is_forbidden(&game, it));
        assert_eq!(seen, [true, true, true, false], "{kind:?}");
    }
}

#[test]
fn an_agent_takes_the_stairs_to_another_floor() {
    let mut game = level();
    let [ground, upper] = [0.0, 50.0].map(|y| chunk(&mut game, 0.0, y, "...../.###./....."));
    game.spawn(Link::two_way(game.centre(ground, 4, 2), game.centre(upper, 4, 2)).with_cost(3.0));
    let (from, to) = (game.centre(ground, 0, 0), game.centre(upper, 0, 0));
    assert_eq!(cost(&mut game, from, to), Ok(15.0));
    let (agent, stairs) = (game.send_from(from, default(), to), game.record::<ReachedLink>());
    game.walk(agent);
    assert!(game.position(agent).abs_diff_eq(to, 0.01) && stairs().len() == 1);
}

#[test]
fn a_level_that_reloads_frees_its_grid_and_orders_go_on_by_the_new_walls() {
    let mut game = level();
    let old = chunk(&mut game, 0.0, 0.0, "....#..../....#..../.........");
    let goal = game.centre(old, 8, 0);
    let agent = game.send_from(game.centre(old, 0, 0), default(), goal);
    game.run_frames(10);
    game.entity(old).despawn();
    game.run_frames(5);
    assert!(game.get::<NavMap>(game.map).grid().is_none());
    assert_eq!(
        (game.state(agent), **game.get::<AgentVelocity>(agent)),
        (AgentState::AwaitingMap, Vec2::ZERO)
    );
    chunk(&mut game, 0.0, 0.0, "........./....#..../....#....");
    assert!(game.walk(agent).iter().all(|it| it.y < PITCH.y / 2.0));
    assert!(game.position(agent).abs_diff_eq(goal, 0.01));
}

#[test]
fn maps_in_one_place_share_the_budget_and_an_agent_can_change_between_them() {
    let mut game = Game::without_map(default());
    game.set_budget(Budget::UNLIMITED.with_requests(1));
    let [barred, open] =
        ["..#../..#..", "...../....."].map(|it| game.tilemap(SQUARE, it, NavMap::default()));
    let [from, to] = [0, 4].map(|x| game.centre(open, x, 0));
    let agents = [barred, open].map(|map| {
        game.spawn((Agent::default(), at(from), OnMap(map), Destination::point(to).keep_trying()))
    });
    game.update();
    assert_eq!(game.queue().depth(), 1);
    game.run_until(agents[1], AgentState::Arrived);
    assert_eq!(game.state(agents[0]), AgentState::AwaitingOpening);
    game.entity(agents[0]).insert(OnMap(open));
    game.entity(barred).despawn();
    game.run_until(agents[0], AgentState::Arrived);
}
