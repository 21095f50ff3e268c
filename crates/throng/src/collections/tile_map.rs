//! A value for every tile, where most have the default.

use std::collections::HashMap;
use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxBuildHasher;

const PAGE_BITS: i32 = 4;
type Page<T> = [T; 1 << (2 * PAGE_BITS)];

/// Pages exist only where a tile has been written, and clones share them until one is written again.
#[derive(Clone, Debug, Default)]
pub(crate) struct TileMap<T>(HashMap<IVec2, Arc<Page<T>>, FxBuildHasher>);

impl<T: Copy + Default> TileMap<T> {
    #[inline]
    pub fn get(&self, tile: IVec2) -> T {
        self.0.get(&(tile >> PAGE_BITS)).map_or_else(T::default, |page| page[slot(tile)])
    }

    /// Like [`get`](Self::get), and quicker for tiles near one.
    #[inline]
    pub fn near(&self, tile: IVec2) -> impl Fn(IVec2) -> T {
        let (key, page) = (tile >> PAGE_BITS, self.0.get(&(tile >> PAGE_BITS)));
        move |other| match page {
            Some(page) if other >> PAGE_BITS == key => page[slot(other)],
            _ => self.get(other),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, tile: IVec2) -> &mut T {
        let page = self.0.entry(tile >> PAGE_BITS).or_insert_with(|| Arc::new([T::default(); _]));
        &mut Arc::make_mut(page)[slot(tile)]
    }
}

#[inline]
fn slot(tile: IVec2) -> usize {
    let within = tile & ((1 << PAGE_BITS) - 1);
    (within.y << PAGE_BITS | within.x) as usize
}
