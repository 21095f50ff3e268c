//! Walks agents along their routes.

use bevy::math::Affine2;
use bevy::prelude::*;
use throng::{Layout, PathError, Progress, Reach};

use super::intake::Traveller;
use super::journey::{Search, Stride};
use super::orders::Ending;
use super::{Agent, AgentPaused, AgentState, AgentVelocity, Destination, Journey, Orders};
use crate::map::{Maps, Placed};
use crate::space::Space;
use crate::{NavMap, OnMap};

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
            order.search = Search::Wanted;
        }
        order.wobble.tick();
        let map = maps.choose(Some(order.map)).map(|(_, map)| map);
        // A map that has just been replaced is not ready until the next tick.
        if map.is_ok_and(NavMap::is_pending) {
            continue;
        }
        let (serial, destination) = (order.serial, order.destination);
        let mut velocity = Vec2::ZERO;
        let ending = match (map.and_then(NavMap::placed), agent.validate_speed(), order.search) {
            (Err(reason), ..) | (_, Err(reason), _) | (.., Search::Failed(reason)) => {
                Some(Ending::Failed(reason))
            }
            _ if is_paused => None,
            (Ok(map), ..) => {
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
        let goal = order.request.goal();
        let mut position = map.layout.to_tiles(self.plane.transform_point2(self.translation));
        if let Some(walk) = &mut journey.walk {
            walk.route.layout = *map.layout;
            // Far from the origin, the way back from the world would round a slow step away.
            let left_at = walk.follower.position();
            let from = if self.translation_at(map, left_at) == Some(self.translation) {
                left_at
            } else {
                position
            };
            let progress = walk.follower.advance(
                map.grid,
                &walk.route.in_tiles,
                from,
                self.agent.speed * seconds,
            );
            if walk.follower.position() != left_at {
                position = walk.follower.position();
                let Some(translation) = self.translation_at(map, position) else {
                    return Some(Ending::Failed(PathError::InvalidPoint));
                };
                journey.stride = Some(self.stride_to(translation));
                let speed = map.layout.vector_to_world(position - from) / seconds;
                *velocity = if speed.is_finite() { speed } else { Vec2::ZERO };
            }
            let is_partial = walk.route.is_partial();
            let has_way_opened = || {
                let [here, goal] = [position, goal].map(|point| map.grid.topology().tile_at(point));
                is_partial && map.grid.can_reach(here, goal) == Reach::Yes
            };
            match progress {
                Progress::Walking if walk.is_current || order.wobble.is_active() => {}
                Progress::Walking => order.want_route(),
                Progress::Finished if walk.is_current && !has_way_opened() => {
                    return Some(Ending::Arrived { is_partial });
                }
                Progress::Finished if order.wobble.is_reached_by_walk(map.grid, position, goal) => {
                    return Some(Ending::Arrived { is_partial });
                }
                _ => {
                    journey.walk = None;
                    order.want_route();
                }
            }
        }
        let is_reached = order.wobble.is_reached(map.grid, position, goal);
        is_reached.then_some(Ending::Arrived { is_partial: false })
    }

    /// The translation for a point of tile space, unless a parent's transform cannot be undone.
    fn translation_at(&self, map: Placed, point: Vec2) -> Option<Vec2> {
        let world = map.layout.to_world(point);
        if self.plane == Affine2::IDENTITY {
            return Some(world);
        }
        Some(Layout::new(self.plane)?.to_tiles(world))
    }

    fn stride_to(&self, translation: Vec2) -> Stride {
        let heading = (translation - self.translation).try_normalize();
        let turn = |(forward, heading): (Dir2, Vec2)| Quat::from_rotation_arc_2d(*forward, heading);
        Stride {
            from: self.translation,
            translation,
            rotation: self.agent.facing.zip(heading).map(turn),
        }
    }
}

pub(crate) fn move_agents(mut agents: Query<(&mut Journey, &mut Transform), With<Destination>>) {
    for (mut journey, mut transform) in &mut agents {
        // If the game has moved the agent since it steered, the game's move stands.
        if let Some(stride) = journey.stride.take()
            && stride.from == transform.translation.xy()
        {
            transform.translation = stride.translation.extend(transform.translation.z);
            transform.rotation = stride.rotation.unwrap_or(transform.rotation);
        }
    }
}
