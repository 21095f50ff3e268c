//! What ties an entity to its agent in the simulation, and the lists of entities to look at.

use bevy::ecs::entity::EntityIndexSet;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::{AgentId, TileHolding};

/// An agent's id, and what the simulation was last told of it.
#[derive(Component, Debug)]
#[component(on_add = Touched::note_agent, on_remove = Touched::note_agent)]
pub(crate) struct AgentHandle {
    pub id: AgentId,
    /// In the world.
    pub position: Vec2,
    pub facing: Option<Dir2>,
    pub marks: Marks,
    /// Whether changes to it have been seen. They are not while it is disabled.
    pub is_in_step: bool,
}

impl Default for AgentHandle {
    fn default() -> Self {
        Self {
            id: default(),
            position: Vec2::NAN,
            facing: None,
            marks: default(),
            is_in_step: false,
        }
    }
}

/// Which optional components an agent has. Change detection does not see one being removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    pub is_paused: bool,
    pub holds_ground: bool,
    pub is_moved_by_game: bool,
    pub is_crossing: bool,
    pub names_map: bool,
    pub floor: i16,
    pub holds_tile: Option<TileHolding>,
}

/// Entities whose components have come, gone or been replaced. They are in the order that the game
/// acted, so nothing depends on the order of entities.
#[derive(Resource, Default)]
pub(crate) struct Touched {
    pub agents: EntityIndexSet,
    pub orders: EntityIndexSet,
    /// These include the route requests that still wait for a map.
    pub requests: EntityIndexSet,
}

impl Touched {
    pub fn note_agent(mut world: DeferredWorld, hook: HookContext) {
        world.get_resource_mut::<Self>().map(|mut it| it.agents.insert(hook.entity));
    }

    pub fn note_request(mut world: DeferredWorld, hook: HookContext) {
        world.get_resource_mut::<Self>().map(|mut it| it.requests.insert(hook.entity));
    }
}
