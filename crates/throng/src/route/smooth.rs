//! Turns a route's tiles into a few waypoints.
//!
//! The string is pulled twice. The first pull, from the goal, leaves legs that graze each obstacle
//! but turn too late. The second, from the start, moves each turn back to where it is needed.

use std::task::{Poll, ready};

use glam::{IVec2, Vec2};

use super::pull::{Mark, Pull, add_mark};
use crate::Work;
use crate::grid::{Lens, TileId, View, nearest_on_segment};
use crate::pages::Pages;

#[derive(Clone, Debug)]
enum Stage {
    /// Marking the centre of each tile, from the goal to the start.
    MarkTiles {
        turn: usize,
        at: Option<TileId>,
    },
    /// Pulling those marks, and keeping the corners.
    PullFromGoal(Pull),
    /// Marking the legs between those corners, from the start.
    MarkLegs {
        from: Vec2,
        done: f32,
    },
    PullFromStart(Pull),
}

/// The exact ends of the line, and how far it keeps from walls.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ends {
    pub start: Vec2,
    pub goal: Vec2,
    pub radius: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Smoother {
    stage: Stage,
    ends: Ends,
    marks: Pages<Mark>,
    /// When done, the waypoints from the start to the goal.
    pub corners: Pages<Vec2>,
}

impl Default for Smoother {
    fn default() -> Self {
        let stage = Stage::MarkTiles { turn: 0, at: None };
        Self { stage, ends: Ends::default(), marks: Pages::default(), corners: Pages::default() }
    }
}

impl Smoother {
    pub fn start(&mut self, ends: Ends) {
        self.stage = Stage::MarkTiles { turn: 0, at: None };
        self.ends = ends;
        self.marks.clear();
        self.marks.push(Mark { point: ends.goal, cost: 0.0 });
        self.corners.clear();
    }

    /// `turn_at` gives the turning points from the goal to the start, of which there are `count`.
    pub fn resume(
        &mut self,
        lens: Lens,
        turn_at: impl Fn(usize) -> IVec2,
        count: usize,
        work: &mut Work,
    ) -> Poll<()> {
        let (Self { stage, ends, marks, corners }, view) = (self, lens.view);
        while !work.is_spent() {
            match stage {
                Stage::MarkTiles { turn, at } if *turn < count => {
                    let target = turn_at(*turn);
                    let tile = at.map_or(target, |at| at.tile() + (target - at.tile()).signum());
                    let point = match (*at, *turn + 1 == count && tile == target) {
                        (None, false) => abreast(view, ends.goal, tile, turn_at(1)),
                        (Some(before), true) => abreast(view, ends.start, tile, before.tile()),
                        _ => view.topology.centre(tile),
                    };
                    add_mark(lens, marks, point, work);
                    *at = Some(TileId::new(tile));
                    *turn += usize::from(tile == target);
                }
                Stage::MarkTiles { .. } => {
                    add_mark(lens, marks, ends.start, work);
                    corners.push(ends.goal);
                    *stage = Stage::PullFromGoal(Pull::from_place(0));
                }
                Stage::PullFromGoal(pull) => {
                    match ready!(pull.next_corner(lens, marks, ends.radius, work)) {
                        Some(corner) => corners.push(corner),
                        None => {
                            marks.clear();
                            *stage = Stage::MarkLegs { from: ends.start, done: 0.0 };
                        }
                    }
                }
                Stage::MarkLegs { from, done } => {
                    let Some(to) = corners.last() else {
                        corners.push(ends.start);
                        *stage = Stage::PullFromStart(Pull::from_place(0));
                        continue;
                    };
                    let steps = from.distance(to).ceil();
                    *done += 1.0;
                    if *done < steps {
                        add_mark(lens, marks, from.lerp(to, *done / steps), work);
                    } else {
                        add_mark(lens, marks, to, work);
                        corners.pop();
                        (*from, *done) = (to, 0.0);
                    }
                }
                Stage::PullFromStart(pull) => {
                    match ready!(pull.next_corner(lens, marks, ends.radius, work)) {
                        Some(corner) => corners.push(corner),
                        None => return Poll::Ready(()),
                    }
                }
            }
        }
        Poll::Pending
    }
}

/// The mark for an end tile: level with the end itself, on the step towards `other`. The tile's
/// centre could lie behind the end, and send an agent a step backwards.
pub(super) fn abreast(view: &View, end: Vec2, tile: IVec2, other: IVec2) -> Vec2 {
    let [a, b] =
        [tile, tile + (other - tile).signum()].map(|tile| view.topology.centre(tile).into());
    nearest_on_segment(end.into(), a, b).as_vec2()
}
