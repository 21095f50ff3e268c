//! Overlays of whole maps. They seldom change, so they are kept, and drawn again only after an edit.

use bevy::color::palettes::tailwind::{
    EMERALD_300, FUCHSIA_400, ORANGE_400, RED_500, SKY_400, YELLOW_300,
};
use bevy::prelude::*;
use throng::{Layout, Revision};

use super::{LINE_WIDTH, Overlay, Overlays};
use crate::NavMap;
use crate::map::Placed;

#[derive(Default)]
pub(super) struct Drawing {
    entity: Option<Entity>,
    /// Each map as it was drawn, whether its regions were behind, and how many views it had.
    of: Vec<(Revision, Layout, bool, usize)>,
}

pub(super) fn keep_drawn(
    overlay: Overlay,
    draw: fn(&mut GizmoAsset, Placed),
) -> impl FnMut(Local<Drawing>, Res<Overlays>, Query<&NavMap>, ResMut<Assets<GizmoAsset>>, Commands)
{
    move |mut drawing, overlays, maps, mut assets, mut commands| {
        let shown = || {
            maps.iter().filter(|_| overlays.is_shown(overlay)).filter_map(|map| map.placed().ok())
        };
        let now = shown()
            .map(|map| {
                (
                    map.grid.revision(),
                    *map.layout,
                    map.grid.needs_upkeep(),
                    map.grid.outlooks().count(),
                )
            })
            .collect();
        if drawing.of == now {
            return;
        }
        drawing.of = now;
        if let Some(entity) = drawing.entity.take() {
            commands.entity(entity).try_despawn();
        }
        if !drawing.of.is_empty() {
            let mut gizmo = GizmoAsset::new();
            shown().for_each(|map| draw(&mut gizmo, map));
            let line_config = GizmoLineConfig { width: LINE_WIDTH, ..default() };
            drawing.entity = Some(
                commands.spawn(Gizmo { handle: assets.add(gizmo), line_config, ..default() }).id(),
            );
        }
    }
}

fn tiles(map: Placed) -> impl Iterator<Item = IVec2> + use<> {
    let size = map.grid.size().as_ivec2();
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// A line between two points that are given from a tile's centre, in tiles.
fn line(
    gizmo: &mut GizmoAsset,
    map: Placed,
    tile: IVec2,
    ends: [Vec2; 2],
    color: impl Into<Color>,
) {
    let [from, to] = ends.map(|offset| map.centre(tile) + map.layout.vector_to_world(offset));
    gizmo.line_2d(from, to, color);
}

/// The ends of a tile's edge.
fn edge(side: IVec2) -> [Vec2; 2] {
    [side + side.perp(), side - side.perp()].map(|corner| corner.as_vec2() / 2.0)
}

pub(super) fn draw_terrain(gizmo: &mut GizmoAsset, map: Placed) {
    let Some(outlook) = map.grid.outlooks().next() else { return };
    let tile_size = map.layout.vector_to_world(Vec2::X).length();
    for tile in tiles(map) {
        let terrain = outlook.terrain_at(map.grid.topology().centre(tile));
        let cost = terrain.crossing_cost();
        match cost {
            None if let Some(toll) = terrain.toll() => {
                let label = format!("{toll:.0}");
                let size = tile_size / (label.len() as f32).max(2.0);
                // A shadow keeps it legible on pale walls.
                for (offset, color) in [(size / 12.0, Srgba::BLACK), (0.0, YELLOW_300)] {
                    gizmo.text_2d(map.centre(tile) - offset, &label, size, Vec2::ZERO, color);
                }
            }
            None => line(gizmo, map, tile, [Vec2::splat(-0.5), Vec2::splat(0.5)], RED_500),
            Some(1.0) => {}
            // A diamond that grows as the cost gets further from 1.
            Some(cost) => {
                let color = if cost > 1.0 { ORANGE_400 } else { SKY_400 };
                let size = 0.45 * (1.0 - cost.min(cost.recip())).max(0.25);
                for side in SIDES {
                    line(
                        gizmo,
                        map,
                        tile,
                        [side, side.perp()].map(|end| end.as_vec2() * size),
                        color,
                    );
                }
            }
        }
        for side in
            SIDES.into_iter().filter(|&side| cost.is_some() && !map.grid.is_open(tile + side))
        {
            line(gizmo, map, tile, edge(side), RED_500);
        }
    }
}

pub(super) fn draw_fixtures(gizmo: &mut GizmoAsset, map: Placed) {
    for (_, footprint) in map.grid.footprints() {
        let (min, size) = (footprint.min().as_vec2(), footprint.size().as_vec2());
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO];
        // A little inside, so that neighbours can be told apart.
        let inset = |corner: Vec2| map.layout.to_world(min + 0.06 + corner * (size - 0.12));
        gizmo.linestrip_2d(corners.map(inset), Color::WHITE);
    }
    let tile_size = map.layout.vector_to_world(Vec2::X).length();
    for [from, to] in map.grid.links().flat_map(|(_, link)| link.ways()) {
        gizmo
            .arrow_2d(map.centre(from), map.centre(to), FUCHSIA_400)
            .with_tip_length(0.6 * tile_size);
    }
}

pub(super) fn draw_clearance(gizmo: &mut GizmoAsset, map: Placed) {
    for outlook in map.grid.outlooks().filter(|outlook| outlook.width() > 1) {
        let color = Color::from(EMERALD_300).rotate_hue(70.0 * (outlook.width() - 2) as f32);
        // An agent of even width stands on the corners of tiles.
        let shift = Vec2::splat(if outlook.width() % 2 == 0 { 0.5 } else { 0.0 });
        let fits = |tile| {
            outlook.terrain_at(map.grid.topology().centre(tile) + shift).crossing_cost().is_some()
        };
        for tile in tiles(map).filter(|&tile| fits(tile)) {
            for side in SIDES.into_iter().filter(|&side| !fits(tile + side)) {
                line(gizmo, map, tile, edge(side).map(|end| end + shift), color);
            }
        }
    }
}

pub(super) fn draw_regions(gizmo: &mut GizmoAsset, map: Placed) {
    // Colours go by first appearance, since a region's number changes with every survey.
    let mut order = bevy::platform::collections::HashMap::<u32, u32>::default();
    for tile in tiles(map) {
        let Some(region) = map.grid.region(tile) else { continue };
        let next = order.len() as u32;
        let hue = (190.0 + *order.entry(region).or_insert(next) as f32 * 137.5) % 360.0;
        let color = Color::hsl(hue, 0.95, 0.6);
        line(gizmo, map, tile, [vec2(-0.5, 0.5), vec2(0.5, -0.5)], color.with_alpha(0.45));
        for side in SIDES.into_iter().filter(|&side| !map.grid.is_open(tile + side)) {
            line(gizmo, map, tile, edge(side), color);
        }
    }
}
