//! Where the numbered tiles of a map lie in the world. It moves with the tilemaps, whichever of
//! them come and go, so a tile's number is permanent.

use bevy::math::{Affine2, DAffine2, DMat2, DVec2};
use bevy::prelude::*;
use throng::{Layout, Topology};

use super::sheet::Sheet;

/// So many tilemaps that have moved are tried, to find the move that most have made.
const MOST_CANDIDATES: usize = 8;

/// A sheet, with its [centres](Sheet::centres).
pub(super) type Laid = (Sheet, DAffine2);

#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    pub topology: Topology,
    /// Takes a tile's number to its centre.
    to_world: DAffine2,
    /// Whether any tilemap with tiles of this size has had terrain.
    has_terrain: bool,
}

/// The sheet that sets the size of a tile: the map's own, or else the finest that has terrain, since
/// coarser ones can be laid on that exactly.
pub(super) fn standard(sheets: &[Laid]) -> Option<&Laid> {
    sheets.iter().min_by_key(|(sheet, centres)| {
        let area = centres.matrix2.determinant();
        // The last bits are dropped, since a rotation changes them.
        let fineness = (area.abs() as f32 * 1.001).to_bits() >> 12;
        let is_flat = Layout::new(centres.as_affine2()).is_none();
        let axes =
            (-centres.matrix2).to_cols_array().map(|it| (it / area.abs().sqrt() * 64.0) as i64);
        (!sheet.is_own, is_flat, !sheet.has_terrain, fineness, area < 0.0, sheet.is_hex(), axes)
    })
}

/// Halves round down, for a tilemap that has been moved to put its corner on the map's entity.
fn nearest(place: DVec2) -> DVec2 {
    (place - 0.51).ceil()
}

impl Lattice {
    /// The lattice of a map whose entity is at `position`, with tiles like those of `standard`.
    ///
    /// The map's own tilemap has its first tile at (0, 0). Any other is numbered by how far it lies
    /// from the map's entity, so it does not matter which comes first.
    pub fn new(sheets: &[Laid], standard: &Laid, position: DVec2, squares: Topology) -> Self {
        let hexes =
            if squares.pays_on_entry() { Topology::HEX.paying_on_entry() } else { Topology::HEX };
        let topology = if standard.0.is_hex() { hexes } else { squares };
        let has_terrain = standard.0.has_terrain;
        let lattice = Self { topology, to_world: standard.1, has_terrain };
        let (sheet, centres) = lattice.most_trusted(sheets).unwrap_or(standard);
        let first = match sheet.is_own {
            true => -sheet.kind.index_bounds(sheet.size).min.as_dvec2(),
            false => nearest(centres.matrix2.inverse() * (sheet.to_world.translation - position)),
        };
        Self { to_world: *centres, ..lattice }.renumbered(first)
    }

    /// The same tiles, with this added to their numbers.
    pub fn renumbered(self, by: DVec2) -> Self {
        Self { to_world: self.to_world * DAffine2::from_translation(-by), ..self }
    }

    /// The number of the tile at a point. Among hexes it may be a neighbour's.
    pub fn tile_at(&self, point: DVec2) -> DVec2 {
        (self.to_tiles() * (point - self.to_world.translation) + 0.51).floor()
    }

    /// Takes a sheet's indices to tile numbers.
    pub fn place_of(&self, centres: &DAffine2) -> DAffine2 {
        let (to_tiles, first) = (self.to_tiles(), centres.translation - self.to_world.translation);
        DAffine2::from_mat2_translation(to_tiles * centres.matrix2, to_tiles * first)
    }

    /// Whether a sheet's tiles have the size, the shape and the orientation of these.
    pub fn fits(&self, (sheet, centres): &Laid) -> bool {
        sheet.is_hex() == self.topology.is_hex()
            && self.place_of(centres).matrix2.abs_diff_eq(DMat2::IDENTITY, 1e-3)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.topology == other.topology
            && self.place_of(&other.to_world).abs_diff_eq(DAffine2::IDENTITY, 1e-3)
    }

