//! Writes what the simulation has done to the agents' components. The game may have removed any of them.

use bevy::ecs::query::QueryData;
use bevy::math::Affine2;
use bevy::prelude::*;
use throng::{Layout, Move};

use super::mistakes::Mistakes;
use super::unreported::Unreported;
use crate::agent::{AgentHandle, AgentState, AgentVelocity, Journey};
use crate::disabled::QueryAll;
use crate::map::{Maps, Walls};
use crate::order::Destination;
use crate::queue::PathRequestQueue;
use crate::space::{GroundPlane, Space};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Outputs {
    state: Option<&'static mut AgentState>,
    journey: Option<&'static mut Journey>,
    velocity: Option<&'static mut AgentVelocity>,
}

impl OutputsItem<'_, '_> {
    /// For an entity that is no agent.
    pub(super) fn reset(&mut self, state: AgentState) {
        self.state.iter_mut().for_each(|it| **it = state);
        self.journey.iter_mut().for_each(|it| **it = default());
        self.velocity.iter_mut().for_each(|it| **it = default());
    }
}

pub(crate) fn write_journeys(
    queue: Res<PathRequestQueue>,
    mut agents: QueryAll<(Outputs, Option<&Destination>)>,
    (maps, walls): (Maps, Walls),
    (mut mistakes, time): (ResMut<Mistakes>, Res<Time>),
) {
    let simulation = &queue.simulation;
    for &id in simulation.changed() {
        let (entity, status) = (queue.entities[id], simulation.status(id));
        let (Ok((mut outputs, destination)), Some(status), Some(latest)) =
            (agents.get_mut(entity), status, simulation.journey(id))
        else {
            continue;
        };
        let state = AgentState::of(status);
        outputs.state.iter_mut().for_each(|it| _ = it.set_if_neq(state));
        if state == AgentState::AwaitingMap && latest.map().is_none() {
            mistakes.note_wait_for_map(entity);
        }
        if let Some(mut journey) = outputs.journey {
            let wall = latest.wall().and_then(|wall| walls.describe(wall, latest.map()?.0, &maps));
            journey.update(latest, wall);
            if journey.given.is_none() {
                journey.given = destination.map(|it| it.order.clone());
            }
        }
    }
    mistakes.pass_time(time.delta(), |entity| {
        let status = queue.ids.get(&entity).and_then(|&id| simulation.status(id));
        status == Some(throng::Status::AwaitingMap)
    });
}

/// Zeroes every velocity when the plugin is stopped, so that a physics engine does not go on with it.
pub(crate) fn stand_still(
    unreported: Res<Unreported>,
    mut velocities: QueryAll<&mut AgentVelocity>,
    mut is_still: Local<bool>,
) {
    if !std::mem::replace(&mut *is_still, !unreported.has_step) && !unreported.has_step {
        velocities.iter_mut().for_each(|mut velocity| _ = velocity.set_if_neq(default()));
    }
}

type Moved<'a> = (&'a mut AgentHandle, &'a mut Transform, Option<&'a mut AgentVelocity>);

pub(crate) fn move_agents(
    (queue, unreported, ground): (Res<PathRequestQueue>, Res<Unreported>, Res<GroundPlane>),
    mut agents: ParamSet<(
        QueryAll<Moved, Without<ChildOf>>,
        QueryAll<Moved, With<ChildOf>>,
        (QueryAll<(Entity, &Transform, &ChildOf), With<AgentHandle>>, Space),
    )>,
    mut had_moves: Local<bool>,
) {
    let (ground, simulation) = (*ground, &queue.simulation);
    // After a tick with moves there are velocities to clear.
    let has_moves = simulation.has_anyone_moved();
    if !unreported.has_step || !std::mem::replace(&mut *had_moves, has_moves) && !has_moves {
        return;
    }
    // Parents may be agents too, so all are read before any is moved.
    let planes = {
        let (children, space) = agents.p2();
        let mut plane = space.planes();
        Vec::from_iter(children.iter().map(|(entity, own, parent)| (entity, plane(own, parent))))
    };
    let mut children = agents.p1();
    for (entity, plane) in planes {
        if let Ok(agent) = children.get_mut(entity) {
            let made = simulation.last_move(agent.0.id);
            write_move(agent, made, ground, Some(plane));
        }
    }
    agents.p0().iter_mut().for_each(|agent| {
        let made = simulation.last_move(agent.0.id);
        write_move(agent, made, ground, None);
    });
}

/// `plane` takes a child's translation to the world.
#[inline(always)]
fn write_move(
    (mut handle, mut transform, velocity): (
        Mut<AgentHandle>,
        Mut<Transform>,
        Option<Mut<AgentVelocity>>,
    ),
    made: Option<(Move, bool)>,
    ground: GroundPlane,
    plane: Option<Affine2>,
) {
    if let Some(mut velocity) = velocity {
        velocity.set_if_neq(AgentVelocity(made.map_or(Vec2::ZERO, |(made, _)| made.velocity)));
    }
    let Some((made, has_jumped)) = made else { return };
    let handle = handle.bypass_change_detection();
    let before = std::mem::replace(&mut handle.position, made.position);
    // If the move is not made, the next tick finds the agent somewhere else and says so.
    if handle.marks.is_moved_by_game && !has_jumped {
        return;
    }
    let Some(parent) = plane.map_or(Some(None), |plane| Layout::new(plane).map(Some)) else {
        return;
    };
    let to_world = |point| parent.map_or(point, |it| it.to_world(point));
    // What the game has moved it by since this tick read its place stands too.
    let since = to_world(ground.flatten(transform.translation)) - before;
    let is_as_read = since == Vec2::ZERO || has_jumped;
    let world = if is_as_read { made.position } else { made.position + since };
    let own = parent.map_or(world, |it| it.to_tiles(world));
    if own != ground.flatten(transform.translation) {
        ground.put(&mut transform.translation, own);
    }
    if is_as_read {
        handle.position = to_world(own);
    }
    if let Some(forward) = handle.facing.filter(|_| !handle.marks.is_moved_by_game)
        && let Some(heading) =
            parent.map_or(made.heading, |it| it.vector_to_tiles(made.heading)).try_normalize()
    {
        transform.rotation = ground.turn(Quat::from_rotation_arc_2d(*forward, heading));
    }
}
