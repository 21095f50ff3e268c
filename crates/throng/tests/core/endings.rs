//! An order ends where it should, or is said to be stuck, and takes few searches to do so.

use std::sync::Arc;

use rand::prelude::*;
use throng::glam::{IVec2, Vec2, ivec2, vec2};
use throng::*;

use crate::maps::*;
use crate::world::*;

#[test]
fn a_lone_agent_arrives_whatever_its_size_limits_and_zones() {
    let mut arrivals = 0;
    for seed in 0..30_000 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let tile = |rng: &mut StdRng| ivec2(rng.random_range(0..7), rng.random_range(0..7));
        let mut grid = open_grid(7, 7);
        grid.set_table_limit(0);
        (0..rng.random_range(0..6)).for_each(|_| grid.set(tile(rng), Terrain::WALL).unwrap());
        let forbidden = Vec::from_iter((0..rng.random_range(0..4)).map(|_| tile(rng)));
        // Corners and centres are where a disc just fits, or just does not.
        let [from, to] = [(); 2].map(|()| {
            let within = [Vec2::ZERO, Vec2::splat(0.5), vec2(rng.random(), rng.random())];
            tile(rng).as_vec2() + *within.choose(rng).unwrap()
        });
        let settings = AgentSettings {
            radius: *[0.0, 0.3, 0.5, 0.9].choose(rng).unwrap(),
            turn_rate: *[f32::INFINITY, 3.0].choose(rng).unwrap(),
            acceleration: *[f32::INFINITY, 6.0].choose(rng).unwrap(),
            ..AgentSettings::default()
        };
        let zones = Vec::from_iter((!forbidden.is_empty()).then(|| Zone::forbidding(forbidden)));
        let mut sim = Simulation::default();
        let agent = sim.add(from, settings);
        sim.set_heading(agent, *[Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].choose(rng).unwrap());
        sim.set_order(agent, Some(Stop { zones, ..Stop::point(to) }.into()));
        let has_ended = (0..1200).any(|_| {
            sim.tick(&mut grid, 1.0 / 30.0, 10_000);
            matches!(sim.status(agent), Some(Status::Arrived | Status::Failed(_)))
        });
        assert!(has_ended, "seed {seed}: {:?} at {:?}", sim.status(agent), sim.position(agent));
        arrivals += u32::from(sim.status(agent) == Some(Status::Arrived));
    }
    assert!(arrivals > 20_000, "{arrivals}");
}

#[test]
fn those_in_range_of_a_point_have_not_arrived_at_the_point() {
    let (mut world, point) = (World::on(open_grid(40, 20)), vec2(30.5, 10.5));
    let archers =
        [5.5, 15.5].map(|y| world.send(vec2(2.5, y), Stop { range: 10.0, ..Stop::point(point) }));
    assert_eq!(world.run(10.0, |_, _| {}).len(), 2);
    world.sim.set_order(archers[0], Some(Order::point(point)));
    assert!(matches!(world.run(10.0, |_, _| {})[..], [AgentEvent::Arrived { .. }]));
    assert_eq!(world.position(archers[0]), point);
}

#[test]
fn a_walker_that_is_shut_out_is_stuck_once_however_its_goal_sways() {
    for sway in [0.0, 0.01, 1.0, 3.0] {
        for [is_cursor, is_collider] in [[false; 2], [false, true], [true, false], [true; 2]] {
            let mut world = World::on(open_grid(30, 9));
            world.build((0..9).filter(|&y| y != 4).map(|y| ivec2(15, y)));
            if !is_collider {
                let guard = AgentSettings { holds_ground: true, radius: 0.5, ..Default::default() };
                world.sim.add(vec2(15.5, 4.5), guard);
            }
            let settings = AgentSettings { is_moved_by_game: is_collider, ..Default::default() };
            let agent = world.sim.add(vec2(2.5, 4.5), settings);
            world.sim.set_order(agent, Some(Stop::object(0).into()));
            let events = world.run(30.0, |world, time| {
                world.maps.prey = vec2(22.5, 4.5 + sway * time.sin());
                if is_cursor {
                    world.sim.set_order(agent, Some(Order::point(world.maps.prey)));
                }
                if is_collider {
                    world.sim.set_position(agent, world.position(agent).min(vec2(14.0, 9.0)));
                }
            });
            let case = format!("{sway}, {is_cursor}, {is_collider}: {events:?}");
            assert!(matches!(events[..], [AgentEvent::Stuck(_)]), "{case}");
            assert_eq!(world.sim.status(agent), Some(Status::Stuck), "{case}");
        }
    }
}

#[test]
fn one_that_is_stuck_stays_so_while_it_waits_for_another_route() {
    let mut world = World::on(open_grid(30, 9));
    let settings = AgentSettings { is_moved_by_game: true, ..Default::default() };
    let agent = world.sim.add(vec2(2.69, 4.5), settings);
    world.sim.set_order(agent, Some(Order::point(vec2(22.5, 4.5))));
    world.run(10.0, |world, _| world.sim.set_position(agent, vec2(2.69, 4.5)));
    world.build([ivec2(3, 4)]);
    (0..9).for_each(|_| world.sim.step(&world.maps, 0.1));
    assert!(world.sim.journey(agent).unwrap().route().is_none());
    assert_eq!(world.sim.status(agent), Some(Status::Stuck));
}

