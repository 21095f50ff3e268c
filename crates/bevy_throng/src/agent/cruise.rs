//! The short cut that most ticks take: an agent with nothing to decide just moves, or waits.
//!
//! It reads only the agent's own components. Its order and its route lie elsewhere in memory.

use bevy::prelude::*;
use throng::internal::Touch;

use super::jam::RETRY;
use super::journey::Search;
use super::walker::Walker;
use super::{AgentVelocity, Journey};

#[derive(Clone, Copy, Debug)]
pub(super) struct Cruise {
    pub map: Entity,
    pub ticks: u8,
}

impl Journey {
    /// Lets later ticks take the short cut, if nothing about the order needs watching.
    pub(super) fn start_cruise(&mut self) {
        let Some(order) = &self.order else { return };
        let has_routine = match &self.walk {
            Some(walk) => {
                order.search == Search::Answered && walk.is_current && !walk.route.is_partial()
            }
            None => order.search == Search::Queued,
        };
        let is_settled = has_routine
            && !order.hope.is_roused
            && order.wobble.is_still()
            && order.jam.is_calm()
            && order.zones.is_empty()
            && order.stop().zones.is_empty()
            && !order.stop().has_entities;
        self.cruise = is_settled.then_some(Cruise { map: order.map, ticks: 0 });
    }
}

impl Walker<'_, '_, '_> {
    /// Makes this tick's move and returns its velocity, or else changes nothing.
    #[inline]
    pub(super) fn cruise(&mut self, journey: &mut Journey, seconds: f32) -> Option<AgentVelocity> {
        let distance = journey.speed_of(self.agent) * seconds;
        let cruise = journey.cruise.as_mut()?;
        let Some(walk) = &mut journey.walk else { return Some(AgentVelocity::default()) };
        let (from, motion) = (walk.follower.position(), &self.presence.body.motion);
        let Touch { holder, posted, mate, .. } = motion.touch();
        let needs_thought = holder || posted || mate || motion.stalled() > RETRY;
        if needs_thought || self.translation_at(from) != Some(self.translation) {
            return None;
        }
        let deflection = self.deflection();
        let has_moved = match deflection {
            Some(to) => walk.follower.try_deflect(to),
            None => walk.follower.try_advance(self.map.grid, distance),
        };
        if !has_moved {
            return None;
        }
        cruise.ticks = cruise.ticks.saturating_add(1);
        let to = walk.follower.position();
        self.stride_to(to, to - from, deflection.is_some(), seconds)
    }
}
