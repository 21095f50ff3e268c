//! Random maps with everything on them, against the plain oracle.

use std::collections::HashMap;
use std::time::Duration;

use rand::prelude::*;
use throng::glam::{IVec2, Vec2, ivec2};
use throng::*;

use crate::game::{Game, Walker, settings_for};
use crate::maps::*;
use crate::oracle::{Aim, *};

struct World {
    rng: StdRng,
    oracle: Oracle,
    grid: Grid,
    zone: (Zone, HashMap<IVec2, f32>),
    /// Which sorts of edit it has, so that some worlds are simple enough for the fast searches.
    variety: u32,
}

#[derive(Clone, Copy, Debug)]
struct Traits {
    species: Species,
    radius: f32,
    has_zone: bool,
    cuts_corners: bool,
}

pub fn footprint(building: Building) -> Footprint {
    let footprint =
        Footprint::new(building.min, building.size.as_uvec2(), building.material.terrain());
    if building.replaces { footprint.replacing() } else { footprint }
}

impl World {
    fn new(seed: u64) -> Self {
        let mut rng = StdRng::seed_from_u64(seed);
        let size = match seed % 5 {
            0 => ivec2(rng.random_range(60..70), rng.random_range(1..9)),
            _ => ivec2(rng.random_range(4..36), rng.random_range(4..24)),
        };
        let (oracle, grid) =
            (Oracle { size, ..Oracle::default() }, open_grid(size.x as u32, size.y as u32));
        let variety = rng.random_range(1..6);
        let mut world = Self { rng, oracle, grid, zone: Default::default(), variety };
        for _ in 0..size.element_product() / world.rng.random_range(2..14) {
            world.edit();
        }
        for _ in 0..size.element_product() / 8 {
            let tile = world.oracle.any_tile(&mut world.rng);
            let extra = *[f32::INFINITY, 2.0, 0.5].choose(&mut world.rng).unwrap();
            world.zone.1.insert(tile, extra);
            if world.zone.0.set_extra_cost(tile, extra).is_err() {
                world.zone.0.forbid(tile);
            }
        }
        world
    }

    fn edit(&mut self) {
        let Self { rng, oracle, grid, variety, .. } = self;
        let key = rng.random_range(0..12);
        match rng.random_range(0..20) {
            0..2 if *variety > 2 => {
                let building = oracle.any_building(rng);
                oracle.buildings.insert(key, building);
                grid.set_footprint(key, footprint(building)).unwrap();
            }
            2 if *variety > 3 => {
                let passage @ Passage { ends: [from, to], .. } = oracle.any_passage(rng);
                let link = if passage.is_two_way { Link::two_way } else { Link::one_way }(from, to)
                    .with_cost(passage.cost);
                oracle.passages.insert(key, passage);
                grid.set_link(key, if passage.is_ladder { link.with_kind(LADDER) } else { link })
                    .unwrap();
            }
            3 => {
                oracle.buildings.remove(&key);
                grid.remove_footprint(key);
                oracle.passages.remove(&(key / 2));
                grid.remove_link(key / 2);
            }
            roll => {
                let material = match roll {
                    4..8 => Material::Grass,
                    _ if *variety == 1 => Material::Rock,
                    _ => Material::any(rng),
                };
                let tile = oracle.any_tile(rng);
                oracle.tiles.insert(tile, material);
                grid.set(tile, material.terrain()).unwrap();
            }
        }
    }

    fn clear_a_row(&mut self) {
        let first = self.oracle.any_tile(&mut self.rng);
        for tile in (first.x..self.oracle.size.x).take(8).map(|x| first.with_x(x)) {
            self.oracle.tiles.remove(&tile);
            self.grid.set(tile, Terrain::OPEN).unwrap();
        }
    }

    /// A few edits, and some of the upkeep that they call for.
    fn change(&mut self) {
        (0..self.rng.random_range(0..4)).for_each(|_| self.edit());
        let units = *[0, 40, 900, u64::MAX].choose(&mut self.rng).unwrap();
        self.grid.upkeep(&mut Work::units(units));
    }

