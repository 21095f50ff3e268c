//! The kinds of tilemap, and how each arranges its positions.

use bevy::math::DAffine2;
use bevy::prelude::*;
#[cfg(feature = "tilemap")]
use bevy_ecs_tilemap::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// Bevy's own, which has squares.
    Chunk,
    #[cfg(feature = "tilemap")]
    Entities(TilemapType),
}

/// The space that a tile takes, and where the first one is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spacing {
    pub pitch: Vec2,
    pub picture: Vec2,
    #[cfg(feature = "tilemap")]
    pub anchor: TilemapAnchor,
}

impl Spacing {
    pub fn of_squares(pitch: Vec2) -> Self {
        Self {
            pitch,
            picture: pitch,
            #[cfg(feature = "tilemap")]
            anchor: TilemapAnchor::None,
        }
    }
}

impl Kind {
    pub fn is_hex(self) -> bool {
        #[cfg(feature = "tilemap")]
        if let Self::Entities(TilemapType::Hexagon(_)) = self {
            return true;
        }
        false
    }

    /// Takes an index to its tile's centre, in the space of a tilemap.
    #[cfg_attr(not(feature = "tilemap"), expect(unused_variables))]
    pub fn centres(self, size: UVec2, spacing: Spacing) -> DAffine2 {
        #[cfg(feature = "tilemap")]
        if let Self::Entities(kind) = self {
            let (size, pitch, picture) =
                (size.into(), spacing.pitch.into(), spacing.picture.into());
            let centre = |position: UVec2| {
                let (position, anchor) = (TilePos::from(position), &TilemapAnchor::None);
                position.center_in_world(&size, &pitch, &picture, &kind, anchor).as_dvec2()
            };
            let indices = IVec2::AXES.map(|axis| self.sheared(axis, 1).as_dvec2());
            let [centres, indices] =
                [UVec2::AXES.map(centre), indices].map(|[x, y]| bevy::math::DMat2::from_cols(x, y));
            let first = spacing.anchor.as_offset(&size, &pitch, &picture, &kind).as_dvec2();
            return DAffine2::from_mat2_translation(centres * indices.inverse(), first);
        }
        DAffine2::from_scale(spacing.pitch.as_dvec2())
    }

    /// A grid's axes are straight lines, which the rows or the columns of some tilemaps are not. So a
    /// position is sheared into an *index*. `way` is 1 from a position to its index, and -1 back.
    #[inline]
    pub fn sheared(self, at: IVec2, way: i32) -> IVec2 {
        let shear = match self {
            Self::Chunk => IVec2::ZERO,
            #[cfg(feature = "tilemap")]
            Self::Entities(kind) => match kind {
                TilemapType::Hexagon(HexCoordSystem::RowOdd) => ivec2(-(at.y >> 1), 0),
                TilemapType::Hexagon(HexCoordSystem::RowEven) => {
                    ivec2((at.y >> 1).wrapping_sub(at.y), 0)
                }
                TilemapType::Hexagon(HexCoordSystem::ColumnOdd) => ivec2(0, -(at.x >> 1)),
                TilemapType::Hexagon(HexCoordSystem::ColumnEven) => {
                    ivec2(0, (at.x >> 1).wrapping_sub(at.x))
                }
                TilemapType::Isometric(IsoCoordSystem::Staggered) => ivec2(0, at.x),
                _ => IVec2::ZERO,
            },
        };
        at.wrapping_add(shear.wrapping_mul(IVec2::splat(way)))
    }

    /// The box round the indices of a tilemap, with both corners inside it.
    pub fn index_bounds(self, size: UVec2) -> IRect {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
        let indices = corners.map(|corner| self.sheared(corner * (size.as_ivec2() - 1), 1));
        indices.iter().fold(IRect::default(), |bounds, &index| bounds.union_point(index))
    }
}
