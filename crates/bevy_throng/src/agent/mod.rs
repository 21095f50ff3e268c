//! The components of an agent: what the game says of it, and what it is told.

mod events;
mod handle;
mod hold_tile;
mod journey;
mod markers;
mod outputs;
#[cfg(feature = "serde")]
mod saved;
mod settings;
mod target;
mod views;

pub use self::events::{
    Arrived, Crossing, Obstruction, OrderFailed, ReachedLink, ReachedStop, ReachedWall,
    SkippedStop, Stuck,
};
pub(crate) use self::handle::{AgentHandle, Marks, Touched};
pub use self::hold_tile::HoldTile;
pub use self::journey::Journey;
pub use self::markers::{AgentPaused, HoldGround, MovedByGame, UseAvoidance};
pub use self::outputs::{AgentState, AgentVelocity};
pub use self::settings::Agent;
pub use self::target::Target;
