//! Converts zones that release 0.1 saved, whose tiles count from the corner of what was loaded.

use bevy::prelude::*;

use super::{Maps, OnMap, Zone};
use crate::disabled::QueryAll;

/// Does so as soon as a zone's map has tilemaps, which is before any order can use the zone.
pub(crate) fn convert_old_zones(
    mut zones: QueryAll<(Entity, &mut Zone, Option<&OnMap>)>,
    maps: Maps,
) {
    for (entity, mut zone, on_map) in zones.iter_mut().filter(|it| it.1.counts_from_corner()) {
        let corner = match maps.choose(on_map.map(|it| it.0)) {
            Ok((_, map)) => map.corner(),
            Err(_) if on_map.is_some() => None,
            // It could be for any of them, which does not matter if they agree.
            Err(_) => {
                let corners = Option::<Vec<_>>::from_iter(maps.all().map(|map| map.corner()));
                let corners = corners.unwrap_or_default();
                let agree = corners.iter().all(|it| *it == corners[0]);
                if !agree {
                    warn_once!("name the NavMap for the saved Zone on {entity} with `OnMap`");
                }
                corners.first().copied().filter(|_| agree)
            }
        };
        if let Some(corner) = corner {
            **zone = zone.moved_by(corner);
        }
    }
}
