//! What the plugin writes on an agent.

use bevy::prelude::*;
use throng::{PathError, Status};

/// What an agent is doing. The plugin writes it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::agent"]
#[non_exhaustive]
// A binary scene saves a variant by its number, so new ones go last.
pub enum AgentState {
    /// It has had no order, or its order was withdrawn.
    #[default]
    Idle,
    /// It has an order, but its map is not ready, or is disabled.
    AwaitingMap,
    /// It stands while its request is in the queue.
    AwaitingRoute,
    /// There is no way, and its order says to keep trying.
    AwaitingOpening,
    /// It is on its way.
    Walking,
    /// It walks an old route while a new one is sought.
    Rerouting,
    /// It is getting no nearer: see [`Stuck`](crate::Stuck).
    Stuck,
    /// It waits for the game to remove a wall or open a door: see [`Journey::wall`](crate::Journey::wall).
    AtWall,
    /// The game is playing its [`Crossing`](crate::Crossing) of a link.
    Crossing,
    /// It has an order, and [`AgentPaused`](crate::AgentPaused).
    Paused,
    /// Its last order was carried out.
    Arrived,
    /// Its last order failed.
    Failed(PathError),
    /// It waits for its turn at a door, a corridor or a link: see [`Journey::queue`](crate::Journey::queue).
    Queuing,
}

/// The move that an agent made in the last tick, in world units a second. The plugin writes it.
///
/// With [`MovedByGame`](crate::MovedByGame), it is the move that the agent wants. It leaves out the jump
/// of a link, and is zero while a run condition stops the plugin.
#[derive(Component, Clone, Copy, Debug, Default, Deref, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::agent"]
pub struct AgentVelocity(pub(crate) Vec2);

impl AgentState {
    pub(crate) fn of(status: Status) -> Self {
        match status {
            Status::AwaitingMap => Self::AwaitingMap,
            Status::AwaitingRoute => Self::AwaitingRoute,
            Status::AwaitingOpening => Self::AwaitingOpening,
            Status::Walking => Self::Walking,
            Status::Rerouting => Self::Rerouting,
            Status::Queuing => Self::Queuing,
            Status::Stuck => Self::Stuck,
            Status::AtWall => Self::AtWall,
            Status::Crossing => Self::Crossing,
            Status::Paused => Self::Paused,
            Status::Arrived => Self::Arrived,
            Status::Failed(reason) => Self::Failed(reason),
            _ => Self::Idle,
        }
    }
}
