//! The systems that walk agents along their routes.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::Surroundings;
use super::intake::Traveller;
use super::journey::Search;
use super::orders::{Ending, Errand, News};
use super::walker::Walker;
use super::{Agent, AgentPaused, AgentState, AgentVelocity, Crossing, Journey, Orders};
use crate::map::Walls;
use crate::{Destination, NavMap, OnMap};

/// The components that the game writes on an agent.
#[derive(QueryData)]
pub(crate) struct Body {
    agent: &'static Agent,
    transform: &'static Transform,
    parent: Option<&'static ChildOf>,
    on_map: Option<&'static OnMap>,
    is_paused: Has<AgentPaused>,
    has_crossing: Has<Crossing>,
}

/// What agents have asked for and reported this tick, each with its order's serial number.
#[derive(Default)]
pub(super) struct Outbox {
    pub errands: Vec<(u64, (Entity, Errand))>,
    pub news: Vec<(u64, (Entity, News))>,
}

pub(crate) fn steer(
    mut agents: Query<(Entity, Traveller, Body), With<Destination>>,
    mut orders: ResMut<Orders>,
    around: Surroundings,
    walls: Walls,

    time: Res<Time>,
) {
    let mut outbox = Outbox::default();
    for (entity, mut traveller, body) in &mut agents {
        let (journey, agent) = (&mut *traveller.journey, body.agent);
        journey.stride = None;
        let Some(order) = &mut journey.order else { continue };
        if !agent.can_use(&order.request) || body.on_map.is_some_and(|on_map| on_map.0 != order.map)
        {
            order.search = Search::Wanted;
        }
        order.wobble.tick();
        let map = around.maps.choose(Some(order.map)).map(|(_, map)| map);
        // A map that has just been replaced is not ready until the next tick.
        if map.is_ok_and(NavMap::is_pending) {
            continue;
        }
        let serial = order.serial;
        let mut velocity = Vec2::ZERO;
        let ending = match (map.and_then(NavMap::placed), agent.validate_walk(), order.search) {
            (Err(reason), ..) | (_, Err(reason), _) | (.., Search::Failed(reason)) => {
                Some(Ending::Failed(reason))
            }
            _ if body.is_paused || body.has_crossing => None,
            (Ok(map), ..) => {
                let mut walker = Walker {
                    entity,
                    serial,
                    agent,
                    translation: body.transform.translation.xy(),
                    plane: around.space.plane_under(body.transform, body.parent),
                    map,
                    around: &around,
                    walls: &walls,

                    outbox: &mut outbox,
                };
                walker.walk(journey, time.delta_secs(), &mut velocity)
            }
        };
        if let Some((ending, order)) = ending.zip(journey.order.as_ref()) {
            outbox.news.push((serial, (entity, News::Ended(order.destination.clone(), ending))));
            traveller.halt(ending.state());
            continue;
        }
        outbox.errands.extend(journey.errands().map(|errand| (serial, (entity, errand))));
        let state = if body.is_paused { AgentState::Paused } else { journey.state() };
        traveller.state.set_if_neq(state);
        traveller.velocity.set_if_neq(AgentVelocity(velocity));
    }
    orders.errands.extend(by_serial(outbox.errands));
    orders.news.extend(by_serial(outbox.news));
}

fn by_serial<T>(mut items: Vec<(u64, T)>) -> impl Iterator<Item = T> {
    items.sort_by_key(|&(serial, _)| serial);
    items.into_iter().map(|(_, item)| item)
}

impl Journey {
    /// What it needs from the queue after this tick.
    fn errands(&mut self) -> impl Iterator<Item = Errand> + use<> {
        let Some(order) = &mut self.order else { return [None; 2].into_iter().flatten() };
        order.hope.rest = order.hope.rest.saturating_sub(1);
        order.hope.ticks = order.hope.ticks.wrapping_add(1);
        let is_hopeful = order.hope.is_roused && order.hope.rest == 0;
        if is_hopeful && order.vigil.is_some() {
            order.want_route();
        }
        let is_on_course = self.walk.as_ref().is_some_and(|walk| walk.is_current);
        let route = match order.search {
            Search::Wanted => Some(Errand::Reroute),
            Search::Answered if is_hopeful && is_on_course => Some(Errand::Improve),
            _ => None,
        };
        let next = order.destination.stop_after(order.stop);
        let is_unplanned = next.is_some() && order.ahead.as_ref().map(|ahead| ahead.stop) != next;
        [route, (is_unplanned && is_on_course).then_some(Errand::PlanAhead)].into_iter().flatten()
    }

    fn state(&self) -> AgentState {
        let Some(order) = &self.order else { return AgentState::Idle };
        match &self.walk {
            _ if self.is_crossing => AgentState::Crossing,
            _ if self.wall.is_some() => AgentState::AtWall,
            None if order.vigil.is_some() => AgentState::AwaitingOpening,
            None => AgentState::AwaitingRoute,
            Some(walk) if walk.route.is_partial() && self.remaining().next().is_none() => {
                AgentState::AwaitingOpening
            }
            Some(_) if order.is_answered() => AgentState::Walking,
            Some(_) => AgentState::Rerouting,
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
