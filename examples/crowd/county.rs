//! Sets walled wards side by side, until there is room for everyone.

use bevy::prelude::*;
use rand::prelude::*;

use crate::tiles::Tile;
use crate::village::{SIZE, Village};

const VILLAGERS_PER_WARD: u32 = 400;

/// One errand in so many leads to the next ward.
const ERRANDS_PER_VISIT: u32 = 8;

#[derive(Resource)]
pub struct County {
    /// Row by row, in a square.
    wards: Vec<Village>,
    across: i32,
}

impl County {
    pub fn generate(villagers: u32, dice: &mut StdRng) -> Self {
        let across = (villagers.div_ceil(VILLAGERS_PER_WARD) as f32).sqrt().ceil() as i32;
        Self { wards: (0..across * across).map(|_| Village::generate(dice)).collect(), across }
    }

    pub fn size(&self) -> IVec2 {
        SIZE * self.across
    }

    /// The first tile of a ward. The numbers go round.
    pub fn ward_of(&self, number: u32) -> IVec2 {
        let number = number as i32;
        ivec2(number, number / self.across) % self.across * SIZE
    }

    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        (0..).zip(&self.wards).flat_map(|(number, ward)| {
            let first = self.ward_of(number);
            ward.tiles().map(move |(position, tile)| (first + position, tile))
        })
    }

    pub fn errand_near(&self, point: Vec2, dice: &mut StdRng) -> Option<IVec2> {
        let mut ward = point.as_ivec2() / SIZE;
        if dice.random_ratio(1, ERRANDS_PER_VISIT) {
            ward += *[IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].choose(dice)?;
        }
        let ward = ward.clamp(IVec2::ZERO, IVec2::splat(self.across - 1));
        Some(
            ward * SIZE
                + self.wards[(ward.y * self.across + ward.x) as usize].errands.choose(dice)?,
        )
    }
}
