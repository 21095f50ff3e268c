//! Overlays of agents and their routes.

use bevy::color::palettes::tailwind::*;
use bevy::prelude::*;

use super::pen::{OverlayGizmos, Pen};
use crate::agent::{Agent, AgentState, Journey};
use crate::map::{Maps, OnMap};
use crate::queue::PathRequestQueue;
use crate::space::Space;

pub(super) fn draw_raw_routes(
    journeys: Query<&Journey>,
    maps: Maps,
    space: Space,
    mut gizmos: Gizmos<OverlayGizmos>,
) {
    for journey in &journeys {
        if let (Some(route), Ok((_, map))) = (journey.route(), maps.choose_placed(journey.map())) {
            Pen::new(&mut gizmos, &space, journey.map())
                .strip(route.tiles().map(|tile| map.centre(tile)), FUCHSIA_400.with_alpha(0.7));
        }
    }
}

pub(super) fn draw_smoothed_routes(
    journeys: Query<(Entity, &Journey)>,
    space: Space,
    mut gizmos: Gizmos<OverlayGizmos>,
) {
    for (entity, journey) in journeys.iter().filter(|(_, journey)| journey.route().is_some()) {
        Pen::new(&mut gizmos, &space, journey.map()).strip(
            space.position_of(entity).into_iter().chain(journey.remaining()),
            AMBER_100.with_alpha(0.6),
        );
    }
}

pub(super) fn draw_states(
    agents: Query<(Entity, &Agent, &AgentState, &Journey, Option<&OnMap>)>,
    queue: Res<PathRequestQueue>,
    maps: Maps,
    space: Space,
    mut gizmos: Gizmos<OverlayGizmos>,
) {
    for (entity, agent, state, journey, on_map) in &agents {
        let Some(position) = space.position_of(entity) else { continue };
        let map = maps.choose_placed(journey.map().or(on_map.map(|on_map| on_map.0)));
        // With no map there is no scale, so assume a common one.
        let tile = map.map_or(16.0, |(_, map)| map.layout.vector_to_world(Vec2::X).length());
        let color = match state {
            AgentState::Idle => GRAY_300,
            AgentState::AwaitingMap => PURPLE_400,
            AgentState::AwaitingRoute => YELLOW_300,
            AgentState::AwaitingOpening => PINK_400,
            AgentState::AtWall => AMBER_700,
            AgentState::Crossing => VIOLET_300,
            AgentState::Walking => GREEN_300,
            AgentState::Rerouting => ORANGE_400,
            AgentState::Queuing => AMBER_300,
            AgentState::Stuck => ROSE_300,
            AgentState::Paused => BLUE_400,
            AgentState::Arrived => CYAN_300,
            AgentState::Failed(_) => RED_500,
        };
        let mut pen = Pen::new(&mut gizmos, &space, map.ok().map(|(id, _)| id));
        pen.circle(position, (agent.radius + 0.4) * tile, color);
        if let Some(waited) = queue.waited(entity) {
            let label = format!("{:.1}s", waited.as_secs_f32());
            pen.text(position + Vec2::Y * 1.6 * tile, &label, tile, Color::WHITE);
        }
    }
}
