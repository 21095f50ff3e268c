//! The one conversion between tile space and the world.

use glam::{Affine2, DVec2, Vec2, Vec4, Vec4Swizzles, vec4};

/// Where a map lies in the world. The default makes the two spaces the same.
///
/// Points of every floor lead to the one plane of the world, and back to the floor that it is [`on`](Self::on).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout {
    to_world: Affine2,
    to_tiles: Affine2,
    /// Where the ground floor's band begins, and the way from each floor to the next. That is zero if it has none.
    bottom: f32,
    rise: Vec2,
    /// The floor that points of the world are taken to be on.
    floor: i16,
}

/// How far away the floors are that a map does not have.
const NOWHERE: Vec2 = Vec2::new(0.0, 1e5);

impl Layout {
    /// The layout in which tile space is the world.
    pub const IDENTITY: Self = Self {
        to_world: Affine2::IDENTITY,
        to_tiles: Affine2::IDENTITY,
        bottom: 0.0,
        rise: Vec2::ZERO,
        floor: 0,
    };

    /// A layout from the transform that takes tile space to the world, unless it cannot be undone:
    /// a scale of zero, say. Nor may its tiles be so large that an `f32` cannot place the furthest.
    pub fn new(to_world: Affine2) -> Option<Self> {
        let to_tiles = to_world.matrix2.determinant().is_normal().then(|| to_world.inverse())?;
        let furthest = to_world.matrix2 * 2.0_f32.powi(26);
        (to_world.is_finite() && to_tiles.is_finite() && furthest.is_finite()).then_some(Self {
            to_world,
            to_tiles,
            ..Self::IDENTITY
        })
    }

    pub(crate) fn with_floors(self, bottom: f32, rise: Vec2) -> Self {
        Self { bottom, rise, ..self }
    }

    /// The same floors under another transform.
    pub(crate) fn moved_to(&self, to_world: Affine2) -> Option<Self> {
        Some(Self::new(to_world)?.with_floors(self.bottom, self.rise))
    }

    /// The layout that takes points of the world to a floor.
    #[inline]
    pub fn on(&self, floor: i16) -> Self {
        Self { floor, ..*self }
    }

    /// The floor that a point of tile space is on.
    #[inline]
    pub fn floor_at(&self, point: Vec2) -> i16 {
        if self.rise.y == 0.0 { 0 } else { ((point.y - self.bottom) / self.rise.y).floor() as i16 }
    }

    /// The same map, with its tile space starting from what has been this point of it.
    pub(crate) fn counted_from(&self, point: DVec2) -> Self {
        let way = self.to_world.matrix2.as_dmat2() * point;
        let translation = (self.to_world.translation.as_dvec2() + way).as_vec2();
        let bottom = if self.rise.y == 0.0 { 0.0 } else { self.bottom - point.y as f32 };
        Self { bottom, ..*self }.moved_to(Affine2 { translation, ..self.to_world }).unwrap_or(*self)
    }

    /// Whether it differs from another only by the rounding of being worked out from `source`.
    pub(crate) fn is_about(&self, other: &Self, source: &Self) -> bool {
        let [own, theirs, first] = [self, other, source].map(|it| it.to_world);
        let largest = own.translation.abs().max(first.translation.abs()).max_element();
        own.matrix2 == theirs.matrix2
            && own.translation.abs_diff_eq(theirs.translation, 4.0 * f32::EPSILON * largest)
    }

    /// The transform that takes tile space to the world.
    pub fn affine(&self) -> Affine2 {
        self.to_world
    }

    /// A point of tile space, in the world.
    #[inline]
    pub fn to_world(&self, point: Vec2) -> Vec2 {
        match self.floor_at(point) {
            0 => self.to_world.transform_point2(point),
            floor => self.to_world.transform_point2(point - self.rise * f32::from(floor)),
        }
    }

    /// A point of the world, in tile space.
    #[inline]
    pub fn to_tiles(&self, point: Vec2) -> Vec2 {
        // Subtracting first keeps precision on a map far from the origin.
        let point = self.to_tiles.transform_vector2(point - self.to_world.translation);
        match self.floor {
            0 if self.rise.y == 0.0 => point,
            _ if self.rise.y == 0.0 || !point.is_finite() => point + NOWHERE,
            // A point that is far off its floor must not come out on the next.
            floor => {
                let y = point.y.clamp(self.bottom + 0.25, self.bottom + self.rise.y - 0.25);
                point.with_y(y) + self.rise * f32::from(floor)
            }
        }
    }

    /// A direction of the world, in tile space.
    #[inline]
    pub fn vector_to_tiles(&self, vector: Vec2) -> Vec2 {
        self.to_tiles.transform_vector2(vector)
    }

    /// Two vectors of tile space at once, in the world.
    #[inline(always)]
    pub(crate) fn vectors_to_world(&self, [a, b]: [Vec2; 2]) -> [Vec2; 2] {
        let axes = Vec4::from_array(self.to_world.matrix2.to_cols_array());
        let both = axes.xyxy() * vec4(a.x, a.x, b.x, b.x) + axes.zwzw() * vec4(a.y, a.y, b.y, b.y);
        [both.xy(), both.zw()]
    }

    /// A direction or a velocity of tile space, in the world.
    #[inline]
    pub fn vector_to_world(&self, vector: Vec2) -> Vec2 {
        self.to_world.transform_vector2(vector)
    }
}
