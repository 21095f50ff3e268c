//! The orders that a game gives.

mod destination;
mod group;
#[cfg(feature = "serde")]
mod saved;

pub use self::destination::{AddDestination, Destination};
pub use self::group::GroupOrder;
