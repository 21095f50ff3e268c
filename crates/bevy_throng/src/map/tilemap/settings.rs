//! What a map that follows tilemaps keeps when it is cloned or saved.

use bevy::prelude::*;
use throng::Topology;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Settings {
    /// How squares join.
    pub squares: Topology,
    /// Whether a position with no tile has no ground.
    pub needs_tiles: bool,
    /// The number of the tile under the map's entity, if the next tilemaps might not give it that.
    pub entity_tile: Option<IVec2>,
    /// Whether the map has had a chunk away from its origin. Later ones are then numbered to match,
    /// even if none is left meanwhile. Otherwise the next tilemap is a new level.
    pub has_chunks: bool,
    /// The first row of each floor and the one past its last, if the game has given those.
    pub floor_rows: Option<[i32; 2]>,
}
