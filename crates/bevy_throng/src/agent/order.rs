//! The order that a game gives, and the two events that end it.

use bevy::prelude::*;
use throng::{Method, PathError, Request};

use super::Orders;

/// An order to walk somewhere.
///
/// Inserting it gives the order, replacing it changes the order, and removing it stops the agent.
/// [`Arrived`] or [`OrderFailed`] removes it, so the same order given again is a new one. It is
/// safe to insert every frame: the agent walks its old route until the new one is found.
///
/// The point is pinned to the map when the order is taken, and moves with it. A point too near a
/// wall for the agent's radius is moved clear, within its tile.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(immutable, on_insert = Orders::note, on_remove = Orders::note)]
pub struct Destination(pub(super) Request);

impl Destination {
    /// An order to walk to a point of the world.
    pub fn point(target: Vec2) -> Self {
        Self(Request::new(target, target).for_agent())
    }

    /// Chooses the search.
    pub fn with_method(self, method: Method) -> Self {
        Self(self.0.with_method(method))
    }

    /// Goes ahead of lower priorities in the queue. The default is 0.
    pub fn with_priority(self, priority: i8) -> Self {
        Self(self.0.with_priority(priority))
    }

    /// Walks to the nearest reachable tile, instead of failing, if the point cannot be reached.
    pub fn or_nearest(self) -> Self {
        Self(self.0.or_nearest())
    }

    /// The point that was given.
    pub fn target(&self) -> Vec2 {
        self.0.goal()
    }
}

/// An agent has carried out its order. An observer may give it another.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Arrived {
    /// The agent.
    pub entity: Entity,
    /// Whether it stopped short, as [`Destination::or_nearest`] allows.
    pub is_partial: bool,
}

/// An agent cannot carry out its order, and has stopped. An observer may give it another.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OrderFailed {
    /// The agent.
    pub entity: Entity,
    /// Why not.
    pub reason: PathError,
}
