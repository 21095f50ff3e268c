//! The simulation, what a game tells it, and its step.

use std::mem::take;
use std::time::Duration;

use glam::Vec2;

use super::agents::{Agents, Record, Site, SiteId};
use super::squads::Squads;
use crate::agent::{Agent, AgentEvent, AgentSettings, Asker, Environment, Order};
use crate::avoid::steps_in;
use crate::crowd::{AgentId, Mover};
use crate::error::PathError;
use crate::nav::Grid;
use crate::planner::{Budget, Planner};
use crate::route::Route;
use crate::traffic::Scene;
use crate::work::Work;

/// A long tick is made in up to so many steps.
const MOST_STEPS: u32 = 32;

/// After an edit, those who stand idle are checked for a wall on top of them over this many seconds.
const WALL_CHECK: f32 = 0.25;

/// The work that a crowd may spend in one tick on finding ways out of walls.
const WAY_OUT_UNITS: u64 = 1024;

/// Agents that find routes under a budget, walk them, and keep out of each other's way.
///
/// Positions are in world space, which for a bare [`Grid`](crate::Grid) is its tile space. For
/// several maps, moving targets or threads, implement [`Environment`].
///
/// ```
/// use throng::{AgentEvent, AgentSettings, Grid, Order, Simulation, Topology, glam::vec2};
///
/// let mut grid = Grid::new(16, 16, Topology::EIGHT_WAY)?;
/// let mut crowd = Simulation::default();
/// let agent = crowd.add(vec2(1.5, 1.5), AgentSettings::default());
/// crowd.set_order(agent, Some(Order::point(vec2(12.5, 9.5))));
/// while !matches!(crowd.events(), [(_, AgentEvent::Arrived { .. })]) {
///     crowd.tick(&mut grid, 1.0 / 30.0, 10_000);
/// }
/// assert_eq!(crowd.position(agent), Some(vec2(12.5, 9.5)));
/// # Ok::<(), throng::GridError>(())
/// ```
///
/// What is set between ticks is acted on in the next. A call that names an agent that has been
/// removed does nothing. With no time limit, the same calls give the same results on any machine.
#[derive(Debug, Default)]
pub struct Simulation {
    pub(super) agents: Agents,
    pub(super) squads: Squads,
    pub(super) planner: Planner<Asker, u64>,
    pub(super) answers: Vec<RouteAnswer>,
    /// What happened in the tick that last ended.
    pub(super) events: Vec<(AgentId, AgentEvent)>,
    pub(super) changed: Vec<AgentId>,
    /// How many agents have handed in requests outside the budget, since it last planned.
    pub(super) admitted: u32,
    /// Whose turn it is for upkeep.
    pub(super) chore: usize,
    /// Those whose routes the next turn waits for, once it has been asked about.
    pub(super) awaited: Option<Vec<AgentId>>,
    added: u32,
    orders: u64,
}

/// How a request with no agent ended: see [`Simulation::request_route`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RouteAnswer {
    /// The key that it was made with.
    pub key: u64,
    /// The key of the map that was searched.
    pub map: u64,
    /// The route in tile space, or why there is none.
    pub outcome: Result<Route, PathError>,
    /// Whether the same key asked again during the search. That request is now in the queue.
    pub is_superseded: bool,
}

impl Simulation {
    /// Adds an agent with no order. Of two that are otherwise alike, the earlier has right of way.
    pub fn add(&mut self, position: Vec2, settings: AgentSettings) -> AgentId {
        self.added = self.added.wrapping_add(1);
        let (agents, rank) = (&mut self.agents, self.added);
        let (agent, site) = (Agent::new(settings, position), agents.nowhere);
        let id = agents.records.insert(Record {
            agent,
            site,
            rank,
            turn: None,
            is_listed_as_changed: false,
        });
        agents.sites[site].crowd.add(Mover::new(id, rank), &mut agents.numbers);
        agents.poses.put(id, position);
        agents.touch(id, None);
        id
    }

    /// Removes an agent, with its order, its requests and its body. Nothing is reported.
    pub fn remove(&mut self, id: AgentId) {
        let Some(Record { site, .. }) = self.agents.records.remove(id) else { return };
        let agents = &mut self.agents;
        agents.sites[site].remove(id, &mut agents.numbers);
        agents.poses.remove(id);
        agents.intake.set(id, None, agents.now);
        agents.outbox.cancel_searches(id);
        self.pass_requests(self.agents.now);
    }

    /// Gives an agent an order in place of any that it has, or with `None` stops it.
    ///
    /// It is safe to call on every tick: the agent walks its old route until the new one is found.
    pub fn set_order(&mut self, id: AgentId, order: Option<Order>) {
        if order.is_some() || self.agents.records.get(id).is_some_and(|it| it.agent.has_order()) {
            // Orders are taken in the order of giving, after all other inputs.
            self.orders += 1;
            let agent = self.agents.touch(id, Some(u64::from(u32::MAX) + self.orders));
            agent.into_iter().zip([order]).for_each(|(it, order)| it.inputs.order = Some(order));
        }
    }

