//! The nearest point of a line segment.

use glam::DVec2;

/// The point of the segment from `a` to `b` that is nearest to `point`.
#[inline]
pub(crate) fn nearest_on_segment(point: DVec2, a: DVec2, b: DVec2) -> DVec2 {
    let along = b - a;
    let fraction = (point - a).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    a + along * fraction.clamp(0.0, 1.0)
}
