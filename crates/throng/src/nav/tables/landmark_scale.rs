//! The moves of a view as landmarks measure them: the same both ways, and in coarse whole units.
//!
//! Each move is rounded down, so that no sum of them can overestimate.

use crate::geometry::{Cost, Rate, Steps, TileId};
use crate::map::Ground;
use crate::nav::cell_graph::CellGraph;

/// A distance in the units of a [`Scale`]. The highest also stands for anything further.
pub(super) type Mark = u16;

/// Finer units than this share of a step gain nothing.
const MOST_UNITS_PER_STEP: Cost = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Scale {
    pub unit: Cost,
    /// The latest rate met on both sides of a step, and its straight and diagonal lengths.
    memo: (Rate, [Mark; 2]),
}

impl Scale {
    /// Fine enough to find what is far, and coarse enough for nearly any map.
    pub fn rough(graph: &CellGraph) -> Self {
        Self {
            unit: graph.topology.step_costs(graph.commonest_rates()[0].0)[0] / 3,
            ..Self::default()
        }
    }

    /// Of the units in which `span` fits a mark, the one that loses least on the commonest steps.
    pub fn fitting(graph: &CellGraph, span: Cost) -> Self {
        let rates = graph.commonest_rates();
        let steps = graph.topology.step_costs(rates[0].0);
        let most = (steps[0] * Cost::from(Mark::MAX) / span.max(1)).clamp(1, MOST_UNITS_PER_STEP);
        let kinds = if graph.topology.has_diagonals() { 2 } else { 1 };
        let loss = |&unit: &Cost| -> u64 {
            let lost = |(rate, count): (Rate, u32)| {
                let costs = graph.topology.step_costs(rate).into_iter().take(kinds);
                // Routes keep to cheap ground more than its share of the map suggests.
                costs
                    .map(|cost| ((cost % unit) << 24) / cost * u64::from(count.isqrt()))
                    .sum::<u64>()
            };
            rates.into_iter().map(lost).sum()
        };
        let units = (most / 3 + 1..=most)
            .rev()
            .flat_map(|parts| [steps[0] / parts, steps[1] / (parts * 7 / 5)]);
        Self { unit: units.min_by_key(loss).unwrap_or(steps[0]), ..Self::default() }
    }

    #[inline]
    fn length(&self, cost: Cost) -> Mark {
        (cost / self.unit).min(Mark::MAX.into()) as Mark
    }

    /// A toll counts half on the way in and half on the way out. Every link and gate leads both
    /// ways, and a step costs what it does the cheaper way.
    #[inline(always)]
    pub fn for_each_move(
        &mut self,
        graph: &CellGraph,
        from: TileId,
        mut visit: impl FnMut(TileId, Mark),
    ) {
        let (cell, topology) = (graph.cells.at(from), graph.topology);
        let here = cell.ground();
        if cell.is_open() && !graph.is_rough(from.tile()) {
            if self.memo.0 != here.rate() {
                self.memo =
                    (here.rate(), topology.step_costs(here.rate()).map(|cost| self.length(cost)));
            }
            for step in topology.exits(cell.walls()) & topology.steps() {
                visit(from.after(step), self.memo.1[usize::from(step.is_diagonal())]);
            }
            return;
        }
        if !here.is_passable() {
            return;
        }
        let diagonals = if here.is_open() {
            topology.exits(cell.walls()) & topology.steps()
        } else {
            Steps::NONE
        };
        let sides = graph.cells.sides_at(from.tile());
        for step in topology.sides() & !(sides.barred() & sides.barred_inwards()) | diagonals {
            let there: Ground = graph.cells.get(from.tile() + step.offset()).ground();
            if there.is_passable() {
                let [a, b] = [here.rate(), there.rate()];
                let cost = topology.step_cost(step, a, b).min(topology.step_cost(step, b, a));
                visit(from.after(step), self.length(cost + (here.toll() + there.toll()) / 2));
            }
        }
        if graph.hops.is_end(from.tile()) {
            for hop in graph.hops.at(from).filter(|hop| hop.is_usable(&graph.cells)) {
                visit(if hop.from == from { hop.to } else { hop.from }, self.length(hop.cost));
            }
        }
    }
}
