//! All agents behind their ids, and the tick that plans for them and moves them.

mod agents;
mod intake;
mod maps;
mod outputs;
mod planning;
mod simulation;
mod squads;
mod timers;
mod turns;

pub use self::outputs::Inspection;
pub use self::simulation::{RouteAnswer, Simulation};
pub use self::turns::TileMove;
