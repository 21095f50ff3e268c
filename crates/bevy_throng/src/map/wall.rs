//! Which entity a breakable wall belongs to.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Footprints, Maps};

/// A breakable wall or a door in an agent's way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Its tile.
    pub tile: IVec2,
    /// The centre of that tile, in the world.
    pub position: Vec2,
    /// The building or the tilemap's tile that makes it. A plain grid's tiles have no entity.
    pub entity: Option<Entity>,
}

#[derive(SystemParam)]
pub(crate) struct Walls<'w> {
    footprints: Res<'w, Footprints>,
    #[cfg(feature = "tilemap")]
    tiles: Res<'w, super::tilemap::TileIndex>,
}

impl Walls<'_> {
    pub fn describe(&self, wall: throng::Wall, map: u64, maps: &Maps) -> Option<Wall> {
        let (_, map) = maps.choose(Some(Entity::from_bits(map))).ok()?;
        let entity = match wall.footprint {
            Some(key) => self.footprints.owner(key),
            #[cfg(feature = "tilemap")]
            None => map.tiling.as_ref().and_then(|it| it.entity_at(wall.tile, &self.tiles)),
            #[cfg(not(feature = "tilemap"))]
            None => None,
        };
        Some(Wall { tile: wall.tile, position: map.placed().ok()?.centre(wall.tile), entity })
    }
}
