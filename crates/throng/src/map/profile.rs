//! How one sort of agent sees terrain.

use std::collections::BTreeMap;
use std::sync::Arc;

#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;

use super::ground::Ground;
use super::terrain::{Terrain, TerrainKind};
use crate::error::PathError;

/// How one sort of agent sees terrain. The default takes each tile as it is, and breaks walls.
///
/// Clones are cheap. A grid keeps a view of itself for each profile and width of agent in use, so
/// have a few profiles that many agents share.
///
/// ```
/// use throng::{Profile, Terrain, TerrainKind};
///
/// const WATER: TerrainKind = TerrainKind(0);
/// const FOREST: TerrainKind = TerrainKind(1);
///
/// let boat = Profile::default().seeing(WATER, Terrain::OPEN).seeing_the_rest(Terrain::WALL);
/// let cavalry = Profile::default().seeing(FOREST, Terrain::cost(4.0)).going_round_walls();
/// let flier = Profile::default().seeing_the_rest(Terrain::OPEN);
/// let sapper = Profile::default().with_toll_factor(0.1);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Clone, Debug, Default)
)]
#[cfg_attr(all(feature = "reflect", feature = "serde"), reflect(Serialize, Deserialize))]
// Scenes name a type by its path, so it keeps the one that they were saved with.
#[cfg_attr(feature = "reflect", type_path = "throng::grid::profile")]
pub struct Profile(pub(crate) Option<Arc<Rules>>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rules {
    pub kinds: BTreeMap<TerrainKind, Ground>,
    pub rest: Option<Ground>,
    pub walls: Walls,
    pub has_own_sight: bool,
    is_invalid: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Walls {
    #[default]
    Breaks,
    /// The bits of an `f32`, so that profiles can be `Eq`.
    ScalesTolls(u32),
    GoesRound,
}

impl Profile {
    /// Sees every tile of this kind as `terrain`. If that is solid, links of the kind are shut too.
    pub fn seeing(self, kind: TerrainKind, terrain: impl Into<Terrain>) -> Self {
        let ground = Ground::try_from(terrain.into().with_kind(kind));
        self.changed(ground.is_ok(), |rules| {
            rules.kinds.extend(ground.map(|ground| (kind, ground)))
        })
    }

    /// Sees every tile that [`seeing`](Self::seeing) does not cover as `terrain`.
    pub fn seeing_the_rest(self, terrain: impl Into<Terrain>) -> Self {
        let ground = Ground::try_from(terrain.into());
        self.changed(ground.is_ok(), |rules| rules.rest = ground.ok())
    }

    /// Sees breakable walls as solid. It still uses doors.
    pub fn going_round_walls(self) -> Self {
        self.changed(true, |rules| rules.walls = Walls::GoesRound)
    }

    /// Multiplies the toll of every breakable wall by `factor`, from 0 to 256.
    pub fn with_toll_factor(self, factor: f32) -> Self {
        let walls = Walls::ScalesTolls(factor.to_bits());
        self.changed((0.0..=256.0).contains(&factor), |rules| rules.walls = walls)
    }

    /// Also sees over whatever it can cross, as a flier sees over a ridge. Other profiles have the
    /// default one's sight.
    pub fn with_own_sight(self) -> Self {
        self.changed(true, |rules| rules.has_own_sight = true)
    }

    pub(crate) fn has_own_sight(&self) -> bool {
        self.0.as_ref().is_some_and(|rules| rules.has_own_sight)
    }

    fn changed(self, is_valid: bool, change: impl FnOnce(&mut Rules)) -> Self {
        let mut rules = self.0.map(Arc::unwrap_or_clone).unwrap_or_default();
        rules.is_invalid |= !is_valid;
        change(&mut rules);
        Self(Some(Arc::new(rules)))
    }

    #[inline]
    pub(crate) fn is_default(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn validate(&self) -> Result<(), PathError> {
        match &self.0 {
            Some(rules) if rules.is_invalid => Err(PathError::InvalidProfile),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn see(&self, ground: Ground, kind: Option<TerrainKind>) -> Ground {
        let Some(rules) = &self.0 else { return ground };
        let instead = kind.and_then(|kind| rules.kinds.get(&kind).copied()).or(rules.rest);
        instead.unwrap_or_else(|| match rules.walls {
            _ if !ground.is_breakable() || ground.is_door() => ground,
            Walls::Breaks => ground,
            Walls::GoesRound => Ground::SOLID,
            Walls::ScalesTolls(factor) => {
                Ground::breakable(ground.toll_in_tiles() * f64::from(f32::from_bits(factor)), false)
            }
        })
    }

    pub(crate) fn uses_links_of(&self, kind: Option<TerrainKind>) -> bool {
        let seen = self.0.as_ref().zip(kind).and_then(|(rules, kind)| rules.kinds.get(&kind));
        seen.is_none_or(|ground| ground.is_passable())
    }
}
