//! Steps of a crowd, and places for a group, with no engine.

use std::sync::atomic::Ordering;

use rand::prelude::*;
use throng::glam::{Vec2, ivec2, vec2};
use throng::*;

use crate::game::Game;
use crate::maps::*;

/// Whole numbers put some on the very same point.
fn any_point(side: f32, rng: &mut StdRng) -> Vec2 {
    vec2(rng.random_range(2.0..side - 2.0), rng.random_range(2.0..side - 2.0)).round()
}

fn any_settings(rng: &mut StdRng) -> AgentSettings {
    AgentSettings {
        radius: *[0.1, 0.3, 0.3, 0.3, 0.5, 1.2].choose(rng).unwrap(),
        speed: rng.random_range(1.0..8.0),
        weight: rng.random_range(1..4) as f32,
        ..AgentSettings::default()
    }
}

#[test]
fn a_step_depends_neither_on_the_order_of_bodies_nor_on_threads() {
    let play = |threads: usize| {
        let (mut game, mut rng) = (Game::on(open_grid(60, 60)), StdRng::seed_from_u64(1));
        game.maps.threads = threads;
        let mut add = || game.sim.add(any_point(60.0, &mut rng), any_settings(&mut rng));
        let (mut extras, agents): (Vec<_>, Vec<_>) = (0..900).map(|_| (add(), add())).unzip();
        // Each removal moves another body into the gap.
        extras.shuffle(&mut StdRng::seed_from_u64(threads as u64));
        extras.into_iter().for_each(|extra| game.sim.remove(extra));
        for &agent in agents.iter().step_by(2) {
            game.sim.set_order(agent, Some(Order::point(any_point(60.0, &mut rng))));
        }
        let log = Vec::from_iter((0..40).map(|_| {
            let spent = game.tick(Budget::work(20_000));
            let positions = Vec::from_iter(agents.iter().map(|&it| game.sim.position(it)));
            (spent, positions, game.sim.events().to_vec())
        }));
        assert!(game.maps.forks.load(Ordering::Relaxed) >= 40 && game.sim.totals().routed > 400);
        log
    };
    let alone = play(0);
    assert!([1, 2, 3].into_iter().all(|threads| play(threads) == alone));
}

#[test]
fn every_pair_that_overlaps_is_noticed_however_the_crowd_is_spread() {
    // On a big map, rows far apart share their places in the table of bins.
    for (seed, side) in [(0, 40), (1, 300), (2, 2000)] {
        let (mut game, mut rng) = (Game::on(open_grid(side, side)), StdRng::seed_from_u64(seed));
        let (side, mut agents) = (side as f32, vec![]);
        for _ in 0..100 {
            let (first, pair) =
                (any_point(side, &mut rng), [(); 2].map(|()| any_settings(&mut rng)));
            let second = first + vec2(0.6, -0.7) * (pair[0].radius + pair[1].radius) * 0.8;
            for (at, settings) in [first, second].into_iter().zip(pair) {
                let goal = at.move_towards(Vec2::splat(side / 2.0 + 0.5), 8.0);
                agents.push(game.send(at, settings, Order::point(goal)));
            }
        }
        game.drain(Budget::work(5000));
        game.step(1.0 / 60.0);
        for agent in agents {
            let at = game.sim.position(agent).unwrap();
            let is_clear = (at - side / 2.0).abs().max_element() < side / 2.0 - 2.0;
            assert!(!is_clear || game.sim.inspect(agent).unwrap().is_touching, "{at} of {side}");
        }
    }
}

#[test]
fn a_body_that_is_out_of_range_is_left_out() {
    let point = Vec2::splat(4.0);
    let faults: [fn(&mut Vec2, &mut AgentSettings); 6] = [
        |position, _| position.x = f32::NAN,
        |position, _| position.y = 1e30,
        |_, settings| settings.radius = -1.0,
        |_, settings| settings.speed = f32::INFINITY,
        |_, settings| settings.weight = 0.0,
        |_, settings| settings.turn_rate = f32::NAN,
    ];
    let have_moved = |fault: fn(&mut Vec2, &mut AgentSettings), seconds| {
        let (mut sim, mut position, mut settings) =
            (Simulation::default(), point, AgentSettings::default());
        fault(&mut position, &mut settings);
        let pair = [sim.add(position, settings), sim.add(point, AgentSettings::default())];
        sim.step(&open_grid(8, 8), seconds);
        pair.map(|agent| sim.last_move(agent).is_some())
    };
    for (number, fault) in faults.into_iter().enumerate() {
        assert_eq!(have_moved(fault, 1.0 / 60.0), [false; 2], "fault {number}");
    }
    for seconds in [0.0, -1.0, f32::NAN, f32::INFINITY, 0.01] {
        assert_eq!(have_moved(|_, _| {}, seconds)[0], seconds == 0.01);
    }
}

#[test]
fn a_point_that_another_holds_is_reached_from_beside_it_whether_or_not_it_must_be_seen() {
    for needs_sight in [false, true] {
        let (mut game, goal) = (Game::on(open_grid(12, 12)), vec2(8.5, 5.5));
        game.sim.add(
            goal,
            AgentSettings { holds_ground: true, radius: 0.5, ..AgentSettings::default() },
        );
        let stop = Stop { needs_sight, ..Stop::point(goal) };
        let agent = game.send(vec2(1.5, 5.5), AgentSettings::default(), stop);
        (0..300).for_each(|_| _ = game.tick(Budget::UNLIMITED));
        assert_eq!(game.sim.status(agent), Some(Status::Arrived));
        assert!(game.sim.totals().submitted < 4);
    }
}

fn members(points: impl IntoIterator<Item = Vec2>) -> Vec<Member> {
    points.into_iter().map(|point| Member::new(point, 0.3, &Profile::default())).collect()
}

#[test]
fn a_formation_keeps_its_shape_and_draws_a_straggler_in() {
    let wedge = [(0.0, 0.0), (-1.0, 1.0), (1.0, 1.0), (-2.0, 2.0), (2.0, 2.0), (0.0, 2.5)]
        .map(|it| Vec2::from(it) + 8.0);
    let goal = vec2(40.5, 30.5);
    let places = open_grid(64, 64).formation(
        &members(wedge.into_iter().chain([vec2(60.0, 3.0)])),
        goal,
        &[],
    );
    assert!(
        wedge
            .iter()
            .zip(&places)
            .all(|(from, to)| (to - from).abs_diff_eq(places[0] - wedge[0], 1e-4))
    );
    assert!(places.iter().all(|place| place.distance(goal) < 3.0));
    assert!(places[..6].iter().all(|place| place.distance(places[6]) >= 0.5));
}

#[test]
fn no_place_is_in_a_wall_or_behind_one() {
    let mut grid = open_grid(40, 40);
    (1..40).for_each(|y| grid.set(ivec2(21, y), Terrain::WALL).unwrap());
    let block = (0..36).map(|i| ivec2(i % 6, i / 6).as_vec2() + 3.5);
    let places = grid.formation(&members(block), vec2(20.0, 30.0), &[]);
    for (index, place) in places.iter().enumerate() {
        assert!(place.x < 21.0 && place.distance(vec2(20.0, 30.0)) < 7.0, "{place}");
        assert!(places[..index].iter().all(|other| other.distance(*place) > 0.6));
    }
}
