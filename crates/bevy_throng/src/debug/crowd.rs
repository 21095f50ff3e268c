//! Overlays of avoidance.

use bevy::color::palettes::tailwind::*;
use bevy::prelude::*;

use super::pen::{OverlayGizmos, Pen};
use crate::agent::{Agent, AgentPaused, AgentVelocity, Journey};
use crate::crowd::{Crowds, HoldGround, Presence, Seat};
use crate::map::Maps;
use crate::space::Space;

/// A velocity is drawn as the move that it would make in this many seconds.
const LEAD: f32 = 0.25;

const SIDES: u8 = 16;

pub(super) fn draw_radii(
    agents: Query<(
        Entity,
        &Agent,
        (&Presence, &Seat),
        &Journey,
        Has<HoldGround>,
        Has<AgentPaused>,
    )>,
    crowds: Res<Crowds>,
    maps: Maps,
    space: Space,
    mut gizmos: Gizmos<OverlayGizmos>,
) {
    for (entity, agent, (presence, seat), journey, holds, is_paused) in &agents {
        let map = maps.choose_placed(journey.map().or(crowds.map_of(seat))).ok();
        let Some(((id, map), centre)) = map.zip(space.position_of(entity)) else { continue };
        let color = match () {
            () if is_paused || holds && !journey.is_under_way() => RED_400,
            () if presence.body.motion.touch().anyone => YELLOW_300,
            () if presence.body.motion.is_asleep() => GRAY_400,
            () => GRAY_50,
        };
        // A disc of tile space is an ellipse in the world if the tiles are not square.
        let rim = (0..=SIDES).map(|corner| {
            let way =
                Vec2::from_angle(std::f32::consts::TAU * f32::from(corner) / f32::from(SIDES));
            centre + map.layout.vector_to_world(way * agent.radius)
        });
        Pen::new(&mut gizmos, &space, Some(id)).strip(rim, color);
    }
}

pub(super) fn draw_velocities(
    agents: Query<(Entity, &Agent, &Journey, &AgentVelocity)>,
    maps: Maps,
    space: Space,
    mut gizmos: Gizmos<OverlayGizmos>,
) {
    for (entity, agent, journey, velocity) in &agents {
        let Some(from) = space.position_of(entity) else { continue };
        let map = maps.choose_placed(journey.map()).ok();
        let mut pen = Pen::new(&mut gizmos, &space, map.map(|(id, _)| id));
        if let Some(((course, _), (_, map))) = journey.course().zip(map) {
            let way = (course.aim() - map.layout.to_tiles(from)).normalize_or_zero();
            let desired = map.layout.vector_to_world(way * journey.speed_of(agent));
            pen.line([from, from + desired * LEAD], SKY_400);
        }
        if **velocity != Vec2::ZERO {
            pen.line([from, from + **velocity * LEAD], LIME_300);
        }
    }
}
