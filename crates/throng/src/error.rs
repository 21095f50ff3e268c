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
    /// A toll is outside 0 to 65,535, or not a number.
    #[error("a toll of {0}: it must be from 0 to 65,535")]
    InvalidToll(f32),
    /// A kind of terrain is over [`TerrainKind::MAX`](crate::TerrainKind::MAX).
    #[error("terrain of kind {0}: kinds run from 0 to 126")]
    InvalidKind(u8),
    /// A footprint's side is zero or over [`Footprint::MAX_SIDE`](crate::Footprint::MAX_SIDE).
    #[error("a footprint of {0} x {1} tiles: each side must be from 1 to 256")]
    InvalidFootprint(u32, u32),
    /// A link's cost is outside 0 to 65,535, or not a number.
    #[error("a link's cost of {0}: it must be from 0 to 65,535")]
    InvalidLinkCost(f32),
    /// The map already has [`Grid::MAX_LINKS`](crate::Grid::MAX_LINKS) links, or an end has
    /// [`Grid::MAX_WAYS_AT_TILE`](crate::Grid::MAX_WAYS_AT_TILE) ways.
    #[error("a map can have at most 4,096 links, with 256 ways into and out of any one tile")]
    TooManyLinks,
    /// A zone's extra cost is outside 0 to 256, or not a number.
    #[error("an extra cost of {0}: it must be from 0 to 256")]
    InvalidExtraCost(f32),
    /// The tile is not on the map, or is not loaded.
    #[error("tile {0} is outside the map")]
    Outside(IVec2),
    /// A tile's number is past [`Grid::MAX_TILE`](crate::Grid::MAX_TILE), either way.
    #[error("tile {0} is too far out: numbers run to 1,048,576 either way")]
    TooFar(IVec2),
    /// A [`Side`](crate::Side) is between two tiles that share no edge.
    #[error("tiles {0} and {1} have no side in common")]
    InvalidSide(IVec2, IVec2),
    /// A floor would have no rows, or too many.
    #[error("floors of the rows {0}..{1}: a floor must have from 1 to 4096")]
    InvalidFloorRows(i32, i32),
}

/// Why there is no route.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[non_exhaustive]
// A binary scene saves a variant by its number, so new ones go last.
pub enum PathError {
    /// Both ends are open, and nothing joins them.
    #[error("no route joins the start to the goal")]
    Unreachable,
    /// The start is in a wall.
    #[error("the start is in a wall")]
    StartBlocked,
    /// The start is on open ground, but the agent is too wide for it.
    #[error("the agent is too wide for where it stands")]
    NoRoom,
    /// The goal is in a wall or a forbidden zone, or the agent is too wide for it.
    #[error("the goal is in a wall, forbidden, or too narrow for the agent")]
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
    #[error("the radius must be from 0 to 4 tiles")]
    InvalidRadius,
    /// A range or a reach is negative, too long, or not a number.
    #[error("a range, a reach or a distance must be from 0 to 128 tiles")]
    InvalidRange,
    /// A target's building has a side of zero, or over [`Footprint::MAX_SIDE`](crate::Footprint::MAX_SIDE).
    #[error("each side of a target's footprint must be from 1 to 256 tiles")]
    InvalidFootprint,
    /// A limit on cost is negative or not finite.
    #[error("the limit on cost must be finite and not negative")]
    InvalidLimit,
    /// The profile was given terrain, a kind or a toll factor that is out of range.
    #[error("the profile has terrain, a kind or a toll factor that is out of range")]
    InvalidProfile,
    /// There are more than [`Goal::MAX_TARGETS`](crate::Goal::MAX_TARGETS) targets.
    #[error("a goal can have at most 1,024 targets")]
    TooManyTargets,
    /// There are more than [`RouteRequest::MAX_ZONES`](crate::RouteRequest::MAX_ZONES) zones.
    #[error("a request can have at most 8 zones")]
    TooManyZones,
    /// [`Grid::MAX_VIEWS`](crate::Grid::MAX_VIEWS) other pairs of profile and width are in use.
    #[error("a map can serve at most 32 pairs of profile and width at once")]
    TooManyViews,
    /// No target was given, or all have been despawned.
    #[error("no target was given, or all are gone")]
    NoTarget,
    /// The heuristic's weight is out of range.
    #[error("the heuristic's weight must be from 1 to 100")]
    InvalidHeuristicWeight,
    /// The agent's speed is out of range.
    #[error("the speed must be finite and not negative")]
    InvalidSpeed,
    /// The agent's weight, acceleration or turn rate is out of range.
    #[error("an agent's weight must be finite, and that and its limits must be above zero")]
    InvalidHandling,
    /// An order or a request was for something that cannot walk.
    #[error("the order or request is for something that is not an agent")]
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
    /// In a list of tiles, the one at this place from 0 cannot be reached in one step from the last.
    #[error("tile {0} of the list is not one allowed step from the last")]
    InvalidStep(u32),
}
