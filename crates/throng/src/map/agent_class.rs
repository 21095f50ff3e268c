//! What sets one view apart from another: a profile and a width.
//!
//! A wide agent plans as a square of tiles. Each cell of its view stands for one place of that
//! square, so there the agent is one cell wide like any other, with a radius of what is left over.
//! An even square is centred on a corner, so its *view space* is half a tile from tile space.
//! Among hexes, the square loses its two sharp corners.

use glam::{IVec2, Vec2};

use super::profile::Profile;
use crate::error::PathError;
use crate::geometry::{Area, Clearance, Topology, hex};

/// The largest radius, in tiles.
pub(crate) const MAX_RADIUS: f32 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct AgentClass {
    pub profile: Profile,
    pub width: i32,
    /// A request knows no grid, so this is right only once the class is put [`on`](Self::on) one.
    pub topology: Topology,
}

/// Equal classes have the same view of any one grid.
impl PartialEq for AgentClass {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.profile == other.profile
    }
}

impl AgentClass {
    pub fn new(profile: &Profile, radius: f32) -> Result<Self, PathError> {
        if !(0.0..=MAX_RADIUS).contains(&radius) {
            return Err(PathError::InvalidRadius);
        }
        profile.validate()?;
        // `ceil` is a library call on baseline x86-64.
        let whole = (2.0 * radius) as i32;
        let width = whole + i32::from((whole as f32) < 2.0 * radius);
        Ok(Self { profile: profile.clone(), width: width.max(1), ..Self::default() })
    }

    #[inline]
    pub fn on(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    #[inline]
    pub fn is_default(&self) -> bool {
        self.width == 1 && self.profile.is_default()
    }

    /// The tiles under a cell.
    #[inline]
    pub fn tiles_under(&self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        let square = Area::of(cell).grown((self.width - 1) / 2, self.width / 2);
        square.tiles().filter(move |&tile| self.is_abreast(cell, Area::of(tile)))
    }

    /// Whether a cell stands on any of these tiles.
    #[inline]
    pub fn stands_on(&self, cell: IVec2, tiles: Area) -> bool {
        !tiles.is_empty() && self.cells_over(tiles).contains(cell) && self.is_abreast(cell, tiles)
    }

    /// The same test, along the third axis that hexes have.
    #[inline]
    fn is_abreast(&self, cell: IVec2, tiles: Area) -> bool {
        !self.topology.is_hex()
            || (tiles.min - cell).element_sum() <= self.width / 2
                && (cell - tiles.max).element_sum() <= (self.width - 1) / 2
    }

    /// The box of the cells that stand on any of these tiles.
    #[inline]
    pub fn cells_over(&self, tiles: Area) -> Area {
        tiles.grown(self.width / 2, (self.width - 1) / 2)
    }

    /// What to add to a point of view space, to bring it to tile space.
    #[inline]
    pub fn shift(&self) -> Vec2 {
        match self.width % 2 {
            0 if self.topology.is_hex() => Vec2::new(0.5, hex::EDGE as f32 / 2.0),
            0 => Vec2::splat(0.5),
            _ => Vec2::ZERO,
        }
    }

    /// The centre of a cell, in tile space.
    #[inline]
    pub fn centre(&self, cell: IVec2) -> Vec2 {
        self.topology.centre(cell) + self.shift()
    }

    /// The cell that a point of tile space is in, open or not.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        self.topology.tile_at(point - self.shift())
    }

    /// How far an agent of this radius keeps from the walls of its view.
    #[inline]
    pub fn clearance(&self, radius: f32) -> Clearance {
        // Any more, and a route could not pass between two walls that are one hex apart.
        const MOST_AMONG_HEXES: f32 = 0.245;
        let left = radius - self.bulk();
        Clearance::new(if self.topology.is_hex() { left.min(MOST_AMONG_HEXES) } else { left })
    }

    /// How much of any distance from the agent's centre its view has already allowed for.
    #[inline]
    pub fn bulk(&self) -> f32 {
        (self.width - 1) as f32 / 2.0
    }
}

impl Default for AgentClass {
    fn default() -> Self {
        Self { profile: Profile::default(), width: 1, topology: Topology::default() }
    }
}
