//! The grid as one kind of agent sees it. Searches and derived data read nothing else.

use std::collections::BTreeMap;

use glam::IVec2;

use super::{Cells, Ground, Journal, PLAIN, Rate, Reach, Regions, Topology};
use crate::Work;

#[derive(Clone, Debug)]
pub(crate) struct View {
    pub topology: Topology,
    pub cells: Cells,
    pub journal: Journal,
    pub regions: Regions,
    /// How many open tiles have each rate.
    census: BTreeMap<Rate, u32>,
}

impl View {
    pub(super) fn open(size: IVec2, topology: Topology) -> Self {
        Self {
            topology,
            cells: Cells::open(size),
            journal: Journal::new(),
            regions: Regions::new(size),
            census: BTreeMap::from([(PLAIN, size.element_product() as u32)]),
        }
    }

    pub(super) fn set(&mut self, tile: IVec2, new: Ground) {
        let old = self.cells.get(tile).ground();
        match (old.is_open(), new.is_open()) {
            (false, true) => self.regions.before_opening(&self.cells, tile),
            (true, false) => self.regions.before_closing(&self.cells, tile),
            _ => {}
        }
        self.cells.set(tile, new);
        self.journal.record(tile, !new.is_open());
        if new.is_open() {
            *self.census.entry(new.rate()).or_default() += 1;
        }
        if let Some(count) = self.census.get_mut(&old.rate()) {
            *count -= 1;
            if *count == 0 {
                self.census.remove(&old.rate());
            }
        }
    }

    pub(super) fn upkeep(&mut self, work: &mut Work) {
        self.regions.upkeep(&self.cells, work);
    }

    pub fn cheapest(&self) -> Rate {
        self.census.first_key_value().map_or(PLAIN, |(&rate, _)| rate)
    }

    pub fn dearest(&self) -> Rate {
        self.census.last_key_value().map_or(PLAIN, |(&rate, _)| rate)
    }

    /// The cost of every open tile, if they all cost the same.
    #[inline]
    pub fn uniform_cost(&self) -> Option<f64> {
        (self.census.len() <= 1).then(|| Ground(self.cheapest()).cost())
    }

    #[inline]
    pub fn is_open(&self, tile: IVec2) -> bool {
        self.cells.get(tile).is_open()
    }

    pub fn reach(&self, from: IVec2, to: IVec2) -> Reach {
        match () {
            () if !self.is_open(from) || !self.is_open(to) => Reach::No,
            () if from == to => Reach::Yes,
            () => self.regions.reach(from, to),
        }
    }
}
