//! Random maps whose ground comes and goes, at large signed numbers, against the plain oracle.

use std::collections::HashMap;
use std::task::Poll;

use rand::prelude::*;
use throng::glam::{IVec2, UVec2, ivec2, uvec2};
use throng::*;

use crate::maps::*;
use crate::mixed_maps::footprint;
use crate::oracle::*;

/// Round zero, across the edges of the first tile space, and as far out as can be.
const CORNERS: [IVec2; 5] = [
    ivec2(-70, -40),
    ivec2(4030, -20),
    ivec2(-9, -4130),
    ivec2(-Grid::MAX_TILE, 999_983),
    ivec2(777_777, -654_321),
];

/// A camera wanders over the oracle's map, which is far larger than what is loaded at any time.
struct World {
    rng: StdRng,
    oracle: Oracle,
    grid: Grid,
    /// The number of the oracle's tile (0, 0).
    corner: IVec2,
    camera: IVec2,
    heading: IVec2,
    zone: (Zone, HashMap<IVec2, f32>),
    has_only_walls: bool,
}

const VIEW: IVec2 = ivec2(34, 22);

fn tiles(min: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.element_product()).map(move |i| min + ivec2(i % size.x, i / size.x))
}

impl World {
    fn new(seed: u64) -> Self {
        let topology =
            [Topology::EIGHT_WAY, Topology::HEX, Topology::EIGHT_WAY, Topology::FOUR_WAY];
        let size = ivec2(170, 90);
        let oracle =
            Oracle { size, unloaded: tiles(IVec2::ZERO, size).collect(), ..Oracle::default() };
        let mut world = Self {
            rng: StdRng::seed_from_u64(seed),
            oracle,
            grid: Grid::empty(topology[seed as usize % 4]),
            corner: CORNERS[seed as usize % 5],
            camera: ivec2(10, 45),
            heading: ivec2(1, -1),
            zone: Default::default(),
            has_only_walls: seed.is_multiple_of(3),
        };
        // With room to spare, tables last from start to end. Without, the grid has to grow.
        if seed % 7 > 1 {
            world.grid.reserve(uvec2(48, 36));
        }
        world.pan();
        world
    }

    fn any_material(&mut self) -> Material {
        match self.rng.random_range(0..5) {
            0 if self.has_only_walls => Material::Rock,
            0 => Material::any(&mut self.rng),
            _ => Material::Grass,
        }
    }

    fn any_tile(&mut self) -> IVec2 {
        self.camera + ivec2(self.rng.random_range(0..VIEW.x), self.rng.random_range(0..VIEW.y))
    }

    fn load(&mut self, min: IVec2, size: IVec2, overwrites: bool) {
        let mut given = HashMap::new();
        for tile in
            tiles(min, size).filter(|tile| tile.cmplt(self.oracle.size).all()).collect::<Vec<_>>()
        {
            if self.oracle.unloaded.remove(&tile) || overwrites {
                let material = self.any_material();
                self.oracle.tiles.insert(tile, material);
                given.insert(tile + self.corner, material.terrain());
            }
        }
        self.grid
            .load(min + self.corner, size.as_uvec2(), |tile| given.get(&tile).copied())
            .unwrap();
    }

    fn unload(&mut self, is_gone: impl Fn(IVec2) -> bool) {
        self.oracle.unloaded.extend(tiles(self.camera - 20, VIEW + 40).filter(|&it| is_gone(it)));
        self.grid.unload(IVec2::MIN, UVec2::MAX, |tile| is_gone(tile - self.corner));
    }

    /// Moves the camera, and loads what it sees a few rows at a time.
    fn pan(&mut self) {
        let step = ivec2(self.rng.random_range(0..13), self.rng.random_range(0..8)) * self.heading;
        let camera = (self.camera + step).clamp(IVec2::ZERO, self.oracle.size - VIEW);
        self.heading *= IVec2::select(camera.cmpeq(self.camera + step), IVec2::ONE, IVec2::NEG_ONE);
        let is_unseen = |tile: IVec2| tile.cmplt(camera).any() || tile.cmpge(camera + VIEW).any();
        if self.rng.random() {
            self.unload(is_unseen);
        }
        for y in (0..VIEW.y).step_by(11) {
            self.load(camera + ivec2(0, y), VIEW.with_y(11), false);
            self.grid.upkeep(&mut Work::units(self.rng.random_range(0..300)));
        }
        self.unload(is_unseen);
        self.camera = camera;
    }

