//! Walks agents along their routes.

use bevy::math::Affine2;
use bevy::prelude::*;
use throng::{PathError, Progress};

use super::intake::Traveller;
use super::journey::{Search, Stride};
use super::orders::Ending;
use super::{Agent, AgentPaused, AgentState, AgentVelocity, Destination, Journey, Orders};
use crate::OnMap;
use crate::map::{Maps, Placed};
use crate::space::Space;

/// An agent as it stands at the start of a tick.
struct Walker<'a> {
    agent: &'a Agent,
    translation: Vec2,
    /// Takes `translation` to the world.
    plane: Affine2,
}

pub(crate) fn steer(
    mut agents: Query<
        (Entity, Traveller, &Agent, &Transform, Option<&ChildOf>, Option<&OnMap>, Has<AgentPaused>),
        With<Destination>,
    >,
    mut orders: ResMut<Orders>,
    maps: Maps,
    space: Space,
    time: Res<Time>,
) {
    let (mut rerouted, mut ended) = (Vec::new(), Vec::new());
    for (entity, mut traveller, agent, transform, parent, on_map, is_paused) in &mut agents {
        let journey = &mut *traveller.journey;
        journey.stride = None;
        let Some(order) = &mut journey.order else { continue };
        if agent.radius != order.request.radius()
            || on_map.is_some_and(|on_map| on_map.0 != order.map)
        {
            order.want_route();
        }
        let (serial, destination) = (order.serial, order.destination);
        let mut velocity = Vec2::ZERO;
        let ending =
            match (maps.choose_placed(Some(order.map)), agent.validate_speed(), order.search) {
                (Err(reason), ..) | (_, Err(reason), _) | (.., Search::Failed(reason)) => {
                    Some(Ending::Failed(reason))
                }
                _ if is_paused => None,
                (Ok((_, map)), ..) => {
                    let plane = space.plane_under(transform, parent);
                    let walker = Walker { agent, translation: transform.translation.xy(), plane };
                    walker.walk(journey, map, time.delta_secs(), &mut velocity)
                }
            };
        if let Some(ending) = ending {
            traveller.halt(ending.state());
            ended.push((serial, (entity, destination, ending)));
            continue;
        }
        let search = journey.order.as_ref().map(|order| order.search);
        if search == Some(Search::Wanted) {
            rerouted.push((serial, entity));
        }
        let state = match (&journey.walk, search) {
            _ if is_paused => AgentState::Paused,
            (None, _) => AgentState::AwaitingRoute,
            (Some(_), Some(Search::Answered)) => AgentState::Walking,
            (Some(_), _) => AgentState::Rerouting,
        };
        traveller.state.set_if_neq(state);
        traveller.velocity.set_if_neq(AgentVelocity(velocity));
    }
    orders.rerouted.extend(by_serial(rerouted));
    orders.ended.extend(by_serial(ended));
}

fn by_serial<T>(mut items: Vec<(u64, T)>) -> impl Iterator<Item = T> {
    items.sort_unstable_by_key(|&(serial, _)| serial);
    items.into_iter().map(|(_, item)| item)
}

impl Walker<'_> {
    fn walk(
        &self,
        journey: &mut Journey,
        map: Placed,
        seconds: f32,
        velocity: &mut Vec2,
    ) -> Option<Ending> {
        let order = journey.order.as_mut()?;
        let from = map.layout.to_tiles(self.plane.transform_point2(self.translation));
        let mut to = from;
        if let Some(walk) = &mut journey.walk {
            walk.route.layout = *map.layout;
            let before = walk.follower.position();
            let progress = walk.follower.advance(
                map.grid,
                &walk.route.in_tiles,
                from,
                self.agent.speed * seconds,
            );
            if walk.follower.position() != before {
                to = walk.follower.position();
                let Some(stride) = self.stride_to(map.layout.to_world(to), seconds) else {
                    return Some(Ending::Failed(PathError::InvalidPoint));
                };
                journey.stride = Some(stride);
                *velocity = Some(map.layout.vector_to_world(to - from) / seconds)
                    .filter(|v| v.is_finite())
                    .unwrap_or_default();
            }
            match progress {
                Progress::Walking if walk.is_current || order.wobble.is_active() => {}
                Progress::Walking => order.want_route(),
                Progress::Finished if walk.is_current => {
                    return Some(Ending::Arrived { is_partial: walk.route.is_partial() });
                }
                _ => {
                    journey.walk = None;
                    order.want_route();
                }
            }
        }
        order.wobble.tick();
        order
            .wobble
            .is_reached(map.grid, to, order.request.goal(), journey.walk.is_some())
            .then_some(Ending::Arrived { is_partial: false })
    }

    /// `None` if a parent's transform cannot be undone.
    fn stride_to(&self, world: Vec2, seconds: f32) -> Option<Stride> {
        let translation = match self.plane == Affine2::IDENTITY {
            true => world,
            false => throng::Layout::new(self.plane)?.to_tiles(world),
        };
        let heading = (translation - self.translation).try_normalize().filter(|_| seconds > 0.0);
        let rotation = self
            .agent
            .facing
            .zip(heading)
            .map(|(forward, heading)| Quat::from_rotation_arc_2d(*forward, heading));
        Some(Stride { translation, rotation })
    }
}

pub(crate) fn move_agents(mut agents: Query<(&mut Journey, &mut Transform), With<Destination>>) {
    for (mut journey, mut transform) in &mut agents {
        if let Some(Stride { translation, rotation }) =
            journey.bypass_change_detection().stride.take()
        {
            transform.translation = translation.extend(transform.translation.z);
            transform.rotation = rotation.unwrap_or(transform.rotation);
        }
    }
}
