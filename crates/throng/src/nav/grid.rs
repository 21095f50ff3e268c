//! A map and its views, kept in step through every edit.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, Vec2};

use super::cell_graph::CellGraph;
use super::view::View;
use super::views::{MAX_VIEWS, Views};
use crate::error::GridError;
use crate::geometry::{Area, TileId, Topology};
use crate::map::{Footprint, Link, Profile, Revision, Terrain, Tiles};

/// A map of tiles, with footprints laid over them and links between them. Outside it is solid.
///
/// It can be edited at any time, even while a search of it is paused. An edit takes time in
/// proportion to the tiles that it changes. Questions are answered for the default agent, unless
/// they are put to the [view for](Self::view_for) another.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(super) tiles: Tiles,
    pub(super) links: BTreeMap<u64, Link>,
    pub(super) views: Views,
    edits: u64,
    pub(super) table_limit: usize,
    /// What the simulation's tables leave of that.
    pub(super) spare_table_bytes: usize,
    /// Whether a simulation has taken over the upkeep.
    pub(super) is_simulated: bool,
}

impl Grid {
    /// The most tiles along either side.
    pub const MAX_SIDE: u32 = 4096;
    /// The most links.
    pub const MAX_LINKS: usize = 4096;
    /// The most ways into and out of one tile by links. A two-way link counts twice.
    pub const MAX_WAYS_AT_TILE: usize = 256;
    /// The most pairs of a [`Profile`] and a width that agents can use at once. Queries have no limit.
    pub const MAX_VIEWS: usize = MAX_VIEWS;

    /// The bytes that tables may take, unless [`set_table_limit`](Self::set_table_limit) is called.
    #[doc(hidden)]
    pub const DEFAULT_TABLE_LIMIT: usize = 256_000_000;

    /// A map of open tiles.
    pub fn new(width: u32, height: u32, topology: Topology) -> Result<Self, GridError> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(GridError::InvalidSize(width, height));
        }
        let size = UVec2::new(width, height).as_ivec2();
        let mut grid = Self {
            tiles: Tiles::open(size),
            links: BTreeMap::new(),
            views: Views::new(View::new(CellGraph::open(size, topology))),
            edits: 0,
            table_limit: Self::DEFAULT_TABLE_LIMIT,
            spare_table_bytes: 0,
            is_simulated: false,
        };
        grid.share_table_memory();
        Ok(grid)
    }

    /// The width and height in tiles.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.view().cells.size().as_uvec2()
    }

    /// The far corner of the box in tile space that holds every tile. The near one is the origin.
    pub(crate) fn extent(&self) -> Vec2 {
        self.topology().centre(self.size().as_ivec2() - 1) + self.topology().centre(IVec2::ZERO)
    }

    /// How the tiles join.
    #[inline]
    pub fn topology(&self) -> Topology {
        self.view().topology
    }

    /// A tile's own terrain, whatever lies over it, or `None` outside the map.
    pub fn get(&self, tile: IVec2) -> Option<Terrain> {
        self.tiles.get(tile)
    }

    /// Whether a tile is on the map, and has no wall of any sort.
    pub fn is_open(&self, tile: IVec2) -> bool {
        self.view().is_open(tile)
    }

    /// Changes a tile's terrain. On an error, nothing changes.
    pub fn set(&mut self, tile: IVec2, terrain: impl Into<Terrain>) -> Result<(), GridError> {
        if self.tiles.set(tile, terrain.into())? {
            self.refresh(Area::of(tile));
        }
        Ok(())
    }

    /// The footprint that has this key.
    pub fn footprint(&self, key: u64) -> Option<Footprint> {
        self.tiles.footprint(key)
    }

    /// The key of the footprint that makes a tile what it is to a profile, if one does.
    pub(crate) fn footprint_on(&self, tile: IVec2, profile: &Profile) -> Option<u64> {
        self.tiles.top(tile, profile).1
    }

    /// Every footprint, with its key.
    pub fn footprints(&self) -> impl Iterator<Item = (u64, Footprint)> {
        self.tiles.footprints()
    }

    /// Lays a footprint, in place of any with the same key. On an error, nothing changes.
    ///
    /// Orders name footprints and [objects](crate::Objects::object) alike, so give them different keys.
    pub fn set_footprint(&mut self, key: u64, footprint: Footprint) -> Result<(), GridError> {
        let terrain = footprint.packed()?;
        if self.footprint(key) != Some(footprint) {
            self.edits += 1;
            self.tiles.lay(key, footprint, terrain).for_each(|changed| self.refresh(changed));
        }
        Ok(())
    }

    /// Lifts a footprint, if there is one with this key.
    pub fn remove_footprint(&mut self, key: u64) {
        if let Some(old) = self.tiles.lift(key) {
            self.refresh(old.area());
        }
    }

    /// Every link, with its key.
    pub fn links(&self) -> impl Iterator<Item = (u64, Link)> {
        self.links.iter().map(|(&key, &link)| (key, link))
    }

    /// Adds a link, in place of any with the same key. On an error, nothing changes.
    pub fn set_link(&mut self, key: u64, link: Link) -> Result<(), GridError> {
        link.validate(self.tiles.bounds)?;
        let is_full = |end| {
            let [old, new] = [self.links.get(&key), Some(&link)].map(|link| {
                link.into_iter().flat_map(Link::ways).flatten().filter(|&at| at == end).count()
            });
            self.view().hops.count_at(TileId::new(end)) + new > Self::MAX_WAYS_AT_TILE + old
        };
        if link.ways().flatten().any(is_full) {
            return Err(GridError::TooManyLinks);
        }
        match self.links.get(&key) {
            Some(old) if *old == link => return Ok(()),
            None if self.links.len() == Self::MAX_LINKS => return Err(GridError::TooManyLinks),
            _ => self.remove_link(key),
        }
        self.links.insert(key, link);
        self.views.whole_mut().for_each(|view| view.add_link(key, &link));
        self.edits += 1;
        Ok(())
    }

    /// Removes a link, if there is one with this key.
    pub fn remove_link(&mut self, key: u64) {
        if let Some(link) = self.links.remove(&key) {
            self.views.whole_mut().for_each(|view| view.remove_link(key, &link));
            self.edits += 1;
        }
    }

    /// A mark that changes with every edit.
    #[inline]
    pub fn revision(&self) -> Revision {
        self.view().edit_log.edits().with_count(self.edits)
    }

    fn refresh(&mut self, changed: Area) {
        self.edits += 1;
        self.views.edit(|view| view.refresh(&self.tiles, changed));
    }
}
