//! Whether a route that was found without its zones keeps clear of them.
//!
//! Zones only forbid and add cost. So a best route that meets none is a best route under them too,
//! and the search for it can jump.

use std::task::Poll;

use glam::IVec2;

use super::nodes::Way;
use super::trace::Turn;
use crate::collections::Pages;
use crate::nav::ZonedView;
use crate::work::Work;

/// How far the check has got: the number of a turn, and the steps from it towards the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ZoneCheck {
    turn: usize,
    steps: i32,
}

impl ZoneCheck {
    pub fn resume(&mut self, zoned: ZonedView, turns: &Pages<Turn>, work: &mut Work) -> Poll<bool> {
        let reads = zoned.marks_per_cell();
        while !work.is_spent() {
            work.charge_eighths(reads);
            let Turn { cell, way } = turns[self.turn];
            let next = (self.turn + 1 < turns.len()).then(|| turns[self.turn + 1].cell.tile());
            let step = next.filter(|_| way != Way::Link).map(|it| (it - cell.tile()).signum());
            let step = step.unwrap_or(IVec2::ZERO);
            let at = cell.tile() + step * self.steps;
            let has_flanks = step.x * step.y != 0 && zoned.view.topology.has_diagonals();
            let flanks = [step.with_x(0), step.with_y(0)];
            if zoned.is_marked(at) || has_flanks && flanks.iter().any(|it| zoned.forbids(at + it)) {
                return Poll::Ready(false);
            }
            *self = match next {
                None => return Poll::Ready(true),
                Some(next) if way == Way::Link || at + step == next => {
                    Self { turn: self.turn + 1, steps: 0 }
                }
                Some(_) => Self { steps: self.steps + 1, ..*self },
            };
        }
        Poll::Pending
    }
}
