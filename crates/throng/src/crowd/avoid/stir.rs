//! Where anybody is awake, so that those who sleep elsewhere can be left out of a step.

use glam::{Vec2, Vec4, ivec2, vec4};

use super::quick::{Quick, rounded};
use super::{Body, SURVEY, Touch, steer};
use crate::collections::Bits;
use crate::geometry::Area;
use crate::nav::Grid;

/// The map is marked in squares of this many tiles a side.
const SIDE: f32 = 4.0;

/// The parts of a grid in which a sleeping [`Body`] could matter to one that is awake.
#[derive(Clone, Debug, Default)]
pub struct Stir(Bits);

impl Stir {
    /// Drops every mark, and fits it to a grid.
    pub fn clear(&mut self, grid: &Grid) {
        self.0.reset(squares(grid.extent(), 0.0).max + 1);
    }

    /// Marks the ground round a body that is awake, for a step of so many seconds.
    pub fn mark(&mut self, body: &Body, seconds: f32) {
        let Touch { holder, posted, .. } = body.motion.touch;
        let sight = if holder || posted { SURVEY } else { steer::foresight(body, seconds) };
        self.0.fill(squares(body.position, body.radius.at_most(SIDE) + sight));
    }

    /// Whether a disc reaches marked ground.
    #[inline]
    pub fn reaches(&self, position: Vec2, radius: f32) -> bool {
        self.0.has_any(squares(position, radius.at_most(SIDE)))
    }
}

#[inline]
fn squares(centre: Vec2, half: f32) -> Area {
    let corners = vec4(centre.x - half, centre.y - half, centre.x + half, centre.y + half);
    let most = Vec4::splat(Grid::MAX_SIDE as f32);
    let [left, low, right, high] = rounded(corners / SIDE, most).map(|it| it as i32);
    Area { min: ivec2(left, low), max: ivec2(right, high) }
}
