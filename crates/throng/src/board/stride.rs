//! How a body catches up with the cell that its piece has taken.

use glam::{IVec2, Vec2};

#[derive(Clone, Debug)]
pub(super) struct Stride {
    /// The cell that it has left.
    pub from: IVec2,
    /// Its ends in tile space, and the centres of any friends' cells that it passes between them.
    pub ends: [Vec2; 2],
    pub via: Vec<Vec2>,
    /// How many tiles of ordinary ground would take as long.
    pub length: f32,
    /// When it begins and when it is over, in simulated seconds.
    pub times: [f64; 2],
    /// Whether it is over by the end of the step in hand, so that the piece can choose again.
    pub has_landed: bool,
}

impl Stride {
    pub fn point_at(&self, time: f64) -> Vec2 {
        if time >= self.times[1] {
            return self.ends[1];
        }
        let legs = self.share_done(time) * (self.via.len() + 1) as f64;
        let point = |number: usize| match number.checked_sub(1) {
            None => self.ends[0],
            Some(it) => self.via.get(it).copied().unwrap_or(self.ends[1]),
        };
        point(legs as usize).lerp(point(legs as usize + 1), legs.fract() as f32)
    }

    /// Has the rest of it go at a speed, from where it is now.
    pub fn go_on_at(&mut self, speed: f32, now: f64) {
        let seconds = f64::from(self.length) / f64::from(speed);
        self.end_at(now + (1.0 - self.share_done(now)) * seconds, now);
    }

    /// Has it end at another time, from where it is now.
    pub fn end_at(&mut self, end: f64, now: f64) {
        let done = self.share_done(now);
        self.times = [now - (end - now) * done / (1.0 - done), end];
    }

    fn share_done(&self, time: f64) -> f64 {
        let [start, end] = self.times;
        ((time - start) / (end - start)).max(0.0)
    }

    /// Keeps it from getting ahead of a stride out of the same tile. Returns whether that changed it.
    pub fn keep_behind(&mut self, [start, end]: [f64; 2]) -> bool {
        let times = [self.times[0].max(start), self.times[1].max(end)];
        std::mem::replace(&mut self.times, times) != times
    }
}
