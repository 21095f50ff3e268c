//! What a game can read of a simulation. Reading changes nothing.

use std::time::Duration;

use glam::Vec2;

use super::agents::Site;
use super::simulation::Simulation;
use crate::agent::{AgentEvent, AgentSettings, Asker, Journey, Status};
use crate::avoid::Role;
use crate::crowd::{AgentId, Move, Mover};
use crate::geometry::Layout;
use crate::nav::Grid;
use crate::planner::RequestTotals;
use crate::route::Pathfinder;
use crate::traffic::PassageView;

/// How an agent stands with those round it, for a debug overlay.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// The key of the map that it is on.
    pub map: u64,
    /// The velocity that it would have on ordinary ground if nobody were in its way, in world space.
    pub wanted: Vec2,
    /// Whether it will move for nobody.
    pub is_holding: bool,
    /// Whether it is up against anybody.
    pub is_touching: bool,
    /// Whether it is left out of steps until somebody comes near.
    pub is_asleep: bool,
}

impl Simulation {
    /// What happened in the last tick, in order. Only the next [step](Self::step) changes this.
    pub fn events(&self) -> &[(AgentId, AgentEvent)] {
        &self.events
    }

    /// The agents whose [status](Self::status) or [journey](Self::journey) changed in the last tick.
    pub fn changed(&self) -> &[AgentId] {
        &self.changed
    }

    /// Where the last tick left an agent.
    pub fn position(&self, id: AgentId) -> Option<Vec2> {
        self.agents.poses.position(id)
    }

    /// An agent's move in the last tick, unless it stood still, and whether a link carried it.
    #[inline]
    pub fn last_move(&self, id: AgentId) -> Option<(Move, bool)> {
        self.agents.poses.last_move(id)
    }

    /// Whether any agent has a [last move](Self::last_move).
    pub fn has_anyone_moved(&self) -> bool {
        self.agents.poses.has_anyone_moved()
    }

    /// What an agent is like.
    pub fn settings(&self, id: AgentId) -> Option<&AgentSettings> {
        Some(&self.agents.records.get(id)?.agent.settings)
    }

    /// What an agent is doing. A new order shows here from the next tick on.
    pub fn status(&self, id: AgentId) -> Option<Status> {
        Some(self.agents.records.get(id)?.agent.status)
    }

    /// Where an agent is with its order.
    pub fn journey(&self, id: AgentId) -> Option<Journey> {
        let (mover, _, layout) = self.mover(id)?;
        Some(Journey::of(&self.agents.records[id].agent, mover, layout))
    }

    /// The seconds that an agent needs to reach its next stop, with nobody in its way, if it has a
    /// route there. Pass the grid that it is on. See [`Route::duration`](crate::Route::duration).
    pub fn time_left(&self, id: AgentId, grid: &Grid) -> Option<f32> {
        let ((mover, site, _), agent) = (self.mover(id)?, &self.agents.records[id].agent);
        if let Some(seconds) = self.squads.time_left(id).filter(|_| agent.is_marching()) {
            return Some(seconds);
        }
        let is_on_map = site.key.is_some();
        mover.cold.path.as_ref().filter(|it| it.is_current && is_on_map)?;
        site.crowd.time_left(
            self.agents.numbers[id] as usize,
            [agent.speed(), self.agents.tick],
            grid,
        )
    }

    /// The floor that an agent is on. It changes as the agent enters a link that leads to another.
    pub fn floor(&self, id: AgentId) -> Option<i16> {
        Some(self.agents.records.get(id)?.agent.floor)
    }

    /// How an agent stands with those round it, if it is on a map.
    pub fn inspect(&self, id: AgentId) -> Option<Inspection> {
        let (Mover { body, .. }, site, layout) = self.mover(id)?;
        let way =
            if let Role::Walking(it) = body.role { body.offset_to(it.aim) } else { Vec2::ZERO };
        Some(Inspection {
            map: site.key?,
            wanted: layout.vector_to_world(way.normalize_or_zero() * body.speed),
            is_holding: matches!(body.role, Role::Holding),
            is_touching: body.motion.contacts.anyone,
            is_asleep: !body.motion.next_choice.is_awake(),
        })
    }

    /// The passages that agents are heading for.
    pub fn passages(&self) -> impl Iterator<Item = PassageView> {
        let (sites, now) = (self.agents.sites.values(), self.agents.now.simulated.as_secs_f64());
        let ready = sites.filter_map(|site| Some((site, site.key?, site.last_ready?.layout)));
        ready.flat_map(move |(site, key, layout)| site.traffic.views(key, layout, now))
    }

    /// How many requests are waiting or being searched.
    pub fn queue_depth(&self) -> usize {
        self.planner.depth() + self.agents.intake.waiting
    }

    /// How many requests there have been, and how they ended.
    pub fn totals(&self) -> RequestTotals {
        let (mut totals, intake) = (self.planner.totals(), &self.agents.intake);
        totals.submitted += intake.waiting as u64 + intake.withdrawn;
        totals.cancelled += intake.withdrawn;
        totals
    }

    /// How long the oldest request has waited, by the clock that [`set_real_time`](Self::set_real_time) sets.
    pub fn longest_wait(&self) -> Duration {
        let waits =
            self.agents.intake.heads().map(|it| self.agents.now.real.saturating_sub(it.real));
        waits.fold(self.planner.longest_wait(), Duration::max)
    }

    /// How long an agent has waited for a route, if it is waiting for one that it needs.
    pub fn waited(&self, id: AgentId) -> Option<Duration> {
        let since = self.agents.intake.since(id);
        self.planner
            .waited(Asker::Agent(id))
            .or(since.map(|it| self.agents.now.real.saturating_sub(it.real)))
    }

    /// The same for a [request with no agent](Self::request_route).
    pub fn route_waited(&self, key: u64) -> Option<Duration> {
        self.planner.waited(Asker::Game(key))
    }

    /// The searches in flight, each with the key of its map.
    pub fn searches(&self) -> impl Iterator<Item = (u64, &Pathfinder)> {
        self.planner.searches()
    }

    fn mover(&self, id: AgentId) -> Option<(&Mover, &Site, Layout)> {
        let site = &self.agents.sites[self.agents.records.get(id)?.site];
        let layout = site.last_ready.map_or(Layout::IDENTITY, |map| map.layout);
        Some((&site.crowd[self.agents.numbers[id] as usize], site, layout))
    }
}
