//! A world of chunks, whose tiles are one unit across and numbered as the world is measured.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::*;

use crate::game::*;

pub const SIDE: i32 = 32;

/// The textures that [`table`] knows, as letters of a drawing.
const LETTERS: &str = ".#3";

pub fn table() -> TerrainTable {
    TerrainTable::new([(1, Terrain::WALL), (2, Terrain::cost(3.0))])
}

/// Pillars and puddles, with open lanes along every fourth row and column.
pub fn land(tile: IVec2) -> char {
    match (tile.rem_euclid(IVec2::splat(4)).to_array(), (tile.x / 4 + tile.y / 4).rem_euclid(3)) {
        ([2, 2], 0 | 1) => '#',
        ([2, 2 | 3], _) => '3',
        _ => '.',
    }
}

pub fn terrain_of(letter: char) -> throng::Terrain {
    tiles(&letter.to_string()).next().unwrap().2.into()
}

pub fn texture_of(letter: char) -> TileTextureIndex {
    TileTextureIndex(LETTERS.find(letter).unwrap() as u32)
}

pub fn tiles_of(chunk: IVec2) -> impl Iterator<Item = IVec2> {
    block(chunk * SIDE, IVec2::splat(SIDE)).map(|it| it.floor().as_ivec2())
}

pub fn middle(tile: IVec2) -> Vec2 {
    tile.as_vec2() + 0.5
}

pub fn shape(size: UVec2, pitch: f32) -> impl Bundle {
    let sizes = (TilemapGridSize::new(pitch, pitch), TilemapTileSize::new(pitch, pitch));
    (TilemapSize::from(size), sizes, TilemapType::Square, TilemapAnchor::BottomLeft)
}

impl Game {
    pub fn of_chunks() -> Self {
        let mut game = Self::without_map(default());
        game.map = game.spawn(NavMap::default());
        game
    }

    pub fn nav(&self) -> &NavMap {
        self.get(self.map)
    }

    /// Spawns a tilemap with a table under the map. A space leaves out a tile.
    pub fn layer(&mut self, chunk: IVec2, letter: impl Fn(IVec2) -> char) -> Entity {
        let (map, place) = (ChildOf(self.map), at((chunk * SIDE).as_vec2()));
        let tilemap = self.spawn((shape(UVec2::splat(SIDE as u32), 1.0), table(), map, place));
        for tile in tiles_of(chunk).filter(|&it| letter(it) != ' ') {
            let position = TilePos::from((tile - chunk * SIDE).as_uvec2());
            self.spawn((position, TilemapId(tilemap), texture_of(letter(tile)), ChildOf(tilemap)));
        }
        tilemap
    }

    pub fn chunk(&mut self, x: i32, y: i32) -> Entity {
        self.layer(ivec2(x, y), land)
    }

    /// Runs until every tilemap has been read, and returns how many frames that took.
    pub fn finish_loading(&mut self) -> usize {
        let is_done = |_: &usize| {
            self.update();
            !self.nav().is_loading()
        };
        (1..5000).find(is_done).expect("it never finished")
    }

    #[track_caller]
    pub fn assert_has_land(&self, x: i32, y: i32) {
        for tile in tiles_of(ivec2(x, y)) {
            assert_eq!(self.grid().get(tile), Some(terrain_of(land(tile))), "at {tile}");
        }
    }
}
