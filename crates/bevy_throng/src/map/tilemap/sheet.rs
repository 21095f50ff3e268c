//! A tilemap's shape, and where it lies in the world.

use bevy::math::{DAffine2, DAffine3, DMat2};
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use throng::Grid;

/// A tilemap as it is on one tick. Places are in `f64`, since a chunk may lie a million tiles from
/// its map's entity, and that entity as far the other way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sheet {
    pub tilemap: Entity,
    pub kind: TilemapType,
    pub size: UVec2,
    pub pitch: Vec2,
    pub picture: Vec2,
    pub anchor: TilemapAnchor,
    pub to_world: DAffine2,
    /// Takes it to its map's entity if that is an ancestor, and otherwise to the world.
    pub to_map: DAffine3,
    /// Whether it is on the map's own entity.
    pub is_own: bool,
    /// How many transforms between it and its map move it aside. An editor's offset is one more.
    pub shifts: u8,
    /// Whether it has a `TileStorage`, and nothing in that.
    pub is_empty: bool,
    pub has_terrain: bool,
    pub floor: i16,
}

impl Sheet {
    pub fn is_hex(&self) -> bool {
        matches!(self.kind, TilemapType::Hexagon(_))
    }

    /// The size of a tile's picture in tiles, on each axis where that is more than one.
    pub fn overhang(&self) -> Vec2 {
        (self.picture / self.pitch).max(Vec2::ONE)
    }

    /// Takes an index to its tile's centre in the world.
    ///
    /// An anchor goes by the pictures, and so would put a layer of tall ones off the others' tiles.
    /// All of a map's tilemaps are therefore placed as if they had one `overhang`.
    pub fn centres(&self, overhang: Vec2) -> DAffine2 {
        // A size out of range would overflow here, before it can be refused.
        let size = self.size.clamp(UVec2::ONE, UVec2::splat(Grid::MAX_SIDE)).into();
        let picture =
            if overhang == self.overhang() { self.picture } else { self.pitch * overhang };
        let (pitch, picture) = (self.pitch.into(), picture.into());
        let centre = |position: UVec2| {
            let (position, anchor) = (TilePos::from(position), &TilemapAnchor::None);
            position.center_in_world(&size, &pitch, &picture, &self.kind, anchor).as_dvec2()
        };
        let indices = IVec2::AXES.map(|axis| sheared(self.kind, axis, 1).as_dvec2());
        let [centres, indices] =
            [UVec2::AXES.map(centre), indices].map(|[x, y]| DMat2::from_cols(x, y));
        let first = self.anchor.as_offset(&size, &pitch, &picture, &self.kind).as_dvec2();
        self.to_world * DAffine2::from_mat2_translation(centres * indices.inverse(), first)
    }
}

/// A grid's axes are straight lines, which the rows or the columns of some tilemaps are not. So a
/// position is sheared into an *index*. `way` is 1 from a position to its index, and -1 back.
#[inline]
pub(super) fn sheared(kind: TilemapType, at: IVec2, way: i32) -> IVec2 {
    let shear = match kind {
        TilemapType::Hexagon(HexCoordSystem::RowOdd) => ivec2(-(at.y >> 1), 0),
        TilemapType::Hexagon(HexCoordSystem::RowEven) => ivec2((at.y >> 1).wrapping_sub(at.y), 0),
        TilemapType::Hexagon(HexCoordSystem::ColumnOdd) => ivec2(0, -(at.x >> 1)),
        TilemapType::Hexagon(HexCoordSystem::ColumnEven) => {
            ivec2(0, (at.x >> 1).wrapping_sub(at.x))
        }
        TilemapType::Isometric(IsoCoordSystem::Staggered) => ivec2(0, at.x),
        _ => IVec2::ZERO,
    };
    at.wrapping_add(shear.wrapping_mul(IVec2::splat(way)))
}

/// The box round the indices of a tilemap, with both corners inside it.
pub(super) fn index_bounds(kind: TilemapType, size: UVec2) -> IRect {
    let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
    let indices = corners.map(|corner| sheared(kind, corner * (size.as_ivec2() - 1), 1));
    indices.iter().fold(IRect::default(), |bounds, &index| bounds.union_point(index))
}
