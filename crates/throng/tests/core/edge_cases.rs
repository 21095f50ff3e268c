//! Odd requests and odd maps each have a stated outcome.

use throng::glam::{Affine2, Vec2, ivec2, uvec2, vec2};
use throng::*;

use crate::maps::*;

#[test]
fn a_start_that_is_the_goal_gives_a_route_of_one_tile() {
    let route =
        TestMap::new(".").find(RouteRequest::between_tiles(ivec2(0, 0), ivec2(0, 0))).unwrap();
    assert_eq!(route.tiles().collect::<Vec<_>>(), [ivec2(0, 0)]);
    assert_eq!((route.waypoints(), route.cost()), (&[vec2(0.5, 0.5)][..], 0.0));
}

#[test]
fn each_bad_request_names_its_fault() {
    use PathError::*;
    let scene = TestMap::new("S#G/...");
    let (open, wall, good) = (vec2(0.5, 0.5), vec2(1.5, 0.5), scene.request());
    let hut = |width| {
        let footprint = Footprint::new(ivec2(1, 0), uvec2(width, 1), Terrain::WALL);
        Target::building(footprint, Topology::HEX)
    };
    for (request, error) in [
        (RouteRequest::new(wall, open), StartBlocked),
        (RouteRequest::new(open, wall), GoalBlocked),
        (RouteRequest::new(vec2(-0.01, 0.5), open), StartOutside),
        (RouteRequest::new(Vec2::MIN, open).for_agent(), StartOutside),
        (RouteRequest::new(open, vec2(3.0, 0.5)), GoalOutside),
        (RouteRequest::new(open, Vec2::MAX), GoalOutside),
        (RouteRequest::new(Vec2::NAN, open), InvalidPoint),
        (RouteRequest::new(open, Vec2::INFINITY).or_nearest(), InvalidPoint),
        (RouteRequest::new(open, hut(0)), InvalidFootprint),
        (RouteRequest::new(open, hut(257)), InvalidFootprint),
        (good.clone().with_radius(-0.1), InvalidRadius),
        (good.clone().with_radius(4.01), InvalidRadius),
        (good.clone().with_radius(f32::NAN), InvalidRadius),
        (
            good.clone().with_method(Method::A_STAR.with_heuristic_weight(0.5)),
            InvalidHeuristicWeight,
        ),
        (
            good.clone().with_method(Method::A_STAR.with_heuristic_weight(f32::NAN)),
            InvalidHeuristicWeight,
        ),
    ] {
        assert_eq!(scene.find(request.clone()), Err(error), "{request:?}");
    }
}

#[test]
fn a_grid_refuses_what_is_past_its_limits() {
    for (width, height) in [(0, 5), (5, 0), (4097, 1), (u32::MAX, u32::MAX)] {
        let grid = Grid::new(width, height, Topology::EIGHT_WAY);
        assert_eq!(grid.err(), Some(GridError::InvalidSize(width, height)));
    }
    let mut grid = open_grid(2, 2);
    for cost in [0.0, -1.0, 0.06, 256.1, f32::NAN, f32::INFINITY] {
        assert!(matches!(
            grid.set(ivec2(0, 0), Terrain::cost(cost)),
            Err(GridError::InvalidCost(_))
        ));
    }
    assert_eq!(grid.set(ivec2(2, 0), Terrain::WALL), Err(GridError::Outside(ivec2(2, 0))));
    assert_eq!(grid.get(ivec2(0, 0)), Some(Terrain::OPEN));
    for terrain in
        [Terrain::cost(0.0625), Terrain::cost(256.0), Terrain::preference(1.3), Terrain::WALL]
    {
        grid.set(ivec2(1, 1), terrain).unwrap();
        assert_eq!(grid.get(ivec2(1, 1)), Some(terrain));
    }
}

#[test]
fn the_longest_and_dearest_corridors_are_priced_exactly() {
    for size in [ivec2(4096, 1), ivec2(1, 4096)] {
        let mut grid = open_grid(size.x as u32, size.y as u32);
        for i in 0..4096 {
            grid.set(ivec2(i, i).min(size - 1), Terrain::cost(256.0)).unwrap();
        }
        let request = RouteRequest::between_tiles(ivec2(0, 0), size - 1).with_radius(0.5);
        let route = Pathfinder::default().find(&grid, request).unwrap();
        assert_eq!((route.cost(), route.waypoints().len()), (4095.0 * 256.0, 2));
    }
}

