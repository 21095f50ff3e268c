//! How tiles join: neighbours, step lengths, lines, and which tile holds a point.

use glam::{DVec2, IVec2, Vec2};

use super::{Line, PLAIN, Rate, Step, Steps};

/// A route's cost: step lengths times the summed rates of each step's two tiles.
///
/// Steps alone stay under 2⁵⁷ on the largest map. Tolls and links are added with a ceiling.
pub(crate) type Cost = u64;

/// The length of a straight step. 1393/985 is √2 to three parts in ten million, and 1379/985 is 1.4.
const STRAIGHT: u32 = 985;

/// The cost of one straight step on ordinary ground.
pub(crate) const PLAIN_STEP: Cost = STRAIGHT as Cost * 2 * PLAIN as Cost;

/// A cost as games see it: in tiles of ordinary ground.
pub(crate) fn in_tiles(cost: Cost) -> f64 {
    cost as f64 / PLAIN_STEP as f64
}

/// So much for each tile along the longer axis, and so much along the shorter. This covers octile,
/// Manhattan and none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Distance {
    pub longer: Cost,
    pub shorter: Cost,
}

impl Distance {
    #[inline]
    pub fn across(self, gap: IVec2) -> Cost {
        let gap = gap.abs().as_uvec2();
        Cost::from(gap.max_element()) * self.longer + Cost::from(gap.min_element()) * self.shorter
    }
}

/// How tiles join. A diagonal step needs both side tiles open, unless a request cuts corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    steps: Steps,
    diagonal: u32,
}

impl Topology {
    /// Squares with straight and diagonal steps. This is the default.
    pub const EIGHT_WAY: Self = Self { steps: Steps::ALL, diagonal: 1393 };
    /// Squares with straight steps only. Smoothed waypoints may still run at any angle.
    pub const FOUR_WAY: Self = Self { steps: Steps::STRAIGHT, ..Self::EIGHT_WAY };
    /// Eight-way with diagonals of exactly 1.4: ten times any cost gives the textbook's 10 and 14.
    pub const TEXTBOOK: Self = Self { diagonal: 1379, ..Self::EIGHT_WAY };

    /// The tile that holds a point.
    #[inline]
    pub fn tile_at(self, point: Vec2) -> IVec2 {
        // Far enough out to be off any map, near enough that differences cannot overflow.
        const FAR: Vec2 = Vec2::splat(16_777_216.0);
        point.max(-FAR).min(FAR).floor().as_ivec2()
    }

    /// The centre of a tile.
    #[inline]
    pub fn centre(self, tile: IVec2) -> Vec2 {
        tile.as_vec2() + 0.5
    }

    #[inline]
    pub(crate) fn steps(self) -> Steps {
        self.steps
    }

    pub(crate) fn has_diagonals(self) -> bool {
        self.steps == Steps::ALL
    }

    /// The cost of a step between tiles of these two rates.
    #[inline]
    pub(crate) fn step_cost(self, step: Step, from: Rate, to: Rate) -> Cost {
        let length = if step.is_diagonal() { self.diagonal } else { STRAIGHT };
        Cost::from(length) * Cost::from(from + to)
    }

    /// The costs of a straight and of a diagonal step on ground of one rate.
    pub(crate) fn step_costs(self, rate: Rate) -> [Cost; 2] {
        [STRAIGHT, self.diagonal].map(|length| Cost::from(length) * Cost::from(2 * rate))
    }

    /// The cost of the best route across empty ground of one rate.
    #[inline]
    pub(crate) fn distance(self, rate: Rate) -> Distance {
        let [straight, diagonal] = self.step_costs(rate);
        let shorter = if self.has_diagonals() { diagonal - straight } else { straight };
        Distance { longer: straight, shorter }
    }

    /// The tiles that a straight line passes through.
    #[inline]
    pub(crate) fn line(self, from: DVec2, to: DVec2) -> Line {
        Line::across_squares(from, to)
    }
}

impl Default for Topology {
    fn default() -> Self {
        Self::EIGHT_WAY
    }
}
