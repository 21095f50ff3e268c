//! The links that one view can use, as directed edges between its cells.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;

use super::cells::Cells;
use crate::collections::{Bits, Window, bits_between};
use crate::geometry::{Area, Cost, PLAIN_STEP, TileId};
use crate::map::Link;

/// One way across a link. They sort by entry, then exit, and then the cheapest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hop {
    pub from: TileId,
    pub to: TileId,
    pub cost: Cost,
    pub key: u64,
}

impl Hop {
    pub fn is_usable(self, cells: &Cells) -> bool {
        cells.at(self.from).is_open() && cells.at(self.to).is_open()
    }
}

impl Link {
    pub(super) fn hops(&self, key: u64, origin: IVec2) -> impl Iterator<Item = Hop> + use<> {
        let cost = (f64::from(self.cost) * PLAIN_STEP as f64).round() as Cost;
        self.ways().map(move |[from, to]| Hop {
            from: TileId::new(from - origin),
            to: TileId::new(to - origin),
            cost,
            key,
        })
    }
}

/// The hops that one view can use. Both ends of each are loaded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hops {
    hops: BTreeSet<Hop>,
    /// How many hops there are for each exit and entry.
    by_exit: BTreeMap<(TileId, TileId), u32>,
    /// The tiles where a hop begins or ends, so that all others need no look-up.
    ends: Bits,
}

impl Hops {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.hops.is_empty()
    }

    #[inline]
    pub fn is_end(&self, tile: IVec2) -> bool {
        self.ends.get(tile)
    }

    pub fn has_end_in(&self, Area { min, max }: Area) -> bool {
        let is_in_row = |y| {
            bits_between(min.x, max.x).any(|(x, bits)| self.ends.word(IVec2::new(x, y)) & bits != 0)
        };
        !self.is_empty() && (min.y..=max.y).any(is_in_row)
    }

    pub fn ends_in_word(&self, tile: IVec2) -> u64 {
        self.ends.word(tile)
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = Hop> + Clone {
        self.hops.iter().copied()
    }

    pub fn after(&self, hop: Option<Hop>) -> Option<Hop> {
        self.hops.range(hop.unwrap_or_default()..).copied().find(|&next| Some(next) != hop)
    }

    pub fn leaving(&self, from: TileId) -> impl Iterator<Item = Hop> {
        let first = Hop { from, ..Hop::default() };
        self.hops.range(first..).copied().take_while(move |hop| hop.from == from)
    }

    /// The tiles from which a hop leads to this one.
    pub fn entries_to(&self, to: TileId) -> impl Iterator<Item = TileId> {
        let pairs = self.by_exit.range((to, TileId::default())..);
        pairs.take_while(move |((exit, _), _)| *exit == to).map(|((_, entry), _)| *entry)
    }

    /// The hops that leave a tile, and the cheapest from each tile that leads to it.
    pub fn at(&self, end: TileId) -> impl Iterator<Item = Hop> {
        self.leaving(end).chain(self.arriving(end))
    }

    /// The cheapest hop from each tile that leads to this one.
    pub fn arriving(&self, to: TileId) -> impl Iterator<Item = Hop> {
        self.entries_to(to).filter_map(move |from| self.between(from, to))
    }

    /// The cheapest hop between two tiles.
    pub fn between(&self, from: TileId, to: TileId) -> Option<Hop> {
        let first = self.hops.range(Hop { from, to, ..Hop::default() }..).next();
        first.copied().filter(|hop| (hop.from, hop.to) == (from, to))
    }

    pub(super) fn follow(&mut self, window: Window) {
        self.ends.follow(window);
    }

    /// Renames their cells, as the origin moves.
    pub(super) fn shift(&mut self, by: IVec2) {
        let moved = |hop: Hop| Hop { from: hop.from.moved(by), to: hop.to.moved(by), ..hop };
        self.hops = self.all().map(moved).collect();
        let pairs = self.by_exit.iter();
        self.by_exit = pairs.map(|(&(to, from), &n)| ((to.moved(by), from.moved(by)), n)).collect();
    }

    pub(super) fn insert(&mut self, hop: Hop, window: Window) {
        if self.ends.is_unsized() {
            self.ends = Bits::clear(window);
        }
        if self.hops.insert(hop) {
            *self.by_exit.entry((hop.to, hop.from)).or_default() += 1;
            self.mark_ends(hop);
        }
    }

    pub(super) fn remove(&mut self, hop: Hop) {
        if self.hops.remove(&hop)
            && let Some(count) = self.by_exit.remove(&(hop.to, hop.from))
        {
            if count > 1 {
                self.by_exit.insert((hop.to, hop.from), count - 1);
            }
            self.mark_ends(hop);
        }
    }

    fn mark_ends(&mut self, hop: Hop) {
        for end in [hop.from, hop.to] {
            let is_end =
                self.leaving(end).next().is_some() || self.entries_to(end).next().is_some();
            self.ends.set(end.tile(), is_end);
        }
    }
}
