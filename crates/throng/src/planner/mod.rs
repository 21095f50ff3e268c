//! The queue of requests, and the budget that drains it.

mod budget;
mod dispatch;
mod host;
mod queue;
mod rounds;
mod scheduler;
mod sharing;
mod slot;

pub use self::budget::Budget;
pub use self::host::{Answer, Host};
pub use self::scheduler::{Planner, RequestTotals};
