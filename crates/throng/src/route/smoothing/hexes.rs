//! The walls that a string meets among hexes.
//!
//! It is pulled taut in axial coordinates. A shear keeps lines straight and hulls convex, and there
//! every corner of a hex is at whole thirds. The agent is taken to be a small hex.

use glam::{IVec2, ivec2};

use super::fixed_point::{TILE, centre, cross, to_tiles};
use super::vertex::Vertex;
use crate::geometry::{Steps, hex};
use crate::nav::View;
use crate::work::Work;

/// How far a hex reaches out of the square that its indices would have.
pub(super) const OVERHANG: i32 = TILE / 6 + 2;

/// A longer line is too much to look along in one step.
const LONGEST_LINE: i32 = 256 * TILE;

/// The ways to three of a hex's corners, in thirds of a tile. The others are opposite.
const CORNERS: [IVec2; 3] = [ivec2(1, 1), ivec2(-1, 2), ivec2(-2, 1)];

/// A grown wall's corners are this many times [`CORNERS`] from its centre.
fn third(half_width: i32) -> i32 {
    (TILE + 2 * half_width + 2) / 3
}

/// How far a gap goes towards the hex that is a step away, where that hex is at twice [`TILE`].
fn depth(gap: IVec2, step: IVec2) -> i32 {
    gap.dot(2 * step + ivec2(step.y, step.x))
}

/// The grown corners that lie on the edges of an open cell. Each belongs to just one cell.
pub(super) fn corners(view: &View, cell: IVec2, half_width: i32) -> impl Iterator<Item = Vertex> {
    hex::outer_corners(view.cells.get(cell).walls()).map(move |steps| {
        let [wall, next] = steps.map(|step| step.offset());
        let outward = next - 2 * wall;
        Vertex::on_corner(centre(cell + wall) + outward * third(half_width), -outward)
    })
}

/// Moves a point of a cell towards its centre, until it is in no grown wall.
pub(crate) fn clear_of_walls(view: &View, cell: IVec2, point: IVec2, half_width: i32) -> IVec2 {
    let room = 2 * TILE - 3 * third(half_width) - 4;
    let walls = (view.cells.get(cell).walls() & Steps::HEX).map(|wall| wall.offset());
    let (offset, is_in) =
        (point - centre(cell), |wall| touches([point; 2], cell + wall, half_width));
    let deepest = walls.clone().map(|wall| depth(offset, wall)).fold(room, i32::max);
    if walls.into_iter().any(is_in) { centre(cell) + offset * room / deepest } else { point }
}

/// True only if a line enters no grown wall.
pub(super) fn is_clear(view: &View, ends: [IVec2; 2], half_width: i32, work: &mut Work) -> bool {
    let [from, to] = ends.map(|end| to_tiles(view.topology, end).into());
    (ends[1] - ends[0]).abs().max_element() <= LONGEST_LINE
        && view.topology.line(from, to).all(|span| {
            work.charge_eighths(6);
            let cell = view.cells.get(span.tile);
            let mut walls = cell.walls() & Steps::HEX;
            let is_in_way = |wall: IVec2| !view.is_open(wall) && touches(ends, wall, half_width);
            cell.is_open() && !walls.any(|wall| is_in_way(span.tile + wall.offset()))
        })
}

/// Whether a line enters one grown wall: no edge of either parts the two.
fn touches(ends: [IVec2; 2], wall: IVec2, half_width: i32) -> bool {
    let ([a, b], third) = (ends.map(|end| end - centre(wall)), third(half_width));
    let is_beyond = |side: IVec2| depth(a, side).min(depth(b, side)) >= 3 * third;
    let breadth = CORNERS.map(|corner| cross(b - a, corner * third).abs());
    !hex::SIDES.iter().any(|side| is_beyond(side.offset()))
        && (a == b || breadth.iter().any(|&breadth| cross(b - a, a).abs() < breadth))
}
