//! The tilemaps that a grid is made of, and what becomes of it as they join, leave and move.

use std::collections::VecDeque;
use std::ops::Range;

use bevy::math::{Affine2, DVec2};
use bevy::prelude::*;
use throng::{Grid, Terrain};

use super::index::TileIndex;
use super::lattice::{Laid, Lattice};
use super::part::{Part, overlap, size_of, tiles_in};
use super::parts::Parts;

/// New ground is loaded in pieces of this size.
const PIECE: IVec2 = ivec2(64, 8);

/// A part whose ground is not all loaded yet.
#[derive(Debug)]
struct Join {
    tilemap: Entity,
    /// The same for all that came on one tick, and higher for later ones.
    number: u64,
    bounds: IRect,
    /// The lowest corner of the next piece.
    next: IVec2,
}

impl Join {
    fn piece(&self) -> IRect {
        IRect { min: self.next, max: (self.next + PIECE - 1).min(self.bounds.max) }
    }

    /// Moves on to the next piece, and returns whether there is one.
    fn advance(&mut self) -> bool {
        self.next.x += PIECE.x;
        if self.next.x > self.bounds.max.x {
            self.next = ivec2(self.bounds.min.x, self.next.y + PIECE.y);
        }
        self.next.y <= self.bounds.max.y
    }

    fn will_reach(&self, tile: IVec2) -> bool {
        let is_ahead = tile.y >= self.next.y + PIECE.y || tile.cmpge(self.next).all();
        is_ahead && self.bounds.contains(tile)
    }
}

#[derive(Debug)]
pub(crate) struct Tiling {
    pub(super) lattice: Lattice,
    pub(super) sheets: Vec<Laid>,
    /// Where the map's entity is.
    pub(super) position: DVec2,
    pub(super) parts: Parts,
    /// Whether the grid has yet to get its first ground, which it does all at once.
    pub(super) is_forming: bool,
    /// Whether more tilemaps are there, but too fresh to be read.
    pub(super) expects_more: bool,
    /// Tiles whose terrain must be worked out again.
    pub(super) stale: Vec<IVec2>,
    needs_tiles: bool,
    joins: VecDeque<Join>,
    next_number: u64,
}

impl Tiling {
    pub(super) fn new(lattice: Lattice, needs_tiles: bool) -> Self {
        Self {
            lattice,
            sheets: Vec::new(),
            position: DVec2::ZERO,
            parts: Parts::default(),
            is_forming: true,
            expects_more: false,
            stale: Vec::new(),
            needs_tiles,
            joins: VecDeque::new(),
            next_number: 0,
        }
    }

    /// The numbers of the joins that are not complete.
    pub fn loading(&self) -> Range<u64> {
        let first = self.joins.front().map_or(self.next_number, |it| it.number);
        first..self.next_number + u64::from(self.expects_more)
    }

    pub fn can_grow(&self) -> bool {
        self.sheets.iter().any(|(sheet, _)| !sheet.is_own)
    }

    /// The lowest corner of the box round every tilemap, from which release 0.1 counted tiles.
    #[cfg(feature = "serde")]
    pub fn corner(&self) -> Option<IVec2> {
        self.parts.iter().map(|it| it.bounds.min).reduce(IVec2::min)
    }

    /// The tile entity that makes a tile what it is.
    pub fn entity_at(&self, tile: IVec2, index: &TileIndex) -> Option<Entity> {
        index.hardest_at(self.parts.at(tile), tile)?.0
    }

    pub(super) fn tile_space(&self, grid: &Grid) -> Affine2 {
        self.lattice.tile_space(grid.origin())
    }

    /// Takes a new set of parts. Ground that has left is unloaded, and what has come is queued.
    /// Returns the parts that have come.
    pub(super) fn replace(
        &mut self,
        parts: Parts,
        grid: &mut Grid,
        index: &TileIndex,
    ) -> Vec<Part> {
        let before = std::mem::replace(&mut self.parts, parts);
        let sorted = |parts: &Parts, others: &Parts| {
            let mut only = Vec::from_iter(parts.iter().filter(|it| !others.has(it)).copied());
            only.sort_by_key(|it| [it.bounds.min.yx(), it.bounds.max].map(|it| it.to_array()));
            only
        };
        let (left, joined) = (sorted(&before, &self.parts), sorted(&self.parts, &before));
        left.iter().for_each(|part| self.leave(part, &before, grid, index));
        self.joins.retain(|it| before.get(it.tilemap).is_some_and(|it| self.parts.has(it)));

        let (ground, number) = (self.parts.bounds(), self.next_number);
        self.next_number += u64::from(!joined.is_empty());
        for part in &joined {
            if !before.over(part.bounds).is_empty() {
                self.spoil_terrain_of(part, index);
            }
            if let Some(bounds) = overlap(part.bounds, ground) {
                self.joins.push_back(Join {
                    tilemap: part.tilemap,
                    number,
                    bounds,
                    next: bounds.min,
                });
            }
        }
        joined
    }

