//! Every order ends, or says that it is stuck.

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_throng::*;
use rand::prelude::*;

use crate::game::*;

/// Runs until each agent has arrived or reported `Stuck`, with `each_frame` after every frame.
#[track_caller]
fn assert_arrive_or_stuck(
    game: &mut Game,
    agents: &[Entity],
    mut each_frame: impl FnMut(&mut Game),
) {
    let (stuck, mut silent) = (game.record::<Stuck>(), agents.to_vec());
    game.holds_within(40.0, |game| {
        each_frame(game);
        let stuck = EntityHashSet::from_iter(stuck().iter().map(|it| it.entity));
        silent.retain(|&agent| game.has_order(agent) && !stuck.contains(&agent));
        silent.is_empty()
    });
    let places = game.positions(&silent[..silent.len().min(10)]);
    assert!(silent.is_empty(), "{} of {} are silent, as at {places:?}", silent.len(), agents.len());
    let failed = game.log().iter().find(|(_, ended)| *ended != Ended::There);
    assert_eq!(failed.map(|&(agent, ended)| (game.position(agent), ended)), None);
}

#[test]
fn a_list_of_stops_is_finished_at_any_acceleration() {
    for acceleration in [0.1, 1.0, 8.0, 100.0, f32::INFINITY] {
        let (mut game, mut rng) = (Game::of_ghosts(&field(60, 60)), StdRng::seed_from_u64(1));
        let passed = game.record::<ReachedStop>();
        let mut point = || vec2(rng.random_range(24.0..36.0), rng.random_range(24.0..36.0));
        let agents = Vec::from_iter((0..40).map(|number| {
            let agent = Agent::default().with_acceleration(acceleration);
            let agent = if number % 4 == 0 { agent.with_turn_rate(2.0) } else { agent };
            let order = Destination::point(point()).then(point().into());
            game.send_from(point(), agent, order)
        }));
        // Two legs of 17 tiles from rest to rest take 52 s at the lowest acceleration.
        let seconds = 30.0 + 40.0 / acceleration.sqrt();
        let late = |game: &Game| agents.iter().filter(|&&it| game.has_order(it)).count();
        game.holds_within(seconds, |game| late(game) == 0);
        assert_eq!((late(&game), passed().len()), (0, 40), "at an acceleration of {acceleration}");
        game.assert_all_arrived(&agents);
    }
}

#[test]
fn an_order_along_a_route_that_was_improved_plans_afresh_when_it_must() {
    for is_blocked_later in [false, true] {
        let mut game =
            Game::of_ghosts("S...#...G/....#..../....#..../....#..../....#..../.........");
        let scout = game.dispatch(Agent::default().with_speed(0.0), game.goal);
        game.run_frames(30);
        game.set(ivec2(4, 0), Terrain::OPEN);
        let route = |game: &Game| game.get::<Journey>(scout).route().unwrap().clone();
        assert!(game.holds_within(5.0, |game| route(game).cost() == 8.0));

        let order = Destination::along(route(&game));
        game.entity(scout).despawn();
        if !is_blocked_later {
            game.set(ivec2(4, 0), Terrain::WALL);
        }
        let agent = game.dispatch(default(), order);
        game.run_frames(10);
        game.set(ivec2(4, 0), Terrain::WALL);
        game.walk_to_goal(agent);
    }
}

#[test]
fn a_holder_of_any_size_in_the_only_door_is_reported_and_outwaited() {
    for (radius, offset) in [(0.5, 0.0), (0.45, 0.3), (0.3, 0.0), (0.5, -0.5)] {
        let mut game = Game::new("S....#...../.....#...../.........../.....#...../.....#....G");
        let place = vec2(5.5 + offset, 2.5);
        let holder = game.spawn((Agent::default().with_radius(radius), at(place), HoldGround));
        let agent = game.send();
        assert_arrive_or_stuck(&mut game, &[agent], |_| {});
        game.entity(holder).despawn();
        game.walk_to_goal(agent);
    }
}

#[test]
fn a_big_idle_agent_among_walls_is_passed_or_reported() {
    for (drawing, place, radius) in [
        ("S...##..../........../........../....##...G", vec2(5.0, 2.0), 0.95),
        ("S..#..#.../...#..#.../........../####..###G", vec2(5.0, 2.0), 0.9),
        ("###...###/S.......G/###...###", vec2(4.5, 1.5), 1.4),
    ] {
        let mut game = Game::new(drawing);
        game.spawn((Agent::default().with_radius(radius), at(place)));
        let agent = game.send();
        assert_arrive_or_stuck(&mut game, &[agent], |_| {});
    }
}

