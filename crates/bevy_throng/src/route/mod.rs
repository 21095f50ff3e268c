//! Routes in world space, and the two ways to get one without an agent.

mod pathfinder;
mod request;

use bevy::prelude::*;
use throng::Layout;

pub use self::pathfinder::Pathfinder;
pub use self::request::{RouteFailed, RouteFound, RouteRequest};
pub(crate) use self::request::{RouteRequests, report_answers, take_requests};

/// A way across a map, both as the tiles that the search chose and as smoothed waypoints.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub(crate) in_tiles: throng::Route,
    pub(crate) layout: Layout,
}

impl Route {
    /// Every tile from the start to the end, each one step from the last.
    pub fn tiles(&self) -> impl Iterator<Item = IVec2> {
        self.in_tiles.tiles()
    }

    /// The smoothed line in world space, both ends included.
    pub fn waypoints(&self) -> impl ExactSizeIterator<Item = Vec2> + DoubleEndedIterator {
        self.in_tiles.waypoints().iter().map(|&point| self.layout.to_world(point))
    }

    /// The cost of the [`tiles`](Self::tiles), where a straight step on ordinary ground is 1.
    pub fn cost(&self) -> f64 {
        self.in_tiles.cost()
    }

    /// Whether the route ends short of the goal, at the nearest tile that can be reached.
    pub fn is_partial(&self) -> bool {
        self.in_tiles.is_partial()
    }

    /// Whether a wall was built across the route while it was being found. It is good up to there.
    pub fn is_blocked(&self) -> bool {
        self.in_tiles.is_blocked()
    }
}
