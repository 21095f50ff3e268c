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
    floors: [i16; 2],
}

impl Pin {
    /// Takes up ends that the game has set, or else moves them with the map.
    pub fn follow(
        old: Option<Self>,
        (ends, floors): ([Vec2; 2], [i16; 2]),
        map: PlacedGrid,
    ) -> Self {
        let (grid, layout) = (map.grid.revision(), *map.layout);
        match old
            .filter(|it| (it.ends, it.floors) == (ends, floors) && it.grid.is_of_same_grid(grid))
        {
            Some(pin) if pin.layout == layout => pin,
            // A map that has just gained floors has new numbers for them.
            Some(pin) if pin.tiles.map(|it| map.grid.floor_of(it).0) == floors => {
                let end =
                    |it: usize| map.centre(pin.tiles[it]) + layout.vector_to_world(pin.offsets[it]);
                Self { ends: [0, 1].map(end), layout, ..pin }
            }
            _ => {
                let tiles =
                    [0, 1].map(|it| map.grid.tile_at(layout.on(floors[it]).to_tiles(ends[it])));
                let offsets =
                    [0, 1].map(|it| layout.vector_to_tiles(ends[it] - map.centre(tiles[it])));
                Self { grid, tiles, offsets, ends, layout, floors }
            }
        }
    }
}
