//! Takes route requests into the queue, and reports their answers.

use bevy::prelude::*;
use throng::{Environment, Layout, PathError, Revision};

use super::surroundings::Surroundings;
use super::unreported::Unreported;
use crate::agent::Touched;
use crate::disabled::QueryAll;
use crate::map::OnMap;
use crate::queue::PathRequestQueue;
use crate::request::{RouteFailed, RouteFound, RouteRequest};

pub(crate) fn take_requests(
    (mut touched, mut unreported): (ResMut<Touched>, ResMut<Unreported>),
    mut queue: ResMut<PathRequestQueue>,
    askers: QueryAll<(Entity, &RouteRequest, Option<&OnMap>)>,
    world: Surroundings,
    mut seen: Local<Vec<(u64, Revision, Layout)>>,
) {
    // Requests wait in tile space, which means nothing on another level.
    let placed = |key| world.map(key).map(|map| (key, map.grid.revision(), *map.layout)).ok();
    let is_replaced = |&(key, revision, layout): &(u64, Revision, Layout)| {
        placed(key).is_some_and(|now| !now.1.is_of_same_grid(revision) && now.2 != layout)
    };
    if seen.iter().any(is_replaced) {
        touched.requests.extend(askers.iter().map(|(entity, ..)| entity));
    }
    *seen = world.maps().into_iter().filter_map(placed).collect();

    for entity in std::mem::take(&mut touched.requests) {
        let submitted = askers.get(entity).map(|(_, request, on_map)| {
            request.validate()?;
            let map = on_map.map_or_else(|| world.default_map(), |it| Ok(it.0.to_bits()))?;
            let in_tiles = request.in_tiles((map, world.map(map)?), &world, &queue.simulation)?;
            queue.simulation.request_route(entity.to_bits(), map, in_tiles, request.priority())
        });
        match submitted {
            Ok(Ok(())) => continue,
            Ok(Err(PathError::NoMap)) => _ = touched.requests.insert(entity),
            Ok(Err(reason)) => unreported.answers.push((entity, Err(reason), false)),
            Err(_) => {}
        }
        queue.simulation.cancel_route(entity.to_bits());
    }
}

pub(crate) fn report_answers(mut unreported: ResMut<Unreported>, mut commands: Commands) {
    for (entity, outcome, is_superseded) in unreported.answers.drain(..) {
        commands.queue(move |world: &mut World| {
            let has_newer = is_superseded || world.resource::<Touched>().requests.contains(&entity);
            let asker =
                world.get_entity_mut(entity).ok().filter(|it| it.contains::<RouteRequest>());
            let Some(mut asker) = asker else { return };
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
