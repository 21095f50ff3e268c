//! The one best-first loop, which can pause after any expansion.

use std::task::Poll;

use glam::{IVec2, Vec2};

use super::estimate::{AnyEstimate, Estimate};
use super::expand::{Closed, DiagonalsFirst, Expander, Frontier, Neighbours, WallHug};
use super::method::Kind;
use super::nearest::Nearest;
use super::nodes::{Arrival, Nodes};
use super::prospects::Prospects;
use super::rules::Rules;
use super::{Aim, Method, Request, Starts};
use crate::grid::{Cost, Lens, Revision, Steps, TileId, View};
use crate::{PathError, Work};

/// After more edits than this between two slices, a pruned search gives up on reading them.
const EDITS_WORTH_READING: usize = 64;

/// How the loop ends.
pub(super) enum End {
    At(Finish),
    Failed(PathError),
    /// The grid was replaced, or has changed in a way that the search cannot absorb.
    OutOfDate,
}

/// Where a route ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finish {
    pub cell: TileId,
    /// In tile space.
    pub point: Vec2,
    /// The number of the target that it reaches, or else aims at.
    pub target: usize,
    pub is_partial: bool,
}

/// What has happened to a request so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attempt {
    pub is_restart: bool,
    /// No target is in reach, so the search is for the tile nearest to one.
    pub is_settling: bool,
}

/// What decides that the search is over.
#[derive(Clone, Debug)]
enum Judge {
    Tile,
    Nearest(Nearest),
    Targets(Prospects),
    Nobody,
}

#[derive(Clone, Debug)]
pub(super) struct BestFirst {
    pub estimate: AnyEstimate,
    pub state: State,
}

#[derive(Clone, Debug)]
pub(super) struct State {
    pub expanded: u32,
    starts: Starts,
    /// The cell, the point and the number of the target that the search heads for.
    goal: IVec2,
    point: Vec2,
    target: usize,
    kind: Kind,
    judge: Judge,
    attempt: Attempt,
    edits_seen: Revision,
    is_reopening: bool,
}

/// What one slice of a search reads.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub lens: Lens<'a>,
    pub request: &'a Request,
}

impl BestFirst {
    pub fn start(
        Task { lens, request }: Task,
        attempt: Attempt,
        frontier: &mut Frontier,
        work: &mut Work,
    ) -> Result<Self, PathError> {
        let (view, method) = (lens.view, request.method);
        let starts = Starts::of(lens, request, work)?;
        let (target, point) = request.goal.nearest_to(request.start);
        let goal = view.cell_for(point);
        let on_map = goal.clamp(IVec2::ZERO, view.cells.size() - 1);
        let (judge, estimate) = match &request.goal.0 {
            Aim::Flood(_) => (Judge::Nobody, AnyEstimate::NONE),
            Aim::Targets(targets) if !attempt.is_settling => {
                work.charge_crumbs(targets.list.len() as u32);
                let estimate = AnyEstimate::to_boxes(view, method, targets.boxes(view), work);
                (Judge::Targets(Prospects::new(lens)), estimate)
            }
            _ if request.or_nearest => {
                let estimate = AnyEstimate::to_tile(view, method, on_map, work);
                (Judge::Nearest(Nearest::new(view, goal, starts)), estimate)
            }
            _ if lens.grid.get(view.topology.tile_at(point)).is_none() => {
                return Err(PathError::GoalOutside);
            }
            _ => (Judge::Tile, AnyEstimate::to_tile(view, method, on_map, work)),
        };
        // Plain A* survives any edit, so a search is spoiled at most once.
        let can_prune = view.topology.has_diagonals()
            && view.uniform_cost().is_some()
            && Rules::new(lens, request).are_plain()
            && method == Method::AUTO
            && !attempt.is_restart;
        let kind = match method.kind {
            Kind::Fastest if !can_prune => Kind::AStar,
            kind => kind,
        };

        // A rare dear tile should not coarsen the buckets for all the rest.
        let dearest = view.dearest().min(8 * view.cheapest());
        let [_, diagonal] = view.topology.step_costs(dearest + view.cheapest());
        frontier.begin(view, diagonal, work);
        for start in starts.tiles().map(TileId::new) {
            frontier.nodes.improve(start, 0, start, Arrival::default());
            frontier.open.push(estimate.at(start), start);
        }
        let state = State {
            expanded: 0,
            starts,
            goal,
            point,
            target,
            kind,
            judge,
            attempt,
            edits_seen: view.journal.edits(),
            is_reopening: false,
        };
        Ok(Self { estimate, state })
    }

