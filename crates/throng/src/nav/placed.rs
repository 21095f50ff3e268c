//! A grid, together with where it lies in the world.

use super::grid::Grid;
use crate::geometry::Layout;

/// A grid, and where it lies in the world.
#[derive(Clone, Copy, Debug)]
pub struct PlacedGrid<'a> {
    /// The tiles.
    pub grid: &'a Grid,
    /// The conversion between its tile space and the world.
    pub layout: &'a Layout,
}
