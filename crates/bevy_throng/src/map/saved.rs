//! The form in which a [`NavMap`] is saved. A later one is added as a new variant.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throng::{Grid, Topology};

use super::nav_map::{NavMap, Source};
#[cfg(feature = "tilemap_chunk")]
use super::tilemap::Settings;

#[derive(Serialize, Deserialize)]
#[serde(rename = "NavMap")]
enum Saved {
    GridV1 {
        grid: Box<Grid>,
        tile_size: Vec2,
    },
    TilemapV1 {
        topology: Topology,
        table_limit: Option<u64>,
    },
    TilemapV2 {
        topology: Topology,
        table_limit: Option<u64>,
        needs_tiles: bool,
        entity_tile: Option<IVec2>,
    },
    TilemapV3 {
        topology: Topology,
        table_limit: Option<u64>,
        needs_tiles: bool,
        entity_tile: Option<IVec2>,
        floor_rows: [i32; 2],
    },
}

impl Serialize for NavMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.source, self.clone().grid) {
            (Source::Grid { tile_size }, Some(grid)) => {
                Saved::GridV1 { grid: Box::new(grid), tile_size }.serialize(serializer)
            }
            (Source::Grid { .. }, None) => {
                Err(serde::ser::Error::custom("there is no map to save"))
            }
            #[cfg(feature = "tilemap_chunk")]
            (
                Source::Tilemap(Settings {
                    squares: topology,
                    needs_tiles,
                    entity_tile,
                    floor_rows,
                    ..
                }),
                _,
            ) => {
                let table_limit = self.table_limit.map(|bytes| bytes as u64);
                // The numbers of upper tiles, which a saved zone has, depend on these.
                let in_use = self.grid().and_then(Grid::floor_rows).map(|it| [it.start, it.end]);
                let saved = match floor_rows.or(in_use) {
                    Some(floor_rows) => Saved::TilemapV3 {
                        topology,
                        table_limit,
                        needs_tiles,
                        entity_tile,
                        floor_rows,
                    },
                    None => Saved::TilemapV2 { topology, table_limit, needs_tiles, entity_tile },
                };
                saved.serialize(serializer)
            }
        }
    }
}

impl<'de> Deserialize<'de> for NavMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Saved::deserialize(deserializer)? {
            Saved::GridV1 { grid, tile_size } => Ok(Self::from_grid(*grid, tile_size)),
            #[cfg(feature = "tilemap_chunk")]
            Saved::TilemapV1 { topology, table_limit } => {
                Ok(following(Settings { squares: topology, ..default() }, table_limit))
            }
            #[cfg(feature = "tilemap_chunk")]
            Saved::TilemapV2 { topology, table_limit, needs_tiles, entity_tile } => Ok(following(
                Settings { squares: topology, needs_tiles, entity_tile, ..default() },
                table_limit,
            )),
            #[cfg(feature = "tilemap_chunk")]
            Saved::TilemapV3 { topology, table_limit, needs_tiles, entity_tile, floor_rows } => {
                Ok(following(
                    Settings {
                        squares: topology,
                        needs_tiles,
                        entity_tile,
                        floor_rows: Some(floor_rows),
                        ..default()
                    },
                    table_limit,
                ))
            }
            #[cfg(not(feature = "tilemap_chunk"))]
            Saved::TilemapV1 { .. } | Saved::TilemapV2 { .. } | Saved::TilemapV3 { .. } => {
                Err(serde::de::Error::custom(
                    "this NavMap needs the `tilemap` or the `tilemap_chunk` feature",
                ))
            }
        }
    }
}

#[cfg(feature = "tilemap_chunk")]
fn following(settings: Settings, table_limit: Option<u64>) -> NavMap {
    let table_limit = table_limit.map(|bytes| bytes.try_into().unwrap_or(usize::MAX));
    NavMap { source: Source::Tilemap(settings), table_limit, ..NavMap::BLANK }
}