    pub fn resume(&mut self, task: Task, frontier: &mut Frontier, work: &mut Work) -> Poll<End> {
        let (Self { estimate, state }, view) = (self, task.lens.view);
        if !state.edits_seen.is_of_same_grid(view.journal.edits()) {
            return Poll::Ready(End::OutOfDate);
        }
        // Asked on every slice, because the regions may have caught up since the last.
        if matches!(state.judge, Judge::Tile) && !state.may_reach_goal(task.lens) {
            return Poll::Ready(state.give_up(task.lens));
        }
        let rules = Rules::new(task.lens, task.request);
        let (any_cost, cheapest) = (Neighbours(|tile| view.cells.rate(tile)), view.cheapest());
        match (state.kind, &*estimate) {
            (Kind::WallHug, _) => {
                state.run(task, &WallHug { goal: state.goal, rules }, estimate, frontier, work)
            }
            (Kind::Fastest, estimate) => {
                let units = state.absorb_edits(view, &frontier.nodes).filter(|_| rules.are_plain());
                let Some(units) = units else { return Poll::Ready(End::OutOfDate) };
                let expander = DiagonalsFirst(cheapest);
                let end = match estimate {
                    AnyEstimate::ByAxes(estimate) => {
                        state.run(task, &expander, estimate, frontier, work)
                    }
                    _ => state.run(task, &expander, estimate, frontier, work),
                };
                // Paid afterwards, or an edit each frame could use up a tiny budget.
                work.charge(units);
                end
            }
            (_, AnyEstimate::ByAxes(estimate)) if rules.are_plain() => match view.uniform_cost() {
                Some(_) => {
                    state.run(task, &Neighbours(move |_| cheapest), estimate, frontier, work)
                }
                None => state.run(task, &any_cost, estimate, frontier, work),
            },
            _ => state.run(task, &rules, estimate, frontier, work),
        }
    }
}

