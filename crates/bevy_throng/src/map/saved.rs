//! The form in which a [`NavMap`] is saved. A later one is added as a new variant.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throng::{Grid, Topology};

use super::nav_map::{NavMap, Source};

#[derive(Serialize, Deserialize)]
#[serde(rename = "NavMap")]
enum Saved {
    GridV1 { grid: Box<Grid>, tile_size: Vec2 },
    TilemapV1 { topology: Topology, table_limit: Option<u64> },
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
            #[cfg(feature = "tilemap")]
            (Source::Tilemap(topology), _) => {
                let table_limit = self.table_limit.map(|bytes| bytes as u64);
                Saved::TilemapV1 { topology, table_limit }.serialize(serializer)
            }
        }
    }
}

impl<'de> Deserialize<'de> for NavMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Saved::deserialize(deserializer)? {
            Saved::GridV1 { grid, tile_size } => Ok(Self::from_grid(*grid, tile_size)),
            #[cfg(feature = "tilemap")]
            Saved::TilemapV1 { topology, table_limit } => {
                let table_limit = table_limit.map(|bytes| bytes.try_into().unwrap_or(usize::MAX));
                Ok(Self { table_limit, ..Self::for_tilemap(topology) })
            }
            #[cfg(not(feature = "tilemap"))]
            Saved::TilemapV1 { .. } => {
                Err(serde::de::Error::custom("this NavMap needs the `tilemap` feature"))
            }
        }
    }
}
