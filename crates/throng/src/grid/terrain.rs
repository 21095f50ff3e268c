//! What a tile is made of, as a game says it and as the grid stores it.

use crate::GridError;

/// What a tile is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terrain {
    /// `None` is solid.
    cost: Option<f32>,
    slows: bool,
}

impl Terrain {
    /// Ordinary ground, with a cost of 1.
    pub const OPEN: Self = Self::cost(1.0);
    /// Nothing passes.
    pub const WALL: Self = Self { cost: None, slows: true };

    /// Ground that takes `cost` times as long to cross: 3 for mud, 0.5 for a road.
    ///
    /// A grid accepts 1/16 to 256, and keeps four decimal places.
    pub const fn cost(cost: f32) -> Self {
        Self { cost: Some(cost), slows: true }
    }

    /// Ground that routes price at `cost`, but that agents cross at their usual speed: danger, say.
    pub const fn preference(cost: f32) -> Self {
        Self { cost: Some(cost), slows: false }
    }

    /// The cost of crossing, or `None` for a wall.
    pub const fn crossing_cost(self) -> Option<f32> {
        self.cost
    }

    /// Whether a grid would accept this terrain.
    pub fn validate(self) -> Result<(), GridError> {
        Ground::try_from(self).map(drop)
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self::OPEN
    }
}

/// A tile's cost in ten-thousandths, which holds 1/16 and everyday decimals exactly.
pub(crate) type Rate = u32;

/// The rate of ordinary ground.
pub(crate) const PLAIN: Rate = 10_000;

/// Valid terrain in the low 24 bits of a word: its rate (0 is solid), and whether it slows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ground(pub(super) u32);

impl Ground {
    pub const SOLID: Self = Self(0);
    pub const OPEN: Self = Self(PLAIN);
    const PREFERENCE: u32 = 1 << 23;

    #[inline]
    pub fn is_open(self) -> bool {
        self != Self::SOLID
    }

    #[inline]
    pub fn rate(self) -> Rate {
        self.0 & !Self::PREFERENCE
    }

    /// What crossing costs, in tiles of ordinary ground.
    #[inline]
    pub fn cost(self) -> f64 {
        f64::from(self.rate()) * const { 1.0 / PLAIN as f64 }
    }

    /// How many times longer crossing takes than on ordinary ground.
    #[inline]
    pub fn slowness(self) -> f64 {
        if self.0 & Self::PREFERENCE == 0 { self.cost() } else { 1.0 }
    }
}

impl TryFrom<Terrain> for Ground {
    type Error = GridError;

    fn try_from(terrain: Terrain) -> Result<Self, GridError> {
        let Some(cost) = terrain.cost else {
            return Ok(Self::SOLID);
        };
        if !(1.0 / 16.0..=256.0).contains(&cost) {
            return Err(GridError::InvalidCost(cost));
        }
        let rate = (f64::from(cost) * f64::from(PLAIN)).round() as Rate;
        Ok(Self(if terrain.slows { rate } else { rate | Self::PREFERENCE }))
    }
}

impl From<Ground> for Terrain {
    fn from(ground: Ground) -> Self {
        Self {
            cost: ground.is_open().then(|| ground.cost() as f32),
            slows: ground.0 & Ground::PREFERENCE == 0,
        }
    }
}