#[test]
fn a_gate_that_shuts_whenever_one_comes_near_is_gone_round_or_reported() {
    for (shuts_within, opens_beyond) in [(2.0, 2.0), (3.0, 5.0), (1.5, 8.0)] {
        let (mut game, gate) = (Game::new(&rooms(21, 30, &[1, 29])), ivec2(10, 1));
        let agent = game.send_from(vec2(1.5, 1.5), default(), vec2(19.5, 1.5));
        assert_arrive_or_stuck(&mut game, &[agent], |game| {
            let distance = game.position(agent).distance(gate.as_vec2() + 0.5);
            match game.grid().is_open(gate) {
                true if distance < shuts_within => game.set(gate, Terrain::WALL),
                false if distance > opens_beyond => game.set(gate, Terrain::OPEN),
                _ => {}
            }
        });
    }
}

#[test]
fn a_collider_in_the_way_of_a_body_is_reported() {
    // It stops the body dead, or throws it back.
    for (bounce, avoids) in [(0.0, true), (0.0, false), (1.5, true)] {
        let mut game = Game::new("........./S.......G/.........");
        game.insert_resource(UseAvoidance(avoids));
        let agent = game.send();
        game.entity(agent).insert(MovedByGame);
        assert_arrive_or_stuck(&mut game, &[agent], |game| {
            let next = game.position(agent) + **game.get::<AgentVelocity>(agent) / 60.0;
            game.entity(agent).insert(at(if next.x > 4.0 {
                next.with_x(4.0 - bounce)
            } else {
                next
            }));
        });
    }
}

#[test]
fn on_two_thousand_small_maps_with_idlers_of_mixed_sizes_no_order_hangs_in_silence() {
    // The maps are islands of one grid, with a wall between each two.
    const ACROSS: i32 = 45;
    const PITCH: i32 = 11;
    let mut rng = StdRng::seed_from_u64(12);
    let side = (ACROSS * PITCH) as u32;
    let mut grid = Grid::new(side, side, Topology::EIGHT_WAY).unwrap();
    for tile in block(IVec2::ZERO, IVec2::splat(side as i32)).map(|it| it.as_ivec2()) {
        if (tile % PITCH).min_element() == 0 || rng.random_bool(0.2) {
            grid.set(tile, Terrain::WALL).unwrap();
        }
    }
    let mut game = Game::without_map(default());
    game.set_budget(Budget::UNLIMITED);
    game.map = game.spawn(NavMap::from_grid(grid, Vec2::ONE).with_table_limit(0));
    game.update();

    let mut trips = Vec::new();
    for island in block(IVec2::ZERO, IVec2::splat(ACROSS)).map(|it| it.as_ivec2() * PITCH) {
        let mut taken: Vec<(Vec2, f32)> = Vec::new();
        // The walker's start and goal come first, and then the idlers.
        let walker = *[0.2, 0.3, 0.3, 0.45].choose(&mut rng).unwrap();
        for number in 0..7 {
            let idler = *[0.2, 0.3, 0.45, 0.5, 0.7, 0.9].choose(&mut rng).unwrap();
            let radius: f32 = if number < 2 { walker } else { idler };
            let mut spots = (0..200).map(|_| {
                let tile = island + ivec2(rng.random_range(1..PITCH), rng.random_range(1..PITCH));
                tile.as_vec2() + if radius > 0.5 { 0.0 } else { 0.5 }
            });
            let is_free = |spot: &Vec2| {
                game.clearance(*spot) >= radius
                    && taken.iter().all(|(other, size)| spot.distance(*other) >= radius + size)
            };
            taken.extend(spots.find(is_free).map(|spot| (spot, radius)));
        }
        trips.push((taken[0].0, taken[1].0, Agent::default().with_radius(walker)));
        for &(spot, radius) in &taken[2..] {
            let idler = game.spawn((Agent::default().with_radius(radius), at(spot)));
            if rng.random_bool(0.15) {
                game.entity(idler).insert(HoldGround);
            }
        }
    }

    let keep_possible = |In(mut trips): In<Vec<(Vec2, Vec2, Agent)>>, mut paths: Pathfinder| {
        trips.retain(|(from, to, agent)| {
            paths.find(RouteRequest::new(*from, *to).for_agent(agent)).is_ok()
        });
        trips
    };
    let trips: Vec<_> = game.world_mut().run_system_once_with(keep_possible, trips).unwrap();
    assert!(trips.len() > 1800);
    let agents =
        Vec::from_iter(trips.into_iter().map(|(from, to, agent)| game.send_from(from, agent, to)));
    assert_arrive_or_stuck(&mut game, &agents, |_| {});
}
