//! The system that walks agents along their routes.

use std::sync::{Mutex, PoisonError};

use bevy::ecs::query::{QueryData, QueryItem};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::Target;

use super::intake::{Traveller, TravellerItem};
use super::journey::Search;
use super::orders::{Ending, Errand, News};
use super::walker::Walker;
use super::{
    Agent, AgentPaused, AgentState, AgentVelocity, Crossing, Journey, MovedByGame, NextMove,
    Orders, Surroundings,
};
use crate::crowd::{Crowds, Gatherings, Presence, Seat};
use crate::map::{NavMap, OnMap, Walls};
use crate::order::Destination;
use crate::threads::UseThreads;

/// Fewer agents than this are steered before another thread could wake.
const WORTH_THREADS: usize = 1000;

/// The components that the game writes on an agent.
#[derive(QueryData)]
pub(crate) struct Body {
    agent: Ref<'static, Agent>,
    transform: &'static Transform,
    parent: Option<&'static ChildOf>,
    on_map: Option<&'static OnMap>,
    is_paused: Has<AgentPaused>,
    has_crossing: Has<Crossing>,
    is_moved_by_game: Has<MovedByGame>,
}

/// What agents have asked for and reported this tick, each with its order's serial number.
#[derive(Default)]
pub(super) struct Outbox {
    pub errands: Vec<(u64, (Entity, Errand))>,
    pub news: Vec<(u64, (Entity, News))>,
    /// Those who now stand at a goal, with its map, its party and what they must stay in range of.
    pub settled: Vec<(Entity, Entity, u32, Option<Target>)>,
}

