//! Half planes that bound a velocity, and a velocity near the wanted one that keeps to them.

use glam::Vec2;
use wide::{CmpGt, f32x4};

use super::fast_math::FastMath;
use super::lanes::{Vec2x4, lanes_of};

/// A *soft* bound gives way to a neighbour, and is kept if it can be. A *hard* one keeps the two
/// apart, and with the slip never forbids standing still.
const SOFT: usize = 0;
const HARD: usize = 1;

/// The most that a velocity may have towards each of four neighbours.
pub(super) struct FourPlanes {
    pub towards: Vec2x4,
    /// The soft and the hard, each with a mask of the lanes that have one.
    pub bounds: [(f32x4, f32x4); 2],
}

/// All that bound one body.
pub(super) struct HalfPlanes<'a> {
    pub neighbours: &'a [FourPlanes],
    /// The way to each, and the most that a velocity may have along it.
    pub walls: &'a mut Vec<(Vec2, f32)>,
}

impl HalfPlanes<'_> {
    #[inline(always)]
    pub fn are_crossed_by(&self, velocity: Vec2) -> bool {
        self.neighbours.iter().any(|FourPlanes { towards, bounds }| {
            let along = towards.dot(Vec2x4::splat(velocity));
            let [soft, hard] = bounds.map(|(has_one, most)| has_one & along.cmp_gt(most));
            (soft | hard).any()
        })
    }

    #[inline(always)]
    pub fn slide_softly(&self, velocity: Vec2) -> Vec2 {
        self.slide_along(SOFT, velocity)
    }

    #[inline(always)]
    pub fn slide(&self, velocity: Vec2) -> Vec2 {
        self.slide_along(HARD, velocity)
    }

    /// Slows a velocity until it crosses no hard bound by more than `slack`.
    #[inline(always)]
    pub fn brake(&self, velocity: Vec2, slack: f32) -> Vec2 {
        let shares =
            self.neighbours.iter().fold(f32x4::ONE, |least, FourPlanes { towards, bounds }| {
                let most = (bounds[HARD].1 + slack).fast_max(1e-12.into());
                let along = bounds[HARD].0 & towards.dot(Vec2x4::splat(velocity));
                least.fast_min(most / along.fast_max(most))
            });
        velocity * shares.to_array().into_iter().fold(1.0, f32::at_most)
    }

    /// Slides a velocity along each plane that it crosses. A later one may undo an earlier, so with
    /// several it goes round twice.
    #[inline(always)]
    fn slide_along(&self, kind: usize, mut velocity: Vec2) -> Vec2 {
        for _ in 0..2 {
            let mut count = 0;
            let mut slide = |towards: Vec2, most: f32| {
                velocity -= towards * (velocity.dot(towards) - most).at_least(0.0);
                count += 1;
            };
            for FourPlanes { towards, bounds } in self.neighbours {
                let (has_one, most) = &bounds[kind];
                lanes_of(*has_one)
                    .for_each(|lane| slide(towards.lane(lane), most.as_array_ref()[lane]));
            }
            self.walls.iter().for_each(|&(towards, most)| slide(towards, most));
            if count < 2 {
                break;
            }
        }
        velocity
    }
}
