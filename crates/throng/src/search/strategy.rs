//! Chooses a search's expander and estimate when it starts, and runs the loop with them.

use std::task::Poll;

use glam::IVec2;

use super::best_first::{Attempt, BestFirst, End, StopRule, Task};
use super::corridor::InCorridor;
use super::estimate::{AnyEstimate, Estimate, WithLandmarks};
use super::exact_limit::ExactLimit;
use super::four_way_jumps::FourWayJump;
use super::frontier::Frontier;
use super::goal::{GoalKind, MOST_BOXES};
use super::jump_points::{DiagonalsFirst, Ends, Jump};
use super::method::Kind;
use super::neighbours::{BoardNeighbours, Neighbours, WallHug};
use super::nodes::{Arrival, PageSize};
use super::portal_search::PortalSearch;
use super::request::WaypointMode;
use super::rules::Rules;
use crate::error::PathError;
use crate::geometry::{Area, TileId};
use crate::nav::{GoalBounds, View};
use crate::work::Work;

/// Jumps raise F by more than steps do, so the open list's buckets span this many steps' worth.
const JUMP_WINDOW: u64 = 16;

/// Landmarks are not used for targets whose ranges cover more cells than this.
const MOST_GOAL_CELLS: i32 = 48 * 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ExpanderKind {
    Jump,
    FourWayJump,
    DiagonalsFirst,
    Neighbours,
    WallHug,
    Portals,
    Corridor,
}

#[derive(Clone, Debug)]
pub(super) struct Strategy {
    pub search: BestFirst,
    pub estimate: AnyEstimate,
    expander: ExpanderKind,
    goal_bounds: Option<GoalBounds>,
    /// The areas that hold the targets, if the goal is not one tile.
    boxes: ([Area; MOST_BOXES], usize),
    /// Until it turns to the portals, if it may.
    exact_limit: Option<ExactLimit>,
}

impl Strategy {
    #[inline]
    pub fn start(
        task: Task,
        attempt: Attempt,
        frontier: &mut Frontier,
        work: &mut Work,
    ) -> Result<Self, PathError> {
        let (view, request, method) = (task.zoned.view, task.request, task.request.method);
        let search = BestFirst::new(task, attempt, work)?;
        let goal = view.cells.bounds().nearest(search.goal);
        let mut boxes = ([Area::of(goal); MOST_BOXES], 1);
        let estimate = match (&search.stop_rule, &request.goal.0) {
            (StopRule::Never | StopRule::EveryTarget(..), _) => AnyEstimate::NONE,
            (StopRule::Targets(_), GoalKind::Targets(targets)) => {
                work.charge_eighths(targets.list.len() as u32);
                boxes.1 = boxes
                    .0
                    .iter_mut()
                    .zip(targets.boxes(view))
                    .map(|(slot, area)| *slot = area)
                    .count();
                AnyEstimate::to_boxes(view, method, boxes.0[..boxes.1].iter().copied(), work)
            }
            _ => AnyEstimate::to_tile(view, method, goal, work),
        };

        // Plain A* with no tables survives anything, so a search is spoiled at most once.
        let is_free = method.is_automatic() && !attempt.is_restart;
        let can_prune =
            is_free && !view.topology.is_hex() && Rules::new(task.zoned, request).has_plain_steps();
        let has_ends = matches!(search.stop_rule, StopRule::Tile | StopRule::Targets(_));
        let can_use_landmarks = is_free
            && has_ends
            && !attempt.skips_landmarks
            && request.waypoint_mode != WaypointMode::CuttingCorners;
        let goal_bounds = can_use_landmarks
            .then(|| goal_bounds(view, &search, &boxes.0[..boxes.1], work))
            .flatten();
        let expander = match method.kind {
            Kind::WallHug => ExpanderKind::WallHug,
            _ if !can_prune || matches!(search.stop_rule, StopRule::EveryTarget(..)) => {
                ExpanderKind::Neighbours
            }
            // With only distance to go by, so many short jumps cost more than they save.
            _ if goal_bounds.is_none() && view.is_patchy() => ExpanderKind::Neighbours,
            _ => match (view.topology.has_diagonals(), has_ends) {
                (true, true) => ExpanderKind::Jump,
                (true, false) => ExpanderKind::DiagonalsFirst,
                (false, true) => ExpanderKind::FourWayJump,
                (false, false) => ExpanderKind::Neighbours,
            },
        };

        let exact_limit =
            has_ends.then(|| ExactLimit::of(task, attempt, &search, &boxes.0[..boxes.1])).flatten();
        let mut strategy = Self { search, estimate, expander, goal_bounds, boxes, exact_limit };
        strategy.begin(expander, view, frontier);
        Ok(strategy)
    }

