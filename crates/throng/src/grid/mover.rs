//! What sets one view apart from another: a profile and a width.
//!
//! A wide agent plans as a square of tiles. Each cell of its view stands for one place of that
//! square, so there the agent is one cell wide like any other, with a radius of what is left over.
//! An even square is centred on a corner, so its *view space* is half a tile from tile space.

use glam::{IVec2, Vec2};

use super::{Area, Profile};
use crate::PathError;

/// The largest radius, in tiles.
pub(crate) const MAX_RADIUS: f32 = 4.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mover {
    pub profile: Profile,
    pub width: i32,
}

impl Mover {
    pub fn new(profile: &Profile, radius: f32) -> Result<Self, PathError> {
        if !(0.0..=MAX_RADIUS).contains(&radius) {
            return Err(PathError::InvalidRadius);
        }
        profile.validate()?;
        // `ceil` is a library call on baseline x86-64.
        let whole = (2.0 * radius) as i32;
        let width = whole + i32::from((whole as f32) < 2.0 * radius);
        Ok(Self { profile: profile.clone(), width: width.max(1) })
    }

    #[inline]
    pub fn is_default(&self) -> bool {
        self.width == 1 && self.profile.is_default()
    }

    /// The tiles under a cell.
    #[inline]
    pub fn square(&self, cell: IVec2) -> Area {
        Area::of(cell).grown((self.width - 1) / 2, self.width / 2)
    }

    /// The cells that stand on any of these tiles.
    #[inline]
    pub fn cells_over(&self, tiles: Area) -> Area {
        tiles.grown(self.width / 2, (self.width - 1) / 2)
    }

    /// What to add to a point of view space, to bring it to tile space.
    #[inline]
    pub fn shift(&self) -> Vec2 {
        Vec2::splat(if self.width % 2 == 0 { 0.5 } else { 0.0 })
    }

    /// How much of any distance from the agent's centre its view has already allowed for.
    #[inline]
    pub fn bulk(&self) -> f32 {
        (self.width - 1) as f32 / 2.0
    }
}

impl Default for Mover {
    fn default() -> Self {
        Self { profile: Profile::default(), width: 1 }
    }
}
