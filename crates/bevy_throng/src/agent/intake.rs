//! Turns changed orders into requests in the queue.

use bevy::ecs::entity::EntityIndexSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use throng::PathError;

use super::journey::{Order, Search};
use super::orders::Ending;
use super::{Agent, AgentState, AgentVelocity, Destination, Journey, Orders};
use crate::map::Maps;
use crate::queue::Asker;
use crate::space::Space;
use crate::{OnMap, PathRequestQueue};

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
        self.journey.order = None;
        self.journey.walk = None;
        self.state.set_if_neq(state);
        self.velocity.set_if_neq(AgentVelocity::default());
    }
}

pub(crate) fn take_orders(
    mut orders: ResMut<Orders>,
    mut queue: ResMut<PathRequestQueue>,
    ordered: Query<(&Destination, Option<&Agent>, Option<&OnMap>), Allow<Disabled>>,
    mut travellers: Query<Traveller, Allow<Disabled>>,
    maps: Maps,
    space: Space,
) {
    // Agents that are already on their way go ahead of new orders. Each is taken once.
    let mut entities = EntityIndexSet::from_iter(orders.rerouted.drain(..));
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
            Ok((&destination, agent, on_map)) => {
                orders.taken += 1;
                let taken = match (agent, &mut traveller, space.position_of(entity)) {
                    (Some(agent), Some(traveller), Some(position)) => {
                        let given = Given {
                            entity,
                            serial: orders.taken,
                            destination,
                            agent,
                            on_map,
                            position,
                        };
                        given.take(&mut traveller.journey, &maps, &mut queue)
                    }
                    _ => Err(PathError::NotAnAgent),
                };
                match taken {
                    Ok(()) => {
                        orders.live.insert(entity);
                        continue;
                    }
                    Err(PathError::NoMap) => {
                        orders.changed.insert(entity);
                        Some(AgentState::AwaitingMap)
                    }
                    Err(reason) => {
                        orders.ended.push((entity, destination, Ending::Failed(reason)));
                        Some(AgentState::Failed(reason))
                    }
                }
            }
        };
        queue.planner.cancel(Asker::Agent(entity));
        orders.live.swap_remove(&entity);
        if let (Some(traveller), Some(state)) = (&mut traveller, stands) {
            traveller.halt(state);
        }
    }
}

/// An order as the game has given it.
struct Given<'a> {
    entity: Entity,
    serial: u64,
    destination: Destination,
    agent: &'a Agent,
    on_map: Option<&'a OnMap>,
    position: Vec2,
}

impl Given<'_> {
    fn take(
        self,
        journey: &mut Journey,
        maps: &Maps,
        queue: &mut PathRequestQueue,
    ) -> Result<(), PathError> {
        let Self { entity, serial, destination, agent, on_map, position } = self;
        let request = destination.0.with_radius(agent.radius);
        agent.validate_speed().and(request.validate())?;

        let held = journey.order.as_ref().filter(|order| order.destination == destination);
        let named = on_map.map(|on_map| on_map.0).or(held.map(|order| order.map));
        if held.is_some_and(|order| Some(order.map) == named && maps.choose(named).is_err()) {
            // This order has lost its map, and must not wait for another. Steering fails it.
            return Ok(());
        }
        let (map, placed) = maps.choose_placed(named)?;
        // The same order keeps its goal pinned, however the map has moved since.
        let goal = match held.filter(|order| order.map == map) {
            Some(order) => order.request.goal(),
            None => placed.layout.to_tiles(destination.target()),
        };
        let request = request.with_ends(placed.layout.to_tiles(position), goal);

        let mut wobble = Default::default();
        match &journey.order {
            Some(order) if order.matches(map, request) && order.search != Search::Wanted => {
                return Ok(());
            }
            Some(order) if order.matches(map, request) => wobble = order.wobble,
            Some(order) if order.map == map => {
                wobble = order.wobble.after_jump(goal.distance(order.request.goal()));
                if let Some(walk) = &mut journey.walk {
                    walk.is_current = false;
                }
            }
            _ => {
                queue.planner.cancel(Asker::Agent(entity));
                journey.walk = None;
            }
        }
        queue.planner.submit(Asker::Agent(entity), map, request)?;
        journey.order =
            Some(Order { serial, destination, map, request, search: Search::Queued, wobble });
        Ok(())
    }
}