    /// Sets out from the starts with an expander.
    #[inline]
    fn begin(&mut self, expander: ExpanderKind, view: &View, frontier: &mut Frontier) {
        use ExpanderKind::{Corridor, FourWayJump, Jump, Neighbours, Portals, WallHug};
        self.expander = expander;
        self.search.is_pruned = !matches!(expander, Neighbours | WallHug);
        let diagonal = view.longest_usual_step();
        match expander {
            Jump | FourWayJump | Portals => {
                frontier.begin(view, JUMP_WINDOW * diagonal, PageSize::Small)
            }
            Corridor => frontier.begin(view, diagonal, PageSize::Small),
            _ => frontier.begin(view, diagonal, PageSize::Big),
        }
        // A start may have been unloaded since an earlier expander set out.
        let starts = self.search.starts.tiles().filter(|&it| view.cells.bounds().contains(it));
        for start in starts.map(TileId::new) {
            frontier.nodes.improve(start, 0, start, Arrival::default());
            frontier.open.push(self.estimate.at(start), start);
        }
    }

    /// A quick search is exact up to its limit. Then it searches the portals, and then their corridor.
    #[inline]
    pub fn resume(
        &mut self,
        task: Task,
        frontier: &mut Frontier,
        portals: &mut PortalSearch,
        work: &mut Work,
    ) -> Poll<End> {
        let view = task.zoned.view;
        frontier.nodes.cover(view.cells.bounds(), work);
        loop {
            if let Some(end) = self.search.is_over(task.zoned) {
                return Poll::Ready(end);
            }
            // No expansion costs under a unit, so this stops at the limit however it is sliced.
            let most = self
                .exact_limit
                .map_or(u64::MAX, |limit| (limit.expansions - self.search.expanded).into());
            let end = work.at_most(most, |work| self.run(task, frontier, portals, work));
            match (self.expander, end) {
                (ExpanderKind::Portals, Poll::Ready(None)) => {
                    self.goal_bounds = None;
                    self.begin(ExpanderKind::Corridor, view, frontier)
                }
                (ExpanderKind::Corridor, Poll::Ready(Some(End::Failed(_) | End::OutOfDate))) => {
                    return Poll::Ready(End::NoCorridor);
                }
                (_, Poll::Ready(Some(end))) => return Poll::Ready(end),
                _ => {}
            }
            if let Some(limit) = self.exact_limit.filter(|it| self.search.expanded >= it.expansions)
            {
                self.exact_limit = limit.extended(&self.search, &self.boxes.0[..self.boxes.1]);
                if self.exact_limit.is_none() {
                    portals.begin();
                    self.begin(ExpanderKind::Portals, view, frontier);
                }
            }
            frontier.pay(work);
            if work.is_spent() {
                return Poll::Pending;
            }
        }
    }

    /// One slice. There is no end if it is the portals that have been searched.
    #[inline]
    fn run(
        &mut self,
        task: Task,
        frontier: &mut Frontier,
        portals: &mut PortalSearch,
        work: &mut Work,
    ) -> Poll<Option<End>> {
        let (Self { search, estimate, expander, goal_bounds, boxes, .. }, view) =
            (self, task.zoned.view);
        let (goal, boxes) = (search.goal, &boxes.0[..boxes.1]);
        let mut slice = Slice { search, expander: *expander, task, boxes, frontier, portals, work };
        let is_to_tile = matches!(slice.search.stop_rule, StopRule::Tile);
        match (goal_bounds.as_ref(), &*estimate) {
            (None, AnyEstimate::Axis(estimate)) if is_to_tile => slice.run(&goal, estimate),
            (None, estimate) => slice.run(boxes, estimate),
            (Some(goal_bounds), base) => {
                match (view.tables.landmarks().filter(|marks| marks.still_hold(goal_bounds)), base)
                {
                    (None, _) => Poll::Ready(Some(End::LandmarksReplaced)),
                    (Some(landmarks), AnyEstimate::Axis(base)) => {
                        slice.run(&goal, &WithLandmarks { base, view, landmarks, goal_bounds })
                    }
                    (Some(landmarks), base) => {
                        slice.run(boxes, &WithLandmarks { base, view, landmarks, goal_bounds })
                    }
                }
            }
        }
    }
}

