//! The systems of a tick: they copy inputs to the core's simulation, run it, and copy its outputs back.

mod events;
mod inputs;
mod mistakes;
mod outputs;
mod requests;
mod surroundings;
mod tick;
mod turns;
mod unreported;

pub(crate) use self::events::report_events;
pub(crate) use self::inputs::{list_agents, list_earlier_entities, read_agents, read_orders};
pub(crate) use self::mistakes::Mistakes;
pub(crate) use self::outputs::{move_agents, stand_still, write_journeys};
pub(crate) use self::requests::{report_answers, take_requests};
pub(crate) use self::tick::{begin_frame, end_frame, plan, step, take_inputs};
pub use self::turns::{TakeTurn, TileMove, TurnTaken};
pub(crate) use self::turns::{Turns, report_turn, take_turn};
pub(crate) use self::unreported::Unreported;
