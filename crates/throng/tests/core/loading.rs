//! Loading and unloading ground: the limits, and what is kept.

use throng::glam::{IVec2, UVec2, Vec2, ivec2, uvec2, vec2};
use throng::*;

const FAR: IVec2 = ivec2(-1_000_000, 1_000_000);

fn open(grid: &mut Grid, min: IVec2, size: UVec2) {
    grid.load(min, size, |_| Some(Terrain::OPEN)).unwrap();
}

fn far_grid(topology: Topology) -> Grid {
    let mut grid = Grid::empty(topology);
    open(&mut grid, FAR, uvec2(20, 20));
    grid
}

fn cost(grid: &Grid, from: IVec2, to: IVec2) -> Result<f64, PathError> {
    Pathfinder::default().find(grid, RouteRequest::between_tiles(from, to)).map(|it| it.cost())
}

#[test]
fn a_load_past_the_limits_is_refused_and_changes_nothing() {
    let mut grid = far_grid(Topology::EIGHT_WAY);
    let before = grid.revision();
    let edge = IVec2::splat(Grid::MAX_TILE);
    for (min, size, error) in [
        (FAR, uvec2(4097, 1), GridError::InvalidSize(4097, 1)),
        (FAR, UVec2::MAX, GridError::InvalidSize(u32::MAX, u32::MAX)),
        (FAR + ivec2(4096, 0), UVec2::ONE, GridError::InvalidSize(4097, 20)),
        (edge, uvec2(1, 2), GridError::TooFar(edge + IVec2::Y)),
        (IVec2::MIN, UVec2::ONE, GridError::TooFar(IVec2::MIN)),
        (IVec2::MAX, uvec2(9, 9), GridError::TooFar(IVec2::MAX)),
    ] {
        assert_eq!(grid.load(min, size, |_| unreachable!()), Err(error));
    }
    let spoilt = |tile| Some(Terrain::cost(if tile == FAR + 25 { -1.0 } else { 2.0 }));
    assert_eq!(grid.load(FAR, uvec2(30, 30), spoilt), Err(GridError::InvalidCost(-1.0)));
    assert_eq!(
        (grid.revision(), grid.size(), grid.get(FAR)),
        (before, uvec2(20, 20), Some(Terrain::OPEN))
    );
    open(&mut grid, FAR + ivec2(4095, 0), UVec2::ONE);
    assert_eq!(grid.size(), uvec2(4096, 20));
}

#[test]
fn a_grid_with_nothing_loaded_answers_everything() {
    let mut emptied = far_grid(Topology::HEX);
    emptied.upkeep(&mut Work::unlimited());
    emptied.unload(IVec2::MIN, UVec2::MAX, |_| true);
    for mut grid in [Grid::empty(Topology::EIGHT_WAY), emptied] {
        grid.upkeep(&mut Work::unlimited());
        assert!(!grid.needs_upkeep());
        assert_eq!((grid.size(), grid.min_tile()), (UVec2::ZERO, grid.origin()));
        for tile in [IVec2::ZERO, FAR, IVec2::MIN, IVec2::MAX] {
            assert_eq!((grid.get(tile), grid.random_reachable(tile, 9, 1)), (None, None));
            assert_eq!(grid.set(tile, Terrain::WALL), Err(GridError::Outside(tile)));
            assert_eq!(grid.can_reach(tile, tile), Reachability::No);
        }
        let request =
            RouteRequest::new(Vec2::ZERO, Vec2::ONE).with_radius(2.0).for_agent().or_nearest();
        assert_eq!(Pathfinder::default().find(&grid, request), Err(PathError::StartOutside));
        assert_eq!(grid.nearest_open(Vec2::ZERO, u32::MAX), None);
        let member = Member::new(Vec2::ZERO, 0.3, &Profile::default());
        assert_eq!(grid.formation(&[member], Vec2::ONE, &[]), [Vec2::ONE]);
    }
}

#[test]
fn the_origin_stays_at_zero_while_it_can() {
    let mut grid = Grid::empty(Topology::EIGHT_WAY);
    for min in [ivec2(-4096, 4032), ivec2(4032, -4096)] {
        grid.unload(IVec2::MIN, UVec2::MAX, |_| true);
        open(&mut grid, min, uvec2(64, 64));
        assert_eq!((grid.origin(), cost(&grid, min, min + ivec2(63, 0))), (IVec2::ZERO, Ok(63.0)));
    }
    open(&mut grid, ivec2(4096, -4096), UVec2::ONE);
    assert_ne!(grid.origin(), IVec2::ZERO);
    assert_eq!(cost(&grid, ivec2(4090, -4096), ivec2(4096, -4096)), Ok(6.0));
}

