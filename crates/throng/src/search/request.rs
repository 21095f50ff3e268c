//! What a caller asks for.

use glam::{IVec2, Vec2};

use super::Method;
use crate::{PathError, Topology};

/// A request for a route between two points of tile space.
///
/// | Case | Outcome |
/// |---|---|
/// | The ends share a tile | a route of that one tile, at no cost |
/// | An end is not finite | [`PathError::InvalidPoint`] |
/// | An end is off the map | [`PathError::StartOutside`] or [`PathError::GoalOutside`] |
/// | An end is in a wall | [`PathError::StartBlocked`] or [`PathError::GoalBlocked`] |
/// | An end is too near a wall for the radius | it moves clear, within its tile |
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub(crate) start: Vec2,
    pub(crate) goal: Vec2,
    pub(crate) radius: f32,
    pub(crate) method: Method,
    pub(crate) priority: i8,
    pub(crate) or_nearest: bool,
    pub(crate) for_agent: bool,
}

impl Request {
    /// The radius of a request that gives none, in tiles.
    pub const DEFAULT_RADIUS: f32 = 0.3;
    /// The largest radius, in tiles.
    pub const MAX_RADIUS: f32 = 0.5;
    /// How many tiles an agent in a wall, or off the map, will cross to reach open ground.
    pub const ESCAPE_RANGE: u32 = 16;

    /// A request for the best route between two points.
    pub fn new(start: Vec2, goal: Vec2) -> Self {
        Self {
            start,
            goal,
            radius: Self::DEFAULT_RADIUS,
            method: Method::default(),
            priority: 0,
            or_nearest: false,
            for_agent: false,
        }
    }

    /// A request for the best route between the centres of two square tiles.
    pub fn between_tiles(start: IVec2, goal: IVec2) -> Self {
        let squares = Topology::default();
        Self::new(squares.centre(start), squares.centre(goal))
    }

    /// Runs between other points, with the same settings.
    pub fn with_ends(self, start: Vec2, goal: Vec2) -> Self {
        Self { start, goal, ..self }
    }

    /// Keeps the waypoints this far from walls, from 0 to [`MAX_RADIUS`](Self::MAX_RADIUS).
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Chooses the search.
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Goes ahead of lower priorities in a [`Planner`](crate::Planner). The default is 0.
    pub fn with_priority(self, priority: i8) -> Self {
        Self { priority, ..self }
    }

    /// Accepts a partial route if the goal cannot be reached, is in a wall or is off the map.
    ///
    /// It ends at the reachable tile nearest the goal's tile, the cheapest among equals.
    pub fn or_nearest(self) -> Self {
        Self { or_nearest: true, ..self }
    }

    /// Plans for someone who will walk the route with a [`Follower`](crate::Follower).
    ///
    /// A start in a wall, or off the map, then leads out to open ground within
    /// [`ESCAPE_RANGE`](Self::ESCAPE_RANGE). A route that an edit blocked during its search is
    /// delivered at once, to be walked as far as the wall, where any other is sought once more.
    pub fn for_agent(self) -> Self {
        Self { for_agent: true, ..self }
    }

    /// Where the route starts.
    pub fn start(&self) -> Vec2 {
        self.start
    }

    /// Where the route should end.
    pub fn goal(&self) -> Vec2 {
        self.goal
    }

    /// How far the waypoints keep from walls.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Checks everything that does not depend on the map.
    pub fn validate(&self) -> Result<(), PathError> {
        if !(self.start.is_finite() && self.goal.is_finite()) {
            return Err(PathError::InvalidPoint);
        }
        if !(0.0..=Self::MAX_RADIUS).contains(&self.radius) {
            return Err(PathError::InvalidRadius);
        }
        self.method.validate()
    }
}
