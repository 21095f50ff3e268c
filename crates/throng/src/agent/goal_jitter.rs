//! A goal that jumps about every frame, as a cursor or a jostled target does.
//!
//! Taken literally, it could never be stood on, and two equal ways to it could turn an agent back
//! and forth for ever.

use glam::Vec2;

use crate::nav::Grid;

/// A goal that moves further than this many tiles is a different goal.
const LONGEST_JUMP: f32 = 1.5;
const NEAR: f32 = 0.25;
const LEAST_JUMPS: u8 = 2;

/// A goal that has not jumped for this many seconds, and for more than a tick, is still. That is
/// several ticks of a fixed schedule, which can tick several times for each order.
const STILL: f32 = 0.075;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GoalJitter {
    jump: f32,
    jumps_in_a_row: u8,
    walks_ended: u8,
    jumped_at: f64,
}

impl GoalJitter {
    pub fn after_jump(self, jump: f32, now: f64) -> Self {
        let jumps_in_a_row = self.jumps_in_a_row.saturating_add(1);
        match jump <= LONGEST_JUMP {
            true => Self { jump, jumps_in_a_row, jumped_at: now, ..self },
            false => Self::default(),
        }
    }

    pub fn expire(&mut self, now: f64, tick: f32) {
        if (now - self.jumped_at) as f32 > STILL.max(1.5 * tick) {
            *self = Self::default();
        }
    }

    pub fn is_still(self) -> bool {
        self.jumps_in_a_row == 0
    }

    pub fn is_active(self) -> bool {
        self.jumps_in_a_row >= LEAST_JUMPS
    }

    /// The goal is reached once the agent is nearer than its last jump. Routes that come late may
    /// always just miss it, so each walk to where it was allows a little more.
    pub fn is_reached(
        &mut self,
        grid: &Grid,
        [position, goal]: [Vec2; 2],
        has_walked: bool,
    ) -> bool {
        self.walks_ended = self.walks_ended.saturating_add(u8::from(has_walked));
        let near =
            if has_walked { NEAR * f32::from(self.walks_ended) } else { self.jump.min(NEAR) };
        position.distance(goal) <= near && self.is_same_goal(grid, position, goal)
    }

    pub fn is_same_goal(self, grid: &Grid, a: Vec2, b: Vec2) -> bool {
        self.is_active() && a.distance(b) <= LONGEST_JUMP && grid.line_of_sight(a, b)
    }
}
