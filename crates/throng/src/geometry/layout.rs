//! The one conversion between tile space and the world.

use glam::{Affine2, DVec2, Vec2, Vec4, Vec4Swizzles, vec4};

/// Where a map lies in the world. The default makes the two spaces the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout {
    to_world: Affine2,
    to_tiles: Affine2,
}

impl Layout {
    /// The layout in which tile space is the world.
    pub const IDENTITY: Self = Self { to_world: Affine2::IDENTITY, to_tiles: Affine2::IDENTITY };

    /// A layout from the transform that takes tile space to the world, unless it cannot be undone:
    /// a scale of zero, say.
    pub fn new(to_world: Affine2) -> Option<Self> {
        let to_tiles = to_world.matrix2.determinant().is_normal().then(|| to_world.inverse())?;
        (to_world.is_finite() && to_tiles.is_finite()).then_some(Self { to_world, to_tiles })
    }

    /// The same map, with its tile space starting from what has been this point of it.
    pub(crate) fn counted_from(&self, point: DVec2) -> Self {
        let way = self.to_world.matrix2.as_dmat2() * point;
        let translation = (self.to_world.translation.as_dvec2() + way).as_vec2();
        Self::new(Affine2 { translation, ..self.to_world }).unwrap_or(*self)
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
        self.to_world.transform_point2(point)
    }

    /// A point of the world, in tile space.
    #[inline]
    pub fn to_tiles(&self, point: Vec2) -> Vec2 {
        // Subtracting first keeps precision on a map far from the origin.
        self.to_tiles.transform_vector2(point - self.to_world.translation)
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
