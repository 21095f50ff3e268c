//! Going round slower walkers.
//!
//! A sidestep adds up its neighbours, so it cannot leave the hollow between two. One who skirts
//! keeps to a side, and follows the edge of the whole group.

use glam::Vec2;

/// It tries the other side after this many seconds.
const OTHER_SIDE: f32 = 4.0;

/// It forgets its side after this many seconds with nobody to skirt.
const MEMORY: f32 = 0.5;

/// What a walker remembers of the group that it skirts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Side {
    /// The seconds that it has kept to the left, or less the seconds that it has kept to the right.
    kept: f32,
    unused: f32,
}

/// Of those that a walker must skirt, the furthest round to its left and to its right.
#[derive(Clone, Copy, Default)]
pub(super) struct Edges([Option<Edge>; 2]);

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub towards: Vec2,
    pub velocity: Vec2,
    pub gap: f32,
}

impl Edges {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0[0].is_none()
    }

    #[inline(never)]
    pub fn add(&mut self, way: Vec2, new: Edge) {
        for (edge, side) in self.0.iter_mut().zip([1.0, -1.0]) {
            if edge
                .is_none_or(|old| bearing(way, new.towards, side) > bearing(way, old.towards, side))
            {
                *edge = Some(new);
            }
        }
    }

    /// The velocity that takes a walker along the edge, unless it can go straight for its aim.
    #[inline(never)]
    pub fn follow(
        &self,
        wish: Vec2,
        Side { kept, unused }: &mut Side,
        seconds: f32,
    ) -> Option<Vec2> {
        let ([Some(left), Some(right)], (way, speed)) = (self.0, wish.normalize_and_length())
        else {
            return None;
        };
        let turns = [bearing(way, left.towards, 1.0), bearing(way, right.towards, -1.0)];
        let is_left = if *kept == 0.0 { turns[0] <= turns[1] } else { *kept > 0.0 };
        let (edge, side, turn) =
            if is_left { (left, 1.0, turns[0]) } else { (right, -1.0, turns[1]) };
        if turn < -0.95 {
            return None;
        }
        *unused = 0.0;
        *kept = if kept.abs() > OTHER_SIDE { -side * seconds } else { *kept + side * seconds };
        let inward = (edge.gap / (speed * seconds)).clamp(0.0, 1.0);
        let along =
            edge.towards.perp() * side * (1.0 - inward * inward).sqrt() + edge.towards * inward;
        Some((along * speed + edge.velocity).clamp_length_max(speed))
    }
}

impl Side {
    #[inline(always)]
    pub fn forget(&mut self, seconds: f32) {
        self.unused += seconds;
        if self.unused > MEMORY {
            *self = Self::default();
        }
    }
}

/// Rises with the angle from `way` round to one side: from -1 at a right angle on the other, to 2 behind.
fn bearing(way: Vec2, towards: Vec2, side: f32) -> f32 {
    let across = side * way.perp_dot(towards);
    if way.dot(towards) >= 0.0 { across } else { 2.0_f32.copysign(across) - across }
}
