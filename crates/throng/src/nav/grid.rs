//! A map and its views, kept in step through every edit.

use glam::{DVec2, IVec2, UVec2, Vec2};

use super::cell_graph::CellGraph;
use super::links::Links;
use super::view::View;
use super::views::{MAX_VIEWS, Views};
use crate::collections::Window;
use crate::error::GridError;
use crate::geometry::{Area, Layout, Step, Topology};
use crate::map::{Footprint, Link, MAX_TILE, Profile, Revision, Side, Terrain, Tiles, numbered};

/// A map of tiles, with footprints laid over them, and sides and links between them. Outside it is solid.
///
/// It can be edited at any time, even while a search of it is paused. An edit takes time in
/// proportion to the tiles that it changes. Questions are answered for the default agent, unless
/// they are put to the [view for](Self::view_for) another.
///
/// Tile numbers are permanent, and may be negative. Ground can be [loaded](Self::load) and
/// [unloaded](Self::unload) in pieces.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(super) tiles: Tiles,
    pub(super) links: Links,
    pub(super) views: Views,
    pub(super) edits: u64,
    /// How many times ground has been loaded or unloaded, and whether it was ever the latter.
    pub(super) loads: u64,
    pub(super) has_unloaded: bool,
    /// The least capacity, which the game has asked for.
    pub(super) reserved: IVec2,
    /// Takes tile space to the space in which tile (0, 0) is at the origin.
    pub(super) layout: Layout,
    pub(super) floor_rows: Option<std::ops::Range<i32>>,
    pub(super) table_limit: usize,
    /// What the simulation's tables leave of that.
    pub(super) spare_table_bytes: usize,
    /// Whether a simulation has taken over the upkeep.
    pub(super) is_simulated: bool,
}

