//! A search's open and closed tiles, and the trait by which an expander adds to them.

use glam::IVec2;

use super::estimate::Estimate;
use super::nodes::{Address, Arrival, Node, Nodes, PageSize, Way};
use crate::collections::{OpenList, Pages};
use crate::geometry::{Cost, Rate, Steps, TileId};
use crate::nav::{Cell, View};
use crate::work::Work;

/// The tiles that a search has reached, and those that it may go on from.
#[derive(Clone, Debug, Default)]
pub(super) struct Frontier {
    pub nodes: Nodes,
    pub open: OpenList,
    /// Closed tiles with neighbours left unopened, to be taken up if the open list runs dry.
    pub unfinished: Pages<TileId>,
    /// What slow expansions have cost, beyond their one unit.
    pub eighths_owed: u32,
    /// Since this was last taken.
    pub portals_expanded: u32,
    pub jump_points: JumpPoints,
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
        self.nodes.begin(view.cells.bounds(), page_size);
        self.unfinished.clear();
    }

    #[inline]
    pub fn pay(&mut self, work: &mut Work) {
        self.nodes.pay(work);
        work.charge_eighths(std::mem::take(&mut self.eighths_owed));
    }

    /// Opens those of `steps` that the tile has an exit for. `rate_of` gives the rate of the tile
    /// that is some way from another.
    #[inline(always)]
    pub fn open_few(
        &mut self,
        view: &View,
        from: Closed,
        steps: Steps,
        rate_of: impl Fn(TileId, IVec2) -> Rate,
        estimate: &impl Estimate,
    ) {
        for step in steps & view.topology.exits(from.cell.walls()) {
            let to = from.tile.after(step);
            let [here, there] = [IVec2::ZERO, step.offset()].map(|way| rate_of(from.tile, way));
            let g = from.node.g + view.topology.step_cost(step, here, there);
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
        rate_of: impl Fn(TileId, IVec2) -> Rate,
        estimate: &impl Estimate,
    ) {
        let Some(mut around) = self.nodes.neighbourhood(from.address) else {
            return self.open_few(view, from, steps, rate_of, estimate);
        };
        let rate = rate_of(from.tile, IVec2::ZERO);
        let g_after = |step| {
            from.node.g + view.topology.step_cost(step, rate, rate_of(from.tile, step.offset()))
        };
        let improved = Steps::matching(
            #[inline(always)]
            |step| around.is_improved_by(step, g_after(step)),
        );
        for step in steps & view.topology.exits(from.cell.walls()) & improved {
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

/// Where a jump ends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct JumpPoint {
    pub cell: TileId,
    pub step: u8,
    pub g: Cost,
    pub h: Cost,
}

/// One expansion's jump points. They are all found before any is looked up, so that the processor
/// can wait for their memory together.
#[derive(Clone, Debug)]
pub(super) struct JumpPoints(pub [JumpPoint; 64]);

impl Default for JumpPoints {
    fn default() -> Self {
        Self([JumpPoint::default(); _])
    }
}