    fn edit(&mut self) {
        let (key, tile, other) = (self.rng.random_range(0..12), self.any_tile(), self.any_tile());
        let is_loaded = [tile, other].map(|tile| !self.oracle.unloaded.contains(&tile));
        match self.rng.random_range(0..9) {
            0 => self.unload(|it| it.chebyshev_distance(tile) < 3),
            1 => self.load(tile, ivec2(5, 4), true),
            2 if !self.has_only_walls => {
                // Some lie on ground that has yet to come.
                let building = Building {
                    min: tile + 6 * self.heading,
                    ..self.oracle.any_building(&mut self.rng)
                };
                self.oracle.buildings.insert(key, building);
                let placed = Building { min: building.min + self.corner, ..building };
                self.grid.set_footprint(key, footprint(placed)).unwrap();
            }
            3 if !self.has_only_walls => {
                let passage = Passage {
                    ends: [tile, other],
                    is_ladder: false,
                    ..self.oracle.any_passage(&mut self.rng)
                };
                let way = if passage.is_two_way { Link::two_way } else { Link::one_way };
                let link = way(tile + self.corner, other + self.corner).with_cost(passage.cost);
                assert_eq!(self.grid.set_link(key, link).is_ok(), is_loaded == [true; 2]);
                self.oracle.passages.extend((is_loaded == [true; 2]).then_some((key, passage)));
            }
            4 => {
                let extra = *[f32::INFINITY, 2.0].choose(&mut self.rng).unwrap();
                self.zone.1.insert(tile, extra);
                if self.zone.0.set_extra_cost(tile + self.corner, extra).is_err() {
                    self.zone.0.forbid(tile + self.corner);
                }
            }
            _ => {
                let material = self.any_material();
                assert_eq!(
                    self.grid.set(tile + self.corner, material.terrain()).is_ok(),
                    is_loaded[0]
                );
                self.oracle.tiles.insert(tile, material);
            }
        }
    }

    /// The oracle has eight steps. The other topologies have only sides, and its links.
    fn moves(&self, agent: OracleAgent, from: IVec2) -> Vec<(IVec2, f64)> {
        let sides = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, -1), (-1, 1)];
        let sides = match self.grid.topology() {
            Topology::FOUR_WAY => &sides[..4],
            Topology::HEX => &sides[..],
            _ => return agent.moves(from),
        };
        let price = |cell| match agent.ground(cell) {
            Seen::Cost(cost) => Some((cost, 0.0)),
            Seen::Toll(toll) => Some((1.0, toll)),
            Seen::Gap | Seen::Solid => None,
        };
        let steps = sides.iter().map(|&side| from + IVec2::from(side)).filter_map(|to| {
            let ((here, _), (there, toll)) = price(from).zip(price(to))?;
            Some((to, (here + there) / 2.0 + toll))
        });
        let ways = self.oracle.passages.values().flat_map(
            |&Passage { ends: [a, b], cost, is_two_way, .. }| {
                [(a, b, cost), (b, a, cost)].into_iter().take(1 + usize::from(is_two_way))
            },
        );
        let links = ways
            .filter(|&(a, b, _)| a == from && [a, b].iter().all(|&it| agent.ground(it).is_open()));
        steps.chain(links.map(|(_, to, cost)| (to, cost.into()))).collect()
    }

    /// Checks some routes from one tile, and returns how many there were.
    fn check_routes(&mut self, finder: &mut Pathfinder, case: &str) -> usize {
        let [start, goals @ ..] = [(); 7].map(|()| self.any_tile());
        let is_wide = self.grid.topology() != Topology::HEX && self.rng.random_bool(0.2);
        let species =
            *[Species::Walker, Species::Walker, Species::Otter].choose(&mut self.rng).unwrap();
        let zone = (!is_wide && self.rng.random_bool(0.2)).then_some(&self.zone.1);
        let radius = if is_wide { 0.9 } else { 0.3 };
        let agent =
            OracleAgent { oracle: &self.oracle, species, radius, zone, cuts_corners: false };
        if !agent.ground(start).is_open() {
            return 0;
        }
        let (costs, view) = (
            OracleAgent::costs_by(start, |cell| self.moves(agent, cell)),
            self.grid.view_for(&species.profile(), radius).unwrap(),
        );
        let mut found = 0;
        for goal in goals.into_iter().filter(|&goal| !is_wide || agent.ground(goal).is_open()) {
            let [from, to] = [start, goal].map(|tile| view.centre(tile + self.corner));
            let request =
                RouteRequest::new(from, to).with_radius(radius).with_profile(species.profile());
            let request = zone.iter().fold(request, |it, _| it.with_zone(self.zone.0.clone()));
            let quick = finder.find(&self.grid, request.clone().with_method(Method::QUICK));
            let best = costs.get(&goal).filter(|_| agent.ground(goal).is_open());
            let wrong = if best.is_some() { Reachability::No } else { Reachability::Yes };
            assert!(zone.is_some() || view.can_reach(from, to) != wrong, "{case}");
            assert_eq!(quick.is_ok(), best.is_some(), "{case}");
            let route = match finder.find(&self.grid, request) {
                Ok(route) => route,
                Err(error) => {
                    assert_eq!(best, None, "{case}: {error}");
                    assert_eq!(
                        error == PathError::GoalOutside,
                        self.oracle.unloaded.contains(&goal),
                        "{case}"
                    );
                    continue;
                }
            };
            let cost = |pair: &[IVec2]| {
                let moves = self.moves(agent, pair[0]).into_iter().filter(|&(to, _)| to == pair[1]);
                moves.map(|(_, cost)| cost).reduce(f64::min).expect(case)
            };
            assert!(
                (route.cost() - best.expect(case)).abs() < 1e-3,
                "{case}: {} for {best:?}",
                route.cost()
            );
            for route in quick.iter().chain([&route]) {
                let tiles = Vec::from_iter(route.tiles().map(|tile| tile - self.corner));
                assert_near(tiles.windows(2).map(cost).sum(), route.cost());
                assert_eq!([tiles[0], tiles[tiles.len() - 1]], [start, goal], "{case}");
            }
            let is_wall = |it: &Wall| {
                matches!(self.oracle.seen(species, it.tile - self.corner), Seen::Toll(_))
            };
            assert!(route.walls().iter().all(is_wall), "{case}");
            if species == Species::Walker
                && route.walls().is_empty()
                && route.crossings().count() == 0
            {
                let is_clear = |leg: &[_]| self.grid.can_walk_straight(leg[0], leg[1], radius);
                assert!(route.waypoints().windows(2).all(is_clear), "{case}");
            }
            found += 1;
        }
        found
    }

    fn check_tiles(&self, case: &str) {
        let loaded =
            tiles(IVec2::ZERO, self.oracle.size).filter(|it| !self.oracle.unloaded.contains(it));
        let (min, max) =
            loaded.fold((IVec2::MAX, IVec2::MIN), |(min, max), it| (min.min(it), max.max(it)));
        assert_eq!(
            (self.grid.min_tile(), self.grid.size()),
            (min + self.corner, (max - min + 1).as_uvec2())
        );
        for tile in tiles(min, max - min + 1) {
            let own =
                self.oracle.tiles.get(&tile).filter(|_| !self.oracle.unloaded.contains(&tile));
            assert_eq!(self.grid.get(tile + self.corner), own.map(|it| it.terrain()), "{case}");
        }
    }
}

