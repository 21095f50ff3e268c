//! From turning points to a route that an agent can walk, and whether it still holds.

mod assemble;
mod branch;
mod check;
mod duration;
mod given;
pub(crate) mod join;
mod path;
mod pathfinder;
mod range;
mod shared_field;
mod smoothing;
mod straighten;
mod watch;

pub(crate) use self::path::Gate;
pub use self::path::{Crossing, Route};
pub use self::pathfinder::Pathfinder;
pub use self::range::MoveRange;
pub(crate) use self::shared_field::{Shared, SharedField};
pub(crate) use self::watch::{Alert, Concern, Place, Watch, WatchId};
