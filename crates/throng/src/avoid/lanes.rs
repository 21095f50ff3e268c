//! Four neighbours side by side, so that one instruction works on all of them and none needs a branch.
//!
//! A *mask* is a value whose lanes have all their bits set where something is true.

use std::ops::Mul;

use bytemuck::cast;
use glam::Vec2;
use wide::{CmpEq, CmpGt, CmpLt, f32x4, i32x4};

use super::body::NextChoice;
use super::neighbour::{Neighbour, Stance};

/// Four vectors.
#[derive(Clone, Copy, Default)]
pub(super) struct Vec2x4 {
    pub x: f32x4,
    pub y: f32x4,
}

impl Vec2x4 {
    #[inline(always)]
    pub fn splat(vector: Vec2) -> Self {
        Self { x: vector.x.into(), y: vector.y.into() }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn perp_dot(self, other: Self) -> f32x4 {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x.as_array_ref()[lane], self.y.as_array_ref()[lane])
    }
}

impl Mul<f32x4> for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x4) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// The sum of the lanes, in an order that is the same on every machine.
#[inline(always)]
pub(super) fn sum(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    (a + c) + (b + d)
}

#[inline(always)]
pub(super) fn mask(is_true: bool) -> f32x4 {
    cast(i32x4::splat(-i32::from(is_true)))
}

/// The lanes that a mask has set.
#[inline(always)]
pub(super) fn lanes_of(mask: f32x4) -> impl Iterator<Item = usize> {
    let mut bits = mask.move_mask();
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % 4);
        bits &= bits - 1;
        lane
    })
}

/// Four neighbours, as one body sees them.
pub(super) struct Four<'a> {
    pub each: [&'a Neighbour; 4],
    /// Those that are there, and that it avoids.
    pub is_minded: f32x4,
    pub offset: Vec2x4,
    pub velocity: Vec2x4,
    pub way: Vec2x4,
    pub intent: Vec2x4,
    pub radius: f32x4,
    pub weight: f32x4,
    pub shares_goal: f32x4,
    /// The halves of its right of way, and its rank.
    order: [i32x4; 3],
    /// One byte each for its stance, its next choice, its girth and its mood.
    bytes: i32x4,
}

impl<'a> Four<'a> {
    /// Only the first `count` are there.
    #[inline(always)]
    pub fn of(each: [&'a Neighbour; 4], count: usize, me: &Neighbour) -> Self {
        let columns =
            |row: fn(&Neighbour) -> f32x4| f32x4::transpose([0, 1, 2, 3].map(|it| row(each[it])));
        let [x, y, along, across] =
            columns(|it| cast([it.position.to_array(), it.velocity.to_array()]));
        let (position, velocity) = (Vec2x4 { x, y }, Vec2x4 { x: along, y: across });
        let [x, y, along, across] = columns(|it| cast([it.way.to_array(), it.intent.to_array()]));
        let [radius, weight, layers, goal] =
            columns(|it| cast([it.radius.to_bits(), it.weight.to_bits(), it.layers, it.goal]));
        let [low, high, rank, bytes] =
            columns(|it| cast(it.order_and_bytes())).map(cast::<_, i32x4>);
        let is_there = i32x4::splat(count as i32).cmp_gt(i32x4::new([0, 1, 2, 3]));
        let is_apart =
            (cast::<_, i32x4>(layers) & i32x4::splat(me.layers as i32)).cmp_eq(i32x4::ZERO);
        Self {
            each,
            is_minded: cast(is_there & !is_apart),
            offset: position.minus(Vec2x4::splat(me.position)),
            velocity,
            way: Vec2x4 { x, y },
            intent: Vec2x4 { x: along, y: across },
            radius,
            weight,
            shares_goal: cast(cast::<_, i32x4>(goal).cmp_eq(i32x4::splat(me.goal as i32))),
            order: [low, high, rank],
            bytes,
        }
    }

    #[inline(always)]
    pub fn is(&self, stance: Stance) -> f32x4 {
        cast(self.byte(0).cmp_eq(i32x4::splat(stance as i32)))
    }

    #[inline(always)]
    pub fn is_standing(&self) -> f32x4 {
        cast(self.byte(0).cmp_gt(i32x4::splat(Stance::Exact as i32)))
    }

    #[inline(always)]
    pub fn is_awake(&self) -> f32x4 {
        cast(self.byte(1).cmp_lt(i32x4::splat(NextChoice::Nudged as i32)))
    }

    #[inline(always)]
    pub fn girth(&self) -> f32x4 {
        self.byte(2).round_float()
    }

    #[inline(always)]
    pub fn has_mood(&self, mood: u8) -> f32x4 {
        cast((self.bytes & i32x4::splat(i32::from(mood) << 24)).cmp_gt(i32x4::ZERO))
    }

    #[inline(always)]
    pub fn is_senior_to(&self, me: &Neighbour) -> f32x4 {
        cast(self.order[2].cmp_lt(i32x4::splat(me.rank as i32)))
    }

    #[inline(always)]
    pub fn has_no_right_of_way(&self) -> f32x4 {
        cast((self.order[0] | self.order[1]).cmp_eq(i32x4::ZERO))
    }

    /// Whether it has more right of way than `me`, or as much and a lower rank.
    #[inline(always)]
    pub fn outranks(&self, me: &Neighbour) -> f32x4 {
        // Only signed numbers can be compared.
        let signed = |lanes: i32x4| lanes ^ i32x4::splat(i32::MIN);
        let [low, high, rank] = self.order.map(signed);
        let [my_low, my_high, my_rank, _] =
            me.order_and_bytes().map(|it| signed(i32x4::splat(it as i32)));
        let by_low = low.cmp_gt(my_low) | low.cmp_eq(my_low) & rank.cmp_lt(my_rank);
        cast(high.cmp_gt(my_high) | high.cmp_eq(my_high) & by_low)
    }

    #[inline(always)]
    fn byte(&self, number: i32) -> i32x4 {
        self.bytes >> (8 * number) & i32x4::splat(0xff)
    }
}
