//! The move that steering chose, and the system that makes it.

use bevy::prelude::*;

#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct NextMove(pub Option<Stride>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    pub from: Vec2,
    pub translation: Vec2,
    pub rotation: Option<Quat>,
}

pub(crate) fn move_agents(mut agents: Query<(&mut NextMove, &mut Transform), Changed<NextMove>>) {
    for (mut next, mut transform) in &mut agents {
        // If the game has moved the agent since it steered, the game's move stands.
        if let Some(stride) = next.0.take()
            && stride.from == transform.translation.xy()
        {
            transform.translation = stride.translation.extend(transform.translation.z);
            transform.rotation = stride.rotation.unwrap_or(transform.rotation);
        }
    }
}
