//! A plain Dijkstra that hands out each cell as it closes, for choosing where to go.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::request::RouteRequest;
use crate::collections::TileMap;
use crate::geometry::{Cost, TileId};
use crate::nav::ZonedView;
use crate::work::Work;

#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    open: BinaryHeap<Reverse<(Cost, TileId)>>,
    /// The least cost so far of each cell, and the cell before it.
    reached: TileMap<Option<(Cost, TileId)>>,
}

impl Flood {
    pub fn start_from(&mut self, cell: IVec2) {
        self.reach(TileId::new(cell), 0, TileId::new(cell));
    }

    pub fn cost_of(&self, cell: IVec2) -> Option<Cost> {
        Some(self.reached.get(cell)?.0)
    }

    /// The cells from one that it has reached back to a start.
    pub fn way_back(&self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        let before =
            |&cell: &IVec2| Some(self.reached.get(cell)?.1.tile()).filter(|&it| it != cell);
        std::iter::successors(Some(cell), before)
    }

    /// Closes the next cell, and reaches those beside it that `allows` at their costs.
    pub fn next(
        &mut self,
        (zoned, request): (ZonedView, &RouteRequest),
        allows: impl Fn(IVec2, Cost) -> bool,
        work: &mut Work,
    ) -> Option<IVec2> {
        let (cost, from) = std::iter::from_fn(|| self.open.pop())
            .map(|it| it.0)
            .find(|&(cost, id)| self.reached.get(id.tile()).is_some_and(|it| it.0 == cost))?;
        work.charge(4 + zoned.marks_per_cell());
        let cell = from.tile();
        if cost == 0 || !zoned.ends_move(cell) {
            let departure = request.departure(zoned, cell);
            let steps = zoned
                .view
                .topology
                .steps()
                .filter_map(|it| Some((from.after(it), departure.step(it)?.0)));
            let hops =
                zoned.view.hops.leaving(from).filter(|it| departure.can_land_in(it.to.tile()));
            for (to, more) in steps.chain(hops.map(|it| (it.to, it.cost))) {
                if allows(to.tile(), cost + more) {
                    self.reach(to, cost + more, from);
                }
            }
        }
        Some(cell)
    }

    fn reach(&mut self, cell: TileId, cost: Cost, from: TileId) {
        let known = self.reached.get_mut(cell.tile());
        if known.is_none_or(|it| cost < it.0) {
            *known = Some((cost, from));
            self.open.push(Reverse((cost, cell)));
        }
    }
}
