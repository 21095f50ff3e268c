//! Lends the world to the simulation. Every key is an entity's bits.

use std::ops::Range;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::{AgentId, Environment, Grid, Object, Objects, PathError, PlacedGrid};

use crate::agent::{Agent, AgentHandle};
use crate::disabled::{Enabled, QueryAll};
use crate::map::{Floor, Link, MapList, NavMap, Zone};
use crate::space::Space;
use crate::threads::UseThreads;

#[derive(SystemParam)]
pub(crate) struct Surroundings<'w, 's> {
    maps: QueryAll<'w, 's, &'static mut NavMap>,
    list: Res<'w, MapList>,
    enabled: Enabled<'w, 's>,
    space: Space<'w, 's>,
    agents: QueryAll<'w, 's, (&'static Agent, &'static AgentHandle)>,
    floors: QueryAll<'w, 's, &'static Floor>,
    zones: QueryAll<'w, 's, &'static Zone>,
    links: QueryAll<'w, 's, &'static Link>,
    threads: Res<'w, UseThreads>,
}

impl Objects for Surroundings<'_, '_> {
    fn object(&self, key: u64) -> Option<Object> {
        let entity = Entity::from_bits(key);
        let agent = self.agents.get(entity).map(|(agent, _)| (agent.radius, agent.layers));
        let (radius, layers) = agent.unwrap_or_default();
        Some(Object {
            position: self.space.position_of(entity)?,
            floor: Floor::of(self.floors.get(entity).ok()),
            radius,
            layers,
        })
    }

    fn zone(&self, key: u64) -> Option<&throng::Zone> {
        self.zones.get(Entity::from_bits(key)).ok().map(|zone| &**zone)
    }
}

impl Environment for Surroundings<'_, '_> {
    fn maps(&self) -> Vec<u64> {
        self.list.iter().map(|map| map.to_bits()).collect()
    }

    fn default_map(&self) -> Result<u64, PathError> {
        self.list.only(&self.enabled).map(Entity::to_bits)
    }

    fn map(&self, key: u64) -> Result<PlacedGrid<'_>, PathError> {
        let entity = Entity::from_bits(key);
        let map = self.maps.get(entity).ok().filter(|_| self.enabled.contains(entity));
        map.ok_or(PathError::NoMap)?.placed()
    }

    fn grid_mut(&mut self, key: u64) -> Option<&mut Grid> {
        self.maps.get_mut(Entity::from_bits(key)).ok()?.into_inner().grid_mut()
    }

    fn has_ground(&self, map: u64, tile: IVec2) -> bool {
        self.maps.get(Entity::from_bits(map)).is_ok_and(|map| map.has_ground(tile))
    }

    fn loading(&self, map: u64) -> Range<u64> {
        self.maps.get(Entity::from_bits(map)).map_or(0..0, NavMap::loading)
    }

    // A link or a footprint that was added straight to a grid may have any key.
    fn plays_link(&self, link: u64) -> bool {
        let link = Entity::try_from_bits(link).and_then(|link| self.links.get(link).ok());
        link.is_some_and(|link| link.is_played_by_game)
    }

    fn carries(&self, agent: AgentId, footprint: u64) -> bool {
        let mut owners =
            Entity::try_from_bits(footprint).into_iter().flat_map(|it| self.space.lineage(it));
        owners.any(|owner| self.agents.get(owner).is_ok_and(|(_, handle)| handle.id == agent))
    }

    fn in_parallel(&self, most: usize, work: &(dyn Fn() + Sync)) {
        self.threads.run(most, work);
    }
}
