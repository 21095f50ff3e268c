//! The tiles that have changed, and have yet to be read into the index.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;

#[derive(Resource, Default)]
pub(crate) struct Unread {
    /// To be read on this tick, by tilemap.
    pub(super) changed: EntityHashMap<Vec<Entity>>,
    /// The same, for those that may be on no tilemap any more.
    pub(super) loose: Vec<Entity>,
    /// To be read under the budget. They all lie where the grid has no ground yet.
    pub(super) backlog: EntityHashMap<Vec<Entity>>,
    /// The tilemaps that have been seen with terrain, or with tiles and a table.
    pub(super) with_terrain: EntityHashSet,
}

impl Unread {
    pub(super) fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.loose.is_empty() && self.backlog.is_empty()
    }

    /// Takes up to `most` tiles from a tilemap's backlog, if it has one.
    pub(super) fn take_backlog(&mut self, tilemap: Entity, most: usize) -> Option<Vec<Entity>> {
        let tiles = self.backlog.get_mut(&tilemap)?;
        match tiles.len() > most {
            // From the end, where taking a tile out of Bevy's table moves no other.
            true => Some(tiles.drain(tiles.len() - most..).rev().collect()),
            false => self.backlog.remove(&tilemap),
        }
    }
}