impl State {
    #[inline(never)]
    fn run(
        &mut self,
        task: Task,
        expander: &impl Expander,
        estimate: &impl Estimate,
        frontier: &mut Frontier,
        work: &mut Work,
    ) -> Poll<End> {
        let view = task.lens.view;
        while !work.is_spent() {
            let next = if self.is_reopening { None } else { frontier.open.pop() };
            let Some((f, tile)) = next else {
                work.charge(1);
                match self.reopen(task, expander.steps(view), estimate, frontier) {
                    Some(end) => return Poll::Ready(end),
                    None => frontier.pay(work),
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
            if !cell.ground().is_passable() && node.parent() != tile {
                frontier.nodes.forget(address);
                continue;
            }
            self.expanded += 1;
            if (tile.tile() == self.goal || !matches!(self.judge, Judge::Tile))
                && let Some(end) = self.judge(task, tile, [node.g, f], estimate, work)
            {
                return Poll::Ready(end);
            }
            expander.expand(view, Closed { tile, address, cell, node }, estimate, frontier);
            frontier.pay(work);
        }
        Poll::Pending
    }

    /// Whether closing this tile ends the search.
    #[inline(never)]
    fn judge(
        &mut self,
        Task { lens, request }: Task,
        tile: TileId,
        [g, f]: [Cost; 2],
        estimate: &impl Estimate,
        work: &mut Work,
    ) -> Option<End> {
        let is_over = match (&mut self.judge, &request.goal.0) {
            (Judge::Tile, _) => return Some(End::At(self.finish_at(lens.view, tile))),
            (Judge::Nearest(nearest), _) => {
                nearest.is_settled_by(lens, tile, [g, f], estimate, work)
            }
            (Judge::Targets(prospects), Aim::Targets(targets)) => {
                let reached = match self.expanded {
                    1 => targets.reached_at_start(lens, tile.tile(), request, work),
                    _ => targets.reached_in(lens, tile.tile(), work),
                };
                if let Some((target, point)) = reached {
                    return Some(End::At(Finish { cell: tile, point, target, is_partial: false }));
                }
                prospects.are_none(lens, targets, self.starts, work)
            }
            _ => false,
        };
        is_over.then(|| self.give_up(lens))
    }

    /// One step of looking for more to open once the open list has run dry: first the neighbours
    /// that the expander skipped, then tiles that have opened behind the search. So a failure is
    /// true of the map as it stands, without starting again.
    #[cold]
    fn reopen(
        &mut self,
        Task { lens, request }: Task,
        steps: Steps,
        estimate: &impl Estimate,
        frontier: &mut Frontier,
    ) -> Option<End> {
        let view = lens.view;
        if let Some(tile) = frontier.unfinished.pop() {
            self.is_reopening = !frontier.unfinished.is_empty();
            let from = Closed {
                tile,
                address: frontier.nodes.address(tile),
                cell: view.cells.at(tile),
                node: frontier.nodes.get(tile)?,
            };
            Rules::new(lens, request).open(from, steps, estimate, frontier);
            return None;
        }
        if matches!(self.judge, Judge::Tile | Judge::Nearest(_)) && !self.may_reach_goal(lens) {
            return Some(self.give_up(lens));
        }
        let Some(mut edits) = view.journal.since(self.edits_seen) else {
            return Some(End::OutOfDate);
        };
        let Some(edit) = edits.next() else {
            return Some(match &self.judge {
                // A wall that has fallen may have put a closed tile in sight of a target.
                Judge::Targets(prospects)
                    if prospects.is_outdated(lens) && !self.attempt.is_restart =>
                {
                    End::OutOfDate
                }
                _ => self.give_up(lens),
            });
        };
        self.edits_seen = self.edits_seen.next();
        if view.passable.get(edit.cell) {
            let beside = Steps::STRAIGHT.map(|step| edit.cell + step.offset());
            let around = beside.chain([edit.cell]).filter(|&cell| view.passable.get(cell));
            for tile in around.map(TileId::new).filter(|&tile| frontier.nodes.is_closed(tile)) {
                frontier.unfinished.push(tile);
            }
        }
        None
    }

    /// Reads the edits since the last slice and returns the work of doing so, or `None` if the
    /// search might have gone another way on the map as it now stands.
    fn absorb_edits(&mut self, view: &View, nodes: &Nodes) -> Option<u32> {
        let seen = std::mem::replace(&mut self.edits_seen, view.journal.edits());
        let mut edits =
            view.journal.since(seen).filter(|edits| edits.len() <= EDITS_WORTH_READING)?;
        let units = edits.len() as u32;
        let was_read = |tile: IVec2| {
            let around = Steps::ALL.map(|step| tile + step.offset()).chain([tile]);
            around
                .filter(|&tile| view.cells.index(tile).is_some())
                .any(|tile| nodes.is_closed(TileId::new(tile)))
        };
        (view.uniform_cost().is_some() && !edits.any(|edit| was_read(edit.cell))).then_some(units)
    }

    fn may_reach_goal(&self, lens: Lens) -> bool {
        lens.is_open(self.goal) && self.starts.may_reach(lens.view, self.goal)
    }

    fn finish_at(&self, view: &View, cell: TileId) -> Finish {
        let is_partial = cell.tile() != self.goal || self.attempt.is_settling;
        let point = if is_partial { view.centre(cell.tile()) } else { self.point };
        Finish { cell, point, target: self.target, is_partial }
    }

    fn give_up(&self, lens: Lens) -> End {
        match &self.judge {
            Judge::Nearest(nearest) if let Some(cell) = nearest.best() => {
                End::At(self.finish_at(lens.view, cell))
            }
            Judge::Tile if !lens.is_open(self.goal) => End::Failed(PathError::GoalBlocked),
            _ => End::Failed(PathError::Unreachable),
        }
    }
}
