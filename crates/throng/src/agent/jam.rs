//! What a walker does when it is getting nowhere: it goes round, tries again, and at last says so.

use std::f32::consts::TAU;

use glam::{DVec2, Vec2};

use super::event::{AgentEvent, Obstruction};
use super::life::Life;
use super::search::Why;
use super::state::Walk;
use crate::avoid::{HOLDERS_MINDED, LONGEST_STEP, Neighbour, Stance};
use crate::crowd::{AgentId, Path, Verdict};
use crate::geometry::nearest_on_segment;

/// After this many seconds against one who will not move, it looks for a way round.
const GO_ROUND: f32 = 0.25;

/// Seconds between its first two searches for a way round. Each wait is this much longer.
const PAUSE: f64 = 0.3;
const LONGEST_PAUSE: f64 = 3.0;

/// Whoever is this near may be what holds it up.
const NEAR: f32 = 1.0;

/// One who is asked to make way stands clear of so many legs of the asker's path.
const LEGS_CLEARED: usize = 8;

impl Life<'_> {
    pub(super) fn mind_jam(&mut self) -> Option<()> {
        // One whose every new route fails it at once is getting nowhere too.
        let (task, _) =
            self.active().filter(|_| self.agent.walk().is_none_or(|it| it == Walk::Onward))?;
        let (motion, leg) = (&self.mover().body.motion, &task.leg);
        let contacts = motion.contacts;
        let is_ranged = self.path().is_some_and(|it| it.ranged_target().is_some());
        // Those who stand round a point are skirted, with no search.
        let is_barred = match contacts.arrived {
            true => is_ranged && (contacts.tethered || contacts.holder),
            false => (contacts.holder || contacts.tethered) && motion.held_up > GO_ROUND,
        };
        if (is_barred || leg.is_barred) && leg.detours.1 <= self.now && !leg.search.is_urgent() {
            // It has looked for a way round once, and that has not helped.
            if leg.detours.0 > 0
                && let Obstruction::Agent(other) = self.obstruction()
            {
                self.ask_to_make_way(other);
            }
            self.go_round();
        }
        self.judge_headway()
    }

    /// Has one that goes tile by tile stand, for as long as one who will not move is on its line.
    pub(super) fn mind_holders(&mut self) -> Option<()> {
        let (position, radius) = (self.position(), self.mover().body.radius);
        let path = self.path().filter(|it| !it.route.request.is_smoothed() && !self.holds_tiles());
        let is_on_line = |path: &Path, other: &Neighbour| {
            let mut legs = path.legs_ahead(position).take_while(|it| it.1.is_none()).take(2);
            legs.any(|([from, to], _)| {
                let end = from.move_towards(
                    to,
                    (HOLDERS_MINDED + other.radius - from.distance(position)).max(0.0),
                );
                let nearest =
                    nearest_on_segment(other.position.into(), from.into(), end.into()).as_vec2();
                // One that it is on top of already, or only passes by, is not in its way.
                nearest != from && nearest.distance(other.position) < 0.75 * (radius + other.radius)
            })
        };
        let is_barred = path.is_some_and(|path| {
            let mut near = self.crowd.near(self.number, HOLDERS_MINDED - radius);
            near.any(|(_, it)| it.stance == Stance::Holding && is_on_line(path, it))
        });
        self.agent.task_mut()?.leg.is_barred = is_barred;
        Some(())
    }

    /// The same while it stands, when its mover reports nothing.
    pub(super) fn wait_for_holder(&mut self) -> Option<()> {
        self.agent.task().filter(|it| it.leg.is_barred)?;
        self.mind_holders();
        let (left, seconds) = (self.left()?, self.tick.min(LONGEST_STEP));
        self.mover_mut().note_headway(left, seconds);
        self.mind_jam()
    }

    pub(super) fn judge_headway(&mut self) -> Option<()> {
        let (_, map) = self.active()?;
        let (speed, mover) = (self.crowd.ground_speed(self.number, map.grid), self.mover_mut());
        // It may have to stop, turn right round and come back. A few seconds of that are usual.
        let body = &mover.body;
        let manoeuvre = 4.0 * body.speed / body.acceleration + TAU / body.turn_rate - 3.0;
        let verdict = mover.watchdog.judge(speed, manoeuvre.max(0.0));
        (verdict != Verdict::Fine).then_some(())?;
        let obstruction =
            if self.holds_tiles() { self.obstruction_on_board() } else { self.obstruction() };
        match obstruction {
            Obstruction::Agent(other) if !self.holds_tiles() => {
                self.ask_to_make_way(other);
                self.go_round();
            }
            _ => self.ask(Why::Needed),
        }
        (verdict == Verdict::Stuck).then(|| self.report(AgentEvent::Stuck(obstruction)))
    }

    /// One who holds a tile feels no push, and so must be asked.
    fn ask_to_make_way(&mut self, other: AgentId) -> Option<()> {
        let (position, radius) = (self.position(), self.mover().body.radius);
        let room = radius
            + self.crowd.near(self.number, HOLDERS_MINDED).find(|it| it.0 == other)?.1.radius;
        let walked = self.path()?.legs_ahead(position).filter(|it| it.1.is_none());
        let legs = Vec::from_iter(walked.take(LEGS_CLEARED).map(|it| it.0.map(DVec2::from)));
        let is_clear = |point: Vec2| {
            let gap = |&[from, to]: &[DVec2; 2]| {
                nearest_on_segment(point.into(), from, to).distance(point.into())
            };
            legs.iter().all(|leg| gap(leg) > room.into())
        };
        self.board.make_way(other, is_clear, self.map.ok()?.grid)
    }

    fn obstruction(&self) -> Obstruction {
        let range = if self.agent.task().is_some_and(|it| it.leg.is_barred) {
            HOLDERS_MINDED
        } else {
            NEAR
        };
        let (near, own) = (|| self.crowd.near(self.number, range), &self.mover().body);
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
