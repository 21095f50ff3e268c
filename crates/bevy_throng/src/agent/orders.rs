//! Which orders have changed, are being walked, or have ended, and the reporting of those ends.
//!
//! Lists here keep the order in which the game acted, so nothing depends on the order of entities.

use bevy::ecs::entity::EntityIndexSet;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::PathError;

use super::{AgentState, Arrived, Destination, OrderFailed};

/// How an order ends.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ending {
    Arrived { is_partial: bool },
    Failed(PathError),
}

impl Ending {
    pub fn state(self) -> AgentState {
        match self {
            Self::Arrived { .. } => AgentState::Arrived,
            Self::Failed(reason) => AgentState::Failed(reason),
        }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Orders {
    /// Entities whose order has come, gone or changed, or still waits for its map.
    pub(super) changed: EntityIndexSet,
    /// Agents that need a new route for the same order.
    pub(super) rerouted: Vec<Entity>,
    /// Every agent with an order in hand.
    pub(super) live: EntityIndexSet,
    pub(super) ended: Vec<(Entity, Destination, Ending)>,
    pub(super) taken: u64,
}

impl Orders {
    pub(super) fn note(mut world: DeferredWorld, hook: HookContext) {
        if let Some(mut orders) = world.get_resource_mut::<Self>() {
            orders.changed.insert(hook.entity);
        }
    }

    pub fn live(&self) -> &EntityIndexSet {
        &self.live
    }
}

pub(crate) fn report_endings(mut orders: ResMut<Orders>, mut commands: Commands) {
    for (entity, destination, ending) in orders.ended.drain(..) {
        commands.queue(move |world: &mut World| report(world, entity, destination, ending));
    }
}

fn report(world: &mut World, entity: Entity, destination: Destination, ending: Ending) {
    let was_touched = world.resource::<Orders>().changed.contains(&entity);
    let Ok(mut agent) = world.get_entity_mut(entity) else { return };
    // The game may have given a different order since this one ended. That one stands.
    if !was_touched || agent.get::<Destination>() == Some(&destination) {
        agent.remove::<Destination>();
    }
    match ending {
        Ending::Arrived { is_partial } => world.trigger(Arrived { entity, is_partial }),
        Ending::Failed(reason) => {
            warn_of_mistake(entity, reason);
            world.trigger(OrderFailed { entity, reason });
        }
    }
}

/// A game that does not observe failures should still hear of those that are bugs.
fn warn_of_mistake(entity: Entity, reason: PathError) {
    use PathError::*;
    match reason {
        NotAnAgent => warn_once!("{entity} has a Destination but no Agent: add `Agent::default()`"),
        AmbiguousMap => {
            warn_once!("there are several NavMaps: name the one for {entity} with `OnMap`")
        }
        InvalidPoint | InvalidRadius | InvalidSpeed | InvalidWeight => {
            warn_once!("the order of {entity} is refused: {reason}");
        }
        _ => {}
    }
}
