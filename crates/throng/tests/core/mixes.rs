//! Every feature in one game, with edits and some nonsense. What must always hold is checked on each tick.

use std::collections::BTreeSet;
use std::ops::Range;

use rand::prelude::*;
use throng::glam::{IVec2, Vec2, ivec2, uvec2, vec2};
use throng::*;

use crate::stage::*;

const SIZE: IVec2 = ivec2(20, 16);
const COUNT: usize = 16;
const TICK: f32 = 0.05;

struct Mix {
    stage: Stage,
    seed: u64,
    rooms: Rooms,
    /// Whether each agent has an order that has not ended, and whether that is about another agent.
    is_busy: [bool; COUNT],
    minds_agent: [bool; COUNT],
    /// Whether ground has been unloaded or built on since each was last seen on open ground.
    may_be_off_ground: [bool; COUNT],
}

impl Mix {
    /// Two floors, each parted by a wall that has a door and a corridor.
    fn new(seed: u64) -> Self {
        let variant = if seed.is_multiple_of(2) { Variant::Plain } else { Variant::Hexes };
        let terrain = |tile: IVec2| match (tile.x, tile.y) {
            (10, 3) => Terrain::open_door(1.0),
            (10, y) => wall_if(y != 11),
            (8..13, 10 | 12) => Terrain::WALL,
            _ => Terrain::OPEN,
        };
        let mut stage = Stage::new(variant, SIZE, terrain);
        stage.rng = StdRng::seed_from_u64(seed);
        let grid = &mut stage.world.grid;
        grid.set_floor_rows(0..SIZE.y).unwrap();
        let corner = grid.tile_on(1, IVec2::ZERO);
        grid.load(corner, SIZE.as_uvec2(), |tile| Some(terrain(tile - corner))).unwrap();
        grid.set_link(0, Link::two_way(ivec2(4, 4), corner + 4)).unwrap();
        for number in 0..COUNT {
            let point = stage.any_point(IVec2::ONE, ivec2(6, 14));
            let settings = AgentSettings {
                holds_tile: (number % 8 == 7).then(TileHolding::default),
                radius: if number == 0 { 0.8 } else { 0.3 },
                acceleration: if number == 1 { 10.0 } else { f32::INFINITY },
                ..stage.settings()
            };
            stage.add_with(point, settings);
        }
        let [is_busy, minds_agent, may_be_off_ground] = [[false; COUNT]; 3];
        Self { stage, seed, rooms: Rooms::default(), is_busy, minds_agent, may_be_off_ground }
    }

    fn any_order(&mut self) -> Order {
        let (point, rng) = (self.stage.any_point(IVec2::ZERO, SIZE), &mut self.stage.rng);
        let point = *[point, point, point, point, vec2(9.0, 1e9), Vec2::NAN].choose(rng).unwrap();
        let floor = *[0, 0, 0, 1, 1, 1, 2, i16::MIN].choose(rng).unwrap();
        let range = *[0.0, 3.0, 3.0, 9.0, 128.0, f32::NAN].choose(rng).unwrap();
        let shapes = [
            Formation::Line,
            Formation::Column,
            Formation::Box,
            Formation::Places([Vec2::ZERO, Vec2::ZERO, vec2(100.0, 0.0)].into()),
        ];
        let march = March {
            formation: shapes.choose(rng).unwrap().clone(),
            facing: rng.random::<bool>().then_some(Vec2::X),
        };
        let (to_point, to_agent) =
            (vec![Aim::Point(point, floor)], vec![Aim::Object(rng.random_range(0..COUNT as u64))]);
        let (targets, purpose, range) = match rng.random_range(0..9) {
            0 => (to_agent, Purpose::Flee, range),
            1 => (to_point, Purpose::Flee, range),
            2 => (Vec::new(), Purpose::Wander(rng.random()), range),
            3 => (to_point, Purpose::Reach, range),
            4 => (to_point, Purpose::Reach, 0.0),
            5 => (to_agent, Purpose::Reach, range),
            _ => (to_point, Purpose::March(march.into()), 0.0),
        };
        let (is_optional, or_nearest) = rng.random();
        Stop { targets, purpose, range, is_optional, or_nearest, ..Stop::default() }.into()
    }

    fn give_orders(&mut self) {
        let order = self.any_order().then(&self.any_order());
        let minds_agent = order.stops().any(|it| matches!(it.targets[..], [Aim::Object(_)]));
        for agent in (self.stage.rng.random_range(0..COUNT)..COUNT).take(6) {
            self.stage.order(agent, order.clone());
            (self.is_busy[agent], self.minds_agent[agent]) = (true, minds_agent);
        }
    }

    fn edit(&mut self) {
        let (rng, grid) = (&mut self.stage.rng, &mut self.stage.world.grid);
        let mut any_tile = || {
            let tile = ivec2(rng.random_range(0..SIZE.x), rng.random_range(0..SIZE.y));
            grid.tile_on(rng.random_range(0..2), tile)
        };
        let [tile, other] = [(); 2].map(|()| any_tile());
        let terrains =
            [Terrain::WALL, Terrain::WALL, Terrain::OPEN, Terrain::cost(4.0), Terrain::door(1.0)];
        let terrain = *terrains.choose(rng).unwrap();
        let (beside, chunk) = (tile + *IVec2::AXES.choose(rng).unwrap(), tile.with_x(tile.x & !3));
        // The grid may refuse any of these.
        match rng.random_range(0..10) {
            0..3 => _ = grid.set(tile, terrain),
            3..6 => _ = grid.set_side(Side::new(tile, beside, terrain)),
            6 => _ = grid.set_side(Side::new(tile, beside, Terrain::OPEN).one_way()),
            7 => _ = grid.set_link(rng.random_range(1..3), Link::two_way(tile, other)),
            8 => grid.unload(chunk, uvec2(4, 3), |_| true),
            _ => self.load_all(),
        }
        for agent in 0..COUNT {
            let under = self.stage.world.grid.tile_at(self.stage.position(agent));
            let floor = self.stage.sim.floor(self.stage.agents[agent]).unwrap();
            let grid = &self.stage.world.grid;
            self.may_be_off_ground[agent] |= !grid.is_open(grid.tile_on(floor, under));
            self.may_be_off_ground[agent] |= !self.stage.world.grid.is_open(self.tile_of(agent));
        }
    }

