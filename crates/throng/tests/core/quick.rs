//! The quick search finds a legal route whenever there is one, nearly the best, for much less work.

use std::task::Poll;

use rand::prelude::*;
use throng::glam::{IVec2, UVec2, Vec2, ivec2};
use throng::*;

use crate::game::Game;
use crate::jumps::{TOPOLOGIES, any_tile};
use crate::maps::*;
use crate::{hex_reference, reference};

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
            assert!(work < 0.4 && cost < 1.015, "{topology:?}, sort {sort}: {work}, {cost}");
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
fn a_route_round_a_swamp_keeps_to_its_edge_wherever_the_portals_are() {
    let rng = &mut StdRng::seed_from_u64(10);
    for topology in TOPOLOGIES {
        let mut grid = countryside(topology, 256, rng);
        paint(&mut grid, IVec2::ZERO, ivec2(256, 160), Terrain::OPEN);
        for top in 70..86 {
            paint(&mut grid, ivec2(90, 0), ivec2(70, top), Terrain::cost(9.0));
            let ends = [ivec2(20, 30), ivec2(235, 40)].map(|end| topology.centre(end));
            let request = RouteRequest::new(ends[0], ends[1]).with_method(Method::QUICK);
            let route = search(&grid, request).0.unwrap();
            assert_eq!(route.tiles().map(|tile| tile.y).max(), Some(top), "{topology:?}");
        }
    }
}

