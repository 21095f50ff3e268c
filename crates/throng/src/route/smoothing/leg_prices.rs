//! The costs of the legs that were priced last. Neighbouring bends share their legs, so most are
//! wanted several times.

use glam::IVec2;

const KEPT: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct LegPrices {
    /// The most recently used comes first.
    legs: [Option<([IVec2; 2], f64)>; KEPT],
}

impl LegPrices {
    pub fn get(&mut self, ends: [IVec2; 2]) -> Option<f64> {
        let index = self.legs.iter().position(|leg| leg.is_some_and(|leg| leg.0 == ends))?;
        self.legs[..=index].rotate_right(1);
        self.legs[0].map(|(_, cost)| cost)
    }

    pub fn add(&mut self, ends: [IVec2; 2], cost: f64) {
        self.legs.rotate_right(1);
        self.legs[0] = Some((ends, cost));
    }
}
