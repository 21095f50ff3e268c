//! Overlays of avoidance.

use bevy::color::palettes::tailwind::*;
use bevy::prelude::*;

use super::pen::{OverlayGizmos, Pen};
use crate::agent::{Agent, AgentHandle, AgentVelocity};
use crate::map::Maps;
use crate::queue::PathRequestQueue;
use crate::space::Space;

/// A velocity is drawn as the move that it would make in this many seconds.
const LEAD: f32 = 0.25;

const SIDES: u8 = 16;

pub(super) fn draw_radii(
    agents: Query<(Entity, &Agent, &AgentHandle)>,
    queue: Res<PathRequestQueue>,
    maps: Maps,
    space: Space,
    mut gizmos: Gizmos<OverlayGizmos>,
) {
    for (entity, agent, handle) in &agents {
        let Some(steering) = queue.simulation.inspect(handle.id) else { continue };
        let map = maps.choose_placed(Some(Entity::from_bits(steering.map))).ok();
        let Some(((id, map), centre)) = map.zip(space.position_of(entity)) else { continue };
        let color = match () {
            () if steering.is_holding => RED_400,
            () if steering.is_touching => YELLOW_300,
            () if steering.is_asleep => GRAY_400,
            () => GRAY_50,
        };
        // A disc of tile space is an ellipse in the world if the tiles are not square.
        let rim = (0..=SIDES).map(|corner| {
            let way =
                Vec2::from_angle(std::f32::consts::TAU * f32::from(corner) / f32::from(SIDES));
            centre + map.layout.vector_to_world(way * agent.radius)
        });
        let mut pen = Pen::new(&mut gizmos, &space, Some(id));
        pen.strip(rim, color);
        let Some(own) = queue.simulation.held_tile(handle.id) else { continue };
        let is_held = |tile| queue.simulation.holder_of(steering.map, tile) == Some(handle.id);
        let reach = agent.radius.ceil() as i32;
        let round = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| own + ivec2(x, y)));
        for tile in round.filter(|&tile| is_held(tile)) {
            for (_, edge) in map.grid.topology().edges().filter(|it| !is_held(tile + it.0)) {
                pen.on_tile(map, tile, edge, TEAL_300);
            }
        }
    }
}

pub(super) fn draw_velocities(
    agents: Query<(Entity, &AgentHandle, &AgentVelocity)>,
    queue: Res<PathRequestQueue>,
    space: Space,
    mut gizmos: Gizmos<OverlayGizmos>,
) {
    for (entity, handle, velocity) in &agents {
        let steering = queue.simulation.inspect(handle.id);
        let Some((steering, from)) = steering.zip(space.position_of(entity)) else { continue };
        let mut pen = Pen::new(&mut gizmos, &space, Some(Entity::from_bits(steering.map)));
        for (velocity, color) in [(steering.wanted, SKY_400), (**velocity, LIME_300)] {
            if velocity != Vec2::ZERO {
                pen.line([from, from + velocity * LEAD], color);
            }
        }
    }
}
