//! Scenes of crowds, which are drawn once and then played in several variants.

use rand::prelude::*;
use throng::glam::{IVec2, Vec2, ivec2, vec2};
use throng::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    Plain,
    Mirrored,
    Turned,
    Small,
    Large,
    TwentyHertz,
    Hexes,
}

pub const VARIANTS: [Variant; 7] = {
    use Variant::*;
    [Plain, Mirrored, Turned, Small, Large, TwentyHertz, Hexes]
};

/// One map, on which each agent is an object whose key is its number.
pub struct World {
    pub grid: Grid,
    objects: Vec<Object>,
}

impl Objects for World {
    fn object(&self, key: u64) -> Option<Object> {
        self.objects.get(key as usize).copied()
    }
}

impl Environment for World {
    fn maps(&self) -> Vec<u64> {
        vec![0]
    }

    fn map(&self, key: u64) -> Result<PlacedGrid<'_>, PathError> {
        self.grid.map(key)
    }

    fn grid_mut(&mut self, _: u64) -> Option<&mut Grid> {
        Some(&mut self.grid)
    }
}

/// Agents are known by number. Tiles are given as they are drawn, and points are the variant's own.
pub struct Stage {
    pub sim: Simulation,
    pub world: World,
    pub variant: Variant,
    pub agents: Vec<AgentId>,
    pub rng: StdRng,
    pub tick: f32,
    pub now: f32,
    /// How many times `Stuck` has been reported.
    pub stuck: usize,
    /// The least that two agents have been apart, as a share of their two radii, if that is watched.
    pub closest: Option<f32>,
    size: IVec2,
    numbers: std::collections::BTreeMap<AgentId, usize>,
}

impl Stage {
    pub fn new(variant: Variant, size: IVec2, terrain: impl Fn(IVec2) -> Terrain) -> Self {
        let topology = if variant == Variant::Hexes { Topology::HEX } else { Topology::EIGHT_WAY };
        let sides =
            if variant == Variant::Turned { ivec2(size.y, size.x) } else { size }.as_uvec2();
        let grid = Grid::new(sides.x, sides.y, topology).unwrap();
        let mut stage = Self {
            sim: Simulation::default(),
            world: World { grid, objects: Vec::new() },
            variant,
            agents: Vec::new(),
            rng: StdRng::seed_from_u64(variant as u64),
            tick: if variant == Variant::TwentyHertz { 0.05 } else { 1.0 / 60.0 },
            now: 0.0,
            stuck: 0,
            closest: None,
            size,
            numbers: Default::default(),
        };
        tiles(IVec2::ZERO, size).for_each(|tile| stage.set(tile, terrain(tile)));
        stage
    }

    pub fn open(variant: Variant, size: IVec2) -> Self {
        Self::new(variant, size, |_| Terrain::OPEN)
    }

    /// Rows are parted by `/`, and `#` is a wall.
    pub fn drawn(variant: Variant, drawing: &str) -> Self {
        let rows = Vec::from_iter(drawing.split('/').map(|row| row.trim().as_bytes()));
        let size = ivec2(rows[0].len() as i32, rows.len() as i32);
        Self::new(variant, size, |tile| wall_if(rows[tile.y as usize][tile.x as usize] == b'#'))
    }

    pub fn tile(&self, drawn: IVec2) -> IVec2 {
        match self.variant {
            Variant::Mirrored => drawn.with_x(self.size.x - 1 - drawn.x),
            Variant::Turned => ivec2(self.size.y - 1 - drawn.y, drawn.x),
            _ => drawn,
        }
    }

    pub fn drawn_tile(&self, tile: IVec2) -> IVec2 {
        match self.variant {
            Variant::Turned => ivec2(tile.y, self.size.y - 1 - tile.x),
            _ => self.tile(tile),
        }
    }

    /// The drawn tile that an agent is on.
    pub fn tile_of(&self, agent: usize) -> IVec2 {
        self.drawn_tile(self.world.grid.tile_at(self.position(agent)))
    }

