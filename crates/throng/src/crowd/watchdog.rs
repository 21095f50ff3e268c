//! Whether a walker is getting anywhere, whatever the cause and however often its route changes.

/// A walker has got somewhere when its path is this many tiles shorter than it has been.
const HEADWAY: f32 = 0.6;

/// The seconds without headway after which it plans afresh, each time, and after which it is stuck.
const RETRY: f32 = 3.0;
const STUCK: f32 = 6.0;

/// On slow ground, this share of the best speed is headway too.
const CRAWL: f32 = 0.25;

/// A new path that takes this many seconds longer is a setback, and headway counts from there.
const SETBACK: f32 = 2.0;

/// So many setbacks in a row are excused. One that is sent to and fro for ever is stuck.
const MOST_SETBACKS: u8 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Watchdog {
    /// The length of its path at its last headway, and the seconds that it has walked since.
    best: f32,
    stalled: f32,
    /// The least that `best` was at any setback.
    record: f32,
    retries: u8,
    setbacks: u8,
    is_stuck: bool,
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
        let never = f32::INFINITY;
        Self { best: never, stalled: 0.0, record: never, retries: 0, setbacks: 0, is_stuck: false }
    }
}

impl Watchdog {
    /// Takes what is left of the path after a step, and returns whether [`judge`](Self::judge) is due.
    #[inline(always)]
    pub(super) fn note(&mut self, left: f32, seconds: f32) -> bool {
        if left < self.best - HEADWAY {
            return self.note_headway(left);
        }
        self.stalled += seconds;
        self.stalled >= RETRY
    }

    #[inline(always)]
    fn note_headway(&mut self, left: f32) -> bool {
        (self.best, self.stalled, self.retries) = (left, 0.0, 0);
        std::mem::take(&mut self.is_stuck)
    }

    /// `speed` is the most that the ground allows. Limits excuse `manoeuvre` more seconds.
    pub fn judge(&mut self, left: f32, speed: f32, manoeuvre: f32) -> Verdict {
        if self.stalled < RETRY {
            return Verdict::Fine;
        }
        let stalled = std::mem::take(&mut self.stalled) + RETRY * f32::from(self.retries);
        if self.best - left > CRAWL * speed * stalled {
            self.note_headway(left);
            return Verdict::Fine;
        }
        self.retries = self.retries.saturating_add(1);
        if self.is_stuck || stalled < STUCK + manoeuvre && self.retries < u8::MAX {
            return Verdict::Retry;
        }
        (self.is_stuck, self.setbacks) = (true, 0);
        Verdict::Stuck
    }

    /// Takes the length of a new path to the same place.
    pub fn reroute(&mut self, left: f32, speed: f32) {
        if left - self.best < (SETBACK * speed).max(HEADWAY) {
            return;
        }
        if self.has_new_record() {
            (self.record, self.setbacks) = (self.best, 0);
        }
        if self.setbacks < MOST_SETBACKS {
            (self.best, self.setbacks) = (left, self.setbacks + 1);
        }
    }

    /// Allows for a goal that has moved this much further off, which is no fault of the walker's.
    pub fn move_goal(&mut self, further: f32) {
        (self.best, self.record) = (self.best + further, self.record + further);
    }

    pub fn is_stuck(&self) -> bool {
        self.is_stuck
    }

    /// Whether shortcuts have kept closing in its face, so that it should keep to the way it has.
    pub fn is_wary(&self) -> bool {
        self.setbacks > 1 && !self.has_new_record()
    }

    fn has_new_record(&self) -> bool {
        self.best < self.record - 2.0 * HEADWAY
    }
}
