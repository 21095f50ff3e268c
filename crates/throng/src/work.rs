//! The deterministic currency in which everything that can pause is paid.

use std::task::Poll;

/// Steps much shorter than an expansion, such as reading a tile, cost this fraction of a unit.
const EIGHTHS_PER_UNIT: u64 = 8;

/// An allowance of work units. One unit takes about as long as one A* expansion.
///
/// A step that has begun is finished, so any allowance above zero makes progress, and
/// [`spent`](Self::spent) can end slightly above it.
#[derive(Clone, Debug)]
pub struct Work {
    limit: u64,
    spent: u64,
}

impl Work {
    /// An allowance of so many units.
    pub const fn units(units: u64) -> Self {
        Self { limit: units.saturating_mul(EIGHTHS_PER_UNIT), spent: 0 }
    }

    /// An allowance that never runs out.
    pub const fn unlimited() -> Self {
        Self::units(u64::MAX)
    }

    /// An allowance that any one step uses up.
    pub(crate) const fn smallest() -> Self {
        Self { limit: 1, spent: 0 }
    }

    /// Whether the allowance has run out.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.spent >= self.limit
    }

    /// The units used so far, rounded up.
    pub fn spent(&self) -> u64 {
        self.spent.div_ceil(EIGHTHS_PER_UNIT)
    }

    pub(crate) fn left(&self) -> u64 {
        self.eighths_left() / EIGHTHS_PER_UNIT
    }

    /// Pays for a step.
    #[inline]
    pub(crate) fn charge(&mut self, units: u32) {
        self.spent += u64::from(units) * EIGHTHS_PER_UNIT;
    }

    /// Does something that could pause in one step instead, and pays for it afterwards.
    pub(crate) fn overdraw<T>(&mut self, job: impl FnOnce(&mut Self) -> Poll<T>) -> Option<T> {
        let mut unlimited = Self::unlimited();
        let outcome = job(&mut unlimited);
        self.spent += unlimited.spent;
        match outcome {
            Poll::Ready(outcome) => Some(outcome),
            Poll::Pending => None,
        }
    }

    /// Lets a job have no more than so many of the units that are left.
    #[inline]
    pub(crate) fn at_most<T>(&mut self, units: u64, job: impl FnOnce(&mut Self) -> T) -> T {
        let limit = self.limit;
        self.limit = limit.min(self.spent.saturating_add(Self::units(units).limit));
        let outcome = job(self);
        self.limit = limit;
        outcome
    }

    #[inline]
    pub(crate) fn eighths_left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    #[inline]
    pub(crate) fn charge_eighths(&mut self, eighths: u32) {
        self.spent += u64::from(eighths);
    }
}
