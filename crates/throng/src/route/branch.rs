//! A group member's route: the group's, with a start and an end of its own.

use glam::DVec2;

use super::join;
use super::path::{Gate, Route};
use crate::nav::{Sight, ZonedView};
use crate::search::RouteRequest;
use crate::work::Work;

/// These keep it to one short step of work.
const LONGEST_LEG: f64 = 512.0;
const MOST_TURNS: usize = 4096;

impl Route {
    pub(super) fn can_branch(&self) -> bool {
        let has_rules = self.request.zones.iter().any(|zone| zone.has_rules());
        !self.is_partial && !self.is_blocked && !has_rules && self.turns.len() <= MOST_TURNS
    }

    /// The route for a request that can walk straight onto this one, and straight off it.
    pub(super) fn branch(
        &self,
        zoned: ZonedView,
        request: &RouteRequest,
        work: &mut Work,
    ) -> Option<Self> {
        let goal = request.goal.as_point().filter(|_| request.is_smoothed())?;
        let [start, end] = [request.start, goal].map(|point| {
            let cell = Some(zoned.cell_for(point)).filter(|&cell| zoned.is_open(cell))?;
            Some(DVec2::from(request.fitted(zoned, cell, point)))
        });
        let (start, end, last) = (start?, end?, self.waypoints.len() - 1);
        work.charge(8 + self.turns.len() as u32 / 16);

        let radius = self.clearance.planned() - 1e-4;
        let price = |from: DVec2, to: DVec2, work: &mut Work| {
            (from.distance(to) <= LONGEST_LEG)
                .then(|| Sight::new(zoned.view, from, to, radius).finish(zoned, work))?
        };
        let can_skip = |[from, by, to]: [DVec2; 3], work: &mut Work| {
            price(from, to, work).is_some_and(|direct| {
                zoned.uniform_cost().is_some()
                    || price(from, by, work)
                        .zip(price(by, to, work))
                        .is_none_or(|(a, b)| direct <= 1.05 * (a + b))
            })
        };
        let detour = start.distance(self.point(0)?) + end.distance(self.point(last)?);
        if self.gates.is_empty()
            && price(start, end, work).is_some_and(|cost| cost <= self.cost() + detour)
        {
            return Some(self.with_line(request, vec![start, end], Vec::new()));
        }

        let (met, meeting) = join::find(zoned, self, 0..join::LEGS_CONSIDERED, start, work)?;
        if self
            .gates
            .first()
            .is_some_and(|gate| gate.waypoint < met + usize::from(gate.link.is_none()))
        {
            return None;
        }
        let rest = (met + 1..=last).filter_map(|waypoint| self.point(waypoint));
        let mut line: Vec<_> =
            [start, meeting.into()].into_iter().chain(rest).chain([end]).collect();
        let is_by_gate =
            |waypoint: usize| self.gates.iter().any(|gate| gate.waypoint.abs_diff(waypoint) <= 1);
        let count = line.len();
        if !is_by_gate(last) && can_skip(*line.last_chunk()?, work) {
            line.remove(count - 2);
        } else {
            price(line[count - 2], end, work)?;
        }
        let is_cut =
            !is_by_gate(met) && line.first_chunk().is_some_and(|&bend| can_skip(bend, work));
        if is_cut {
            line.remove(1);
        }
        let moved =
            |gate: &Gate| Gate { waypoint: gate.waypoint + usize::from(!is_cut) - met, ..*gate };
        Some(self.with_line(request, line, self.gates.iter().map(moved).collect()))
    }

    fn with_line(&self, request: &RouteRequest, line: Vec<DVec2>, gates: Vec<Gate>) -> Self {
        let waypoints =
            line.into_iter().map(|point| point.as_vec2() + self.class.shift()).collect();
        Self {
            request: request.clone(),
            target: (0, request.goal.target(0)),
            waypoints,
            gates,
            ..self.clone()
        }
    }
}
