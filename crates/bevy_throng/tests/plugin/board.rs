//! Held tiles, turns and sides, as a game sees them. The core's tests have their rules.

use std::sync::{Arc, Mutex};

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

fn piece(game: &mut Game, tile: IVec2, hold: HoldTile) -> Entity {
    game.spawn((Agent::default(), hold, at(tile.as_vec2() + 0.5)))
}

fn record_turns(game: &mut Game) -> Arc<Mutex<Vec<Vec<TileMove>>>> {
    let turns = Arc::new(Mutex::new(Vec::new()));
    let log = turns.clone();
    game.add_observer(move |turn: On<TurnTaken>| log.lock().unwrap().push(turn.moves.clone()));
    turns
}

fn held(game: &mut Game, agent: Entity) -> Option<IVec2> {
    game.world_mut().run_system_once(move |paths: Pathfinder| paths.held_tile(agent)).unwrap()
}

#[test]
fn a_turn_waits_for_routes_under_the_budget_and_then_all_take_one_step() {
    let mut game = Game::new(&field(60, 20));
    game.set_budget(Budget::work(300));
    let agents = Vec::from_iter(
        (0..20).map(|y| piece(&mut game, ivec2(0, y), HoldTile::default().by_turns())),
    );
    (0..).zip(&agents).for_each(|(y, &it)| game.order(it, vec2(59.5, y as f32 + 0.5)));
    let turns = record_turns(&mut game);
    game.world_mut().commands().queue(TakeTurn);
    game.run_frames(3);
    assert!(turns.lock().unwrap().is_empty());
    game.run_frames(300);
    let [moves] = &turns.lock().unwrap()[..] else { panic!("one turn was asked for") };
    assert_eq!(moves.len(), 20);
    for step in moves {
        assert_eq!((step.to.x, game.position(step.entity)), (1, step.to.as_vec2() + 0.5));
    }
}

#[test]
fn a_game_can_play_the_moves_of_a_turn_itself_and_can_still_move_a_piece() {
    let mut game = Game::new(&field(9, 1));
    let (agent, turns) =
        (piece(&mut game, IVec2::ZERO, HoldTile::default().by_turns()), record_turns(&mut game));
    game.entity(agent).insert((MovedByGame, Destination::point(vec2(3.5, 0.5))));
    for x in 0..3 {
        game.world_mut().commands().queue(TakeTurn);
        game.run_frames(3);
        assert_eq!(game.position(agent).x, x as f32 + 0.5);
        for part in 1..=4 {
            game.entity(agent).insert(at(vec2(x as f32 + 0.5 + part as f32 / 4.0, 0.5)));
            game.update();
            assert_eq!(held(&mut game, agent), Some(ivec2(x + 1, 0)));
        }
    }
    assert_eq!((turns.lock().unwrap().len(), game.state(agent)), (3, AgentState::Arrived));
    game.entity(agent).insert(at(vec2(2.5, 0.5)));
    game.update();
    assert_eq!(held(&mut game, agent), Some(ivec2(2, 0)));
    game.entity(agent).remove::<HoldTile>();
    game.update();
    assert_eq!(held(&mut game, agent), None);
}

#[test]
fn a_unit_walks_the_route_of_its_range_past_a_friend_and_stops_by_a_foe() {
    let mut game = Game::new(&field(9, 1));
    let [unit, friend, foe] = [(0, 1), (2, 1), (6, 2)]
        .map(|(x, team)| piece(&mut game, ivec2(x, 0), HoldTile::default().on_team(team)));
    game.update();
    let ask = move |mut paths: Pathfinder| {
        let request = RouteRequest::for_move(Vec2::splat(0.5), &default())
            .among(Units::passing_team(1).with_zones_of_control());
        let range = paths.move_range(request.clone(), 8.0).unwrap();
        assert_eq!(Vec::from_iter(range.tiles().map(|it| it.0.x)), [0, 1, 3, 4, 5]);
        assert_eq!(paths.holder_of(ivec2(6, 0)), Some(foe));
        let mut from = |x| {
            paths.route_through(request.clone(), (x..5).map(|x| ivec2(x, 0))).map(|it| it.cost())
        };
        assert_eq!([0, 1, 3].map(&mut from), [Ok(4.0), Ok(4.0), Err(PathError::InvalidStep(0))]);
        assert_eq!(
            paths.route_through(request, (0..8).map(|x| ivec2(x, 0))),
            Err(PathError::InvalidStep(6))
        );
        range.route_to(&paths, ivec2(5, 0)).unwrap()
    };
    let route = game.world_mut().run_system_once(ask).unwrap();
    game.entity(unit).insert(Destination::along(route));
    assert!(game.walk(unit).len().abs_diff(75) <= 1);
    assert_eq!(game.positions(&[unit, friend]), [vec2(5.5, 0.5), vec2(2.5, 0.5)]);
    assert_eq!(game.queue().totals().submitted, 0);
}

#[test]
fn a_side_is_laid_while_its_entity_exists_and_a_door_there_is_opened_like_any_other() {
    let mut game = Game::new("S....G");
    let (ends, tiles) = ([vec2(2.5, 0.5), vec2(3.5, 0.5)], [ivec2(2, 0), ivec2(3, 0)]);
    let door = game.spawn((Side::between(ends[0], ends[1]), Terrain::door(2.0)));
    let (agent, reached) = (game.send(), game.record::<ReachedWall>());
    game.run_until(agent, AgentState::AtWall);
    let wall = reached()[0].wall;
    assert_eq!(
        (wall.entity, wall.position, wall.across),
        (Some(door), vec2(3.0, 0.5), Some(tiles[0]))
    );
    game.entity(door).insert(Terrain::open_door(2.0));
    game.walk_to_goal(agent);
    assert_eq!(game.queue().totals().submitted, 1);

    let terrain = |game: &mut Game| {
        game.update();
        game.grid().side(tiles[0], tiles[1]).map(|it| Terrain::from(it.terrain()))
    };
    let (wall, map) = (game.spawn(Side::between(ends[1], ends[0])), game.map);
    assert_eq!(terrain(&mut game), Some(Terrain::WALL));
    game.entity(map).insert(at(Vec2::splat(40.0)));
    game.entity(wall).despawn();
    assert_eq!(terrain(&mut game), Some(Terrain::open_door(2.0)));
    assert_eq!(game.get::<NavMap>(map).clone().grid().unwrap().sides().count(), 0);
    game.entity(door).remove::<Terrain>();
    assert_eq!(terrain(&mut game), Some(Terrain::WALL));
    game.entity(door).despawn();
    assert_eq!(terrain(&mut game), None);
}

#[test]
fn a_game_may_be_several_turns_behind_with_playing_the_moves() {
    for share in [0.0, 0.3] {
        let mut game = Game::new(&field(9, 1));
        let (agent, turns) = (
            piece(&mut game, IVec2::ZERO, HoldTile::default().by_turns()),
            record_turns(&mut game),
        );
        game.entity(agent).insert((MovedByGame, Destination::point(vec2(8.5, 0.5))));
        for x in 1..=8 {
            game.world_mut().commands().queue(TakeTurn);
            game.run_frames(3);
            assert_eq!(turns.lock().unwrap().pop().unwrap()[0].to.x, x);
            let shown = game.position(agent).lerp(vec2(x as f32 + 0.5, 0.5), share);
            game.entity(agent).insert(at(shown));
        }
    }
}
