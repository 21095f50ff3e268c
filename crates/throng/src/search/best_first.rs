//! The one best-first loop, which can pause after any expansion.

use std::task::{Poll, ready};

use glam::{IVec2, Vec2};

use super::estimate::Estimate;
use super::frontier::{Closed, Expander, Frontier};
use super::goal::GoalKind;
use super::goal_reach_scan::GoalReachScan;
use super::nearest::Nearest;
use super::request::RouteRequest;
use super::rules::Rules;
use super::starts::Starts;
use super::tally::Tally;
use super::trace::Finish;
use super::wave::Wave;
use crate::error::PathError;
use crate::geometry::{Area, Cost, Steps, TileId};
use crate::map::{Change, Revision};
use crate::nav::{View, ZonedView};
use crate::work::Work;

const EIGHTHS_PER_EDIT: u32 = 2;

/// How the loop ends.
pub(super) enum End {
    At(Finish),
    Failed(PathError),
    /// The grid was replaced, or has changed in a way that the search cannot absorb.
    OutOfDate,
    /// The landmarks that it was using are being replaced.
    LandmarksReplaced,
    /// The portals, or the corridor that they gave, lead to no end. That proves nothing.
    NoCorridor,
    /// The goal is out of reach, and these are the nearest cells that are not.
    Nearest(Vec<IVec2>),
}

/// A finished search. Its turning points are in `TileSearch::turns`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub cost: Cost,
    pub finish: Finish,
}

/// What has happened to a request so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attempt {
    pub is_restart: bool,
    pub skips_landmarks: bool,
    /// The goal is out of reach, so the search is for the tile nearest to it.
    pub wants_nearest: bool,
    /// It has searched for the cells of an [`End::Nearest`].
    pub has_aimed_short: bool,
    /// Its zones are in its way, or may be.
    pub minds_zones: bool,
    /// How many times it has ended with [`End::NoCorridor`].
    pub corridors_failed: u8,
}

/// What decides that the search is over.
#[derive(Clone, Debug)]
pub(super) enum StopRule {
    Tile,
    Nearest(Nearest),
    Targets(GoalReachScan),
    EveryTarget(Box<Tally>, Box<Wave>),
    Never,
}

#[derive(Clone, Debug)]
pub(super) struct BestFirst {
    pub expanded: u32,
    pub last_closed: TileId,
    pub starts: Starts,
    /// The cell, the point and the number of the target that the search heads for.
    pub goal: IVec2,
    point: Vec2,
    target: usize,
    pub stop_rule: StopRule,
    /// Whether it skips tiles, so that it cannot take up an opening behind it.
    pub is_pruned: bool,
    attempt: Attempt,
    edits_seen: Revision,
    /// The cells that it has yet to look at, round the last of those.
    unread: Area,
    is_reopening: bool,
    is_for_targets: bool,
    /// An agent has a door opened for it, and can then stand there.
    can_end_in_door: bool,
    /// An end in the start's own cell, where another agent stands, and what it is worth to avoid it.
    last_resort: Option<(Finish, Cost)>,
}

/// What one slice of a search reads.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub zoned: ZonedView<'a>,
    pub request: &'a RouteRequest,
}

impl BestFirst {
    pub fn new(
        Task { zoned, request }: Task,
        attempt: Attempt,
        work: &mut Work,
    ) -> Result<Self, PathError> {
        let view = zoned.view;
        let starts = Starts::of(zoned, request, work)?;
        let (target, point) = request.goal.nearest_to(request.start);
        let goal = zoned.cell_for(point);
        let stop_rule = match &request.goal.0 {
            GoalKind::Flood(_) => StopRule::Never,
            _ if attempt.wants_nearest => {
                // The regions know nothing of zones.
                let is_free = request.method.is_automatic() && zoned.zones.is_empty();
                StopRule::Nearest(Nearest::new(
                    zoned.grid,
                    goal,
                    starts,
                    is_free && !attempt.has_aimed_short,
                ))
            }
            GoalKind::Targets(targets) if request.prices_every_target => {
                let tally = Tally::new(zoned, targets, work);
                StopRule::EveryTarget(tally.into(), Wave::new(view, work).into())
            }
            GoalKind::Targets(_) => StopRule::Targets(GoalReachScan::new(zoned)),
            _ if !view.is_open(goal) && !zoned.is_loaded(point) => {
                return Err(PathError::GoalOutside);
            }
            _ => StopRule::Tile,
        };
        let edits_seen = view.edit_log.edits();
        Ok(Self {
            expanded: 0,
            last_closed: TileId::default(),
            starts,
            goal,
            point,
            target,
            stop_rule,
            attempt,
            edits_seen,
            unread: Area::EMPTY,
            is_pruned: false,
            is_reopening: false,
            is_for_targets: matches!(request.goal.0, GoalKind::Targets(_)),
            can_end_in_door: request.for_agent,
            last_resort: None,
        })
    }

