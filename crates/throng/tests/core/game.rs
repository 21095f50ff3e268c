//! A simulation with one map and threads to lend it, and a lone agent to walk a given route.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use throng::glam::Vec2;
use throng::*;

use crate::maps::*;

/// Short enough to be made in one step, and exact in binary.
pub const TICK: f32 = 1.0 / 32.0;

#[derive(Default)]
pub struct Maps {
    pub grid: Option<Grid>,
    /// How many new threads it lends. With none, the caller's does the work.
    pub threads: usize,
    /// How often it has been asked for them.
    pub forks: AtomicU32,
}

impl Objects for Maps {}

impl Environment for Maps {
    fn maps(&self) -> Vec<u64> {
        self.grid.iter().map(|_| 0).collect()
    }

    fn map(&self, key: u64) -> Result<PlacedGrid<'_>, PathError> {
        self.grid.as_ref().filter(|_| key == 0).ok_or(PathError::NoMap)?.map(key)
    }

    fn grid_mut(&mut self, key: u64) -> Option<&mut Grid> {
        self.grid.as_mut().filter(|_| key == 0)
    }

    fn in_parallel(&self, most: usize, work: &(dyn Fn() + Sync)) {
        self.forks.fetch_add(1, Ordering::Relaxed);
        if self.threads == 0 {
            return work();
        }
        std::thread::scope(|scope| (0..self.threads.min(most)).for_each(|_| _ = scope.spawn(work)));
    }
}

#[derive(Default)]
pub struct Game {
    pub sim: Simulation,
    pub maps: Maps,
    pub answers: Vec<RouteAnswer>,
    /// A clock that moves ten microseconds each time it is read.
    pub clock: Cell<Duration>,
}

impl Game {
    pub fn on(grid: Grid) -> Self {
        Self { maps: Maps { grid: Some(grid), ..Maps::default() }, ..Self::default() }
    }

    pub fn new() -> Self {
        Self::on(serpentine(101))
    }

    pub fn grid(&mut self) -> &mut Grid {
        self.maps.grid.as_mut().unwrap()
    }

    pub fn ask(&mut self, keys: impl IntoIterator<Item = u64>, request: RouteRequest) {
        self.ask_at(0, keys, request);
    }

    pub fn ask_at(
        &mut self,
        priority: i8,
        keys: impl IntoIterator<Item = u64>,
        request: RouteRequest,
    ) {
        for key in keys {
            self.sim.request_route(key, 0, request.clone(), priority).unwrap();
        }
    }

    pub fn send(
        &mut self,
        from: Vec2,
        settings: AgentSettings,
        order: impl Into<Order>,
    ) -> AgentId {
        let agent = self.sim.add(from, settings);
        self.sim.set_order(agent, Some(order.into()));
        agent
    }

    /// Plans, while no simulated time passes.
    pub fn plan(&mut self, budget: Budget) -> u64 {
        self.clock.take();
        let elapsed = || self.clock.replace(self.clock.get() + Duration::from_micros(10));
        let spent = self.sim.plan(&mut self.maps, budget, &elapsed);
        self.answers.extend(self.sim.take_answers());
        spent
    }

    pub fn step(&mut self, seconds: f32) {
        self.sim.step(&self.maps, seconds);
    }

    /// Plans, and then moves on by a sixtieth of a second.
    pub fn tick(&mut self, budget: Budget) -> u64 {
        let spent = self.plan(budget);
        self.step(1.0 / 60.0);
        spent
    }

    /// Plans until nobody waits. Returns the keys in the order that they were answered.
    pub fn drain(&mut self, budget: Budget) -> Vec<u64> {
        self.sim.take_inputs(&mut self.maps);
        for _ in 0..1_000_000 {
            if self.sim.queue_depth() == 0 {
                return self.answers.iter().map(|answer| answer.key).collect();
            }
            self.plan(budget);
        }
        panic!("the queue never drained");
    }

    pub fn has_answered(&self, key: u64) -> bool {
        self.answers.iter().any(|answer| answer.key == key)
    }

    /// The route that an agent is on, or why its order failed.
    pub fn outcome(&self, agent: AgentId) -> Result<Arc<Route>, PathError> {
        match self.sim.status(agent).unwrap() {
            Status::Failed(reason) => Err(reason),
            _ => Ok(self.sim.journey(agent).unwrap().route().unwrap().clone()),
        }
    }
}

/// The settings of an agent that a request suits.
pub fn settings_for(request: &RouteRequest) -> AgentSettings {
    let (radius, profile) = (request.radius(), request.profile().clone());
    AgentSettings { radius, profile, ..AgentSettings::default() }
}

/// Nothing is ever searched for it, so once it loses its route it stands.
pub struct Walker {
    pub sim: Simulation,
    pub id: AgentId,
}

impl Walker {
    /// `None` if it cannot take the route up from there.
    pub fn join(grid: &mut Grid, route: &Route, from: Vec2, reach: f32) -> Option<Self> {
        let (mut sim, request) = (Simulation::default(), route.request());
        grid.prepare_view(request.profile(), request.radius()).unwrap();
        let id = sim.add(from, AgentSettings { reach, ..settings_for(request) });
        sim.set_order(id, Some(Stop::along(Arc::new(route.clone()), &Layout::IDENTITY).into()));
        sim.take_inputs(grid);
        (sim.status(id) == Some(Status::Walking)).then_some(Self { sim, id })
    }

    pub fn position(&self) -> Vec2 {
        self.sim.position(self.id).unwrap()
    }

    /// Makes one step, that would be `stride` tiles long on ordinary ground.
    pub fn advance(&mut self, grid: &Grid, stride: f32) -> Status {
        let settings = self.sim.settings(self.id).unwrap();
        if settings.speed != stride / TICK {
            self.sim
                .set_settings(self.id, AgentSettings { speed: stride / TICK, ..settings.clone() });
        }
        self.sim.step(grid, TICK);
        self.sim.status(self.id).unwrap()
    }

    /// Walks in equal strides until it arrives or stops, and returns every position.
    pub fn finish(mut self, grid: &Grid, stride: f32) -> (Vec<Vec2>, Status) {
        let mut trail = vec![self.position()];
        for _ in 0..1_000_000 {
            let status = self.advance(grid, stride);
            trail.push(self.position());
            if status != Status::Walking {
                return (trail, status);
            }
        }
        panic!("the walk never ended");
    }
}
