//! Half planes that bound a velocity, and a velocity near the wanted one that keeps to them.

use glam::Vec2;

use super::fast_math::FastMath;

const MOST: usize = 16;

/// Each says that the velocity along a unit vector may be at most so much.
#[derive(Clone, Debug, Default)]
pub(super) struct HalfPlanes {
    planes: [(Vec2, f32); MOST],
    count: usize,
}

impl HalfPlanes {
    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn are_crossed_by(&self, velocity: Vec2) -> bool {
        self.planes[..self.count]
            .iter()
            .fold(false, |any, &(towards, most)| any | (velocity.dot(towards) > most))
    }

    /// When there are too many, the loosest is dropped.
    #[inline]
    pub fn add(&mut self, towards: Vec2, most: f32) {
        if let Some(free) = self.planes.get_mut(self.count) {
            (*free, self.count) = ((towards, most), self.count + 1);
        } else {
            self.replace_loosest(towards, most);
        }
    }

    #[cold]
    fn replace_loosest(&mut self, towards: Vec2, most: f32) {
        if let Some(loosest) = self.planes.iter_mut().max_by(|a, b| a.1.total_cmp(&b.1))
            && loosest.1 > most
        {
            *loosest = (towards, most);
        }
    }

    /// Slides a velocity along each plane that it crosses. A later one may undo an earlier.
    #[inline]
    pub fn slide(&self, velocity: Vec2) -> Vec2 {
        self.planes[..self.count].iter().fold(velocity, |velocity, &(towards, most)| {
            velocity - towards * (velocity.dot(towards) - most).at_least(0.0)
        })
    }

    /// Slows a velocity until it crosses no plane by more than `slack`. None may forbid standing.
    #[inline]
    pub fn brake(&self, velocity: Vec2, slack: f32) -> Vec2 {
        self.planes[..self.count].iter().fold(velocity, |velocity, &(towards, most)| {
            let along = velocity.dot(towards);
            if along > most + slack { velocity * ((most + slack) / along) } else { velocity }
        })
    }
}
