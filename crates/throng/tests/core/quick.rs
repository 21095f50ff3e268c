//! The quick search finds a legal route whenever there is one, nearly the best, for much less work.

use std::task::Poll;

use rand::prelude::*;
use throng::glam::{IVec2, UVec2, Vec2, ivec2};
use throng::*;

use crate::game::Game;
use crate::jumps::{TOPOLOGIES, any_tile};
use crate::maps::*;

/// Small patches of many costs, which leave nothing to jump across. Some are walls.
pub fn countryside(topology: Topology, side: i32, rng: &mut StdRng) -> Grid {
    let mut grid = Grid::new(side as u32, side as u32, topology).unwrap();
    let costs = [0.5, 1.5, 2.0, 2.0, 3.0, 3.0].map(Terrain::cost);
    for _ in 0..side * side / 12 {
        let terrain =
            if rng.random_bool(0.1) { Terrain::WALL } else { *costs.choose(rng).unwrap() };
        let first = any_tile(IVec2::splat(side), rng);
        paint(&mut grid, first, any_tile(IVec2::splat(6), rng) + 1, terrain);
    }
    grid
}

fn paint(grid: &mut Grid, first: IVec2, size: IVec2, terrain: Terrain) {
    for index in 0..size.element_product() {
        _ = grid.set(first + ivec2(index % size.x, index / size.x), terrain);
    }
}

/// Two open tiles that are so many apart on one axis or the other.
fn any_ends(grid: &Grid, apart: std::ops::Range<i32>, rng: &mut StdRng) -> [Vec2; 2] {
    let pairs = std::iter::repeat_with(|| [(); 2].map(|()| any_tile(grid.size().as_ivec2(), rng)));
    let mut pairs = pairs.filter(|&[a, b]| apart.contains(&(a - b).abs().max_element()));
    let pair = pairs.find(|ends| ends.iter().all(|&end| grid.is_open(end)));
    pair.unwrap().map(|end| grid.topology().centre(end))
}

/// The outcome, and the work that it took.
fn search(grid: &Grid, request: RouteRequest) -> (Result<Route, PathError>, u64) {
    let (mut finder, mut work) = (Pathfinder::default(), Work::unlimited());
    finder.start(request);
    let Poll::Ready(outcome) = finder.resume(grid, &mut work) else { panic!("it paused") };
    (outcome, work.spent())
}

/// Holds the quick search to the exact one on some requests. Returns its share of their work, and of
/// their cost.
fn compare(grid: &Grid, requests: impl IntoIterator<Item = RouteRequest>) -> (f64, f64) {
    let (mut costs, mut work, mut finder) = ([0.0; 2], [0; 2], Pathfinder::default());
    for request in requests {
        let [(best, exact_work), (quick, quick_work)] =
            [Method::BEST, Method::QUICK].map(|it| search(grid, request.clone().with_method(it)));
        finder.start(request.clone().with_method(Method::QUICK));
        assert_eq!(finish(&mut finder, grid, 13), quick, "slices changed {request:?}");
        assert_eq!(quick.as_ref().err(), best.as_ref().err(), "{request:?}");
        let (Ok(best), Ok(quick)) = (best, quick) else { continue };
        assert!((1.0..1.1).contains(&(quick.cost() / best.cost())), "{request:?}");
        costs = [costs[0] + best.cost(), costs[1] + quick.cost()];
        work = [work[0] + exact_work, work[1] + quick_work];
    }
    (work[1] as f64 / work[0] as f64, costs[1] / costs[0])
}

/// A map whose tables have room for portals, and none for landmarks.
fn prepared(mut grid: Grid) -> Grid {
    grid.set_table_limit(20 * grid.size().element_product() as usize);
    grid.view_for(&Profile::default(), 0.9).unwrap();
    grid.upkeep(&mut Work::unlimited());
    grid
}