    fn any_traits(&mut self) -> Traits {
        let rng = &mut self.rng;
        Traits {
            species: if rng.random() {
                Species::Walker
            } else {
                *Species::ALL.choose(rng).unwrap()
            },
            radius: *[0.1, 0.3, 0.3, 0.5, 0.51, 1.0, 1.4].choose(rng).unwrap(),
            has_zone: rng.random_bool(0.2),
            cuts_corners: rng.random_bool(0.15),
        }
    }

    fn mover(&self, traits: Traits) -> OracleAgent<'_> {
        let Traits { species, radius, has_zone, cuts_corners } = traits;
        OracleAgent {
            oracle: &self.oracle,
            species,
            radius,
            zone: has_zone.then_some(&self.zone.1),
            cuts_corners,
        }
    }

    fn any_start(&mut self, traits: Traits) -> Option<IVec2> {
        let cells = [(); 9].map(|()| self.oracle.any_tile(&mut self.rng));
        cells.into_iter().find(|&cell| self.is_start(traits, cell))
    }

    fn is_start(&self, traits: Traits, cell: IVec2) -> bool {
        let plain = OracleAgent { zone: None, ..self.mover(traits) };
        plain.ground(cell).is_open() && self.mover(traits).cell_for(plain.centre(cell)) == cell
    }

    fn request(&self, traits: Traits, start: IVec2) -> RouteRequest {
        let request = RouteRequest::default().with_start(self.mover(traits).centre(start));
        let request = request.with_radius(traits.radius).with_profile(traits.species.profile());
        let request =
            if traits.has_zone { request.with_zone(self.zone.0.clone()) } else { request };
        if traits.cuts_corners { request.cutting_corners() } else { request }
    }

    fn any_goal(&mut self) -> (Vec<Aim>, Goal) {
        let Self { rng, oracle, .. } = self;
        let count = *[1, 1, 1, 1, 3, 12].choose(rng).unwrap();
        let (aims, targets): (Vec<_>, Vec<_>) = (0..count)
            .map(|_| {
                let (range, needs_sight) =
                    *[(0.0, false), (0.0, false), (0.6, false), (2.5, false), (5.0, true)]
                        .choose(rng)
                        .unwrap();
                let building =
                    oracle.buildings.values().choose(rng).filter(|_| rng.random_bool(0.4));
                let point = oracle.any_tile(rng).as_vec2()
                    + Vec2::new(rng.random_range(0.1..0.9), rng.random_range(0.1..0.9));
                let (min, max, target) = match building {
                    Some(&it) => (
                        it.min.as_vec2(),
                        (it.min + it.size).as_vec2(),
                        Target::building(footprint(it), Topology::EIGHT_WAY),
                    ),
                    None => (point, point, Target::point(point)),
                };
                let target = if needs_sight { target.in_sight() } else { target };
                (Aim { min, max, range, needs_sight }, target.within(range))
            })
            .unzip();
        (aims, Goal::any_of(targets))
    }

    /// Walks a route on a copy of the grid, breaking each wall that it stops at.
    fn walk(&self, traits: Traits, route: &Route, reach: f32, stride: f32) -> Option<Vec<IVec2>> {
        let (mut grid, mut oracle, mut broken) = (self.grid.clone(), self.oracle.clone(), vec![]);
        let mut walker = Walker::join(&mut grid, route, route.request().start(), reach)?;
        for _ in 0..100_000 {
            let status = walker.advance(&grid, stride);
            for (_, event) in walker.sim.events() {
                let AgentEvent::ReachedWall { wall, .. } = event else { continue };
                // A building may hold more than the one tile, so the walk is judged no further.
                if wall.footprint.is_some() {
                    return Some(route.walls().iter().map(|wall| wall.tile).collect());
                }
                broken.push(wall.tile);
                oracle.tiles.remove(&wall.tile);
                grid.set(wall.tile, Terrain::OPEN).unwrap();
            }
            match status {
                Status::Arrived => return Some(broken),
                Status::Walking | Status::AtWall => {}
                _ => return None,
            }
            let (at, radius) =
                (walker.position(), if traits.cuts_corners { 0.0 } else { traits.radius });
            let near = (0..25).map(|i| at.floor().as_ivec2() + ivec2(i % 5 - 2, i / 5 - 2));
            for wall in near.filter(|&tile| !oracle.seen(traits.species, tile).is_open()) {
                let gap = at.distance(at.clamp(wall.as_vec2(), wall.as_vec2() + 1.0));
                assert!(gap >= radius - 0.004, "{at} is {gap} from the wall at {wall}");
            }
        }
        None
    }
}

