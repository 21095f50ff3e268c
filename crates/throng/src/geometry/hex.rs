//! The geometry of regular hexes, with axial indices and centres 1 apart. A row runs along x.

use glam::{DVec2, IVec2, dvec2, ivec2};

use super::segment::nearest_on_segment;
use super::step::{Step, Steps};

/// The distance between two rows.
pub(super) const ROW: f64 = 0.866_025_403_784_438_6;

/// The length of an edge, which is also how far a corner is from the centre.
pub(crate) const EDGE: f64 = 0.5 / ROW;

/// The centre of hex (0, 0), which puts the whole map at positive coordinates.
const ORIGIN: DVec2 = dvec2(0.5, EDGE);

/// The six steps, anticlockwise.
pub(crate) const SIDES: [Step; 6] = {
    let step = Step::from_index;
    [step(0), step(1), step(5), step(2), step(3), step(7)]
};

/// A gap in axial coordinates, in tile space.
#[inline]
pub(crate) fn span(gap: DVec2) -> DVec2 {
    dvec2(gap.x + gap.y / 2.0, gap.y * ROW)
}

/// A point of tile space, in axial coordinates. Centres are at whole numbers.
#[inline]
pub(crate) fn to_axial(point: DVec2) -> DVec2 {
    let row = (point.y - ORIGIN.y) * (1.0 / ROW);
    dvec2(point.x - ORIGIN.x - row / 2.0, row)
}

#[inline]
pub(crate) fn from_axial(axial: DVec2) -> DVec2 {
    ORIGIN + span(axial)
}

#[inline]
pub(crate) fn centre(tile: IVec2) -> DVec2 {
    from_axial(tile.as_dvec2())
}

#[inline(never)]
pub(crate) fn tile_at(point: DVec2) -> IVec2 {
    let axial = to_axial(point);
    let tile = (axial + 0.5).floor();
    // Only the two sharp corners of that rhombus belong to other hexes.
    let rest = axial - tile;
    let (along, up) = (2.0 * rest.x + rest.y, rest.x + 2.0 * rest.y);
    let step = match () {
        () if along.abs().max(up.abs()) <= 1.0 => DVec2::ZERO,
        () if along.abs() > up.abs() => DVec2::X * along.signum(),
        () => DVec2::Y * up.signum(),
    };
    (tile + step).as_ivec2()
}

/// The ends of the edge that a step crosses, from the centre.
#[inline]
pub(super) fn edge(step: Step) -> [DVec2; 2] {
    let normal = span(step.offset().as_dvec2());
    [-EDGE, EDGE].map(|along| (normal + normal.perp() * along) / 2.0)
}

#[inline]
pub(crate) fn nearest_on_edge(point: DVec2, step: Step) -> DVec2 {
    let [a, b] = edge(step);
    nearest_on_segment(point, a, b)
}

/// The nearest point of a hex. Both points are from its centre.
pub(crate) fn clamp(point: DVec2) -> DVec2 {
    let depth = |step: &Step| point.dot(span(step.offset().as_dvec2()));
    let facing = SIDES.into_iter().max_by(|a, b| depth(a).total_cmp(&depth(b)));
    facing.filter(|step| depth(step) > 0.5).map_or(point, |step| nearest_on_edge(point, step))
}

/// The fraction at which a line leaves a hex, and the step that it takes there.
#[inline(never)]
pub(crate) fn exit(tile: IVec2, from: DVec2, delta: DVec2) -> (f64, IVec2) {
    let (from, mut first) = (from - centre(tile), (f64::INFINITY, IVec2::ZERO));
    for step in [ivec2(1, 0), ivec2(0, 1), ivec2(-1, 1)] {
        let normal = span(step.as_dvec2());
        let rate = delta.dot(normal);
        let fraction = (0.5 - from.dot(normal) * rate.signum()) / rate.abs();
        if rate != 0.0 && fraction < first.0 {
            first = (fraction, if rate > 0.0 { step } else { -step });
        }
    }
    first
}

/// Whether a segment inside a hex keeps `radius` from the walls beside it. Its ends are from the
/// centre. Of a neighbour, the shared edge is always the nearest part.
#[inline(never)]
pub(crate) fn is_clear_of(walls: Steps, a: DVec2, b: DVec2, radius: f64) -> bool {
    (walls & Steps::HEX).all(|step| {
        let normal = span(step.offset().as_dvec2());
        let is_apart = |point: DVec2, other| point.distance_squared(other) >= radius * radius;
        a.dot(normal).max(b.dot(normal)) <= 0.5 - radius
            || [a, b].into_iter().all(|end| is_apart(end, nearest_on_edge(end, step)))
                && edge(step).into_iter().all(|end| is_apart(end, nearest_on_segment(end, a, b)))
    })
}

/// Moves a point into a hex, and clear of the walls beside it. Both points are from its centre.
#[inline(never)]
pub(crate) fn fit(walls: Steps, point: DVec2, radius: f64) -> DVec2 {
    // Keep off the borders, where rounding could give it to a neighbour.
    const INSIDE: f64 = 0.998;
    (walls & Steps::HEX).fold(clamp(point / INSIDE) * INSIDE, |point, step| {
        let wall = nearest_on_edge(point, step);
        let (away, distance) = (point - wall).normalize_and_length();
        if distance < radius { wall + away * radius } else { point }
    })
}

/// The walls that have an open hex next after them, and so end in a corner that sticks out.
#[inline]
pub(crate) fn outer_corners(walls: Steps) -> impl Iterator<Item = [Step; 2]> {
    let pairs = (0..6).map(|side| [SIDES[side], SIDES[(side + 1) % 6]]);
    pairs.filter(move |&[wall, next]| walls.contains(wall) && !walls.contains(next))
}

/// The corner of a hex that follows one of its sides.
pub(crate) fn corner(tile: IVec2, side: Step) -> DVec2 {
    centre(tile) + edge(side)[1]
}

/// Moves a point clear of the corners of a hex that follow some of its sides.
pub(crate) fn clear_of_corners(sides: Steps, tile: IVec2, point: DVec2, radius: f64) -> DVec2 {
    sides.map(|side| corner(tile, side)).fold(point, |point, corner| {
        let (away, distance) = (point - corner).normalize_and_length();
        if distance < radius { corner + away * radius } else { point }
    })
}
