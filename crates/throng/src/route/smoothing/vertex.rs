//! A point of the string, and the corner that it may be caught on.

use glam::{I8Vec2, IVec2};

use super::fixed_point::grown_corner;
use crate::geometry::Step;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertex {
    pub point: IVec2,
    /// The way to the wall whose corner this is, or else zero.
    pub wall: I8Vec2,
    /// Whether it stands for a turn of the route through the tiles.
    pub is_turn: bool,
}

impl Vertex {
    #[inline]
    pub fn at(point: IVec2) -> Self {
        Self { point, ..Self::default() }
    }

    /// At the grown corner of the wall that lies a diagonal step from a cell.
    #[inline]
    pub fn round(cell: IVec2, wall: Step, half_width: i32) -> Self {
        Self::on_corner(grown_corner(cell, wall, half_width), wall.offset())
    }

    #[inline]
    pub fn on_corner(point: IVec2, to_wall: IVec2) -> Self {
        Self { point, wall: to_wall.as_i8vec2(), is_turn: false }
    }
}
