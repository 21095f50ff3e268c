//! The forms in which topologies, profiles and zones are saved. A later one is added as a new variant.
//!
//! Loading goes through the same checks as building by hand.

use glam::IVec2;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::profile::{Profile, Walls};
use super::terrain::{Terrain, TerrainKind};
use super::zone::{TileRules, Zone};
use crate::geometry::Topology;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Topology")]
enum SavedTopology {
    EightWay,
    FourWay,
    Textbook,
    Hex,
    Chebyshev,
    EightWayOnEntry,
    FourWayOnEntry,
    TextbookOnEntry,
    HexOnEntry,
    ChebyshevOnEntry,
}

const TOPOLOGIES: [(SavedTopology, Topology); 10] = [
    (SavedTopology::EightWay, Topology::EIGHT_WAY),
    (SavedTopology::FourWay, Topology::FOUR_WAY),
    (SavedTopology::Textbook, Topology::TEXTBOOK),
    (SavedTopology::Hex, Topology::HEX),
    (SavedTopology::Chebyshev, Topology::CHEBYSHEV),
    (SavedTopology::EightWayOnEntry, Topology::EIGHT_WAY.paying_on_entry()),
    (SavedTopology::FourWayOnEntry, Topology::FOUR_WAY.paying_on_entry()),
    (SavedTopology::TextbookOnEntry, Topology::TEXTBOOK.paying_on_entry()),
    (SavedTopology::HexOnEntry, Topology::HEX.paying_on_entry()),
    (SavedTopology::ChebyshevOnEntry, Topology::CHEBYSHEV.paying_on_entry()),
];

impl Serialize for Topology {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = TOPOLOGIES.iter().find(|it| it.1 == *self);
        saved.map_or(SavedTopology::EightWay, |it| it.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Topology {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedTopology::deserialize(deserializer)?;
        Ok(TOPOLOGIES.iter().find(|it| it.0 == saved).map_or_else(Self::default, |it| it.1))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Profile")]
enum SavedProfile {
    V1 {
        kinds: Vec<(TerrainKind, Terrain)>,
        rest: Option<Terrain>,
        walls: WallsV1,
    },
    V2 {
        kinds: Vec<(TerrainKind, Terrain)>,
        rest: Option<Terrain>,
        walls: WallsV1,
        has_own_sight: bool,
    },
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
        let rest = rules.rest.map(Terrain::from);
        match rules.has_own_sight {
            true => {
                SavedProfile::V2 { kinds, rest, walls, has_own_sight: true }.serialize(serializer)
            }
            false => SavedProfile::V1 { kinds, rest, walls }.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Profile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedProfile::deserialize(deserializer)?;
        let has_own_sight = matches!(saved, SavedProfile::V2 { has_own_sight: true, .. });
        let (SavedProfile::V1 { kinds, rest, walls } | SavedProfile::V2 { kinds, rest, walls, .. }) =
            saved;
        let profile = match walls {
            WallsV1::Breaks => Self::default(),
            WallsV1::ScalesTolls(factor) => Self::default().with_toll_factor(factor),
            WallsV1::GoesRound => Self::default().going_round_walls(),
        };
        let profile =
            kinds.into_iter().fold(profile, |it, (kind, terrain)| it.seeing(kind, terrain));
        let profile = rest.into_iter().fold(profile, Self::seeing_the_rest);
        let profile = if has_own_sight { profile.with_own_sight() } else { profile };
        profile.validate().map(|()| profile).map_err(Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Zone")]
enum SavedZone {
    /// Each tile has its extra cost, or `None` if it is forbidden.
    V1 { forbids_the_rest: bool, tiles: Vec<(IVec2, Option<f32>)> },
    /// The same with permanent tile numbers, where the first counts from the corner of what was loaded.
    V2 { forbids_the_rest: bool, tiles: Vec<(IVec2, Option<f32>)> },
    /// The same with the tiles that end a move, that cannot be stopped on, and that are blocked.
    V3 { forbids_the_rest: bool, tiles: Vec<(IVec2, Option<f32>)>, rules: [Vec<IVec2>; 3] },
}

const RULES: [TileRules; 3] = [TileRules::ENDS_MOVE, TileRules::NO_STOP, TileRules::BLOCKS];

impl Serialize for Zone {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let forbids_the_rest = self.forbids_the_rest();
        let tiles = self.marked().map(|tile| (tile, self.extra_cost(tile))).collect();
        let saved = match self.counts_from_corner() {
            _ if self.has_rules() => {
                let with = |rule| self.paged().filter(|&it| self.rules_of(it).has(rule)).collect();
                SavedZone::V3 { forbids_the_rest, tiles, rules: RULES.map(with) }
            }
            true => SavedZone::V1 { forbids_the_rest, tiles },
            false => SavedZone::V2 { forbids_the_rest, tiles },
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Zone {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedZone::deserialize(deserializer)?;
        let counts_from_corner = matches!(saved, SavedZone::V1 { .. });
        let (forbids_the_rest, tiles, rules) = match saved {
            SavedZone::V1 { forbids_the_rest, tiles }
            | SavedZone::V2 { forbids_the_rest, tiles } => {
                (forbids_the_rest, tiles, Default::default())
            }
            SavedZone::V3 { forbids_the_rest, tiles, rules } => (forbids_the_rest, tiles, rules),
        };
        let mut zone =
            Self::with_marks(forbids_the_rest, tiles, counts_from_corner).map_err(Error::custom)?;
        for (rule, tiles) in RULES.into_iter().zip(rules) {
            tiles.into_iter().for_each(|tile| zone.add_rules(tile, rule));
        }
        Ok(zone)
    }
}
