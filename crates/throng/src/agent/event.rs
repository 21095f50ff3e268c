//! What agents report.

use super::order::Order;
use super::stop::Aim;
use crate::crowd::AgentId;
use crate::error::PathError;
use crate::nav::Wall;
use crate::route::Crossing;

/// Something that has happened to an agent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AgentEvent {
    /// It has carried out its order.
    Arrived {
        /// That order.
        order: Order,
        /// What it has arrived at. Of several targets, this is the one that it chose.
        target: Aim,
        /// Whether it stopped short, as [`Stop::or_nearest`](crate::Stop::or_nearest) allows.
        is_partial: bool,
    },
    /// It cannot carry out its order, and has stopped.
    Failed {
        /// That order.
        order: Order,
        /// The same from the stop that failed on.
        rest: Order,
        /// Why not.
        reason: PathError,
    },
    /// It cannot reach an [optional](crate::Stop::is_optional) stop, and goes on to the next.
    SkippedStop {
        /// The stop's place in the list, from 0.
        stop: usize,
        /// Why not.
        reason: PathError,
    },
    /// It has passed one stop of a list, and is on its way to the next.
    ReachedStop {
        /// The stop's place in the list, from 0.
        stop: usize,
        /// Its target.
        target: Aim,
        /// Whether it has only got as near as it could.
        is_partial: bool,
    },
    /// It has stopped with a breakable wall or a door in reach, and waits for the game to remove it.
    ReachedWall {
        /// The key of its map.
        map: u64,
        /// The wall.
        wall: Wall,
    },
    /// It has come to a link.
    ReachedLink {
        /// The link, with its ends in world space.
        crossing: Crossing,
        /// Whether it waits for the game to move it across, or else is at the far end already.
        is_played_by_game: bool,
    },
    /// It has got no nearer for six seconds. It keeps its order, and goes on trying.
    Stuck(Obstruction),
}

/// Why an agent is stuck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstruction {
    /// This agent will not move, and there is no way round.
    Agent(AgentId),
    /// Those who came first fill every spot in range of its target.
    NoRoomAtGoal,
    /// It waits behind others who cannot get on.
    Crowd,
    /// No agent is in its way. The game does not move it as it asks, or its way keeps closing.
    Other,
}