    /// Whether its tiles are like another's, wherever they lie.
    pub fn has_tiles_of(&self, other: &Self) -> bool {
        self.topology == other.topology
            && self.place_of(&other.to_world).matrix2.abs_diff_eq(DMat2::IDENTITY, 1e-3)
    }

    /// Whether a map can keep these tiles, and so its numbers, though `standard` may have others.
    ///
    /// It can while the layers that set them are merely out of the loaded chunks.
    pub fn can_stay(&self, standard: &Laid, sheets: &[Laid]) -> bool {
        let scale = self.place_of(&standard.1).matrix2;
        let whole = DMat2::IDENTITY * scale.x_axis.x.round().max(2.0);
        let is_coarser = scale.abs_diff_eq(whole, 1e-3);
        let is_art = !standard.0.has_terrain && sheets.iter().any(|it| self.fits(it));
        self.fits(standard) || self.has_terrain && !standard.0.is_own && (is_coarser || is_art)
    }

    /// Where it is once it has moved with the tilemaps that have stayed, each as it was and as it is.
    ///
    /// It keeps to the map's own tilemap, or else to one that has not moved within the map. If all
    /// have, as when a game recentres its world, it makes the move that most of them have made.
    pub fn followed(self, stayed: &mut [(&Laid, &Laid)], sheets: &[Laid]) -> Option<Self> {
        let has_moved = |(old, new): (&Laid, &Laid)| old.0.to_map != new.0.to_map;
        stayed.sort_by_cached_key(|&it| (has_moved(it), self.rank(it.0)));
        let count = if has_moved(*stayed.first()?) { MOST_CANDIDATES } else { 1 };
        let moved_with = |&(old, new): &(&Laid, &Laid)| {
            let place = self.place_of(&old.1);
            let to_world = if old.1 == new.1 { self.to_world } else { new.1 * place.inverse() };
            (Self { to_world, ..self }, new.1, nearest(place.translation))
        };
        let dissent = |moved: &Self| {
            let is_off = |(old, new): &&(&Laid, &Laid)| {
                !moved.place_of(&new.1).abs_diff_eq(self.place_of(&old.1), 0.1)
            };
            stayed.iter().filter(is_off).count()
        };
        let candidates = stayed.iter().take(count).map(moved_with);
        let (mut moved, guide, number) = candidates.min_by_key(|it| dissent(&it.0))?;
        moved.has_terrain |= sheets.iter().any(|it| it.0.has_terrain && moved.fits(it));

        // Tilemaps that do not line up exactly must give one result, in whatever order they came.
        if let Some((_, centres)) = moved.most_trusted(sheets) {
            let first = moved.place_of(centres).translation;
            if !first.abs_diff_eq(first.round(), 1e-3) {
                moved = moved.renumbered(first.round() - first);
                moved = moved.renumbered(number - nearest(moved.place_of(&guide).translation));
            }
        }
        Some(moved)
    }

    /// Of several layers, the lowest is taken to be in place, and the others to be offset from it.
    /// Ties go by place, so that entities play no part.
    pub fn rank(&self, (sheet, centres): &Laid) -> impl Ord + use<> {
        let first = self.place_of(centres).translation;
        let trust = (!sheet.is_own, sheet.shifts, !sheet.has_terrain, sheet.is_empty);
        (trust, first.yx().to_array().map(|it| (it * 1024.0).round() as i64))
    }

    /// Takes tile space to the world, for a grid that counts it from this tile.
    pub fn tile_space(&self, origin: IVec2) -> Affine2 {
        let [first, x, y] =
            [IVec2::ZERO, IVec2::X, IVec2::Y].map(|it| self.topology.centre(it).as_dvec2());
        let to_numbers = DAffine2::from_cols(x - first, y - first, first).inverse();
        (self.to_world * (DAffine2::from_translation(origin.as_dvec2()) * to_numbers)).as_affine2()
    }

    fn to_tiles(self) -> DMat2 {
        self.to_world.matrix2.inverse()
    }

    fn most_trusted<'a>(&self, sheets: &'a [Laid]) -> Option<&'a Laid> {
        let is_usable = |it: &&Laid| self.fits(it) && it.1.is_finite();
        sheets.iter().filter(is_usable).min_by_key(|it| self.rank(it))
    }
}
