//! Jumps, the jump table and landmarks: always right, and doing as little work as they should.

use rand::prelude::*;
use throng::glam::{IVec2, ivec2, uvec2};
use throng::*;

use crate::maps::*;
use crate::reference::*;

fn any_tile(grid: &Grid, rng: &mut StdRng) -> IVec2 {
    ivec2(rng.random_range(0..grid.size().x as i32), rng.random_range(0..grid.size().y as i32))
}

fn paint(grid: &mut Grid, rng: &mut StdRng, longest: i32, terrain: Terrain) {
    let (min, size) = (any_tile(grid, rng), [(); 2].map(|()| rng.random_range(1..=longest)));
    for offset in (0..size[0] * size[1]).map(|i| ivec2(i % size[0], i / size[0])) {
        _ = grid.set(min + offset, terrain);
    }
}

/// Rooms of 12 tiles with doors 3 wide, some of them walled up.
fn rooms(side: i32) -> Grid {
    let (mut grid, mut rng) = (open_grid(side as u32, side as u32), StdRng::seed_from_u64(5));
    for corner in (0..(side / 12).pow(2)).map(|i| ivec2(i % (side / 12), i / (side / 12)) * 12) {
        for along in [IVec2::X, IVec2::Y] {
            let door = if rng.random_bool(0.75) { rng.random_range(2..8) } else { 12 };
            for place in (0..12).filter(|place| !(door..door + 3).contains(place)) {
                grid.set(corner + along * place, Terrain::WALL).unwrap();
            }
        }
    }
    grid
}

fn across_rooms() -> RouteRequest {
    RouteRequest::between_tiles(ivec2(6, 6), ivec2(222, 198))
}

/// The tiles that a request expands, having checked its cost against plain A*.
fn expanded(grid: &Grid, request: RouteRequest) -> u32 {
    let mut finder = Pathfinder::default();
    let plain = finder.find(grid, request.clone().with_method(Method::A_STAR)).unwrap();
    assert_eq!(finder.find(grid, request).unwrap().cost(), plain.cost());
    finder.expanded()
}

#[test]
fn every_method_agrees_with_dijkstra_between_edits_however_far_the_tables_have_got() {
    let mut finder = Pathfinder::default();
    for seed in 0..60 {
        let mut rng = StdRng::seed_from_u64(seed);
        let size = [
            *[61, 62, 63, 64, 65, 66, 127, 128, 129].choose(&mut rng).unwrap(),
            rng.random_range(1..20),
        ];
        let [width, height] = if rng.random() { size } else { [size[1], size[0]] };
        let topology = if seed % 6 == 0 { Topology::FOUR_WAY } else { Topology::EIGHT_WAY };
        let mut grid = Grid::new(width, height, topology).unwrap();
        let costs =
            [Terrain::WALL, Terrain::WALL, Terrain::OPEN, Terrain::cost(0.3), Terrain::cost(7.0)];
        let (costs, longest) = (&costs[..3 + seed as usize % 3], 1 + seed as i32 % 7);
        let edit = |grid: &mut Grid, rng: &mut StdRng| {
            let terrain = *costs.choose(rng).unwrap();
            paint(grid, rng, longest, terrain);
        };
        (0..width * height / (longest * longest * 2) as u32)
            .for_each(|_| edit(&mut grid, &mut rng));

        for round in 0..12 {
            let units = *[0, 300, 3000, 9000, u64::MAX].choose(&mut rng).unwrap();
            grid.upkeep(&mut Work::units(units));
            (0..rng.random_range(0..3)).for_each(|_| edit(&mut grid, &mut rng));
            grid.upkeep(&mut Work::units(if rng.random() { units } else { 0 }));
            let start = any_tile(&grid, &mut rng);
            let best = dijkstra(&grid, start);
            for index in (0..12).filter(|_| best.len() > 1) {
                let (goal, method) =
                    (any_tile(&grid, &mut rng), *EXACT.get(index).unwrap_or(&Method::AUTO));
                let route = finder
                    .find(&grid, RouteRequest::between_tiles(start, goal).with_method(method))
                    .ok();
                assert_eq!(route.is_some(), best.contains_key(&goal), "seed {seed}, round {round}");
                if let Some(route) = route {
                    assert_near(route.cost(), best[&goal]);
                    assert_near(tile_cost(&grid, &route), best[&goal]);
                }
            }
        }
    }
}

#[test]
fn jumps_and_then_tables_each_cut_the_work_of_a_search() {
    let mut grid = rooms(240);
    let plain = expanded(&grid, across_rooms().with_method(Method::A_STAR));
    let jumping = expanded(&grid, across_rooms());
    grid.upkeep(&mut Work::unlimited());
    let guided = expanded(&grid, across_rooms());
    assert!(plain > 10 * jumping && jumping > 3 * guided, "{plain}, {jumping}, {guided}");

    grid.set_table_limit(240 * 240 * 30);
    assert!(!grid.needs_upkeep() && expanded(&grid, across_rooms()) > 3 * guided);
}

