//! Floors, which lie over one another in the world and one after another in a grid.
//!
//! Each has its own band of rows, with ground that is never loaded between. So searches, avoidance
//! and sight need know nothing of them, and stairs are ordinary links.

use std::ops::Range;

use glam::{IVec2, Vec2, ivec2};

use super::escape::Escape;
use super::grid::Grid;
use crate::error::GridError;
use crate::geometry::{Area, Layout};

/// The rows on each side of a floor's own. Nobody who is off one floor finds a way onto the next.
const MARGIN: i32 = Escape::RANGE as i32 + 2;

impl Grid {
    /// Gives the map floors that each have these rows of tiles. Call it before loading any but the ground floor.
    ///
    /// The ground floor's tiles keep their numbers, and [`tile_on`](Self::tile_on) numbers the others. Each floor
    /// takes up 36 more rows than its own, of the [`MAX_SIDE`](Self::MAX_SIDE) that can be loaded at once.
    ///
    /// ```
    /// use throng::{Grid, Link, Terrain, Topology, glam::ivec2};
    ///
    /// let mut grid = Grid::new(16, 16, Topology::EIGHT_WAY)?;
    /// grid.set_floor_rows(0..16)?;
    /// grid.load(grid.tile_on(1, ivec2(0, 0)), grid.size(), |_| Some(Terrain::OPEN))?;
    /// grid.set_link(0, Link::two_way(ivec2(3, 3), grid.tile_on(1, ivec2(3, 3))))?;
    /// # Ok::<(), throng::GridError>(())
    /// ```
    pub fn set_floor_rows(&mut self, rows: Range<i32>) -> Result<(), GridError> {
        let is_numbered = |row: i32| row.unsigned_abs() <= Self::MAX_TILE as u32;
        if !is_numbered(rows.start) || !(1..=Self::MAX_SIDE as usize).contains(&rows.len()) {
            return Err(GridError::InvalidFloorRows(rows.start, rows.end));
        }
        self.floor_rows = Some(rows);
        self.layout = self.lay_out(self.layout);
        self.edits += 1;
        Ok(())
    }

    /// The rows that each floor has, if the map has floors.
    pub fn floor_rows(&self) -> Option<Range<i32>> {
        self.floor_rows.clone()
    }

    /// The number of the tile of a floor that lies over a tile of the ground floor. With no floors, any
    /// but 0 is off the map.
    pub fn tile_on(&self, floor: i16, tile: IVec2) -> IVec2 {
        let pitch = self.band().map_or(4 * Self::MAX_TILE, |(_, pitch)| pitch);
        tile.saturating_add(ivec2(0, pitch.saturating_mul(floor.into())))
    }

    /// The floor that a tile is on, and the tile of the ground floor that it lies over.
    pub fn floor_of(&self, tile: IVec2) -> (i16, IVec2) {
        let Some((first, pitch)) = self.band() else { return (0, tile) };
        let floor = tile.y.saturating_sub(first).div_euclid(pitch);
        let floor = floor.clamp(i16::MIN.into(), i16::MAX.into());
        (floor as i16, tile.with_y(tile.y - floor * pitch))
    }

    /// A layout that puts this grid's floors over one another. An [`Environment`](crate::Environment) must lend that.
    pub fn lay_out(&self, layout: Layout) -> Layout {
        let Some((first, pitch)) = self.band() else { return layout };
        let (topology, first) = (self.topology(), ivec2(0, first - self.origin().y));
        let bottom = topology.centre(first).midpoint(topology.centre(first - IVec2::Y)).y;
        layout.with_floors(bottom, topology.span(ivec2(0, pitch)).as_vec2())
    }

    #[inline]
    pub(crate) fn are_on_one_floor(&self, points: [Vec2; 2]) -> bool {
        self.floor_rows.is_none()
            || self.layout.floor_at(points[0]) == self.layout.floor_at(points[1])
    }

    /// The part of the loaded box that is on a cell's floor.
    pub(crate) fn floor_round(&self, cell: IVec2) -> Area {
        let Some(rows) = &self.floor_rows else { return self.bounds() };
        let (Area { min, max }, (floor, _)) =
            (self.bounds(), self.floor_of(cell.saturating_add(self.origin())));
        let [low, high] = [rows.start, rows.end - 1]
            .map(|row| self.cell_of(self.tile_on(floor, ivec2(0, row))).y);
        Area { min: min.with_y(low.max(min.y)), max: max.with_y(high.min(max.y)) }
    }

    /// The square of the distance between two cells. A floor counts for more than any distance on one.
    pub(crate) fn distance_squared(&self, cells: [IVec2; 2]) -> i64 {
        let [(a, from), (b, to)] =
            cells.map(|cell| self.floor_of(cell.saturating_add(self.origin())));
        self.topology()
            .distance_squared(to.wrapping_sub(from))
            .saturating_add(i64::from(a.abs_diff(b)) << 40)
    }

    /// The first row of the ground floor's band, and how many rows a band has.
    fn band(&self) -> Option<(i32, i32)> {
        self.floor_rows
            .as_ref()
            .map(|rows| (rows.start - MARGIN, rows.end - rows.start + 2 * MARGIN))
    }
}
