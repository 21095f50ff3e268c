//! The distance that an agent keeps from walls, with allowances for rounding.

/// How far from the walls of its view an agent is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clearance(f64);

impl Clearance {
    /// Well above the rounding of an `f32` on the largest map.
    const SLACK: f64 = 0.002;

    /// How much more a [fitted](Self::fitted) disc keeps from walls than a planned one.
    pub const MARGIN: f64 = Self::SLACK / 4.0;

    /// A point must not slip between walls that touch at a corner, and a disc one tile wide must
    /// fit a corridor of its own width.
    pub fn new(radius: f32) -> Self {
        Self(f64::from(radius).clamp(2.0 * Self::SLACK, 0.5 - Self::SLACK / 2.0))
    }

    /// The radius for placing a route's ends: a little more, so that they pass the next test.
    pub fn fitted(self) -> f64 {
        self.0 + Self::MARGIN
    }

    /// The radius for laying a route out.
    pub fn planned(self) -> f64 {
        self.0
    }

    /// The radius for testing a line as it is laid out. It leaves the slack for later rounding.
    pub fn tested(self) -> f64 {
        self.0 - Self::SLACK / 20.0
    }

    /// The radius for walking or checking one: a little less, so that rounding never breaks it.
    pub fn walked(self) -> f64 {
        self.0 - Self::SLACK
    }
}
