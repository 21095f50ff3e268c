//! Overlays of whole maps. They seldom change, so they are kept, and drawn again only after an edit.

use bevy::color::palettes::tailwind::{
    EMERALD_300, FUCHSIA_400, ORANGE_400, RED_500, SKY_400, YELLOW_300,
};
use bevy::gizmos::config::ErasedGizmoConfigGroup;
use bevy::prelude::*;
use throng::{Layout, PlacedGrid, Revision, Topology};

use super::pen::{DEPTH_BIAS, LINE_WIDTH};
use super::{Overlay, Overlays};
use crate::map::NavMap;
use crate::space::Space;

type Pen<'a> = super::pen::Pen<'a, ErasedGizmoConfigGroup>;

#[derive(Default)]
pub(super) struct Drawing {
    entity: Option<Entity>,
    /// Each map as it was drawn, whether its regions were behind, and how many views it had.
    of: Vec<(Revision, Layout, bool, usize, u64)>,
}

pub(super) fn keep_drawn(
    overlay: Overlay,
    draw: fn(&mut Pen, &NavMap, PlacedGrid),
) -> impl FnMut(
    Local<Drawing>,
    Res<Overlays>,
    (Query<(Entity, &NavMap)>, Space),
    ResMut<Assets<GizmoAsset>>,
    Commands,
) {
    move |mut drawing, overlays, (maps, space), mut assets, mut commands| {
        let shown = || {
            let maps = maps.iter().filter(|_| overlays.is_shown(overlay));
            maps.filter_map(|(id, whole)| Some((id, whole, whole.placed().ok()?)))
        };
        let now = shown()
            .map(|(.., map)| {
                (
                    map.grid.revision(),
                    *map.layout,
                    map.grid.needs_upkeep(),
                    map.grid.agent_views().count(),
                    if overlay == Overlay::Portals { map.grid.portal_chunk_count() } else { 0 },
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
            for (id, whole, map) in shown() {
                draw(&mut Pen::new(&mut gizmo, &space, Some(id)), whole, map);
            }
            let line_config = GizmoLineConfig { width: LINE_WIDTH, ..default() };
            drawing.entity = Some(
                commands
                    .spawn(Gizmo { handle: assets.add(gizmo), line_config, depth_bias: DEPTH_BIAS })
                    .id(),
            );
        }
    }
}

fn tiles(whole: &NavMap, map: PlacedGrid) -> impl Iterator<Item = IVec2> {
    let (min, size) = (map.grid.min_tile(), map.grid.size().as_ivec2());
    let all = (0..size.y).flat_map(move |y| (0..size.x).map(move |x| min + ivec2(x, y)));
    all.filter(|&tile| whole.has_tile(tile))
}

/// Draws the edges of a tile where the one beyond passes a test.
fn border(pen: &mut Pen, map: PlacedGrid, tile: IVec2, color: Color, test: impl Fn(IVec2) -> bool) {
    for (_, edge) in map.grid.topology().edges().filter(|&(step, _)| test(tile + step)) {
        pen.on_tile(map, tile, edge, color);
    }
}

/// A line across a tile, from one of its corners.
fn diagonal(topology: Topology, corner: usize) -> [Vec2; 2] {
    let (_, [_, end]) = topology.edges().nth(corner).unwrap_or_default();
    [-end, end]
}

pub(super) fn draw_terrain(pen: &mut Pen, whole: &NavMap, map: PlacedGrid) {
    let Some(view) = map.grid.agent_views().next() else { return };
    let (topology, tile_size) = (map.grid.topology(), map.layout.vector_to_world(Vec2::X).length());
    for tile in tiles(whole, map) {
        let terrain = view.terrain_at(map.grid.centre(tile));
        let cost = terrain.crossing_cost();
        match cost {
            None if let Some(toll) = terrain.toll() => {
                let label = format!("{toll:.0}");
                let size = tile_size / (label.len() as f32).max(2.0);
                // A shadow keeps it legible on pale walls.
                for (offset, color) in [(size / 12.0, Srgba::BLACK), (0.0, YELLOW_300)] {
                    pen.text(map.centre(tile) - offset, &label, size, color);
                }
            }
            None => pen.on_tile(map, tile, diagonal(topology, 0), RED_500),
            Some(1.0) => {}
            // A diamond that grows as the cost gets further from 1.
            Some(cost) => {
                let color = if cost > 1.0 { ORANGE_400 } else { SKY_400 };
                let size = 0.45 * (1.0 - cost.min(cost.recip())).max(0.25);
                for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                    pen.on_tile(map, tile, [way * size, way.perp() * size], color);
                }
            }
        }
        border(pen, map, tile, RED_500.into(), |next| cost.is_some() && !map.grid.is_open(next));
    }
    for side in map.grid.sides() {
        let ([from, to], terrain) = (side.tiles(), side.terrain());
        let color = match terrain.crossing_cost() {
            None if terrain.toll().is_some() => YELLOW_300,
            None => RED_500,
            Some(_) => ORANGE_400,
        };
        border(pen, map, from, color.into(), |next| next == to);
        if side.is_one_way() {
            let ends = [0.25, 0.75].map(|it| map.centre(from).lerp(map.centre(to), it));
            pen.arrow(ends, 0.2 * tile_size, color);
        }
    }
}

pub(super) fn draw_fixtures(pen: &mut Pen, _: &NavMap, map: PlacedGrid) {
    let topology = map.grid.topology();
    for (_, footprint) in map.grid.footprints() {
        // A little inside, so that neighbours can be told apart.
        let min = (footprint.min() - map.grid.origin()).as_vec2();
        let [first, size] = [min - 0.44, footprint.size().as_vec2() - 0.12];
        let [origin, x, y] = [IVec2::ZERO, IVec2::X, IVec2::Y].map(|tile| topology.centre(tile));
        let inset = |corner: Vec2| {
            let index = first + corner * size;
            map.layout.to_world(origin + (x - origin) * index.x + (y - origin) * index.y)
        };
        pen.strip([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO].map(inset), Color::WHITE);
    }
    let tile_size = map.layout.vector_to_world(Vec2::X).length();
    for ends in map.grid.links().flat_map(|(_, link)| link.ways()) {
        pen.arrow(ends.map(|end| map.centre(end)), 0.6 * tile_size, FUCHSIA_400);
    }
}

pub(super) fn draw_clearance(pen: &mut Pen, whole: &NavMap, map: PlacedGrid) {
    for view in map.grid.agent_views().filter(|view| view.width() > 1) {
        let color = Color::from(EMERALD_300).rotate_hue(70.0 * (view.width() - 2) as f32);
        let fits = |tile| view.terrain_at(view.centre(tile)).crossing_cost().is_some();
        for tile in tiles(whole, map).filter(|&tile| fits(tile)) {
            for (_, edge) in map.grid.topology().edges().filter(|&(step, _)| !fits(tile + step)) {
                pen.line(edge.map(|end| map.layout.to_world(view.centre(tile) + end)), color);
            }
        }
    }
}

pub(super) fn draw_regions(pen: &mut Pen, whole: &NavMap, map: PlacedGrid) {
    // Colours go by first appearance, since a region's number changes with every survey.
    let mut order = bevy::platform::collections::HashMap::<u32, u32>::default();
    for tile in tiles(whole, map) {
        let Some(region) = map.grid.region(tile) else { continue };
        let next = order.len() as u32;
        let hue = (190.0 + *order.entry(region).or_insert(next) as f32 * 137.5) % 360.0;
        let color = Color::hsl(hue, 0.95, 0.6);
        pen.on_tile(map, tile, diagonal(map.grid.topology(), 1), color.with_alpha(0.45));
        border(pen, map, tile, color, |next| map.grid.region(next) != Some(region));
    }
}
