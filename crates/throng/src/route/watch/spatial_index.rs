//! Finds the things whose bounds meet some cells, without looking at the rest.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::task::Poll;

use glam::IVec2;

use crate::geometry::{Area, TileId};
use crate::work::Work;

/// The smallest buckets are 32 cells across, and the largest holds the largest map.
const LEVELS: RangeInclusive<u32> = 5..=13;

/// Buckets of every size. A thing goes into at most four, of about its own size.
#[derive(Debug)]
pub(super) struct SpatialIndex<T> {
    buckets: BTreeMap<u32, Vec<T>>,
}

fn bucket(level: u32, place: IVec2) -> u32 {
    level << 16 | (place.y as u32) << 8 | place.x as u32
}

/// The buckets of one size that some cells are in.
fn places(cells: Area, level: u32) -> Area {
    let Area { min, max } = cells.within(TileId::RANGE).moved(-TileId::RANGE.min);
    Area { min: min >> level, max: max >> level }
}

/// The first of those buckets that does not come before `least`.
fn next_bucket(cells: Area, level: u32, least: u32) -> Option<u32> {
    let Area { min, max } = places(cells, level);
    let least = least.max(bucket(level, min));
    let at = IVec2::new(least as i32 & 0xff, (least - (level << 16)) as i32 >> 8);
    let at = if at.x > max.x { min.with_y(at.y + 1) } else { at.max(min) };
    (at.y <= max.y).then(|| bucket(level, at))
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

    /// Adds a thing under its bounds. A full bucket drops its dead before it grows.
    pub fn insert(
        &mut self,
        bounds: Area,
        thing: T,
        is_alive: impl Fn(&T) -> bool,
        work: &mut Work,
    ) {
        let places = |level| places(bounds, level);
        let fits = |&level: &u32| (places(level).max - places(level).min).max_element() <= 1;
        let level = LEVELS.into_iter().find(fits).unwrap_or(*LEVELS.end());
        for place in places(level).tiles().take_while(|_| !bounds.is_empty()) {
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

    /// Visits whatever might meet some cells, or else everything, and keeps those that `visit` accepts.
    pub fn scan(
        &mut self,
        cells: Option<Area>,
        cursor: &mut Cursor,
        work: &mut Work,
        mut visit: impl FnMut(&T, &mut Work) -> bool,
    ) -> Poll<()> {
        loop {
            let next = match cells {
                Some(cells) => {
                    LEVELS.into_iter().find_map(|it| next_bucket(cells, it, cursor.bucket))
                }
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
                if things.is_empty() {
                    self.buckets.remove(&key);
                }
            }
            work.charge_eighths(2);
            *cursor = Cursor { bucket: key + 1, index: 0 };
        }
    }
}
