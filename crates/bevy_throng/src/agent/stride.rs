//! The move that steering chose, and the system that makes it.

use bevy::prelude::*;

use crate::space::GroundPlane;

/// Leaves an agent's `Transform` to the game, or to its physics engine.
///
/// Each tick, the plugin reads where the agent is, and writes the velocity that it wants to
/// [`AgentVelocity`](crate::AgentVelocity). Apply that after [`Move`](crate::PathfindingSystems::Move).
/// The agent arrives when it is within one tick's walk of its goal. Only a link still sets its position.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct MovedByGame;

#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct NextMove(pub Option<Stride>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    pub(super) from: Vec2,
    pub(super) translation: Vec2,
    pub(super) rotation: Option<Quat>,
    pub(super) crosses_link: bool,
}

impl Stride {
    #[inline]
    pub fn new(from: Vec2, translation: Vec2) -> Self {
        Self { from, translation, rotation: None, crosses_link: false }
    }
}

pub(crate) fn move_agents(
    mut agents: Query<(&mut NextMove, &mut Transform, Has<MovedByGame>), Changed<NextMove>>,
    ground: Res<GroundPlane>,
) {
    for (mut next, mut transform, is_moved_by_game) in &mut agents {
        // If the game has moved the agent since it steered, the game's move stands.
        if let Some(stride) = next.0.take()
            && stride.from == ground.flatten(transform.translation)
            && (!is_moved_by_game || stride.crosses_link)
        {
            ground.put(&mut transform.translation, stride.translation);
            if let Some(rotation) = stride.rotation.filter(|_| !is_moved_by_game) {
                transform.rotation = ground.turn(rotation);
            }
        }
    }
}
