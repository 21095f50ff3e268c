//! What orders refer to in the world.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::RouteRequest as TileRequest;
use throng::internal::Layout;

use super::Agent;
use crate::map::{Link, Maps, Placed, Zone};
use crate::order::{Scenery, Stop};
use crate::space::Space;

#[derive(SystemParam)]
pub(crate) struct Surroundings<'w, 's> {
    pub(crate) maps: Maps<'w, 's>,
    pub(crate) space: Space<'w, 's>,
    pub(crate) zones: Query<'w, 's, &'static Zone>,
    agents: Query<'w, 's, &'static Agent>,
    pub(super) links: Query<'w, 's, &'static Link>,
}

impl<'w, 's> Surroundings<'w, 's> {
    pub(crate) fn scenery<'a>(
        &'a self,
        map: Placed<'a>,
        pin: Layout,
    ) -> Scenery<'a, 'w, 's, 'static, impl Fn(Entity) -> Option<Vec2>> {
        Scenery { map, pin, zones: &self.zones, locate: |entity| self.space.position_of(entity) }
    }

    /// How near an agent can get to an entity, if that is another that it avoids.
    pub(super) fn touching_distance(&self, agent: &Agent, other: Entity) -> Option<f32> {
        let other = self.agents.get(other).ok().filter(|other| other.layers & agent.layers != 0)?;
        Some(1.1 * (agent.radius + other.radius))
    }

    pub(super) fn request(
        &self,
        stop: &Stop,
        map: Placed,
        pin: Layout,
        agent: &Agent,
        start: Vec2,
    ) -> TileRequest {
        agent.applied_to(stop.request(&self.scenery(map, pin))).with_start(start).for_agent()
    }
}
