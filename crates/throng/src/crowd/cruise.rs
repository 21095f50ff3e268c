//! Most steps are just like the last. A walker works out for how long that will be so, and until
//! then it only adds its velocity to its position.

use glam::Vec2;

use super::mover::Mover;
use super::stray::NEAR;
use crate::avoid::{FastMath, LONGEST_STEP, NextChoice, Role};
use crate::nav::WallProbe;

/// The most seconds of its line that a walker checks at a time, and the same once it is in trouble.
const CALM: f32 = 1.5;
const TROUBLED: f32 = 0.25;

/// However fast it is, it checks no more tiles than this ahead of need.
const LONGEST_RUN: f32 = 8.0;

impl Mover {
    /// Moves on as in the last step, if it still can.
    #[inline(always)]
    pub(super) fn cruise_on(&mut self, seconds: f32) -> bool {
        let can_go_on = self.cruise.left >= seconds;
        if can_go_on {
            self.cruise.left -= seconds;
            self.watchdog.unwatched += seconds;
            self.body.position += (self.cruise.velocity * seconds).as_dvec2();
        }
        can_go_on
    }

    /// Ends its cruise, unless it has just chosen to go on along its line undisturbed.
    #[inline(always)]
    pub(super) fn take_choice(&mut self) {
        let motion = &self.body.motion;
        let is_disturbed = motion.is_deflected | motion.contacts.anyone | self.cruise.is_deflected;
        self.cruise.left = self.cruise.left.only_if(!is_disturbed);
    }

    /// Makes the first step of a new cruise, and returns whether it could without a look at its route.
    ///
    /// `way` is about the way to its aim. On a map that is being edited, it looks no further than it must.
    #[inline(always)]
    pub(super) fn set_out(
        &mut self,
        way: Vec2,
        probe: &WallProbe,
        is_edited: bool,
        seconds: f32,
    ) -> bool {
        self.drift
            .walk((self.body.speed * self.watchdog.unwatched).only_if(!self.cruise.is_deflected));
        let Role::Walking(course) = self.body.role else { return false };
        if !self.is_plain | self.drift.is_look_due() {
            return false;
        }
        let (to_aim, body) = (self.body.offset_to(course.aim), &mut self.body);
        let (velocity, time) = if body.motion.is_deflected {
            let coasts = body.motion.next_choice == NextChoice::NextTurn;
            let mut time = seconds.at_least(LONGEST_STEP.only_if(coasts));
            let reach = body.motion.velocity.abs().element_sum() * time;
            if to_aim.length_squared() <= (NEAR as f32 + reach).powi(2) {
                return false;
            }
            if body.has_room(reach, probe) {
                body.room -= reach;
            } else {
                (_, time) = (self.slide(probe, seconds), seconds);
            }
            self.drift.stray(way, self.body.motion.velocity * time);
            (self.body.motion.velocity, time)
        } else {
            let is_calm = !self.drift.has_strayed && !self.watchdog.is_stalled();
            let most = if is_edited {
                0.0
            } else if is_calm {
                CALM
            } else {
                TROUBLED
            };
            let enough = (body.speed * most).at_most(LONGEST_RUN) + 2.0 * body.speed * seconds;
            let (run, share) = probe.clear_run(body.position, course.aim, body.radius, enough);
            let speed = body.speed * share;
            if run <= speed * seconds {
                return false;
            }
            body.room = 0.0;
            self.drift.walk(body.speed * seconds);
            (to_aim.normalize_or_zero() * speed, (run / speed).at_most(most + 2.0 * seconds))
        };
        self.body.position += (velocity * seconds).as_dvec2();
        (self.cruise.velocity, self.cruise.left) = (velocity, time - seconds);
        self.cruise.is_deflected = self.body.motion.is_deflected;
        true
    }
}