    pub fn centre(&self, drawn: IVec2) -> Vec2 {
        self.world.grid.centre(self.tile(drawn))
    }

    pub fn set(&mut self, drawn: IVec2, terrain: Terrain) {
        let tile = self.tile(drawn);
        self.world.grid.set(tile, terrain).unwrap();
    }

    /// Anywhere in a box of tiles.
    pub fn any_point(&mut self, min: IVec2, size: IVec2) -> Vec2 {
        let tile = min + ivec2(self.rng.random_range(0..size.x), self.rng.random_range(0..size.y));
        self.centre(tile) + vec2(self.rng.random_range(-0.3..0.3), self.rng.random_range(-0.3..0.3))
    }

    pub fn settings(&self) -> AgentSettings {
        let radius = match self.variant {
            Variant::Small => 0.2,
            Variant::Large => 0.45,
            _ => 0.3,
        };
        AgentSettings { radius, ..AgentSettings::default() }
    }

    /// How many times the default agent's flow in single file this variant's is.
    pub fn flow(&self) -> f32 {
        0.3 / self.settings().radius
    }

    pub fn add_with(&mut self, position: Vec2, settings: AgentSettings) -> usize {
        self.world.objects.push(Object {
            position,
            radius: settings.radius,
            layers: settings.layers,
            floor: 0,
        });
        self.agents.push(self.sim.add(position, settings));
        self.numbers.insert(self.agents[self.agents.len() - 1], self.agents.len() - 1);
        self.agents.len() - 1
    }

    pub fn add(&mut self, position: Vec2) -> usize {
        self.add_with(position, self.settings())
    }

    pub fn send(&mut self, from: Vec2, to: Vec2) -> usize {
        let agent = self.add(from);
        self.order(agent, Order::point(to));
        agent
    }

    pub fn order(&mut self, agent: usize, order: impl Into<Order>) {
        self.sim.set_order(self.agents[agent], Some(order.into()));
    }

    pub fn change(&mut self, agent: usize, change: impl FnOnce(&mut AgentSettings)) {
        let mut settings = self.sim.settings(self.agents[agent]).unwrap().clone();
        change(&mut settings);
        self.sim.set_settings(self.agents[agent], settings);
    }

    pub fn position(&self, agent: usize) -> Vec2 {
        self.sim.position(self.agents[agent]).unwrap()
    }

    pub fn velocity(&self, agent: usize) -> Vec2 {
        self.sim.last_move(self.agents[agent]).map_or(Vec2::ZERO, |it| it.0.velocity)
    }

    pub fn status(&self, agent: usize) -> Status {
        self.sim.status(self.agents[agent]).unwrap()
    }

    pub fn everyone(&self) -> std::ops::Range<usize> {
        0..self.agents.len()
    }

    /// The events of the last tick.
    pub fn events(&self) -> Vec<(usize, AgentEvent)> {
        self.sim.events().iter().map(|(id, event)| (self.numbers[id], event.clone())).collect()
    }

    /// One tick with so many units of work.
    pub fn step_with(&mut self, work: u64) {
        self.sim.tick(&mut self.world, self.tick, work);
        self.now += self.tick;
        for (object, &agent) in self.world.objects.iter_mut().zip(&self.agents) {
            object.position = self.sim.position(agent).unwrap();
            object.floor = self.sim.floor(agent).unwrap();
        }
    }

    /// Returns those who have arrived. No order may fail.
    pub fn step(&mut self) -> Vec<usize> {
        self.step_with(10_000);
        if let Some(closest) = &mut self.closest {
            for (number, a) in self.world.objects.iter().enumerate() {
                let apart = |b: &Object| a.position.distance(b.position) / (a.radius + b.radius);
                *closest = self.world.objects[..number].iter().map(apart).fold(*closest, f32::min);
            }
        }
        let mut arrived = Vec::new();
        for (agent, event) in self.events() {
            match event {
                AgentEvent::Arrived { .. } => arrived.push(agent),
                AgentEvent::Stuck(_) => self.stuck += 1,
                AgentEvent::Failed { reason, .. } => panic!("{:?}: {agent} {reason}", self.variant),
                _ => {}
            }
        }
        arrived
    }

