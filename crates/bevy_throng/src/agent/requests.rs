//! The requests that one agent's order puts in the queue.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::{PathError, RouteRequest as TileRequest, Work};

use super::journey::{Ahead, Order, Search, Walk, watched_by};
use super::orders::Errand;
use super::wobble::Wobble;
use super::{Agent, Journey, Surroundings};
use crate::map::{NavMap, OnMap};
use crate::order::Destination;
use crate::queue::{Asker, PathRequestQueue, Watches};
use crate::route::Route;

#[derive(SystemParam)]
pub(crate) struct Intake<'w, 's> {
    pub(super) queue: ResMut<'w, PathRequestQueue>,
    watches: ResMut<'w, Watches>,
    pub(super) around: Surroundings<'w, 's>,
}

/// An order as the game has given it.
pub(super) struct Given<'a> {
    pub entity: Entity,
    pub serial: u64,
    pub destination: &'a Destination,
    pub agent: &'a Agent,
    pub on_map: Option<&'a OnMap>,
    pub position: Vec2,
}

impl Intake<'_, '_> {
    pub(super) fn take(&mut self, given: Given, journey: &mut Journey) -> Result<(), PathError> {
        let Given { entity, serial, destination, agent, on_map, position } = given;
        let held =
            journey.order.as_ref().filter(|order| destination.carries_on(&order.destination));
        agent.validate()?;
        let speed_limit = destination.checked_speed_limit()?;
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

        (journey.cruise, journey.speed_limit) = (None, speed_limit);
        let old = journey.order.take_if(|order| !is_held || order.map != id);
        if let Some(order) = &mut journey.order {
            // The same order keeps its points pinned, however the map has moved since.
            order.destination = destination.clone();
            order.pins.resize(destination.stops.len(), *map.layout);
            // To walk out of the void as out of a wall could take it through real ones.
            let has_ground = |(_, whole): (_, &NavMap)| whole.has_tile(map.tile_at(position));
            order.needs_ground &= !self.around.maps.choose(Some(id)).is_ok_and(has_ground);
            if order.needs_ground {
                self.queue.forget_agent(entity);
                journey.walk = None;
            } else if order.search == Search::Wanted {
                let request =
                    self.around.request(order.stop(), map, order.pins[order.stop], agent, start);
                journey
                    .walk
                    .iter_mut()
                    .for_each(|walk| walk.is_current &= ends_alike(&order.request, &request));
                let asked = order.jam.applied_to(request.clone().alone());
                self.queue.planner.submit(Asker::Agent(entity), id, asked)?;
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
            needs_ground: false,
            ahead: None,
            jam: default(),
        }));
        Ok(())
    }

    /// Asks for a route that the agent can do without. If that is refused, nothing comes of it.
    pub(super) fn run(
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
            let asked = order.jam.applied_to(request.clone().alone().in_spare_time());
            self.queue.planner.submit(Asker::Agent(entity), id, asked).ok()?;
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
fn ends_alike(a: &TileRequest, b: &TileRequest) -> bool {
    (a.goal(), a.radius(), a.profile()) == (b.goal(), b.radius(), b.profile())
}
