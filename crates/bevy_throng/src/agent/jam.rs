//! What a walker does when others stand on its goal, or in its way.

use bevy::prelude::*;
use throng::internal::Role;
use throng::{RouteRequest as TileRequest, Zone};

use super::journey::{Order, Walk};
use super::orders::{Errand, News};
use super::walker::Walker;
use super::{Journey, Obstruction};

/// The seconds without headway after which an agent looks for a way round, settles where it is,
/// plans afresh, and reports that it is stuck.
const GO_ROUND: f32 = 0.25;
const SETTLE: f32 = 0.75;
pub(super) const RETRY: f32 = 3.0;
const STUCK: f32 = 6.0;

/// Seconds between its first two searches for a way round. Each wait is this much longer.
const PAUSE: f32 = 0.3;
const LONGEST_PAUSE: f32 = 3.0;

/// In a crush, a stop that it need not stand on is passed at this many tiles.
const PASSING: f32 = 1.0;

#[derive(Debug, Default)]
pub(super) struct Jam {
    /// The tiles that others have been seen to hold, on the way to this stop.
    pub detour: Option<Zone>,
    detours: u8,
    pause: f32,
    has_retried: bool,
    /// Where it said that it was stuck, until it gets away from there.
    pub stuck_at: Option<Vec2>,
}

impl Jam {
    pub fn is_calm(&self) -> bool {
        self.pause <= 0.0 && !self.has_retried && self.stuck_at.is_none()
    }

    pub fn applied_to(&self, request: TileRequest) -> TileRequest {
        self.detour.clone().into_iter().fold(request, TileRequest::with_detour)
    }
}

impl Walker<'_, '_, '_> {
    /// Whether it has been sent to where it already stands among others.
    pub(super) fn is_back(&self, walk: &Walk) -> bool {
        self.presence.post.as_ref().is_some_and(|post| post.party == walk.party && !post.is_alone())
    }

    /// Whether an agent that has not reached the end of its route is as near as others let it be.
    pub(super) fn is_as_near_as_can_be(&self, order: &Order, walk: &Walk, position: Vec2) -> bool {
        let (touch, route) = (self.presence.body.motion.touch(), &walk.route.in_tiles);
        let is_back = self.is_back(walk);
        if !touch.anyone && !is_back {
            return false;
        }
        if let Some(target) = walk.ranged_target() {
            return target.is_reached_from(self.map.grid, position, self.agent.radius);
        }
        let (distance, radius) = (position.distance(walk.end()), self.agent.radius);
        let is_on_last_leg = walk.follower.course().is_some_and(|course| course.is_last());
        let goes_on = order.destination.stop_after(order.stop).is_some();
        let stalled = self.presence.body.motion.stalled();
        let is_end_held = touch.holder_on_aim
            && matches!(self.presence.body.role, Role::Walking(was) if was.aim().distance(walk.end()) < 0.01);
        // One that is still far out waits longer, or the crowd would grow a tail.
        let is_among_mates = || {
            let beyond = distance - self.gatherings.extent(order.map, walk.party, radius);
            beyond <= 0.0 || stalled > (SETTLE + beyond / radius).min(RETRY)
        };
        route.request().is_smoothed()
            && (is_back
                || is_on_last_leg && (is_end_held || goes_on && distance < PASSING + radius)
                || is_on_last_leg && stalled > SETTLE && distance < 2.0 * radius
                || touch.mate && is_among_mates())
    }

    /// Goes round those who will not move, tries again, and at last says that it is stuck.
    pub(super) fn mind_jam(&mut self, journey: &mut Journey, seconds: f32) {
        let Some(order) = &mut journey.order else { return };
        let (touch, stalled) =
            (self.presence.body.motion.touch(), self.presence.body.motion.stalled());
        let Some(walk) = &journey.walk else { return };
        let is_answered = order.is_answered();
        let jam = &mut order.jam;
        jam.pause = (jam.pause - seconds).max(0.0);
        let is_turned_away = touch.posted && touch.mate && walk.ranged_target().is_some();
        let is_barred = is_turned_away || (touch.holder || touch.posted) && stalled > GO_ROUND;
        let is_retry = stalled > RETRY && !jam.has_retried;
        jam.has_retried = stalled > RETRY;
        if is_answered && (is_barred && jam.pause == 0.0 || is_retry) {
            jam.detours = jam.detours.saturating_add(1);
            jam.pause = (PAUSE * f32::from(jam.detours)).min(LONGEST_PAUSE);
            self.ask(if is_barred { Errand::GoRound } else { Errand::Retry });
        }
        let position = walk.follower.position();
        jam.stuck_at.take_if(|at| stalled == 0.0 && at.distance(position) > PASSING);
        if stalled > STUCK && jam.stuck_at.is_none() {
            jam.stuck_at = Some(position);
            let holder = self.crowds.holder_by(self.seat).filter(|_| touch.holder);
            self.report(News::Stuck(match holder {
                Some(holder) => Obstruction::Agent(holder),
                None if touch.mate => Obstruction::NoRoomAtGoal,
                None => Obstruction::Crowd,
            }));
        }
    }
}
