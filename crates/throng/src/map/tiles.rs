//! What the game has put on the map: each tile's terrain, and the footprints laid over it.
//!
//! Footprints and sides keep permanent tile numbers. All else here is counted from the origin.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::IVec2;

use super::agent_class::AgentClass;
use super::footprint::Footprint;
use super::ground::Ground;
use super::profile::Profile;
use super::side::Sides;
use super::terrain::{Terrain, TerrainKind};
use super::tile_keys::TileKeys;
use crate::collections::{Ring, Window};
use crate::error::GridError;
use crate::geometry::Area;

/// The furthest that a tile's number can be from zero.
pub(crate) const MAX_TILE: i32 = 1 << 20;

/// A permanent tile number, unless no map could have it.
pub(crate) fn numbered(tile: IVec2) -> Result<IVec2, GridError> {
    let is_near = tile.chebyshev_distance(IVec2::ZERO) <= MAX_TILE as u32;
    if is_near { Ok(tile) } else { Err(GridError::TooFar(tile)) }
}

/// Ground, then one more than its kind in seven bits, then whether a footprint covers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Packed(u32);

impl Packed {
    /// No terrain has a cost of zero.
    pub const UNLOADED: Self = Self(0);
    const COVERED: u32 = 1 << 31;

    /// No rate is as high as this, so an open door is kept here, as the toll that it has when shut.
    const OPEN_DOORS: Range<u32> = 3 << 21..4 << 21;

    #[inline]
    fn ground(self) -> Ground {
        match self.open_door() {
            Some(toll) => Ground::open(1.0 + toll, false),
            None => Ground(self.0 & Ground::SOLID.0),
        }
    }

    #[inline]
    fn open_door(self) -> Option<f64> {
        let bits = Some(self.0 & Ground::SOLID.0).filter(|it| Self::OPEN_DOORS.contains(it))?;
        Some(Ground(bits - Self::OPEN_DOORS.start + Ground::breakable(0.0, true).0).toll_in_tiles())
    }

    #[inline]
    fn kind(self) -> Option<TerrainKind> {
        ((self.0 >> Ground::BITS) as u8 & 0x7f).checked_sub(1).map(TerrainKind)
    }

    #[inline]
    pub fn seen_by(self, profile: &Profile) -> Ground {
        profile.see(self.ground(), self.kind())
    }
}

impl Footprint {
    pub(crate) fn packed(&self) -> Result<Packed, GridError> {
        if !self.has_valid_size() {
            return Err(GridError::InvalidFootprint(self.size().x, self.size().y));
        }
        self.terrain.try_into()
    }
}

impl TryFrom<Terrain> for Packed {
    type Error = GridError;

    fn try_from(terrain: Terrain) -> Result<Self, GridError> {
        let ground = Ground::try_from(terrain)?;
        let kind = terrain.kind.map_or(0, |kind| u32::from(kind.0) + 1);
        let shut = |toll| Ground::breakable(toll, true).0;
        let bits = match terrain.is_open_door() {
            true => Self::OPEN_DOORS.start + shut(ground.cost() - 1.0) - shut(0.0),
            false => ground.0,
        };
        Ok(Self(bits | kind << Ground::BITS))
    }
}

#[derive(Clone, Copy, Debug)]
struct Laid {
    footprint: Footprint,
    terrain: Packed,
    /// Of equally hard footprints, the latest is on top, whatever their keys.
    serial: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    pub window: Window,
    /// How many are loaded.
    pub count: u32,
    pub sides: Sides,
    ring: Ring,
    own: Vec<Packed>,
    laid: BTreeMap<u64, Laid>,
    covers: TileKeys,
    serial: u64,
}

impl Tiles {
    pub fn open(window: Window) -> Self {
        let ring = Ring::new(window);
        let own = if window.bounds.is_empty() { Packed::UNLOADED } else { Packed(Ground::OPEN.0) };
        let (laid, covers, sides) = Default::default();
        let count = window.bounds.count() as u32;
        Self { window, count, sides, ring, own: vec![own; ring.len()], laid, covers, serial: 0 }
    }

    pub fn follow(&mut self, window: Window) {
        self.window = window;
        self.ring.follow(window, &mut self.own, Packed::UNLOADED);
    }

