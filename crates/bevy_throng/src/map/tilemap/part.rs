//! How one tilemap's positions become tiles of a grid.

use bevy::math::Affine2;
use bevy::prelude::*;

use super::kind::Kind;
use super::sheet::Sheet;

/// Settles a point that is exactly on a border, so that rounding cannot.
const BIAS: f32 = 0.01;

/// A tilemap's place in a grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub tilemap: Entity,
    kind: Kind,
    size: UVec2,
    /// The tile of its first position.
    pub offset: IVec2,
    /// For tiles of another size or shape than the grid's: takes a tile, less `offset`, to an index.
    to_index: Option<Affine2>,
    /// A layer that lies a little off another only puts terrain on that one's ground.
    pub is_ground: bool,
    /// Holds all of its tiles, with both corners inside.
    pub bounds: IRect,
}

impl Part {
    /// A tilemap whose tiles are the grid's own.
    pub fn new(sheet: &Sheet, offset: IVec2) -> Self {
        let (Sheet { tilemap, kind, size, .. }, own) =
            (*sheet, sheet.kind.index_bounds(sheet.size));
        let bounds = IRect { min: own.min + offset, max: own.max + offset };
        Self { tilemap, kind, size, offset, to_index: None, is_ground: true, bounds }
    }

    /// Any other tilemap. `to_tiles` takes an index to a tile, less `offset`.
    pub fn resampled(sheet: &Sheet, offset: IVec2, to_tiles: Affine2) -> Self {
        let own = sheet.kind.index_bounds(sheet.size).as_rect().inflate(0.5);
        let middle = to_tiles.transform_point2(own.center());
        let half = to_tiles.matrix2.abs() * own.half_size();
        let [min, max] = [(middle - half + BIAS).round(), (middle + half - BIAS).round()];
        let bounds = IRect::from_corners(min.as_ivec2() + offset, max.as_ivec2() + offset);
        Self { to_index: Some(to_tiles.inverse()), bounds, ..Self::new(sheet, offset) }
    }

    /// Every position, if it is a chunk. The index may know that at another size by now.
    pub fn chunk_positions(&self) -> impl Iterator<Item = UVec2> + use<> {
        let size = if self.kind == Kind::Chunk { self.size } else { UVec2::ZERO };
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
    }

    pub fn chunk_index_of(&self, tile: IVec2) -> Option<usize> {
        let position = self.position_of(tile).filter(|_| self.kind == Kind::Chunk)?;
        Some((position.y * self.size.x + position.x) as usize)
    }

    pub fn is_resampled(&self) -> bool {
        self.to_index.is_some()
    }

    /// Whether the two put the same positions on the same tiles.
    pub fn is_like(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.tilemap, it.kind, it.size, it.offset, it.is_ground);
        key(self) == key(other)
            && match (self.to_index, other.to_index) {
                (Some(own), Some(other)) => own.abs_diff_eq(other, 1e-3),
                (own, other) => own == other,
            }
    }

    /// The tile under the middle of a position.
    pub fn tile_of(&self, position: UVec2) -> Option<IVec2> {
        let index =
            position.cmplt(self.size).all().then(|| self.kind.sheared(position.as_ivec2(), 1))?;
        let resampled = |it: Affine2| nearest(it.inverse().transform_point2(index.as_vec2()));
        Some(self.to_index.map_or(index, resampled) + self.offset)
    }

    /// The position under the middle of a tile.
    #[inline]
    pub fn position_of(&self, tile: IVec2) -> Option<UVec2> {
        let tile = tile.wrapping_sub(self.offset);
        self.position(self.to_index.map_or(tile, |it| nearest(it.transform_point2(tile.as_vec2()))))
    }

    #[inline]
    pub fn has_ground_at(&self, tile: IVec2) -> bool {
        self.is_ground && self.position_of(tile).is_some()
    }

    /// Every position whose terrain counts on a tile: the one under its middle, and any smaller
    /// ones that have their middles on it. So each position counts somewhere, and no wall is lost.
    #[inline]
    pub fn for_positions_at(&self, tile: IVec2, mut visit: impl FnMut(UVec2)) {
        let Some(to_index) = self.to_index else {
            return self.position_of(tile).into_iter().for_each(visit);
        };
        let indices = around(to_index, tile.wrapping_sub(self.offset), 0.0);
        tiles_in(indices).filter_map(|index| self.position(index)).for_each(&mut visit);
    }

    /// Every tile on which a position counts.
    pub fn for_tiles_at(&self, position: UVec2, mut visit: impl FnMut(IVec2)) {
        let Some(tile) = self.tile_of(position) else { return };
        let Some(to_index) = self.to_index else { return visit(tile) };
        let index = self.kind.sheared(position.as_ivec2(), 1);
        let reach = to_index.matrix2.inverse().abs() * (to_index.matrix2.abs() * Vec2::ONE);
        let near = tiles_in(around(to_index.inverse(), index, reach.max_element()));
        near.filter(|&it| around(to_index, it, 0.0).contains(index))
            .for_each(|it| visit(it + self.offset));
    }

    #[inline]
    fn position(&self, index: IVec2) -> Option<UVec2> {
        let position = self.kind.sheared(index, -1).as_uvec2();
        position.cmplt(self.size).all().then_some(position)
    }
}

fn nearest(point: Vec2) -> IVec2 {
    (point - 0.5 - BIAS).ceil().as_ivec2()
}

/// The cells that have their middles in the box round another cell, or else the one under its middle.
fn around(transform: Affine2, cell: IVec2, margin: f32) -> IRect {
    let middle = transform.transform_point2(cell.as_vec2()) - BIAS;
    let half = (transform.matrix2.abs() * Vec2::splat(0.5)).max(Vec2::splat(0.5)) + margin;
    IRect { min: (middle - half).ceil().as_ivec2(), max: (middle + half - 1.0).ceil().as_ivec2() }
}

/// Row by row, with both corners.
pub(super) fn tiles_in(IRect { min, max }: IRect) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
}

/// The tiles that two boxes share, if they share any.
pub(super) fn overlap(a: IRect, b: IRect) -> Option<IRect> {
    let both = IRect { min: a.min.max(b.min), max: a.max.min(b.max) };
    both.min.cmple(both.max).all().then_some(both)
}

/// How many tiles a box has each way.
pub(super) fn size_of(bounds: IRect) -> UVec2 {
    (bounds.size() + 1).as_uvec2()
}
