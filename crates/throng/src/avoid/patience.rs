//! How long others have held a walker up, and whether one who stands can sleep.

use glam::Vec2;

use super::body::{Body, Role};
use super::chooser::Chooser;
use super::fast_math::FastMath;
use super::neighbour::{SQUEEZED, tempo};

/// A walker has got somewhere when it has gained this many of its radii.
const HEADWAY: f32 = 2.0;

/// One that is idle gives up going home after this many seconds without headway.
const HOMESICKNESS: f32 = 0.5;

/// One in the middle of a heap waits this many seconds for the rest to move off.
const WAIT_FOR_ROOM: f32 = 4.0;

/// One that has been pushed along a wall for this many tiles lets the pusher squeeze past.
const FURTHEST_PUSHED: f32 = 2.0;

impl Body {
    #[inline(always)]
    pub(super) fn note_hold_up(&mut self, own: &Chooser) {
        let pressure = &own.pressure;
        if !pressure.contacts.anyone && self.motion.held_up == 0.0 && self.motion.thwarted == 0.0 {
            return;
        }
        let (tempo, has_limits, motion) = (tempo(self), self.has_limits(), &mut self.motion);
        let seconds = own.period.seconds;
        let (gain, enough) =
            (motion.velocity.dot(own.seen.way), HEADWAY * self.radius.at_least(0.1));
        motion.headway = (motion.headway + gain * seconds).at_least(-2.0 * enough);
        let is_held_up = pressure.contacts.anyone && gain < own.speed / 2.0;
        if is_held_up {
            motion.held_up += seconds * (1.0 - 2.0 * gain / own.speed).at_most(1.0);
        }
        if motion.headway > enough {
            (motion.headway, motion.held_up) = (0.0, 0.0);
        }
        if is_held_up
            && gain < 0.1 * own.speed
            && !pressure.contacts.holder
            && !pressure.is_yielding
        {
            motion.thwarted = (motion.thwarted + seconds * tempo).at_most(SQUEEZED);
        } else if motion.held_up == 0.0 || pressure.contacts.holder {
            motion.thwarted = (motion.thwarted - 3.0 * seconds).at_least(0.0);
        }
        if has_limits && pressure.contacts.anyone {
            motion.pace = motion.pace.at_most(motion.velocity.length() + 0.25 * own.speed);
        }
    }

    /// Keeps track of an idle body's home, and returns false once it may as well sleep.
    pub(super) fn is_restless(&mut self, own: &Chooser) -> bool {
        let (pressure, before) = (&own.pressure, own.seen.velocity);
        let stays_put = matches!(self.role, Role::Waiting(None));
        let (motion, seconds) = (&mut self.motion, own.period.seconds);
        let (is_pushed, speed) = (!motion.right_of_way.is_none(), motion.velocity.length());
        if motion.leaving.is_under_way() {
            motion.to_home = Vec2::ZERO;
            return true;
        }
        // Two on one spot can part, but more have no room to.
        let is_left_alone =
            pressure.heaped != 1 && (!pressure.is_jostled || speed < 0.06 * own.speed);
        if !own.seen.is_awake() && !is_pushed && is_left_alone {
            return false;
        }
        let is_going_home = motion.to_home != Vec2::ZERO;
        let onward = if is_going_home { motion.to_home } else { before };
        motion.headway += motion.velocity.dot(onward.normalize_or_zero()) * seconds;
        if is_pushed && motion.right_of_way.is_for_goal(self.goal) || stays_put {
            motion.to_home = Vec2::ZERO;
        } else if is_pushed || is_going_home {
            motion.to_home -= motion.velocity * seconds;
        }
        if motion.to_home.length_squared() < 1e-6 {
            motion.to_home = Vec2::ZERO;
        }
        let is_busy = is_pushed || motion.headway > 0.1 * own.speed * HOMESICKNESS;
        motion.held_up += seconds;
        if is_busy {
            (motion.headway, motion.held_up) = (0.0, 0.0);
        }
        if motion.to_home.length_squared() > FURTHEST_PUSHED * FURTHEST_PUSHED
            && motion.contacts.wall
        {
            motion.thwarted = SQUEEZED;
        } else if !motion.contacts.anyone {
            motion.thwarted = 0.0;
        }
        (motion.is_alone, motion.pace) = (false, 0.0);
        is_busy
            || (is_going_home || speed > 0.0) && motion.held_up < HOMESICKNESS
            || (pressure.is_crushed || pressure.heaped > 0) && motion.held_up < WAIT_FOR_ROOM
    }
}
