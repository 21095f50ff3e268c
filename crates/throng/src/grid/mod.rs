//! The map: its tiles, how they join, and the data derived from them.

mod cells;
mod journal;
mod layout;
mod line;
mod queries;
mod regions;
mod rings;
mod step;
mod terrain;
mod topology;
mod view;

use glam::{IVec2, UVec2};

pub(crate) use self::cells::{Cell, Cells};
pub(crate) use self::journal::Journal;
pub use self::journal::Revision;
pub use self::layout::Layout;
pub(crate) use self::line::{Line, Span, nearest_on_segment};
pub use self::regions::Reach;
pub(crate) use self::regions::Regions;
pub(crate) use self::rings::Rings;
pub(crate) use self::step::{Step, Steps, TileId};
pub use self::terrain::Terrain;
pub(crate) use self::terrain::{Ground, PLAIN, Rate};
pub use self::topology::Topology;
pub(crate) use self::topology::{Cost, in_tiles};
pub(crate) use self::view::View;
use crate::{GridError, Work};

/// A map of open, costly and solid tiles. Everything outside it is solid.
///
/// It can be edited at any time, even while a search of it is paused.
#[derive(Clone, Debug)]
pub struct Grid {
    /// What the game put on each tile. Only views read it.
    tiles: Vec<Ground>,
    view: View,
}

impl Grid {
    /// The most tiles along either side.
    pub const MAX_SIDE: u32 = 4096;

    /// A map of open tiles.
    pub fn new(width: u32, height: u32, topology: Topology) -> Result<Self, GridError> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(GridError::InvalidSize(width, height));
        }
        Ok(Self {
            tiles: vec![Ground::OPEN; (width * height) as usize],
            view: View::open(UVec2::new(width, height).as_ivec2(), topology),
        })
    }

    /// The width and height in tiles.
    pub fn size(&self) -> UVec2 {
        self.view.cells.size().as_uvec2()
    }

    /// How the tiles join.
    pub fn topology(&self) -> Topology {
        self.view.topology
    }

    /// A tile's terrain, or `None` outside the map.
    pub fn get(&self, tile: IVec2) -> Option<Terrain> {
        self.view.cells.index(tile).map(|index| self.tiles[index].into())
    }

    /// Whether a tile is on the map and not solid.
    pub fn is_open(&self, tile: IVec2) -> bool {
        self.view.is_open(tile)
    }

    /// Changes a tile's terrain. On an error, nothing changes.
    pub fn set(&mut self, tile: IVec2, terrain: impl Into<Terrain>) -> Result<(), GridError> {
        let ground = Ground::try_from(terrain.into())?;
        let index = self.view.cells.index(tile).ok_or(GridError::Outside(tile))?;
        if std::mem::replace(&mut self.tiles[index], ground) != ground {
            self.view.set(tile, ground);
        }
        Ok(())
    }

    /// A mark that changes with every edit.
    pub fn revision(&self) -> Revision {
        self.view.journal.edits()
    }

    /// A mark that changes whenever a tile becomes solid, which is what can block a route.
    pub fn wall_revision(&self) -> Revision {
        self.view.journal.closings()
    }

    /// Whether the regions are behind the tiles.
    pub fn needs_upkeep(&self) -> bool {
        !self.view.regions.is_exact()
    }

    /// Brings the regions up to date, as far as `work` allows.
    ///
    /// Routes are right without it. With it, hopeless requests fail at once and
    /// [`can_reach`](Self::can_reach) knows the answer.
    pub fn upkeep(&mut self, work: &mut Work) {
        self.view.upkeep(work);
    }

    pub(crate) fn view(&self) -> &View {
        &self.view
    }
}
