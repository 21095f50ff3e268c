//! Squads that march: a point moves along one member's route, and the members keep their places round it.

mod places;
mod squad;
mod track;

pub(crate) use self::squad::{BEAT, Command, Marcher, Squad};
pub(crate) use self::track::Track;
