//! A route that goes tile by tile keeps near the straight line.

use rand::prelude::*;
use throng::glam::IVec2;
use throng::*;

use crate::jumps::{TOPOLOGIES, any_grid, any_tile};
use crate::maps::*;

#[test]
fn on_open_ground_no_tile_is_over_three_quarters_of_a_tile_from_the_line() {
    let (rng, mut finder) = (&mut StdRng::seed_from_u64(1), Pathfinder::default());
    for topology in TOPOLOGIES {
        let grid = Grid::new(60, 60, topology).unwrap();
        for _ in 0..100 {
            let ends = [(); 2].map(|()| any_tile(IVec2::splat(60), rng));
            let [from, to] = ends.map(|it| topology.centre(it));
            let request = RouteRequest::new(from, to).tile_by_tile();
            let range = finder.move_range(&grid, request.clone(), 200.0).unwrap();
            for route in [finder.find(&grid, request).ok(), range.route_to(&grid, ends[1])] {
                for tile in route.unwrap().tiles() {
                    let off =
                        (to - from).normalize_or_zero().perp_dot(topology.centre(tile) - from);
                    assert!(off.abs() < 0.75, "{topology:?}, {ends:?}: {tile} is {off} off");
                }
            }
        }
    }
}

/// What a route's steps cost, priced one by one by searches between neighbours under plain A*.
fn cost_of_steps(finder: &mut Pathfinder, grid: &Grid, route: &Route) -> f64 {
    let tiles = Vec::from_iter(route.tiles().map(|it| grid.topology().centre(it)));
    let request = route.request().clone().with_method(Method::A_STAR);
    let step = |pair: &[_]| request.clone().with_start(pair[0]).with_goal(pair[1]);
    tiles.windows(2).map(|pair| finder.find(grid, step(pair)).unwrap().cost()).sum()
}

#[test]
fn elsewhere_it_is_still_a_best_route_however_it_is_sliced() {
    let (mut finder, mut changed) = (Pathfinder::default(), 0);
    for seed in 0..600 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let grid = any_grid(TOPOLOGIES[seed as usize % 3], rng);
        let mut point = || grid.topology().centre(any_tile(grid.size().as_ivec2(), rng));
        let mut request = RouteRequest::new(point(), point());
        if seed % 2 == 0 {
            let start = grid.topology().tile_at(request.start());
            let tiles = (0..30).map(|_| grid.topology().tile_at(point()));
            request = request.with_zone(Zone::forbidding(tiles.filter(|&it| it != start)));
        }
        let Ok(elbowed) = finder.find(&grid, request.clone()) else { continue };
        let route = finder.find(&grid, request.clone().tile_by_tile()).unwrap();
        finder.start(request.tile_by_tile());
        assert!(finish(&mut finder, &grid, 1).unwrap().tiles().eq(route.tiles()), "seed {seed}");
        assert_eq!(route.walls(), elbowed.walls(), "seed {seed}");
        assert_eq!(route.tiles().count(), elbowed.tiles().count(), "seed {seed}");
        if route.walls().is_empty() {
            assert_near(cost_of_steps(&mut finder, &grid, &route), elbowed.cost());
        }
        changed += u32::from(route.tiles().ne(elbowed.tiles()));
    }
    assert!(changed > 100, "{changed}");
}
