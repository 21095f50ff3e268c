//! The form in which a grid is saved. A later one is added as a new variant.
//!
//! Loading goes through the same checks as building by hand. Derived data is not saved.

use glam::{IVec2, UVec2};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::grid::Grid;
use crate::collections::Window;
use crate::error::GridError;
use crate::geometry::Topology;
use crate::map::{Footprint, Link, Side, Terrain, numbered};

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
    /// The same for a box that lies anywhere, and whose tiles may not all be loaded.
    V2 {
        min_tile: IVec2,
        size: UVec2,
        origin: IVec2,
        topology: Topology,
        runs: Vec<(u32, Option<Terrain>)>,
        footprints: Vec<(u64, Footprint)>,
        links: Vec<(u64, Link)>,
        table_limit: u64,
        has_unloaded: bool,
    },
    /// The same with sides.
    V3 {
        min_tile: IVec2,
        size: UVec2,
        origin: IVec2,
        topology: Topology,
        runs: Vec<(u32, Option<Terrain>)>,
        footprints: Vec<(u64, Footprint)>,
        links: Vec<(u64, Link)>,
        table_limit: u64,
        has_unloaded: bool,
        sides: Vec<Side>,
    },
    /// The same with floors.
    V4 {
        min_tile: IVec2,
        size: UVec2,
        origin: IVec2,
        topology: Topology,
        runs: Vec<(u32, Option<Terrain>)>,
        footprints: Vec<(u64, Footprint)>,
        links: Vec<(u64, Link)>,
        table_limit: u64,
        has_unloaded: bool,
        sides: Vec<Side>,
        floor_rows: [i32; 2],
    },
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut runs: Vec<(u32, Option<Terrain>)> = Vec::new();
        for terrain in self.bounds().tiles().map(|cell| self.tiles.get(cell)) {
            match runs.last_mut() {
                Some((count, last)) if *last == terrain => *count += 1,
                _ => runs.push((1, terrain)),
            }
        }
        let (min_tile, size, origin) = (self.min_tile(), self.size(), self.origin());
        let (topology, footprints, links) =
            (self.topology(), self.tiles.pile(), self.links().collect());
        let (table_limit, has_unloaded) = (self.table_limit as u64, self.has_unloaded);
        let whole: Option<Vec<_>> = runs.iter().map(|&(count, it)| Some((count, it?))).collect();
        let is_plain = [min_tile, origin] == [IVec2::ZERO; 2] && !has_unloaded;
        // A map that needs nothing of a later form can still be read by a game that knows only an earlier.
        let saved = match whole.filter(|runs| is_plain && !runs.is_empty()) {
            _ if let Some(rows) = self.floor_rows() => SavedGrid::V4 {
                min_tile,
                size,
                origin,
                topology,
                runs,
                footprints,
                links,
                table_limit,
                has_unloaded,
                sides: self.sides().collect(),
                floor_rows: [rows.start, rows.end],
            },
            _ if !self.tiles.sides.is_empty() => SavedGrid::V3 {
                min_tile,
                size,
                origin,
                topology,
                runs,
                footprints,
                links,
                table_limit,
                has_unloaded,
                sides: self.sides().collect(),
            },
            Some(runs) => SavedGrid::V1 { size, topology, runs, footprints, links, table_limit },
            None => SavedGrid::V2 {
                min_tile,
                size,
                origin,
                topology,
                runs,
                footprints,
                links,
                table_limit,
                has_unloaded,
            },
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedGrid::deserialize(deserializer)?;
        let mut grid = match saved {
            SavedGrid::V1 { size, .. } if size.min_element() == 0 => {
                return Err(Error::custom(GridError::InvalidSize(size.x, size.y)));
            }
            SavedGrid::V1 { size, topology, ref runs, .. } => {
                let runs = runs.iter().map(|&(count, terrain)| (count, Some(terrain)));
                Self::empty(topology).with_runs(IVec2::ZERO, size, runs)?
            }
            SavedGrid::V2 { min_tile, size, origin, topology, ref runs, has_unloaded, .. }
            | SavedGrid::V3 { min_tile, size, origin, topology, ref runs, has_unloaded, .. }
            | SavedGrid::V4 { min_tile, size, origin, topology, ref runs, has_unloaded, .. } => {
                let grid = Self::empty(topology).counted_from(origin).map_err(Error::custom)?;
                Self { has_unloaded, ..grid.with_runs(min_tile, size, runs.iter().copied())? }
            }
        };
        if let SavedGrid::V4 { floor_rows: [first, end], .. } = saved {
            grid.set_floor_rows(first..end).map_err(Error::custom)?;
        }
        if let SavedGrid::V3 { sides, .. } | SavedGrid::V4 { sides, .. } = &saved {
            sides.iter().try_for_each(|&side| grid.set_side(side)).map_err(Error::custom)?;
        }
        let (SavedGrid::V1 { footprints, links, table_limit, .. }
        | SavedGrid::V2 { footprints, links, table_limit, .. }
        | SavedGrid::V3 { footprints, links, table_limit, .. }
        | SavedGrid::V4 { footprints, links, table_limit, .. }) = saved;
        let build = || {
            footprints.into_iter().try_for_each(|(key, it)| grid.set_footprint(key, it))?;
            for (key, link) in links {
                link.validate(|end| grid.may_have_had(end))?;
                grid.put_link(key, link)?;
            }
            grid.set_table_limit(table_limit.try_into().unwrap_or(usize::MAX));
            Ok(grid)
        };
        build().map_err(Error::custom::<GridError>)
    }
}

impl Grid {
    fn counted_from(mut self, origin: IVec2) -> Result<Self, GridError> {
        let origin = numbered(origin)? & -64;
        self.move_window(Window { origin, ..self.tiles.window });
        Ok(self)
    }

    fn with_runs<E: Error>(
        mut self,
        min: IVec2,
        size: UVec2,
        runs: impl Iterator<Item = (u32, Option<Terrain>)> + Clone,
    ) -> Result<Self, E> {
        let count: u64 = runs.clone().map(|(count, _)| u64::from(count)).sum();
        if count != size.as_u64vec2().element_product() {
            return Err(E::custom(format!("a map of {} x {} has {count} tiles", size.x, size.y)));
        }
        let mut terrains = runs.flat_map(|(count, it)| std::iter::repeat_n(it, count as usize));
        self.load(min, size, |_| terrains.next().flatten()).map_err(E::custom)?;
        Ok(self)
    }

    /// Whether a tile is loaded, or may have been.
    fn may_have_had(&self, tile: IVec2) -> bool {
        self.is_loaded(tile) || self.has_unloaded && numbered(tile).is_ok()
    }
}