#[test]
fn a_very_long_way_is_refined_in_parts() {
    let mut grid = Grid::new(200, 200, Topology::HEX).unwrap();
    for (number, y) in (0..).zip((5..200).step_by(6)) {
        paint(&mut grid, ivec2(number % 2 * 4, y), ivec2(196, 1), Terrain::WALL);
    }
    let ends = [IVec2::ZERO, IVec2::splat(199)].map(|end| grid.centre(end));
    let (work, cost) = compare(&prepared(grid), [RouteRequest::new(ends[0], ends[1])]);
    assert!(work < 1.0 && cost < 1.002, "{work}, {cost}");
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

/// A window of 128 tiles that slides over a wide countryside, far from tile (0, 0).
struct Window {
    world: Grid,
    grid: Grid,
    left: i32,
}

impl Window {
    const SIDE: i32 = 128;
    /// The window passes tile 4,096, so the origin of tile space has to move.
    const CORNER: IVec2 = ivec2(3904, -999_936);

    fn new(topology: Topology, rng: &mut StdRng) -> Self {
        let (world, mut grid) = (countryside(topology, 320, rng), Grid::empty(topology));
        grid.reserve(UVec2::splat(160));
        // With no landmarks, a route depends only on the ground.
        grid.set_table_limit(20 * 160 * 160);
        let mut window = Self { world, grid, left: 0 };
        window.slide(0);
        window
    }

    fn slide(&mut self, by: i32) {
        let Self { world, grid, left } = self;
        let size = ivec2(Self::SIDE, Self::SIDE).as_uvec2();
        grid.unload(Self::CORNER + ivec2(*left, 0), size.with_x(by as u32), |_| true);
        *left += by;
        let is_new = |tile: IVec2| by == 0 || tile.x >= *left + Self::SIDE - by;
        let terrain = |tile| world.get(tile - Self::CORNER).filter(|_| is_new(tile - Self::CORNER));
        grid.load(Self::CORNER + ivec2(*left, 0), size, terrain).unwrap();
    }

    fn any_tile(&self, rng: &mut StdRng) -> IVec2 {
        self.grid.min_tile() + any_tile(IVec2::splat(Self::SIDE), rng)
    }

    fn edit(&mut self, rng: &mut StdRng) {
        let sorts = [Terrain::WALL, Terrain::OPEN, Terrain::cost(0.5), Terrain::breakable(3.0)];
        let size = *[ivec2(1, 1), ivec2(40, 1), ivec2(1, 40)].choose(rng).unwrap();
        let (tile, other, key) = (self.any_tile(rng), self.any_tile(rng), rng.random_range(0..3));
        match rng.random_range(0..20) {
            0 => self.grid.set_link(key, Link::one_way(tile, other).with_cost(40.0)).unwrap_or(()),
            1 => self.grid.remove_link(key),
            _ => paint(&mut self.grid, tile, size, *sorts.choose(rng).unwrap()),
        }
    }

    /// The same ground, with no history.
    fn afresh(&self) -> Grid {
        let mut fresh = Grid::empty(self.grid.topology());
        fresh.set_table_limit(20 * 160 * 160);
        fresh.load(self.grid.min_tile(), self.grid.size(), |tile| self.grid.get(tile)).unwrap();
        self.grid.links().for_each(|(key, link)| _ = fresh.set_link(key, link));
        fresh
    }
}

/// What a route's tiles cost by the rules of movement. It panics at a move that they forbid.
fn legal_cost(grid: &Grid, route: &Route) -> f64 {
    let walk = |from: IVec2, to: IVec2| match grid.topology() {
        Topology::HEX => hex_reference::step_cost(grid, from, to, 1),
        _ if (to - from).abs().element_sum() == 1 => hex_reference::step_cost(grid, from, to, 1),
        Topology::EIGHT_WAY => reference::step_cost(grid, from, to),
        _ => None,
    };
    let tiles = Vec::from_iter(route.tiles());
    let cost = |pair: &[IVec2]| {
        let is_linked = grid.links().any(|(_, link)| link.ways().any(|way| way == pair));
        walk(pair[0], pair[1]).or(is_linked.then_some(40.0)).expect("a legal move")
    };
    tiles.windows(2).map(cost).sum()
}

#[test]
fn after_any_edits_joins_and_leaves_a_route_is_found_if_there_is_one_and_is_legal() {
    let (mut finder, mut by_portals) = (Pathfinder::default(), 0);
    for seed in 0..12 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let mut window = Window::new(TOPOLOGIES[seed as usize % 3], rng);
        for round in 0..12 {
            window.slide(rng.random_range(1..16));
            (0..rng.random_range(0..30)).for_each(|_| window.edit(rng));
            window.grid.upkeep(&mut Work::units(*[0, 5000, u64::MAX].choose(rng).unwrap()));
            let (grid, mut fresh) = (&window.grid, window.afresh());
            fresh.upkeep(&mut Work::unlimited());
            for ends in (0..8).map(|_| [(); 2].map(|()| window.any_tile(rng))) {
                let case = format!("seed {seed}, round {round}, {ends:?}");
                let request = |grid: &Grid, method| {
                    let [start, goal] = ends.map(|end| grid.centre(end));
                    RouteRequest::new(start, goal).with_method(method)
                };
                let best = finder.find(&fresh, request(&fresh, Method::A_STAR));
                let quick = finder.find(grid, request(grid, Method::QUICK));
                assert_eq!(quick.as_ref().err(), best.as_ref().err(), "{case}");
                let (Ok(best), Ok(quick)) = (best, quick) else { continue };
                assert_near(legal_cost(grid, &quick), quick.cost());
                assert_eq!([quick.tiles().next(), quick.tiles().last()], ends.map(Some), "{case}");
                assert!(quick.cost() < 1.1 * best.cost() + 5.0, "{case}");
                by_portals += usize::from(quick.cost() > best.cost());
            }
            let portals = |grid: &Grid| {
                Vec::from_iter(grid.portal_chunks().map(|chunk| (chunk.corners, chunk.portals)))
            };
            let right = portals(&fresh);
            assert!(
                portals(grid).iter().all(|chunk| right.contains(chunk)),
                "seed {seed}, {round}"
            );
        }
    }
    assert!(by_portals > 100, "{by_portals}");
}

#[test]
fn a_paused_search_ends_whatever_comes_and_goes_under_its_portals() {
    let mut found = 0;
    for seed in 0..9 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let mut window = Window::new(TOPOLOGIES[seed as usize % 3], rng);
        for _ in 0..40 {
            window.grid.upkeep(&mut Work::unlimited());
            let [start, goal] = [(); 2].map(|()| window.grid.centre(window.any_tile(rng)));
            let zone =
                Zone::forbidding((0..rng.random_range(0..600)).map(|_| window.any_tile(rng)));
            let mut finder = Pathfinder::default();
            finder.start(RouteRequest::new(start, goal).with_zone(zone).with_method(Method::QUICK));
            let slide_at = rng.random_range(0..60);
            let outcome = (0..10_000).find_map(|slice| {
                match slice == slide_at {
                    true => window.slide(4),
                    false if slice < 100 && slice % 10 == 0 => window.edit(rng),
                    false => {}
                }
                match finder.resume(&window.grid, &mut Work::units(100)) {
                    Poll::Ready(outcome) => Some(outcome),
                    Poll::Pending => None,
                }
            });
            found += usize::from(outcome.expect("the search ends").is_ok());
        }
    }
    assert!(found > 100, "{found}");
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
