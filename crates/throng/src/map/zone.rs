//! Tiles that some requests may not enter, or should avoid.

use std::sync::Arc;

#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use glam::{IVec2, UVec2};

use super::ground::Ground;
use crate::error::GridError;
use crate::geometry::{Area, TileId};

const SIDE: u32 = 32;
type Page = [f32; (SIDE * SIDE) as usize];

const FORBIDDEN: f32 = f32::INFINITY;

/// A zone that has been left this far behind forgets its marks, so that its index stays small.
const FURTHEST: IVec2 = IVec2::splat(1 << 16);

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
// Scenes name a type by its path, so it keeps the one that they were saved with.
#[cfg_attr(feature = "reflect", type_path = "throng::grid::zone")]
pub struct Zone(Arc<Marks>);

/// Each tile's extra cost, in pages that exist only where a tile has been marked.
#[derive(Clone, Debug, Default)]
struct Marks {
    elsewhere: f32,
    /// The lowest tile of the first page.
    origin: IVec2,
    pages: Vec<Vec<Option<Arc<Page>>>>,
    /// Holds every tile that has ever been marked.
    bounds: Option<Area>,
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
        let mut zone = Self(Arc::new(Marks { elsewhere: FORBIDDEN, ..Marks::default() }));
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
        self.mark(tile, checked(extra)?);
        Ok(())
    }

    /// What this zone adds to a tile's cost, or `None` if it forbids the tile.
    pub fn extra_cost(&self, tile: IVec2) -> Option<f32> {
        Some(self.mark_of(tile)).filter(|&extra| extra != FORBIDDEN)
    }

    /// Moves every mark, for a map whose tiles have been renumbered. One that leaves the map is
    /// kept, in case the map grows back.
    #[doc(hidden)]
    pub fn shift(&mut self, by: IVec2) {
        let Marks { origin, pages, bounds, .. } = Arc::make_mut(&mut self.0);
        *origin = origin.saturating_add(by);
        if origin.clamp(-FURTHEST, FURTHEST) != *origin {
            (*origin, *pages, *bounds) = Default::default();
        }
        *bounds = bounds.map(|it| Area { min: it.min + by, max: it.max + by });
    }

    /// The extra cost, which is infinite where the tile is forbidden.
    #[inline]
    pub(crate) fn mark_of(&self, tile: IVec2) -> f32 {
        let ([x, y], slot) = place(tile.wrapping_sub(self.0.origin).as_uvec2());
        let page = self.0.pages.get(y).and_then(|row| row.get(x)?.as_ref());
        page.map_or(self.0.elsewhere, |page| page[slot])
    }

    /// False only if it leaves every tile of an area as it is.
    pub(crate) fn may_mark(&self, area: Area) -> bool {
        let Marks { elsewhere, origin, pages, bounds } = &*self.0;
        let both = bounds.map(|it| it.within(area)).filter(|it| !it.is_empty());
        *elsewhere != 0.0
            || both.is_some_and(|Area { min, max }| {
                let [[left, low], [right, high]] =
                    [min, max].map(|it| place((it - origin).as_uvec2()).0);
                let mut rows = pages.iter().take(high + 1).skip(low);
                rows.any(|row| row.iter().take(right + 1).skip(left).any(Option::is_some))
            })
    }

    /// Whether it forbids tiles unless told otherwise, and the tiles where it has been.
    #[cfg(feature = "serde")]
    pub(super) fn marked(&self) -> (bool, impl Iterator<Item = IVec2>) {
        let pages = (0..).zip(&self.0.pages).flat_map(|(y, row)| {
            (0..).zip(row).filter(|(_, page)| page.is_some()).map(move |(x, _)| IVec2::new(x, y))
        });
        let firsts = pages.map(|page| self.0.origin + page * SIDE as i32);
        let tiles = firsts.flat_map(|it| Area::of(it).grown(0, SIDE as i32 - 1).tiles());
        (
            self.0.elsewhere == FORBIDDEN,
            tiles.filter(|&tile| self.mark_of(tile) != self.0.elsewhere),
        )
    }

    /// The zone that has these tiles [`marked`](Self::marked), with their extra costs. They may lie
    /// off the map, where a [`shift`](Self::shift) left them.
    #[cfg(feature = "serde")]
    pub(super) fn with_marks(
        forbids_the_rest: bool,
        mut tiles: Vec<(IVec2, Option<f32>)>,
    ) -> Result<Self, GridError> {
        tiles.retain(|&(tile, _)| tile.clamp(-FURTHEST, FURTHEST) == tile);
        let origin = tiles.iter().fold(IVec2::ZERO, |lowest, &(tile, _)| lowest.min(tile));
        let elsewhere = if forbids_the_rest { FORBIDDEN } else { 0.0 };
        let mut zone = Self(Arc::new(Marks { elsewhere, origin, ..Marks::default() }));
        for (tile, extra) in tiles {
            zone.write(tile, extra.map_or(Ok(FORBIDDEN), checked)?);
        }
        Ok(zone)
    }

    /// A tile that no map can have is ignored.
    fn mark(&mut self, tile: IVec2, extra: f32) {
        if tile.as_uvec2().max_element() < TileId::MAX_SIDE && self.mark_of(tile) != extra {
            self.write(tile, extra);
        }
    }

    fn write(&mut self, tile: IVec2, extra: f32) {
        let Marks { elsewhere, origin, pages, bounds } = Arc::make_mut(&mut self.0);
        *bounds = Some(bounds.unwrap_or(Area::EMPTY).joined(Area::of(tile)));
        let missing = ((*origin - tile).max(IVec2::ZERO) + SIDE as i32 - 1) / SIDE as i32;
        if missing != IVec2::ZERO {
            *origin -= missing * SIDE as i32;
            for row in pages.iter_mut().filter(|row| !row.is_empty()) {
                row.splice(..0, vec![None; missing.x as usize]);
            }
            pages.splice(..0, vec![Vec::new(); missing.y as usize]);
        }
        let ([x, y], slot) = place((tile - *origin).as_uvec2());
        pages.resize(pages.len().max(y + 1), Vec::new());
        let row = &mut pages[y];
        row.resize(row.len().max(x + 1), None);
        Arc::make_mut(row[x].get_or_insert_with(|| Arc::new([*elsewhere; _])))[slot] = extra;
    }
}

fn checked(extra: f32) -> Result<f32, GridError> {
    let is_valid = (0.0..=*Ground::COSTS.end()).contains(&extra);
    if is_valid { Ok(extra) } else { Err(GridError::InvalidExtraCost(extra)) }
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
