//! What each kind of tile costs and looks like, and the tilemap that holds them.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;

use crate::county::County;

/// A tile's side in pixels.
pub const SIDE: f32 = 12.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tile {
    Grass,
    Wall,
    Meadow,
    Flowers,
    Road,
    Mud,
    Water,
    Tree,
    AutumnTree,
    Crops,
    Paving,
    Well,
    Window,
    Door,
    /// Three colours, each a ridge row and a slope row, each left, middle and right.
    Roof(u8),
}

impl Tile {
    /// Its place in `assets/tiles.png`, and what it is to Throng.
    pub fn components(self) -> (TileTextureIndex, Terrain) {
        let (picture, terrain) = match self {
            Self::Grass => (0, Terrain::OPEN),
            Self::Wall => (1, Terrain::WALL),
            Self::Meadow => (2, Terrain::OPEN),
            Self::Flowers => (3, Terrain::OPEN),
            Self::Road => (4, Terrain::cost(0.8)),
            Self::Mud => (5, Terrain::cost(3.0)),
            Self::Water => (6, Terrain::WALL),
            Self::Tree => (7, Terrain::WALL),
            Self::AutumnTree => (8, Terrain::WALL),
            Self::Crops => (9, Terrain::preference(4.0)),
            Self::Paving => (10, Terrain::cost(0.8)),
            Self::Well => (11, Terrain::WALL),
            Self::Window => (12, Terrain::WALL),
            Self::Door => (13, Terrain::WALL),
            Self::Roof(part) => (14 + part, Terrain::WALL),
        };
        (TileTextureIndex(picture.into()), terrain)
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_tilemap);
}

fn spawn_tilemap(county: Res<County>, assets: Option<Res<AssetServer>>, mut commands: Commands) {
    let size = TilemapSize::from(county.size().as_uvec2());
    let map = commands.spawn(NavMap::default()).id();
    let mut storage = TileStorage::empty(size);
    for (position, tile) in county.tiles() {
        let position = TilePos::from(position.as_uvec2());
        let bundle = TileBundle { position, tilemap_id: TilemapId(map), ..default() };
        storage.set(&position, commands.spawn(bundle).insert(tile.components()).id());
    }
    commands.entity(map).insert(TilemapBundle {
        size,
        storage,
        texture: TilemapTexture::Single(
            assets.map(|assets| assets.load("tiles.png")).unwrap_or_default(),
        ),
        tile_size: TilemapTileSize::new(SIDE, SIDE),
        grid_size: TilemapGridSize::new(SIDE, SIDE),
        anchor: TilemapAnchor::BottomLeft,
        ..default()
    });
}

pub fn centre(tile: IVec2) -> Vec2 {
    (tile.as_vec2() + 0.5) * SIDE
}
