//! Small maps on which pathfinders are known to go wrong.

use throng::glam::{ivec2, vec2};
use throng::*;

use crate::maps::*;
use crate::reference::*;

const TEXTBOOK: &str = "......./...#.../.S.#.G./...#.../.......";

#[track_caller]
fn best_route(drawing: &str, cost: f64) -> (TestMap, Vec<Route>) {
    let scene = TestMap::new(drawing);

    let routes = EXACT.map(|method| scene.find(scene.request().with_method(method)).unwrap());
    for route in &routes {
        assert_near(route.cost(), cost);
        assert_near(tile_cost(&scene.grid, route), cost);
    }
    (scene, routes.into())
}

#[test]
fn the_textbook_map_costs_what_the_textbook_says() {
    best_route(TEXTBOOK, 6.828);
    let scene = TestMap::with_topology(TEXTBOOK, Topology::TEXTBOOK);
    assert_eq!(scene.find(scene.request()).unwrap().cost(), 6.8);
    let scene = TestMap::with_topology(TEXTBOOK, Topology::FOUR_WAY);
    assert_eq!(scene.find(scene.request()).unwrap().cost(), 8.0);
}

#[test]
fn a_diagonal_is_root_two_to_one_part_in_a_million() {
    let route = Pathfinder::default()
        .find(&open_grid(2, 2), RouteRequest::between_tiles(ivec2(0, 0), ivec2(1, 1)));
    assert!((route.unwrap().cost() / std::f64::consts::SQRT_2 - 1.0).abs() < 1e-6);
}

#[test]
fn a_hopeless_request_fails_without_a_search() {
    let mut grid = open_grid(1024, 1024);
    for wall in around(ivec2(3, 2)).filter(|&tile| tile != ivec2(3, 2)) {
        grid.set(wall, Terrain::WALL).unwrap();
    }
    grid.upkeep(&mut Work::unlimited());
    let (mut finder, request) =
        (Pathfinder::default(), RouteRequest::between_tiles(ivec2(0, 0), ivec2(3, 2)));
    assert_eq!(finder.find(&grid, request.clone()), Err(PathError::Unreachable));
    assert_eq!(finder.expanded(), 0);

    grid.set(ivec2(2, 2), Terrain::OPEN).unwrap();
    assert_near(finder.find(&grid, request).unwrap().cost(), 4.414);
}

#[test]
fn a_hopeless_request_fails_without_regions_too() {
    let scene = TestMap::new("S..../..###/..#G#/..###");
    for method in [Method::A_STAR, Method::WALL_HUG] {
        assert_eq!(scene.find(scene.request().with_method(method)), Err(PathError::Unreachable));
    }
}

#[test]
fn a_diagonal_wall_does_not_leak() {
    let (scene, _) = best_route("S..#/..#./.#../...G", 6.0);
    let point_sized = scene.find(scene.request().with_radius(0.0)).unwrap();
    assert!(clearance_along(&scene.grid, point_sized.waypoints()) > 0.0);
    assert!(line_cost(&scene.grid, point_sized.waypoints()) > 4.5);
}

#[test]
fn smoothing_does_not_graze_a_corner() {
    let (scene, routes) = best_route("S..../.#.../....G", 4.828);
    assert!(clearance_along(&scene.grid, routes[0].waypoints()) >= 0.299);
}

#[test]
fn wall_hugging_gets_out_of_a_dead_end() {
    let (scene, _) = best_route("......./..###../S...#.G/..###../.......", 8.828);
    let route = scene.find(scene.request().with_method(Method::WALL_HUG)).unwrap();
    assert_near(tile_cost(&scene.grid, &route), 10.0);
}

#[test]
fn wall_hugging_leaves_a_walled_yard_by_the_gate_behind_it() {
    let mut grid = open_grid(41, 41);
    for tile in (0..41 * 41).map(|i| ivec2(i % 41, i / 41)) {
        if (tile - 20).abs().max_element() == 10 && tile != ivec2(10, 20) {
            grid.set(tile, Terrain::WALL).unwrap();
        }
    }
    let request =
        RouteRequest::between_tiles(ivec2(20, 20), ivec2(38, 20)).with_method(Method::WALL_HUG);
    assert!(
        Pathfinder::default()
            .find(&grid, request)
            .unwrap()
            .tiles()
            .any(|tile| tile == ivec2(10, 20))
    );
}

#[test]
fn a_road_cheaper_than_open_ground_is_taken() {
    best_route("S.....G/rrrrrrr", 2.75);
}

#[test]
fn costly_tiles_are_avoided_by_the_search_and_by_smoothing() {
    for (drawing, cost) in [("S.7.G/..7../.....", 5.657), ("S999G/.....", 4.828)] {
        let (scene, routes) = best_route(drawing, cost);
        for route in routes {
            let length: f32 = route.waypoints().windows(2).map(|leg| leg[0].distance(leg[1])).sum();
            assert_near(line_cost(&scene.grid, route.waypoints()), length.into());
        }
    }
}

#[test]
fn open_ground_is_crossed_in_one_leg_and_at_most_one_expansion_a_tile() {
    let mut finder = Pathfinder::default();
    let (start, goal) = (vec2(3.2, 7.9), vec2(290.5, 120.1));
    for (method, most_expanded) in [(Method::A_STAR, 288), (Method::AUTO, 9)] {
        let route = finder
            .find(&open_grid(300, 300), RouteRequest::new(start, goal).with_method(method))
            .unwrap();
        assert_eq!(route.waypoints(), [start, goal]);
        assert!(finder.expanded() <= most_expanded);
    }
}

#[test]
fn a_weight_opens_fewer_tiles() {
    let mut grid = open_grid(100, 100);
    for y in 30..70 {
        grid.set(ivec2(50, y), Terrain::WALL).unwrap();
    }
    let expanded = |method| {
        let mut finder = Pathfinder::default();
        finder
            .find(
                &grid,
                RouteRequest::between_tiles(ivec2(0, 50), ivec2(99, 50)).with_method(method),
            )
            .unwrap();
        finder.expanded()
    };
    assert!(expanded(Method::A_STAR.with_heuristic_weight(2.0)) < expanded(Method::A_STAR) / 2);
    assert!(expanded(Method::WALL_HUG) < expanded(Method::A_STAR) / 2);
    assert!(expanded(Method::A_STAR) < expanded(Method::a_star(Heuristic::Euclidean)));
    assert!(
        expanded(Method::a_star(Heuristic::Euclidean)) < expanded(Method::a_star(Heuristic::None))
    );
}

#[test]
fn a_search_with_tens_of_thousands_of_open_tiles_is_still_exact() {
    // Lanes between very dear rows, which are opened early and expanded late.
    let mut grid = open_grid(240, 240);
    for tile in
        (0..240 * 240).map(|i| ivec2(i % 240, i / 240)).filter(|tile| tile.y % 2 == 1 && tile.x > 0)
    {
        grid.set(tile, Terrain::cost(200.0 + (tile.x * tile.y % 56) as f32)).unwrap();
    }
    let (start, goal) = (ivec2(0, 120), ivec2(239, 239));
    let mut finder = Pathfinder::default();
    let route = finder.find(&grid, RouteRequest::between_tiles(start, goal)).unwrap();
    assert!(finder.visits().filter(|visit| !visit.is_closed).count() > 10_000);
    assert_near(route.cost(), dijkstra(&grid, start)[&goal]);
}
