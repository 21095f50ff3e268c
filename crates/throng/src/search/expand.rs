//! Expanders: which tiles a search opens from the one that it has just closed.

use glam::IVec2;

use super::estimate::Estimate;
use super::jump::Landings;
use super::nodes::{Address, Arrival, Node, Nodes, PageSize, Way};
use super::rules::Rules;
use crate::grid::{Cell, Cost, OpenList, Rate, Step, Steps, TileId, View};
use crate::pages::Pages;
use crate::work::Work;

/// The tiles that a search has reached, and those that it may go on from.
#[derive(Clone, Debug, Default)]
pub(super) struct Frontier {
    pub nodes: Nodes,
    pub open: OpenList,
    /// Closed tiles with neighbours left unopened, to be taken up if the open list runs dry.
    pub unfinished: Pages<TileId>,
    /// What slow expansions have cost, beyond their one unit.
    pub crumbs_owed: u32,
    pub landings: Landings,
}

/// A closed tile.
#[derive(Clone, Copy, Debug)]
pub(super) struct Closed {
    pub tile: TileId,
    pub address: Address,
    pub cell: Cell,
    pub node: Node,
}

impl Frontier {
    /// Empties it, for a search whose steps raise F by up to `window`.
    pub fn begin(&mut self, view: &View, window: Cost, page_size: PageSize) {
        self.open.begin(window);
        self.nodes.begin(view.cells.size(), page_size);
        self.unfinished.clear();
    }

    #[inline]
    pub fn pay(&mut self, work: &mut Work) {
        self.nodes.pay(work);
        work.charge_crumbs(std::mem::take(&mut self.crumbs_owed));
    }

    /// Opens those of `steps` that the tile has an exit for. `rate_of` gives a tile's rate.
    #[inline(always)]
    pub fn open_few(
        &mut self,
        view: &View,
        from: Closed,
        steps: Steps,
        rate_of: impl Fn(TileId) -> Rate,
        estimate: &impl Estimate,
    ) {
        for step in steps & view.topology.exits(from.cell) {
            let to = from.tile.after(step);
            let g = from.node.g + view.topology.step_cost(step, rate_of(from.tile), rate_of(to));
            if self.nodes.improve(to, g, from.tile, Arrival::new(step, Way::Step)) {
                self.open.push(g + estimate.at(to), to);
            }
        }
    }

    /// The same, but quicker for many steps: it tests all eight neighbours with no branch.
    #[inline(always)]
    pub fn open_many(
        &mut self,
        view: &View,
        from: Closed,
        steps: Steps,
        rate_of: impl Fn(TileId) -> Rate,
        estimate: &impl Estimate,
    ) {
        let Some(mut around) = self.nodes.neighbourhood(from.address) else {
            return self.open_few(view, from, steps, rate_of, estimate);
        };
        let rate = rate_of(from.tile);
        let g_after = |step| {
            from.node.g + view.topology.step_cost(step, rate, rate_of(from.tile.after(step)))
        };
        let improved = Steps::matching(
            #[inline(always)]
            |step| around.is_improved_by(step, g_after(step)),
        );
        for step in steps & view.topology.exits(from.cell) & improved {
            let (to, g) = (from.tile.after(step), g_after(step));
            around.record(step, g, from.tile);
            self.open.push(g + estimate.at(to), to);
        }
    }
}

pub(super) trait Expander {
    /// Every step that this search may take.
    #[inline]
    fn steps(&self, view: &View) -> Steps {
        view.topology.steps()
    }

    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier);
}

/// A*: opens every neighbour. It is generic over reading a rate, which a map of one cost can skip.
pub(super) struct Neighbours<R>(pub R);

impl<R: Fn(TileId) -> Rate> Expander for Neighbours<R> {
    #[inline(always)]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        frontier.open_many(view, from, self.steps(view), &self.0, estimate);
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