impl Grid {
    /// The most tiles along either side of what is loaded.
    pub const MAX_SIDE: u32 = 4096;
    /// The furthest that a tile's number can be from zero, on either axis.
    pub const MAX_TILE: i32 = MAX_TILE;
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
        Ok(Self::open(Window::of_size(UVec2::new(width, height).as_ivec2()), topology))
    }

    /// A map with nothing loaded.
    pub fn empty(topology: Topology) -> Self {
        Self::open(Window { bounds: Area::EMPTY, ..Window::of_size(IVec2::ZERO) }, topology)
    }

    fn open(window: Window, topology: Topology) -> Self {
        let mut grid = Self {
            tiles: Tiles::open(window),
            links: Links::default(),
            views: Views::new(View::new(CellGraph::open(window, topology))),
            edits: 0,
            loads: 0,
            has_unloaded: false,
            reserved: IVec2::ZERO,
            layout: Layout::IDENTITY,
            floor_rows: None,
            table_limit: Self::DEFAULT_TABLE_LIMIT,
            spare_table_bytes: 0,
            is_simulated: false,
        };
        grid.share_table_memory();
        grid
    }

    /// The width and height in tiles of the box that holds all that is loaded.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.bounds().size().as_uvec2()
    }

    /// The lowest tile of that box, or the [`origin`](Self::origin) if nothing is loaded.
    pub fn min_tile(&self) -> IVec2 {
        self.origin() + if self.bounds().is_empty() { IVec2::ZERO } else { self.bounds().min }
    }

    /// The tile that tile space is counted from, so that its points stay precise.
    ///
    /// It is zero until [`load`](Self::load) is given a tile outside -4096..4096, and changes only there.
    #[inline]
    pub fn origin(&self) -> IVec2 {
        self.tiles.window.origin
    }

    /// What to add to a point of tile space, to count it from tile (0, 0).
    pub fn origin_offset(&self) -> DVec2 {
        self.topology().span(self.origin())
    }

    /// The centre of a tile, in tile space.
    pub fn centre(&self, tile: IVec2) -> Vec2 {
        self.topology().centre(self.cell_of(tile))
    }

    /// The tile that holds a point of tile space. It may be off the map.
    pub fn tile_at(&self, point: Vec2) -> IVec2 {
        self.topology().tile_at(point) + self.origin()
    }

    /// A tile's number, counted from the origin as all others inside the crate are.
    #[inline]
    pub(crate) fn cell_of(&self, tile: IVec2) -> IVec2 {
        tile.wrapping_sub(self.origin())
    }

    /// The box of what is loaded, counted from the origin.
    #[inline]
    pub(crate) fn bounds(&self) -> Area {
        self.tiles.window.bounds
    }

    /// Whether a point is in the box of tile space that holds every loaded tile.
    pub(crate) fn surrounds(&self, point: Vec2) -> bool {
        let Area { min, max } = self.bounds();
        let [first, last, half] = [min, max, IVec2::ZERO].map(|it| self.topology().centre(it));
        (point.cmpge(first - half) & point.cmple(last + half)).all()
    }

    /// How the tiles join.
    #[inline]
    pub fn topology(&self) -> Topology {
        self.view().topology
    }

    /// A tile's own terrain, whatever lies over it, or `None` if it is not loaded.
    pub fn get(&self, tile: IVec2) -> Option<Terrain> {
        self.tiles.get(self.cell_of(tile))
    }

    /// Whether a tile is on the map, and has no wall of any sort.
    pub fn is_open(&self, tile: IVec2) -> bool {
        self.view().is_open(self.cell_of(tile))
    }

    /// Changes a loaded tile's terrain. On an error, nothing changes.
    pub fn set(&mut self, tile: IVec2, terrain: impl Into<Terrain>) -> Result<(), GridError> {
        let cell = self.cell_of(tile);
        if self.tiles.set(cell, terrain.into())? {
            self.refresh(Area::of(cell));
        }
        Ok(())
    }

    /// The footprint that has this key.
    pub fn footprint(&self, key: u64) -> Option<Footprint> {
        self.tiles.footprint(key)
    }

    /// The key of the footprint that makes a tile what it is to a profile, if one does.
    pub(crate) fn footprint_on(&self, tile: IVec2, profile: &Profile) -> Option<u64> {
        self.tiles.top(self.cell_of(tile), profile).1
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
            self.refresh(self.tiles.under(old));
        }
    }

    /// What has been set on the side between two tiles.
    pub fn side(&self, a: IVec2, b: IVec2) -> Option<Side> {
        self.tiles.sides.get([a, b])
    }

    /// Every side that has been set.
    pub fn sides(&self) -> impl Iterator<Item = Side> {
        self.tiles.sides.all()
    }

    /// Sets a side, in place of whatever was between its two tiles. On an error, nothing changes.
    ///
    /// The tiles need not be loaded, and the side stays if they are unloaded.
    pub fn set_side(&mut self, side: Side) -> Result<(), GridError> {
        let [a, b] = side.tiles();
        side.terrain().validate()?;
        let step = Step::between(numbered(a)?, numbered(b)?);
        step.filter(|&it| self.topology().sides().contains(it))
            .ok_or(GridError::InvalidSide(a, b))?;
        self.put_side([a, b], Some(side));
        Ok(())
    }

    /// Removes whatever is on the side between two tiles.
    pub fn remove_side(&mut self, a: IVec2, b: IVec2) {
        self.put_side([a, b], None);
    }

    fn put_side(&mut self, tiles: [IVec2; 2], side: Option<Side>) {
        if self.tiles.sides.get(tiles) != side {
            self.tiles.sides.put(tiles, side);
            self.edits += 1;
            let cells = tiles.map(|tile| self.cell_of(tile));
            self.views.edit(|view| view.refresh_side(&self.tiles, cells));
        }
    }

    /// Every link, with its key.
    pub fn links(&self) -> impl Iterator<Item = (u64, Link)> {
        self.links.all()
    }

    /// Adds a link, in place of any with the same key. On an error, nothing changes.
    ///
    /// Both ends must be loaded. If either is unloaded later, the link waits for it to come back.
    pub fn set_link(&mut self, key: u64, link: Link) -> Result<(), GridError> {
        link.validate(|end| self.is_loaded(end))?;
        self.put_link(key, link)
    }

    pub(super) fn put_link(&mut self, key: u64, link: Link) -> Result<(), GridError> {
        let is_full = |end| self.links.ways_at(end, key, link) > Self::MAX_WAYS_AT_TILE;
        if link.ends().into_iter().any(is_full) {
            return Err(GridError::TooManyLinks);
        }
        match self.links.get(key) {
            Some(old) if old == link => return Ok(()),
            None if self.links.len() == Self::MAX_LINKS => return Err(GridError::TooManyLinks),
            _ => self.remove_link(key),
        }
        self.links.insert(key, link);
        if link.is_awake(&self.tiles) {
            self.views.whole_mut().for_each(|view| view.add_link(key, &link));
        }
        self.edits += 1;
        Ok(())
    }

    /// Removes a link, if there is one with this key.
    pub fn remove_link(&mut self, key: u64) {
        if let Some(link) = self.links.remove(key) {
            if link.is_awake(&self.tiles) {
                self.views.whole_mut().for_each(|view| view.remove_link(key, &link));
            }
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
