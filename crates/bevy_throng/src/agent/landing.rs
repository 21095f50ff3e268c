//! Takes an agent back from the game at the far end of a link.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use throng::internal::Layout;

use super::{Journey, Orders};
use crate::map::Maps;
use crate::space::Space;

pub(crate) fn land(
    mut orders: ResMut<Orders>,
    mut journeys: Query<&mut Journey, Allow<Disabled>>,
    mut places: ParamSet<(Space, Query<&mut Transform, Allow<Disabled>>)>,
    maps: Maps,
) {
    for (entity, mut exit) in orders.landed.drain(..) {
        let Ok(mut journey) = journeys.get_mut(entity) else { continue };
        let map = maps.choose_placed(journey.map());
        if std::mem::take(&mut journey.is_crossing)
            && let Some(walk) = &mut journey.walk
        {
            walk.follower.cross(&walk.route.in_tiles);
            // The map may have moved meanwhile.
            exit = map.map_or(exit, |(_, map)| map.layout.to_world(walk.follower.position()));
        }
        let ground = *places.p0().ground;
        if let Some(plane) = places.p0().plane_holding(entity).and_then(Layout::new)
            && let Ok(mut transform) = places.p1().get_mut(entity)
        {
            ground.put(&mut transform.translation, plane.to_tiles(exit));
        }
    }
}
