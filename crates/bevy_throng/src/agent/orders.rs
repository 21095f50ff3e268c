//! What orders need from the queue, and the reporting of what has become of them.
//!
//! Lists here keep the order in which the game acted, so nothing depends on the order of entities.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::PathError;

use super::{
    AgentState, Arrived, Crossing, Mistakes, Obstruction, OrderFailed, ReachedLink, ReachedStop,
    ReachedWall, Stuck,
};
use crate::map::Wall;
use crate::order::{ChangedOrders, Destination, Target};

/// How an order ends.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ending {
    Arrived { target: Target, is_partial: bool },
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

/// Something to tell the game of an agent.
#[derive(Clone, Debug)]
pub(super) enum News {
    Stop(usize, Target),
    Wall(Wall),
    Stuck(Obstruction),
    Link { crossing: Crossing, is_played_by_game: bool },
    Ended(Destination, Ending),
}

/// Something that an order in hand needs from the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Errand {
    /// The agent has moved on to its next stop, so its requests are out of date.
    Forget,
    Reroute,
    /// Others hold it up, and a new route may help.
    Retry,
    /// The same, where they will not move.
    GoRound,
    Improve,
    PlanAhead,
}

#[derive(Resource, Default)]
pub(crate) struct Orders {
    pub(super) errands: Vec<(Entity, Errand)>,
    pub(super) news: Vec<(Entity, News)>,
    /// Agents whose crossing the game has finished playing, and where in the world it ends.
    pub(super) landed: Vec<(Entity, Vec2)>,
    pub(super) taken: u64,
    groups: u64,
}

impl Orders {
    pub(crate) fn next_group(&mut self) -> u64 {
        self.groups += 1;
        self.groups
    }

    pub(super) fn note_landing(mut world: DeferredWorld, hook: HookContext) {
        let exit = world.get::<Crossing>(hook.entity).map(|crossing| (hook.entity, crossing.to));
        if let Some(mut orders) = world.get_resource_mut::<Self>() {
            orders.landed.extend(exit);
        }
    }
}

pub(crate) fn report_news(mut orders: ResMut<Orders>, mut commands: Commands) {
    for (entity, news) in orders.news.drain(..) {
        commands.queue(move |world: &mut World| report(world, entity, news));
    }
}

fn report(world: &mut World, entity: Entity, news: News) {
    let was_touched = world.resource::<ChangedOrders>().contains(&entity);
    let Ok(mut agent) = world.get_entity_mut(entity) else { return };
    match news {
        News::Stop(stop, target) => world.trigger(ReachedStop { entity, stop, target }),
        News::Wall(wall) => world.trigger(ReachedWall { entity, wall }),
        News::Stuck(obstruction) => world.trigger(Stuck { entity, obstruction }),
        News::Link { crossing, is_played_by_game } => {
            if is_played_by_game {
                agent.insert(crossing);
            }
            world.trigger(ReachedLink { entity, crossing });
        }
        News::Ended(destination, ending) => {
            // The game may have given a different order since this one ended. That one stands.
            let now = agent.get::<Destination>();
            if !was_touched || now == Some(&destination) {
                agent.remove::<Destination>();
            } else if let Some(added) = now.and_then(|now| now.added_to(&destination)) {
                agent.insert(added);
            }
            report_ending(world, entity, ending);
        }
    }
}

fn report_ending(world: &mut World, entity: Entity, ending: Ending) {
    match ending {
        Ending::Arrived { target, is_partial } => {
            world.trigger(Arrived { entity, target, is_partial })
        }
        Ending::Failed(reason) => {
            world.resource_mut::<Mistakes>().note_failure(entity, reason);
            world.trigger(OrderFailed { entity, reason });
        }
    }
}
