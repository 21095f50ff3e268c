//! An agent's order and route in hand.

use bevy::prelude::*;
use throng::Order;

use super::target::Target;
use crate::map::Wall;
use crate::route::Route;

/// The route that an agent is walking. The plugin writes it.
#[derive(Component, Debug, Default)]
pub struct Journey {
    pub(crate) latest: throng::Journey,
    route: Option<Route>,
    wall: Option<Wall>,
    /// The order on its entity, which the simulation may not have heard of yet.
    pub(crate) given: Option<Order>,
}

impl Journey {
    /// The route that the agent is on, from where it asked for it.
    pub fn route(&self) -> Option<&Route> {
        self.route.as_ref()
    }

    /// The waypoints still ahead, in world space.
    pub fn remaining(&self) -> impl Iterator<Item = Vec2> {
        self.latest.remaining()
    }

    /// The place in its order's list of the stop that it is heading for, from 0.
    pub fn stop(&self) -> Option<usize> {
        self.latest.stop()
    }

    /// The target that it is heading for. Of several, none is chosen until it has a route.
    pub fn target(&self) -> Option<Target> {
        self.latest.target().map(Target::of)
    }

    /// The wall or door that it has stopped at, and waits for the game to remove.
    pub fn wall(&self) -> Option<Wall> {
        self.wall
    }

    /// The mouth of the door, corridor or link at which it waits for its turn, in world space.
    pub fn queue(&self) -> Option<Vec2> {
        self.latest.queue()
    }

    #[cfg(feature = "debug")]
    pub(crate) fn map(&self) -> Option<Entity> {
        self.latest.map().map(|(key, _)| Entity::from_bits(key))
    }

    pub(crate) fn update(&mut self, latest: throng::Journey, wall: Option<Wall>) {
        let route = latest.route().zip(latest.map());
        self.route = route.map(|(route, (_, &layout))| Route { in_tiles: route.clone(), layout });
        (self.latest, self.wall) = (latest, wall);
    }
}