#[test]
fn after_any_edits_joins_and_leaves_every_route_is_the_best() {
    let (mut finder, mut found, mut origins_moved) = (Pathfinder::default(), 0, 0);
    for seed in 0..60 {
        let mut world = World::new(seed);
        let origin = world.grid.origin();
        for round in 0..30 {
            let case = format!("seed {seed}, round {round}");
            world.pan();
            (0..world.rng.random_range(0..8)).for_each(|_| world.edit());
            let units = *[0, 900, 9000, u64::MAX].choose(&mut world.rng).unwrap();
            world.grid.upkeep(&mut Work::units(units));
            found += world.check_routes(&mut finder, &case);
            if round % 10 == 0 {
                world.check_tiles(&case);
            }
        }
        origins_moved += usize::from(world.grid.origin() != origin);
    }
    assert!(found > 5000 && origins_moved > 15, "{found} routes, {origins_moved} moves");
}

#[test]
fn a_paused_search_ends_whatever_comes_and_goes_under_it() {
    let mut ends = [0; 2];
    for seed in 0..60 {
        let mut world = World::new(seed);
        for round in 0..12 {
            world.grid.upkeep(&mut Work::unlimited());
            let [start, goal] = [(); 2].map(|()| world.any_tile() + world.corner);
            let request = RouteRequest::new(world.grid.centre(start), world.grid.centre(goal));
            let request = request.with_method([Method::AUTO, Method::QUICK][round % 2]);
            let mut finder = Pathfinder::default();
            finder.start(if round % 3 == 0 { request.or_nearest() } else { request });
            let outcome = (0..10_000).find_map(|slice| {
                match slice {
                    0..8 if world.rng.random_bool(0.2) => world.pan(),
                    0..30 => world.edit(),
                    _ => {}
                }
                match finder.resume(&world.grid, &mut Work::units(12)) {
                    Poll::Ready(outcome) => Some(outcome),
                    Poll::Pending => None,
                }
            });
            let outcome = outcome.expect("the search ends");
            ends[usize::from(outcome.is_ok())] += 1;
            if let Some(route) = outcome.ok().filter(|it| !it.is_blocked() && !it.is_partial()) {
                assert_eq!([route.tiles().next(), route.tiles().last()], [Some(start), Some(goal)]);
                assert_eq!(world.grid.tile_at(route.waypoints()[0]), start);
            }
        }
    }
    assert!(ends.iter().all(|&count| count > 100), "{ends:?}");
}