#[test]
fn the_costliest_legal_map_is_priced_exactly() {
    const SIDE: i32 = Grid::MAX_SIDE as i32;
    let mut grid = open_grid(Grid::MAX_SIDE, Grid::MAX_SIDE);
    let gap_in = |row: i32| if row % 4 == 1 { SIDE - 1 } else { 0 };
    for tile in (0..SIDE * SIDE).map(|i| ivec2(i % SIDE, i / SIDE)) {
        let is_open = tile.y % 2 == 0 || tile.x == gap_in(tile.y);
        grid.set(tile, if is_open { Terrain::cost(256.0) } else { Terrain::WALL }).unwrap();
    }
    // The corridor runs along every other row, and has one tile in each row between.
    let steps = SIDE / 2 * (SIDE + 1) - 1;
    let request = RouteRequest::between_tiles(ivec2(0, 0), ivec2(0, SIDE - 1));
    let route = Pathfinder::default().find(&grid, request).unwrap();
    assert_eq!((route.cost(), route.tiles().count() as i32), (f64::from(steps) * 256.0, steps + 1));
}

#[test]
fn a_solid_map_has_no_way_out() {
    let mut scene = TestMap::new("##/##");
    scene.grid.upkeep(&mut Work::unlimited());
    assert_eq!(scene.find(scene.request().or_nearest().for_agent()), Err(PathError::StartBlocked));
}

#[test]
fn an_agent_deep_in_a_wall_comes_out_at_the_nearest_tile_that_leads_on() {
    for (drawing, start, exit) in [
        ("......G/.######/.######/.######", vec2(2.3, 2.5), ivec2(0, 2)),
        // The pocket on its left is nearer, and leads nowhere.
        ("######.G/#######./#.####../########", vec2(3.5, 2.5), ivec2(6, 2)),
    ] {
        let mut scene = TestMap::new(drawing);
        scene.grid.upkeep(&mut Work::unlimited());
        let request = RouteRequest::new(start, scene.goal.as_vec2() + 0.5);
        assert_eq!(scene.find(request.clone()), Err(PathError::StartBlocked));
        assert_eq!(scene.find(request.for_agent()).unwrap().tiles().next(), Some(exit));
    }
}

#[test]
fn a_partial_route_ends_at_the_cheapest_of_the_nearest_tiles() {
    let scene = TestMap::new("......./..###../S9#G#../..###../.......");
    let route = scene.find(scene.request().or_nearest()).unwrap();
    assert!(route.is_partial());
    // (1, 2) is as near and only one step away, but dearer.
    assert_near(route.cost(), 4.414);
    assert!([ivec2(3, 0), ivec2(3, 4)].contains(&route.tiles().last().unwrap()));
}

#[test]
fn a_partial_route_goes_towards_a_goal_in_a_wall_or_off_the_map() {
    let scene = TestMap::new("S...#/.....");
    for (goal, end) in
        [(vec2(4.5, 0.5), ivec2(3, 0)), (vec2(90.0, 1.5), ivec2(4, 1)), (Vec2::MAX, ivec2(4, 1))]
    {
        let route = scene.find(RouteRequest::new(vec2(0.5, 0.5), goal).or_nearest()).unwrap();
        assert_eq!((route.tiles().last(), route.is_partial()), (Some(end), true));
    }
}

#[test]
fn a_partial_route_does_not_flood_a_big_map() {
    let mut grid = open_grid(1024, 1024);
    grid.set(ivec2(520, 500), Terrain::WALL).unwrap();
    let mut finder = Pathfinder::default();
    let route = finder
        .find(&grid, RouteRequest::between_tiles(ivec2(500, 500), ivec2(520, 500)).or_nearest());
    assert_eq!(route.unwrap().tiles().last(), Some(ivec2(519, 500)));
    assert!(finder.expanded() < 100);
}

#[test]
fn an_end_against_a_wall_moves_clear_of_it() {
    let route =
        TestMap::new("...#").find(RouteRequest::new(vec2(0.1, 0.5), vec2(2.95, 0.5))).unwrap();
    let &[start, goal] = route.waypoints() else { panic!("one leg, not {route:?}") };
    assert!(start.abs_diff_eq(vec2(0.3, 0.5), 1e-3) && goal.abs_diff_eq(vec2(2.7, 0.5), 1e-3));
}

#[test]
fn a_layout_that_cannot_be_undone_is_refused() {
    for scale in [0.0, f32::NAN, f32::INFINITY] {
        assert_eq!(Layout::new(Affine2::from_scale(vec2(1.0, scale))), None);
    }
}
