//! Routes without agents, through the queue.

use bevy::ecs::entity::EntityIndexSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::{PathError, Request};

use super::Route;
use crate::agent::Surroundings;
use crate::order::Scenery;
use crate::queue::Asker;
use crate::{Agent, Destination, OnMap, PathRequestQueue};

/// Asks for a route from a point of the world, for a cursor's preview or an AI's estimate.
///
/// Insert it on any entity to join the queue. The answer triggers [`RouteFound`] or [`RouteFailed`]
/// there, and removes it. Removing it cancels it. If it is replaced during its search, that
/// search's route is still reported, so a request that changes every frame gets answers.
///
/// For an answer at once, pass it to [`Pathfinder::find`](crate::Pathfinder::find) instead.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::{RouteFound, RouteRequest};
/// fn estimate(mut commands: Commands) {
///     commands
///         .spawn(RouteRequest::new(Vec2::ZERO, vec2(300.0, 80.0)))
///         .observe(|found: On<RouteFound>| info!("{} tiles away", found.route.cost()));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[component(immutable, on_insert = RouteRequests::note, on_remove = RouteRequests::note)]
pub struct RouteRequest {
    from: Vec2,
    #[entities]
    to: Destination,
    agent: Agent,
}

impl RouteRequest {
    /// A request for the best route to a point, an entity, or a [`Destination`] with all its
    /// settings. Of a list of stops, only the first is used.
    pub fn new(from: Vec2, to: impl Into<Destination>) -> Self {
        Self { from, to: to.into(), agent: Agent::default() }
    }

    /// Plans for this agent's radius and profile, instead of the default agent's.
    pub fn for_agent(self, agent: &Agent) -> Self {
        Self { agent: agent.clone(), ..self }
    }

    fn validate(&self) -> Result<(), PathError> {
        self.to.validate().and(self.agent.applied_to(Request::new(self.from, self.from)).validate())
    }

    pub(super) fn in_tiles(
        &self,
        scenery: &Scenery<impl Fn(Entity) -> Option<Vec2>>,
    ) -> Result<Request, PathError> {
        self.validate()?;
        let request = self.to.stops[0].request(scenery).with_start(scenery.pin.to_tiles(self.from));
        Ok(self.agent.applied_to(request))
    }
}

/// A [`RouteRequest`] has its route.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct RouteFound {
    /// Who asked.
    pub entity: Entity,
    /// The route.
    pub route: Route,
}

/// A [`RouteRequest`] has no route.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RouteFailed {
    /// Who asked.
    pub entity: Entity,
    /// Why not.
    pub reason: PathError,
}

struct Answered {
    entity: Entity,
    outcome: Result<Route, PathError>,
    is_superseded: bool,
}

#[derive(Resource, Default)]
pub(crate) struct RouteRequests {
    /// Entities whose request has come, gone or changed, or still waits for its map.
    changed: EntityIndexSet,
    answered: Vec<Answered>,
}

impl RouteRequests {
    fn note(mut world: DeferredWorld, hook: HookContext) {
        if let Some(mut requests) = world.get_resource_mut::<Self>() {
            requests.changed.insert(hook.entity);
        }
    }

    pub fn ask_again(&mut self, entity: Entity) {
        self.changed.insert(entity);
    }

    pub fn answer(
        &mut self,
        entity: Entity,
        outcome: Result<Route, PathError>,
        is_superseded: bool,
    ) {
        // An old route is worth showing meanwhile, but an old failure says nothing of the new request.
        if outcome.is_ok() || !is_superseded {
            self.answered.push(Answered { entity, outcome, is_superseded });
        }
    }
}

/// Requests wait in tile space, which may have moved.
#[cfg(feature = "tilemap")]
pub(crate) fn ask_again_after_rebuilds(
    mut requests: ResMut<RouteRequests>,
    rebuilds: Res<crate::map::tilemap::Rebuilds>,
    askers: Query<Entity, (With<RouteRequest>, Allow<Disabled>)>,
) {
    if rebuilds.iter().any(|rebuilt| rebuilt.before != rebuilt.after) {
        requests.changed.extend(askers);
    }
}

pub(crate) fn take_requests(
    mut requests: ResMut<RouteRequests>,
    mut queue: ResMut<PathRequestQueue>,
    askers: Query<(&RouteRequest, Option<&OnMap>), Allow<Disabled>>,
    around: Surroundings,
) {
    for entity in std::mem::take(&mut requests.changed) {
        let key = Asker::Request(entity);
        let Ok((request, on_map)) = askers.get(entity) else {
            queue.planner.cancel(key);
            continue;
        };
        let submitted = request.validate().and_then(|()| {
            let (map, placed) = around.maps.choose_placed(on_map.map(|on_map| on_map.0))?;
            queue.planner.submit(
                key,
                map,
                request.in_tiles(&around.scenery(placed, *placed.layout))?,
            )
        });
        if let Err(reason) = submitted {
            queue.planner.cancel(key);
            match reason {
                PathError::NoMap => requests.ask_again(entity),
                _ => requests.answer(entity, Err(reason), false),
            }
        }
    }
}

pub(crate) fn report_answers(mut requests: ResMut<RouteRequests>, mut commands: Commands) {
    for Answered { entity, outcome, is_superseded } in requests.answered.drain(..) {
        commands.queue(move |world: &mut World| {
            let has_newer =
                is_superseded || world.resource::<RouteRequests>().changed.contains(&entity);
            let Some(mut asker) =
                world.get_entity_mut(entity).ok().filter(|asker| asker.contains::<RouteRequest>())
            else {
                return;
            };
            if !has_newer {
                asker.remove::<RouteRequest>();
            }
            match outcome {
                Ok(route) => world.trigger(RouteFound { entity, route }),
                Err(reason) => world.trigger(RouteFailed { entity, reason }),
            }
        });
    }
}
