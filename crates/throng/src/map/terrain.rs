//! What a tile is made of, as a game says it.

use super::ground::Ground;
use crate::error::GridError;

/// A label for terrain that [`Profile`](crate::Profile)s see differently: water, forest, a fence.
///
/// The game chooses the numbers, from 0 to [`MAX`](Self::MAX).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
// Scenes name a type by its path, so it keeps the one that they were saved with.
#[cfg_attr(feature = "reflect", type_path = "throng::grid::terrain")]
pub struct TerrainKind(pub u8);

impl TerrainKind {
    /// The highest number.
    pub const MAX: u8 = 126;

    pub(crate) fn validate(self) -> Result<(), GridError> {
        if self.0 <= Self::MAX { Ok(()) } else { Err(GridError::InvalidKind(self.0)) }
    }
}

/// What a tile is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "reflect", type_path = "throng::grid::terrain")]
pub struct Terrain {
    surface: Surface,
    pub(crate) kind: Option<TerrainKind>,
}

#[cfg(feature = "serde")]
crate::save_as_v1!("Terrain": Terrain { surface: Surface, kind: Option<TerrainKind> });

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "reflect", type_path = "throng::grid::terrain")]
enum Surface {
    Open { cost: f32, slows: bool },
    Breakable { toll: f32, is_door: bool },
    Gap,
    Wall,
    OpenDoor { toll: f32 },
}

impl Terrain {
    /// Ordinary ground, with a cost of 1.
    pub const OPEN: Self = Self::cost(1.0);
    /// Nothing passes, or sees through.
    pub const WALL: Self = Self::of(Surface::Wall);
    /// Nothing passes, but sight does: a river or a chasm.
    pub const GAP: Self = Self::of(Surface::Gap);

    /// Ground that takes `cost` times as long to cross: 3 for mud, 0.5 for a road.
    ///
    /// A grid accepts 1/16 to 256, and keeps four decimal places.
    pub const fn cost(cost: f32) -> Self {
        Self::of(Surface::Open { cost, slows: true })
    }

    /// Ground that routes price at `cost`, but that agents cross at their usual speed: danger, say.
    pub const fn preference(cost: f32) -> Self {
        Self::of(Surface::Open { cost, slows: false })
    }

    /// A wall that a route may go through, if the way round is more than `toll` tiles longer.
    ///
    /// A grid accepts 0 to 65,535, and keeps it to the nearest 0.025.
    pub const fn breakable(toll: f32) -> Self {
        Self::of(Surface::Breakable { toll, is_door: false })
    }

    /// A shut door: a [`breakable`](Self::breakable) wall that agents walk right up to, and whose
    /// toll is the same whatever their profile thinks of walls.
    pub const fn door(toll: f32) -> Self {
        Self::of(Surface::Breakable { toll, is_door: true })
    }

    /// The same door while it is open. Routes pay the same for it, so opening and shutting it starts
    /// no search, but agents walk through without stopping, and can see through it.
    ///
    /// This is a [`preference`](Self::preference) of one more than the toll, which counts up to 255.
    pub const fn open_door(toll: f32) -> Self {
        Self::of(Surface::OpenDoor { toll: if toll > 255.0 { 255.0 } else { toll } })
    }

    /// Labels this terrain, so that a profile can see it as something else.
    pub const fn with_kind(self, kind: TerrainKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Its label, if it has one.
    pub const fn kind(self) -> Option<TerrainKind> {
        self.kind
    }

    /// The cost of crossing, or `None` for any sort of wall.
    pub const fn crossing_cost(self) -> Option<f32> {
        match self.surface {
            Surface::Open { cost, .. } => Some(cost),
            Surface::OpenDoor { toll } => Some(1.0 + toll),
            _ => None,
        }
    }

    /// The toll of a breakable wall or a door.
    pub const fn toll(self) -> Option<f32> {
        match self.surface {
            Surface::Breakable { toll, .. } => Some(toll),
            _ => None,
        }
    }

    /// A rank for deciding which of two terrains counts: walls are the hardest, then tolls, then
    /// costs. It is `None` for terrain that a grid would refuse.
    #[doc(hidden)]
    pub fn hardness(self) -> Option<impl Ord + Copy> {
        Ground::try_from(self).ok()
    }

    /// Whether a grid would accept this terrain.
    pub fn validate(self) -> Result<(), GridError> {
        Ground::try_from(self).map(drop)
    }

    pub(crate) fn is_open_door(self) -> bool {
        matches!(self.surface, Surface::OpenDoor { .. })
    }

    /// Whether it is a door, open or shut.
    pub(crate) fn is_door(self) -> bool {
        self.is_open_door() || matches!(self.surface, Surface::Breakable { is_door: true, .. })
    }

    const fn of(surface: Surface) -> Self {
        Self { surface, kind: None }
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self::OPEN
    }
}

impl TryFrom<Terrain> for Ground {
    type Error = GridError;

    fn try_from(terrain: Terrain) -> Result<Self, GridError> {
        terrain.kind.map_or(Ok(()), TerrainKind::validate)?;
        match terrain.surface {
            Surface::Open { cost, slows } if Self::COSTS.contains(&cost) => {
                Ok(Self::open(cost.into(), slows))
            }
            Surface::Breakable { toll, is_door } if Self::TOLLS.contains(&toll) => {
                Ok(Self::breakable(toll.into(), is_door))
            }
            Surface::OpenDoor { toll } if (0.0..=255.0).contains(&toll) => {
                Ok(Self::open(1.0 + Self::breakable(toll.into(), true).toll_in_tiles(), false))
            }
            Surface::Open { cost, .. } => Err(GridError::InvalidCost(cost)),
            Surface::Breakable { toll, .. } | Surface::OpenDoor { toll } => {
                Err(GridError::InvalidToll(toll))
            }
            Surface::Gap => Ok(Self::GAP),
            Surface::Wall => Ok(Self::SOLID),
        }
    }
}

impl From<Ground> for Terrain {
    fn from(ground: Ground) -> Self {
        Self::of(match ground {
            Ground::SOLID => Surface::Wall,
            Ground::GAP => Surface::Gap,
            _ if ground.is_open() => {
                Surface::Open { cost: ground.cost() as f32, slows: ground.slows() }
            }
            _ => Surface::Breakable {
                toll: ground.toll_in_tiles() as f32,
                is_door: ground.is_door(),
            },
        })
    }
}
