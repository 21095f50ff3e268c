//! How one tilemap's positions become tiles of a grid.

use bevy::ecs::query::QueryData;
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use throng::Grid;

/// A tilemap's place in a grid.
///
/// A grid's axes are straight lines, which the rows or the columns of some tilemaps are not. So a
/// position is first sheared into an *index*, and then moved by an offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Part {
    pub tilemap: Entity,
    kind: TilemapType,
    pub(super) size: UVec2,
    pub(super) offset: IVec2,
}

impl Part {
    pub fn tile_of(&self, position: UVec2) -> Option<IVec2> {
        let index =
            position.cmplt(self.size).all().then(|| self.sheared(position.as_ivec2(), 1))?;
        Some(index + self.offset)
    }

    pub fn position_of(&self, tile: IVec2) -> Option<UVec2> {
        let position = self.sheared(tile.wrapping_sub(self.offset), -1).as_uvec2();
        position.cmplt(self.size).all().then_some(position)
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = IVec2> {
        let row = move |y| (0..self.size.x).filter_map(move |x| self.tile_of(uvec2(x, y)));
        (0..self.size.y).flat_map(row)
    }

    /// Tiles whose box holds all of its own.
    pub(super) fn corners(&self) -> impl Iterator<Item = IVec2> {
        let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].into_iter();
        corners.filter_map(|corner| self.tile_of(corner * (self.size - 1)))
    }

    pub(super) fn is_hex(&self) -> bool {
        matches!(self.kind, TilemapType::Hexagon(_))
    }

    /// `way` is 1 from a position to its index, and -1 back.
    fn sheared(&self, at: IVec2, way: i32) -> IVec2 {
        let shear = match self.kind {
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
        };
        at.wrapping_add(shear.wrapping_mul(IVec2::splat(way)))
    }
}

#[derive(QueryData)]
pub(crate) struct Shape {
    pub entity: Entity,
    size: &'static TilemapSize,
    pitch: &'static TilemapGridSize,
    tile_size: &'static TilemapTileSize,
    kind: &'static TilemapType,
    anchor: Option<&'static TilemapAnchor>,
}

impl ShapeItem<'_, '_> {
    pub(super) fn part(&self) -> Part {
        Part {
            tilemap: self.entity,
            kind: *self.kind,
            size: (*self.size).into(),
            offset: IVec2::ZERO,
        }
    }

    /// Takes an index to its tile's centre, in the tilemap's own space.
    pub(super) fn centres(&self) -> Affine2 {
        // A size out of range would overflow here, before it can be refused.
        let size = UVec2::from(*self.size).clamp(UVec2::ONE, UVec2::splat(Grid::MAX_SIDE)).into();
        let centre = |position: UVec2| {
            let anchor = &TilemapAnchor::None;
            TilePos::from(position).center_in_world(
                &size,
                self.pitch,
                self.tile_size,
                self.kind,
                anchor,
            )
        };
        let indices = UVec2::AXES.map(|axis| self.part().sheared(axis.as_ivec2(), 1).as_vec2());
        let [centres, indices] =
            [UVec2::AXES.map(centre), indices].map(|[x, y]| Mat2::from_cols(x, y));
        let anchor = self.anchor.copied().unwrap_or_default();
        let first = anchor.as_offset(&size, self.pitch, self.tile_size, self.kind);
        Affine2::from_mat2_translation(centres * indices.inverse(), first)
    }
}
