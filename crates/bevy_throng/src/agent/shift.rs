//! Keeps orders where they were in the world when a map gains or loses a tilemap.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use throng::internal::Layout;

use super::Journey;
use super::journey::Search;
use crate::map::tilemap::{Rebuilds, Rebuilt};

pub(crate) fn follow_rebuilds(
    rebuilds: Res<Rebuilds>,
    mut journeys: Query<&mut Journey, Allow<Disabled>>,
) {
    for &Rebuilt { map, before, after, has_shrunk, .. } in rebuilds.iter() {
        for mut journey in journeys.iter_mut().filter(|journey| journey.map() == Some(map)) {
            // Its route is in tile space, and so is of use only if that has not moved.
            journey.walk.take_if(|_| before != after);
            let Some(order) = &mut journey.order else { continue };
            (order.search, order.ahead, order.jam) = (Search::Wanted, None, default());
            order.needs_ground |= has_shrunk;
            for pin in &mut order.pins {
                let moved = pin.affine() * before.affine().inverse() * after.affine();
                *pin = Layout::new(moved).filter(|_| *pin != before).unwrap_or(after);
            }
        }
    }
}
