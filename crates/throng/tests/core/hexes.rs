//! Hex maps, against the plain reference.

use rand::prelude::*;
use throng::glam::{IVec2, Vec2, ivec2, uvec2, vec2};
use throng::*;

use crate::game::{Game, Walker};
use crate::hex_reference::*;
use crate::maps::{EXACT, assert_near, finish};

const MIXED: [Terrain; 3] = [Terrain::cost(3.0), Terrain::cost(0.5), Terrain::breakable(4.0)];

fn between(start: IVec2, goal: IVec2) -> RouteRequest {
    RouteRequest::new(centre(start), centre(goal))
}

fn length(line: &[Vec2]) -> f32 {
    line.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

#[test]
fn a_point_is_in_the_hex_with_the_nearest_centre() {
    let mut rng = StdRng::seed_from_u64(1);
    for _ in 0..5000 {
        let point = vec2(rng.random_range(-5.0..60.0), rng.random_range(0.0..40.0));
        let tile = Topology::HEX.tile_at(point);
        assert!(centre(tile).distance(point) < centre(hex_at(point)).distance(point) + 1e-4);
        assert!(Topology::HEX.centre(tile).abs_diff_eq(centre(tile), 1e-4));
    }
    assert!(Topology::HEX.edges().map(|(step, _)| step).eq(STEPS));
}

#[test]
fn every_search_agrees_with_dijkstra_for_each_width_with_and_without_tables() {
    let mut finder = Pathfinder::default();
    for seed in 0..240 {
        let mut hex_map = HexMap::new(seed, &MIXED[..seed as usize / 4 % 4]);
        let (width, radius) = [(1, 0.3), (1, 0.5), (2, 0.9), (1, 0.0), (3, 1.2)][seed as usize % 5];
        let view = hex_map.grid.view_for(&Profile::default(), radius).unwrap();
        let shift = view.centre(IVec2::ZERO) - centre(IVec2::ZERO);
        if seed % 3 > 0 {
            hex_map.grid.upkeep(&mut Work::unlimited());
            (0..20).for_each(|_| hex_map.edit());
        }
        let [start, goal] = [(); 2].map(|()| hex_map.clearing(width));
        if seed % 3 > 1 {
            hex_map.grid.upkeep(&mut Work::unlimited());
        }
        let grid = &hex_map.grid;
        if [start, goal].iter().any(|&end| price(grid, end, width).is_none()) {
            continue;
        }
        let best = dijkstra(grid, start, width).get(&goal).copied();
        let request =
            RouteRequest::new(centre(start) + shift, centre(goal) + shift).with_radius(radius);
        for method in EXACT.into_iter().chain([Method::WALL_HUG]) {
            let request = request.clone().with_method(method);
            let outcome = finder.find(grid, request.clone());
            finder.start(request);
            assert_eq!(finish(&mut finder, grid, 7), outcome, "seed {seed}");
            assert_eq!(outcome.is_ok(), best.is_some(), "seed {seed}");
            let Ok(route) = outcome else { continue };
            let tiles = Vec::from_iter(route.tiles());
            let steps = tiles.windows(2).map(|pair| step_cost(grid, pair[0], pair[1], width));
            assert_near(steps.sum::<Option<f64>>().unwrap(), route.cost());
            if method != Method::WALL_HUG {
                assert_near(route.cost(), best.unwrap());
            }
        }
    }
}

#[test]
fn landmarks_spare_most_of_a_search_round_a_long_wall() {
    let mut grid = Grid::new(96, 96, Topology::HEX).unwrap();
    (0..90).for_each(|y| grid.set(ivec2(48, y), Terrain::WALL).unwrap());
    let mut finder = Pathfinder::default();
    let [plain, guided] = [0, u64::MAX].map(|upkeep| {
        grid.upkeep(&mut Work::units(upkeep));
        finder.find(&grid, between(ivec2(40, 5), ivec2(56, 5))).unwrap();
        finder.expanded()
    });
    assert!(4 * guided < plain, "{guided} of {plain}");
}

#[test]
fn smoothed_routes_keep_clear_cost_no_more_and_can_be_walked() {
    let mut found = 0;
    for seed in 0..600 {
        let mut hex_map = HexMap::new(seed, &MIXED[..seed as usize / 4 % 3]);
        let tiles = [(); 2].map(|()| hex_map.clearing(1));
        let [start, goal] = tiles.map(|tile| hex_map.point_in(tile));
        let (grid, radius) = (&hex_map.grid, [0.0, 0.1, 0.3, 0.5, 0.24][seed as usize % 5]);
        let method = if seed % 7 == 0 { Method::WALL_HUG } else { Method::AUTO };
        let request = RouteRequest::new(start, goal).with_radius(radius).with_method(method);
        let Ok(route) = Pathfinder::default().find(grid, request) else { continue };
        found += 1;
        let line = route.waypoints();
        let ends = [line[0], line[line.len() - 1]];
        assert_eq!(ends.map(hex_at), tiles, "seed {seed}");
        let is_clear = |point| clearance(grid, point) > radius.clamp(0.003, 0.245) - 0.002;
        assert!(samples(line).all(|(point, _)| is_clear(point)), "seed {seed}");

        let cost_at = |point| grid.get(hex_at(point)).unwrap().crossing_cost().unwrap();
        let cost: f32 = samples(line).map(|(point, length)| length * cost_at(point)).sum();
        let spurs: f32 =
            ends.map(|end| end.distance(centre(hex_at(end))) * cost_at(end)).iter().sum();
        assert!(cost <= 1.02 * (route.cost() as f32 + spurs) + 0.05, "seed {seed}");

        let walker = Walker::join(&mut hex_map.grid, &route, start, 0.0).unwrap();
        let (trail, status) = walker.finish(&hex_map.grid, 0.21);
        assert_eq!((status, trail.last()), (Status::Arrived, Some(&ends[1])), "seed {seed}");
    }
    assert!(found > 400);
}

#[test]
fn a_route_is_straight_in_the_open_and_taut_round_a_wall() {
    let mut grid = Grid::new(40, 40, Topology::HEX).unwrap();
    let find = |grid: &Grid, request| Pathfinder::default().find(grid, request).unwrap();
    assert_eq!(find(&grid, between(ivec2(2, 3), ivec2(30, 21))).waypoints().len(), 2);

    (0..=25).for_each(|x| grid.set(ivec2(x, 20), Terrain::WALL).unwrap());
    let [start, goal] = [ivec2(12, 4), ivec2(3, 36)];
    let route = find(&grid, between(start, goal).with_radius(0.0));
    let [low, high] = [-0.2887, 0.2887].map(|y| centre(ivec2(25, 20)) + vec2(0.5, y));
    assert!(
        (length(route.waypoints()) - length(&[centre(start), low, high, centre(goal)])).abs()
            < 0.02
    );
}

#[test]
fn regions_cuts_and_partial_routes_are_exact_under_edits() {
    for seed in (0..240).filter(|seed| seed % 4 < 2) {
        let mut hex_map = HexMap::new(seed, &[]);
        for round in 0..3 {
            (0..15).for_each(|_| hex_map.edit());
            let start = hex_map.clearing(1);
            hex_map.grid.upkeep(&mut Work::units(if round == 1 { 60 } else { u64::MAX }));
            let reached = dijkstra(&hex_map.grid, start, 1);
            for _ in 0..40 {
                let tile = hex_map.any_tile();
                let truth =
                    if reached.contains_key(&tile) { Reachability::Yes } else { Reachability::No };
                let answer = hex_map.grid.can_reach(start, tile);
                assert!(
                    answer == truth || round == 1 && answer == Reachability::Unknown,
                    "seed {seed}"
                );
            }

            let goal = hex_map.any_tile() + ivec2(-3, 2);
            let request = between(start, goal).or_nearest();
            let end = Pathfinder::default().find(&hex_map.grid, request).unwrap().tiles().last();
            let gap = |tile: IVec2| centre(tile).distance(centre(goal));
            assert!(
                reached.keys().all(|&tile| gap(end.unwrap()) < gap(tile) + 1e-3),
                "seed {seed}"
            );

            let tiles = Vec::from_iter(
                Pathfinder::default()
                    .move_range(&hex_map.grid, between(start, start), 90.0)
                    .unwrap()
                    .tiles(),
            );
            let [(far, cost), (site, _)] =
                [(); 2].map(|()| *tiles.choose(&mut hex_map.rng).unwrap());
            assert_near(cost, reached[&far]);
            let hut = Footprint::new(site, uvec2(1, 1), Terrain::WALL);
            let view = hex_map.grid.view_for(&Profile::default(), 0.3).unwrap();
            let mut built = hex_map.grid.clone();
            built.set(site, Terrain::WALL).unwrap();
            let is_cut = site == start || !dijkstra(&built, start, 1).contains_key(&far);
            assert_eq!(view.would_cut(hut, [centre(far)], centre(start)), is_cut, "seed {seed}");
        }
    }
}

#[test]
fn a_building_is_reached_from_just_the_hexes_beside_it() {
    let mut grid = Grid::new(16, 16, Topology::HEX).unwrap();
    let hall = Footprint::new(ivec2(6, 6), uvec2(3, 2), Terrain::WALL);
    grid.set_footprint(1, hall).unwrap();
    let target = Target::building(hall, Topology::HEX);
    let is_beside = |tile: IVec2| STEPS.iter().any(|&step| !grid.is_open(tile + step));
    for start in (0..14 * 14).map(|i| ivec2(i % 14, i / 14) + 1).filter(|&it| grid.is_open(it)) {
        assert_eq!(target.is_reached_from(&grid, centre(start), 0.3), is_beside(start), "{start}");
        let route =
            Pathfinder::default().find(&grid, RouteRequest::new(centre(start), target.in_sight()));
        let inland = dijkstra(&grid, start, 1)
            .into_iter()
            .filter(|(it, _)| it.min_element() > 0 && it.max_element() < 15);
        let best =
            inland.filter(|&(tile, _)| is_beside(tile)).map(|(_, cost)| cost).reduce(f64::min);
        assert_near(route.unwrap().cost(), best.unwrap());
    }
}

#[test]
fn a_crush_is_never_pushed_into_a_wall() {
    for seed in [2, 5, 6, 9] {
        let mut hex_map = HexMap::new(seed, &[]);
        let places = Vec::from_iter((0..150).map(|_| centre(hex_map.clearing(1))));
        let (mut game, mut touches) = (Game::on(hex_map.grid), 0);
        let stop = Stop { or_nearest: true, ..Stop::point(places[0]) };
        let agents = Vec::from_iter(
            places.iter().map(|&at| game.send(at, AgentSettings::default(), stop.clone())),
        );
        for _ in 0..200 {
            game.tick(Budget::UNLIMITED);
            for &agent in &agents {
                let position = game.sim.position(agent).unwrap();
                assert!(clearance(game.grid(), position) > 0.243, "seed {seed} at {position}");
                touches += usize::from(game.sim.inspect(agent).unwrap().is_touching);
            }
        }
        assert!(touches > 1000);
    }
}
