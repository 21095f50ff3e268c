//! Keeps an order in step with what announces no change: targets that move or go, zones, and walls.

use glam::Vec2;

use super::life::Life;
use super::search::{RECHECK, Search, Why};
use super::state::Walk;
use super::stop::Aim;
use crate::avoid::Role;
use crate::crowd::{Progress, Report};
use crate::error::PathError;

/// A target is planned for again when it has moved by this share of its distance, or half a tile.
const DRIFT: f32 = 0.2;
const LEAST_DRIFT: f32 = 0.5;

impl Life<'_> {
    /// The simulated time at which it must next [look](Self::look) about.
    pub(super) fn next_look(&self) -> f64 {
        if self.agent.way_out.is_ok() {
            return self.now;
        } else if self.may_await_ground() || self.lacks_room() {
            return self.now + RECHECK;
        }
        let Some((task, _)) = self.active().filter(|_| !self.agent.settings.is_paused) else {
            return f64::INFINITY;
        };
        // Its mover reports nothing unless it walks.
        let is_walking = || matches!(self.mover().body.role, Role::Walking(_) | Role::Waiting(_));
        let is_unreported = match self.holds_tiles() {
            true => self.must_watch_board(),
            false => self.agent.walk().is_some_and(|it| it != Walk::AtEnd && !is_walking()),
        };
        if is_unreported
            || task.leg.is_barred
            || task.leg.is_tracking
            || !task.leg.jitter.is_still()
        {
            return self.now;
        }
        let is_held_up = self.agent.failure().is_some()
            || task.leg.hold_up.is_some()
            || self.path().is_some_and(|path| path.route.is_partial());
        let recheck = if is_held_up { task.leg.recheck_at } else { f64::INFINITY };
        let survey = self.path().map(|path| path.survey_at).filter(|&at| at > 0.0);
        let recheck = survey.into_iter().chain(self.slot_due_at()).fold(recheck, f64::min);
        match task.leg.search {
            Search::Due { at, .. } if at > self.now => recheck.min(at),
            _ => recheck,
        }
    }

    /// This comes before a step.
    pub fn look(&mut self) -> Option<()> {
        self.check_way_out();
        if self.may_await_ground() {
            self.find_map(Ok((self.map_key?, true))).ok()?;
        }
        let (_, map) = self.active().filter(|_| !self.agent.settings.is_paused)?;
        let leg = &mut self.agent.task_mut()?.leg;
        leg.jitter.expire(self.now, self.tick);
        if leg.recheck_at <= self.now {
            leg.recheck_at = self.now + RECHECK;
            self.recheck();
            self.flee_afresh(false);
        }
        self.read_zones();
        self.track_target();
        if self.holds_tiles() {
            self.look_at_board();
            return Some(());
        }
        self.take_slot();
        self.wait_for_holder();
        let report = match (self.agent.walk(), self.mover().body.role) {
            (None, _) | (_, Role::Walking(_) | Role::Waiting(_)) => None,
            _ => self.mover_mut().follow(map.grid, 0.0),
        };
        self.take_progress(report.unwrap_or(Report::of(Progress::Walking)));
        Some(())
    }

    /// Whether it waits for a map that is ready. Nothing announces that ground has been loaded.
    fn may_await_ground(&self) -> bool {
        self.agent.awaits_map() && self.map.is_ok() && !self.agent.settings.is_out_of_play()
    }

    /// Copies its zones as they stand now. It keeps out of them at once, so planning for them can wait.
    pub(super) fn read_zones(&mut self) -> Option<()> {
        let (stop, cold) = (self.agent.task()?.itinerary.stop(), &mut self.crowd[self.number].cold);
        if !stop.all_zones(self.environment).eq(&cold.zones) {
            cold.zones = stop.all_zones(self.environment).cloned().collect();
        }
        let (failure, path) = (self.agent.failure(), cold.path.as_ref());
        let planned = failure.map(|it| &it.request).or(path.map(|it| &it.route.request))?;
        let why = if failure.is_some() { Why::Needed } else { Why::Dearer };
        if planned.zones() != cold.zones {
            let leg = &mut self.agent.task_mut()?.leg;
            leg.search.ask(why, leg.rest_until);
        }
        Some(())
    }

    fn track_target(&mut self) -> Option<()> {
        let ((task, map), chosen) = (self.active()?, self.chosen()?);
        let stop = task.itinerary.stop();
        let Aim::Object(key) = stop.targets[chosen] else { return None };
        let planned = self.current_path().and_then(|path| path.route.chosen_target());
        let is_far = match stop.target(chosen, self.scenery(task, map, task.itinerary.at)) {
            None if stop.targets.len() == 1 => {
                self.fail_stop(PathError::NoTarget);
                return None;
            }
            None => true,
            Some(now) => {
                self.keep_up_with(key, now.centre());
                let most = LEAST_DRIFT.max(DRIFT * self.position().distance(now.centre()));
                now.centre().distance(planned?.centre()) > most
            }
        };
        self.path_mut()?.is_current &= !is_far;
        self.has_changed |= is_far;
        Some(())
    }

    /// Asks for a route to a target on the move before it runs off the end of the one that it has.
    /// That would lose it part of a tick, which may be all that it gains.
    fn keep_up_with(&mut self, key: u64, target: Vec2) -> Option<()> {
        let leg = &mut self.agent.task_mut()?.leg;
        let (seen, moved_at) = leg.sighting.get_or_insert((target, f64::NEG_INFINITY));
        if std::mem::replace(seen, target) != target {
            *moved_at = self.now;
        }
        let is_moving = self.now - *moved_at < self.tick.into();
        let is_wanted = is_moving && !leg.search.is_urgent();
        let Role::Walking(course) = self.mover().body.role else { return None };
        if is_moving {
            self.note_chase(key, target);
        }
        let body = &self.mover().body;
        let is_running_out =
            body.offset_to(course.aim).length() + course.rest < 2.0 * body.speed * self.tick;
        (is_wanted && is_running_out && !self.path()?.route.is_partial())
            .then(|| self.ask(Why::Needed))
    }

    /// Asks again if what kept it from its goal, or from its best route, may be no more.
    fn recheck(&mut self) -> Option<()> {
        if self.has_lost_blockers() && self.path().is_some() {
            self.ask(Why::Dearer);
        }
        let ((task, map), failure) = (self.active()?, self.agent.failure());
        let partial = self.path().map(|path| &path.route).filter(|route| route.is_partial());
        let request = failure.map(|it| &it.request).or(partial.map(|it| &it.request))?;
        let (stop, scenery) = (task.itinerary.stop(), self.scenery(task, map, task.itinerary.at));
        let is_outdated = stop.has_objects() && stop.goal(scenery) != request.goal
            || failure.is_some_and(|failure| {
                request.start.distance(self.position()) > LEAST_DRIFT
                    || stop.needs_sight && failure.revision != map.grid.revision()
            });
        is_outdated.then(|| self.ask(Why::Needed))
    }
}
