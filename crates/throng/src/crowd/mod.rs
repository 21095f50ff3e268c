//! Walking routes, and keeping out of each other's way.

mod avoid;
mod follow;
mod formation;

pub use self::avoid::{Body, Crowd, Motion, Role, Stir, Touch};
pub use self::follow::{Course, Follower, Progress};
pub use self::formation::Member;
