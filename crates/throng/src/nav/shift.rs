//! What a move of a grid's origin does to the cells and points that are counted from it.

use glam::{DVec2, IVec2, Vec2};

use super::grid::Grid;
use crate::geometry::{TileId, Topology};

/// What to add to a cell, or to a point of tile space, for it to stay where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shift {
    pub cells: IVec2,
    pub points: DVec2,
}

impl Shift {
    /// The shift from an origin to a grid's present one.
    #[inline]
    pub fn new(from: IVec2, to: &Grid) -> Self {
        Self::of(from - to.origin(), to.topology())
    }

    #[inline]
    pub fn of(cells: IVec2, topology: Topology) -> Self {
        Self { cells, points: topology.span(cells) }
    }

    pub fn point(self, point: Vec2) -> Vec2 {
        (point.as_dvec2() + self.points).as_vec2()
    }

    /// `None` if the cell is left too far behind to have a name.
    pub fn cell(self, cell: TileId) -> Option<TileId> {
        TileId::RANGE.contains(cell.tile() + self.cells).then(|| cell.moved(self.cells))
    }
}
