//! The relationship between a map and what is on it.

use bevy::prelude::*;

/// Names the [`NavMap`](crate::NavMap) of an agent, a route request, a footprint, a link, a zone or a tilemap.
/// With only one map, only a tilemap needs it.
///
/// Despawning the map fails the orders on it and removes this, so a later order is for the only map.
/// Its footprints and links are then on no map, until they name another.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_throng::map::choice"]
#[relationship(relationship_target = MapUsers)]
pub struct OnMap(#[entities] pub Entity);

/// The entities that name this map with [`OnMap`].
#[derive(Component, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::map::choice"]
#[relationship_target(relationship = OnMap)]
pub struct MapUsers(Vec<Entity>);

/// Marks what was on a map that is gone, since Bevy then takes [`OnMap`] away.
#[derive(Component, Clone)]
pub(super) struct Orphan;
