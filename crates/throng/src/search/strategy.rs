//! Chooses a search's expander and estimate when it starts, and runs the loop with them.

use std::task::Poll;

use glam::IVec2;

use super::best_first::{Attempt, BestFirst, End, StopRule, Task};
use super::estimate::{AnyEstimate, Estimate, WithLandmarks};
use super::four_way_jumps::FourWayJump;
use super::frontier::Frontier;
use super::goal::{GoalKind, MOST_BOXES};
use super::jump_points::{DiagonalsFirst, Ends, Jump};
use super::method::{Kind, Method};
use super::neighbours::{Neighbours, WallHug};
use super::nodes::{Arrival, PageSize};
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
}

#[derive(Clone, Debug)]
pub(super) struct Strategy {
    pub search: BestFirst,
    pub estimate: AnyEstimate,
    expander: ExpanderKind,
    goal_bounds: Option<GoalBounds>,
    /// The areas that hold the targets, if the goal is not one tile.
    boxes: ([Area; MOST_BOXES], usize),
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
        let mut search = BestFirst::new(task, attempt, work)?;
        let goal = search.goal.clamp(IVec2::ZERO, view.cells.size() - 1);
        let mut boxes = ([Area::of(goal); MOST_BOXES], 1);
        let estimate = match (&search.stop_rule, &request.goal.0) {
            (StopRule::Never, _) => AnyEstimate::NONE,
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
        let is_free = method == Method::AUTO && !attempt.is_restart;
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
            _ if !can_prune => ExpanderKind::Neighbours,
            // With only distance to go by, so many short jumps cost more than they save.
            _ if goal_bounds.is_none() && view.is_patchy() => ExpanderKind::Neighbours,
            _ => match (view.topology.has_diagonals(), has_ends) {
                (true, true) => ExpanderKind::Jump,
                (true, false) => ExpanderKind::DiagonalsFirst,
                (false, true) => ExpanderKind::FourWayJump,
                (false, false) => ExpanderKind::Neighbours,
            },
        };
        search.is_pruned = !matches!(expander, ExpanderKind::Neighbours | ExpanderKind::WallHug);

        let diagonal = view.longest_usual_step();
        match expander {
            ExpanderKind::Jump | ExpanderKind::FourWayJump => {
                frontier.begin(view, JUMP_WINDOW * diagonal, PageSize::Small)
            }
            _ => frontier.begin(view, diagonal, PageSize::Big),
        }
        for start in search.starts.tiles().map(TileId::new) {
            frontier.nodes.improve(start, 0, start, Arrival::default());
            frontier.open.push(estimate.at(start), start);
        }
        Ok(Self { search, estimate, expander, goal_bounds, boxes })
    }

    #[inline]
    pub fn resume(&mut self, task: Task, frontier: &mut Frontier, work: &mut Work) -> Poll<End> {
        let (Self { search, estimate, expander, goal_bounds, boxes }, view) =
            (self, task.zoned.view);
        if let Some(end) = search.is_over(task.zoned) {
            return Poll::Ready(end);
        }
        let mut slice = Slice { search, expander: *expander, task, frontier, work };
        let (goal, boxes) = (slice.search.goal, &boxes.0[..boxes.1]);
        let is_to_tile = matches!(slice.search.stop_rule, StopRule::Tile);
        match (goal_bounds.as_ref(), &*estimate) {
            (None, AnyEstimate::Axis(estimate)) if is_to_tile => slice.run(&goal, estimate),
            (None, estimate) => slice.run(boxes, estimate),
            (Some(goal_bounds), base) => {
                match (view.tables.landmarks().filter(|marks| marks.still_hold(goal_bounds)), base)
                {
                    (None, _) => Poll::Ready(End::LandmarksReplaced),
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
    let boxes = boxes.iter().map(|area| area.within(Area::of_size(view.cells.size())));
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
    frontier: &'a mut Frontier,
    work: &'a mut Work,
}

impl Slice<'_> {
    #[inline(always)]
    fn run(&mut self, ends: &(impl Ends + ?Sized), estimate: &impl Estimate) -> Poll<End> {
        let Self { search, task, frontier, work, .. } = self;
        let (task, view) = (*task, task.zoned.view);
        let rules = Rules::new(task.zoned, task.request);
        match self.expander {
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
                search.run(task, &Neighbours(move |_| rate), estimate, frontier, work)
            }
            ExpanderKind::Neighbours if rules.are_plain() => search.run(
                task,
                &Neighbours(|tile| view.cells.rate(tile)),
                estimate,
                frontier,
                work,
            ),
            ExpanderKind::Neighbours => search.run(task, &rules, estimate, frontier, work),
        }
    }
}
