//! The queue of requests, and the budget that drains it.

mod budget;
#[cfg(test)]
mod clock_tests;
mod dispatch;
mod host;
mod queue;
mod rounds;
mod scheduler;
mod sharing;
mod slot;

pub use self::budget::Budget;
pub(crate) use self::host::{Answer, Host};
pub(crate) use self::queue::{Moment, Scheduling};
pub(crate) use self::scheduler::Planner;
pub use self::scheduler::RequestTotals;
