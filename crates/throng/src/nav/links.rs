//! A grid's links. One that has an end on unloaded ground sleeps, and no view knows of it.

use std::collections::BTreeMap;

use glam::IVec2;

use crate::geometry::Area;
use crate::map::{Link, TileKeys, Tiles};

#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    by_key: BTreeMap<u64, Link>,
    by_end: TileKeys,
}

impl Links {
    pub fn len(&self) -> usize {
        self.by_key.len()
    }

    pub fn get(&self, key: u64) -> Option<Link> {
        self.by_key.get(&key).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = (u64, Link)> {
        self.by_key.iter().map(|(&key, &link)| (key, link))
    }

    pub fn awake(&self, tiles: &Tiles) -> impl Iterator<Item = (u64, Link)> {
        self.all().filter(|(_, link)| link.is_awake(tiles))
    }

    /// Those that have an end on any of these tiles, each with whether it is awake.
    pub fn ending_in(&self, area: Area, tiles: &Tiles) -> BTreeMap<u64, (Link, bool)> {
        let links = self.by_end.within(area).map(|(_, key)| (key, self.by_key[&key]));
        links.map(|(key, link)| (key, (link, link.is_awake(tiles)))).collect()
    }

    /// How many ways would lead into and out of a tile, if `link` had this key.
    pub fn ways_at(&self, tile: IVec2, key: u64, link: Link) -> usize {
        let others = self.by_end.on(tile).filter(|&it| it != key).map(|it| self.by_key[&it]);
        others.chain([link]).flat_map(|it| it.ways()).flatten().filter(|&end| end == tile).count()
    }

    /// Adds a link whose key is not in use.
    pub fn insert(&mut self, key: u64, link: Link) {
        self.by_key.insert(key, link);
        link.ends().into_iter().for_each(|end| self.by_end.set(end, key, true));
    }

    pub fn remove(&mut self, key: u64) -> Option<Link> {
        let link = self.by_key.remove(&key)?;
        link.ends().into_iter().for_each(|end| self.by_end.set(end, key, false));
        Some(link)
    }
}

impl Link {
    pub(super) fn is_awake(&self, tiles: &Tiles) -> bool {
        self.ends().into_iter().all(|end| tiles.is_loaded(end - tiles.window.origin))
    }
}
