//! What a walker does when it is getting nowhere: it goes round, tries again, and at last says so.

use std::f32::consts::TAU;

use super::event::{AgentEvent, Obstruction};
use super::life::Life;
use super::search::Why;
use super::state::Walk;
use crate::avoid::{Neighbour, Stance};
use crate::crowd::Verdict;

/// After this many seconds against one who will not move, it looks for a way round.
const GO_ROUND: f32 = 0.25;

/// Seconds between its first two searches for a way round. Each wait is this much longer.
const PAUSE: f64 = 0.3;
const LONGEST_PAUSE: f64 = 3.0;

/// Whoever is this near may be what holds it up.
const NEAR: f32 = 1.0;

impl Life<'_> {
    pub(super) fn mind_jam(&mut self) -> Option<()> {
        // One whose every new route fails it at once is getting nowhere too.
        let (task, map) =
            self.active().filter(|_| self.agent.walk().is_none_or(|it| it == Walk::Onward))?;
        let (motion, leg) = (&self.mover().body.motion, &task.leg);
        let contacts = motion.contacts;
        let is_ranged = self.path().is_some_and(|it| it.ranged_target().is_some());
        // Those who stand round a point are skirted, with no search.
        let is_barred = match contacts.arrived {
            true => is_ranged && (contacts.tethered || contacts.holder),
            false => (contacts.holder || contacts.tethered) && motion.held_up > GO_ROUND,
        };
        if is_barred && leg.detours.1 <= self.now && !leg.search.is_urgent() {
            self.go_round();
        }

        let (speed, mover) = (self.crowd.ground_speed(self.number, map.grid), self.mover_mut());
        // It may have to stop, turn right round and come back. A few seconds of that are usual.
        let body = &mover.body;
        let manoeuvre = 4.0 * body.speed / body.acceleration + TAU / body.turn_rate - 3.0;
        let verdict = mover.watchdog.judge(speed, manoeuvre.max(0.0));
        (verdict != Verdict::Fine).then_some(())?;
        let obstruction = self.obstruction();
        match obstruction {
            Obstruction::Agent(_) => _ = self.go_round(),
            _ => self.ask(Why::Needed),
        }
        (verdict == Verdict::Stuck).then(|| self.report(AgentEvent::Stuck(obstruction)))
    }

    fn obstruction(&self) -> Obstruction {
        let (near, own) = (|| self.crowd.near(self.number, NEAR), &self.mover().body);
        let gap = |it: &Neighbour| it.position.distance(self.position()) - it.radius;
        let holders = near().filter(|(_, it)| it.stance == Stance::Holding);
        match holders.min_by(|(_, a), (_, b)| gap(a).total_cmp(&gap(b)).then(a.rank.cmp(&b.rank))) {
            Some((holder, _)) => Obstruction::Agent(holder),
            None if near().any(|(_, it)| it.has_arrived_at(own.goal)) => Obstruction::NoRoomAtGoal,
            None if near().next().is_some() => Obstruction::Crowd,
            None => Obstruction::Other,
        }
    }

    fn go_round(&mut self) -> Option<()> {
        let leg = &mut self.agent.task_mut()?.leg;
        leg.hold_up = Some(self.traffic.blockers.report(self.crowd, self.number));
        leg.minds_congestion = true;
        let count = leg.detours.0.saturating_add(1);
        leg.detours = (count, self.now + (PAUSE * f64::from(count)).min(LONGEST_PAUSE));
        self.ask(Why::Needed);
        Some(())
    }

    /// Whether any that it may be going round have gone, since it last asked.
    pub(super) fn has_lost_blockers(&mut self) -> bool {
        let hold_up = self.agent.task_mut().and_then(|task| task.leg.hold_up.as_mut());
        hold_up.is_some_and(|it| self.traffic.blockers.have_left(it))
    }
}
