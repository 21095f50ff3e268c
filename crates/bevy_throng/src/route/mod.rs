//! Routes in world space.

mod path;
mod range;

pub use self::path::Route;
pub use self::range::MoveRange;