#[test]
fn a_chaser_that_never_gains_is_not_stuck_even_after_it_was_held_up() {
    let mut world = World::on(open_grid(24, 24));
    world.build((0..20 * 20).map(|it| ivec2(2 + it % 20, 2 + it / 20)));
    let corners = [vec2(1.0, 1.0), vec2(23.0, 1.0), vec2(23.0, 23.0), vec2(1.0, 23.0)];
    let agent = world.send(corners[0], Stop::object(0));
    let events = world.run(60.0, |world, time| {
        // The chaser cuts the corners, so its prey is a little faster.
        let side = (10.0 + 4.3 * time) / 22.0;
        let [from, to] = [0, 1].map(|next| corners[(side as usize + next) % 4]);
        world.maps.prey = from.lerp(to, side.fract());
        if time < 2.0 {
            world.sim.set_position(agent, corners[0]);
        }
    });
    assert!(events.is_empty(), "{events:?}");
    assert!(world.position(agent).distance(world.maps.prey) > 5.0);
}

#[test]
fn one_that_waits_for_a_way_to_restless_prey_seldom_searches() {
    let mut world = World::on(open_grid(30, 20));
    world.build((0..20).map(|y| ivec2(15, y)));
    let agent = world
        .send(vec2(2.5, 10.5), Stop { or_nearest: true, keeps_trying: true, ..Stop::object(0) });
    world.run(30.0, |world, time| world.maps.prey = vec2(22.5 + 0.01 * time.sin(), 10.5));
    assert!(world.sim.totals().submitted <= 61, "{:?}", world.sim.totals());
    world.grid().set(ivec2(15, 3), Terrain::OPEN).unwrap();
    let events = world.run(10.0, |_, _| {});
    assert!(matches!(events[..], [AgentEvent::Arrived { is_partial: false, .. }]), "{events:?}");
    assert!(world.position(agent).x > 22.0);
}

#[test]
fn a_route_that_comes_with_a_later_stop_is_the_one_walked() {
    let mut world = World::on(open_grid(20, 20));
    world.build((0..18).map(|y| ivec2(10, y)));
    let request = RouteRequest::between_tiles(ivec2(5, 2), ivec2(15, 2));
    let route = Arc::new(Pathfinder::default().find(world.grid(), request).unwrap());
    let along = Stop::along(route, &Layout::IDENTITY);
    let agent = world.send(vec2(2.5, 2.5), Order::point(vec2(5.5, 2.5)).then(&along.into()));
    world.run(15.0, |_, _| {});
    assert_eq!((world.position(agent), world.sim.totals().routed), (vec2(15.5, 2.5), 1));
}

#[test]
fn a_new_size_is_a_change_to_its_journey() {
    let mut world = World::on(open_grid(200, 200));
    let targets = [190.5, 195.5].map(|it| Aim::Point(Vec2::splat(it), 0)).to_vec();
    let agent = world.send(vec2(2.5, 2.5), Stop { targets, ..Stop::default() });
    world.run(1.0, |_, _| {});
    world.build([IVec2::splat(100)]);
    while world.sim.status(agent) == Some(Status::Walking) {
        world.sim.tick(&mut world.maps, 0.01, 1);
    }
    assert!(world.sim.journey(agent).unwrap().target().is_some());
    world.sim.set_settings(agent, AgentSettings { radius: 0.4, ..Default::default() });
    world.sim.step(&world.maps, 0.01);
    assert!(world.sim.journey(agent).unwrap().target().is_none());
    assert_eq!(world.sim.changed(), [agent]);
}

#[test]
fn a_pause_is_a_change_to_its_journey_and_a_new_weight_is_not() {
    let mut world = World::on(open_grid(200, 3));
    let agent = world.send(vec2(2.5, 1.5), Order::point(vec2(190.5, 1.5)));
    world.run(1.0, |_, _| {});
    for (weight, is_change) in [(1.0, true), (2.0, false)] {
        world
            .sim
            .set_settings(agent, AgentSettings { is_paused: true, weight, ..Default::default() });
        world.sim.step(&world.maps, 0.01);
        assert_eq!(world.sim.changed() == [agent], is_change);
    }
}

#[test]
fn a_slightly_faster_chaser_gets_there_in_much_the_same_time_at_any_tick_rate() {
    for (speed, range) in [(3.5, 0.0), (3.7, 0.0), (3.9, 0.0), (3.5, 5.0), (3.9, 2.0)] {
        for rate in [5.0, 10.0, 30.0, 60.0, 144.0] {
            let mut world = World::on(open_grid(400, 3));
            let chaser = world.send(vec2(1.5, 1.5), Stop { range, ..Stop::object(0) });
            let (gap, mut time) = (8.0, 0.0);
            let ideal = (gap - range.max(0.5)) / (4.0 - speed);
            while world.sim.status(chaser) != Some(Status::Arrived) {
                world.maps.prey = vec2(1.5 + gap + speed * time, 1.5);
                world.sim.tick(&mut world.maps, 1.0 / rate, 10_000);
                time += 1.0 / rate;
                assert!(time < 1.05 * ideal + 0.2, "{speed}, {range} at {rate} Hz");
            }
        }
    }
}
