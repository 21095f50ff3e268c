//! The orders that a game gives.

mod destination;
mod group;
mod question;
#[cfg(feature = "serde")]
mod saved;

pub use self::destination::{AddDestination, Destination};
pub use self::group::GroupOrder;
pub(crate) use self::question::Question;