    #[inline]
    pub fn is_loaded(&self, tile: IVec2) -> bool {
        self.index(tile).is_some()
    }

    /// Writes the tiles of an area that is in the box, row by row. Those that are given as
    /// [`Packed::UNLOADED`] are left as they are.
    pub fn load(&mut self, area: Area, terrains: impl Iterator<Item = Packed>) {
        for (tile, new) in area.tiles().zip(terrains).filter(|it| it.1 != Packed::UNLOADED) {
            let old = std::mem::replace(&mut self.own[self.ring.slot_inside(tile)], new);
            self.count += u32::from(old == Packed::UNLOADED);
        }
        for (tile, _) in self.covers.within(area.moved(self.window.origin)) {
            if let Some(index) = self.index(tile - self.window.origin) {
                self.own[index].0 |= Packed::COVERED;
            }
        }
    }

    pub fn unload(&mut self, tile: IVec2) {
        if let Some(index) = self.index(tile) {
            (self.own[index], self.count) = (Packed::UNLOADED, self.count - 1);
        }
    }

    /// The box of what is still loaded, now that some of the tiles in `gone` are not.
    pub fn bounds_without(&self, gone: Area) -> Area {
        let mut bounds = self.window.bounds;
        let is_bare = |line: Area| !line.tiles().any(|tile| self.is_loaded(tile));
        for axis in 0..2 {
            let line = |mut bounds: Area, at: i32| {
                (bounds.min[axis], bounds.max[axis]) = (at, at);
                bounds
            };
            let is_cut = [gone.min[axis] == bounds.min[axis], gone.max[axis] == bounds.max[axis]];
            while is_cut[0] && !bounds.is_empty() && is_bare(line(bounds, bounds.min[axis])) {
                bounds.min[axis] += 1;
            }
            while is_cut[1] && !bounds.is_empty() && is_bare(line(bounds, bounds.max[axis])) {
                bounds.max[axis] -= 1;
            }
        }
        if bounds.is_empty() { Area::EMPTY } else { bounds }
    }

    pub fn get(&self, tile: IVec2) -> Option<Terrain> {
        let own = self.own[self.index(tile)?];
        let terrain =
            own.open_door().map_or(own.ground().into(), |it| Terrain::open_door(it as f32));
        Some(own.kind().map_or(terrain, |kind| terrain.with_kind(kind)))
    }

    /// Returns whether anything changed.
    #[inline]
    pub fn set(&mut self, tile: IVec2, terrain: Terrain) -> Result<bool, GridError> {
        let new = Packed::try_from(terrain)?;
        let index =
            self.index(tile).ok_or(GridError::Outside(tile.wrapping_add(self.window.origin)))?;
        let new = Packed(new.0 | self.own[index].0 & Packed::COVERED);
        Ok(std::mem::replace(&mut self.own[index], new) != new)
    }

    pub fn footprint(&self, key: u64) -> Option<Footprint> {
        self.laid.get(&key).map(|laid| laid.footprint)
    }

    pub fn footprints(&self) -> impl Iterator<Item = (u64, Footprint)> {
        self.laid.iter().map(|(&key, laid)| (key, laid.footprint))
    }

    /// The footprints in the order that they were laid.
    #[cfg(feature = "serde")]
    pub fn pile(&self) -> Vec<(u64, Footprint)> {
        let mut pile = Vec::from_iter(self.footprints());
        pile.sort_by_key(|(key, _)| self.laid[key].serial);
        pile
    }

    /// Lays a footprint in place of any with its key, and returns the areas that may have changed.
    pub fn lay(
        &mut self,
        key: u64,
        footprint: Footprint,
        terrain: Packed,
    ) -> impl Iterator<Item = Area> + use<> {
        self.serial += 1;
        let old = self.laid.insert(key, Laid { footprint, terrain, serial: self.serial });
        let (from, to) =
            (old.map_or(Area::EMPTY, |it| self.under(it.footprint)), self.under(footprint));
        from.without(to).into_iter().for_each(|area| self.cover(area, key, false));
        to.without(from).into_iter().for_each(|area| self.cover(area, key, true));
        // One that has only moved changes nothing where it still lies.
        let is_alike = old
            .is_some_and(|it| (it.terrain, it.footprint.replaces) == (terrain, footprint.replaces));
        let unchanged = if is_alike { from } else { Area::EMPTY };
        [from.without(to), to.without(unchanged)].into_iter().flatten().filter(|it| !it.is_empty())
    }

