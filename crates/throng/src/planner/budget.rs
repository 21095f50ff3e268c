//! The three limits, and the meter that sizes each round to fit inside them.

use std::time::Duration;

use crate::work::Work;

/// One round is too little to judge the machine's pace by for more than this many times its work.
const MOST_GROWTH: u128 = 16;

/// The most work between two looks at the clock, as a rule.
pub(super) const SHORT_ROUND: u64 = 1024;

/// A shorter round would be mostly overhead, so the planner stops instead.
const SHORTEST_TIMED_ROUND: u64 = 32;

/// Until the clock first moves, all the work so far has taken less than one of its steps. A round
/// is then that work divided by this.
const UNTIMED_SHARE: u64 = 12;

/// How much planning may do. It stops at the first limit that it meets.
///
/// Any budget above zero makes progress, and a time or work limit of zero pauses planning. With no
/// time limit, a run repeats exactly on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[non_exhaustive]
pub struct Budget {
    /// Wall time a frame.
    pub time: Option<Duration>,
    /// Requests finished a tick.
    pub requests: Option<u32>,
    /// [Work units](crate::Work) a tick.
    pub work: Option<u64>,
}

#[cfg(feature = "serde")]
crate::save_as_v1!("Budget": Budget {
    time: Option<Duration>,
    requests: Option<u32>,
    work: Option<u64>,
});

impl Budget {
    /// No limits: every request is answered on the tick that it is made.
    pub const UNLIMITED: Self = Self { time: None, requests: None, work: None };

    /// A limit on wall time alone.
    pub const fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::UNLIMITED }
    }

    /// A limit on work units alone.
    pub const fn work(units: u64) -> Self {
        Self { work: Some(units), ..Self::UNLIMITED }
    }

    /// Adds a limit on finished requests.
    pub const fn with_requests(self, requests: u32) -> Self {
        Self { requests: Some(requests), ..self }
    }

    pub(crate) fn half(self) -> Self {
        Self { time: self.time.map(|it| it / 2), work: self.work.map(|it| it / 2), ..self }
    }

    /// What is left after some work. The clock says what is left of the time.
    pub(crate) fn after(self, units: u64) -> Self {
        Self { work: self.work.map(|work| work.saturating_sub(units)), ..self }
    }

    /// Gives a job slices of work until it leaves one unspent, or this runs out. Returns the total.
    pub(crate) fn spend(
        self,
        elapsed: &dyn Fn() -> Duration,
        mut job: impl FnMut(&mut Work),
    ) -> u64 {
        let mut meter = Meter::new(self);
        while let Some(mut work) = meter.next_round(SHORT_ROUND, elapsed).map(Work::units) {
            job(&mut work);
            meter.charge(work.spent());
            if !work.is_spent() {
                break;
            }
        }
        meter.spent
    }
}

/// One millisecond a frame.
impl Default for Budget {
    fn default() -> Self {
        Self::time(Duration::from_millis(1))
    }
}

/// What is left of a budget during one tick.
pub(super) struct Meter {
    time: Option<Duration>,
    work_left: u64,
    pub requests_left: u32,
    pub spent: u64,
    /// The clock's latest reading, and the work spent when it first read so.
    reading: Option<(Duration, u64)>,
    /// The work that was found to fit, when the clock last moved.
    fits: Option<u64>,
}

impl Meter {
    pub fn new(budget: Budget) -> Self {
        Self {
            time: budget.time,
            work_left: budget.work.unwrap_or(u64::MAX),
            requests_left: budget.requests.unwrap_or(u32::MAX),
            spent: 0,
            reading: None,
            fits: None,
        }
    }

    pub fn charge(&mut self, units: u64) {
        self.spent += units;
        self.work_left = self.work_left.saturating_sub(units);
    }

    /// The work that the next round may do, or `None` if it is time to stop.
    pub fn next_round(&mut self, longest: u64, elapsed: impl Fn() -> Duration) -> Option<u64> {
        let fits = match self.time {
            Some(limit) => self.work_that_fits(limit, elapsed())?,
            None => longest,
        };
        Some(fits.min(longest).min(self.work_left)).filter(|&units| units > 0)
    }

    fn work_that_fits(&mut self, limit: Duration, now: Duration) -> Option<u64> {
        let Some((began, spent_before)) = self.reading else {
            self.reading = Some((now, self.spent));
            // The first round always runs, and shows how fast the machine is just now.
            return (!limit.is_zero()).then_some(SHORTEST_TIMED_ROUND);
        };
        // Keep a little back for a step that runs over, and allow for losing a thread or more.
        let left = (limit - limit / 32).checked_sub(now)?.as_nanos();
        // A browser's clock is rounded, so a round that seems to take no time shows nothing.
        if now <= began {
            return Some(
                self.fits.unwrap_or((self.spent / UNTIMED_SHARE).max(SHORTEST_TIMED_ROUND)),
            );
        }
        // Rounding hides at most half of a time that does not read as zero.
        let done = u128::from(self.spent - spent_before).max(SHORTEST_TIMED_ROUND.into());
        let fits = (left * done / (3 * (now - began).as_nanos())).min(MOST_GROWTH * done) as u64;
        (self.reading, self.fits) = (Some((now, self.spent)), Some(fits));
        (fits >= SHORTEST_TIMED_ROUND).then_some(fits)
    }
}