/// Runs a check on several agents in each of many worlds, with edits in between.
fn in_many_worlds(worlds: u64, mut check: impl FnMut(&mut World, Traits, IVec2, &str)) {
    for seed in 0..worlds {
        let mut world = World::new(seed);
        for round in 0..6 {
            world.change();
            let traits = world.any_traits();
            if let Some(start) = world.any_start(traits) {
                check(
                    &mut world,
                    traits,
                    start,
                    &format!("seed {seed}, round {round}, {traits:?} from {start}"),
                );
            }
        }
    }
}

#[test]
fn every_route_is_the_best_that_the_rules_allow_and_can_be_walked() {
    let (mut finder, mut seen) = (Pathfinder::default(), [0; 3]);
    in_many_worlds(250, |world, traits, start, case| {
        let (aims, goal) = world.any_goal();
        let method = *[Method::AUTO, Method::AUTO, EXACT[world.rng.random_range(0..EXACT.len())]]
            .choose(&mut world.rng)
            .unwrap();
        let (slice, reach) =
            (world.rng.random_range(1..30), *[0.0, 3.0].choose(&mut world.rng).unwrap());
        let (mover, request) = (world.mover(traits), world.request(traits, start).with_goal(goal));
        let [least, most] = mover.best(start, &aims);
        let outcome = finder.find(&world.grid, request.clone().with_method(method));
        finder.start(request.clone().with_method(method));
        assert_eq!(finish(&mut finder, &world.grid, slice), outcome, "{case}");
        if !traits.cuts_corners && !traits.has_zone {
            let hugged = finder.find(&world.grid, request.with_method(Method::WALL_HUG));
            assert_eq!(hugged.is_ok(), outcome.is_ok(), "{case}");
        }
        let Ok(route) = outcome else {
            return assert_eq!(most, None, "{case}: {outcome:?} for {aims:?}");
        };

        let tiles: Vec<_> = route.tiles().collect();
        assert!(
            route.cost() > least.expect(case) - 1e-3
                && route.cost() < most.unwrap_or(f64::MAX) + 1e-3,
            "{case}: {} for {least:?}, {aims:?}",
            route.cost()
        );
        assert_near(mover.cost_of(&tiles), route.cost());
        assert_ne!(
            mover.may_end(tiles[tiles.len() - 1], aims[route.chosen()]),
            Some(false),
            "{case}"
        );
        let listed: Vec<_> = route.walls().iter().map(|wall| wall.tile).collect();
        assert_eq!(world.walk(traits, &route, reach, slice as f32 / 20.0), Some(listed), "{case}");
        for (count, has) in seen.iter_mut().zip([
            true,
            !route.walls().is_empty(),
            route.crossings().next().is_some(),
        ]) {
            *count += usize::from(has);
        }
    });
    assert!(seen.iter().all(|&count| count > 25), "routes, with walls, with links: {seen:?}");
}

