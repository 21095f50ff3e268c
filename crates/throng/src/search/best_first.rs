//! The one best-first loop, which can pause after any expansion.

use std::task::Poll;

use glam::IVec2;

use super::estimate::{AnyEstimate, Estimate};
use super::expand::{Closed, DiagonalsFirst, Expander, Frontier, Neighbours, WallHug};
use super::method::Kind;
use super::nearest::Nearest;
use super::nodes::Nodes;
use super::{Method, Request, Starts};
use crate::grid::{Revision, Step, Steps, TileId, View};
use crate::{PathError, Work};

/// After more edits than this between two slices, a pruned search gives up on reading them.
const EDITS_WORTH_READING: usize = 64;

/// How the loop ends.
pub(super) enum End {
    At(TileId),
    Failed(PathError),
    /// The grid was replaced, or has changed in a way that the search cannot absorb.
    OutOfDate,
}

#[derive(Clone, Debug)]
pub(super) struct BestFirst {
    pub estimate: AnyEstimate,
    pub expanded: u32,
    starts: Starts,
    goal: IVec2,
    kind: Kind,
    nearest: Option<Nearest>,
    edits_seen: Revision,
    is_reopening: bool,
}

impl BestFirst {
    pub fn start(
        view: &View,
        request: &Request,
        is_restart: bool,
        frontier: &mut Frontier,
        work: &mut Work,
    ) -> Result<Self, PathError> {
        request.validate()?;
        let starts = Starts::of(view, request, work)?;
        let goal = view.topology.tile_at(request.goal);
        let on_map = goal.clamp(IVec2::ZERO, view.cells.size() - 1);
        if on_map != goal && !request.or_nearest {
            return Err(PathError::GoalOutside);
        }
        let estimate = AnyEstimate::new(view, request.method, on_map);
        // Plain A* survives any edit, so a search is spoiled at most once.
        let can_prune = view.topology.has_diagonals()
            && view.uniform_cost().is_some()
            && request.method == Method::AUTO
            && !is_restart;
        let kind = match request.method.kind {
            Kind::Fastest if !can_prune => Kind::AStar,
            kind => kind,
        };

        // A rare dear tile should not coarsen the buckets for all the rest.
        let dearest = view.dearest().min(8 * view.cheapest());
        let [_, diagonal] = view.topology.step_costs(dearest + view.cheapest());
        frontier.open.begin(diagonal);
        frontier.nodes.begin(view.cells.size(), work);
        frontier.unfinished.clear();
        for start in starts.tiles().map(TileId::new) {
            frontier.nodes.improve(start, 0, start, Step::from_index(0));
            frontier.open.push(estimate.at(start), start);
        }
        Ok(Self {
            estimate,
            expanded: 0,
            starts,
            goal,
            kind,
            nearest: request.or_nearest.then(|| Nearest::new(view, goal, starts, estimate)),
            edits_seen: view.journal.edits(),
            is_reopening: false,
        })
    }

    pub fn resume(&mut self, view: &View, frontier: &mut Frontier, work: &mut Work) -> Poll<End> {
        if !self.edits_seen.is_of_same_grid(view.journal.edits()) {
            return Poll::Ready(End::OutOfDate);
        }
        // Asked on every slice, because the regions may have caught up since the last.
        if self.nearest.is_none() && !self.starts.may_reach(view, self.goal) {
            return Poll::Ready(self.give_up(view));
        }
        let (any_cost, cheapest) = (Neighbours(|tile| view.cells.rate(tile)), view.cheapest());
        match self.estimate {
            AnyEstimate::ByAxes(estimate) if self.kind == Kind::WallHug => {
                self.run(view, &WallHug { goal: self.goal }, &estimate, frontier, work)
            }
            AnyEstimate::ByAxes(estimate) if self.kind == Kind::Fastest => {
                let Some(units) = self.absorb_edits(view, &frontier.nodes) else {
                    return Poll::Ready(End::OutOfDate);
                };
                let end = self.run(view, &DiagonalsFirst(cheapest), &estimate, frontier, work);
                // Paid afterwards, or an edit each frame could use up a tiny budget.
                work.charge(units);
                end
            }
            AnyEstimate::ByAxes(estimate) if view.uniform_cost().is_some() => {
                self.run(view, &Neighbours(move |_| cheapest), &estimate, frontier, work)
            }
            AnyEstimate::ByAxes(estimate) => self.run(view, &any_cost, &estimate, frontier, work),
            AnyEstimate::AsTheCrowFlies(estimate) => {
                self.run(view, &any_cost, &estimate, frontier, work)
            }
        }
    }