    pub fn lift(&mut self, key: u64) -> Option<Footprint> {
        let footprint = self.laid.remove(&key)?.footprint;
        self.cover(self.under(footprint), key, false);
        Some(footprint)
    }

    /// The tiles that a footprint lies on.
    pub fn under(&self, footprint: Footprint) -> Area {
        footprint.area().moved(-self.window.origin)
    }

    /// The ground of a cell in a class's view.
    #[inline]
    pub fn hardest_under(&self, cell: IVec2, class: &AgentClass) -> Ground {
        let ground = |tile| self.top(tile, &class.profile).0;
        match class.width {
            1 => ground(cell),
            _ => {
                let sides = self.sides_under(cell, class).map(|(_, ground)| ground);
                class.tiles_under(cell).map(ground).chain(sides).fold(Ground(0), Ground::max)
            }
        }
    }

    /// The sides that a wide agent would stand astride, each with its two cells and its harder ground.
    pub fn sides_under(
        &self,
        cell: IVec2,
        class: &AgentClass,
    ) -> impl Iterator<Item = ([IVec2; 2], Ground)> {
        let tiles = (!self.sides.is_empty()).then(|| class.tiles_under(cell)).into_iter().flatten();
        tiles.flat_map(move |tile| {
            let sides = self.sides.of(tile + self.window.origin, &class.profile);
            let sides =
                sides.map(move |(step, [out, back])| ([tile, tile + step.offset()], out.max(back)));
            sides.filter(move |&([a, b], _)| {
                a.to_array() < b.to_array() && class.stands_on(cell, Area::of(b))
            })
        })
    }

    /// The ground that counts on a tile for a profile, and the footprint that it comes from.
    #[inline]
    pub fn top(&self, tile: IVec2, profile: &Profile) -> (Ground, Option<u64>) {
        self.top_without(tile, profile, Area::EMPTY)
    }

    /// The same, without the footprints that are walls and touch `lifted`.
    #[inline]
    pub fn top_without(
        &self,
        tile: IVec2,
        profile: &Profile,
        lifted: Area,
    ) -> (Ground, Option<u64>) {
        let Some(own) = self.index(tile).map(|index| self.own[index]) else {
            return (Ground::SOLID, None);
        };
        match own.0 & Packed::COVERED {
            0 => (own.seen_by(profile), None),
            _ => self.top_of_covered(tile, own.seen_by(profile), profile, lifted),
        }
    }

    fn top_of_covered(
        &self,
        tile: IVec2,
        own: Ground,
        profile: &Profile,
        lifted: Area,
    ) -> (Ground, Option<u64>) {
        let mut is_hidden = own == Ground::OPEN;
        let layers = self.keys_on(tile).filter_map(|key| {
            let laid = &self.laid[&key];
            let ground = laid.terrain.seen_by(profile);
            let stays = ground.is_open() || !self.under(laid.footprint).meets(lifted);
            is_hidden |= stays && laid.footprint.replaces;
            stays.then_some((ground, laid.serial, key))
        });
        match layers.max() {
            Some((ground, _, key)) if is_hidden || ground >= own => (ground, Some(key)),
            _ => (own, None),
        }
    }

    fn keys_on(&self, tile: IVec2) -> impl Iterator<Item = u64> {
        self.covers.on(tile + self.window.origin)
    }

    fn cover(&mut self, area: Area, key: u64, is_covered: bool) {
        for tile in area.tiles() {
            self.covers.set(tile + self.window.origin, key, is_covered);
            let flag = if self.keys_on(tile).next().is_some() { Packed::COVERED } else { 0 };
            if let Some(index) = self.index(tile) {
                self.own[index].0 = self.own[index].0 & !Packed::COVERED | flag;
            }
        }
    }

    #[inline]
    fn index(&self, tile: IVec2) -> Option<usize> {
        self.ring.slot(tile).filter(|&index| self.own[index] != Packed::UNLOADED)
    }
}
