//! A copy of where an agent is with its order, for a game to keep.

use std::sync::Arc;

use glam::Vec2;

use super::itinerary::Itinerary;
use super::order::Order;
use super::state::{Agent, Walk};
use super::stop::Aim;
use crate::crowd::{Cursor, Mover};
use crate::geometry::Layout;
use crate::nav::Wall;
use crate::route::Route;

/// Where an agent is with its order. It stays true until the agent is next listed as
/// [changed](crate::Simulation::changed).
#[derive(Clone, Debug, Default)]
pub struct Journey {
    itinerary: Option<Itinerary>,
    path: Option<(Arc<Route>, Cursor)>,
    is_current: bool,
    wall: Option<Wall>,
    queue: Option<Vec2>,
    map: Option<u64>,
    layout: Layout,
}

impl Journey {
    pub(crate) fn of(agent: &Agent, mover: &Mover, layout: Layout) -> Self {
        let path = agent.walk().and(mover.cold.path.as_ref());
        Self {
            itinerary: agent.task().map(|task| task.itinerary.clone()),
            path: path.map(|path| (path.route.clone(), path.cursor)),
            is_current: path.is_some_and(|path| path.is_current),
            wall: if let Some(Walk::AtWall(wall)) = agent.walk() { Some(wall) } else { None },
            queue: mover.cold.signal.queues_at,
            map: agent.task().and_then(|task| task.map),
            layout,
        }
    }

    /// The key of the map that its order has been begun on, and where that map lies.
    pub fn map(&self) -> Option<(u64, &Layout)> {
        self.map.zip(Some(&self.layout))
    }

    /// The route that it is on, from where it asked for it. This is in tile space.
    pub fn route(&self) -> Option<&Arc<Route>> {
        self.path.as_ref().map(|(route, _)| route)
    }

    /// The waypoints still ahead, in world space.
    pub fn remaining(&self) -> impl Iterator<Item = Vec2> {
        let points = self.path.iter().flat_map(|(route, cursor)| cursor.remaining(route));
        points.map(|point| self.layout.to_world(point))
    }

    /// The place in its order's list of the stop that it is heading for, from 0.
    pub fn stop(&self) -> Option<usize> {
        self.itinerary.as_ref().map(|it| it.at)
    }

    /// The target that it is heading for. Of several, none is chosen until it has a route.
    pub fn target(&self) -> Option<Aim> {
        let (stop, route) =
            (self.itinerary.as_ref()?.stop(), self.route().filter(|_| self.is_current));
        Some(stop.targets[stop.chosen(route.map(Arc::as_ref))?])
    }

    /// The wall or door that it has stopped at, and waits for the game to remove.
    pub fn wall(&self) -> Option<Wall> {
        self.wall
    }

    /// The mouth of the door, corridor or link at which it waits for its turn, in world space.
    pub fn queue(&self) -> Option<Vec2> {
        self.queue.map(|mouth| self.layout.to_world(mouth))
    }

    /// What is left of the order that it was last given, to save. The stops that it has passed are
    /// left out, and points are where the map has carried them.
    pub fn rest_of(&self, order: &Order) -> Order {
        self.itinerary.as_ref().map_or_else(|| order.clone(), |it| it.rest_of(order, &self.layout))
    }
}
