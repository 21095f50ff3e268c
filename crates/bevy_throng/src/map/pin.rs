//! Two points of the world that keep to their tiles as the map moves.

use bevy::prelude::*;
use throng::{Layout, PlacedGrid, Revision};

/// Where the ends of a link or a side are on a grid, whether or not those tiles are loaded.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub grid: Revision,
    pub tiles: [IVec2; 2],
    /// From the centres of those, in tile space.
    offsets: [Vec2; 2],
    /// Where that was in the world, when the map lay so.
    pub ends: [Vec2; 2],
    layout: Layout,
}

impl Pin {
    /// Takes up ends that the game has set, or else moves them with the map.
    pub fn follow(old: Option<Self>, ends: [Vec2; 2], map: PlacedGrid) -> Self {
        let (grid, layout) = (map.grid.revision(), *map.layout);
        match old.filter(|it| it.ends == ends && it.grid.is_of_same_grid(grid)) {
            Some(pin) if pin.layout == layout => pin,
            Some(pin) => {
                let end =
                    |it: usize| map.centre(pin.tiles[it]) + layout.vector_to_world(pin.offsets[it]);
                Self { ends: [0, 1].map(end), layout, ..pin }
            }
            None => {
                let tiles = ends.map(|end| map.tile_at(end));
                let offsets =
                    [0, 1].map(|it| layout.vector_to_tiles(ends[it] - map.centre(tiles[it])));
                Self { grid, tiles, offsets, ends, layout }
            }
        }
    }
}
