//! Takes route requests into the queue, and reports their answers.

use bevy::prelude::*;
use throng::{Environment, PathError};

use super::surroundings::Surroundings;
use super::unreported::Unreported;
use crate::agent::Touched;
use crate::disabled::QueryAll;
use crate::map::OnMap;
use crate::queue::PathRequestQueue;
use crate::request::{RouteFailed, RouteFound, RouteRequest};

/// Requests wait in tile space, which may have moved.
#[cfg(feature = "tilemap")]
pub(crate) fn ask_again_after_rebuilds(
    mut touched: ResMut<Touched>,
    rebuilds: Res<crate::map::tilemap::Rebuilds>,
    askers: QueryAll<Entity, With<RouteRequest>>,
) {
    if rebuilds.iter().any(|rebuilt| rebuilt.before != rebuilt.after) {
        touched.requests.extend(askers.iter());
    }
}

pub(crate) fn take_requests(
    (mut touched, mut unreported): (ResMut<Touched>, ResMut<Unreported>),
    mut queue: ResMut<PathRequestQueue>,
    askers: QueryAll<(&RouteRequest, Option<&OnMap>)>,
    world: Surroundings,
) {
    for entity in std::mem::take(&mut touched.requests) {
        let submitted = askers.get(entity).map(|(request, on_map)| {
            request.validate()?;
            let map = on_map.map_or_else(|| world.default_map(), |it| Ok(it.0.to_bits()))?;
            let in_tiles = request.in_tiles(world.map(map)?, &world)?;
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
