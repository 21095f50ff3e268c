//! Which tiles of a tilemap that joins can wait to be read.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use throng::Grid;

use crate::map::tilemap::index::TileIndex;
use crate::map::tilemap::members::Members;
use crate::map::tilemap::part::{Part, overlap};
use crate::map::tilemap::unread::Unread;

/// Puts off reading a new part's tiles, but for those that are edits of loaded ground: the ones that
/// lie on it, and the ones that have just left it.
pub(in crate::map::tilemap) fn put_off(
    (part, grid): (&Part, &Grid),
    (unread, index, members): (&mut Unread, &TileIndex, &Members),
    positions: &Query<&TilePos>,
) {
    let mut tiles = unread.changed.remove(&part.tilemap).unwrap_or_default();
    // It may have been moved before it was read.
    tiles.extend(unread.backlog.remove(&part.tilemap).unwrap_or_default());
    let loaded = IRect { min: grid.min_tile(), max: grid.min_tile() + grid.size().as_ivec2() - 1 };
    let is_near = overlap(part.bounds, loaded).is_some();
    let is_edit = |&mut tile: &mut Entity| {
        let from = index.tilemap_of(tile).filter(|&it| it != part.tilemap);
        let mut is_edit = from.is_some_and(|it| members.map_of(it).is_some());
        if is_near && let Ok(position) = positions.get(tile) {
            part.for_tiles_at(position.into(), |it| is_edit |= grid.is_loaded(it));
        }
        is_edit
    };
    unread.loose.extend(tiles.extract_if(.., is_edit));
    unread.backlog.insert(part.tilemap, tiles);
}
