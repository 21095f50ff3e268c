//! Which map an agent or a request is on.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::system::SystemParam;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::PathError;

use super::{NavMap, Placed};

/// Names the [`NavMap`] of an agent, a route request, a footprint, a link, a zone or a tilemap.
/// With only one map, only a tilemap needs it.
///
/// Despawning the map fails the orders on it and removes this, so a later order is for the only map.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = MapUsers)]
pub struct OnMap(#[entities] pub Entity);

/// The entities that name this map with [`OnMap`].
#[derive(Component, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[relationship_target(relationship = OnMap)]
pub struct MapUsers(Vec<Entity>);

/// Every map, in the order of adding, which unlike a query's order is the same on every run.
#[derive(Resource, Default, Deref)]
pub(crate) struct MapList(Vec<Entity>);

impl MapList {
    pub(super) fn add(mut world: DeferredWorld, hook: HookContext) {
        if let Some(mut list) = world.get_resource_mut::<Self>() {
            list.0.push(hook.entity);
        }
    }

    pub(super) fn remove(mut world: DeferredWorld, hook: HookContext) {
        if let Some(mut list) = world.get_resource_mut::<Self>() {
            list.0.retain(|&map| map != hook.entity);
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Maps<'w, 's> {
    maps: Query<'w, 's, (Entity, &'static NavMap)>,
}

impl Maps<'_, '_> {
    /// The named map, or else the only one.
    pub fn choose(&self, named: Option<Entity>) -> Result<(Entity, &NavMap), PathError> {
        match named {
            Some(entity) => self.maps.get(entity).map_err(|_| PathError::NoMap),
            None => self.maps.single().map_err(|_| match self.maps.is_empty() {
                true => PathError::NoMap,
                false => PathError::AmbiguousMap,
            }),
        }
    }

    /// The same, if it is ready. [`PathError::NoMap`] means that waiting may help.
    pub fn choose_placed(&self, named: Option<Entity>) -> Result<(Entity, Placed<'_>), PathError> {
        let (entity, map) = self.choose(named)?;
        Ok((entity, map.placed()?))
    }
}
