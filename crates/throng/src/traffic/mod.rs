//! The layer between routes and avoidance: who goes through a narrow place next, and who waits.
//!
//! A walker *surveys* its route for *gaps*. Gaps with no room to wait between them make a *passage*,
//! which has a direction. The walker has a *claim* on each passage ahead, in the *queue* at its mouth.
//! Nothing is stored with the map, so a passage that nobody is heading for costs nothing.

mod aside;
mod blockers;
mod congestion;
mod gap;
mod passage;
mod queue;
mod slots;
mod step;
mod store;
mod survey;
mod turns;
mod waiting;

pub(crate) use self::blockers::HoldUp;
pub use self::passage::PassageView;
pub(crate) use self::slots::Comer;
pub(crate) use self::store::{Scene, Traffic};
