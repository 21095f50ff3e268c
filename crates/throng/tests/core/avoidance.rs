//! Steps of a crowd, and places for a group, with no engine.

use rand::prelude::*;
use throng::glam::{Vec2, ivec2, vec2};
use throng::internal::*;
use throng::*;

use crate::maps::*;
use crate::planner_host::Spawning;

fn step(grid: &Grid, bodies: &mut [Body], seconds: f32) {
    Crowd::default().step(grid, &mut Vec::from_iter(bodies), seconds, &OneThread);
}

fn any_bodies(count: u32, side: f32, rng: &mut StdRng) -> Vec<Body> {
    let any_point = |rng: &mut StdRng| {
        vec2(rng.random_range(2.0..side - 2.0), rng.random_range(2.0..side - 2.0))
    };
    let any_body = |rank| {
        // Whole numbers put some on the very same point.
        let mut body = Body::new(rank, any_point(rng).round());
        body.radius = *[0.1, 0.3, 0.3, 0.3, 0.5, 1.2].choose(rng).unwrap();
        (body.speed, body.weight) = (rng.random_range(1.0..8.0), rng.random_range(1..4) as f32);
        body.role = *[Role::Idle, Role::Walking(Course::to(any_point(rng)))].choose(rng).unwrap();
        body
    };
    (0..count).map(any_body).collect()
}

#[test]
fn a_step_depends_neither_on_the_order_of_bodies_nor_on_threads() {
    let play = |threads: usize| {
        let (grid, mut rng) = (open_grid(60, 60), StdRng::seed_from_u64(1));
        let mut bodies = any_bodies(900, 60.0, &mut rng);
        let (mut order, mut shuffler) =
            (Vec::from_iter(&mut bodies), StdRng::seed_from_u64(threads as u64));
        for _ in 0..40 {
            order.shuffle(&mut shuffler);
            Crowd::default().step(&grid, &mut order, 1.0 / 60.0, &Spawning(threads));
        }
        Vec::from_iter(bodies.iter().map(|body| body.position))
    };
    let alone = play(0);
    assert!([1, 2, 3].into_iter().all(|threads| play(threads) == alone));
}

#[test]
fn every_pair_that_overlaps_is_noticed_however_the_crowd_is_spread() {
    // On a big map, rows far apart share their places in the table of bins.
    for (seed, side) in [(0, 40), (1, 300), (2, 2000)] {
        let (grid, mut rng) = (open_grid(side, side), StdRng::seed_from_u64(seed));
        let mut bodies = any_bodies(200, side as f32, &mut rng);
        for pair in bodies.chunks_mut(2) {
            pair[1].position =
                pair[0].position + vec2(0.6, -0.7) * (pair[0].radius + pair[1].radius) * 0.8;
            pair.iter_mut().for_each(|body| body.role = Role::Walking(Course::to(Vec2::ONE)));
        }
        step(&grid, &mut bodies, 1.0 / 60.0);
        let is_clear = |body: &&Body| {
            (body.position - side as f32 / 2.0).abs().max_element() < side as f32 / 2.0 - 2.0
        };
        assert!(
            bodies.iter().filter(is_clear).all(|body| body.motion.touch().anyone),
            "side {side}"
        );
    }
}

#[test]
fn a_body_that_is_out_of_range_is_left_out() {
    let (grid, point) = (open_grid(8, 8), Vec2::splat(4.0));
    let faults: [fn(&mut Body); 7] = [
        |body| body.position.x = f32::NAN,
        |body| body.position.y = 1e30,
        |body| body.radius = -1.0,
        |body| body.speed = f32::INFINITY,
        |body| body.weight = 0.0,
        |body| body.turn_rate = f32::NAN,
        |body| body.role = Role::Walking(Course::to(Vec2::NAN)),
    ];
    let stacked = || [0, 1].map(|rank| Body::new(rank, point));
    for fault in faults {
        let mut bodies = stacked();
        fault(&mut bodies[0]);
        step(&grid, &mut bodies, 1.0 / 60.0);
        assert!(bodies[1].position == point && !bodies[0].motion.is_deflected(), "{bodies:?}");
    }
    for seconds in [0.0, -1.0, f32::NAN, f32::INFINITY, 0.01] {
        let mut bodies = stacked();
        step(&grid, &mut bodies, seconds);
        assert_eq!(bodies[0].position != point, seconds == 0.01);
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
    let places =
        open_grid(64, 64).formation(&members(wedge.into_iter().chain([vec2(60.0, 3.0)])), goal);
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
    let places = grid.formation(&members(block), vec2(20.0, 30.0));
    for (index, place) in places.iter().enumerate() {
        assert!(place.x < 21.0 && place.distance(vec2(20.0, 30.0)) < 7.0, "{place}");
        assert!(places[..index].iter().all(|other| other.distance(*place) > 0.6));
    }
}
