//! Chooses a search's expander and estimate when it starts, and runs the loop with them.

use std::task::Poll;

use glam::IVec2;

use super::best_first::{Attempt, BestFirst, End, Judge, Task};
use super::estimate::{AnyEstimate, Estimate, Guided};
use super::expand::{Frontier, Neighbours, WallHug};
use super::goal::MOST_BOXES;
use super::jump::{DiagonalsFirst, Ends, Jump};
use super::method::Kind;
use super::nodes::{Arrival, PageSize};
use super::rules::Rules;
use super::{Aim, Gait, Method};
use crate::error::PathError;
use crate::grid::{Area, Bearing, TileId, View};
use crate::work::Work;

/// Jumps raise F by more than steps do, so the open list's buckets span this many steps' worth.
const JUMP_WINDOW: u64 = 16;

/// Landmarks are not used for targets whose ranges cover more cells than this.
const MOST_GOAL_CELLS: i32 = 48 * 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stride {
    Jump,
    DiagonalsFirst,
    Neighbours,
    WallHug,
}

#[derive(Clone, Debug)]
pub(super) struct Tactic {
    pub search: BestFirst,
    pub estimate: AnyEstimate,
    stride: Stride,
    bearing: Option<Bearing>,
    /// The areas that hold the targets, if the goal is not one tile.
    boxes: ([Area; MOST_BOXES], usize),
}

impl Tactic {
    #[inline]
    pub fn start(
        task: Task,
        attempt: Attempt,
        frontier: &mut Frontier,
        work: &mut Work,
    ) -> Result<Self, PathError> {
        let (view, request, method) = (task.lens.view, task.request, task.request.method);
        let mut search = BestFirst::new(task, attempt, work)?;
        let goal = search.goal.clamp(IVec2::ZERO, view.cells.size() - 1);
        let mut boxes = ([Area::of(goal); MOST_BOXES], 1);
        let estimate = match (&search.judge, &request.goal.0) {
            (Judge::Nobody, _) => AnyEstimate::NONE,
            (Judge::Targets(_), Aim::Targets(targets)) => {
                work.charge_crumbs(targets.list.len() as u32);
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
        let can_prune = is_free
            && view.topology.has_diagonals()
            && Rules::new(task.lens, request).has_plain_steps();
        let has_ends = matches!(search.judge, Judge::Tile | Judge::Targets(_));
        let can_guide =
            is_free && has_ends && !attempt.is_unguided && request.gait != Gait::CuttingCorners;
        let bearing =
            can_guide.then(|| bearing(view, &search, &boxes.0[..boxes.1], work)).flatten();
        let stride = match method.kind {
            Kind::WallHug => Stride::WallHug,
            _ if !can_prune => Stride::Neighbours,
            // With only distance to go by, so many short jumps cost more than they save.
            _ if bearing.is_none() && view.is_patchy() => Stride::Neighbours,
            _ if has_ends => Stride::Jump,
            _ => Stride::DiagonalsFirst,
        };
        search.is_pruned = matches!(stride, Stride::Jump | Stride::DiagonalsFirst);

        let diagonal = view.longest_usual_step();
        match stride {
            Stride::Jump => frontier.begin(view, JUMP_WINDOW * diagonal, PageSize::Small),
            _ => frontier.begin(view, diagonal, PageSize::Big),
        }
        for start in search.starts.tiles().map(TileId::new) {
            frontier.nodes.improve(start, 0, start, Arrival::default());
            frontier.open.push(estimate.at(start), start);
        }
        Ok(Self { search, estimate, stride, bearing, boxes })
    }

    #[inline]
    pub fn resume(&mut self, task: Task, frontier: &mut Frontier, work: &mut Work) -> Poll<End> {
        let (Self { search, estimate, stride, bearing, boxes }, view) = (self, task.lens.view);
        if let Some(end) = search.is_over(task.lens) {
            return Poll::Ready(end);
        }
        let before = search.expanded;
        let mut slice = Slice { search, stride: *stride, task, frontier, work };
        let (goal, boxes) = (slice.search.goal, &boxes.0[..boxes.1]);
        let is_to_tile = matches!(slice.search.judge, Judge::Tile);
        let end = match (bearing.as_ref(), &*estimate) {
            (None, AnyEstimate::ByAxes(estimate)) if is_to_tile => slice.run(&goal, estimate),
            (None, estimate) => slice.run(boxes, estimate),
            (Some(bearing), base) => {
                match (view.tables.landmarks().filter(|marks| marks.still_hold(bearing)), base) {
                    (None, _) => Poll::Ready(End::Unguided),
                    (Some(landmarks), AnyEstimate::ByAxes(base)) => {
                        slice.run(&goal, &Guided { base, view, landmarks, bearing })
                    }
                    (Some(landmarks), base) => {
                        slice.run(boxes, &Guided { base, view, landmarks, bearing })
                    }
                }
            }
        };
        view.tables.note_expansions(search.expanded - before);
        end
    }
}

fn bearing(view: &View, search: &BestFirst, boxes: &[Area], work: &mut Work) -> Option<Bearing> {
    let landmarks = view.tables.landmarks().filter(|landmarks| landmarks.are_usable())?;
    if let Judge::Tile = search.judge {
        return Some(landmarks.bearing([boxes[0].min]));
    }
    let boxes = boxes.iter().map(|area| area.within(Area::of_size(view.cells.size())));
    let count = boxes
        .clone()
        .map(|area| (area.max - area.min + 1).max(IVec2::ZERO).element_product())
        .sum();
    (1..=MOST_GOAL_CELLS).contains(&count).then(|| {
        work.charge_crumbs(2 * count as u32);
        landmarks.bearing(
            boxes.flat_map(Area::tiles).filter(|&cell| search.starts.may_reach(view, cell)),
        )
    })
}

/// One slice of a search. The loop is compiled once for each expander and estimate that it meets.
struct Slice<'a> {
    search: &'a mut BestFirst,
    stride: Stride,
    task: Task<'a>,
    frontier: &'a mut Frontier,
    work: &'a mut Work,
}

impl Slice<'_> {
    #[inline(always)]
    fn run(&mut self, ends: &(impl Ends + ?Sized), estimate: &impl Estimate) -> Poll<End> {
        let Self { search, task, frontier, work, .. } = self;
        let (task, view) = (*task, task.lens.view);
        let rules = Rules::new(task.lens, task.request);
        match self.stride {
            Stride::Jump => {
                let slants = view.tables.slants.as_ref().filter(|slants| slants.is_current(view));
                search.run(task, &Jump { rules, ends, slants }, estimate, frontier, work)
            }
            Stride::DiagonalsFirst => {
                search.run(task, &DiagonalsFirst(rules), estimate, frontier, work)
            }
            Stride::WallHug => {
                search.run(task, &WallHug { goal: search.goal, rules }, estimate, frontier, work)
            }
            Stride::Neighbours if rules.are_plain() && view.uniform_cost().is_some() => {
                let rate = view.cheapest();
                search.run(task, &Neighbours(move |_| rate), estimate, frontier, work)
            }
            Stride::Neighbours if rules.are_plain() => search.run(
                task,
                &Neighbours(|tile| view.cells.rate(tile)),
                estimate,
                frontier,
                work,
            ),
            Stride::Neighbours => search.run(task, &rules, estimate, frontier, work),
        }
    }
}
