//! The overlay of searches in flight.

use bevy::color::palettes::tailwind::{LIME_300, PURPLE_400};
use bevy::prelude::*;

use super::OverlayGizmos;
use crate::PathRequestQueue;
use crate::map::Maps;

/// A flood of a big map would take longer to draw than a frame.
const MOST_TILES_A_SEARCH: usize = 30_000;

pub(super) fn draw(queue: Res<PathRequestQueue>, maps: Maps, mut gizmos: Gizmos<OverlayGizmos>) {
    for (map, finder) in queue.planner.searches() {
        let Ok((_, map)) = maps.choose_placed(Some(map)) else { continue };
        for visit in finder.visits().take(MOST_TILES_A_SEARCH) {
            let (color, size) = if visit.is_closed { (PURPLE_400, 0.25) } else { (LIME_300, 0.4) };
            let corners = [
                vec2(1.0, 1.0),
                vec2(-1.0, 1.0),
                vec2(-1.0, -1.0),
                vec2(1.0, -1.0),
                vec2(1.0, 1.0),
            ];
            let centre = map.centre(visit.tile);
            gizmos.linestrip_2d(
                corners.map(|corner| centre + map.layout.vector_to_world(corner * size)),
                color,
            );
        }
    }
}
