//! The overlay of searches in flight.

use bevy::color::palettes::tailwind::{LIME_300, PURPLE_400};
use bevy::prelude::*;

use super::pen::{OverlayGizmos, Pen};
use crate::map::Maps;
use crate::queue::PathRequestQueue;
use crate::space::Space;

/// A flood of a big map would take longer to draw than a frame.
const MOST_TILES_A_SEARCH: usize = 30_000;

pub(super) fn draw(
    queue: Res<PathRequestQueue>,
    maps: Maps,
    space: Space,
    mut gizmos: Gizmos<OverlayGizmos>,
) {
    for (map, finder) in queue.simulation.searches() {
        let Ok((id, map)) = maps.choose_placed(Some(Entity::from_bits(map))) else { continue };
        let mut pen = Pen::new(&mut gizmos, &space, Some(id));
        for visit in finder.visits().take(MOST_TILES_A_SEARCH) {
            let (color, size) = if visit.is_closed { (PURPLE_400, 0.5) } else { (LIME_300, 0.8) };
            for (_, edge) in map.grid.topology().edges() {
                pen.on_tile(map, visit.tile, edge.map(|end| end * size), color);
            }
        }
    }
}
