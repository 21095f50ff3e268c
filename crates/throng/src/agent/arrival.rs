//! The one place that decides whether an agent has reached its stop.

use super::answers::reach;
use super::life::Life;
use super::state::Task;
use super::stop::Aim;
use crate::avoid::{Role, Stance};
use crate::crowd::Path;
use crate::nav::{PlacedGrid, Reachability};
use crate::search::{Target, WaypointMode};

/// The least and the most seconds for which it pushes towards a goal that others stand round.
const SETTLE: f32 = 0.75;
const LONGEST_PUSH: f32 = 3.0;

/// The least is longer for one on its way round them to a slot.
const SETTLE_WITH_SLOT: f32 = 1.25;

/// In a crush, a stop that it need not stand on is passed at this many tiles.
const PASSING: f32 = 1.0;

/// A chaser touches what it chases at this many times their two radii.
const TOUCH: f32 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arrival {
    NotYet,
    There {
        is_partial: bool,
    },
    /// It is at the end of a partial route, and must wait there for a way to open.
    AsNearAsCanBe,
    /// It is at the end of its path, but its goal is no longer there.
    WrongPlace,
}

impl Life<'_> {
    /// `is_finished` says that it is at its last waypoint.
    pub(super) fn arrival(&mut self, is_finished: bool) -> Arrival {
        let Some((task, map)) = self.active().filter(|_| !self.board.is_stepping(self.id)) else {
            return Arrival::NotYet;
        };
        let (stop, at, position) = (task.itinerary.stop(), task.itinerary.at, self.position());
        let scenery = self.scenery(task, map, at);
        let chosen =
            self.chosen().and_then(|it| Some((stop.targets[it], stop.target(it, scenery)?)));
        let is_reached = |it: Target| self.has_reached(it, map);
        let is_in_range = || chosen.is_some_and(|(_, target)| is_reached(target));
        if let Some((Aim::Object(key), target)) = chosen
            && (stop.waypoints == WaypointMode::Smooth || self.holds_tiles())
            && !target.is_building()
            && (is_reached(target)
                || self
                    .touching(key)
                    .filter(|_| !self.holds_tiles())
                    .is_some_and(|it| is_reached(target.within(it))))
        {
            self.keep_pace(key, target);
            return Arrival::There { is_partial: false };
        }

        let point = stop.as_point(scenery.pin);
        let ended = self
            .path()
            .filter(|path| is_finished || path.is_current && self.is_crowded_out(task, map, path));
        if let Some(path @ Path { route, is_current: true, .. }) = ended {
            let is_partial = route.is_partial();
            // One that waits for a way to its target looks at where that is in its own time.
            let will_wait = is_partial && stop.keeps_trying;
            let has_moved = !will_wait
                && matches!(chosen, Some((Aim::Object(_), now)) if Some(now) != route.chosen_target());
            let has_opened =
                is_partial && reach(map.grid, &route.request, position) == Reachability::Yes;
            // A route that goes nowhere has only just been found, and is trusted. So is one to a
            // bare point, which others may keep it from.
            let has_lost_sight = stop.needs_sight
                && path.ranged_target().is_some()
                && route.cost() > 0.0
                && !is_in_range();
            if chosen.is_some() && !has_moved && !has_opened && !has_lost_sight {
                return match will_wait {
                    true => Arrival::AsNearAsCanBe,
                    false => Arrival::There { is_partial },
                };
            }
        }
        let (has_ended, is_partial) =
            (ended.is_some(), ended.is_some_and(|it| it.route.is_partial()));
        let is_there = match point {
            None => has_ended && is_in_range(),
            Some(goal) => self.agent.task_mut().is_some_and(|task| {
                task.leg.jitter.is_reached(map.grid, [position, goal], has_ended)
            }),
        };
        match (is_there, has_ended) {
            (true, _) => Arrival::There { is_partial: is_partial && point.is_some() },
            (false, true) => Arrival::WrongPlace,
            (false, false) => Arrival::NotYet,
        }
    }

    fn has_reached(&self, target: Target, map: PlacedGrid) -> bool {
        self.agent
            .settings
            .class()
            .is_ok_and(|it| target.is_reached_by(&it, map.grid, self.position()))
    }

    /// How near it can get to an object, if that is an agent that it avoids.
    pub(super) fn touching(&self, key: u64) -> Option<f32> {
        let body = &self.mover().body;
        let other = self.environment.object(key).filter(|it| it.layers & body.layers != 0)?;
        Some(TOUCH * (body.radius + other.radius))
    }

    /// Whether it is as near to the end of its path as others will let it be.
    fn is_crowded_out(&self, task: &Task, map: PlacedGrid, path: &Path) -> bool {
        let (body, slots) = (&self.mover().body, &self.crowd.slots);
        let (contacts, held_up, radius) = (body.motion.contacts, body.motion.held_up, body.radius);
        // One that is sent to where it has settled among others stays there.
        let is_back =
            self.mover().slot().is_some_and(|it| it.goal == path.goal && slots.count(it.goal) > 1);
        if !contacts.anyone && !is_back {
            return false;
        }
        if let Some(target) = path.ranged_target() {
            return self.has_reached(target, map);
        }
        let distance = self.position().distance(path.end());
        let is_on_last_leg = matches!(body.role, Role::Walking(it) if it.aim == path.end());
        let is_passing = task.itinerary.next().is_some() && distance < PASSING + radius;
        let is_close = held_up > SETTLE && distance < 2.0 * radius;
        let is_end_held = || {
            let mut holders =
                self.crowd.near(self.number, radius).filter(|it| it.1.stance == Stance::Holding);
            holders.any(|(_, it)| it.position.distance(path.end()) < radius + it.radius)
        };
        // One that is still far out waits longer, or the crowd would grow a tail.
        let beyond = distance - slots.extent(path.goal, radius);
        let has_slot = path.has_sought_slot
            && path.route.chosen_target().is_some_and(|it| it.centre() != path.end());
        let patience = if has_slot { SETTLE_WITH_SLOT } else { SETTLE };
        let is_at_edge = beyond <= 0.0 && !has_slot
            || held_up > (patience + beyond.max(0.0) / radius).min(LONGEST_PUSH);
        path.route.request.is_smoothed()
            && (is_back
                || is_on_last_leg && (is_passing || is_close || contacts.holder && is_end_held())
                || contacts.arrived && is_at_edge)
    }
}