#[test]
fn footprints_and_links_outlast_their_ground_and_edits_outlast_joins_elsewhere() {
    let mut grid = far_grid(Topology::FOUR_WAY);
    let (west, east) = (FAR + ivec2(2, 2), FAR + ivec2(18, 2));
    grid.set_link(1, Link::one_way(west, east)).unwrap();
    grid.set_footprint(2, Footprint::new(FAR + ivec2(15, -5), uvec2(1, 24), Terrain::WALL))
        .unwrap();
    grid.set(FAR, Terrain::cost(3.0)).unwrap();
    grid.unload(FAR + ivec2(10, 0), uvec2(10, 20), |_| true);
    assert_eq!(
        (grid.size(), cost(&grid, west, east)),
        (uvec2(10, 20), Err(PathError::GoalOutside))
    );
    assert_eq!(grid.set_link(3, Link::one_way(west, east)), Err(GridError::Outside(east)));

    open(&mut grid, FAR - ivec2(4000, 0), uvec2(64, 1));
    open(&mut grid, FAR + ivec2(10, 0), uvec2(10, 20));
    assert_eq!([cost(&grid, west, east), cost(&grid, east, west)], [Ok(1.0), Ok(50.0)]);
    assert_eq!(grid.get(FAR), Some(Terrain::cost(3.0)));
}

#[test]
fn every_tile_that_goes_in_or_comes_out_is_a_permanent_number() {
    for topology in [Topology::FOUR_WAY, Topology::HEX] {
        let (mut grid, mut finder) = (far_grid(topology), Pathfinder::default());
        let hut = Footprint::new(FAR + ivec2(10, 0), uvec2(1, 20), Terrain::breakable(1.0));
        grid.set_footprint(1, hut).unwrap();
        grid.upkeep(&mut Work::unlimited());
        let (start, is_on_map) = (FAR + ivec2(2, 5), |tile| grid.get(tile).is_some());
        let request = RouteRequest::new(grid.centre(start), Target::building(hut, topology));
        assert_eq!(
            finder.find(&grid, request.clone()).unwrap().tiles().last().unwrap().x,
            FAR.x + 9
        );
        assert!(finder.visits().count() > 0 && finder.visits().all(|it| is_on_map(it.tile)));
        assert!(Target::building(hut, topology).is_reached_from(&grid, grid.centre(FAR + 9), 0.3));
        let through =
            finder.find(&grid, request.clone().with_goal(grid.centre(start + ivec2(12, 0))));
        assert_eq!(through.unwrap().walls()[0].tile, FAR + ivec2(10, 5));

        let range = finder.move_range(&grid, request, 1.0).unwrap();
        assert!(range.tiles().all(|(tile, _)| tile.chebyshev_distance(start) <= 1));
        assert_eq!(
            (range.cost_to(start + IVec2::X), range.centre(start)),
            (Some(1.0), grid.centre(start))
        );
        assert!(
            range.route_to(&grid, start + IVec2::X).unwrap().tiles().eq([start, start + IVec2::X])
        );
        assert_eq!(
            grid.nearest_open(grid.centre(FAR - ivec2(3, 0)) - vec2(0.0, 0.1), 9),
            Some(FAR)
        );
        assert!(grid.random_reachable(start, 4, 7).is_some_and(is_on_map));
        assert_eq!(grid.can_reach(start, FAR + 19), Reachability::Yes);

        let (view, wall) = (grid.view_for(&Profile::default(), 0.3).unwrap(), uvec2(1, 20));
        let wall = Footprint::new(FAR + ivec2(5, 0), wall, Terrain::WALL);
        assert!(view.would_cut(wall, [view.centre(start)], view.centre(FAR + 8)));
        let placed = grid.map(0).unwrap();
        assert_eq!(placed.tile_at(placed.centre(start)), start);
    }
}

#[test]
fn a_zone_holds_marks_that_are_millions_apart_and_can_be_moved() {
    let tiles = [FAR, -FAR, ivec2(-1, -1), IVec2::splat(Grid::MAX_TILE)];
    let zone = Zone::forbidding(tiles.into_iter().chain([IVec2::MIN]));
    assert!(
        tiles.iter().all(|&it| zone.extra_cost(it).is_none() && zone.extra_cost(it - 1).is_some())
    );
    let moved = zone.moved_by(ivec2(-64, 0));
    assert!(tiles.iter().all(|&it| moved.extra_cost(it - ivec2(64, 0)).is_none()));
    assert_eq!([moved.extra_cost(FAR), zone.extra_cost(IVec2::MIN)], [Some(0.0); 2]);
}