#[test]
fn a_shared_search_gives_everyone_a_best_route_that_can_be_walked() {
    let mut seen = [0; 3];
    in_many_worlds(40, |world, traits, _, case| {
        let ((aims, goal), mut game) = (world.any_goal(), Game::on(world.grid.clone()));
        let starts: Vec<_> = (0..60).filter_map(|_| world.any_start(traits)).collect();
        for (key, &start) in (0..).zip(&starts) {
            game.ask([key], world.request(traits, start).with_goal(goal.clone()));
        }
        game.drain(Budget::work(*[7, 300, 100_000].choose(&mut world.rng).unwrap()));
        let was_shared = game.sim.totals().shared > 20;
        let (mover, mut finder) = (world.mover(traits), Pathfinder::default());
        for RouteAnswer { key, outcome, .. } in game.answers.into_iter().filter(|_| was_shared) {
            let request = world.request(traits, starts[key as usize]).with_goal(goal.clone());
            let alone = finder.find(&world.grid, request);
            assert_eq!(outcome.as_ref().err(), alone.as_ref().err(), "{case}");
            let (Ok(route), Ok(alone)) = (outcome, alone) else { continue };
            let tiles: Vec<_> = route.tiles().collect();
            assert_near(route.cost(), alone.cost());
            assert_near(mover.cost_of(&tiles), route.cost());
            assert_eq!(tiles[0], starts[key as usize], "{case}");
            assert_ne!(mover.may_end(tiles[tiles.len() - 1], aims[route.chosen()]), Some(false));
            if key % 4 == 0 {
                let listed = route.walls().iter().map(|wall| wall.tile).collect();
                assert_eq!(world.walk(traits, &route, 0.0, 0.7), Some(listed), "{case}");
            }
            let has = [true, !route.walls().is_empty(), route.crossings().next().is_some()];
            seen.iter_mut().zip(has).for_each(|(count, has)| *count += usize::from(has));
        }
    });
    assert!(seen.iter().all(|&count| count > 25), "routes, with walls, with links: {seen:?}");
}

#[test]
fn every_member_of_a_group_can_walk_to_its_own_point() {
    let mut shared = 0;
    in_many_worlds(100, |world, traits, start, case| {
        let (mut game, goal) =
            (Game::on(world.grid.clone()), world.oracle.any_tile(&mut world.rng));
        let offsets = (0..12).map(|number| ivec2(number % 4, number / 4) - 1);
        let members = offsets.filter(|&it| world.is_start(traits, start + it)).map(|offset| {
            let point = world.mover(traits).centre(goal + offset);
            let request = world.request(traits, start + offset).with_goal(point).for_agent();
            let mut stop = Stop { group: Some(1), ..Stop::point(point) };
            stop.zones.extend(traits.has_zone.then(|| world.zone.0.clone()));
            if traits.cuts_corners {
                stop.waypoints = WaypointMode::CuttingCorners;
            }
            (game.send(request.start(), settings_for(&request), stop), request)
        });
        let members = Vec::from_iter(members);
        game.drain(Budget::work(500));
        shared += game.sim.totals().shared;
        for (agent, request) in members {
            let (outcome, alone) =
                (game.outcome(agent), Pathfinder::default().find(&world.grid, request));
            assert_eq!(outcome.as_ref().err(), alone.as_ref().err(), "{case}");
            let (Ok(route), Ok(alone)) = (outcome, alone) else { continue };
            assert!(
                route.waypoints().last().unwrap().distance(*alone.waypoints().last().unwrap())
                    < 0.01
            );
            let listed = route.walls().iter().map(|wall| wall.tile).collect();
            assert_eq!(world.walk(traits, &route, 0.0, 0.7), Some(listed), "{case}");
        }
    });
    assert!(shared > 300, "{shared}");
}

#[test]
fn a_range_holds_every_tile_within_its_cost_and_the_route_to_each() {
    in_many_worlds(40, |world, traits, start, case| {
        let (mover, limit) = (world.mover(traits), 7.3);
        let range = Pathfinder::default()
            .move_range(&world.grid, world.request(traits, start), limit)
            .unwrap();
        let mut expected = mover.costs_from(start);
        expected.retain(|&cell, cost| {
            *cost <= limit.into() && (cell == start || mover.ground(cell).is_open())
        });
        assert_eq!(range.tiles().count(), expected.len(), "{case}");
        for (tile, cost) in range.tiles() {
            let tiles: Vec<_> = range.route_to(&world.grid, tile).unwrap().tiles().collect();
            assert_eq!([tiles[0], tiles[tiles.len() - 1]], [start, tile]);
            assert_near(cost, expected[&tile]);
            assert_near(mover.cost_of(&tiles), cost);
        }
    });
}