fn goal_bounds(
    view: &View,
    search: &BestFirst,
    boxes: &[Area],
    work: &mut Work,
) -> Option<GoalBounds> {
    let landmarks = view.tables.landmarks().filter(|landmarks| landmarks.are_usable())?;
    if let StopRule::Tile = search.stop_rule {
        return Some(landmarks.goal_bounds([boxes[0].min]));
    }
    let boxes = boxes.iter().map(|area| area.within(view.cells.bounds()));
    let count = boxes
        .clone()
        .map(|area| (area.max - area.min + 1).max(IVec2::ZERO).element_product())
        .sum();
    (1..=MOST_GOAL_CELLS).contains(&count).then(|| {
        work.charge_eighths(2 * count as u32);
        landmarks.goal_bounds(
            boxes.flat_map(Area::tiles).filter(|&cell| search.starts.may_reach(view, cell)),
        )
    })
}

/// One slice of a search. The loop is compiled once for each expander and estimate that it meets.
struct Slice<'a> {
    search: &'a mut BestFirst,
    expander: ExpanderKind,
    task: Task<'a>,
    boxes: &'a [Area],
    frontier: &'a mut Frontier,
    portals: &'a mut PortalSearch,
    work: &'a mut Work,
}

impl Slice<'_> {
    #[inline(always)]
    fn run(&mut self, ends: &(impl Ends + ?Sized), estimate: &impl Estimate) -> Poll<Option<End>> {
        let Self { search, task, frontier, portals, work, .. } = self;
        let (task, view) = (*task, task.zoned.view);
        let rules = Rules::new(task.zoned, task.request);
        let end = match self.expander {
            ExpanderKind::Portals => {
                let has_way = portals.resume(task, self.boxes, estimate, frontier, work);
                search.expanded += std::mem::take(&mut frontier.portals_expanded);
                return has_way.map(|has_way| (!has_way).then_some(End::NoCorridor));
            }
            ExpanderKind::Corridor => {
                let expander = InCorridor { corridor: &portals.corridor, rules };
                search.run(task, &expander, estimate, frontier, work)
            }
            ExpanderKind::Jump => {
                let jumps = view.tables.jumps.as_ref().filter(|jumps| jumps.is_current(view));
                search.run(task, &Jump { rules, ends, jumps }, estimate, frontier, work)
            }
            ExpanderKind::FourWayJump => {
                search.run(task, &FourWayJump { rules, ends }, estimate, frontier, work)
            }
            ExpanderKind::DiagonalsFirst => {
                search.run(task, &DiagonalsFirst(rules), estimate, frontier, work)
            }
            ExpanderKind::WallHug => {
                search.run(task, &WallHug { goal: search.goal, rules }, estimate, frontier, work)
            }
            ExpanderKind::Neighbours if rules.are_plain() && view.uniform_cost().is_some() => {
                let rate = view.cheapest();
                search.run(task, &Neighbours(move |_, _| rate), estimate, frontier, work)
            }
            ExpanderKind::Neighbours if rules.are_plain() => search.run(
                task,
                &Neighbours(|tile, way| view.cells.rate(tile, way)),
                estimate,
                frontier,
                work,
            ),
            ExpanderKind::Neighbours if rules.allow_only_steps() => {
                let (flows, limit) = (task.request.flows.as_ref(), rules.limit);
                search.run(task, &BoardNeighbours { flows, limit }, estimate, frontier, work)
            }
            ExpanderKind::Neighbours => search.run(task, &rules, estimate, frontier, work),
        };
        end.map(Some)
    }
}
