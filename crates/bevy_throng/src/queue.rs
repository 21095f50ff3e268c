//! The resource that holds the simulation. A game sees only its queue.

use std::time::Duration;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use slotmap::SecondaryMap;
use throng::{AgentId, RequestTotals, Simulation};

/// The requests that wait for a route, and the searches in flight.
///
/// A [`Destination`](crate::Destination) or a [`RouteRequest`](crate::RouteRequest) joins it when
/// inserted, and leaves it when answered or removed. Higher priority goes first, and every half
/// second of game time that a request waits raises its priority by one. Waits are reported in real time.
#[derive(Resource, Debug, Default)]
pub struct PathRequestQueue {
    pub(crate) simulation: Simulation,
    pub(crate) ids: EntityHashMap<AgentId>,
    pub(crate) entities: SecondaryMap<AgentId, Entity>,
    pub(crate) has_listed: bool,
    /// A tick that the game runs by hand, outside a frame, has the time budget to itself.
    pub(crate) is_in_frame: bool,
    pub(crate) time_this_frame: Duration,
    pub(crate) time_last_frame: Duration,
    pub(crate) work_last_tick: u64,
    /// The time and the work that this tick has spent on reading new ground, ahead of planning.
    pub(crate) reading: (Duration, u64),
}

impl PathRequestQueue {
    /// How many requests are waiting or being searched.
    pub fn depth(&self) -> usize {
        self.simulation.queue_depth()
    }

    /// How long the oldest of them has waited.
    pub fn longest_wait(&self) -> Duration {
        self.simulation.longest_wait()
    }

    /// How long an entity's order, or else its route request, has waited, if it is waiting.
    pub fn waited(&self, entity: Entity) -> Option<Duration> {
        let own = self.ids.get(&entity).and_then(|&id| self.simulation.waited(id));
        own.or_else(|| self.simulation.route_waited(entity.to_bits()))
    }

    /// How many requests there have been, and how they ended.
    pub fn totals(&self) -> RequestTotals {
        self.simulation.totals()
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