#[test]
fn reach_and_cuts_are_never_wrong() {
    let mut cuts = 0;
    in_many_worlds(100, |world, traits, start, case| {
        let traits = Traits { has_zone: false, cuts_corners: false, ..traits };
        let Some(goal) = world.any_start(traits) else { return };
        let wall = Building {
            material: Material::Rock,
            replaces: false,
            ..world.oracle.any_building(&mut world.rng)
        };
        let (mover, mut built) = (world.mover(traits), world.oracle.clone());
        built.buildings.insert(u64::MAX, wall);
        let [before, after] = [mover, OracleAgent { oracle: &built, ..mover }].map(|mover| {
            mover.ground(start).is_open() && mover.costs_from(start).contains_key(&goal)
        });
        let view = world.grid.view_for(&traits.species.profile(), traits.radius).unwrap();
        let [from, to] = [start, goal].map(|cell| mover.centre(cell));
        assert_ne!(
            view.can_reach(from, to),
            if before { Reachability::No } else { Reachability::Yes },
            "{case}"
        );
        assert_eq!(view.would_cut(footprint(wall), [from], to), !after, "{case}");
        cuts += usize::from(before && !after);

        world.grid.upkeep(&mut Work::unlimited());
        let view = world.grid.view_for(&traits.species.profile(), traits.radius).unwrap();
        assert_eq!(
            view.can_reach(from, to),
            if before { Reachability::Yes } else { Reachability::No },
            "{case}"
        );
    });
    assert!(cuts > 15, "{cuts}");
}

#[test]
fn a_watch_misses_no_edit_that_blocks_a_route_or_lets_it_gain() {
    let mut raised = [0; 2];
    let doors = |grid: &Grid| {
        let is_door = |it: Terrain| {
            let door = it.toll().map(Terrain::door);
            door.map(|door| it.kind().map_or(door, |kind| door.with_kind(kind))) == Some(it)
        };
        let all = crate::stage::tiles(grid.min_tile(), grid.size().as_ivec2());
        all.filter_map(|tile| grid.get(tile)).filter(|&it| is_door(it)).count()
    };
    in_many_worlds(700, |world, traits, start, case| {
        let (aims, goal) = world.any_goal();
        let request = world.request(traits, start).with_goal(goal);
        world.grid.prepare_view(request.profile(), traits.radius).unwrap();
        let Ok(route) = Pathfinder::default().find(&world.grid, request) else {
            return;
        };
        let from = route.request().start();
        let Walker { mut sim, id } = Walker::join(&mut world.grid, &route, from, 0.0).unwrap();
        // No search may finish, so the agent keeps its route, and what it asks for stays queued.
        let mut plan = |grid: &mut Grid, budget: Budget| {
            sim.plan(grid, budget.with_requests(0), &|| Duration::ZERO)
        };
        let (is_clearing, doors_before) = (world.rng.random(), doors(&world.grid));
        for _ in 0..12 {
            if is_clearing {
                world.clear_a_row()
            } else {
                world.edit()
            }
            plan(&mut world.grid, Budget::work(world.rng.random_range(0..20)));
        }
        plan(&mut world.grid, Budget::UNLIMITED);

        let gains =
            world.mover(traits).best(start, &aims)[1].is_some_and(|best| best < route.cost() - 2.0);
        let can_gain = gains && aims.iter().all(|aim| !aim.needs_sight) && is_clearing;
        // A door that is opened is worth a search only if it would save much of the route.
        let can_gain = can_gain && doors(&world.grid) == doors_before;
        assert!(!can_gain || sim.queue_depth() > 0, "{case}");
        let is_blocked = route.walls().is_empty() && !world.grid.links().any(|_| true) && {
            let walker = Walker::join(&mut world.grid, &route, from, 0.0).unwrap();
            walker.finish(&world.grid, 1e6).1 == Status::AwaitingRoute
        };
        // Only a route that is blocked cannot wait for spare time.
        assert!(!is_blocked || sim.waited(id).is_some(), "{case}");
        raised = [raised[0] + usize::from(can_gain), raised[1] + usize::from(is_blocked)];
    });
    assert!(raised.iter().all(|&count| count > 15), "{raised:?}");
}
