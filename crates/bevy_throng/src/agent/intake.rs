//! Goes through the orders that have changed or need something, in the order that the game acted.

use bevy::ecs::entity::EntityIndexSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use throng::PathError;

use super::orders::{Ending, Errand, News};
use super::requests::{Given, Intake};
use super::{Agent, AgentState, AgentVelocity, Crossing, Journey, Mistakes, Orders};
use crate::crowd::{Crowds, Seat};
use crate::map::OnMap;
use crate::order::{ChangedOrders, Destination};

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
        *self.journey = Journey::default();
        self.state.set_if_neq(state);
        self.velocity.set_if_neq(AgentVelocity::default());
    }
}

type Ordered<'a> = (&'a Destination, Option<&'a Agent>, Option<&'a OnMap>, Has<Crossing>);

pub(crate) fn take_orders(
    (mut orders, mut changed): (ResMut<Orders>, ResMut<ChangedOrders>),
    ordered: Query<Ordered, Allow<Disabled>>,
    mut travellers: Query<Traveller, Allow<Disabled>>,
    mut intake: Intake,
    (crowds, seats): (Res<Crowds>, Query<&Seat>),
    (mut mistakes, time): (ResMut<Mistakes>, Res<Time>),
) {
    // Agents that are already on their way go ahead of new orders. Each is taken once.
    let mut entities = EntityIndexSet::default();
    for (entity, errand) in orders.errands.drain(..) {
        let agent = ordered.get(entity).ok().and_then(|(_, agent, ..)| agent);
        match (errand, agent.zip(travellers.get_mut(entity).ok())) {
            (Errand::Forget, _) => intake.queue.forget_agent(entity),
            (Errand::Reroute, _) => _ = entities.insert(entity),
            (Errand::Retry | Errand::GoRound, Some((_, mut traveller))) => {
                let Some(order) = &mut traveller.journey.order else { continue };
                if let (Errand::GoRound, Ok(seat)) = (errand, seats.get(entity)) {
                    crowds.mark_occupied(seat, order.jam.detour.get_or_insert_default());
                }
                order.want_route();
                entities.insert(entity);
            }
            (_, Some((agent, mut traveller))) => {
                _ = intake.run(errand, entity, agent, &mut traveller.journey)
            }
            (_, None) => {}
        }
    }
    entities.extend(std::mem::take(&mut **changed));

    let mut without_map = None;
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
                changed.insert(entity);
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
                        changed.insert(entity);
                        without_map = Some(entity);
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
        intake.queue.forget_agent(entity);
        if let (Some(traveller), Some(state)) = (&mut traveller, stands) {
            traveller.halt(state);
        }
    }
    mistakes.note_wait_for_map(without_map, time.delta());
}
