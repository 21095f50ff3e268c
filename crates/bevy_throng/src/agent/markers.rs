//! Switches for how agents move.

use bevy::prelude::*;

/// Holds an agent still, and others go round it. It keeps its order and its route, and walks on
/// when this is removed.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::agent"]
pub struct AgentPaused;

/// Keeps an agent from making way, or stepping out of a wall, while it stands. Others go round it.
/// It still obeys orders.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::crowd"]
pub struct HoldGround;

/// Leaves an agent's `Transform` to the game, or to its physics engine.
///
/// Each tick, the plugin reads where the agent is, and writes the velocity that it wants to
/// [`AgentVelocity`](crate::AgentVelocity). Apply that after [`Move`](crate::PathfindingSystems::Move).
/// The agent arrives when it is within one tick's walk of its goal. Only a link still sets its position.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::agent::stride"]
pub struct MovedByGame;

/// Whether agents keep out of each other's way. It is on unless set. For one agent, see
/// [`Agent::without_avoidance`](crate::Agent::without_avoidance).
#[derive(Resource, Clone, Copy, Debug, Deref, DerefMut, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource)]
#[type_path = "bevy_throng::crowd"]
pub struct UseAvoidance(pub bool);
