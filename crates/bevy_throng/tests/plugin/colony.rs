//! Squads, rooms, fleeing and travel time, as a game sees them. The core's tests have their rules.

use std::sync::{Arc, Mutex};

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

fn extent(places: &[Vec2]) -> Rect {
    places.iter().fold(Rect::EMPTY, |all, &it| all.union_point(it))
}

#[test]
fn a_line_has_its_shape_after_queued_moves_whether_or_not_it_marches() {
    for marches in [false, true] {
        let mut game = Game::new(&field(60, 50));
        let line = Vec::from_iter(block(ivec2(5, 8), ivec2(10, 2)).map(|it| game.agent_at(it)));
        for point in [vec2(45.0, 10.0), vec2(45.0, 38.0), vec2(15.0, 38.0)] {
            let order = GroupOrder::new(line.clone(), point).queued();
            game.world_mut().commands().queue(if marches { order.facing(Dir2::Y) } else { order });
            game.run_frames(20);
        }
        game.run_crowd(&line, 45.0);
        game.assert_all_arrived(&line);
        let extent = extent(&game.positions(&line));
        assert!(
            extent.size().distance(vec2(9.0, 1.0)) < 0.8
                && extent.center().distance(vec2(15.0, 38.0)) < 0.5,
            "{marches}: {extent:?}"
        );
    }
}

#[test]
fn a_group_keeps_out_of_its_zone_and_stands_beside_guards() {
    for marches in [false, true] {
        let (mut game, mut zone) = (Game::new(&field(50, 30)), Zone::default());
        (0..20).for_each(|y| zone.forbid(ivec2(20, y)));
        let (zone, stuck) = (game.spawn(zone), game.record::<Stuck>());
        block(ivec2(38, 8), ivec2(5, 5))
            .for_each(|it| _ = game.spawn((Agent::default(), HoldGround, at(it))));
        let group = Vec::from_iter(block(ivec2(3, 8), ivec2(5, 5)).map(|it| game.agent_at(it)));
        let order = GroupOrder::new(group.clone(), vec2(40.5, 10.5)).with_zone(zone);
        game.world_mut().commands().queue(if marches {
            order.marching_in(Formation::Box)
        } else {
            order
        });
        assert!(
            game.holds_within(45.0, |game| {
                assert!(
                    game.positions(&group).iter().all(|it| it.x.floor() != 20.0 || it.y >= 20.0)
                );
                group.iter().all(|&it| game.state(it) == AgentState::Arrived)
            }),
            "{marches}"
        );
        assert!(stuck().is_empty(), "{marches}");
    }
}

#[test]
fn rooms_follow_the_doors_and_walls_of_entities() {
    let mut game = Game::new(&field(9, 1));
    let (map, changes) = (game.map, game.record::<RoomChanged>());
    game.entity(map).insert(Rooms::default());
    game.update();
    let door = game.spawn((Side::between(vec2(2.5, 0.5), vec2(3.5, 0.5)), Terrain::door(1.0)));
    game.update();
    let [new, from] = [0, 8].map(|x| game.get::<Rooms>(map).room_of(ivec2(x, 0)).unwrap());
    game.entity(door).insert(Terrain::open_door(1.0));
    game.update();
    assert_eq!(game.get::<Rooms>(map).doors(game.grid(), new), [[ivec2(2, 0), ivec2(3, 0)]]);
    game.entity(door).despawn();
    game.update();
    let expected = [
        RoomChange::Added(from),
        RoomChange::Split { from, new },
        RoomChange::Merged { gone: new, into: from },
    ];
    assert_eq!(Vec::from_iter(changes().iter().map(|it| it.change)), expected);
}

#[test]
fn the_observer_of_a_failure_can_read_the_rest_of_the_list() {
    let mut game = Game::new("S....#.G");
    let [near, walled, back] = [2.5, 7.5, 1.5].map(|x| Destination::point(vec2(x, 0.5)));
    let (rest, skipped) = (Arc::new(Mutex::new(None)), game.record::<SkippedStop>());
    let seen = rest.clone();
    game.add_observer(move |failed: On<OrderFailed>, all: Query<&Journey>| {
        *seen.lock().unwrap() = all.get(failed.entity).unwrap().remaining_order();
    });
    let tail = walled.clone().then(back);
    let agent = game.dispatch(Agent::default(), walled.optional().then(near).then(tail.clone()));
    game.run_until(agent, AgentState::Failed(PathError::Unreachable));
    assert_eq!((skipped().len(), rest.lock().unwrap().take()), (1, Some(tail)));
    assert_eq!(game.get::<Journey>(agent).remaining_order(), None);
}

#[test]
fn one_flees_and_wanders_and_says_how_long_it_will_take() {
    let mut game = Game::new(&field(30, 1));
    let wolf = game.spawn(at(vec2(2.5, 0.5)));
    let deer = game.agent_at(vec2(4.5, 0.5));
    game.entity(deer).insert(Destination::flee([wolf, deer], 10.0));
    game.run_frames(2);
    let left = game
        .world_mut()
        .run_system_once(move |paths: Pathfinder| paths.time_left(deer))
        .unwrap()
        .unwrap();
    assert!((game.walk(deer).len() as f32 / 60.0 - left).abs() < 0.05);
    assert_eq!(game.position(deer), vec2(12.5, 0.5));
    game.entity(deer).insert(Destination::wander(3.0, 7));
    game.walk(deer);
    assert!((1.0..=3.0).contains(&(game.position(deer).x - 12.5).abs()));
}

#[test]
fn a_queued_request_prices_every_target_under_the_budget() {
    let mut game = Game::new(&field(60, 60));
    game.set_budget(Budget::work(200));
    let (found, jobs) =
        (game.record::<RouteFound>(), [vec2(50.5, 0.5), vec2(0.5, 3.5), vec2(-9.0, 0.5)]);
    game.spawn(
        RouteRequest::new(Vec2::splat(0.5), Destination::any_of(jobs)).pricing_every_target(),
    );
    game.run_frames(5);
    assert!(found().is_empty() && game.holds_within(3.0, |_| !found().is_empty()));
    assert_eq!([0, 1, 2].map(|it| found()[0].route.cost_to(it)), [Some(50.0), Some(3.0), None]);
}
