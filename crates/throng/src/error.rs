//! Why a map or a request was refused.

use glam::IVec2;
use thiserror::Error;

/// Why a grid could not be made or edited.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum GridError {
    /// A side is zero or over [`Grid::MAX_SIDE`](crate::Grid::MAX_SIDE).
    #[error("a map of {0} x {1} tiles: each side must be from 1 to 4096")]
    InvalidSize(u32, u32),
    /// A cost is outside 1/16 to 256, or not a number.
    #[error("a tile cost of {0}: it must be from 1/16 to 256")]
    InvalidCost(f32),
    /// The tile is not on the map.
    #[error("tile {0} is outside the map")]
    Outside(IVec2),
}

/// Why there is no route.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathError {
    /// Both ends are open, and nothing joins them.
    #[error("no route joins the start to the goal")]
    Unreachable,
    /// The start is in a wall.
    #[error("the start is in a wall")]
    StartBlocked,
    /// The goal is in a wall.
    #[error("the goal is in a wall")]
    GoalBlocked,
    /// The start is off the map.
    #[error("the start is outside the map")]
    StartOutside,
    /// The goal is off the map.
    #[error("the goal is outside the map")]
    GoalOutside,
    /// The start or the goal is NaN or infinite.
    #[error("the start or the goal is not finite")]
    InvalidPoint,
    /// The radius is out of range.
    #[error("the radius must be from 0 to 0.5 tiles")]
    InvalidRadius,
    /// The heuristic's weight is out of range.
    #[error("the heuristic's weight must be from 1 to 100")]
    InvalidWeight,
    /// The agent's speed is out of range.
    #[error("the speed must be finite and not negative")]
    InvalidSpeed,
    /// An order was given to something that cannot walk.
    #[error("the order was given to something that is not an agent")]
    NotAnAgent,
    /// There is no map, or it has been removed.
    #[error("there is no map, or it has been removed")]
    NoMap,
    /// There are several maps, and the request names none.
    #[error("there are several maps, and none was named")]
    AmbiguousMap,
    /// The map's size, shape or transform cannot be used.
    #[error("the map's size, shape or transform cannot be used")]
    InvalidMap,
}
