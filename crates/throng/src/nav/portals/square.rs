//! Squares of 17 × 17 cells, and the places in them.
//!
//! A *chunk* is a square whose corner is on a multiple of 16, so neighbouring chunks share the line of
//! cells between them. Every step then lies inside some chunk, on any topology, and a portal is one cell.

use glam::{IVec2, ivec2};

use crate::geometry::{Area, Step};

/// From one border to the next.
pub(super) const SIDE: i32 = 16;

/// The side of a square with both of its borders, and a ring of the cells round them.
pub(super) const WIDTH: usize = SIDE as usize + 3;
pub(super) const PLACES: usize = WIDTH * WIDTH;

/// It is named by its lowest cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Square([i32; 2]);

impl Square {
    /// The chunk at these coordinates, which count chunks.
    #[inline]
    pub(super) fn chunk(at: IVec2) -> Self {
        Self((at * SIDE).into())
    }

    #[inline]
    pub(super) fn at(self) -> IVec2 {
        self.corner() >> SIDE.ilog2()
    }

    #[inline]
    pub fn can_hold(area: Area) -> bool {
        (area.max - area.min).max_element() <= SIDE
    }

    /// The one that has an area in its middle.
    pub fn round(area: Area) -> Self {
        Self(((area.min + area.max + 1 - SIDE) >> 1_u32).into())
    }

    #[inline]
    fn corner(self) -> IVec2 {
        self.0.into()
    }

    /// One of the chunks that hold a cell. There are four numbers, and only a corner has them all.
    #[inline]
    pub fn holding(cell: IVec2, number: u32) -> Option<Self> {
        let back = ivec2(number as i32 & 1, number as i32 >> 1 & 1);
        (cell & (SIDE - 1) & -back == IVec2::ZERO)
            .then(|| Self::chunk((cell >> SIDE.ilog2()) - back))
    }

    /// Its number among the chunks that hold one of its cells.
    #[inline]
    pub fn number_for(self, cell: IVec2) -> u32 {
        let back = (cell >> SIDE.ilog2()) - self.at();
        (back.x | back.y << 1) as u32
    }

    /// The coordinates of the chunks that depend on some cells.
    #[inline]
    pub(super) fn reading(cells: Area) -> Area {
        Area { min: (cells.min - 2) >> SIDE.ilog2(), max: (cells.max + 1) >> SIDE.ilog2() }
    }

    /// Its cells, borders included.
    #[inline]
    pub fn area(self) -> Area {
        Area::of(self.corner()).grown(0, SIDE)
    }

    #[inline]
    pub fn place_of(self, cell: IVec2) -> Place {
        Place::new(cell - self.corner())
    }

    #[inline]
    pub fn cell_at(self, place: Place) -> IVec2 {
        self.corner() + place.offset()
    }
}

/// A cell of a square, counted from its lowest corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place([u8; 2]);

impl Place {
    #[inline]
    pub(super) fn new(offset: IVec2) -> Self {
        Self([offset.x as u8, offset.y as u8])
    }

    #[inline]
    pub(super) fn offset(self) -> IVec2 {
        ivec2(self.0[0].into(), self.0[1].into())
    }

    /// Where it is in an array that has the ring too.
    #[inline]
    pub(super) fn index(self) -> usize {
        (usize::from(self.0[1]) + 1) * WIDTH + usize::from(self.0[0]) + 1
    }
}

/// How far a step moves an index of a patch.
#[inline(always)]
pub(super) const fn stride_of(step: Step) -> isize {
    step.offset().y as isize * WIDTH as isize + step.offset().x as isize
}
