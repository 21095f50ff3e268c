//! The cost of every target of a goal, from one search that goes on until it has them all.

use super::goal::Targets;
use super::request::RouteRequest;
use super::trace::Finish;
use crate::collections::TileMap;
use crate::geometry::{Area, Cost, TileId};
use crate::nav::ZonedView;
use crate::work::Work;

/// Targets are filed in squares of 2 to this power.
const SQUARE_BITS: u32 = 2;

#[derive(Clone, Debug)]
pub(super) struct Tally {
    /// By the number of the target.
    pub costs: Vec<Option<Cost>>,
    left: usize,
    /// The squares from which any target can be reached. Most cells are in none.
    squares: TileMap<bool>,
    /// The end of the route to the nearest.
    pub nearest: Option<Finish>,
}

impl Tally {
    pub fn new(zoned: ZonedView, targets: &Targets, work: &mut Work) -> Self {
        let mut squares = TileMap::default();
        let each = targets.list.iter().map(|it| it.1.cells(zoned.view)).filter(|it| !it.is_empty());
        for square in each.flat_map(|it: Area| it.in_squares(SQUARE_BITS).tiles()) {
            work.charge_eighths(1);
            *squares.get_mut(square) = true;
        }
        let count = targets.list.iter().map(|it| it.0 + 1).max().unwrap_or(0);
        Self { costs: vec![None; count], left: targets.list.len(), squares, nearest: None }
    }

    /// Takes in a closed cell, and returns whether every target has its cost.
    #[inline]
    pub fn is_done_with(
        &mut self,
        (zoned, request): (ZonedView, &RouteRequest),
        targets: &Targets,
        (cell, g): (TileId, Cost),
        work: &mut Work,
    ) -> bool {
        let tile = cell.tile();
        let is_start = g == 0 && zoned.start_for(request.start) == tile;
        if !is_start && !self.squares.get(tile >> SQUARE_BITS) {
            return false;
        }
        let start = is_start.then(|| request.end_at_start(zoned, tile)).flatten();
        for (number, target, is_near) in targets.near(zoned.view, tile) {
            work.charge_eighths(1);
            let mut end = || {
                let is_there =
                    start.is_some_and(|it| target.is_met(zoned.grid, &zoned.view.class, it, work));
                if is_there { Some(request.start) } else { target.end_in(zoned, tile, work) }
            };
            if is_near
                && self.costs[number].is_none()
                && let Some(point) = end()
            {
                (self.costs[number], self.left) = (Some(g), self.left - 1);
                self.nearest.get_or_insert(Finish {
                    cell,
                    point,
                    target: number,
                    is_partial: false,
                });
            }
        }
        self.left == 0
    }
}
