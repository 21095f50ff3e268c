//! Exact geometry for smoothing, in 1,024ths of a tile, with the agent taken to be a small square.
//!
//! Each wall grows by the square's half-width, and the agent shrinks to a point. A line may touch
//! a grown wall but not enter it, so a disc on the line is always clear.

use glam::{I64Vec2, IVec2, Vec2};

use crate::geometry::{Step, Topology, hex};

pub(crate) const TILE: i32 = 1024;

pub(crate) fn to_fixed(topology: Topology, point: Vec2) -> IVec2 {
    if topology.is_hex() {
        return ((hex::to_axial(point.into()) + 0.5) * f64::from(TILE)).round().as_ivec2();
    }
    // `floor` is a library call on baseline x86-64.
    let fine = point * TILE as f32 + 0.5;
    fine.as_ivec2() - IVec2::from(fine.cmplt(fine.as_ivec2().as_vec2()))
}

#[inline]
pub(crate) fn to_tiles(topology: Topology, point: IVec2) -> Vec2 {
    let point = point.as_vec2() / TILE as f32;
    if topology.is_hex() { hex::from_axial((point - 0.5).into()).as_vec2() } else { point }
}

pub(crate) fn centre(cell: IVec2) -> IVec2 {
    cell * TILE + TILE / 2
}

#[inline]
pub(super) fn cross(a: IVec2, b: IVec2) -> i64 {
    let [a, b] = [a, b].map(I64Vec2::from);
    a.x * b.y - a.y * b.x
}

/// A grown wall's corner, in the cell that lies diagonally off it.
#[inline]
pub(super) fn grown_corner(cell: IVec2, to_wall: Step, half_width: i32) -> IVec2 {
    centre(cell) + to_wall.offset() * (TILE / 2 - half_width)
}
