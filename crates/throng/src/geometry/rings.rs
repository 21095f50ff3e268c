//! Visits the map's tiles outward from a centre, to find the nearest that passes a test.

use glam::{IVec2, ivec2};

use super::area::Area;

/// The tiles of the map, in square rings round a centre that may be off it.
#[derive(Clone, Debug)]
pub(crate) struct Rings {
    centre: IVec2,
    bounds: Area,
    ring: i32,
    last_ring: i32,
    next_side: usize,
    /// What is left of the current side: one row or column, empty when `at` passes `end`.
    at: IVec2,
    end: IVec2,
}

impl Rings {
    pub fn new(centre: IVec2, bounds: Area) -> Self {
        let [ring, last_ring] = match bounds.is_empty() {
            true => [IVec2::ZERO; 2],
            false => [bounds.gap_to(centre).abs(), (centre - bounds.min).max(bounds.max - centre)],
        };
        Self {
            centre,
            bounds,
            ring: ring.max_element(),
            last_ring: last_ring.max_element(),
            next_side: 0,
            at: IVec2::ONE,
            end: IVec2::ZERO,
        }
    }

    /// Every tile still to come is at least this far from the centre.
    pub fn ring(&self) -> i32 {
        self.ring
    }

    fn start_side(&mut self) {
        let r = self.ring;
        let (low, high) = match self.next_side {
            0 => (ivec2(-r, -r), ivec2(r, -r)),
            1 => (ivec2(r, 1 - r), ivec2(r, r)),
            2 => (ivec2(-r, r), ivec2(r - 1, r)),
            _ => (ivec2(-r, 1 - r), ivec2(-r, r - 1)),
        };
        self.at = (self.centre + low).max(self.bounds.min);
        self.end = (self.centre + high).min(self.bounds.max);
        self.next_side += 1;
    }
}

impl Iterator for Rings {
    type Item = IVec2;

    fn next(&mut self) -> Option<IVec2> {
        while self.at.cmpgt(self.end).any() {
            if self.next_side == 4 {
                if self.ring == self.last_ring {
                    return None;
                }
                self.ring += 1;
                self.next_side = 0;
            }
            self.start_side();
        }
        let tile = self.at;
        self.at += if tile.x < self.end.x { IVec2::X } else { IVec2::Y };
        Some(tile)
    }
}
