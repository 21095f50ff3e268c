//! Agents: what they are, what they are told, and how they walk.

mod intake;
mod journey;
mod order;
mod orders;
mod steer;
mod wobble;

use bevy::prelude::*;
use throng::{PathError, Request};

pub(crate) use self::intake::take_orders;
pub use self::journey::Journey;
pub use self::order::{Arrived, Destination, OrderFailed};
pub(crate) use self::orders::{Orders, report_endings};
pub(crate) use self::steer::{move_agents, steer};

/// Something that walks to its [`Destination`]. The fields can be changed at any time.
///
/// The plugin writes the x and y of its `Transform`, and leaves z alone. The game may move it too:
/// it then finds its way on from there, out of a wall if need be.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, AgentState, AgentVelocity, Journey)]
#[component(on_remove = Orders::note)]
#[non_exhaustive]
pub struct Agent {
    /// Tiles a second on ordinary ground. The default is 4.
    pub speed: f32,
    /// How far it keeps from walls, from 0 to 0.5 tiles. The default is 0.3.
    pub radius: f32,
    /// Which of its own axes to turn the way it walks. The default, `None`, leaves rotation alone.
    pub facing: Option<Dir2>,
}

impl Agent {
    /// Sets the speed, in tiles a second.
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets the radius, in tiles.
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Turns the agent so that `forward` points the way it walks: [`Dir2::X`] for a sprite drawn
    /// facing right.
    pub fn with_facing(self, forward: Dir2) -> Self {
        Self { facing: Some(forward), ..self }
    }

    fn validate_speed(&self) -> Result<(), PathError> {
        if (0.0..f32::INFINITY).contains(&self.speed) {
            Ok(())
        } else {
            Err(PathError::InvalidSpeed)
        }
    }
}

impl Default for Agent {
    fn default() -> Self {
        Self { speed: 4.0, radius: Request::DEFAULT_RADIUS, facing: None }
    }
}

/// Holds an agent still. It keeps its order and its route, and walks on when this is removed.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct AgentPaused;

/// What an agent is doing. The plugin writes it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AgentState {
    /// It has had no order, or its order was withdrawn.
    #[default]
    Idle,
    /// It has an order, but its map is not there yet.
    AwaitingMap,
    /// It stands while its request is in the queue.
    AwaitingRoute,
    /// It is on its way.
    Walking,
    /// It walks an old route while a new one is sought.
    Rerouting,
    /// It has an order, and [`AgentPaused`].
    Paused,
    /// Its last order was carried out.
    Arrived,
    /// Its last order failed.
    Failed(PathError),
}

/// How fast an agent is walking, in world units a second. The plugin writes it.
#[derive(Component, Clone, Copy, Debug, Default, Deref, PartialEq)]
pub struct AgentVelocity(Vec2);