impl Outbox {
    fn hand_in(mut self, shared: &Mutex<Self>) {
        if self.errands.len() + self.news.len() + self.settled.len() > 0 {
            let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
            shared.errands.append(&mut self.errands);
            shared.news.append(&mut self.news);
            shared.settled.append(&mut self.settled);
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Scene<'w, 's> {
    around: Surroundings<'w, 's>,
    walls: Walls<'w>,
    crowds: Res<'w, Crowds>,
    time: Res<'w, Time>,
}

type Steered<'a> = (Entity, Traveller, Body, &'a mut Presence, &'a mut Seat, &'a mut NextMove);

pub(crate) fn steer(
    mut agents: Query<Steered, With<Destination>>,
    (mut orders, mut gatherings): (ResMut<Orders>, ResMut<Gatherings>),
    scene: Scene,
    threads: Res<UseThreads>,
) {
    let (shared, standing) = (Mutex::default(), &*gatherings);
    let ground = *scene.around.space.ground;
    let only = scene.around.maps.choose(None).ok();
    let steer = |item: QueryItem<Steered>| {
        let (entity, mut traveller, body, mut presence, mut seat, mut next) = item;
        let Some(id) = traveller.journey.map() else { return };
        let map = only
            .filter(|(only, _)| *only == id)
            .map_or_else(|| scene.around.maps.choose(Some(id)), Ok);
        // A map that has just been replaced is not ready until the next tick, nor one with no tilemap.
        if map.is_ok_and(|(_, map)| map.is_pending()) && body.on_map.is_none_or(|it| it.0 == id) {
            traveller.journey.cruise = None;
            traveller.state.set_if_neq(AgentState::AwaitingMap);
            traveller.velocity.set_if_neq(default());
            return;
        }
        let walker = map.and_then(|(_, map)| NavMap::placed(map)).map(|map| Walker {
            entity,
            serial: 0,
            agent: &body.agent,
            is_moved_by_game: body.is_moved_by_game,
            translation: ground.flatten(body.transform.translation),
            plane: scene.around.space.plane_under(body.transform, body.parent),
            map,
            around: &scene.around,
            walls: &scene.walls,
            crowds: &scene.crowds,
            gatherings: standing,
            presence: presence.bypass_change_detection(),
            seat: seat.bypass_change_detection(),
            next: &mut next,
            outbox: Outbox::default(),
        });
        steer_one(entity, walker, &mut traveller, &body, scene.time.delta_secs(), &shared);
    };
    match threads.pool().filter(|_| agents.count() >= WORTH_THREADS) {
        Some(_) => agents.par_iter_mut().for_each(steer),
        None => agents.iter_mut().for_each(steer),
    }

    let outbox = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
    orders.errands.extend(by_serial(outbox.errands));
    orders.news.extend(by_serial(outbox.news));
    for (entity, map, party, target) in outbox.settled {
        if let Ok((.., mut presence, _, _)) = agents.get_mut(entity) {
            presence.post = Some(Box::new(gatherings.join(map, party, target)));
        }
    }
}

#[inline]
fn steer_one(
    entity: Entity,
    mut walker: Result<Walker, throng::PathError>,
    traveller: &mut TravellerItem,
    body: &BodyItem,
    seconds: f32,
    shared: &Mutex<Outbox>,
) {
    let is_held = body.is_paused || body.has_crossing;
    let has_changed_map = body.on_map.is_some_and(|it| Some(it.0) != traveller.journey.map());
    let is_routine =
        !(is_held || has_changed_map || traveller.journey.is_changed() || body.agent.is_changed());
    if let (true, Ok(walker)) = (is_routine, &mut walker)
        && !walker.crowds.have_maps_moved()
        && let Some(velocity) = walker.cruise(traveller.journey.bypass_change_detection(), seconds)
    {
        traveller.velocity.set_if_neq(velocity);
        return;
    }

    let journey = &mut *traveller.journey;
    let cruised = journey.cruise.take().map_or(0, |cruise| cruise.ticks);
    let Some(order) = &mut journey.order else { return };
    if !body.agent.can_use(&order.request) || has_changed_map {
        order.search = Search::Wanted;
    }
    order.wobble.tick();
    order.hope.rest = order.hope.rest.saturating_sub(cruised);
    let (serial, mut velocity, mut outbox) =
        (order.serial, AgentVelocity::default(), Outbox::default());
    let ending = match (walker, body.agent.validate_walk(), order.search) {
        // Whatever has become of the map that it has left is no concern of its order.
        _ if has_changed_map => None,
        (Err(reason), ..) | (_, Err(reason), _) | (.., Search::Failed(reason)) => {
            Some(Ending::Failed(reason))
        }
        _ if is_held => None,
        (Ok(mut walker), ..) => {
            walker.serial = serial;
            let ending = walker.walk(journey, seconds, &mut velocity);
            outbox = walker.outbox;
            ending
        }
    };
    if let Some((ending, order)) = ending.zip(journey.order.as_ref()) {
        outbox.news.push((serial, (entity, News::Ended(order.destination.clone(), ending))));
        traveller.halt(ending.state());
    } else {
        outbox.errands.extend(journey.errands().map(|errand| (serial, (entity, errand))));
        let state = if body.is_paused { AgentState::Paused } else { journey.state() };
        if matches!(state, AgentState::Walking | AgentState::AwaitingRoute)
            && outbox.errands.is_empty()
        {
            journey.start_cruise();
        }
        traveller.state.set_if_neq(state);
        traveller.velocity.set_if_neq(velocity);
    }
    outbox.hand_in(shared);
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
        self.goes_on = next.is_some();
        let is_unplanned = next.is_some() && order.ahead.as_ref().map(|ahead| ahead.stop) != next;
        [route, (is_unplanned && is_on_course).then_some(Errand::PlanAhead)].into_iter().flatten()
    }

    fn state(&self) -> AgentState {
        let Some(order) = &self.order else { return AgentState::Idle };
        match &self.walk {
            _ if self.is_crossing => AgentState::Crossing,
            _ if self.wall.is_some() => AgentState::AtWall,
            None if order.needs_ground => AgentState::AwaitingMap,
            None if order.vigil.is_some() => AgentState::AwaitingOpening,
            None => AgentState::AwaitingRoute,
            Some(walk) if walk.route.is_partial() && self.remaining().next().is_none() => {
                AgentState::AwaitingOpening
            }
            Some(_) if order.jam.stuck_at.is_some() => AgentState::Stuck,
            Some(_) if order.is_answered() => AgentState::Walking,
            Some(_) => AgentState::Rerouting,
        }
    }
}