    fn leave(&mut self, part: &Part, before: &Parts, grid: &mut Grid, index: &TileIndex) {
        let (min, size) = (part.bounds.min, size_of(part.bounds));
        if self.parts.over(part.bounds).is_empty() {
            return grid.unload(min, size, |_| true);
        }
        self.spoil_terrain_of(part, index);
        let Self { parts, stale, .. } = self;
        grid.unload(min, size, |tile| {
            if !part.has_ground_at(tile) {
                return false;
            }
            let mut heirs = parts.at(tile).filter(|it| it.has_ground_at(tile)).peekable();
            let is_gone = heirs.peek().is_none();
            // Ground that passes straight to a new tilemap stays loaded, so that nobody stops.
            if !is_gone && heirs.all(|it| !before.has(it)) {
                stale.push(tile);
            }
            is_gone
        });
    }

    fn spoil_terrain_of(&mut self, part: &Part, index: &TileIndex) {
        for position in index.positions_on(part.tilemap).chain(part.chunk_positions()) {
            part.for_tiles_at(position, |tile| self.stale.push(tile));
        }
    }

    /// Brings the stale tiles up to date, but for those that a join will come to.
    pub(super) fn refresh(&mut self, grid: &mut Grid, index: &TileIndex) {
        let mut stale = std::mem::take(&mut self.stale);
        let is_due = |tile| self.joins.iter().any(|it| it.will_reach(tile));
        stale.retain(|&tile| grid.is_loaded(tile) || self.needs_tiles && !is_due(tile));
        // The order of edits must not depend on hashing or on the order of entities.
        stale.sort_unstable_by_key(|tile| (tile.y, tile.x));
        stale.dedup();
        for tile in stale {
            // The index holds only terrain that a grid accepts, and the survey only places.
            match self.terrain_at(self.parts.at(tile), tile, index) {
                Some(terrain) if grid.is_loaded(tile) => _ = grid.set(tile, terrain),
                Some(terrain) => _ = grid.load(tile, UVec2::ONE, |_| Some(terrain)),
                None => grid.unload(tile, UVec2::ONE, |_| true),
            }
        }
    }

    pub(super) fn is_joining(&self, tilemap: Entity) -> bool {
        self.joins.iter().any(|it| it.tilemap == tilemap)
    }

    /// The tilemaps that must be in the index before the next piece is loaded, if there is one.
    pub(super) fn next_sources(&self) -> Option<impl Iterator<Item = Entity>> {
        let join = self.joins.front()?;
        let others = self.parts.over(join.piece()).into_iter().map(|it| it.tilemap);
        Some([join.tilemap].into_iter().chain(others))
    }

    /// Loads the next piece, and returns how many tiles that had to work out.
    pub(super) fn load_next(&mut self, grid: &mut Grid, index: &TileIndex) -> usize {
        let Some(join) = self.joins.front_mut() else { return 0 };
        let piece = join.piece();
        if !join.advance() {
            self.joins.pop_front();
        }
        // What the ground's box has lost since the join began could put the piece out of bounds.
        let parts = self.parts.over(piece);
        let ground =
            parts.iter().filter(|it| it.is_ground).filter_map(|it| overlap(it.bounds, piece));
        let Some(piece) = ground.reduce(|a, b| a.union(b)) else { return 0 };

        let (size, mut count) = (size_of(piece), 0);
        let mut terrains = [None; (PIECE.x * PIECE.y) as usize];
        for (tile, terrain) in tiles_in(piece).zip(&mut terrains) {
            if !grid.is_loaded(tile) {
                (*terrain, count) =
                    (self.terrain_at(parts.iter().copied(), tile, index), count + 1);
            }
        }
        let terrain = |tile: IVec2| {
            let UVec2 { x, y } = (tile - piece.min).as_uvec2();
            terrains[(y * size.x + x) as usize]
        };
        if terrains.iter().any(Option::is_some)
            && let Err(error) = grid.load(piece.min, size, terrain)
        {
            error_once!("a NavMap has left out some ground: {error}");
        }
        count
    }

    /// What some parts make of a tile, or `None` if they have no ground there.
    #[inline]
    fn terrain_at<'a>(
        &self,
        parts: impl Iterator<Item = &'a Part> + Clone,
        tile: IVec2,
        index: &TileIndex,
    ) -> Option<Terrain> {
        parts.clone().find(|it| it.has_ground_at(tile))?;
        let hardest = index.hardest_at(parts, tile).map(|(_, terrain)| terrain);
        hardest.or((!self.needs_tiles).then_some(Terrain::OPEN))
    }
}
