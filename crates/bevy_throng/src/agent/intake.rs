//! Turns changed orders, and the needs of those in hand, into requests in the queue.

use bevy::ecs::entity::EntityIndexSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::{Layout, PathError, Request, Work};

use super::journey::{Ahead, Order, Search, Walk, watched_by};
use super::orders::{Ending, Errand, News};
use super::wobble::Wobble;
use super::{Agent, AgentState, AgentVelocity, Crossing, Journey, Orders};
use crate::map::{Maps, Placed};
use crate::order::{Scenery, Stop};
use crate::planning::Watches;
use crate::queue::Asker;
use crate::space::Space;
use crate::{Destination, Link, OnMap, PathRequestQueue, Route, Zone};

/// The components that the plugin writes on an agent.
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Traveller {
    pub(super) journey: &'static mut Journey,
    pub(super) state: &'static mut AgentState,
    pub(super) velocity: &'static mut AgentVelocity,
}

impl TravellerItem<'_, '_> {
    /// Drops the order in hand, and says why the agent stands.
    pub(super) fn halt(&mut self, state: AgentState) {
        *self.journey = Journey { stride: self.journey.stride, ..default() };
        self.state.set_if_neq(state);
        self.velocity.set_if_neq(AgentVelocity::default());
    }
}

/// What orders refer to.
#[derive(SystemParam)]
pub(crate) struct Surroundings<'w, 's> {
    pub(crate) maps: Maps<'w, 's>,
    pub(crate) space: Space<'w, 's>,
    pub(crate) zones: Query<'w, 's, &'static Zone>,
    pub(super) links: Query<'w, 's, &'static Link>,
}

impl<'w, 's> Surroundings<'w, 's> {
    pub(crate) fn scenery<'a>(
        &'a self,
        map: Placed<'a>,
        pin: Layout,
    ) -> Scenery<'a, 'w, 's, 'static, impl Fn(Entity) -> Option<Vec2>> {
        Scenery { map, pin, zones: &self.zones, locate: |entity| self.space.position_of(entity) }
    }

    fn request(
        &self,
        stop: &Stop,
        map: Placed,
        pin: Layout,
        agent: &Agent,
        start: Vec2,
    ) -> Request {
        agent.applied_to(stop.request(&self.scenery(map, pin))).with_start(start).for_agent()
    }
}

#[derive(SystemParam)]
pub(crate) struct Intake<'w, 's> {
    queue: ResMut<'w, PathRequestQueue>,
    watches: ResMut<'w, Watches>,
    around: Surroundings<'w, 's>,
}

type Ordered<'a> = (&'a Destination, Option<&'a Agent>, Option<&'a OnMap>, Has<Crossing>);

pub(crate) fn take_orders(
    mut orders: ResMut<Orders>,
    ordered: Query<Ordered, Allow<Disabled>>,
    mut travellers: Query<Traveller, Allow<Disabled>>,
    mut intake: Intake,
) {
    // Agents that are already on their way go ahead of new orders. Each is taken once.
    let mut entities = EntityIndexSet::default();
    for (entity, errand) in orders.errands.drain(..) {
        let agent = ordered.get(entity).ok().and_then(|(_, agent, ..)| agent);
        match (errand, agent.zip(travellers.get_mut(entity).ok())) {
            (Errand::Forget, _) => intake.forget(entity),
            (Errand::Reroute, _) => _ = entities.insert(entity),
            (_, Some((agent, mut traveller))) => {
                _ = intake.run(errand, entity, agent, &mut traveller.journey)
            }
            (_, None) => {}
        }
    }
    entities.extend(std::mem::take(&mut orders.changed));

    for entity in entities {
        let mut traveller = travellers.get_mut(entity).ok();

        let stands = match ordered.get(entity) {
            // An order that has ended leaves its last state showing.
            Err(_) => traveller.as_ref().and_then(|traveller| match *traveller.state {
                AgentState::Arrived | AgentState::Failed(_)
                    if traveller.journey.order.is_none() =>
                {
                    None
                }
                _ => Some(AgentState::Idle),
            }),
            Ok((_, Some(_), _, true)) => {
                orders.changed.insert(entity);
                continue;
            }
            Ok((destination, agent, on_map, _)) => {
                orders.taken += 1;
                let taken = match (agent, &mut traveller, intake.around.space.position_of(entity)) {
                    (Some(agent), Some(traveller), Some(position)) => {
                        let given = Given {
                            entity,
                            serial: orders.taken,
                            destination,
                            agent,
                            on_map,
                            position,
                        };
                        intake.take(given, &mut traveller.journey)
                    }
                    _ => Err(PathError::NotAnAgent),
                };
                match taken {
                    Ok(()) => continue,
                    Err(PathError::NoMap) => {
                        orders.changed.insert(entity);
                        Some(AgentState::AwaitingMap)
                    }
                    Err(reason) => {
                        orders.news.push((
                            entity,
                            News::Ended(destination.clone(), Ending::Failed(reason)),
                        ));
                        Some(AgentState::Failed(reason))
                    }
                }
            }
        };
        intake.forget(entity);
        if let (Some(traveller), Some(state)) = (&mut traveller, stands) {
            traveller.halt(state);
        }
    }
}

