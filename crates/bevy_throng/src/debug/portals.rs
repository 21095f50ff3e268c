//! The overlay of the hierarchy's chunks and portals.

use bevy::color::palettes::tailwind::{CYAN_300, LIME_300};
use bevy::gizmos::config::ErasedGizmoConfigGroup;
use bevy::prelude::*;
use throng::PlacedGrid;

use super::pen::Pen;
use crate::map::NavMap;

pub(super) fn draw(pen: &mut Pen<ErasedGizmoConfigGroup>, _: &NavMap, map: PlacedGrid) {
    let last = map.grid.min_tile() + map.grid.size().as_ivec2() - 1;
    for chunk in map.grid.portal_chunks() {
        let [min, max] = chunk.corners.map(|corner| corner.clamp(map.grid.min_tile(), last));
        let outline = [min, min.with_x(max.x), max, max.with_x(min.x), min];
        pen.strip(outline.map(|tile| map.centre(tile)), CYAN_300.with_alpha(0.5));
        for portal in chunk.portals {
            for (_, edge) in map.grid.topology().edges() {
                pen.on_tile(map, portal, edge, LIME_300);
            }
        }
    }
}
