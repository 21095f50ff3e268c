//! Heuristics as the loop runs them: fixed to one goal and one scale when the search starts.

use glam::IVec2;

use super::{Heuristic, Method};
use crate::grid::{Cost, TileId, View};

pub(super) trait Estimate: Copy {
    fn at(&self, tile: TileId) -> Cost;
}

/// So much for each tile along the longer axis, and so much along the shorter. This covers octile,
/// Manhattan and none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ByAxes {
    goal: IVec2,
    longer: Cost,
    shorter: Cost,
}

impl Estimate for ByAxes {
    #[inline]
    fn at(&self, tile: TileId) -> Cost {
        let gap = (tile.tile() - self.goal).abs().as_uvec2();
        Cost::from(gap.max_element()) * self.longer + Cost::from(gap.min_element()) * self.shorter
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct AsTheCrowFlies {
    goal: IVec2,
    per_tile: f64,
}

impl Estimate for AsTheCrowFlies {
    #[inline]
    fn at(&self, tile: TileId) -> Cost {
        (f64::from(tile.tile().distance_squared(self.goal)).sqrt() * self.per_tile) as Cost
    }
}

/// Whichever estimate the request chose. The loop is compiled once for each.
#[derive(Clone, Copy, Debug)]
pub(super) enum AnyEstimate {
    ByAxes(ByAxes),
    AsTheCrowFlies(AsTheCrowFlies),
}

impl AnyEstimate {
    pub fn new(view: &View, method: Method, goal: IVec2) -> Self {
        let [straight, diagonal] = view.topology.step_costs(view.cheapest());
        let weight = f64::from(method.weight);
        let weigh = |cost: Cost| (cost as f64 * weight) as Cost;
        let by_axes = |longer, shorter| {
            Self::ByAxes(ByAxes { goal, longer: weigh(longer), shorter: weigh(shorter) })
        };
        match method.heuristic {
            Heuristic::Tightest if !view.topology.has_diagonals() => by_axes(straight, straight),
            Heuristic::Tightest | Heuristic::Octile => by_axes(straight, diagonal - straight),
            Heuristic::Manhattan => by_axes(straight, straight),
            Heuristic::None => by_axes(0, 0),
            Heuristic::Euclidean => {
                // Our diagonal is a little under √2. Measuring by it, less a hair for rounding,
                // keeps this from ever overestimating.
                let per_tile = diagonal as f64 / std::f64::consts::SQRT_2 * (1.0 - 1e-10) * weight;
                Self::AsTheCrowFlies(AsTheCrowFlies { goal, per_tile })
            }
        }
    }
}

impl Estimate for AnyEstimate {
    fn at(&self, tile: TileId) -> Cost {
        match self {
            Self::ByAxes(estimate) => estimate.at(tile),
            Self::AsTheCrowFlies(estimate) => estimate.at(tile),
        }
    }
}