/// An order as the game has given it.
struct Given<'a> {
    entity: Entity,
    serial: u64,
    destination: &'a Destination,
    agent: &'a Agent,
    on_map: Option<&'a OnMap>,
    position: Vec2,
}

impl Intake<'_, '_> {
    fn forget(&mut self, entity: Entity) {
        self.queue.forget_agent(entity);
    }

    fn take(&mut self, given: Given, journey: &mut Journey) -> Result<(), PathError> {
        let Given { entity, serial, destination, agent, on_map, position } = given;
        let held =
            journey.order.as_ref().filter(|order| destination.carries_on(&order.destination));
        agent.validate()?;
        if held.is_none_or(|order| order.pins.len() < destination.stops.len()) {
            destination.validate()?;
        }
        let named = on_map.map(|on_map| on_map.0).or(held.map(|order| order.map));
        if held.is_some_and(|order| {
            Some(order.map) == named && self.around.maps.choose(named).is_err()
        }) {
            // This order has lost its map, and must not wait for another. Steering fails it.
            return Ok(());
        }
        let (id, map) = self.around.maps.choose_placed(named)?;
        let (start, is_held) =
            (map.layout.to_tiles(position), held.is_some_and(|order| order.map == id));

        let old = journey.order.take_if(|order| !is_held || order.map != id);
        if let Some(order) = &mut journey.order {
            // The same order keeps its points pinned, however the map has moved since.
            order.destination = destination.clone();
            order.pins.resize(destination.stops.len(), *map.layout);
            if order.search == Search::Wanted {
                let request =
                    self.around.request(order.stop(), map, order.pins[order.stop], agent, start);
                journey
                    .walk
                    .iter_mut()
                    .for_each(|walk| walk.is_current &= ends_alike(&order.request, &request));
                self.queue.planner.submit(Asker::Agent(entity), id, request.clone())?;
                (order.zones, order.request, order.search) =
                    (request.zones().to_vec(), request, Search::Queued);
            }
            return Ok(());
        }

        let stop = &destination.stops[0];
        let request = self.around.request(stop, map, *map.layout, agent, start);
        let mut wobble = Wobble::default();
        match old.filter(|old| old.map == id) {
            Some(old) => {
                if let Some((from, to)) =
                    old.request.goal().as_point().zip(request.goal().as_point())
                {
                    wobble = old.wobble.after_jump(from.distance(to));
                }
                let is_same = old.request.asks_the_same_as(&request);
                journey.walk.iter_mut().for_each(|walk| walk.is_current &= is_same);
                journey.wall.take_if(|_| !is_same && !wobble.is_active());
                self.queue.planner.cancel(Asker::NextStop(entity));
            }
            None => {
                self.queue.forget_agent(entity);
                journey.walk = None;
            }
        }
        let ready = stop.route.as_ref().filter(|route| agent.can_use(route.in_tiles.request()));
        let ready = ready.and_then(|route| {
            let (route, watch) =
                (Route { layout: *map.layout, ..route.clone() }, self.watches.of(id));
            Walk::join(route, watched_by(watch, entity), map, start, &mut Work::unlimited())
        });
        let search = match ready.filter(|walk| !walk.is_blocked) {
            Some(walk) => {
                self.queue.forget_agent(entity);
                journey.walk = Some(walk);
                Search::Answered
            }
            None => {
                self.queue.planner.submit(Asker::Agent(entity), id, request.clone())?;
                Search::Queued
            }
        };
        journey.order = Some(Box::new(Order {
            serial,
            destination: destination.clone(),
            pins: smallvec::smallvec![*map.layout; destination.stops.len()],
            stop: 0,
            map: id,
            zones: request.zones().to_vec(),
            request,
            search,
            wobble,
            hope: default(),
            vigil: None,
            has_retried: false,
            ahead: None,
        }));
        Ok(())
    }

    /// Asks for a route that the agent can do without. If that is refused, nothing comes of it.
    fn run(
        &mut self,
        errand: Errand,
        entity: Entity,
        agent: &Agent,
        journey: &mut Journey,
    ) -> Option<()> {
        let (order, walk) = (journey.order.as_mut()?, journey.walk.as_ref()?);
        let (id, map) = self.around.maps.choose_placed(Some(order.map)).ok()?;
        if errand == Errand::Improve && order.search == Search::Answered {
            let (pin, start) = (order.pins[order.stop], walk.follower.position());
            let request = self.around.request(order.stop(), map, pin, agent, start);
            self.queue
                .planner
                .submit(Asker::Agent(entity), id, request.clone().in_spare_time())
                .ok()?;
            (order.request, order.search, order.hope.is_roused) =
                (request, Search::Improving, false);
        } else if errand == Errand::PlanAhead {
            let stop = order.destination.stop_after(order.stop)?;
            order.ahead = Some(Ahead { stop, route: None, hope: default() });
            let request = self.around.request(
                &order.destination.stops[stop],
                map,
                order.pins[stop],
                agent,
                walk.end(),
            );
            self.queue.planner.submit(Asker::NextStop(entity), id, request).ok()?;
        }
        Some(())
    }
}

/// Whether the end of a route for one request would do for the other.
fn ends_alike(a: &Request, b: &Request) -> bool {
    (a.goal(), a.radius(), a.profile()) == (b.goal(), b.radius(), b.profile())
}
