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
const PAGE_BITS: u32 = 5;
const DISTRICT_BITS: u32 = 4;
type District = [Option<Arc<Page>>; 1 << (2 * DISTRICT_BITS)];

const FORBIDDEN: f32 = f32::INFINITY;

#[derive(Clone, Debug)]
struct Page {
    extras: [f32; 1 << (2 * PAGE_BITS)],
    rules: [TileRules; 1 << (2 * PAGE_BITS)],
}

/// What a zone says of a tile, besides its cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TileRules(u8);

impl TileRules {
    pub const NONE: Self = Self(0);
    pub const ENDS_MOVE: Self = Self(1);
    pub const NO_STOP: Self = Self(2);
    pub const BLOCKS: Self = Self(4);

    #[inline]
    pub fn has(self, rule: Self) -> bool {
        self.0 & rule.0 != 0
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Tiles that a request may not enter, or that cost it more: an allowed area, another faction's
/// doors, danger. It changes no map, and never slows an agent.
///
/// Forbidden ground can be left, but not entered: one who starts on it may walk on across it, and
/// never comes back once it is off.
///
/// Clones share their tiles until one is edited. Two zones are equal only if one is an unedited
/// clone of the other.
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
    /// Whether any tile has ever had [`TileRules`].
    has_rules: bool,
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

    /// Forbids a tile even to one who starts on forbidden ground, as a foe's tile is.
    pub fn block(&mut self, tile: IVec2) {
        self.forbid(tile);
        self.add_rules(tile, TileRules::BLOCKS);
    }

    /// Has a tile end any move that enters it, as in a zone of control. A route can start or end
    /// there, but not pass through.
    pub fn end_moves_on(&mut self, tile: IVec2) {
        self.add_rules(tile, TileRules::ENDS_MOVE);
    }

    /// Lets routes pass through a tile but not end there, as on a friend's.
    pub fn forbid_stopping_on(&mut self, tile: IVec2) {
        self.add_rules(tile, TileRules::NO_STOP);
    }

    /// Allows a tile, at its usual cost, and lifts any other rule that it had.
    pub fn allow(&mut self, tile: IVec2) {
        self.mark(tile, 0.0);
        self.set_rules(tile, TileRules::NONE);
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
        for tile in self.paged() {
            zone.mark(tile.saturating_add(offset), self.mark_of(tile));
            zone.set_rules(tile.saturating_add(offset), self.rules_of(tile));
        }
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
        self.0
            .page(tile >> PAGE_BITS)
            .map_or(self.0.elsewhere, |page| page.extras[slot(tile, PAGE_BITS)])
    }

    #[inline]
    pub(crate) fn has_rules(&self) -> bool {
        self.0.has_rules
    }

    #[inline]
    pub(crate) fn rules_of(&self, tile: IVec2) -> TileRules {
        let page = self.has_rules().then(|| self.0.page(tile >> PAGE_BITS)).flatten();
        page.map_or(TileRules::NONE, |page| page.rules[slot(tile, PAGE_BITS)])
    }

    /// False only if it leaves every tile of an area as it is.
    pub(crate) fn may_mark(&self, area: Area) -> bool {
        let both = self.0.bounds.map(|it| it.within(area)).filter(|it| !it.is_empty());
        self.0.elsewhere != 0.0
            || both.is_some_and(|it| {
                it.in_squares(PAGE_BITS).tiles().any(|page| self.0.page(page).is_some())
            })
    }

    #[cfg(feature = "serde")]
    pub(super) fn forbids_the_rest(&self) -> bool {
        self.0.elsewhere == FORBIDDEN
    }

    /// The tiles whose costs are not as the rest are.
    #[cfg(feature = "serde")]
    pub(super) fn marked(&self) -> impl Iterator<Item = IVec2> {
        self.paged().filter(|&tile| self.mark_of(tile) != self.0.elsewhere)
    }

    /// Every tile that may differ from the rest.
    pub(super) fn paged(&self) -> impl Iterator<Item = IVec2> {
        let parts =
            |whole: IVec2, bits: u32| Area::of(whole << bits).grown(0, (1 << bits) - 1).tiles();
        let pages =
            self.0.districts.iter().flat_map(move |&(at, _)| parts(at.into(), DISTRICT_BITS));
        let pages = pages.filter(|&page| self.0.page(page).is_some());
        pages.flat_map(move |page| parts(page, PAGE_BITS))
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
        if numbered(tile).is_ok() && self.mark_of(tile) != extra {
            self.page_mut(tile).extras[slot(tile, PAGE_BITS)] = extra;
        }
    }

    pub(super) fn add_rules(&mut self, tile: IVec2, rules: TileRules) {
        self.set_rules(tile, self.rules_of(tile).and(rules));
    }

    fn set_rules(&mut self, tile: IVec2, rules: TileRules) {
        if numbered(tile).is_ok() && self.rules_of(tile) != rules {
            self.page_mut(tile).rules[slot(tile, PAGE_BITS)] = rules;
            Arc::make_mut(&mut self.0).has_rules = true;
        }
    }

    fn page_mut(&mut self, tile: IVec2) -> &mut Page {
        let (marks, page) = (Arc::make_mut(&mut self.0), tile >> PAGE_BITS);
        marks.bounds = Some(marks.bounds.unwrap_or(Area::EMPTY).joined(Area::of(tile)));
        let index = marks.district(page).unwrap_or_else(|index| {
            let at = (page >> DISTRICT_BITS).to_array();
            marks.districts.insert(index, (at, Box::new([const { None }; _])));
            index
        });
        let page = &mut marks.districts[index].1[slot(page, DISTRICT_BITS)];
        let blank = || Page { extras: [marks.elsewhere; _], rules: [TileRules::NONE; _] };
        Arc::make_mut(page.get_or_insert_with(|| Arc::new(blank())))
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
fn slot(at: IVec2, bits: u32) -> usize {
    let within = at & ((1 << bits) - 1);
    (within.y << bits | within.x) as usize
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
