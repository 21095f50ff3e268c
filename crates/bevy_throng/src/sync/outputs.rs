//! Writes what the simulation has done to the agents' components. The game may have removed any of them.

use bevy::ecs::query::{QueryData, QueryItem};
use bevy::prelude::*;
use throng::{Layout, Simulation};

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
        // Whatever is disabled is so on purpose.
        queue.ids.get(&entity).is_some_and(|&id| {
            simulation.status(id) == Some(throng::Status::AwaitingMap)
                && simulation.settings(id).is_some_and(|it| !it.is_disabled)
                && !maps.is_any_disabled()
        })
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
            // Under a parent of no size the move is not made, and the next tick says so.
            let parent = Layout::new(plane);
            let to_own = |it| parent.map(|parent| parent.vector_to_tiles(it));
            let to_world = |it| plane.transform_point2(it);
            write_move(
                agent,
                simulation,
                ground,
                to_world,
                |it| Some(parent?.to_tiles(it)),
                to_own,
            );
        }
    }
    agents
        .p0()
        .iter_mut()
        .for_each(|agent| _ = write_move(agent, simulation, ground, |it| it, Some, Some));
}

/// The three functions take a translation to the world, and a point and a direction back.
#[inline(always)]
fn write_move(
    (mut handle, mut transform, velocity): QueryItem<Moved>,
    simulation: &Simulation,
    ground: GroundPlane,
    to_world: impl Fn(Vec2) -> Vec2,
    to_own: impl Fn(Vec2) -> Option<Vec2>,
    direction_to_own: impl Fn(Vec2) -> Option<Vec2>,
) -> Option<()> {
    let made = simulation.last_move(handle.id);
    if let Some(mut velocity) = velocity {
        velocity.set_if_neq(AgentVelocity(made.map_or(Vec2::ZERO, |(made, _)| made.velocity)));
    }
    let ((made, has_jumped), handle) = (made?, handle.bypass_change_detection());
    let before = std::mem::replace(&mut handle.position, made.position);
    if handle.marks.is_moved_by_game && !has_jumped {
        return None;
    }
    let (old, mut new) = (ground.flatten(transform.translation), to_own(made.position)?);
    if to_world(old) == before || has_jumped {
        handle.position = to_world(new);
    } else {
        // The game has moved it since this tick read its place. That move stands too.
        new = to_own(made.position + (to_world(old) - before))?;
    }
    if new != old {
        ground.put(&mut transform.translation, new);
    }
    let forward = handle.facing.filter(|_| !handle.marks.is_moved_by_game)?;
    let heading = direction_to_own(made.heading)?.try_normalize()?;
    transform.rotation = ground.turn(Quat::from_rotation_arc_2d(*forward, heading));
    Some(())
}
