//! Agents, maps, zones and links that are disabled, by Bevy's component or by the game's own.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

#[test]
fn an_idle_agent_whose_map_went_while_it_was_disabled_waits_for_another() {
    for (disable, frames) in DISABLERS.into_iter().flat_map(|it| [(it, 1), (it, 200)]) {
        let mut game = Game::new("S....G");
        let (agent, map) = (game.agent_at(game.start), game.map);
        game.run_frames(frames);
        disable(&mut game, agent);
        game.update();
        game.entity(map).despawn();
        game.run_frames(3);
        game.enable(agent);
        game.run_frames(3);
        game.order(agent, game.goal);
        game.run_frames(3);
        assert_eq!(game.state(agent), AgentState::AwaitingMap);
        game.with_map("S....G").walk_to_goal(agent);
    }
}

#[test]
fn an_agent_that_is_moved_while_disabled_stands_at_its_new_place() {
    for disable in DISABLERS {
        let mut game = Game::new(&field(40, 5));
        let (old, new) = (vec2(2.5, 2.5), vec2(32.5, 2.5));
        let agent = game.agent_at(old);
        game.run_frames(200);
        disable(&mut game, agent);
        game.update();
        game.entity(agent).insert(at(new));
        game.run_frames(3);
        game.enable(agent);
        game.update();

        let newcomer = game.agent_at(old);
        game.run_frames(60);
        assert_eq!(game.positions(&[agent, newcomer]), [new, old]);
        let walker = game.send_from(new - 4.0 * Vec2::X, default(), new + 4.0 * Vec2::X);
        assert!(game.run_crowd(&[agent, walker], 10.0) > 0.8);
    }
}

#[test]
fn an_agent_that_grows_and_holds_its_ground_while_disabled_is_gone_round() {
    for disable in DISABLERS {
        let mut game = Game::new(&field(12, 7));
        let place = vec2(6.0, 3.5);
        let agent = game.agent_at(place);
        game.run_frames(200);
        disable(&mut game, agent);
        game.update();
        game.entity(agent).insert(HoldGround).get_mut::<Agent>().unwrap().radius = 0.9;
        game.run_frames(3);
        game.enable(agent);
        let walker = game.send_from(vec2(1.5, 3.5), default(), vec2(10.5, 3.5));
        assert!(game.run_crowd(&[agent, walker], 10.0) > 0.8);
        assert_eq!(game.position(agent), place);
    }
}

#[test]
fn a_walker_heeds_the_walls_and_orders_that_came_while_it_was_disabled() {
    let changes: [fn(&mut Game, Entity); 2] = [
        |game, _| game.set(ivec2(5, 0), Terrain::WALL),
        |game, agent| {
            game.goal = vec2(0.5, 1.5);
            game.order(agent, game.goal);
        },
    ];
    for (disable, change) in DISABLERS.into_iter().flat_map(|it| changes.map(|change| (it, change)))
    {
        let mut game = Game::new("S........G/..........");
        let agent = game.send();
        game.run_frames(20);
        disable(&mut game, agent);
        game.update();
        let place = game.position(agent);
        change(&mut game, agent);
        game.run_frames(30);
        assert_eq!(game.position(agent), place);
        game.enable(agent);
        game.walk_to_goal(agent);
    }
}

#[test]
fn an_order_that_is_withdrawn_while_its_agent_is_disabled_is_over() {
    for disable in DISABLERS {
        let mut game = Game::new("S........G");
        let agent = game.send();
        game.run_frames(20);
        disable(&mut game, agent);
        game.update();
        let place = game.position(agent);
        game.entity(agent).remove::<Destination>();
        game.run_frames(3);
        game.enable(agent);
        game.run_frames(200);
        assert_eq!((game.state(agent), game.position(agent)), (AgentState::Idle, place));
        assert_eq!(game.log(), []);
    }
}

