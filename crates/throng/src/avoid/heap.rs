//! Bodies that have been put on top of each other.
//!
//! Pushes cancel inside a heap, so it would thin out only at its rim. Instead each body walks out
//! along a line of its own, through the rest, until it finds room.

use glam::{Vec2, vec2};

/// A body is in a heap if so many have their centres within half of the two radii. Pushes part fewer.
pub(super) const HEAP: u32 = 16;

/// It is out of the heap once they are fewer than this.
pub(super) const THINNED: u32 = 6;

/// It has found room when nobody who is there to stay is within this share of the two radii.
pub(super) const ROOM: f32 = 0.87;

/// It tries each line for so many seconds, and so many lines before it makes do.
const LINE: f32 = 4.0;
const LINES: f32 = 3.0;

/// An idle body goes at this share of its speed, and so for longer.
pub(super) const STROLL: f32 = 0.5;

/// Each second against a wall counts as so many.
pub(super) const AT_WALL: f32 = 8.0;

/// The seconds for which a body has been leaving a heap.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leaving(f32);

impl Leaving {
    #[inline(always)]
    pub fn has_begun(self) -> bool {
        self.0 > 0.0
    }

    #[inline(always)]
    pub fn is_under_way(self) -> bool {
        self.has_begun() & (self.0 < LINE * LINES)
    }

    /// The way that it goes now, if it has yet to find room.
    pub fn go_on(&mut self, rank: u32, has_room: bool, seconds: f32) -> Option<Vec2> {
        self.0 = if has_room { 0.0 } else { self.0 + seconds };
        let line = rank.wrapping_add((self.0 / LINE) as u32 * 7919);
        let points = (0..8).map(|it| spot(line.wrapping_add(it << 20)) / (1 << 23) as f32 - 1.0);
        let mut in_circle = points.filter(|it| (0.01..1.0).contains(&it.length_squared()));
        self.is_under_way().then(|| in_circle.next().map_or(Vec2::X, Vec2::normalize))
    }
}

/// The way from one body to another on the very same point. The other gets the opposite.
#[cold]
pub(super) fn parting(own: u32, other: u32) -> Vec2 {
    (spot(other) - spot(own)).normalize_or(Vec2::X)
}

/// Multiples of these two fractions cover a square evenly.
fn spot(number: u32) -> Vec2 {
    let [x, y] =
        [0xc13f_a9a9, 0x91e1_0da5].map(|step: u32| (number.wrapping_mul(step) >> 8) as f32);
    vec2(x, y)
}
