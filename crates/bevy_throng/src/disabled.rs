//! Queries that see disabled entities, and so see their changes when they are made.
//!
//! `Allow<Disabled>` would miss the disabling components that a game registers itself.

use std::mem::replace;

use bevy::ecs::entity_disabling::DefaultQueryFilters;
use bevy::ecs::query::{QueryData, QueryFilter};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// A `Query` with no default filters.
///
/// Bevy applies those once, when it builds a query, and builds these fields in order.
#[derive(SystemParam, Deref, DerefMut)]
pub(crate) struct QueryAll<'w, 's, D: QueryData + 'static, F: QueryFilter + 'static = ()> {
    _before: Local<'s, SetFiltersAside>,
    #[deref]
    query: Query<'w, 's, D, F>,
    _after: Local<'s, RestoreFilters>,
}

/// Holds every entity that is not disabled: ask it with `contains`.
pub(crate) type Enabled<'w, 's> = Query<'w, 's, ()>;

/// The entities that had a component before the plugin was there to hear its hooks.
pub(crate) fn already_with<T: Component>(world: &World) -> Vec<Entity> {
    let mut found =
        Vec::from_iter(world.iter_entities().filter(|it| it.contains::<T>()).map(|it| it.id()));
    found.sort_by_key(|entity| entity.index_u32());
    found
}

#[derive(Resource)]
struct FiltersAside(DefaultQueryFilters);

struct SetFiltersAside;

impl FromWorld for SetFiltersAside {
    fn from_world(world: &mut World) -> Self {
        if let Some(mut filters) = world.get_resource_mut::<DefaultQueryFilters>() {
            let filters = replace(&mut *filters, DefaultQueryFilters::empty());
            world.insert_resource(FiltersAside(filters));
        }
        Self
    }
}

struct RestoreFilters;

impl FromWorld for RestoreFilters {
    fn from_world(world: &mut World) -> Self {
        if let Some(FiltersAside(filters)) = world.remove_resource() {
            world.insert_resource(filters);
        }
        Self
    }
}
