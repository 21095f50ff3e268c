//! Takes route requests into the queue, and reports their answers.

use bevy::ecs::entity::EntityIndexSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::PathError;

use super::RouteRequest;
use crate::agent::Surroundings;
use crate::map::OnMap;
use crate::queue::{Asker, PathRequestQueue};
use crate::route::Route;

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
    pub(super) fn note(mut world: DeferredWorld, hook: HookContext) {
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
