//! Which entity a breakable wall belongs to.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Footprints, Maps, Sides};

/// A breakable wall or a door in an agent's way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Its tile.
    pub tile: IVec2,
    /// If it is on a [`Side`](crate::Side) of that tile, the tile across that side.
    pub across: Option<IVec2>,
    /// The middle of that tile or side, in the world.
    pub position: Vec2,
    /// The building, the side or the tilemap's tile that makes it. The tiles of a plain grid or a
    /// `TilemapChunk` have no entity.
    pub entity: Option<Entity>,
}

#[derive(SystemParam)]
pub(crate) struct Walls<'w> {
    footprints: Res<'w, Footprints>,
    sides: Res<'w, Sides>,
    #[cfg(feature = "tilemap_chunk")]
    tiles: Res<'w, super::tilemap::TileIndex>,
}

impl Walls<'_> {
    pub fn describe(&self, wall: throng::Wall, map: u64, maps: &Maps) -> Option<Wall> {
        let (id, map) = maps.choose(Some(Entity::from_bits(map))).ok()?;
        let entity = match wall.footprint {
            _ if let Some(across) = wall.across => self.sides.owner(id, [wall.tile, across]),
            Some(key) => self.footprints.owner(key),
            #[cfg(feature = "tilemap_chunk")]
            None => map.tiling.as_ref().and_then(|it| it.entity_at(wall.tile, &self.tiles)),
            #[cfg(not(feature = "tilemap_chunk"))]
            None => None,
        };
        let (throng::Wall { tile, across, .. }, map) = (wall, map.placed().ok()?);
        let position = map.centre(tile).midpoint(map.centre(across.unwrap_or(tile)));
        Some(Wall { tile, across, position, entity })
    }
}
