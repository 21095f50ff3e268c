//! Finds the things whose bounds hold a cell, without looking at the rest.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::task::Poll;

use glam::IVec2;

use crate::geometry::Area;
use crate::work::Work;

/// The smallest buckets are 32 cells across, and the largest holds the largest map.
const LEVELS: RangeInclusive<u32> = 5..=12;

/// Buckets of every size. A thing goes into at most four, of about its own size.
#[derive(Debug)]
pub(super) struct SpatialIndex<T> {
    buckets: BTreeMap<u32, Vec<T>>,
}

fn bucket(level: u32, place: IVec2) -> u32 {
    level << 16 | (place.y as u32) << 8 | place.x as u32
}

/// How far a scan has got. Nothing may be inserted until it ends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    bucket: u32,
    index: usize,
}

impl<T: Clone> SpatialIndex<T> {
    pub fn new() -> Self {
        Self { buckets: BTreeMap::new() }
    }

    /// Adds a thing whose bounds are on the map. A full bucket drops its dead before it grows.
    pub fn insert(
        &mut self,
        bounds: Area,
        thing: T,
        is_alive: impl Fn(&T) -> bool,
        work: &mut Work,
    ) {
        let places = |level| Area { min: bounds.min >> level, max: bounds.max >> level };
        let fits = |&level: &u32| (places(level).max - places(level).min).max_element() <= 1;
        let level = LEVELS.into_iter().find(fits).unwrap_or(*LEVELS.end());
        for place in places(level).tiles() {
            let things = self.buckets.entry(bucket(level, place)).or_default();
            work.charge(2);
            if things.len() == things.capacity() {
                work.charge_eighths(2 * things.len() as u32);
                things.retain(&is_alive);
                things.reserve(things.len());
            }
            things.push(thing.clone());
        }
    }

    /// Visits whatever might hold a cell, or else everything, and keeps those that `visit` accepts.
    pub fn scan(
        &mut self,
        cell: Option<IVec2>,
        cursor: &mut Cursor,
        work: &mut Work,
        mut visit: impl FnMut(&T, &mut Work) -> bool,
    ) -> Poll<()> {
        loop {
            let next = match cell {
                Some(cell) => LEVELS
                    .map(|level| bucket(level, cell >> level))
                    .find(|&key| key >= cursor.bucket),
                None => self.buckets.range(cursor.bucket..).next().map(|(&key, _)| key),
            };
            let Some(key) = next else { return Poll::Ready(()) };
            cursor.bucket = key;
            if let Some(things) = self.buckets.get_mut(&key) {
                while let Some(thing) = things.get(cursor.index) {
                    if work.is_spent() {
                        return Poll::Pending;
                    }
                    work.charge_eighths(2);
                    match visit(thing, work) {
                        true => cursor.index += 1,
                        false => drop(things.swap_remove(cursor.index)),
                    }
                }
            }
            work.charge_eighths(2);
            *cursor = Cursor { bucket: key + 1, index: 0 };
        }
    }
}
