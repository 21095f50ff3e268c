//! Expanders that go from tile to tile: plain A*, and the wall hugger.

use glam::IVec2;

use super::estimate::Estimate;
use super::flows::Flows;
use super::frontier::{Closed, Expander, Frontier};
use super::nodes::{Arrival, Way};
use super::rules::Rules;
use crate::geometry::{Cost, Rate, Step, Steps, TileId};
use crate::nav::View;

/// A*: opens every neighbour. It is generic over reading a rate, which a map of one cost can skip.
pub(super) struct Neighbours<R>(pub R);

impl<R: Fn(TileId, IVec2) -> Rate> Expander for Neighbours<R> {
    #[inline(always)]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        frontier.open_many(view, from, self.steps(view), &self.0, estimate);
    }
}

/// The same where steps are plain, but flows add to them or a limit ends them.
pub(super) struct BoardNeighbours<'a> {
    pub flows: Option<&'a Flows>,
    pub limit: Cost,
}

impl Expander for BoardNeighbours<'_> {
    #[inline]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        let added = self.flows.map(|it| it.costs_from(from.tile.tile(), &view.class));
        frontier.eighths_owed += 8;
        for step in self.steps(view) & view.topology.exits(from.cell.walls()) {
            let [here, there] =
                [IVec2::ZERO, step.offset()].map(|way| view.cells.rate(from.tile, way));
            let cost = view.topology.step_cost(step, here, there)
                + added.as_ref().map_or(0, |it| it(step));
            let (to, g) = (from.tile.after(step), from.node.g + cost);
            if g <= self.limit
                && frontier.nodes.improve(to, g, from.tile, Arrival::new(step, Way::Step))
            {
                frontier.open.push(g + estimate.at(to), to);
            }
        }
    }
}

/// Opens only the neighbour nearest the goal, unless that one is a wall or beside one.
pub(super) struct WallHug<'a> {
    pub goal: IVec2,
    pub rules: Rules<'a>,
}

impl Expander for WallHug<'_> {
    fn steps(&self, view: &View) -> Steps {
        view.topology.sides()
    }

    #[inline(always)]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        // Of the four, the step along the longer axis ends nearest the goal.
        let gap = self.goal - from.tile.tile();
        let nearest = Step::from_index(match gap.x.abs() >= gap.y.abs() {
            true => 2 * u32::from(gap.x < 0),
            false => 2 * u32::from(gap.y < 0) + 1,
        });
        let mut steps = self.steps(view);
        if gap != IVec2::ZERO
            && from.cell.exits().contains(nearest)
            && view.cells.at(from.tile.after(nearest)).walls() == Steps::NONE
        {
            steps = Steps::only(nearest);
            frontier.unfinished.push(from.tile);
        }
        self.rules.open(from, steps, estimate, frontier);
    }
}
