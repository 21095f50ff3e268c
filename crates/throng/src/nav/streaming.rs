//! Loading and unloading ground, and moving a grid's window to hold what is loaded.

use glam::{IVec2, UVec2};

use super::grid::Grid;
use crate::collections::Window;
use crate::error::GridError;
use crate::geometry::{Area, Layout, TileId};
use crate::map::{Packed, Terrain, numbered};

/// Arrays with room for no more tiles than this are never made smaller.
const ALWAYS_KEPT: i32 = 1 << 20;

impl Grid {
    /// Loads or overwrites each tile of a rectangle for which `terrain` gives any, and leaves the
    /// others as they are. On an error, nothing changes.
    ///
    /// It takes time in proportion to the rectangle, so a large one can be loaded a few rows at a
    /// time. With the rectangle, what is loaded must span at most [`MAX_SIDE`](Self::MAX_SIDE) tiles.
    /// This may move the [`origin`](Self::origin).
    ///
    /// ```
    /// use throng::{Grid, RouteRequest, Pathfinder, Terrain, Topology, glam::{ivec2, uvec2}};
    ///
    /// let mut grid = Grid::empty(Topology::FOUR_WAY);
    /// for chunk in [-1, 0] {
    ///     grid.load(ivec2(64 * chunk, 900_000), uvec2(64, 64), |_| Some(Terrain::OPEN))?;
    /// }
    /// let request = RouteRequest::between_tiles(ivec2(-50, 900_001), ivec2(50, 900_001));
    /// assert_eq!(Pathfinder::default().find(&grid, request)?.cost(), 100.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(
        &mut self,
        min: IVec2,
        size: UVec2,
        mut terrain: impl FnMut(IVec2) -> Option<Terrain>,
    ) -> Result<(), GridError> {
        if size.min_element() == 0 {
            return Ok(());
        }
        let area = self.checked(min, size)?;
        let (mut terrains, mut given) = (Vec::with_capacity(area.count() as usize), Area::EMPTY);
        for tile in area.tiles() {
            let terrain = terrain(tile).inspect(|_| given = given.joined(Area::of(tile)));
            terrains.push(terrain.map_or(Ok(Packed::UNLOADED), Packed::try_from)?);
        }
        if !given.is_empty() {
            let terrains = area.tiles().zip(terrains).filter(|&(tile, _)| given.contains(tile));
            self.write(given, &mut terrains.map(|(_, terrain)| terrain));
        }
        Ok(())
    }

    /// Unloads each loaded tile of a rectangle for which `is_gone` is true.
    ///
    /// Nothing passes ground that is not loaded, but it is off the map rather than a wall. Its own
    /// terrain is forgotten. Footprints and links stay, and count again when it comes back.
    pub fn unload(&mut self, min: IVec2, size: UVec2, mut is_gone: impl FnMut(IVec2) -> bool) {
        let origin = self.origin();
        let area = Area::of_rectangle(min, size).moved(-origin).within(self.bounds());
        if area.is_empty() {
            return;
        }
        let (links, mut gone) =
            (self.links.ending_in(area.moved(origin), &self.tiles), Area::EMPTY);
        let before = self.tiles.count;
        for cell in area.tiles() {
            if self.tiles.is_loaded(cell) && is_gone(cell + origin) {
                self.tiles.unload(cell);
                gone = gone.joined(Area::of(cell));
            }
        }
        if gone.is_empty() {
            return;
        }
        for (key, (link, was_awake)) in links {
            if was_awake && !link.is_awake(&self.tiles) {
                self.views.whole_mut().for_each(|view| view.remove_link(key, &link));
            }
        }
        self.has_unloaded = true;
        let is_whole = u64::from(before - self.tiles.count) == gone.count();
        self.reload(gone, if is_whole { gone.grown(-1, -1) } else { Area::EMPTY });

        let bounds = self.tiles.bounds_without(gone);
        let (capacity, enough) =
            (self.tiles.window.capacity, roomy(bounds.size()).max(self.reserved));
        let is_wasteful =
            capacity.element_product() > ALWAYS_KEPT.max(4 * enough.element_product());
        let capacity = if is_wasteful { enough.min(capacity) } else { capacity };
        self.move_window(Window { bounds, capacity, origin });
    }

    /// Makes room for a loaded box of this size, wherever it goes.
    ///
    /// A grid that outgrows its room copies its tiles and starts its tables again. It then takes a
    /// quarter more than it needs, so that this is rare.
    pub fn reserve(&mut self, size: UVec2) {
        self.reserved = size.min(UVec2::splat(Self::MAX_SIDE)).as_ivec2();
        let window = self.tiles.window;
        self.move_window(Window { capacity: window.capacity.max(self.reserved), ..window });
    }

    /// Whether a tile is on the map.
    #[inline]
    pub fn is_loaded(&self, tile: IVec2) -> bool {
        self.tiles.is_loaded(self.cell_of(tile))
    }

    /// The default for [`Environment::has_ground`](crate::Environment::has_ground).
    #[doc(hidden)]
    pub fn has_ground(&self, tile: IVec2) -> bool {
        !self.has_unloaded || self.is_loaded(tile)
    }

    /// A count that rises whenever ground is loaded or unloaded.
    pub(crate) fn loads(&self) -> u64 {
        self.loads
    }

    /// The layout of a world in which tile (0, 0) stays where it is.
    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// A rectangle that is not empty, unless loading all of it would pass a limit.
    fn checked(&self, min: IVec2, size: UVec2) -> Result<Area, GridError> {
        if size.max_element() > Self::MAX_SIDE {
            return Err(GridError::InvalidSize(size.x, size.y));
        }
        let area = Area { min: numbered(min)?, max: numbered(min + size.as_ivec2() - 1)? };
        match self.bounds().moved(self.origin()).joined(area).size().as_uvec2() {
            span if span.max_element() > Self::MAX_SIDE => {
                Err(GridError::InvalidSize(span.x, span.y))
            }
            _ => Ok(area),
        }
    }

    fn write(&mut self, area: Area, terrains: &mut dyn Iterator<Item = Packed>) {
        let Window { bounds, mut capacity, mut origin } = self.tiles.window;
        let all = bounds.moved(origin).joined(area);
        if !TileId::RANGE.holds(all.moved(-origin)) {
            origin =
                if TileId::RANGE.holds(all) { IVec2::ZERO } else { (all.min + all.max) >> 1 & -64 };
        }
        if all.size().cmpgt(capacity).any() {
            // A map that comes in one piece may never have another.
            let wanted = if capacity == IVec2::ZERO { all.size() } else { roomy(all.size()) };
            capacity = IVec2::select(all.size().cmpgt(capacity), wanted, capacity);
        }
        self.move_window(Window { bounds: all.moved(-origin), capacity, origin });

        let links = self.links.ending_in(area, &self.tiles);
        self.tiles.load(area.moved(-origin), terrains);
        self.reload(area.moved(-origin), Area::EMPTY);
        for (key, (link, was_awake)) in links {
            if !was_awake && link.is_awake(&self.tiles) {
                self.views.whole_mut().for_each(|view| view.add_link(key, &link));
            }
        }
    }

    fn reload(&mut self, changed: Area, gone: Area) {
        (self.edits, self.loads) = (self.edits + 1, self.loads + 1);
        self.views.edit(|view| view.reload(&self.tiles, changed, gone));
    }

    pub(super) fn move_window(&mut self, window: Window) {
        let old = self.tiles.window;
        if window == old {
            return;
        }
        if (window.capacity, window.origin) != (old.capacity, old.origin) {
            self.views.unfilled.clear();
        }
        self.tiles.follow(window);
        self.views.edit(|view| view.follow(window));
        if window.origin != old.origin {
            self.layout = self.lay_out(Layout::IDENTITY.counted_from(self.origin_offset()));
        }
        if window.capacity != old.capacity {
            self.share_table_memory();
        }
    }
}

/// The capacity for a box that may grow.
fn roomy(size: IVec2) -> IVec2 {
    (size + (size / 4).max(size.min(IVec2::splat(64)))).min(IVec2::splat(Grid::MAX_SIDE as i32))
}
