//! Builds and razes walls all over a tilemap, for `crowd --edits`.

use std::collections::{HashSet, VecDeque};

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::Terrain;

use crate::scenario::Scenario;

/// At most this share of the map has a new wall at any time.
const TILES_PER_WALL: usize = 256;

pub struct Builder {
    /// The tiles of ordinary ground that are nobody's goal, and that have no wall just now.
    free: Vec<Entity>,
    standing: VecDeque<Entity>,
    most_standing: usize,
    edits: u64,
}

impl Builder {
    pub fn new(scenario: &Scenario, storage: &TileStorage) -> Self {
        let goals: HashSet<_> = scenario.queries.iter().map(|query| query.goal).collect();
        let free = scenario
            .tiles()
            .filter(|(tile, terrain)| *terrain == throng::Terrain::OPEN && !goals.contains(tile));
        let free: Vec<_> =
            free.filter_map(|(tile, _)| storage.checked_get(&tile.as_uvec2().into())).collect();
        Self {
            most_standing: free.len().div_ceil(TILES_PER_WALL),
            free,
            standing: VecDeque::new(),
            edits: 0,
        }
    }

    /// Builds a wall, or razes the oldest once there are enough.
    pub fn edit(&mut self, world: &mut World) {
        self.edits += 1;
        if self.standing.len() < self.most_standing {
            // Multiples of the golden ratio spread evenly, and are the same on every run.
            let fraction = self.edits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
            let tile = self.free.swap_remove(((fraction * self.free.len() as u64) >> 32) as usize);
            world.entity_mut(tile).insert(Terrain::WALL);
            self.standing.push_back(tile);
        } else if let Some(tile) = self.standing.pop_front() {
            world.entity_mut(tile).remove::<Terrain>();
            self.free.push(tile);
        }
    }
}
