//! Which footprints, or which links, are on each tile.

use std::collections::BTreeSet;

use glam::{IVec2, ivec2};

use crate::geometry::Area;

/// Keys by permanent tile number, row by row.
#[derive(Clone, Debug, Default)]
pub(crate) struct TileKeys(BTreeSet<(u64, u64)>);

impl TileKeys {
    pub fn set(&mut self, tile: IVec2, key: u64, is_there: bool) {
        match is_there {
            true => self.0.insert((rank(tile), key)),
            false => self.0.remove(&(rank(tile), key)),
        };
    }

    pub fn on(&self, tile: IVec2) -> impl Iterator<Item = u64> {
        self.0.range((rank(tile), 0)..=(rank(tile), u64::MAX)).map(|&(_, key)| key)
    }

    pub fn within(&self, Area { min, max }: Area) -> impl Iterator<Item = (IVec2, u64)> {
        (min.y..=max.y).flat_map(move |y| {
            let row = self.0.range((rank(min.with_y(y)), 0)..=(rank(max.with_y(y)), u64::MAX));
            row.map(move |&(rank, key)| (ivec2(rank as i32 ^ i32::MIN, y), key))
        })
    }
}

fn rank(tile: IVec2) -> u64 {
    let tile = (tile ^ i32::MIN).as_uvec2().as_u64vec2();
    tile.y << 32 | tile.x
}
