//! The part of a tick that the budget limits: taking requests in, searching, and upkeep.

use std::task::Poll;
use std::time::Duration;

use glam::Vec2;

use super::agents::Agents;
use super::simulation::{RouteAnswer, Simulation};
use crate::agent::{Asker, Environment, PlanRequest};
use crate::error::PathError;
use crate::nav::Grid;
use crate::planner::{Answer, Budget, Host, Moment, Scheduling};
use crate::search::RouteRequest;
use crate::work::Work;

/// So many agents a tick hand in their requests outside the budget, so that a few never wait for it.
const FREE_REQUESTS: u32 = 64;

/// Making and filing one agent's request.
const ADMIT_UNITS: u32 = 8;

impl Simulation {
    /// Acts on what has been set since the last tick, so that old orders end and a few new ones join
    /// the queue. Planning does this first, so call it only to keep its time out of the budget.
    pub fn take_inputs(&mut self, environment: &mut dyn Environment) {
        self.look_about(environment);
        while self.admitted < FREE_REQUESTS && self.admit(environment, true, &mut Work::units(1024))
        {
            self.admitted += 1;
        }
    }

    /// Searches for routes, and returns the work units spent. Searches that run out of budget pause.
    ///
    /// `elapsed` is the time since this call began, and is read only under a time limit. A backlog
    /// of orders takes at most half of the budget to join the queue. The upkeep of maps gets a
    /// quarter of the rest, and whatever the searches leave.
    pub fn plan(
        &mut self,
        environment: &mut dyn Environment,
        budget: Budget,
        elapsed: &dyn Fn() -> Duration,
    ) -> u64 {
        self.take_inputs(environment);
        self.admitted = 0;
        let mut spent = budget.half().spend(elapsed, |work| {
            while !work.is_spent() && self.admit(environment, false, work) {}
        });
        self.planner.now = self.agents.now;
        let mut host = PlannerHost {
            agents: &mut self.agents,
            environment,
            answers: &mut self.answers,
            chore: &mut self.chore,
            elapsed,
        };
        spent += self.planner.run(&mut host, budget.after(spent));
        self.pass_requests(self.agents.now);

        // This comes last and is not counted, so that no query changes what the agents get.
        budget.after(spent).spend(elapsed, |work| {
            for &(key, _) in &self.agents.listed {
                if environment.map(key).is_ok_and(|map| map.grid.needs_query_upkeep()) {
                    environment.grid_mut(key).into_iter().for_each(|grid| grid.query_upkeep(work));
                }
            }
        });
        spent
    }

    /// Queues a request with no agent, under a key of the game's choosing, unless it is invalid.
    ///
    /// It replaces a waiting request of the same key, and keeps that one's place. If that one's
    /// search has begun, it finishes first and is [answered](Self::take_answers) too.
    pub fn request_route(
        &mut self,
        key: u64,
        map: u64,
        request: RouteRequest,
        priority: i8,
    ) -> Result<(), PathError> {
        request.validate()?;
        let scheduling = Scheduling { priority, ..Scheduling::default() };
        self.planner.submit(Asker::Game(key), map, request, scheduling, self.agents.now);
        Ok(())
    }

    /// Drops the requests that have this key. Returns whether there were any.
    pub fn cancel_route(&mut self, key: u64) -> bool {
        self.planner.cancel(Asker::Game(key))
    }

    /// The answers to [requests with no agent](Self::request_route), since they were last taken.
    pub fn take_answers(&mut self) -> Vec<RouteAnswer> {
        std::mem::take(&mut self.answers)
    }

    /// Sets the clock by which waits are reported. It has no effect on planning.
    pub fn set_real_time(&mut self, now: Duration) {
        (self.agents.now.real, self.planner.now.real) = (now, now);
    }

    /// Has the agents take their inputs, and the planner hear of what that comes to.
    pub(super) fn look_about(&mut self, environment: &dyn Environment) {
        self.agents.take_inputs(environment);
        self.pass_requests(self.agents.now);
        for (key, old) in self.agents.moved_origins.drain(..) {
            if let Ok(map) = environment.map(key) {
                self.planner.follow_origin(key, old, map.grid);
            }
        }
    }

