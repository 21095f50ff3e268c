//! The choice of search.

use crate::error::PathError;

/// Which search to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    pub(super) kind: Kind,
    pub(super) heuristic: Heuristic,
    pub(super) weight: f32,
}

#[cfg(feature = "serde")]
crate::save_as_v1!("Method": Method { kind: Kind, heuristic: Heuristic, weight: f32 });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Kind {
    Fastest,
    AStar,
    WallHug,
    Best,
    Quick,
}

impl Method {
    /// The default: [`QUICK`](Self::QUICK) for an agent's order, and [`BEST`](Self::BEST) for a query.
    pub const AUTO: Self = Self { kind: Kind::Fastest, ..Self::A_STAR };

    /// The fastest search that finds the best route.
    ///
    /// It jumps across ground of one cost, and uses the grid's tables once they are ready. Among
    /// hexes, with cut corners, or with a zone in its way, it goes from tile to tile.
    pub const BEST: Self = Self { kind: Kind::Best, ..Self::A_STAR };

    /// [`BEST`](Self::BEST) where that is quick, and otherwise a search by way of the grid's portals.
    ///
    /// It finds a route whenever there is one. A short walk gets the best. A long one over mixed
    /// ground or hexes is found several times as fast, and commonly costs under 1% more than the best.
    pub const QUICK: Self = Self { kind: Kind::Quick, ..Self::A_STAR };

    /// Plain A* with the tightest heuristic that never overestimates: the best route.
    pub const A_STAR: Self = Self::a_star(Heuristic::Tightest);

    /// Runs at the goal, slides along what it hits, and runs on. It opens fewer tiles than A* on
    /// open maps, for a route that may be longer, and finds one whenever there is one.
    pub const WALL_HUG: Self = Self { kind: Kind::WallHug, ..Self::a_star(Heuristic::Manhattan) };

    /// A* with this heuristic.
    pub const fn a_star(heuristic: Heuristic) -> Self {
        Self { kind: Kind::AStar, heuristic, weight: 1.0 }
    }

    /// Multiplies the heuristic by `weight`, from 1 to 100. A search that was exact then opens
    /// fewer tiles, for a route that costs at most `weight` times the best.
    pub const fn with_heuristic_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Whether it leaves the choice of search to the planner.
    pub(crate) fn is_automatic(self) -> bool {
        [Self::AUTO, Self::BEST, Self::QUICK].contains(&self)
    }

    /// What it means in an agent's order.
    pub(crate) fn in_order(self) -> Self {
        if self == Self::AUTO { Self::QUICK } else { self }
    }

    pub(crate) fn validate(self) -> Result<(), PathError> {
        if (1.0..=100.0).contains(&self.weight) {
            Ok(())
        } else {
            Err(PathError::InvalidHeuristicWeight)
        }
    }
}

impl Default for Method {
    fn default() -> Self {
        Self::AUTO
    }
}

/// How A* estimates the cost still to go. Each is scaled to the map's cheapest terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Heuristic {
    /// Octile with diagonal steps, Manhattan without, and the count of steps among hexes.
    #[default]
    Tightest,
    /// Diagonal steps, then straight ones. Exact.
    Octile,
    /// Straight steps only. With diagonal steps it overestimates, so routes may be longer.
    Manhattan,
    /// The straight line. Exact, but opens more tiles than octile.
    Euclidean,
    /// No estimate: Dijkstra's algorithm. Exact, and opens the most tiles.
    None,
}
