//! Smoothed routes against the true shortest lines, which a visibility graph gives.

use rand::prelude::*;
use throng::glam::{DVec2, IVec2, ivec2};
use throng::*;

use crate::maps::*;
use crate::reference::*;

const SIDE: i32 = 48;

fn crosses(a: DVec2, b: DVec2, wall: IVec2) -> bool {
    let [low, high] = [wall, wall + 1].map(|corner| (corner.as_dvec2() - a) / (b - a));
    low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(1.0)
}

/// The length of the shortest line from the first point to each, by way of the walls' corners.
fn shortest(grid: &Grid, points: &[DVec2]) -> Vec<f64> {
    let tiles = (0..SIDE * SIDE).map(|i| ivec2(i % SIDE, i / SIDE));
    let walls: Vec<_> = tiles.filter(|&tile| !grid.is_open(tile)).collect();
    let mut nodes = points.to_vec();
    for (&wall, way) in walls
        .iter()
        .flat_map(|wall| [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|way| (wall, IVec2::from(way))))
    {
        if [way, way.with_x(0), way.with_y(0)].iter().all(|&offset| grid.is_open(wall + offset)) {
            nodes.push(wall.as_dvec2() + 0.5 + way.as_dvec2() * 0.500_01);
        }
    }
    let (mut best, mut is_done) = (vec![f64::INFINITY; nodes.len()], vec![false; nodes.len()]);
    best[0] = 0.0;
    while let Some(from) =
        (0..nodes.len()).filter(|&i| !is_done[i]).min_by(|&a, &b| best[a].total_cmp(&best[b]))
    {
        is_done[from] = true;
        for to in 0..nodes.len() {
            let length = best[from] + nodes[from].distance(nodes[to]);
            if length < best[to] && !walls.iter().any(|&wall| crosses(nodes[from], nodes[to], wall))
            {
                best[to] = length;
            }
        }
    }
    best
}

#[test]
fn a_point_sized_agent_ends_within_one_percent_of_the_shortest_line_on_average() {
    // Blocks as in a town, long thin walls, and scattered rocks.
    let kinds: [(usize, fn(&mut StdRng) -> IVec2); 3] = [
        (18, |rng| ivec2(rng.random_range(2..9), rng.random_range(2..9))),
        (22, |rng| {
            if rng.random() {
                ivec2(rng.random_range(5..20), 1)
            } else {
                ivec2(1, rng.random_range(5..20))
            }
        }),
        (110, |_| IVec2::ONE),
    ];
    for (count, any_size) in kinds {
        let mut ratios = Vec::new();
        for seed in 0..8 {
            let (mut grid, mut rng) =
                (open_grid(SIDE as u32, SIDE as u32), StdRng::seed_from_u64(seed));
            let any_tile =
                |rng: &mut StdRng| ivec2(rng.random_range(0..SIDE), rng.random_range(0..SIDE));
            for key in 0..count {
                let footprint = Footprint::new(
                    any_tile(&mut rng),
                    any_size(&mut rng).as_uvec2(),
                    Terrain::WALL,
                );
                grid.set_footprint(key as u64, footprint).unwrap();
            }
            let tiles =
                std::iter::repeat_with(|| any_tile(&mut rng)).filter(|&tile| grid.is_open(tile));
            let points: Vec<_> = tiles.take(30).map(|tile| tile.as_dvec2() + 0.5).collect();
            for (&goal, best) in
                points.iter().zip(shortest(&grid, &points)).filter(|(_, best)| *best > 0.0)
            {
                let request =
                    RouteRequest::new(points[0].as_vec2(), goal.as_vec2()).with_radius(0.0);
                let route = Pathfinder::default().find(&grid, request).ok();
                ratios.extend(route.map(|route| line_cost(&grid, route.waypoints()) / best));
            }
        }
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        println!("{count} walls: {mean}");
        assert!(
            ratios.len() > 150 && ratios.iter().all(|&ratio| ratio > 0.9999) && mean < 1.01,
            "{mean}"
        );
    }
}

#[test]
fn a_route_turns_at_the_corner_of_a_wall_and_not_at_a_centre() {
    let scene = TestMap::new("S.#G/..#./....");
    let route = scene.find(scene.request().with_radius(0.25)).unwrap();
    let corners = [(1.75, 2.25), (3.25, 2.25)];
    assert_eq!(route.waypoints().len(), 4);
    assert!(
        route.waypoints()[1..]
            .iter()
            .zip(corners)
            .all(|(point, corner)| point.distance(corner.into()) < 0.002)
    );
}

#[test]
fn a_slanting_corridor_is_one_leg_for_work_that_grows_little_faster_than_its_length() {
    for cost in [1.0, 2.0] {
        let [short, long] = [200, 800].map(|length: i32| {
            let mut grid = open_grid(length as u32, length as u32 / 2 + 3);
            for tile in (0..length * (length / 2 + 3)).map(|i| ivec2(i % length, i / length)) {
                if (tile.y - tile.x / 2 - 1).abs() > 1 {
                    grid.set(tile, Terrain::WALL).unwrap();
                }
            }
            grid.set(ivec2(length - 1, 0), Terrain::cost(cost)).unwrap();
            let (mut finder, mut work) = (Pathfinder::default(), Work::unlimited());
            finder.start(RouteRequest::between_tiles(ivec2(0, 1), ivec2(length - 1, length / 2)));
            finder.resume_search(&grid, &mut Work::unlimited());
            let legs =
                finder.resume(&grid, &mut work).map(|route| route.unwrap().waypoints().len() - 1);
            assert_eq!(legs, 1.into());
            work.spent()
        });
        assert!(long < 7 * short, "{short}, {long}");
    }
}

#[test]
fn a_route_within_one_tile_keeps_clear_of_the_corner_that_both_its_ends_are_near() {
    let mut grid = Grid::new(8, 8, Topology::EIGHT_WAY).unwrap();
    grid.set(throng::glam::ivec2(5, 2), Terrain::WALL).unwrap();
    let points = || {
        (0..100).map(|it| {
            throng::glam::vec2(4.05 + 0.1 * (it % 10) as f32, 3.05 + 0.1 * (it / 10) as f32)
        })
    };
    let mut finder = Pathfinder::default();
    for (radius, from) in
        [0.5, 1.0].into_iter().flat_map(|radius| points().map(move |it| (radius, it)))
    {
        for to in points() {
            let route =
                finder.find(&grid, RouteRequest::new(from, to).with_radius(radius)).unwrap();
            let is_clear = |leg: &[_]| grid.can_walk_straight(leg[0], leg[1], radius);
            assert!(route.waypoints().windows(2).all(is_clear), "{from} to {to} at {radius}");
        }
    }
}
