//! From turning points to a route that an agent can walk.

mod check;
mod finder;
mod pull;
mod sight;
mod smooth;

use glam::{IVec2, Vec2};

pub(crate) use self::check::Check;
pub use self::finder::RouteFinder;
pub(crate) use self::sight::{Clearance, Sight};
use crate::grid::{Cost, Revision, TileId, in_tiles};

/// A way across a grid, both as the tiles that the search chose and as smoothed waypoints.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    turns: Vec<TileId>,
    pub(crate) waypoints: Vec<Vec2>,
    cost: Cost,
    is_partial: bool,
    is_blocked: bool,
    /// The requested start, which may be in or against a wall.
    pub(crate) start: Vec2,
    pub(crate) clearance: Clearance,
    /// The walls that the route has been checked against.
    pub(crate) checked: Revision,
}

impl Route {
    /// Every tile from the start to the end, each one step from the last.
    pub fn tiles(&self) -> impl Iterator<Item = IVec2> {
        let runs = self.turns.windows(2).flat_map(|run| {
            let (from, gap) = (run[0].tile(), run[1].tile() - run[0].tile());
            (0..gap.abs().max_element()).map(move |steps| from + gap.signum() * steps)
        });
        runs.chain(self.turns.last().map(|end| end.tile()))
    }

    /// The smoothed line, both ends included. A disc of the request's radius that follows it
    /// touches no wall, and pays no more than it would through the centres of the tiles.
    pub fn waypoints(&self) -> &[Vec2] {
        &self.waypoints
    }

    /// The cost of the [`tiles`](Self::tiles), where a straight step on ordinary ground is 1.
    pub fn cost(&self) -> f64 {
        in_tiles(self.cost)
    }

    /// Whether the route ends short of the goal: see [`Request::or_nearest`](crate::Request::or_nearest).
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Whether a wall was built across the route while it was being found. It is good up to there.
    pub fn is_blocked(&self) -> bool {
        self.is_blocked
    }
}
