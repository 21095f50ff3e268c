//! Generates one ward of the village: rings of wall with gates, roads, houses, and the country round it.

use bevy::prelude::*;
use rand::prelude::*;

use crate::tiles::Tile;

pub const SIZE: IVec2 = ivec2(108, 68);
const MIDDLE: IVec2 = ivec2(SIZE.x / 2, SIZE.y / 2);

/// A rectangle round the middle, with its corners cut off by diagonals.
#[derive(Clone, Copy)]
struct Ring {
    half: IVec2,
    corner: i32,
}

impl Ring {
    /// Zero on the wall, and negative inside it.
    fn distance(self, tile: IVec2) -> i32 {
        let out = (tile - MIDDLE).abs() - self.half;
        out.max_element().max(out.element_sum() + self.corner)
    }
}

pub struct Village {
    tiles: Vec<Tile>,
    /// Doorsteps and fields: where errands lead.
    pub errands: Vec<IVec2>,
}

fn area(low: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| low + ivec2(x, y)))
}

fn any_tile(dice: &mut StdRng) -> IVec2 {
    ivec2(dice.random_range(0..SIZE.x), dice.random_range(0..SIZE.y))
}

impl Village {
    pub fn generate(dice: &mut StdRng) -> Self {
        let mut village =
            Self { tiles: vec![Tile::Grass; SIZE.element_product() as usize], errands: vec![] };
        let outer =
            Ring { half: ivec2(dice.random_range(39..43), 27), corner: dice.random_range(12..18) };
        let middle =
            Ring { half: ivec2(dice.random_range(24..28), 17), corner: dice.random_range(9..15) };
        let inner = Ring { half: ivec2(9, 6), corner: 3 };

        village.paint(|tile| inner.distance(tile) < 0, Tile::Paving);
        village.set(MIDDLE, Tile::Well);
        for ring in [outer, middle, inner] {
            village.paint(|tile| ring.distance(tile) == 0, Tile::Wall);
        }
        for side in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            village.lay_road(side, [inner, middle, outer], dice);
        }
        village.errands.extend([ivec2(-2, 0), ivec2(2, 0)].map(|offset| MIDDLE + offset));
        village.plant_country(outer, dice);
        for _ in 0..2500 {
            let (low, size) =
                (any_tile(dice), ivec2(dice.random_range(3..6), dice.random_range(3..5)));
            if outer.distance(low) < 0 && village.is_grass(low - 1, size + 2) {
                village.build_house(low, size, dice);
            }
        }
        for tile in area(IVec2::ZERO, SIZE) {
            match dice.random_range(0..100) {
                // Lone trees stand clear of everything, so that they shut nobody in.
                0..3 if village.is_grass(tile - 1, IVec2::splat(3)) => {
                    village.set(tile, Tile::Tree)
                }
                3..6 if village.get(tile) == Some(Tile::Grass) => village.set(tile, Tile::Flowers),
                6..50 if village.get(tile) == Some(Tile::Grass) => village.set(tile, Tile::Meadow),
                _ => {}
            }
        }
        village
    }

    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        area(IVec2::ZERO, SIZE).zip(self.tiles.iter().copied())
    }

    /// Runs a road outward through a gate in each ring. It jogs sideways between them, so that no
    /// two gates line up.
    fn lay_road(&mut self, side: IVec2, rings: [Ring; 3], dice: &mut StdRng) {
        let (across, reach) = (side.perp(), |ring: Ring| ring.half.dot(side.abs()));
        let mut at = MIDDLE + side * reach(rings[0]);
        let mut pave_to = |village: &mut Self, to: IVec2| {
            while at != to {
                area(at, IVec2::splat(2)).for_each(|tile| village.set(tile, Tile::Road));
                at += (to - at).signum();
            }
        };
        let mut offset = 0;
        for pair in rings.windows(2) {
            let turn = MIDDLE + side * reach(pair[0]).midpoint(reach(pair[1]));
            pave_to(self, turn + across * offset);
            let straight = pair[1].half.dot(across.abs()) - pair[1].corner - 2;
            offset = dice.random_range(-straight..=straight);
            pave_to(self, turn + across * offset);
        }
        pave_to(self, MIDDLE + side * (MIDDLE.dot(side.abs()) + 2) + across * offset);
    }

    fn plant_country(&mut self, outer: Ring, dice: &mut StdRng) {
        // The map's rim stays open for the villagers to start on.
        let is_country =
            |tile: IVec2| outer.distance(tile) > 2 && tile.min(SIZE - 1 - tile).min_element() > 0;
        for _ in 0..60 {
            let (low, size) =
                (any_tile(dice), ivec2(dice.random_range(5..9), dice.random_range(4..7)));
            if area(low, size).all(is_country) && self.is_grass(low - 1, size + 2) {
                area(low, size).for_each(|tile| self.set(tile, Tile::Crops));
                self.errands.push(low + size / 2);
            }
        }
        for _ in 0..40 {
            let (heart, radius) = (any_tile(dice), dice.random_range(2.0..4.5));
            let has_room = self.is_grass(heart - 4, IVec2::splat(9));
            for tile in area(heart - 6, IVec2::splat(13)) {
                let distance = (tile - heart).as_vec2().length() + dice.random_range(0.0..0.8);
                let is_free = self.is_grass(tile, IVec2::ONE);
                match () {
                    () if has_room && distance < radius - 1.0 => self.set(tile, Tile::Water),
                    () if has_room && distance < radius + 0.8 && is_free => {
                        self.set(tile, Tile::Mud)
                    }
                    () if !has_room
                        && distance < radius + 1.0
                        && is_country(tile)
                        && is_free
                        && dice.random_bool(0.5) =>
                    {
                        self.set(
                            tile,
                            if dice.random_bool(0.8) { Tile::Tree } else { Tile::AutumnTree },
                        );
                    }
                    () => {}
                }
            }
        }
    }

    fn build_house(&mut self, low: IVec2, size: IVec2, dice: &mut StdRng) {
        let (colour, door) =
            (dice.random_range(0..3), low + IVec2::X * dice.random_range(1..size.x - 1));
        for part in area(IVec2::ZERO, size) {
            let column = u8::from(part.x > 0) + u8::from(part.x == size.x - 1);
            let roof = Tile::Roof(6 * colour + 3 * u8::from(part.y < size.y - 1) + column);
            self.set(low + part, if part.y == 0 { Tile::Window } else { roof });
        }
        self.set(door, Tile::Door);
        self.set(door - IVec2::Y, Tile::Road);
        self.errands.push(door - IVec2::Y);
    }

    fn is_grass(&self, low: IVec2, size: IVec2) -> bool {
        area(low, size)
            .all(|tile| matches!(self.get(tile), Some(Tile::Grass | Tile::Meadow | Tile::Flowers)))
    }

    fn paint(&mut self, is_painted: impl Fn(IVec2) -> bool, with: Tile) {
        area(IVec2::ZERO, SIZE)
            .filter(|&tile| is_painted(tile))
            .for_each(|tile| self.set(tile, with));
    }

    fn index(tile: IVec2) -> Option<usize> {
        (tile.cmpge(IVec2::ZERO).all() && tile.cmplt(SIZE).all())
            .then(|| (tile.y * SIZE.x + tile.x) as usize)
    }

    fn get(&self, tile: IVec2) -> Option<Tile> {
        Self::index(tile).map(|index| self.tiles[index])
    }

    fn set(&mut self, tile: IVec2, to: Tile) {
        if let Some(index) = Self::index(tile) {
            self.tiles[index] = to;
        }
    }
}
