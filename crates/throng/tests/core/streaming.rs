//! Walkers on ground that streams in and out.

use std::ops::Range;

use rand::prelude::*;
use throng::glam::{Affine2, DVec2, IVec2, UVec2, Vec2, ivec2, uvec2, vec2};
use throng::*;

const CHUNK: i32 = 64;

/// About what a millisecond buys.
const UNITS_A_TICK: u64 = 20_000;

/// A game that keeps its world's origin at some point of the map.
struct Stream {
    grid: Grid,
    centre: DVec2,
    layout: Layout,
    prey: Vec2,
    loading: Range<u64>,
}

impl Objects for Stream {
    fn object(&self, _: u64) -> Option<Object> {
        Some(Object { position: self.prey, ..Object::default() })
    }
}

impl Environment for Stream {
    fn maps(&self) -> Vec<u64> {
        vec![0]
    }

    fn map(&self, _: u64) -> Result<PlacedGrid<'_>, PathError> {
        Ok(PlacedGrid { grid: &self.grid, layout: &self.layout })
    }

    fn grid_mut(&mut self, _: u64) -> Option<&mut Grid> {
        Some(&mut self.grid)
    }

    fn loading(&self, _: u64) -> Range<u64> {
        self.loading.clone()
    }
}

/// Scattered walls, and patches of mud.
fn terrain(tile: IVec2) -> Terrain {
    let noise = |at: IVec2| {
        let seed = (at.x as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ at.y as u64;
        (seed ^ seed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 60
    };
    match (noise(tile >> 1), noise(tile >> 4)) {
        (0, _) => Terrain::WALL,
        (_, 0..3) => Terrain::cost(2.0),
        _ => Terrain::OPEN,
    }
}

impl Stream {
    fn new(topology: Topology, min: IVec2, size: UVec2) -> Self {
        let mut stream = Self {
            grid: Grid::empty(topology),
            centre: DVec2::ZERO,
            layout: Layout::IDENTITY,
            prey: Vec2::ZERO,
            loading: 0..0,
        };
        stream.grid.reserve(size + CHUNK as u32);
        stream.load(min, size);
        stream.recentre(min + size.as_ivec2() / 2);
        stream
    }

    /// One chunk, so far from its origin that a visit 3,000 tiles further east moves that.
    fn off_centre(topology: Topology, min: IVec2) -> Self {
        let mut stream = Self::new(topology, min - ivec2(2000, 0), UVec2::ONE);
        stream.load(min, UVec2::splat(64));
        stream.grid.unload(min - ivec2(2000, 0), UVec2::ONE, |_| true);
        stream.recentre(min + 32);
        stream
    }

    fn load(&mut self, min: IVec2, size: UVec2) {
        self.grid.load(min, size, |tile| Some(terrain(tile))).unwrap();
        self.place();
    }

    fn visit(&mut self, tile: IVec2) {
        self.load(tile, UVec2::ONE);
        self.grid.unload(tile, UVec2::ONE, |_| true);
    }

    /// Returns how far everything has moved in the world.
    fn recentre(&mut self, tile: IVec2) -> Vec2 {
        let centre = self.grid.origin_offset() + self.grid.centre(tile).as_dvec2();
        let moved = std::mem::replace(&mut self.centre, centre) - centre;
        self.place();
        moved.as_vec2()
    }

    fn place(&mut self) {
        let offset = (self.grid.origin_offset() - self.centre).as_vec2();
        self.layout = Layout::new(Affine2::from_translation(offset)).unwrap();
    }

    fn open_near(&self, tile: IVec2) -> Vec2 {
        let tile = self.grid.nearest_open(self.grid.centre(tile), 8).unwrap();
        self.map(0).unwrap().centre(tile)
    }

    /// One tick's part of moving a window one column east: four rows of a chunk come, and four go.
    fn slide(&mut self, min: IVec2, size: UVec2, strip: i32) {
        self.load(min + ivec2(size.x as i32, 4 * strip), uvec2(CHUNK as u32, 4));
        self.grid.unload(min + ivec2(0, 4 * strip), uvec2(CHUNK as u32, 4), |_| true);
    }
}

fn send(sim: &mut Simulation, from: Vec2, to: Vec2) -> AgentId {
    let agent = sim.add(from, AgentSettings::default());
    sim.set_order(agent, Some(Order::point(to)));
    agent
}

fn tick(sim: &mut Simulation, stream: &mut Stream) -> u64 {
    let spent = sim.plan(stream, Budget::work(UNITS_A_TICK), &Default::default);
    sim.step(stream, 1.0 / 60.0);
    spent
}

#[test]
fn tables_keep_up_with_a_window_that_moves_a_column_a_second() {
    let (mut min, size) = (ivec2(3200, -200), UVec2::splat(7 * CHUNK as u32));
    let (mut stream, mut sim) =
        (Stream::new(Topology::EIGHT_WAY, min, size), Simulation::default());
    let (mut rng, mut walkers) = (StdRng::seed_from_u64(1), Vec::new());
    let (mut seconds_ready, mut ticks_ready, mut spent, mut orders) = (0, 0, 0, 0);
    for second in 0..24 {
        // Each walks for four seconds, on ground that stays for that long.
        walkers.drain(..walkers.len().saturating_sub(150)).for_each(|it| sim.remove(it));
        for _ in 0..50 {
            let start = min + ivec2(rng.random_range(320..400), rng.random_range(80..368));
            let goal = start + ivec2(rng.random_range(0..40), rng.random_range(-40..40));
            walkers.push(send(&mut sim, stream.open_near(start), stream.open_near(goal)));
            orders += 1;
        }
        let before = ticks_ready;
        for number in 0..60 {
            (8 * number..112.min(8 * number + 8)).for_each(|strip| stream.slide(min, size, strip));
            let units = tick(&mut sim, &mut stream);
            assert!(units < UNITS_A_TICK * 21 / 20, "{units}");
            if second >= 8 {
                (spent, ticks_ready) =
                    (spent + units, ticks_ready + u32::from(!stream.grid.needs_upkeep()));
            }
        }
        seconds_ready += u32::from(ticks_ready > before);
        min.x += CHUNK;
    }
    assert_ne!(stream.grid.origin(), IVec2::ZERO);
    let totals = sim.totals();
    assert!(seconds_ready >= 12 && ticks_ready > 16 * 20, "{seconds_ready} s, {ticks_ready} ticks");
    assert!(totals.submitted < orders * 3 / 2 && totals.failed < orders / 50, "{totals:?}");
}

#[test]
fn a_join_or_a_leave_costs_a_search_only_to_those_whose_way_it_changes() {
    let mut grid = Grid::empty(Topology::EIGHT_WAY);
    let load = |grid: &mut Grid, x, y| {
        grid.load(ivec2(x, y) * CHUNK, UVec2::splat(64), |_| Some(Terrain::OPEN))
    };
    (0..12).filter(|&it| it != 1).for_each(|it| load(&mut grid, it % 3 - 1, it / 3 - 4).unwrap());
    let mut sim = Simulation::default();
    let [round_gap, aside, to_leave] =
        [-250.5, -100.5, -30.5].map(|y| send(&mut sim, vec2(-30.5, y), vec2(99.5, y)));
    let mut run = |grid: &mut Grid| {
        (0..60).for_each(|_| sim.tick(grid, 1.0 / 60.0, UNITS_A_TICK));
        let turns = |it| sim.journey(it).unwrap().route().map(|route| route.waypoints().len() - 2);
        (sim.totals().submitted, [round_gap, aside, to_leave].map(turns))
    };
    assert_eq!(run(&mut grid), (3, [Some(2), Some(0), Some(0)]));
    load(&mut grid, 2, -2).unwrap();
    grid.unload(ivec2(-64, -192), UVec2::splat(32), |_| true);
    assert_eq!(run(&mut grid).0, 3);
    load(&mut grid, 0, -4).unwrap();
    assert_eq!(run(&mut grid), (4, [Some(0); 3]));
    grid.unload(ivec2(0, -64), UVec2::splat(64), |_| true);
    assert_eq!(run(&mut grid), (5, [Some(0), Some(0), Some(2)]));
}

#[test]
fn a_walk_is_the_same_far_out_and_through_moves_of_the_origin_and_the_world() {
    for topology in [Topology::EIGHT_WAY, Topology::HEX] {
        let min = ivec2(999_936, -999_936);
        let walk = |is_disturbed: bool| {
            let (mut stream, mut sim) = (Stream::off_centre(topology, min), Simulation::default());
            let [start, goal, beside] = [5, 50, 60].map(|it| stream.open_near(min + it));
            let (walker, idler) =
                (send(&mut sim, start, goal), sim.add(beside, AgentSettings::default()));
            let (origin, mut moved, mut track) = (stream.grid.origin(), Vec2::ZERO, Vec::new());
            for number in 0..2400 {
                if is_disturbed && number == 100 {
                    stream.visit(min + ivec2(3000, 0));
                }
                if is_disturbed && number % 500 == 200 {
                    let by = stream.recentre(min + number / 20);
                    [walker, idler]
                        .iter()
                        .for_each(|&it| sim.set_position(it, sim.position(it).unwrap() + by));
                    moved += by;
                }
                tick(&mut sim, &mut stream);
                track.push([walker, idler].map(|it| sim.position(it).unwrap() - moved));
            }
            assert_eq!((sim.status(walker), sim.totals().submitted), (Some(Status::Arrived), 1));
            assert_eq!(stream.grid.origin() != origin, is_disturbed);
            assert!(track[track.len() - 1][0].distance(goal) < 1e-3);
            track
        };
        for (calm, disturbed) in walk(false).into_iter().zip(walk(true)) {
            assert!(
                (0..2).all(|it| calm[it].distance(disturbed[it]) < 2e-3),
                "{calm:?}, {disturbed:?}"
            );
        }
    }
}

#[test]
fn tables_and_queued_requests_outlast_a_move_of_the_origin() {
    let (min, size) = (ivec2(4096 - 128, 0), UVec2::splat(128));
    let (mut stream, mut sim) =
        (Stream::new(Topology::EIGHT_WAY, min, size), Simulation::default());
    let mut build = Work::unlimited();
    stream.grid.upkeep(&mut build);
    let [start, goal] =
        [9, 110].map(|it| stream.grid.nearest_open(stream.grid.centre(min + it), 8).unwrap());
    let requests = [
        RouteRequest::between_tiles(start, goal),
        RouteRequest::new(stream.grid.centre(start), stream.grid.centre(goal)),
    ];
    (0..12)
        .for_each(|key| sim.request_route(key, 0, requests[key as usize % 2].clone(), 0).unwrap());
    sim.tick(&mut stream, 0.1, 40);

    stream.load(min + ivec2(128, 60), uvec2(1, 2));
    let mut mend = Work::unlimited();
    stream.grid.upkeep(&mut mend);
    assert_ne!(stream.grid.origin(), IVec2::ZERO);
    assert!(mend.spent() < build.spent() / 100, "{mend:?} after {build:?}");
    sim.tick(&mut stream, 0.1, u64::MAX);
    let routes = Vec::from_iter(sim.take_answers().into_iter().map(|it| it.outcome.unwrap()));
    assert_eq!(routes.len(), 12);
    for route in routes {
        assert_eq!([route.tiles().next(), route.tiles().last()], [Some(start), Some(goal)]);
        assert_eq!(
            (route.origin(), route.waypoints()[0]),
            (stream.grid.origin(), stream.grid.centre(start))
        );
    }
}

#[test]
fn those_whose_ground_is_unloaded_wait_for_it_however_far_the_map_has_been() {
    let (mut grid, mut sim) =
        (Grid::new(30, 1, Topology::EIGHT_WAY).unwrap(), Simulation::default());
    let walker = send(&mut sim, vec2(0.5, 0.5), vec2(19.5, 0.5));
    let idler = sim.add(vec2(25.5, 0.5), AgentSettings::default());
    let run = |sim: &mut Simulation, grid: &mut Grid, ticks| {
        (0..ticks).for_each(|_| sim.tick(grid, 0.1, 1000));
        (sim.status(walker).unwrap(), sim.position(walker).unwrap())
    };
    let (_, left_at) = run(&mut sim, &mut grid, 10);
    for min in [ivec2(900_000, 0), IVec2::ZERO] {
        grid.unload(IVec2::MIN, UVec2::MAX, |_| true);
        assert_eq!(run(&mut sim, &mut grid, 10), (Status::AwaitingMap, left_at));
        grid.load(min, uvec2(30, 3), |_| Some(Terrain::OPEN)).unwrap();
    }
    assert_eq!(run(&mut sim, &mut grid, 60), (Status::Arrived, vec2(19.5, 0.5)));

    // One who stands is back in play too, and so steps out of a wall.
    grid.unload(ivec2(22, 0), uvec2(8, 3), |_| true);
    run(&mut sim, &mut grid, 10);
    assert_eq!(sim.position(idler), Some(vec2(25.5, 0.5)));
    grid.load(ivec2(22, 0), uvec2(8, 3), |it| {
        Some([Terrain::OPEN, Terrain::WALL][usize::from(it.y == 0)])
    })
    .unwrap();
    run(&mut sim, &mut grid, 20);
    assert_eq!(grid.tile_at(sim.position(idler).unwrap()), ivec2(25, 1));
}

#[test]
fn open_ground_that_comes_in_strips_is_mended_as_one() {
    let (mut grid, size) = (Grid::empty(Topology::EIGHT_WAY), UVec2::splat(256));
    grid.reserve(size + 64);
    grid.load(IVec2::ZERO, size, |_| Some(Terrain::OPEN)).unwrap();
    grid.upkeep(&mut Work::unlimited());
    let [whole, in_strips] = [256, 2].map(|rows| {
        let (mut grid, mut work) = (grid.clone(), Work::unlimited());
        for y in (0..256).step_by(rows as usize) {
            grid.load(ivec2(256, y), uvec2(64, rows), |_| Some(Terrain::OPEN)).unwrap();
            grid.unload(ivec2(0, y), uvec2(64, rows), |_| true);
        }
        grid.upkeep(&mut work);
        work.spent()
    });
    assert!(in_strips < whole * 3 / 2, "{in_strips} against {whole}");
}

#[test]
fn every_kind_of_order_ends_well_however_often_the_origin_moves() {
    for topology in [Topology::EIGHT_WAY, Topology::FOUR_WAY, Topology::HEX] {
        let min = ivec2(-500_000, -70);
        let (mut stream, mut sim) = (Stream::off_centre(topology, min), Simulation::default());
        let (gate, hut) = (min + ivec2(40, 0), min + ivec2(20, 50));
        stream.grid.set_footprint(1, Footprint::new(gate, uvec2(1, 64), Terrain::WALL)).unwrap();
        stream.grid.set_footprint(2, Footprint::new(hut, uvec2(3, 3), Terrain::WALL)).unwrap();
        let at = |x, y| stream.open_near(min + ivec2(x, y));
        let [entry, exit] = [at(4, 8), at(30, 8)].map(|it| stream.map(0).unwrap().tile_at(it));
        let orders: [Order; 6] = [
            Order::point(at(30, 30)).then(&Order::point(at(8, 40))),
            Order::point(at(34, 9)),
            Stop::object(2).into(),
            Stop::object(3).into(),
            Stop { keeps_trying: true, ..Stop::point(at(55, 20)) }.into(),
            Stop { waypoints: WaypointMode::TileByTile, ..Stop::point(at(25, 60)) }.into(),
        ];
        let agents = Vec::from_iter((0..24).map(|number| {
            let agent =
                sim.add(at(2 + number / 6 * 3, 2 + number % 6 * 3), AgentSettings::default());
            sim.set_order(agent, Some(orders[number as usize % 6].clone()));
            agent
        }));
        let lairs = [at(30, 20), at(10, 30)];
        stream.grid.set_link(4, Link::one_way(entry, exit)).unwrap();
        let (mut moves, mut crossings) = (0, 0);
        for number in 0..2400 {
            stream.prey = lairs[usize::from(number > 200)];
            if number == 900 {
                stream.grid.remove_footprint(1);
            }
            let (origin, before) =
                (stream.grid.origin(), Vec::from_iter(agents.iter().map(|&it| sim.position(it))));
            stream.visit(min + ivec2(if number / 37 % 2 == 0 { 3000 } else { -3000 }, 0));
            moves += usize::from(stream.grid.origin() != origin);
            sim.tick(&mut stream, 1.0 / 60.0, 1500);
            for (&agent, before) in agents.iter().zip(before) {
                let (now, has_crossed) =
                    (sim.position(agent).unwrap(), sim.last_move(agent).is_some_and(|it| it.1));
                assert!(has_crossed || now.distance(before.unwrap()) < 0.1, "{before:?} to {now}");
                assert!(stream.grid.is_open(stream.map(0).unwrap().tile_at(now)));
                crossings += usize::from(has_crossed);
            }
        }
        let ends = Vec::from_iter(agents.iter().map(|&it| sim.status(it).unwrap()));
        assert!(ends.iter().all(|&it| it == Status::Arrived), "{topology:?}: {ends:?}");
        assert!(moves > 60 && crossings >= 4, "{moves} moves, {crossings} crossings");
    }
}

#[test]
fn an_order_waits_for_the_ground_that_was_promised_and_for_no_more() {
    let mut stream = Stream::new(Topology::EIGHT_WAY, IVec2::ZERO, UVec2::splat(64));
    let (mut sim, start) = (Simulation::default(), stream.open_near(ivec2(60, 9)));
    let mut whole = stream.grid.clone();
    whole.load(ivec2(64, 0), UVec2::splat(64), |tile| Some(terrain(tile))).unwrap();
    let near = whole.nearest_open(vec2(70.5, 9.5), 8).unwrap();
    let agents =
        [near, ivec2(200, 9)].map(|it| send(&mut sim, start, stream.map(0).unwrap().centre(it)));
    let mut run = |stream: &mut Stream, loading| {
        stream.loading = loading;
        (0..600).for_each(|_| _ = tick(&mut sim, stream));
        agents.map(|it| sim.status(it).unwrap())
    };
    assert_eq!(run(&mut stream, 0..1), [Status::AwaitingRoute; 2]);
    stream.load(ivec2(64, 0), UVec2::splat(64));
    assert_eq!(run(&mut stream, 1..5), [Status::Arrived, Status::Failed(PathError::GoalOutside)]);
}
