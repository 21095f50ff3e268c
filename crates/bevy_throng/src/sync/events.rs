//! Triggers the events of a tick.

use bevy::prelude::*;
use throng::{AgentEvent, Order, PathError};

use super::mistakes::Mistakes;
use super::unreported::Unreported;
use crate::agent::{
    AgentHandle, Arrived, Crossing, Journey, Obstruction, OrderFailed, ReachedLink, ReachedStop,
    ReachedWall, SkippedStop, Stuck, Target, Touched,
};
use crate::disabled::QueryAll;
use crate::map::{Floor, Link, Maps, Walls};
use crate::order::Destination;
use crate::queue::PathRequestQueue;

pub(crate) fn report_events(
    (queue, mut unreported): (Res<PathRequestQueue>, ResMut<Unreported>),
    (maps, walls, links): (Maps, Walls, QueryAll<(), With<Link>>),
    mut mistakes: ResMut<Mistakes>,
    mut commands: Commands,
) {
    let refusals = std::mem::take(&mut unreported.refusals).into_iter();
    let refusals = refusals.map(|(it, order)| {
        (it, AgentEvent::Failed { rest: order.clone(), order, reason: PathError::NotAnAgent })
    });
    let events =
        if std::mem::take(&mut unreported.has_step) { queue.simulation.events() } else { &[] };
    let events = events.iter().filter_map(|(id, it)| Some((*queue.entities.get(*id)?, it.clone())));

    for (entity, event) in refusals.chain(events) {
        // An observer of an earlier event may have despawned it.
        let mut agent = commands.entity(entity);
        match event {
            AgentEvent::Arrived { order, target, is_partial } => {
                let arrived = Arrived { entity, target: Target::of(target), is_partial };
                agent.queue_silenced(ending(order)).queue_silenced(trigger(arrived));
            }
            AgentEvent::Failed { order, rest, reason } => {
                mistakes.note_failure(entity, reason);
                agent.queue_silenced(ending(order)).queue_silenced(report_failure(rest, reason));
            }
            AgentEvent::SkippedStop { stop, reason } => {
                agent.queue_silenced(trigger(SkippedStop { entity, stop, reason }));
            }
            AgentEvent::ReachedStop { stop, target, is_partial } => {
                agent.queue_silenced(trigger(ReachedStop {
                    entity,
                    stop,
                    target: Target::of(target),
                    is_partial,
                }));
            }
            AgentEvent::ReachedWall { map, wall } => {
                if let Some(wall) = walls.describe(wall, map, &maps) {
                    agent.queue_silenced(trigger(ReachedWall { entity, wall }));
                }
            }
            AgentEvent::ReachedLink {
                crossing: throng::Crossing { link, from, to, .. },
                is_played_by_game,
            } => {
                let link = Entity::try_from_bits(link).filter(|&link| links.contains(link));
                let crossing = Crossing { link, from, to };
                if let Some(floor) =
                    queue.ids.get(&entity).and_then(|&id| queue.simulation.floor(id))
                {
                    agent.queue_silenced(set_floor(floor));
                }
                if is_played_by_game {
                    agent.queue_silenced(hand_over(crossing));
                }
                agent.queue_silenced(trigger(ReachedLink { entity, crossing }));
            }
            AgentEvent::Stuck(obstruction) => {
                let obstruction = match obstruction {
                    throng::Obstruction::Agent(id) => Obstruction::Agent(queue.entities[id]),
                    throng::Obstruction::NoRoomAtGoal => Obstruction::NoRoomAtGoal,
                    throng::Obstruction::Crowd => Obstruction::Crowd,
                    _ => Obstruction::Other,
                };
                agent.queue_silenced(trigger(Stuck { entity, obstruction }));
            }
            _ => {}
        }
    }
}

fn trigger<'a>(event: impl Event<Trigger<'a>: Default>) -> impl EntityCommand<Out = ()> {
    move |agent: EntityWorldMut| agent.into_world_mut().trigger(event)
}

/// Removes an order that has ended. If the game has given a different one since, that one stands.
fn ending(order: Order) -> impl EntityCommand<Out = ()> {
    move |mut agent: EntityWorldMut| {
        let is_touched = agent.resource::<Touched>().orders.contains(&agent.id());
        let now = agent.get::<Destination>().map(|it| &it.order);
        if !is_touched || now == Some(&order) {
            agent.remove::<Destination>();
        } else if let Some(added) = now.and_then(|now| now.added_to(&order)) {
            agent.insert(Destination::of(added));
        }
    }
}

/// For as long as its observers run, the agent's `Journey` has the rest of the order.
fn report_failure(rest: Order, reason: PathError) -> impl EntityCommand<Out = ()> {
    move |agent: EntityWorldMut| {
        let (entity, world) = (agent.id(), agent.into_world_mut());
        let show = |world: &mut World, order| {
            let is_idle = world.get::<Destination>(entity).is_none();
            if let Some(mut journey) = world.get_mut::<Journey>(entity).filter(|_| is_idle) {
                journey.given = order;
            }
        };
        show(world, Some(rest));
        world.trigger(OrderFailed { entity, reason });
        show(world, None);
    }
}

fn set_floor(floor: i16) -> impl EntityCommand<Out = ()> {
    move |mut agent: EntityWorldMut| {
        if Floor::of(agent.get()) != floor {
            agent.insert(Floor(floor));
        }
    }
}

fn hand_over(crossing: Crossing) -> impl EntityCommand<Out = ()> {
    move |mut agent: EntityWorldMut| {
        // So the end of the crossing is seen, even if that comes before the next tick.
        agent.get_mut::<AgentHandle>().into_iter().for_each(|mut it| it.marks.is_crossing = true);
        agent.insert(crossing);
    }
}
