//! Chooses the point that a request to flee or to wander leads to.
//!
//! One who flees keeps to the cells that it reaches no later than any threat. Every best route to such
//! a cell stays among them, so an ordinary search for it cannot lead past a threat.

use std::task::Poll;

use glam::IVec2;

use super::flood::Flood;
use super::goal::{Choice, Goal};
use super::request::RouteRequest;
use super::starts::Starts;
use super::target::Target;
use crate::collections::SplitMix64;
use crate::error::PathError;
use crate::geometry::{Cost, PLAIN_STEP};
use crate::nav::ZonedView;
use crate::work::Work;

/// It looks this many times as far as it must go, and so sees where a way is a dead end.
const FORESIGHT: Cost = 2;

#[derive(Clone, Debug, Default)]
pub(crate) struct Chooser {
    threats: Flood,
    threats_listed: usize,
    own: Flood,
    has_set_out: bool,
    /// The best cell so far, with its distance from the threats or its lot.
    best: Option<(Cost, IVec2)>,
}

impl Chooser {
    /// The point for a request's choice, and whether that is nearer to a threat than it should be.
    pub fn resume(
        &mut self,
        choice: &Choice,
        zoned: ZonedView,
        request: &RouteRequest,
        work: &mut Work,
    ) -> Poll<Result<(Goal, bool), PathError>> {
        let limit = (f64::from(choice.distance) * PLAIN_STEP as f64) as Cost;
        while !self.has_set_out {
            if work.is_spent() {
                return Poll::Pending;
            } else if let Some(&threat) = choice.threats.get(self.threats_listed) {
                self.list(threat, zoned.without_zones(), work);
            } else if self
                .threats
                .next((zoned.without_zones(), request), |_, cost| cost < FORESIGHT * limit, work)
                .is_none()
            {
                Starts::of(zoned, request, work)?.tiles().for_each(|it| self.own.start_from(it));
                self.has_set_out = true;
            }
        }
        while !work.is_spent() {
            if self.look_further(zoned, request, (choice, limit), work).is_none() {
                return Poll::Ready(self.outcome(zoned, request, (choice, limit)));
            }
        }
        Poll::Pending
    }

    /// A threat that is in a wall, or is a building, sets out from the ground beside that.
    fn list(&mut self, threat: Target, zoned: ZonedView, work: &mut Work) {
        let (own, beside) = (zoned.view.cell_for(threat.centre()), threat.within(1.0));
        self.threats_listed += 1;
        work.charge(2);
        if zoned.is_open(own) && !threat.is_building() {
            return self.threats.start_from(own);
        }
        let cells = beside.cells(zoned.view);
        work.charge_eighths(2 * cells.count() as u32);
        let is_beside =
            |&cell: &IVec2| zoned.is_open(cell) && beside.end_in(zoned, cell, work).is_some();
        cells.tiles().filter(is_beside).for_each(|cell| self.threats.start_from(cell));
    }

    fn safety_of(&self, cell: IVec2) -> Cost {
        self.threats.cost_of(cell).unwrap_or(Cost::MAX)
    }

    fn look_further(
        &mut self,
        zoned: ZonedView,
        request: &RouteRequest,
        (choice, limit): (&Choice, Cost),
        work: &mut Work,
    ) -> Option<()> {
        let threats = &self.threats;
        let allows = |cell, cost| match choice.seed {
            Some(_) => cost <= limit,
            None => threats.cost_of(cell).is_none_or(|theirs| cost <= theirs),
        };
        let cell = self.own.next((zoned, request), allows, work)?;
        let is_start = self.own.cost_of(cell) == Some(0);
        let worth = match choice.seed {
            Some(_) if is_start => 0,
            Some(seed) => {
                let tile = (cell + zoned.view.origin()).as_uvec2().as_u64vec2();
                let mixed = seed.wrapping_mul(0xd134_2543_de82_ef95) ^ (tile.x << 32 | tile.y);
                1 + SplitMix64(mixed).below(i32::MAX) as Cost
            }
            None if is_start && self.safety_of(cell) >= limit => Cost::MAX,
            None => self.safety_of(cell),
        };
        if zoned.can_stand_in(cell) && self.best.is_none_or(|it| worth > it.0) {
            self.best = Some((worth, cell));
        }
        self.best.is_none_or(|it| it.0 < Cost::MAX).then_some(())
    }

    fn outcome(
        &self,
        zoned: ZonedView,
        request: &RouteRequest,
        (choice, limit): (&Choice, Cost),
    ) -> Result<(Goal, bool), PathError> {
        let (_, best) = self.best.ok_or(PathError::Unreachable)?;
        let is_safe = |&cell: &IVec2| self.safety_of(cell) >= limit && zoned.can_stand_in(cell);
        let first_safe =
            self.own.way_back(best).filter(is_safe).last().filter(|_| choice.seed.is_none());
        let cell = first_safe.unwrap_or(best);
        let point = if zoned.start_for(request.start) == cell {
            request.start
        } else {
            zoned.view.centre(cell)
        };
        Ok((point.into(), choice.seed.is_none() && first_safe.is_none()))
    }
}
