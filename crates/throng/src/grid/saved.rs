//! The forms in which grids, profiles and zones are saved. A later one is added as a new variant.
//!
//! Loading goes through the same checks as building by hand. Derived data is not saved.

use glam::{IVec2, UVec2};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::profile::Walls;
use super::{Area, Footprint, Grid, Link, Profile, Terrain, TerrainKind, Topology, Zone};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Topology")]
enum SavedTopology {
    EightWay,
    FourWay,
    Textbook,
    Hex,
}

impl Serialize for Topology {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = match *self {
            Self::FOUR_WAY => SavedTopology::FourWay,
            Self::TEXTBOOK => SavedTopology::Textbook,
            Self::HEX => SavedTopology::Hex,
            _ => SavedTopology::EightWay,
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Topology {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match SavedTopology::deserialize(deserializer)? {
            SavedTopology::EightWay => Self::EIGHT_WAY,
            SavedTopology::FourWay => Self::FOUR_WAY,
            SavedTopology::Textbook => Self::TEXTBOOK,
            SavedTopology::Hex => Self::HEX,
        })
    }
}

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
        build().map_err(Error::custom::<crate::GridError>)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Profile")]
enum SavedProfile {
    V1 { kinds: Vec<(TerrainKind, Terrain)>, rest: Option<Terrain>, walls: WallsV1 },
}

#[derive(Serialize, Deserialize)]
enum WallsV1 {
    Breaks,
    ScalesTolls(f32),
    GoesRound,
}

impl Serialize for Profile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.validate().map_err(serde::ser::Error::custom)?;
        let rules = self.0.clone().unwrap_or_default();
        let kinds = rules.kinds.iter().map(|(&kind, &ground)| (kind, ground.into())).collect();
        let walls = match rules.walls {
            Walls::Breaks => WallsV1::Breaks,
            Walls::ScalesTolls(factor) => WallsV1::ScalesTolls(f32::from_bits(factor)),
            Walls::GoesRound => WallsV1::GoesRound,
        };
        SavedProfile::V1 { kinds, rest: rules.rest.map(Terrain::from), walls }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Profile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedProfile::V1 { kinds, rest, walls } = SavedProfile::deserialize(deserializer)?;
        let profile = match walls {
            WallsV1::Breaks => Self::default(),
            WallsV1::ScalesTolls(factor) => Self::default().with_toll_factor(factor),
            WallsV1::GoesRound => Self::default().going_round_walls(),
        };
        let profile =
            kinds.into_iter().fold(profile, |it, (kind, terrain)| it.seeing(kind, terrain));
        let profile = rest.into_iter().fold(profile, Self::seeing_the_rest);
        profile.validate().map(|()| profile).map_err(Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Zone")]
enum SavedZone {
    /// Each tile has its extra cost, or `None` if it is forbidden.
    V1 { forbids_the_rest: bool, tiles: Vec<(IVec2, Option<f32>)> },
}

impl Serialize for Zone {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (forbids_the_rest, tiles) = self.marked();
        let tiles = tiles.map(|tile| (tile, self.extra_cost(tile))).collect();
        SavedZone::V1 { forbids_the_rest, tiles }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Zone {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedZone::V1 { forbids_the_rest, tiles } = SavedZone::deserialize(deserializer)?;
        Self::with_marks(forbids_the_rest, tiles).map_err(Error::custom)
    }
}
