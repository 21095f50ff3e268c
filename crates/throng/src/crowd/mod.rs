//! The agents of one map in motion: the arrays that hold them, and the pass that moves them.

mod classes;
mod cruise;
mod follower;
mod formation;
mod goal_slots;
mod id;
mod mover;
mod obstacle;
mod pass;
mod path;
mod places;
mod pose;
mod rehearsal;
mod signal;
mod store;
mod stray;
mod watchdog;

pub use self::formation::Formation;
pub(crate) use self::goal_slots::GoalSlot;
pub use self::id::AgentId;
pub(crate) use self::mover::{Mover, Report};
pub(crate) use self::path::{Cursor, Path, Progress};
pub use self::places::Member;
pub use self::pose::Move;
pub(crate) use self::pose::Poses;
pub(crate) use self::signal::{Pace, Signal};
pub(crate) use self::store::{Crowd, Numbers};
pub(crate) use self::watchdog::Verdict;
