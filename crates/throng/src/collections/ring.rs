//! Where a map's arrays keep each tile, so that the loaded box can slide with nothing moved.
//!
//! Rows follow each other round a ring of slots, like a thread on a screw. A tile's slot depends only
//! on its permanent number and the capacity, and no two tiles of a box that fits share one.

use glam::{IVec2, UVec2, ivec2};

use crate::geometry::{Area, TileId};

/// The part of a world that a grid holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    /// The box of what is loaded, counted from `origin`.
    pub bounds: Area,
    /// The largest box that the arrays have room for.
    pub capacity: IVec2,
    /// The permanent number of cell (0, 0). It is a multiple of 64, so words and chunks keep their tiles.
    pub origin: IVec2,
}

impl Window {
    pub fn of_size(size: IVec2) -> Self {
        Self { bounds: Area::of_size(size), capacity: size, origin: IVec2::ZERO }
    }
}

/// The slots of blocks that are 2^`X` by 2^`Y` tiles. The default has none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ring<const X: u32 = 0, const Y: u32 = 0> {
    /// The blocks that the loaded box touches, and the slot of the lowest.
    min: IVec2,
    size: UVec2,
    first: u32,
    stride: u32,
    len: u32,
    /// What `first` would be for block (0, 0), and for the lowest [`TileId`].
    first_zero: u32,
    first_id: u32,
    origin: IVec2,
}

impl<const X: u32, const Y: u32> Ring<X, Y> {
    const BITS: IVec2 = ivec2(X as i32, Y as i32);

    pub fn new(Window { bounds, capacity, origin }: Window) -> Self {
        // A box may straddle one more block than it would fill.
        let room = ((capacity.max(IVec2::ONE) + (IVec2::ONE << Self::BITS) - 2) >> Self::BITS) + 1;
        let (stride, len) = (room.x as u32, room.element_product() as u32);
        let blocks = Area { min: bounds.min >> Self::BITS, max: bounds.max >> Self::BITS };
        let (min, size) = match bounds.is_empty() {
            true => Default::default(),
            false => (blocks.min, blocks.size().as_uvec2()),
        };
        let along = |at: IVec2| i64::from(at.y) * i64::from(stride) + i64::from(at.x);
        let first = along(min + (origin >> Self::BITS)).rem_euclid(len.into());
        let [first_zero, first_id] =
            [IVec2::ZERO, TileId::RANGE.min].map(|it| (first + along(it - min)) as u32);
        Self { min, size, first: first as u32, stride, len, first_zero, first_id, origin }
    }

    /// How many slots there are.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether the loaded box touches the block that holds a tile.
    #[inline(always)]
    pub fn has(&self, tile: IVec2) -> bool {
        let at = (tile >> Self::BITS).wrapping_sub(self.min).as_uvec2();
        at.x < self.size.x && at.y < self.size.y
    }

    /// The slot of that block, if so.
    #[inline(always)]
    pub fn slot(&self, tile: IVec2) -> Option<usize> {
        self.has(tile).then(|| self.slot_inside(tile))
    }

    /// The same for a tile that is known to be in the box. Any other gives nonsense.
    #[inline(always)]
    pub fn slot_inside(&self, tile: IVec2) -> usize {
        self.wrapped(self.along(tile) as u32)
    }

    /// The same, before it has been [taken round](round) the ring.
    #[inline(always)]
    pub fn along(&self, tile: IVec2) -> usize {
        let at = (tile >> Self::BITS).as_uvec2();
        at.y.wrapping_mul(self.stride).wrapping_add(at.x).wrapping_add(self.first_zero) as usize
    }

    /// The lowest tile of the block in a slot, if the slot is in use.
    pub fn tile_in(&self, slot: usize) -> Option<IVec2> {
        let along = self.wrapped(slot as u32 + self.len - self.first) as u32;
        let at = UVec2::new(along % self.stride, along / self.stride);
        at.cmplt(self.size).all().then(|| (self.min + at.as_ivec2()) << Self::BITS)
    }

    /// Takes up a new window. If its capacity is new too, `items` are moved to their new slots.
    ///
    /// A slot is used again as the box slides, so whatever leaves the box must be `blank` by now.
    pub fn follow<T: Clone>(&mut self, window: Window, items: &mut Vec<T>, blank: T) {
        let old = std::mem::replace(self, Self::new(window));
        if (old.stride, old.len) == (self.stride, self.len) {
            return;
        }
        let mut moved = vec![blank; self.len()];
        for block in Area::of_size(old.size.as_ivec2()).tiles() {
            let tile = (old.min + block) << Self::BITS;
            if let Some(slot) = self.slot(tile + old.origin - self.origin) {
                std::mem::swap(&mut moved[slot], &mut items[old.slot_inside(tile)]);
            }
        }
        *items = moved;
    }

    #[inline(always)]
    fn wrapped(&self, along: u32) -> usize {
        along.min(along.wrapping_sub(self.len)) as usize
    }
}

impl Ring {
    /// Like [`slot_inside`](Self::slot_inside).
    #[inline(always)]
    pub fn slot_of(&self, id: TileId) -> usize {
        self.wrapped(self.along_to(id) as u32)
    }

    /// The same for the tile that is some way from another. Those round one tile share most of the sum.
    #[inline(always)]
    pub fn along_from(&self, id: TileId, way: IVec2) -> usize {
        (self.along_to(id) as u32).wrapping_add_signed(way.y * self.stride as i32 + way.x) as usize
    }

    /// Like [`along`](Self::along).
    #[inline(always)]
    pub fn along_to(&self, id: TileId) -> usize {
        (id.y() as u32 * self.stride + id.x() as u32).wrapping_add(self.first_id) as usize
    }
}

/// The item that is so far along a ring's slots. The check of its bounds is what takes it round, so
/// a map that has never slid pays nothing for the ring.
#[inline(always)]
pub(crate) fn round<T>(items: &[T], along: usize) -> Option<&T> {
    match items.get(along) {
        Some(item) => Some(item),
        None => {
            std::hint::cold_path();
            items.get(along - items.len())
        }
    }
}