    /// Has the next agent hand in its requests, and returns whether more can follow.
    fn admit(
        &mut self,
        environment: &mut dyn Environment,
        takes_spare: bool,
        work: &mut Work,
    ) -> bool {
        let Some((id, since)) = self.agents.intake.pop(takes_spare) else { return false };
        work.charge(ADMIT_UNITS);
        let missing = self.agents.life(id, environment).and_then(|life| life.missing_view());
        let is_ready = missing.is_none_or(|(map, class)| {
            environment.grid_mut(map).is_none_or(|grid| grid.prepare(&class, work) != Poll::Pending)
        });
        self.agents.with(id, environment, |life| is_ready.then(|| life.ask_planner(work)));
        let has_asked = self.pass_requests(since);
        // It has been counted as a request only if it has waited through a tick.
        self.agents.intake.withdrawn +=
            u64::from(!has_asked && since.simulated < self.agents.now.simulated);
        is_ready
    }

    /// Hands the planner what agents have left for it, and returns whether that was any request.
    pub(super) fn pass_requests(&mut self, since: Moment) -> bool {
        let mut has_asked = false;
        for request in self.agents.outbox.requests.drain(..) {
            match request {
                PlanRequest::Submit { asker, map, request, scheduling } => {
                    self.planner.submit(asker, map, request, scheduling, since);
                    has_asked = true;
                }
                PlanRequest::Cancel(asker) => _ = self.planner.cancel(asker),
            }
        }
        has_asked
    }
}

/// Lends the maps and the agents to the planner.
struct PlannerHost<'a> {
    agents: &'a mut Agents,
    environment: &'a mut dyn Environment,
    answers: &'a mut Vec<RouteAnswer>,
    chore: &'a mut usize,
    elapsed: &'a dyn Fn() -> Duration,
}

impl Host<Asker, u64> for PlannerHost<'_> {
    fn grid(&self, map: u64) -> Option<&Grid> {
        self.environment.map(map).ok().map(|map| map.grid)
    }

    fn grid_mut(&mut self, map: u64) -> Option<&mut Grid> {
        self.grid(map)?;
        self.environment.grid_mut(map)
    }

    fn deliver(&mut self, answer: Answer<Asker, u64>, work: &mut Work) {
        match answer.key {
            Asker::Agent(id) | Asker::NextLeg(id) => {
                self.agents.with(id, self.environment, |life| life.take_answer(answer, work));
            }
            Asker::Game(key) => {
                let Answer { map, outcome, is_superseded, .. } = answer;
                self.answers.push(RouteAnswer { key, map, outcome, is_superseded });
            }
        }
    }

    /// Each map has two chores: its views, and matching its edits to its routes.
    fn upkeep(&mut self, is_spare: bool, work: &mut Work) {
        let (agents, mut alerts) = (&mut *self.agents, Vec::new());
        let chores = 2 * agents.listed.len();
        // Each call starts with the next chore, so that a busy one cannot starve the others.
        for _ in 0..chores {
            *self.chore = (*self.chore + 1) % chores;
            let (key, site) = agents.listed[*self.chore / 2];
            let Ok(map) = self.environment.map(key) else { continue };
            if *self.chore % 2 == 1 {
                agents.sites[site].watch.upkeep(map.grid, is_spare, work, &mut alerts);
            } else if map.grid.needs_simulation_upkeep() {
                self.environment
                    .grid_mut(key)
                    .into_iter()
                    .for_each(|it| it.simulation_upkeep(work));
            }
            for alert in alerts.drain(..) {
                agents.with(alert.owner, self.environment, |life| life.take_alert(alert));
            }
            if work.is_spent() {
                return;
            }
        }
    }

    fn elapsed(&self) -> Duration {
        (self.elapsed)()
    }

    fn position(&self, key: Asker) -> Option<Vec2> {
        let Asker::Agent(id) = key else { return None };
        let site = &self.agents.sites[self.agents.records.get(id)?.site];
        Some(site.crowd[self.agents.numbers[id] as usize].start(self.grid(site.key?)?))
    }

    fn in_parallel(&self, most: usize, work: &(dyn Fn() + Sync)) {
        self.environment.in_parallel(most, work);
    }
}
