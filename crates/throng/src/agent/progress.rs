//! What an agent does at a wall, at a link, at a stop, and at the end of its order.

use super::arrival::Arrival;
use super::event::AgentEvent;
use super::life::{Change, Life};
use super::search::Search;
use super::state::{Status, Wait, Walk};
use crate::crowd::{GoalSlot, Progress, Report};
use crate::nav::Wall;
use crate::route::Crossing;
use crate::work::Work;

/// It gives a door this many seconds to open, before it heeds any other that does.
const OPENING: f64 = 3.0;

impl Life<'_> {
    /// This comes after a step.
    pub fn take_report(&mut self, report: Report) {
        if self.path().is_some() {
            if report.progress != Progress::Walking || self.take_slot().is_none() {
                self.take_progress(report);
            }
            self.mind_holders();
            self.mind_jam();
        } else {
            // It was stepping out of a wall.
            self.mover_mut().watchdog = Default::default();
            if report.progress == Progress::Finished {
                self.agent.way_out = Err(None);
            }
        }
    }

    pub(super) fn take_progress(&mut self, Report { progress, has_turned, left_over }: Report) {
        self.has_changed |= has_turned;
        match (self.arrival(progress == Progress::Finished), progress) {
            (Arrival::There { is_partial }, _) => _ = self.arrive(is_partial, left_over),
            (Arrival::AsNearAsCanBe, _) if self.agent.walk() == Some(Walk::AtEnd) => {}
            (Arrival::AsNearAsCanBe, _) => {
                self.path_mut().into_iter().for_each(|path| path.finish_here());
                self.settle();
                self.transition(Change::Walk(Walk::AtEnd));
            }
            (Arrival::WrongPlace, _) | (_, Progress::Stopped) => {
                self.transition(Change::Wait(Wait::Route));
            }
            (_, Progress::AtWall(wall)) => _ = self.reach_wall(wall),
            (_, Progress::AtLink(crossing)) => _ = self.reach_link(crossing),
            _ if self.agent.walk().is_some_and(|walk| walk != Walk::Onward) => {
                self.transition(Change::Walk(Walk::Onward));
            }
            _ => {}
        }
        if self.agent.walk().is_some_and(|walk| walk != Walk::AtEnd) {
            self.crowd.set_slot(self.number, None);
        }
    }

    fn reach_wall(&mut self, wall: Wall) -> Option<()> {
        let (task, walk) = (self.agent.task()?, self.agent.walk()?);
        // A wall on a route that is about to be replaced is not news.
        let is_wanted = self.current_path().is_some() || task.leg.jitter.is_active();
        if walk != Walk::AtWall(wall) && (is_wanted || walk != Walk::Onward) {
            self.report(AgentEvent::ReachedWall { map: task.map?, wall });
            self.transition(Change::Walk(Walk::AtWall(wall)));
            if self.is_door(wall) {
                let (until, leg) = (self.now + OPENING, &mut self.agent.task_mut()?.leg);
                leg.rest_until = until;
                if let Some(why) = leg.search.why().filter(|it| it.is_spare()) {
                    leg.search = Search::Due { why, at: until };
                }
            }
        }
        Some(())
    }

    /// It is at the far end from now on. If the game plays the crossing, only the game is not told yet.
    pub(super) fn reach_link(&mut self, crossing: Crossing) -> Option<()> {
        self.has_room_beyond_link().then_some(())?;
        let (layout, exit) = (self.map.ok()?.layout, self.path_mut()?.cross_link()?);
        self.crowd.land(self.number, exit);
        let [from, to] = [crossing.from, exit].map(|end| layout.to_world(end));
        let is_played_by_game = self.environment.plays_link(crossing.link);
        match is_played_by_game {
            true => (self.agent.settings.is_crossing, self.agent.link_exit) = (true, Some(to)),
            false => self.poses.jump(self.id, to),
        }
        (self.agent.given, self.agent.floor) = (to, layout.floor_at(exit));
        self.transition(Change::Walk(Walk::Onward));
        let crossing = Crossing { from, to, ..crossing };
        self.report(AgentEvent::ReachedLink { crossing, is_played_by_game });
        Some(())
    }

    pub(super) fn arrive(&mut self, is_partial: bool, left_over: f32) -> Option<()> {
        let is_partial = is_partial || self.agent.task()?.itinerary.falls_short();
        if self.flee_afresh(true) {
            return None;
        }
        let has_walked =
            self.path().is_some_and(|it| it.route.waypoints.windows(2).any(|leg| leg[0] != leg[1]));
        let (chosen, task) = (self.chosen()?, self.agent.task_mut()?);
        let (mut itinerary, map) = (task.itinerary.clone(), task.map);
        let (stop, target) = (itinerary.at, itinerary.stop().targets[chosen]);
        let Some(next) = itinerary.next() else {
            self.settle();
            self.face_front();
            self.transition(Change::End(Status::Arrived));
            self.report(AgentEvent::Arrived { order: itinerary.order, target, is_partial });
            return Some(());
        };
        let planned = task.next_leg.take().filter(|leg| leg.stop == next).map(|leg| *leg);
        self.report(AgentEvent::ReachedStop { stop, target, is_partial });
        itinerary.skipped = 0;
        itinerary.has_walked |= has_walked;
        self.begin_stop(itinerary, next, map);

        // The leg that it has planned stands in for its search, unless that has been put off.
        self.agent.task()?.leg.search.due_by(self.now)?;
        let (doubt, (route, watched)) = planned.and_then(|leg| Some((leg.doubt, leg.route?)))?;
        let path = self.join(route, Some(watched), &mut Work::unlimited())?;
        self.agent.task_mut()?.leg.search = doubt.map_or(Search::None, Search::now);
        self.follow(path);
        self.read_zones();
        self.walk_on(left_over)
    }

    /// Spends the rest of a step on the way to the next stop. Whatever it meets, the next step reports.
    fn walk_on(&mut self, distance: f32) -> Option<()> {
        let map = self.map.ok().filter(|_| distance > 0.0)?;
        self.take_role();
        let mover = &mut self.crowd[self.number];
        let from = mover.body.position;
        mover.follow(map.grid, distance);
        let moved = (mover.body.position - from).as_vec2();
        self.poses.add(self.id, mover.to_move(moved / self.tick, map.layout));
        Some(())
    }

    /// Takes a slot at the goal of its path.
    fn settle(&mut self) {
        let path = self.path().filter(|_| self.mover().body.layers != 0 || self.holds_tiles());
        let slot = path.map(|path| GoalSlot { goal: path.goal, target: path.ranged_target() });
        self.crowd.set_slot(self.number, slot);
    }
}
