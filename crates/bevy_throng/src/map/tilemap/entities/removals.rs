//! Notes the tiles that lose one of our components.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

/// The entities that have lost a component by which the index knew them.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Removals(Vec<Entity>);

impl Removals {
    pub(in crate::map) fn note(mut world: DeferredWorld, hook: HookContext) {
        if let Some(mut removals) = world.get_resource_mut::<Self>() {
            removals.push(hook.entity);
        }
    }
}
