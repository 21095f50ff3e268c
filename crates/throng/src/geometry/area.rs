//! A rectangle of tiles.

use glam::{IVec2, UVec2, ivec2};

/// Both corners are inside. It is empty if `min` passes `max` on either axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    pub const EMPTY: Self = Self { min: IVec2::splat(1 << 30), max: IVec2::splat(-(1 << 30)) };

    #[inline]
    pub fn of(tile: IVec2) -> Self {
        Self { min: tile, max: tile }
    }

    pub fn of_size(size: IVec2) -> Self {
        Self { min: IVec2::ZERO, max: size - 1 }
    }

    /// A rectangle as a game gives it, cut down so that no sum of its numbers can overflow.
    pub fn of_rectangle(min: IVec2, size: UVec2) -> Self {
        // Far enough out to be off any map.
        const FAR: IVec2 = IVec2::splat(1 << 24);
        let end = min.saturating_add_unsigned(size);
        Self { min: min.clamp(-FAR, FAR), max: end.clamp(-FAR, FAR) - 1 }
    }

    /// How many tiles it has along each side.
    pub fn size(self) -> IVec2 {
        if self.is_empty() { IVec2::ZERO } else { self.max - self.min + 1 }
    }

    pub fn count(self) -> u64 {
        self.size().as_u64vec2().element_product()
    }

    #[inline]
    pub fn moved(self, by: IVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The squares of 2^`bits` tiles that it touches.
    #[inline]
    pub fn in_squares(self, bits: u32) -> Self {
        Self { min: self.min >> bits, max: self.max >> bits }
    }

    pub fn meets(self, other: Self) -> bool {
        !self.within(other).is_empty()
    }

    pub fn holds(self, other: Self) -> bool {
        other.is_empty() || self.contains(other.min) && self.contains(other.max)
    }

    /// The nearest tile that is inside, unless it is empty.
    #[inline]
    pub fn nearest(self, tile: IVec2) -> IVec2 {
        tile.max(self.min).min(self.max)
    }

    /// Takes its first row off.
    pub fn take_row(&mut self) -> Option<Self> {
        let row = Self { min: self.min, max: self.max.with_y(self.min.y) };
        (!self.is_empty()).then(|| self.min.y += 1).map(|()| row)
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    #[inline]
    pub fn contains(self, tile: IVec2) -> bool {
        (tile.cmpge(self.min) & tile.cmple(self.max)).all()
    }

    #[inline]
    pub fn grown(self, below: i32, above: i32) -> Self {
        Self { min: self.min - below, max: self.max + above }
    }

    #[inline]
    pub fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn joined(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The parts of it that are outside another. Some may be empty.
    pub fn without(self, other: Self) -> [Self; 4] {
        let (Self { min, max }, both) = (self, self.within(other));
        if both.is_empty() {
            return [self, Self::EMPTY, Self::EMPTY, Self::EMPTY];
        }
        [
            Self { min, max: max.with_y(both.min.y - 1) },
            Self { min: min.with_y(both.min.y), max: ivec2(both.min.x - 1, both.max.y) },
            Self { min: ivec2(both.max.x + 1, both.min.y), max: max.with_y(both.max.y) },
            Self { min: min.with_y(both.max.y + 1), max },
        ]
    }

    /// The way to a tile, from the nearest that is inside.
    #[inline]
    pub fn gap_to(self, tile: IVec2) -> IVec2 {
        tile - self.nearest(tile)
    }

    /// The tile so many places on, row by row.
    pub fn tile(self, index: i32) -> Option<IVec2> {
        let width = (!self.is_empty()).then(|| self.max.x - self.min.x + 1)?;
        Some(self.min + ivec2(index % width, index / width)).filter(|tile| tile.y <= self.max.y)
    }

    #[inline]
    pub fn tiles(self) -> impl Iterator<Item = IVec2> + Clone {
        let Self { min, max } = self;
        (min.y..max.y + 1).flat_map(move |y| (min.x..max.x + 1).map(move |x| ivec2(x, y)))
    }
}
