//! The queue in which requests wait, and the watch over the routes that come out of it.

use std::time::Duration;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use throng::RequestTotals;
use throng::internal::{Alert, Planner, Watch};

/// An entity can have an order and a route request at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Asker {
    Agent(Entity),
    /// The leg of an agent's list after the one that it is walking.
    NextStop(Entity),
    Request(Entity),
}

/// The requests that wait for a route, and the searches in flight.
///
/// A [`Destination`](crate::Destination) or a [`RouteRequest`](crate::RouteRequest) joins it when
/// inserted, and leaves it when answered or removed. Higher priority goes first, and every 30 ticks
/// of waiting raises a request's priority by one. Waits are in real time.
#[derive(Resource, Debug, Default)]
pub struct PathRequestQueue {
    pub(crate) planner: Planner<Asker, Entity>,
    pub(crate) time_this_frame: Duration,
    pub(crate) time_last_frame: Duration,
    pub(crate) work_last_tick: u64,
}

impl PathRequestQueue {
    pub(crate) fn forget_agent(&mut self, agent: Entity) {
        self.planner.cancel(Asker::Agent(agent));
        self.planner.cancel(Asker::NextStop(agent));
    }

    /// How many requests are waiting or being searched.
    pub fn depth(&self) -> usize {
        self.planner.depth()
    }

    /// How long the oldest of them has waited.
    pub fn longest_wait(&self) -> Duration {
        self.planner.longest_wait()
    }

    /// How long an entity's order, or else its route request, has waited, if it is waiting.
    pub fn waited(&self, entity: Entity) -> Option<Duration> {
        self.planner
            .waited(Asker::Agent(entity))
            .or_else(|| self.planner.waited(Asker::Request(entity)))
    }

    /// How many requests there have been, and how they ended.
    pub fn totals(&self) -> RequestTotals {
        self.planner.totals()
    }

    /// The wall time that planning took in the previous frame.
    pub fn planning_time(&self) -> Duration {
        self.time_last_frame
    }

    /// The work units that planning spent in the latest tick.
    pub fn planning_work(&self) -> u64 {
        self.work_last_tick
    }
}

/// The watch over each map's routes.
#[derive(Resource, Default)]
pub(crate) struct Watches {
    pub watches: EntityHashMap<Watch<Entity>>,
    pub alerts: Vec<Alert<Entity>>,
    /// Whose turn it is. Each map has two chores.
    pub turn: usize,
}

impl Watches {
    pub fn of(&mut self, map: Entity) -> &mut Watch<Entity> {
        self.watches.entry(map).or_default()
    }
}