#[test]
fn mud_a_breakable_wall_a_teleporter_a_big_agent_and_a_range_all_keep_the_fast_search() {
    let mut grid = rooms(240);
    grid.set_footprint(0, Footprint::new(ivec2(100, 100), uvec2(6, 6), Terrain::cost(3.0)))
        .unwrap();
    grid.set(ivec2(120, 121), Terrain::breakable(5.0)).unwrap();
    grid.set_link(0, Link::two_way(ivec2(6, 222), ivec2(42, 222))).unwrap();
    grid.view_for(&Profile::default(), 0.9).unwrap();
    grid.upkeep(&mut Work::unlimited());
    let ranged = across_rooms().with_goal(Target::point([222.5, 198.5].into()).within(4.0));
    for request in [across_rooms(), across_rooms().with_radius(0.9), ranged] {
        let plain = expanded(&grid, request.clone().with_method(Method::A_STAR));
        assert!(plain > 25 * expanded(&grid, request));
    }
}

#[test]
fn an_edit_is_mended_with_a_sliver_of_the_work_of_building() {
    let (mut grid, mut building) = (rooms(240), Work::unlimited());
    grid.upkeep(&mut building);
    let guided = expanded(&grid, across_rooms());
    for terrain in [Terrain::WALL, Terrain::OPEN, Terrain::cost(2.0), Terrain::OPEN] {
        grid.set(ivec2(113, 113), terrain).unwrap();
        assert!(expanded(&grid, across_rooms()) < 2 * guided, "the landmarks stay in use");
        let mut mending = Work::unlimited();
        grid.upkeep(&mut mending);
        assert!(mending.spent() < building.spent() / 1000);
    }
}

#[test]
fn landmarks_rest_while_a_breach_is_mended_and_are_placed_afresh_when_stale() {
    let (mut grid, request) =
        (serpentine(61), RouteRequest::between_tiles(ivec2(30, 0), ivec2(30, 60)));
    grid.upkeep(&mut Work::unlimited());
    let breach = |grid: &mut Grid, terrain| {
        (1..60).step_by(2).for_each(|y| grid.set(ivec2(30, y), terrain).unwrap())
    };
    breach(&mut grid, Terrain::OPEN);
    while grid.needs_upkeep() {
        assert_eq!(Pathfinder::default().find(&grid, request.clone()).unwrap().cost(), 60.0);
        grid.upkeep(&mut Work::units(3000));
    }

    breach(&mut grid, Terrain::WALL);
    grid.upkeep(&mut Work::unlimited());
    let mut finder = Pathfinder::default();
    let searches =
        (1..9999).find(|_| finder.find(&grid, request.clone()).is_ok() && grid.needs_upkeep());
    assert!(searches.is_some_and(|searches| searches > 20), "only once searches have cost as much");
}

#[test]
fn a_search_is_still_the_best_if_its_landmarks_are_replaced_under_it() {
    let (mut grid, mut rng) = (rooms(96), StdRng::seed_from_u64(1));
    grid.upkeep(&mut Work::unlimited());
    (0..600).for_each(|_| paint(&mut grid, &mut rng, 1, Terrain::cost(4.0)));
    let (start, mut finder, mut searches) = (ivec2(6, 6), Pathfinder::default(), 0);
    let best = dijkstra(&grid, start);
    while grid.needs_upkeep() {
        let goal = any_tile(&grid, &mut rng);
        finder.start(RouteRequest::between_tiles(start, goal));
        while !finder.resume_search(&grid, &mut Work::units(100)) {
            grid.upkeep(&mut Work::units(200));
        }
        if let Ok(route) = finish(&mut finder, &grid, 99) {
            assert_near(route.cost(), best[&goal]);
            searches += 1;
        }
    }
    assert!(searches > 5, "{searches}");
}

#[test]
fn no_step_of_building_tables_or_of_jumping_is_long_on_the_widest_map() {
    let mut grid = open_grid(4096, 70);
    let mut finder = Pathfinder::default();
    finder.start(RouteRequest::between_tiles(ivec2(0, 0), ivec2(4095, 69)));
    while grid.needs_upkeep() {
        let mut slices = [Work::units(100), Work::units(1)];
        grid.upkeep(&mut slices[0]);
        _ = finder.resume(&grid, &mut slices[1]);
        assert!(slices.iter().all(|slice| slice.spent() < 400), "{slices:?}");
    }
}
