//! Which orders the game has touched.

use bevy::ecs::entity::EntityIndexSet;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

/// Entities whose order has come, gone or changed, or still waits to be taken, in the order that the
/// game acted.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct ChangedOrders(EntityIndexSet);

impl ChangedOrders {
    pub fn note(mut world: DeferredWorld, hook: HookContext) {
        if let Some(mut changed) = world.get_resource_mut::<Self>() {
            changed.insert(hook.entity);
        }
    }
}