    /// Whether it is over before a slice begins. The regions may have caught up since the last.
    #[inline]
    pub fn is_over(&self, zoned: ZonedView) -> Option<End> {
        if !self.edits_seen.is_of_same_grid(zoned.view.edit_log.edits()) {
            return Some(End::OutOfDate);
        }
        (matches!(self.stop_rule, StopRule::Tile) && !self.may_reach_goal(zoned))
            .then(|| self.give_up(zoned))
    }

    #[inline(never)]
    pub fn run(
        &mut self,
        task: Task,
        expander: &impl Expander,
        estimate: &impl Estimate,
        frontier: &mut Frontier,
        work: &mut Work,
    ) -> Poll<End> {
        let view = task.zoned.view;
        if self.is_behind(view) {
            // A long search would outlast the grid's memory of edits. They get up to half of a slice.
            self.take_edits(view, work.eighths_left() / 2, frontier);
            frontier.pay(work);
        }
        if let Some(end) = ready!(self.run_wave(task, frontier, work)) {
            return Poll::Ready(end);
        }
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
                work.charge_eighths(2);
                continue;
            };
            work.charge(1);
            let cell = view.cells.at(tile);
            if !cell.ground().is_passable() && node.parent() != tile {
                frontier.nodes.forget(address);
                continue;
            }
            (self.expanded, self.last_closed) = (self.expanded + 1, tile);
            if (tile.tile() == self.goal || !matches!(self.stop_rule, StopRule::Tile))
                && let Some(end) = self.check_stop(task, tile, [node.g, f], estimate, work)
            {
                return Poll::Ready(end);
            }
            expander.expand(view, Closed { tile, address, cell, node }, estimate, frontier);
            frontier.pay(work);
        }
        Poll::Pending
    }

    /// A search that prices every target is a [`Wave`] until that runs dry.
    #[inline]
    fn run_wave(
        &mut self,
        task: Task,
        frontier: &mut Frontier,
        work: &mut Work,
    ) -> Poll<Option<End>> {
        let (StopRule::EveryTarget(tally, wave), GoalKind::Targets(targets)) =
            (&mut self.stop_rule, &task.request.goal.0)
        else {
            return Poll::Ready(None);
        };
        let is_done = wave.run((task.zoned, task.request), (tally, targets), frontier, work);
        self.expanded += std::mem::take(&mut wave.expanded);
        is_done.map(|is_done| is_done.then(|| self.give_up(task.zoned)))
    }

    /// Whether closing this tile ends the search.
    #[inline(never)]
    fn check_stop(
        &mut self,
        Task { zoned, request }: Task,
        tile: TileId,
        [g, f]: [Cost; 2],
        estimate: &impl Estimate,
        work: &mut Work,
    ) -> Option<End> {
        let is_over = match (&mut self.stop_rule, &request.goal.0) {
            (StopRule::Tile, _) => return Some(End::At(self.finish_at(zoned.view, tile))),
            (StopRule::Nearest(nearest), _) => {
                let is_settled = nearest.is_settled_by(zoned, tile, [g, f], estimate, work);
                if let Some(cells) = nearest.take_proven().filter(|_| !is_settled) {
                    return Some(End::Nearest(cells));
                }
                is_settled
            }
            (StopRule::Targets(scan), GoalKind::Targets(targets)) => {
                let reached = match self.expanded {
                    1 => targets.reached_at_start(zoned, tile.tile(), request, work),
                    _ => targets.reached_in(zoned, tile.tile(), work),
                };
                if let Some((target, point)) = reached {
                    let finish = Finish { cell: tile, point, target, is_partial: false };
                    let worth = request.detour_cost(tile.tile() + zoned.view.origin());
                    if self.expanded > 1 || point == request.start || worth == 0 {
                        return Some(End::At(finish));
                    }
                    self.last_resort = Some((finish, worth));
                }
                self.last_resort.is_some_and(|(_, worth)| f > worth)
                    || scan.rules_out_all(zoned, targets, self.starts, work)
            }
            // Only ground that has opened behind the wave comes this way.
            (StopRule::EveryTarget(tally, _), GoalKind::Targets(targets)) => {
                tally.take((zoned, request), targets, (tile, g), work);
                tally.is_whole()
            }
            _ => false,
        };
        is_over.then(|| self.give_up(zoned))
    }

    /// One step of looking for more to open once the open list has run dry: first the neighbours
    /// that the expander skipped, then tiles that have opened behind the search. So a failure is
    /// true of the map as it stands, without starting again.
    #[cold]
    fn reopen(
        &mut self,
        Task { zoned, request }: Task,
        steps: Steps,
        estimate: &impl Estimate,
        frontier: &mut Frontier,
    ) -> Option<End> {
        let view = zoned.view;
        if let Some(tile) = frontier.unfinished.pop() {
            self.is_reopening = !frontier.unfinished.is_empty();
            let from = Closed {
                tile,
                address: frontier.nodes.address(tile),
                cell: view.cells.at(tile),
                node: frontier.nodes.get(tile)?,
            };
            Rules::new(zoned, request).open(from, steps, estimate, frontier);
            return None;
        }
        if matches!(self.stop_rule, StopRule::Tile | StopRule::Nearest(_))
            && !self.may_reach_goal(zoned)
        {
            return Some(self.give_up(zoned));
        }
        if self.is_behind(view) {
            return self.take_edits(view, 1, frontier).is_none().then_some(End::OutOfDate);
        }
        Some(match &self.stop_rule {
            // A wall that has fallen may have put a closed tile in sight of a target.
            StopRule::Targets(scan) if scan.is_outdated(zoned) && !self.attempt.is_restart => {
                End::OutOfDate
            }
            _ => self.give_up(zoned),
        })
    }

    #[inline]
    fn is_behind(&self, view: &View) -> bool {
        self.edits_seen != view.edit_log.edits() || !self.unread.is_empty()
    }

    /// Notes the closed tiles beside some more edits, in case a way has opened behind the search.
    /// It cannot if it skips tiles, or if the grid has forgotten them.
    #[cold]
    fn take_edits(&mut self, view: &View, eighths: u64, frontier: &mut Frontier) -> Option<()> {
        let mut edits = view.edit_log.since(self.edits_seen).filter(|_| !self.is_pruned)?;
        while u64::from(frontier.eighths_owed) < eighths.min(u32::MAX as u64 / 2) {
            if let Some(row) = self.unread.take_row() {
                frontier.eighths_owed += row.count() as u32 / 2;
                let passable = row.tiles().filter(|&cell| view.passable.get(cell));
                for tile in passable.map(TileId::new).filter(|&it| frontier.nodes.is_closed(it)) {
                    frontier.unfinished.push(tile);
                }
                continue;
            }
            let Some(edit) = edits.next() else { break };
            frontier.eighths_owed += EIGHTHS_PER_EDIT;
            self.edits_seen = self.edits_seen.next();
            let round = edit.cells.grown(1, 1);
            if matches!(edit.change, Change::Cheaper | Change::Shortcut)
                && frontier.nodes.may_have_any(round)
            {
                self.unread = round;
            }
        }
        Some(())
    }

    /// Whether it may be about to end without going far: it has an end in hand, or has yet to
    /// learn if any target can be reached.
    pub fn may_end_nearby(&self) -> bool {
        self.last_resort.is_some()
            || matches!(&self.stop_rule, StopRule::Targets(scan) if scan.is_running())
    }

    fn can_end_at_goal(&self, zoned: ZonedView) -> bool {
        let ground = zoned.ground(self.goal);
        (ground.is_open() || ground.is_door() && self.can_end_in_door)
            && zoned.can_stop_in(self.goal)
    }

    fn may_reach_goal(&self, zoned: ZonedView) -> bool {
        self.can_end_at_goal(zoned) && self.starts.may_reach(zoned.view, self.goal)
    }

    fn finish_at(&self, view: &View, cell: TileId) -> Finish {
        let is_partial = cell.tile() != self.goal || self.is_for_targets;
        let point = if is_partial { view.centre(cell.tile()) } else { self.point };
        Finish { cell, point, target: self.target, is_partial }
    }

    fn give_up(&self, zoned: ZonedView) -> End {
        match &self.stop_rule {
            _ if let Some((finish, _)) = self.last_resort => End::At(finish),
            StopRule::EveryTarget(tally, _) if let Some((_, finish)) = tally.nearest => {
                End::At(finish)
            }
            StopRule::Nearest(nearest) if let Some(cell) = nearest.best() => {
                End::At(self.finish_at(zoned.view, cell))
            }
            StopRule::Tile if !self.can_end_at_goal(zoned) => {
                End::Failed(match zoned.is_loaded(self.point) {
                    true => PathError::GoalBlocked,
                    false => PathError::GoalOutside,
                })
            }
            _ => End::Failed(PathError::Unreachable),
        }
    }
}
