//! Whether a walker is getting anywhere, whatever the cause and however often its route changes.

use glam::Vec2;

use crate::avoid::FastMath;
use crate::nav::Shift;

/// The seconds without headway after which it plans afresh, each time, and after which it is stuck.
const RETRY: f32 = 3.0;
const STUCK: f32 = 6.0;

/// Each tile by which its path is shorter than ever makes up for this many of those seconds.
const SECONDS_PER_TILE: f32 = 10.0;

/// Where it cannot go that fast, this share of its best speed is enough.
const CRAWL: f32 = 0.25;

/// A new path that takes this many seconds longer is a setback, and headway counts from there.
const SETBACK: f32 = 2.0;

/// So many setbacks in a row are excused. One that is sent to and fro for ever is stuck.
const MOST_SETBACKS: u8 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Watchdog {
    /// The shortest that its path has been, and the seconds of walking that headway has not made up for.
    best: f32,
    stalled: f32,
    /// The seconds of walking since it was last told what is left.
    pub(super) unwatched: f32,
    seconds_per_tile: f32,
    /// What `stalled` must come to for it to try again.
    retry_at: f32,
    /// The least that `best` was at any setback.
    record: f32,
    setbacks: u8,
    is_stuck: bool,
}

/// What it remembers from one move of its goal to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pursuit {
    /// Where the walker was at the last that found it making headway.
    free_at: Vec2,
    end: Vec2,
}

impl Pursuit {
    pub(super) fn shifted(self, shift: Shift) -> Self {
        Self { free_at: shift.point(self.free_at), end: shift.point(self.end) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Fine,
    Retry,
    /// It has just become stuck, and should retry as well.
    Stuck,
}

impl Default for Watchdog {
    fn default() -> Self {
        let ([best, record], stalled) = ([f32::INFINITY; 2], 0.0);
        let (seconds_per_tile, retry_at) = (SECONDS_PER_TILE, RETRY);
        Self {
            best,
            stalled,
            unwatched: 0.0,
            seconds_per_tile,
            retry_at,
            record,
            setbacks: 0,
            is_stuck: false,
        }
    }
}

impl Watchdog {
    /// Takes what is left of the path after a step, and returns whether [`judge`](Self::judge) is due.
    #[inline(always)]
    pub(super) fn note(&mut self, left: f32, seconds: f32) -> bool {
        let seconds = seconds + std::mem::take(&mut self.unwatched);
        let headway = ((self.best - left) * self.seconds_per_tile).at_most(f32::MAX);
        self.best = self.best.at_most(left);
        // Mere creeping, as when it is pressed against somebody, counts for nothing.
        self.stalled = (self.stalled + seconds - headway.only_if(headway > seconds)).at_least(0.0);
        (self.stalled >= self.retry_at) | (self.retry_at > RETRY) & (self.stalled == 0.0)
    }

    /// `speed` is the most that the ground allows. Limits excuse `manoeuvre` more seconds.
    pub fn judge(&mut self, speed: f32, manoeuvre: f32) -> Verdict {
        if self.stalled == 0.0 {
            (self.retry_at, self.is_stuck) = (RETRY, false);
        }
        if self.stalled < self.retry_at {
            return Verdict::Fine;
        }
        let fair = (CRAWL * speed).recip().clamp(SECONDS_PER_TILE, 1e9);
        if fair > 2.0 * std::mem::replace(&mut self.seconds_per_tile, fair) {
            // It has come onto slow ground, and too much was asked of it.
            (self.stalled, self.retry_at) = (0.0, RETRY);
            return Verdict::Fine;
        }
        if !self.is_stuck && self.stalled < STUCK + manoeuvre {
            self.retry_at += RETRY;
            return Verdict::Retry;
        }
        (self.stalled, self.retry_at) = (STUCK, STUCK + RETRY);
        if std::mem::replace(&mut self.is_stuck, true) {
            return Verdict::Retry;
        }
        self.setbacks = 0;
        Verdict::Stuck
    }

    /// Takes the length of a new path to the same place.
    pub fn reroute(&mut self, left: f32, speed: f32) {
        if left - self.best < SETBACK * speed {
            return;
        }
        if self.has_new_record() {
            (self.record, self.setbacks) = (self.best, 0);
        }
        if self.setbacks < MOST_SETBACKS {
            (self.best, self.setbacks) = (left, self.setbacks + 1);
        }
    }

    /// Allows for a goal that has moved to `end`. That it is further off is no fault of the walker's,
    /// and that it is nearer is no headway. It has what is left from `at`, by the old path and the new.
    pub fn move_goal(
        &mut self,
        last: &mut Pursuit,
        [at, end]: [Vec2; 2],
        (before, left): (Option<f32>, f32),
        speed: f32,
    ) {
        // The paths of one that is held up differ in many ways. To excuse it all of them would make
        // headway of its shuffling, so it is excused only what the goal has done as the crow flies.
        let is_held_up = self.is_stalled() && at.distance(last.free_at) < SETBACK * speed;
        let further = match is_held_up {
            true => at.distance(end) - at.distance(last.end),
            false => left - before.filter(|_| !self.is_stalled()).unwrap_or(self.best),
        };
        *last = Pursuit { free_at: if is_held_up { last.free_at } else { at }, end };
        if self.best.is_finite() {
            (self.best, self.record) = (self.best + further, self.record + further);
        }
        self.reroute(left, speed);
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.stalled > 0.0
    }

    /// Whether it has been held up for longer than any jostling explains.
    pub fn is_overdue(&self) -> bool {
        self.stalled > RETRY / 2.0
    }

    pub fn is_stuck(&self) -> bool {
        self.is_stuck
    }

    /// Whether shortcuts have kept closing in its face, so that it should keep to the way it has.
    pub fn is_wary(&self) -> bool {
        self.setbacks > 1 && !self.has_new_record()
    }

    fn has_new_record(&self) -> bool {
        self.best < self.record - 1.0
    }
}
