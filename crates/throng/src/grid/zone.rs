//! Tiles that some requests may not enter, or should avoid.

use std::sync::Arc;

#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use glam::{IVec2, UVec2};

use super::{Grid, Ground};
use crate::GridError;

const SIDE: u32 = 32;
type Page = [f32; (SIDE * SIDE) as usize];

const FORBIDDEN: f32 = f32::INFINITY;

/// Tiles that a request may not enter, or that cost it more: an allowed area, another faction's
/// doors, danger. It changes no map, and never slows an agent.
///
/// Clones share their tiles until one is edited. An agent that starts on forbidden tiles may cross
/// them to their edge. Two zones are equal only if one is an unedited clone of the other.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Clone, Debug, Default)
)]
#[cfg_attr(all(feature = "reflect", feature = "serde"), reflect(Serialize, Deserialize))]
pub struct Zone(Arc<Marks>);

/// Each tile's extra cost, in pages that exist only where a tile has been marked.
#[derive(Clone, Debug, Default)]
struct Marks {
    elsewhere: f32,
    pages: Vec<Vec<Option<Arc<Page>>>>,
}

impl Zone {
    /// A zone that forbids these tiles.
    pub fn forbidding(tiles: impl IntoIterator<Item = IVec2>) -> Self {
        let mut zone = Self::default();
        tiles.into_iter().for_each(|tile| zone.forbid(tile));
        zone
    }

    /// A zone that forbids all but these tiles.
    pub fn allowing_only(tiles: impl IntoIterator<Item = IVec2>) -> Self {
        let mut zone = Self(Arc::new(Marks { elsewhere: FORBIDDEN, pages: Vec::new() }));
        tiles.into_iter().for_each(|tile| zone.allow(tile));
        zone
    }

    /// Forbids a tile.
    pub fn forbid(&mut self, tile: IVec2) {
        self.mark(tile, FORBIDDEN);
    }

    /// Allows a tile, at its usual cost.
    pub fn allow(&mut self, tile: IVec2) {
        self.mark(tile, 0.0);
    }

    /// Allows a tile, and adds from 0 to 256 to its cost. The sum is cut off at 256.
    pub fn set_extra_cost(&mut self, tile: IVec2, extra: f32) -> Result<(), GridError> {
        if !(0.0..=*Ground::COSTS.end()).contains(&extra) {
            return Err(GridError::InvalidExtraCost(extra));
        }
        self.mark(tile, extra);
        Ok(())
    }

    /// What this zone adds to a tile's cost, or `None` if it forbids the tile.
    pub fn extra_cost(&self, tile: IVec2) -> Option<f32> {
        Some(self.mark_of(tile)).filter(|&extra| extra != FORBIDDEN)
    }

    /// The extra cost, which is infinite where the tile is forbidden.
    #[inline]
    pub(super) fn mark_of(&self, tile: IVec2) -> f32 {
        let ([x, y], slot) = place(tile.as_uvec2());
        let page = self.0.pages.get(y).and_then(|row| row.get(x)?.as_ref());
        page.map_or(self.0.elsewhere, |page| page[slot])
    }

    /// Whether it forbids tiles unless told otherwise, and the tiles where it has been.
    #[cfg(feature = "serde")]
    pub(super) fn marked(&self) -> (bool, impl Iterator<Item = IVec2>) {
        let pages = (0..).zip(&self.0.pages).flat_map(|(y, row)| {
            (0..).zip(row).filter(|(_, page)| page.is_some()).map(move |(x, _)| IVec2::new(x, y))
        });
        let tiles = pages
            .flat_map(|page| super::Area::of(page * SIDE as i32).grown(0, SIDE as i32 - 1).tiles());
        (
            self.0.elsewhere == FORBIDDEN,
            tiles.filter(|&tile| self.mark_of(tile) != self.0.elsewhere),
        )
    }

    /// A tile that no map can have is ignored.
    fn mark(&mut self, tile: IVec2, extra: f32) {
        if tile.as_uvec2().max_element() >= Grid::MAX_SIDE || self.mark_of(tile) == extra {
            return;
        }
        let ([x, y], slot) = place(tile.as_uvec2());
        let Marks { elsewhere, pages } = Arc::make_mut(&mut self.0);
        pages.resize(pages.len().max(y + 1), Vec::new());
        let row = &mut pages[y];
        row.resize(row.len().max(x + 1), None);
        Arc::make_mut(row[x].get_or_insert_with(|| Arc::new([*elsewhere; _])))[slot] = extra;
    }
}

#[inline]
fn place(tile: UVec2) -> ([usize; 2], usize) {
    let (page, within) = (tile / SIDE, tile % SIDE);
    ([page.x as usize, page.y as usize], (within.y * SIDE + within.x) as usize)
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
