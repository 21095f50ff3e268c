//! Tiles that some requests may not enter, or should avoid.

use std::sync::Arc;

#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use glam::IVec2;

use super::ground::Ground;
use super::tiles::numbered;
use crate::error::GridError;
use crate::geometry::Area;

/// A page is 32 tiles across, and a district is 16 pages across.
const PAGE_BITS: i32 = 5;
const DISTRICT_BITS: i32 = 4;
type Page = [f32; 1 << (2 * PAGE_BITS)];
type District = [Option<Arc<Page>>; 1 << (2 * DISTRICT_BITS)];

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
// Scenes name a type by its path, so it keeps the one that they were saved with.
#[cfg_attr(feature = "reflect", type_path = "throng::grid::zone")]
pub struct Zone(Arc<Marks>);

/// Each tile's extra cost, in pages that exist only where a tile has been marked.
#[derive(Clone, Debug, Default)]
struct Marks {
    elsewhere: f32,
    /// Sorted by place. Most zones have only a few.
    districts: Vec<([i32; 2], Box<District>)>,
    counts_from_corner: bool,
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

    /// A copy with every mark moved by so many tiles.
    pub fn moved_by(&self, offset: IVec2) -> Self {
        let mut zone = Self(Arc::new(Marks { elsewhere: self.0.elsewhere, ..Marks::default() }));
        self.marked().for_each(|tile| zone.mark(tile.saturating_add(offset), self.mark_of(tile)));
        zone
    }

    /// Whether it was saved by release 0.1, which counted tiles from the corner of what was loaded.
    /// Load the same ground, and then call [`moved_by`](Self::moved_by) with
    /// [`Grid::min_tile`](crate::Grid::min_tile).
    pub fn counts_from_corner(&self) -> bool {
        self.0.counts_from_corner
    }

    /// The extra cost, which is infinite where the tile is forbidden.
    #[inline]
    pub(crate) fn mark_of(&self, tile: IVec2) -> f32 {
        self.0.page(tile >> PAGE_BITS).map_or(self.0.elsewhere, |page| page[slot(tile, PAGE_BITS)])
    }

    /// False only if it leaves every tile of an area as it is.
    pub(crate) fn may_mark(&self, area: Area) -> bool {
        let both = self.0.bounds.map(|it| it.within(area)).filter(|it| !it.is_empty());
        self.0.elsewhere != 0.0
            || both.is_some_and(|Area { min, max }| {
                let pages = Area { min: min >> PAGE_BITS, max: max >> PAGE_BITS };
                pages.tiles().any(|page| self.0.page(page).is_some())
            })
    }

    #[cfg(feature = "serde")]
    pub(super) fn forbids_the_rest(&self) -> bool {
        self.0.elsewhere == FORBIDDEN
    }

    /// The tiles that are not as the rest are.
    pub(super) fn marked(&self) -> impl Iterator<Item = IVec2> {
        let parts =
            |whole: IVec2, bits: i32| Area::of(whole << bits).grown(0, (1 << bits) - 1).tiles();
        let pages =
            self.0.districts.iter().flat_map(move |&(at, _)| parts(at.into(), DISTRICT_BITS));
        let pages = pages.filter(|&page| self.0.page(page).is_some());
        let tiles = pages.flat_map(move |page| parts(page, PAGE_BITS));
        tiles.filter(|&tile| self.mark_of(tile) != self.0.elsewhere)
    }

    /// The zone that has these tiles [`marked`](Self::marked), with their extra costs.
    #[cfg(feature = "serde")]
    pub(super) fn with_marks(
        forbids_the_rest: bool,
        tiles: Vec<(IVec2, Option<f32>)>,
        counts_from_corner: bool,
    ) -> Result<Self, GridError> {
        let elsewhere = if forbids_the_rest { FORBIDDEN } else { 0.0 };
        let mut zone = Self(Arc::new(Marks { elsewhere, counts_from_corner, ..Marks::default() }));
        for (tile, extra) in tiles {
            zone.mark(tile, extra.map_or(Ok(FORBIDDEN), checked)?);
        }
        Ok(zone)
    }

    /// A tile that no map can have is ignored.
    fn mark(&mut self, tile: IVec2, extra: f32) {
        if numbered(tile).is_err() || self.mark_of(tile) == extra {
            return;
        }
        let (marks, page) = (Arc::make_mut(&mut self.0), tile >> PAGE_BITS);
        marks.bounds = Some(marks.bounds.unwrap_or(Area::EMPTY).joined(Area::of(tile)));
        let index = marks.district(page).unwrap_or_else(|index| {
            let at = (page >> DISTRICT_BITS).to_array();
            marks.districts.insert(index, (at, Box::new([const { None }; _])));
            index
        });
        let page = &mut marks.districts[index].1[slot(page, DISTRICT_BITS)];
        let page = page.get_or_insert_with(|| Arc::new([marks.elsewhere; _]));
        Arc::make_mut(page)[slot(tile, PAGE_BITS)] = extra;
    }
}

impl Marks {
    #[inline]
    fn district(&self, page: IVec2) -> Result<usize, usize> {
        self.districts.binary_search_by_key(&(page >> DISTRICT_BITS).to_array(), |&(at, _)| at)
    }

    #[inline]
    fn page(&self, page: IVec2) -> Option<&Page> {
        self.districts[self.district(page).ok()?].1[slot(page, DISTRICT_BITS)].as_deref()
    }
}

fn checked(extra: f32) -> Result<f32, GridError> {
    let is_valid = (0.0..=*Ground::COSTS.end()).contains(&extra);
    if is_valid { Ok(extra) } else { Err(GridError::InvalidExtraCost(extra)) }
}

/// A place within its square, which is 2^`bits` across.
#[inline]
fn slot(at: IVec2, bits: i32) -> usize {
    let within = at & ((1 << bits) - 1);
    (within.y << bits | within.x) as usize
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