    #[inline(never)]
    fn run(
        &mut self,
        view: &View,
        expander: &impl Expander,
        estimate: &impl Estimate,
        frontier: &mut Frontier,
        work: &mut Work,
    ) -> Poll<End> {
        while !work.is_spent() {
            let next = if self.is_reopening { None } else { frontier.open.pop() };
            let Some((f, tile)) = next else {
                work.charge(1);
                match self.reopen(view, expander.steps(view), frontier) {
                    Some(end) => return Poll::Ready(end),
                    None => frontier.nodes.pay(work),
                }
                continue;
            };
            // A tile is pushed again when its G falls, and its older entries are dropped here.
            let address = frontier.nodes.address(tile);
            let Some(node) = frontier.nodes.close(address) else {
                work.charge_crumbs(2);
                continue;
            };
            work.charge(1);
            let cell = view.cells.at(tile);
            if !cell.is_open() && node.parent() != tile {
                frontier.nodes.forget(address);
                continue;
            }
            self.expanded += 1;
            if tile.tile() == self.goal {
                return Poll::Ready(End::At(tile));
            }
            if let Some(nearest) = &mut self.nearest
                && nearest.is_settled_by(view, tile, node.g, f, work)
            {
                return Poll::Ready(self.give_up(view));
            }
            expander.expand(view, Closed { tile, address, cell, node }, estimate, frontier);
            frontier.nodes.pay(work);
        }
        Poll::Pending
    }

    /// One step of looking for more to open once the open list has run dry: first the neighbours
    /// that the expander skipped, then tiles that have opened behind the search. So a failure is
    /// true of the map as it stands, without starting again.
    #[cold]
    fn reopen(&mut self, view: &View, steps: Steps, frontier: &mut Frontier) -> Option<End> {
        if let Some(tile) = frontier.unfinished.pop() {
            self.is_reopening = !frontier.unfinished.is_empty();
            let from = Closed {
                tile,
                address: frontier.nodes.address(tile),
                cell: view.cells.at(tile),
                node: frontier.nodes.get(tile)?,
            };
            frontier.open_few(view, from, steps, |to| view.cells.rate(to), &self.estimate);
            return None;
        }
        if !self.starts.may_reach(view, self.goal) {
            return Some(self.give_up(view));
        }
        let Some(mut edited) = view.journal.edited_since(self.edits_seen) else {
            return Some(End::OutOfDate);
        };
        let Some(edited) = edited.next().map(TileId::new) else {
            return Some(self.give_up(view));
        };
        self.edits_seen = self.edits_seen.next();
        let cell = view.cells.at(edited);
        if cell.is_open() {
            let beside = (cell.exits() & Steps::STRAIGHT).map(|step| edited.after(step));
            for tile in beside.chain([edited]).filter(|&tile| frontier.nodes.is_closed(tile)) {
                frontier.unfinished.push(tile);
            }
        }
        None
    }

    /// Reads the edits since the last slice and returns the work of doing so, or `None` if the
    /// search might have gone another way on the map as it now stands.
    fn absorb_edits(&mut self, view: &View, nodes: &Nodes) -> Option<u32> {
        let seen = std::mem::replace(&mut self.edits_seen, view.journal.edits());
        let mut edited =
            view.journal.edited_since(seen).filter(|edited| edited.len() <= EDITS_WORTH_READING)?;
        let units = edited.len() as u32;
        let was_read = |tile: IVec2| {
            let around = Steps::ALL.map(|step| tile + step.offset()).chain([tile]);
            around
                .filter(|&tile| view.cells.index(tile).is_some())
                .any(|tile| nodes.is_closed(TileId::new(tile)))
        };
        (view.uniform_cost().is_some() && !edited.any(was_read)).then_some(units)
    }

    fn give_up(&self, view: &View) -> End {
        match self.nearest.as_ref().and_then(Nearest::best) {
            Some(tile) => End::At(tile),
            None if view.is_open(self.goal) => End::Failed(PathError::Unreachable),
            None => End::Failed(PathError::GoalBlocked),
        }
    }
}
