//! The parts of one map, found by tilemap or by place.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use smallvec::SmallVec;

use super::part::{Part, overlap, tiles_in};

/// A bin is 64 tiles across.
const BIN_BITS: i32 = 6;

#[derive(Debug, Default)]
pub(super) struct Parts {
    list: Vec<Part>,
    numbers: EntityHashMap<usize>,
    bins: HashMap<IVec2, SmallVec<[u32; 4]>>,
}

impl Parts {
    pub fn push(&mut self, part: Part) {
        for bin in bins_under(part.bounds) {
            self.bins.entry(bin).or_default().push(self.list.len() as u32);
        }
        self.numbers.insert(part.tilemap, self.list.len());
        self.list.push(part);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Part> {
        self.list.iter()
    }

    pub fn get(&self, tilemap: Entity) -> Option<&Part> {
        Some(&self.list[*self.numbers.get(&tilemap)?])
    }

    /// Whether a part is here, in just that place.
    pub fn has(&self, part: &Part) -> bool {
        self.get(part.tilemap).is_some_and(|own| own.is_like(part))
    }

    /// Those whose boxes hold a tile.
    pub fn at(&self, tile: IVec2) -> impl Iterator<Item = &Part> + Clone {
        let numbers = self.bins.get(&(tile >> BIN_BITS)).into_iter().flatten();
        numbers.map(|&it| &self.list[it as usize]).filter(move |it| it.bounds.contains(tile))
    }

    /// Those whose boxes overlap this one, in the order of adding.
    pub fn over(&self, bounds: IRect) -> SmallVec<[&Part; 4]> {
        let bins = bins_under(bounds).filter_map(|bin| self.bins.get(&bin));
        let mut numbers = SmallVec::<[u32; 8]>::from_iter(bins.flatten().copied());
        numbers.sort_unstable();
        numbers.dedup();
        let near = numbers.into_iter().map(|it| &self.list[it as usize]);
        near.filter(|it| overlap(it.bounds, bounds).is_some()).collect()
    }

    /// The box round all of the ground.
    pub fn bounds(&self) -> IRect {
        let ground = self.iter().filter(|it| it.is_ground).map(|it| it.bounds);
        ground.reduce(|a, b| a.union(b)).unwrap_or_default()
    }
}

fn bins_under(IRect { min, max }: IRect) -> impl Iterator<Item = IVec2> {
    tiles_in(IRect { min: min >> BIN_BITS, max: max >> BIN_BITS })
}
