//! The form in which a grid is saved. A later one is added as a new variant.
//!
//! Loading goes through the same checks as building by hand. Derived data is not saved.

use glam::UVec2;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::grid::Grid;
use crate::error::GridError;
use crate::geometry::{Area, Topology};
use crate::map::{Footprint, Link, Terrain};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid")]
enum SavedGrid {
    V1 {
        size: UVec2,
        topology: Topology,
        /// How many tiles in a row have each terrain, row after row.
        runs: Vec<(u32, Terrain)>,
        footprints: Vec<(u64, Footprint)>,
        links: Vec<(u64, Link)>,
        table_limit: u64,
    },
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut runs: Vec<(u32, Terrain)> = Vec::new();
        for terrain in self.tiles.bounds.tiles().filter_map(|tile| self.get(tile)) {
            match runs.last_mut() {
                Some((count, last)) if *last == terrain => *count += 1,
                _ => runs.push((1, terrain)),
            }
        }
        let saved = SavedGrid::V1 {
            size: self.size(),
            topology: self.topology(),
            runs,
            footprints: self.tiles.pile(),
            links: self.links().collect(),
            table_limit: self.table_limit as u64,
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedGrid::V1 { size, topology, runs, footprints, links, table_limit } =
            SavedGrid::deserialize(deserializer)?;
        let count: u64 = runs.iter().map(|&(count, _)| u64::from(count)).sum();
        if count != size.as_u64vec2().element_product() {
            return Err(Error::custom(format!(
                "a map of {} x {} has {count} tiles",
                size.x, size.y
            )));
        }
        let build = || {
            let mut grid = Self::new(size.x, size.y, topology)?;
            let terrains =
                runs.into_iter().flat_map(|(count, it)| std::iter::repeat_n(it, count as usize));
            for (tile, terrain) in Area::of_size(size.as_ivec2()).tiles().zip(terrains) {
                grid.set(tile, terrain)?;
            }
            footprints.into_iter().try_for_each(|(key, it)| grid.set_footprint(key, it))?;
            links.into_iter().try_for_each(|(key, it)| grid.set_link(key, it))?;
            grid.set_table_limit(table_limit.try_into().unwrap_or(usize::MAX));
            Ok(grid)
        };
        build().map_err(Error::custom::<GridError>)
    }
}
