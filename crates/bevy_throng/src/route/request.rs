//! Routes without agents, through the queue.

use bevy::ecs::entity::EntityIndexSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::{Layout, Method, PathError, Request};

use super::Route;
use crate::map::Maps;
use crate::queue::Asker;
use crate::{OnMap, PathRequestQueue};

/// Asks for a route between two world points, for a cursor's preview or an AI's estimate.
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
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(immutable, on_insert = RouteRequests::note, on_remove = RouteRequests::note)]
pub struct RouteRequest(Request);

impl RouteRequest {
    /// A request for the best route.
    pub fn new(from: Vec2, to: Vec2) -> Self {
        Self(Request::new(from, to))
    }

    /// Keeps the waypoints this many tiles from walls, from 0 to 0.5. The default is 0.3.
    pub fn with_radius(self, radius: f32) -> Self {
        Self(self.0.with_radius(radius))
    }

    /// Chooses the search.
    pub fn with_method(self, method: Method) -> Self {
        Self(self.0.with_method(method))
    }

    /// Goes ahead of lower priorities in the queue. The default is 0.
    pub fn with_priority(self, priority: i8) -> Self {
        Self(self.0.with_priority(priority))
    }

    /// Accepts a route to the nearest reachable tile if the goal cannot be reached.
    pub fn or_nearest(self) -> Self {
        Self(self.0.or_nearest())
    }

    pub(super) fn in_tiles(self, layout: &Layout) -> Request {
        self.0.with_ends(layout.to_tiles(self.0.start()), layout.to_tiles(self.0.goal()))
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

pub(crate) fn take_requests(
    mut requests: ResMut<RouteRequests>,
    mut queue: ResMut<PathRequestQueue>,
    askers: Query<(&RouteRequest, Option<&OnMap>), Allow<Disabled>>,
    maps: Maps,
) {
    for entity in std::mem::take(&mut requests.changed) {
        let key = Asker::Request(entity);
        let Ok((request, on_map)) = askers.get(entity) else {
            queue.planner.cancel(key);
            continue;
        };
        let submitted = request.0.validate().and_then(|()| {
            let (map, placed) = maps.choose_placed(on_map.map(|on_map| on_map.0))?;
            queue.planner.submit(key, map, request.in_tiles(placed.layout))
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