    pub fn run(&mut self, seconds: f32) {
        let end = self.now + seconds;
        while self.now < end {
            self.step();
        }
    }

    /// The seconds until nobody has an order, or else `most`.
    pub fn finish(&mut self, most: f32) -> f32 {
        let began = self.now;
        self.step();
        let is_busy =
            |it: &Self, agent| !matches!(it.status(agent), Status::Idle | Status::Arrived);
        while self.now - began < most && self.everyone().any(|agent| is_busy(self, agent)) {
            self.step();
        }
        self.now - began
    }

    /// Gives every agent an order, and another whenever it arrives. `next` is told how many it has had.
    pub fn haul(
        &mut self,
        seconds: f32,
        mut next: impl FnMut(&mut Self, usize, usize) -> Order,
    ) -> Hauling {
        let (mut hauling, end) = (Hauling::default(), self.now + seconds);
        let mut trips = vec![(0, self.now, Vec2::ZERO); self.agents.len()];
        let mut free = Vec::from_iter(self.everyone());
        while self.now < end {
            for agent in free {
                let order = next(self, agent, trips[agent].0);
                self.order(agent, order);
                (trips[agent].0, trips[agent].1) = (trips[agent].0 + 1, self.now);
            }
            free = self.step();
            hauling.arrivals.extend(free.iter().map(|_| self.now));
            for (agent, (_, began, last)) in trips.iter_mut().enumerate() {
                let (now, before) =
                    (self.velocity(agent), std::mem::replace(last, self.velocity(agent)));
                let is_reversal = now.length().min(before.length()) > 0.2 && now.dot(before) < 0.0;
                hauling.jitter += f32::from(is_reversal) / (seconds * self.agents.len() as f32);
                hauling.longest = hauling.longest.max(self.now - *began);
            }
        }
        hauling
    }
}

#[derive(Debug, Default)]
pub struct Hauling {
    pub arrivals: Vec<f32>,
    /// The seconds of the longest trip, finished or not.
    pub longest: f32,
    /// How often a velocity turned by over a right angle in one tick, for each agent and second.
    pub jitter: f32,
}

impl Hauling {
    /// The trips a minute between two times.
    pub fn rate(&self, from: f32, to: f32) -> f32 {
        self.arrivals.iter().filter(|it| (from..to).contains(it)).count() as f32 * 60.0
            / (to - from)
    }
}

pub fn tiles(min: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.element_product()).map(move |it| min + ivec2(it % size.x, it / size.x))
}

/// One order that goes to each of these in turn.
pub fn list_of(stops: impl IntoIterator<Item = Stop>, is_looped: bool) -> Order {
    let orders = stops.into_iter().map(Order::from);
    let mut list = orders.reduce(|all, next| all.then(&next)).unwrap();
    list.is_looped = is_looped;
    list
}

pub fn wall_if(is_wall: bool) -> Terrain {
    if is_wall { Terrain::WALL } else { Terrain::OPEN }
}

/// Plays a scene in every variant, and names all in which it is not as it should be.
pub fn in_every_variant<T: std::fmt::Debug>(play: impl Fn(Variant) -> (bool, T)) {
    let outcomes = VARIANTS.map(|variant| (variant, play(variant)));
    outcomes
        .iter()
        .for_each(|(variant, (is_right, seen))| println!("{variant:?} {is_right}: {seen:.2?}"));
    let wrong = Vec::from_iter(outcomes.iter().filter(|it| !it.1.0));
    assert!(wrong.is_empty(), "{wrong:.2?}");
}
