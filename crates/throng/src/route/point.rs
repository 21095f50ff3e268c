//! Exact geometry for smoothing, in 1,024ths of a tile, with the agent taken to be a small square.
//!
//! Each wall grows by the square's half-width, and the agent shrinks to a point. A line may touch
//! a grown wall but not enter it, so a disc on the line is always clear.

use glam::{I64Vec2, IVec2, Vec2};

use crate::grid::{Block, Lines, Step, View};

pub(super) const TILE: i32 = 1024;

pub(super) fn to_fixed(point: Vec2) -> IVec2 {
    (point * TILE as f32 + 0.5).as_ivec2()
}

pub(super) fn to_tiles(point: IVec2) -> Vec2 {
    point.as_vec2() / TILE as f32
}

pub(super) fn centre(cell: IVec2) -> IVec2 {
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

/// Whichever of the rows and the columns an extent crosses fewer of, and whether that swaps the axes.
#[inline]
pub(super) fn fewest_lines(view: &View, extent: IVec2) -> (&Lines, bool) {
    let is_swapped = extent.x.abs() < extent.y.abs();
    (if is_swapped { &view.lanes.columns } else { &view.lanes.rows }, is_swapped)
}

#[inline]
pub(super) fn swapped_if(is_swapped: bool, point: IVec2) -> IVec2 {
    if is_swapped { IVec2::new(point.y, point.x) } else { point }
}

/// Whether a line that is inside the map enters a wall, and how many lines were read.
pub(super) fn meets_wall(view: &View, from: IVec2, to: IVec2, half_width: i32) -> (bool, u32) {
    // No point of the lattice is this near a line without being on it.
    const HAIR: f64 = 5e-8;

    let (lines, is_swapped) = fewest_lines(view, to - from);
    let [a, b] = [from, to].map(|end| swapped_if(is_swapped, end));
    let [low, high] = if a.y <= b.y { [a, b] } else { [b, a] };
    let slope = f64::from(high.x - low.x) / f64::from((high.y - low.y).max(1));
    let (first, last) = ((low.y - half_width).max(0) / TILE, (high.y + half_width - 1) / TILE);
    let margin = f64::from(half_width) - HAIR;
    for (read, line) in (1..).zip(first..last + 1) {
        let x_at = |y: i32| f64::from(low.x) + f64::from(y.clamp(low.y, high.y) - low.y) * slope;
        let enter = x_at(line * TILE - half_width);
        let leave =
            if low.y == high.y { high.x.into() } else { x_at((line + 1) * TILE + half_width) };
        let (left, right) = if enter < leave { (enter, leave) } else { (leave, enter) };
        let span = [left - margin, right + margin].map(|x| (x * (1.0 / TILE as f64)) as i32);

        if lines.any(line, span, Block::walls, |_| true) {
            return (true, read);
        }
    }
    (false, (last + 1 - first) as u32)
}