    /// Changes what an agent is like.
    pub fn set_settings(&mut self, id: AgentId, settings: AgentSettings) {
        if let Some(Agent { settings: old, inputs, .. }) = self.agents.touch(id, None) {
            inputs.has_new_shape |=
                (old.radius, &old.profile) != (settings.radius, &settings.profile);
            (*old, inputs.has_new_settings) = (settings, true);
        }
    }

    /// Moves an agent. It finds its way on from there, out of a wall if need be.
    pub fn set_position(&mut self, id: AgentId, position: Vec2) {
        self.agents.touch(id, None).into_iter().for_each(|it| it.inputs.position = Some(position));
    }

    /// Puts an agent on a [floor](Grid::set_floor_rows), at the same point of the world.
    pub fn set_floor(&mut self, id: AgentId, floor: i16) {
        let position = self.position(id).filter(|_| self.floor(id) != Some(floor));
        if let Some(agent) = position.and_then(|_| self.agents.touch(id, None)) {
            (agent.floor, agent.inputs.position) = (floor, agent.inputs.position.or(position));
        }
    }

    /// Says which way an agent faces while it stands. A limit on turning starts from there.
    pub fn set_heading(&mut self, id: AgentId, heading: Vec2) {
        self.agents.touch(id, None).into_iter().for_each(|it| it.inputs.heading = Some(heading));
    }

    /// [Plans](Self::plan) with so many [work units](Work), and then [steps](Self::step).
    pub fn tick(&mut self, environment: &mut dyn Environment, seconds: f32, work: u64) {
        self.plan(environment, Budget::work(work), &|| Duration::ZERO);
        self.step(environment, seconds);
    }

    /// Moves everyone on by so many seconds, which ends the tick. A time that is not between a
    /// microsecond and a billion seconds counts as none.
    pub fn step(&mut self, environment: &dyn Environment, seconds: f32) {
        self.look_about(environment);
        let tick = if (1e-6..1e9).contains(&seconds) { seconds } else { 0.0 };
        let steps = steps_in(tick).min(MOST_STEPS);
        let (agents, seconds) = (&mut self.agents, tick / steps as f32);
        agents.tick = tick;
        let sites = Vec::from_iter(agents.listed.iter().copied().filter(|_| tick > 0.0));
        for left in (0..steps).rev() {
            agents.time_left = (left + 1) as f32 * seconds;
            self.squads.step(agents, environment);
            agents.take_looks(environment);
            agents.time_left = left as f32 * seconds;
            sites.iter().for_each(|&site| agents.step_crowd(site, environment, seconds));
            agents.now.simulated += Duration::from_secs_f32(seconds);
        }
        sites.iter().for_each(|&site| agents.leave_walls(site, environment));

        agents.poses.end_tick();
        (self.events, self.changed) = (take(&mut agents.outbox.events), take(&mut agents.changed));
        self.changed.retain(|&id| {
            agents.records.get_mut(id).is_some_and(|it| take(&mut it.is_listed_as_changed))
        });
        self.pass_requests(self.agents.now);
    }
}

impl Agents {
    pub(super) fn take_looks(&mut self, environment: &dyn Environment) {
        for id in self.timers.take_due(self.now.simulated.as_secs_f64()) {
            self.with(id, environment, |life| life.look());
        }
    }

    fn step_crowd(
        &mut self,
        (key, site): (u64, SiteId),
        environment: &dyn Environment,
        seconds: f32,
    ) {
        let Ok(map) = environment.map(key) else { return };
        self.step_board(site, map.grid, environment, seconds);
        self.direct_traffic(site, map.grid, environment, seconds);
        let fork = |most, work: &(dyn Fn() + Sync)| environment.in_parallel(most, work);
        let tables = (&mut self.numbers, &mut self.poses);
        for (_, id, report) in self.sites[site].crowd.step(map, [seconds, self.tick], tables, &fork)
        {
            self.with(id, environment, |life| life.take_report(report));
        }
    }

    fn direct_traffic(
        &mut self,
        site: SiteId,
        grid: &Grid,
        environment: &dyn Environment,
        seconds: f32,
    ) {
        let (Site { crowd, traffic, .. }, now) =
            (&mut self.sites[site], self.now.simulated.as_secs_f64());
        let mut scene = Scene { crowd, numbers: &self.numbers, grid, now, seconds };
        let (signals, held_up) = (traffic.step(&mut scene), traffic.review(&scene));
        for (id, signal) in signals {
            self.with(id, environment, |life| life.take_signal(signal));
        }
        for id in held_up {
            self.with(id, environment, |life| life.rethink());
        }
    }

    fn leave_walls(&mut self, (key, site): (u64, SiteId), environment: &dyn Environment) {
        let Ok(map) = environment.map(key) else { return };
        let all = self.sites[site].crowd.len();
        let mut count = all.min((all as f32 * self.tick / WALL_CHECK) as usize + 16);
        let mut work = Work::units(WAY_OUT_UNITS);
        while !work.is_spent()
            && let Some(id) = self.sites[site].crowd.next_in_wall(map.grid, &mut count)
        {
            self.with(id, environment, |life| life.leave_wall(&mut work));
            work.charge(2);
        }
    }
}
