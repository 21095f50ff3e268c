//! Walking routes.

mod follow;
mod join;
mod obstacle;

pub use self::follow::{Follower, Progress};
