//! Keeps an agent's claims on passages in step with its path, and has it do as traffic says.

use super::event::{AgentEvent, Obstruction};
use super::life::Life;
use super::search::Why;
use super::state::Walk;
use crate::crowd::Signal;
use crate::geometry::Step;
use crate::map::Zone;
use crate::nav::Wall;
use crate::traffic::Scene;
use crate::work::Work;

impl Life<'_> {
    pub fn take_signal(&mut self, signal: Signal) {
        let old = std::mem::replace(&mut self.mover_mut().cold.signal, signal);
        self.has_changed |= old.queues_at != signal.queues_at;
        if signal.is_stuck && !old.is_stuck && !self.mover().watchdog.is_stuck() {
            self.report(AgentEvent::Stuck(Obstruction::Crowd));
        }
    }

    /// Looks, in spare time, for a way with less waiting.
    pub fn rethink(&mut self) -> Option<()> {
        self.agent.task_mut()?.leg.minds_congestion = true;
        self.ask(Why::Dearer);
        Some(())
    }

    /// Makes or drops claims, as its state calls for.
    pub(super) fn mind_traffic(&mut self) {
        let (settings, walk) = (&self.agent.settings, self.agent.walk());
        let is_at_door = matches!(walk, Some(Walk::AtWall(wall)) if self.is_door(wall));
        let (mover, traffic) = (&mut self.crowd[self.number], &mut *self.traffic);
        mover.cold.is_at_door = is_at_door;
        // Its claims count on its speed.
        let speed = self.agent.speed();
        let old = std::mem::replace(&mut mover.body.speed, speed);
        let has_new_pace = !(0.8 * old..=1.25 * old).contains(&speed);
        let can_go =
            mover.body.layers != 0 && speed > 0.0 && !settings.is_paused && !settings.is_disabled;
        let is_walking =
            can_go && mover.slot().is_none() && (walk == Some(Walk::Onward) || is_at_door);
        let path =
            mover.cold.path.as_ref().filter(|it| is_walking && it.route.request.is_smoothed());
        let (survey_at, was_walking) = (path.map(|it| it.survey_at), mover.cold.has_claims);
        let next_survey = match survey_at.zip(self.map.ok()) {
            Some((due, _)) if due > self.now && !has_new_pace => due,
            Some((_, map)) => traffic.survey(mover, map.grid, self.now).unwrap_or(self.now + 1.0),
            None if was_walking => {
                traffic.suspend(mover);
                0.0
            }
            None => 0.0,
        };
        mover.cold.path.iter_mut().for_each(|path| path.survey_at = next_survey);

        let task = self.agent.task();
        if mover.cold.has_claims {
            traffic.set_rethinking(self.id, task.is_some_and(|it| it.leg.search.why().is_some()));
        }
        let can_step_aside =
            can_go && walk.is_none() && !settings.holds_ground && !settings.is_crossing;
        if mover.cold.signal != Signal::default()
            && !mover.cold.has_claims
            && !(can_step_aside && traffic.is_aside(mover))
        {
            self.has_changed |= mover.cold.signal.queues_at.is_some();
            mover.cold.signal = Signal::default();
        }
        if !can_step_aside {
            traffic.end_aside(mover);
        }
    }

    /// Whether it can come out of the link that it is at, into nobody. It does not wait for ever.
    pub(super) fn has_room_beyond_link(&self) -> bool {
        let mover = self.mover();
        let exit = self.path().filter(|it| it.route.request.is_smoothed()).and_then(|it| it.aim());
        let in_way = |exit| {
            let mut near = self.crowd.around(exit, 0.9 * mover.body.radius, mover.body.layers);
            near.any(|(id, it)| {
                id != self.id && (it.stance.is_walking() || !mover.watchdog.is_overdue())
            }) || self.crowd.has_landed_at(exit, mover.body.radius)
        };
        mover.watchdog.is_stuck() || !exit.is_some_and(in_way)
    }

    pub(super) fn is_door(&self, wall: Wall) -> bool {
        let view = self
            .map
            .ok()
            .zip(self.path())
            .and_then(|(map, it)| map.grid.ready_view(&it.route.class));
        view.is_some_and(|view| {
            let cell = wall.tile - view.origin();
            let gate = wall
                .across
                .and_then(|it| view.cells.gate(it - view.origin(), Step::towards(wall.tile - it)));
            gate.unwrap_or(view.cells.get(cell).ground()).is_door()
        })
    }

    /// The zone that its next search should see, if it has been held up on the way to this stop.
    pub(super) fn congestion(&mut self, work: &mut Work) -> Option<Zone> {
        let grid = self.active().filter(|(task, _)| task.leg.minds_congestion)?.1.grid;
        let scene = Scene {
            crowd: self.crowd,
            numbers: self.numbers,
            grid,
            now: self.now,
            seconds: self.tick,
        };
        self.traffic.congestion(&scene, self.id, work)
    }
}
