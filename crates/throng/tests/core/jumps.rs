//! Whatever the default search skips, it finds routes as good as plain A*'s, for less work.

use std::task::Poll;

use rand::prelude::*;
use throng::glam::{IVec2, UVec2, ivec2};
use throng::*;

use crate::maps::*;
use crate::reference::line_cost;

pub const TOPOLOGIES: [Topology; 3] = [Topology::FOUR_WAY, Topology::EIGHT_WAY, Topology::HEX];

pub fn any_tile(size: IVec2, rng: &mut StdRng) -> IVec2 {
    ivec2(rng.random_range(0..size.x), rng.random_range(0..size.y))
}

pub fn any_grid(topology: Topology, rng: &mut StdRng) -> Grid {
    let size = ivec2(rng.random_range(3..130), rng.random_range(3..40));
    let mut grid = Grid::new(size.x as u32, size.y as u32, topology).unwrap();
    let sorts = [Terrain::WALL, Terrain::cost(3.0), Terrain::cost(0.5), Terrain::breakable(2.0)];
    let (variety, widest) = (rng.random_range(1..=4), *[1, 3, 12].choose(rng).unwrap());
    for key in 0..size.element_product() / (widest * rng.random_range(4..60)) {
        let extent = any_tile(IVec2::splat(widest), rng).as_uvec2() + 1;
        let terrain = *sorts[..variety].choose(rng).unwrap();
        grid.set_footprint(key as u64, Footprint::new(any_tile(size, rng), extent, terrain))
            .unwrap();
    }
    for key in 0..*[0, 0, 3].choose(rng).unwrap() {
        let link = Link::one_way(any_tile(size, rng), any_tile(size, rng));
        _ = grid.set_link(key, link.with_cost(rng.random_range(1.0..30.0)));
    }
    grid
}

fn any_request(grid: &Grid, rng: &mut StdRng) -> (RouteRequest, Zone) {
    let (size, topology) = (grid.size().as_ivec2(), grid.topology());
    let [start, goal, other] = [(); 3].map(|()| topology.centre(any_tile(size, rng)));
    let mut request = RouteRequest::new(start, goal);
    request = match rng.random_range(0..6) {
        0 => request.with_goal(Goal::any_of([Target::point(goal), Target::point(other)])),
        1 => request.with_goal(Goal::any_of([Target::point(goal).within(4.5).in_sight()])),
        2 => request.for_agent(),
        _ => request,
    };
    let mut zone = Zone::default();
    if rng.random() {
        zone = Zone::forbidding((0..rng.random_range(0..40)).map(|_| any_tile(size, rng)));
        (0..10).for_each(|_| zone.set_extra_cost(any_tile(size, rng), 2.0).unwrap());
        request = request.with_zone(zone.clone());
    }
    (request.with_radius(*[0.3, 0.3, 0.9].choose(rng).unwrap()), zone)
}

#[test]
fn every_route_costs_what_plain_a_stars_does() {
    let (mut finder, mut found) = (Pathfinder::default(), 0);
    for seed in 0..900 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let mut grid = any_grid(TOPOLOGIES[seed as usize % 3], rng);
        for number in 0..20 {
            if number == 10 {
                grid.upkeep(&mut Work::unlimited());
            }
            let (request, zone) = any_request(&grid, rng);
            let plain = finder.find(&grid, request.clone().with_method(Method::A_STAR));
            finder.start(request.clone());
            let route = finish(&mut finder, &grid, *[1, 7, 10_000].choose(rng).unwrap());
            let case = format!("seed {seed}, {number}");
            assert_eq!(route.as_ref().map(Route::cost), plain.as_ref().map(Route::cost), "{case}");
            let Ok(route) = route else { continue };
            let is_allowed = |it| zone.extra_cost(it).is_some();
            // A wide agent may start on a forbidden tile that its route does not list.
            let mut tiles = route.tiles().skip_while(|&it| !is_allowed(it));
            assert!(request.radius() > 0.5 || tiles.all(is_allowed), "{case}");
            found += 1;
        }
    }
    assert!(found > 8000, "{found}");
}

/// Rows of buildings, and a long wall across the way from one corner to the other.
fn town(topology: Topology) -> (Grid, RouteRequest) {
    let mut grid = Grid::new(200, 200, topology).unwrap();
    let corners = (0..81).map(|it| (20 * ivec2(it % 9, it / 9) + 10 + it % 7, UVec2::splat(8)));
    for (key, (corner, size)) in (0..).zip(corners.chain([(ivec2(30, 190), UVec2::new(170, 1))])) {
        grid.set_footprint(key, Footprint::new(corner, size, Terrain::WALL)).unwrap();
    }
    (grid, RouteRequest::new(topology.centre(ivec2(100, 2)), topology.centre(ivec2(197, 197))))
}

fn work_for(grid: &Grid, request: RouteRequest) -> u32 {
    let mut finder = Pathfinder::default();
    finder.start(request);
    let work = (1..).find(|_| finder.resume_search(grid, &mut Work::units(50))).unwrap();
    finish(&mut finder, grid, u64::MAX).unwrap();
    work
}

#[test]
fn four_way_steps_take_a_fraction_of_plain_a_stars_work() {
    let (grid, request) = town(Topology::FOUR_WAY);
    let plain = work_for(&grid, request.clone().with_method(Method::A_STAR));
    let jumping = work_for(&grid, request);
    assert!(3 * jumping < plain, "{jumping} against {plain}");
}

#[test]
fn a_distant_zone_adds_little_work_to_smoothing() {
    for topology in TOPOLOGIES {
        let (grid, request) = town(topology);
        let distant = request.clone().with_zone(Zone::forbidding([ivec2(0, 0), ivec2(0, 199)]));
        let [(bare, plain), (work, zoned)] = [request, distant].map(|request| {
            let mut finder = Pathfinder::default();
            finder.start(request);
            while !finder.resume_search(&grid, &mut Work::unlimited()) {}
            let done = (1..).find_map(|work| match finder.resume(&grid, &mut Work::units(5)) {
                Poll::Ready(route) => Some((work, line_cost(&grid, route.unwrap().waypoints()))),
                Poll::Pending => None,
            });
            done.unwrap()
        });
        assert!((zoned - plain).abs() < 0.01, "{topology:?}: {zoned} against {plain}");
        assert!(work <= 2 * bare, "{topology:?}: {work} against {bare}");
    }
}

#[test]
fn a_zone_that_is_out_of_the_way_adds_little_work_whatever_its_shape() {
    for topology in TOPOLOGIES {
        let (grid, request) = town(topology);
        let all = || (0..200 * 200).map(|it| ivec2(it % 200, it / 200));
        let scattered = Zone::forbidding([ivec2(0, 0), ivec2(199, 0), ivec2(0, 199)]);
        let home = Zone::allowing_only(all().filter(|it| it.y > 0));
        let bare = work_for(&grid, request.clone());
        for zone in [scattered, home] {
            let work = work_for(&grid, request.clone().with_zone(zone));
            assert!(work <= bare + bare / 10 + 2, "{topology:?}: {work} against {bare}");
        }
    }
}