    fn load_all(&mut self) {
        let grid = &mut self.stage.world.grid;
        for floor in 0..2 {
            let (corner, old) = (grid.tile_on(floor, IVec2::ZERO), grid.clone());
            let missing = |tile| (!old.is_loaded(tile)).then_some(Terrain::OPEN);
            grid.load(corner, SIZE.as_uvec2(), missing).unwrap();
        }
    }

    /// One that holds a tile counts as there already.
    fn tile_of(&self, agent: usize) -> IVec2 {
        let (grid, floor) =
            (&self.stage.world.grid, self.stage.sim.floor(self.stage.agents[agent]));
        let under = grid.tile_on(floor.unwrap(), grid.tile_at(self.stage.position(agent)));
        self.stage.sim.held_tile(self.stage.agents[agent]).unwrap_or(under)
    }

    fn tick(&mut self) {
        let before =
            Vec::from_iter((0..COUNT).map(|it| (self.stage.position(it), self.tile_of(it))));
        self.stage.tick = TICK;
        self.stage.step_with(2000);
        let (mut has_crossed, at) =
            ([false; COUNT], format!("seed {} at {}", self.seed, self.stage.now));
        for (agent, event) in self.stage.events() {
            let grid = &mut self.stage.world.grid;
            match event {
                AgentEvent::Arrived { .. } | AgentEvent::Failed { .. } => {
                    assert!(std::mem::take(&mut self.is_busy[agent]), "{at}: {agent} ended twice");
                }
                AgentEvent::ReachedLink { .. } => has_crossed[agent] = true,
                AgentEvent::ReachedWall { wall, .. } => match wall.across {
                    Some(across) => grid.remove_side(wall.tile, across),
                    None => _ = grid.set(wall.tile, Terrain::open_door(1.0)),
                },
                _ => {}
            }
        }
        let (Stage { sim, world, agents, .. }, mut held) = (&self.stage, BTreeSet::new());
        for (agent, &(from, from_tile)) in before.iter().enumerate() {
            let (tile, grid) = (self.tile_of(agent), &world.grid);
            let was_off =
                std::mem::replace(&mut self.may_be_off_ground[agent], !grid.is_open(tile));
            let is_walking = !has_crossed[agent] && !was_off;
            assert!(was_off || grid.is_open(tile), "{at}: {agent} has left open ground for {tile}");
            let moved = self.stage.position(agent).distance(from);
            // Two who are put on one tile are parted at once.
            assert!(
                !is_walking || moved < 9.0 * TICK || self.stage.now == TICK,
                "{at}: {agent} has jumped {moved}"
            );
            let is_shut =
                grid.side(from_tile, tile).is_some_and(|it| it.terrain() == Terrain::WALL);
            assert!(!is_walking || !is_shut, "{at}: {agent} has crossed a side to {tile}");
            if let Some(tile) = sim.held_tile(agents[agent]) {
                assert!(held.insert(tile.to_array()), "{at}: two hold {tile}");
            } else if sim.settings(agents[agent]).unwrap().holds_tile.is_some() {
                assert!(!grid.is_loaded(tile), "{at}: {agent} holds nothing on {tile}");
            }
            let left = sim.time_left(agents[agent], grid).filter(|_| agent != 1);
            assert!(
                left.is_none_or(|it| it >= 0.0 && it.is_finite()),
                "{at}: {agent} needs {left:?}"
            );
        }
        let RequestTotals { submitted, routed, failed, cancelled, .. } = sim.totals();
        assert_eq!(submitted, routed + failed + cancelled + sim.queue_depth() as u64, "{at}");
        self.rooms.update(&world.grid);
    }

    fn play(seed: u64) {
        let mut mix = Self::new(seed);
        for _ in 0..30 {
            mix.give_orders();
            (0..2).for_each(|_| mix.edit());
            (0..20).for_each(|_| mix.tick());
        }
        mix.load_all();
        // Those who flee or chase each other need never stop.
        for agent in 0..COUNT {
            if mix.minds_agent[agent] {
                mix.stage.sim.set_order(mix.stage.agents[agent], None);
                mix.is_busy[agent] = false;
            }
        }
        for _ in 0..2400 {
            mix.tick();
            if !mix.is_busy.contains(&true) {
                break;
            }
        }
        for agent in (0..COUNT).filter(|&it| mix.is_busy[it]) {
            let status = mix.stage.status(agent);
            assert!(status == Status::Stuck, "seed {seed}: {agent} is {status:?}");
        }
    }
}

fn play_all(seeds: Range<u64>) {
    let failed =
        Vec::from_iter(seeds.filter(|&it| std::panic::catch_unwind(|| Mix::play(it)).is_err()));
    assert!(failed.is_empty(), "{failed:?}");
}

#[test]
fn nobody_leaves_the_ground_and_every_order_ends_or_is_reported_stuck() {
    play_all(0..32);
}

#[test]
fn idlers_who_jostle_each_other_in_a_dead_end_keep_nobody_queuing_for_ever() {
    Mix::play(1972);
}

#[test]
#[ignore = "takes minutes"]
fn nor_in_many_more_games() {
    play_all(32..2000);
}
