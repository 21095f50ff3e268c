//! The cost of every target of a goal, from one search that goes on until it has them all.

use glam::IVec2;

use super::goal::Targets;
use super::request::RouteRequest;
use super::trace::Finish;
use crate::collections::bits_between;
use crate::geometry::{Cost, TileId};
use crate::nav::ZonedView;
use crate::work::Work;

/// The side of the square in which cells are marked. Those that are this far apart share a mark.
const SIDE: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Tally {
    /// By the number of the target.
    pub costs: Vec<Option<Cost>>,
    left: usize,
    /// No cost is above this.
    dearest: Cost,
    /// A bit for each cell from which a target may be reached. Most have none.
    marks: [[u64; SIDE / 64]; SIDE],
    /// The cost and the end of the route to the nearest.
    pub nearest: Option<(Cost, Finish)>,
}

impl Tally {
    pub fn new(zoned: ZonedView, targets: &Targets, work: &mut Work) -> Self {
        let mut marks = [[0; SIDE / 64]; SIDE];
        let each = targets.list.iter().map(|it| it.1.cells(zoned.view)).filter(|it| !it.is_empty());
        for cells in each {
            for y in (cells.min.y..=cells.max.y).take(SIDE) {
                work.charge_eighths(1);
                for (x, bits) in bits_between(cells.min.x, cells.max.x).take(SIDE / 64 + 1) {
                    marks[y as usize % SIDE][x as usize % SIDE / 64] |= bits;
                }
            }
        }
        let count = targets.list.iter().map(|it| it.0 + 1).max().unwrap_or(0);
        Self {
            costs: vec![None; count],
            left: targets.list.len(),
            dearest: 0,
            marks,
            nearest: None,
        }
    }

    /// Whether a closed cell may have anything to add.
    #[inline]
    pub fn minds(&self, cell: IVec2, g: Cost) -> bool {
        g == 0
            || self.marks[cell.y as usize % SIDE][cell.x as usize % SIDE / 64] >> (cell.x & 63) & 1
                == 1
    }

    pub fn is_whole(&self) -> bool {
        self.left == 0
    }

    /// Whether it is done, once every cell that costs less than this has been taken.
    pub fn is_settled_below(&self, cost: Cost) -> bool {
        self.is_whole() && self.dearest < cost
    }

    /// Takes in a closed cell. They need come only roughly in order.
    pub fn take(
        &mut self,
        (zoned, request): (ZonedView, &RouteRequest),
        targets: &Targets,
        (cell, g): (TileId, Cost),
        work: &mut Work,
    ) {
        let tile = cell.tile();
        let is_start = g == 0 && zoned.start_for(request.start) == tile;
        let start = is_start.then(|| request.end_at_start(zoned, tile)).flatten();
        for (number, target, is_near) in targets.near(zoned.view, tile) {
            work.charge_eighths(1);
            let mut end = || {
                let is_there =
                    start.is_some_and(|it| target.is_met(zoned.grid, &zoned.view.class, it, work));
                if is_there { Some(request.start) } else { target.end_in(zoned, tile, work) }
            };
            if is_near
                && self.costs[number].is_none_or(|known| g < known)
                && let Some(point) = end()
            {
                self.left -= usize::from(self.costs[number].replace(g).is_none());
                self.dearest = self.dearest.max(g);
                if self.nearest.is_none_or(|it| g < it.0) {
                    let finish = Finish { cell, point, target: number, is_partial: false };
                    self.nearest = Some((g, finish));
                }
            }
        }
    }
}