#[test]
fn a_long_route_is_nearly_the_best_for_a_fraction_of_the_work() {
    let rng = &mut StdRng::seed_from_u64(1);
    for topology in TOPOLOGIES {
        let mut grid = countryside(topology, 256, rng);
        for key in 0..20 {
            let (tile, size) = (any_tile(IVec2::splat(240), rng), IVec2::splat(12));
            paint(&mut grid, tile, ivec2(30, 1), Terrain::breakable(4.0));
            grid.set_link(key, Link::one_way(tile + 3, tile + any_tile(size, rng))).unwrap();
        }
        let grid = prepared(grid);
        let river = (0..6 * 200).map(|index| ivec2(125 + index % 6, 28 + index / 6));
        let river = Zone::forbidding(river);
        for sort in 0..6 {
            let requests = (0..12).map(|_| {
                let [start, goal] = any_ends(&grid, 150..256, rng);
                let (request, target) = (RouteRequest::new(start, goal), Target::point(goal));
                let other = Target::point(goal.with_y(220.0 - goal.y)).within(2.0);
                match sort {
                    0 => request,
                    1 => request.with_radius(0.9),
                    2 => request.with_goal(target.within(9.0).in_sight()),
                    3 => request.with_goal(Goal::any_of([target, other.within(3.0)])),
                    4 => request.with_zone(river.clone()),
                    _ => request.tile_by_tile(),
                }
            });
            let (work, cost) = compare(&grid, requests);
            assert!(work < 0.4 && cost < 1.03, "{topology:?}, sort {sort}: {work}, {cost}");
        }
    }
}

#[test]
fn a_short_walk_is_the_best() {
    let rng = &mut StdRng::seed_from_u64(2);
    for topology in TOPOLOGIES {
        let grid = prepared(countryside(topology, 128, rng));
        for _ in 0..300 {
            let [start, goal] = any_ends(&grid, 1..16, rng);
            let [best, quick] = [Method::BEST, Method::QUICK].map(|method| {
                search(&grid, RouteRequest::new(start, goal).with_method(method))
                    .0
                    .map(|it| it.cost())
            });
            assert_eq!(quick, best, "{topology:?} from {start} to {goal}");
        }
    }
}

#[test]
fn a_route_over_open_ground_does_not_bend_towards_a_portal() {
    let rng = &mut StdRng::seed_from_u64(3);
    for topology in TOPOLOGIES {
        // The cheap ground to the north blunts the estimate, so that no exact search is quick.
        let mut grid = countryside(topology, 200, rng);
        paint(&mut grid, IVec2::ZERO, ivec2(200, 150), Terrain::OPEN);
        let grid = prepared(grid);
        for _ in 0..40 {
            let ends = [0, 150].map(|x| ivec2(x, 5) + any_tile(ivec2(45, 60), rng));
            let [start, goal] = ends.map(|end| topology.centre(end));
            let request = RouteRequest::new(start, goal).with_method(Method::QUICK);
            let line = search(&grid, request.clone()).0.unwrap();
            assert_eq!(line.waypoints().len(), 2, "{topology:?} {ends:?}");
            let tiles = search(&grid, request.tile_by_tile()).0.unwrap();
            let off_line =
                |tile| (topology.centre(tile) - start).reject_from(goal - start).length();
            let furthest = tiles.tiles().map(off_line).fold(0.0, f32::max);
            assert!(furthest <= 1.0, "{topology:?} {ends:?}: {furthest}");
        }
    }
}

#[test]
fn the_only_gap_in_a_wall_is_found_wherever_it_lies_on_a_chunk() {
    let rng = &mut StdRng::seed_from_u64(4);
    for topology in TOPOLOGIES {
        let mut grid = prepared(countryside(topology, 160, rng));
        paint(&mut grid, ivec2(70, 0), ivec2(20, 160), Terrain::cost(2.0));
        for gap in (0..5 * 18).map(|index| ivec2(78 + index % 5, 63 + index / 5)) {
            paint(&mut grid, gap.with_y(0), ivec2(1, 160), Terrain::WALL);
            grid.set(gap, Terrain::OPEN).unwrap();
            grid.upkeep(&mut Work::unlimited());
            let ends = [ivec2(72, 150), ivec2(88, 5)].map(|end| topology.centre(end));
            let (share, _) = compare(&grid, [RouteRequest::new(ends[0], ends[1])]);
            assert!(share < 0.6, "{topology:?} {gap}: {share}");
            paint(&mut grid, gap.with_y(0), ivec2(1, 160), Terrain::cost(2.0));
        }
    }
}

