//! A goal that jumps about every frame, as a cursor or a jostled target does.
//!
//! Taken literally, it could never be stood on, and two equal ways to it could turn an agent back
//! and forth for ever.

use bevy::prelude::*;
use throng::Grid;

/// A goal that moves further than this is a different goal.
const MOST_TILES: f32 = 1.5;
const NEAR: f32 = 0.25;
const LEAST_JUMPS: u8 = 2;
/// Above one, because a fixed schedule can tick several times for each order.
const MOST_TICKS_STILL: u8 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wobble {
    jump: f32,
    jumps_in_a_row: u8,
    ticks_still: u8,
    walks_ended: u8,
}

impl Wobble {
    pub fn after_jump(self, jump: f32) -> Self {
        if jump > MOST_TILES {
            return Self::default();
        }
        Self { jump, jumps_in_a_row: self.jumps_in_a_row.saturating_add(1), ticks_still: 0, ..self }
    }

    pub fn tick(&mut self) {
        self.ticks_still += 1;
        if self.ticks_still > MOST_TICKS_STILL {
            *self = Self::default();
        }
    }

    /// Whether no tick need be counted.
    pub fn is_still(self) -> bool {
        self.jumps_in_a_row == 0
    }

    pub fn is_active(self) -> bool {
        self.jumps_in_a_row >= LEAST_JUMPS
    }

    /// A wobbling goal is reached once the agent is nearer than its last jump.
    pub fn is_reached(self, grid: &Grid, position: Vec2, goal: Vec2) -> bool {
        position.distance(goal) <= self.jump.min(NEAR) && self.is_same_goal(grid, position, goal)
    }

    /// The same, for an agent that has just walked to where the goal was. Routes that come late
    /// may always just miss it, so each such walk allows a little more.
    pub fn is_reached_by_walk(&mut self, grid: &Grid, position: Vec2, goal: Vec2) -> bool {
        self.walks_ended = self.walks_ended.saturating_add(1);
        position.distance(goal) <= NEAR * f32::from(self.walks_ended)
            && self.is_same_goal(grid, position, goal)
    }

    pub fn is_same_goal(self, grid: &Grid, a: Vec2, b: Vec2) -> bool {
        self.is_active() && a.distance(b) <= MOST_TILES && grid.line_of_sight(a, b)
    }
}