#[test]
fn orders_and_requests_wait_for_a_disabled_map_and_go_on() {
    for (disable, is_named) in DISABLERS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut game = Game::of_ghosts("S........G");
        let (map, found) = (game.map, game.record::<RouteFound>());
        let walking = game.send();
        if is_named {
            game.entity(walking).insert(OnMap(map));
        }
        game.run_frames(20);
        game.set_budget(Budget::work(0));
        let request = RouteRequest::new(game.start, game.goal);
        let queued = game.send();
        game.spawn(request.clone());
        game.update();

        disable(&mut game, map);
        game.set_budget(Budget::UNLIMITED);
        let late = game.send();
        game.spawn(request);
        game.run_frames(30);
        assert_eq!(game.log(), []);
        game.enable(map);
        for agent in [walking, queued, late] {
            game.walk_to_goal(agent);
        }
        assert_eq!(found().len(), 2);
    }
}

#[test]
fn a_disabled_map_catches_up_with_its_buildings_and_links() {
    for disable in DISABLERS {
        let mut game = Game::new(".....");
        let [razed, moved] =
            [0.5, 1.5].map(|x| game.spawn((Footprint::new(1, 1), at(vec2(x, 0.5)))));
        let (link, map) = (game.spawn(Link::two_way(vec2(0.5, 0.5), vec2(3.5, 0.5))), game.map);
        game.update();
        disable(&mut game, map);
        game.update();
        game.entity(razed).despawn();
        game.entity(link).despawn();
        game.entity(moved).insert(at(vec2(2.5, 0.5)));
        game.spawn((Footprint::new(1, 1), at(vec2(4.5, 0.5))));
        game.run_frames(30);
        game.enable(map);
        game.update();
        assert_eq!((&*game.walls_of(map), game.grid().links().count()), ("..#.#", 0));
    }
}

#[test]
fn a_disabled_building_stays_on_the_map_and_follows_its_disabled_parent() {
    for disable in DISABLERS {
        let mut game = Game::new("...");
        let cart = game.spawn(at(Vec2::splat(0.5)));
        let hut = game.spawn((Footprint::new(1, 1), ChildOf(cart)));
        [cart, hut].into_iter().for_each(|it| disable(&mut game, it));
        game.run_frames(3);
        assert_eq!(game.walls_of(game.map), "#..");
        game.entity(cart).insert(at(vec2(2.5, 0.5)));
        game.update();
        assert_eq!(game.walls_of(game.map), "..#");
    }
}

#[test]
fn of_two_maps_the_one_that_is_enabled_is_the_default() {
    for disable in DISABLERS {
        let mut game = Game::new("S.G");
        let other = game.spawn(nav_map(".#."));
        disable(&mut game, other);
        let agent = game.send();
        game.walk_to_goal(agent);
    }
}

#[test]
fn a_disabled_zone_binds_the_pathfinder() {
    for disable in DISABLERS {
        let mut game = Game::new("S.G");
        let zone = game.spawn(Zone::forbidding([ivec2(1, 0)]));
        disable(&mut game, zone);
        game.update();
        let request = RouteRequest::new(game.start, Destination::point(game.goal).with_zone(zone));
        let find = move |mut paths: Pathfinder| paths.find(request.clone()).err();
        let error: Option<_> = game.world_mut().run_system_once(find).unwrap();
        assert_eq!(error, Some(PathError::Unreachable));
    }
}

#[test]
fn a_disabled_zone_binds_an_agent_even_as_it_changes() {
    for disable in DISABLERS {
        let mut game = Game::new("S........G/..........");
        let (zone, tiles) =
            (game.spawn(Zone::forbidding([ivec2(2, 0)])), [ivec2(2, 0), ivec2(8, 0)]);
        disable(&mut game, zone);
        let agent = game.dispatch(default(), Destination::point(game.goal).with_zone(zone));
        game.run_frames(5);
        game.entity(zone).insert(Zone::forbidding(tiles));
        assert!(game.walk_to_goal(agent).iter().all(|point| !tiles.contains(&point.as_ivec2())));
    }
}

#[test]
fn a_disabled_link_is_still_played_by_the_game() {
    for disable in DISABLERS {
        let mut game = Game::new("S..###..G");
        let link = game.spawn(Link::one_way(vec2(2.5, 0.5), vec2(6.5, 0.5)).played_by_game());
        disable(&mut game, link);
        let agent = game.send();
        game.run_until(agent, AgentState::Crossing);
        assert_eq!(game.get::<Crossing>(agent).link, Some(link));
        game.entity(agent).remove::<Crossing>();
        game.walk_to_goal(agent);
    }
}