#[test]
fn chunks_with_very_many_portals_are_crossed_too() {
    let rng = &mut StdRng::seed_from_u64(5);
    let mut grid = countryside(Topology::EIGHT_WAY, 128, rng);
    for index in 0..32 * 64 {
        let pillar = ivec2(33 + index % 32 * 2, 1 + index / 32 * 2);
        grid.set(pillar, Terrain::WALL).unwrap();
        if pillar.x < 48 {
            grid.set_link(index as u64, Link::one_way(pillar - 1, pillar + ivec2(1, -1))).unwrap();
        }
    }
    let grid = prepared(grid);
    let ends = (0..30).map(|_| any_ends(&grid, 90..128, rng));
    let (_, cost) = compare(&grid, ends.map(|[start, goal]| RouteRequest::new(start, goal)));
    assert!(cost < 1.03, "{cost}");
}

#[test]
fn a_corridor_that_is_blocked_during_the_search_gives_way_to_another() {
    let rng = &mut StdRng::seed_from_u64(6);
    let mut open = countryside(Topology::EIGHT_WAY, 128, rng);
    paint(&mut open, ivec2(58, 0), ivec2(5, 128), Terrain::OPEN);
    paint(&mut open, ivec2(60, 0), ivec2(1, 128), Terrain::WALL);
    let (near, far) = (ivec2(60, 20), ivec2(60, 110));
    let ends = [ivec2(5, 20), ivec2(120, 20)];
    ends.into_iter().for_each(|end| paint(&mut open, end - 4, IVec2::splat(9), Terrain::OPEN));
    open.set(near, Terrain::OPEN).unwrap();
    let open = prepared(open);
    let request = RouteRequest::between_tiles(ends[0], ends[1]).with_method(Method::QUICK);
    let whole = search(&open, request.clone()).1;
    for units in (1..40).map(|part| whole * part / 50) {
        let (mut grid, mut finder) = (open.clone(), Pathfinder::default());
        finder.start(request.clone());
        assert!(finder.resume(&grid, &mut Work::units(units)).is_pending());
        grid.set(near, Terrain::WALL).unwrap();
        grid.set(far, Terrain::OPEN).unwrap();
        let route = finish(&mut finder, &grid, 50).unwrap();
        assert!(route.tiles().any(|tile| tile == far) && !route.is_blocked(), "after {units}");
    }
}

/// Sends 60 agents far, while so many tiles are edited on each tick. Returns the ticks until all have routes.
fn ticks_to_set_out(grid: Grid, method: Method, edits: u32) -> u32 {
    let (rng, mut game) = (&mut StdRng::seed_from_u64(7), Game::on(grid));
    let agents = Vec::from_iter((0..60).map(|_| {
        let [start, goal] = any_ends(game.grid(), 150..256, rng);
        game.send(start, AgentSettings::default(), Stop { method, ..Stop::point(goal) })
    }));
    let mut is_over = |game: &mut Game| {
        for _ in 0..edits {
            let (tile, cost) = (any_tile(IVec2::splat(256), rng), rng.random_range(1.0..3.0));
            game.grid().set(tile, Terrain::cost(cost)).unwrap();
        }
        game.tick(Budget::work(15_000));
        agents.iter().all(|&it| game.sim.status(it) != Some(Status::AwaitingRoute))
    };
    (1..1000).find(|_| is_over(&mut game)).unwrap()
}

#[test]
fn agents_set_out_soon_by_default_on_a_new_map_and_on_one_that_keeps_changing() {
    let grid = countryside(Topology::EIGHT_WAY, 256, &mut StdRng::seed_from_u64(8));
    let exact = ticks_to_set_out(prepared(grid.clone()), Method::BEST, 0);
    let calm = ticks_to_set_out(prepared(grid.clone()), Method::default(), 0);
    let edited = ticks_to_set_out(prepared(grid.clone()), Method::default(), 10);
    // Searches measure the chunks that they need, and only the first to need one pays for it.
    let cold = ticks_to_set_out(grid, Method::default(), 0);
    assert!(4 * calm < exact && edited.max(cold) < 2 * calm, "{exact}, {calm}, {edited}, {cold}");
}

#[test]
fn portals_take_a_small_share_of_the_work_of_the_tables() {
    let grid = countryside(Topology::EIGHT_WAY, 256, &mut StdRng::seed_from_u64(9));
    let [jumps, portals, all] = [2, 10, 100].map(|bytes| {
        let (mut grid, mut work) = (grid.clone(), Work::unlimited());
        grid.set_table_limit(bytes * UVec2::splat(256).element_product() as usize);
        grid.upkeep(&mut work);
        work.spent()
    });
    assert!(jumps < portals && 4 * (portals - jumps) < all - portals, "{jumps}, {portals}, {all}");
}
