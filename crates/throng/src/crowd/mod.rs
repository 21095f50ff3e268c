//! Walking routes.

mod follow;
mod join;

pub use self::follow::{Follower, Progress};
