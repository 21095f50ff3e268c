//! The component that says what a tile is made of.

use bevy::prelude::*;
use throng::TerrainKind;

/// What a tile is made of. Put it on a tilemap's tile or beside a [`Footprint`](crate::Footprint),
/// or pass it to [`Grid::set`](crate::Grid::set).
///
/// A tile without one, and a position without a tile, is open. Where layers overlap, the hardest
/// counts, but a road beats ordinary ground. A cost or a toll that is out of range is refused with
/// an error in the log, and the tile stays as it was.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::Terrain;
/// fn flood(mut commands: Commands, tile: Entity) {
///     commands.entity(tile).insert(Terrain::cost(3.0));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::map::terrain"]
#[cfg_attr(feature = "tilemap", component(on_remove = super::tilemap::Removals::note))]
pub struct Terrain(throng::Terrain);

impl Terrain {
    /// Ordinary ground, with a cost of 1.
    pub const OPEN: Self = Self(throng::Terrain::OPEN);
    /// Nothing passes, or sees through.
    pub const WALL: Self = Self(throng::Terrain::WALL);
    /// Nothing passes, but sight does: a river or a chasm.
    pub const GAP: Self = Self(throng::Terrain::GAP);

    /// Ground that takes `cost` times as long to cross, from 1/16 to 256: 3 for mud, 0.5 for a road.
    pub const fn cost(cost: f32) -> Self {
        Self(throng::Terrain::cost(cost))
    }

    /// Ground that routes price at `cost`, but that agents cross at their usual speed: danger, say.
    pub const fn preference(cost: f32) -> Self {
        Self(throng::Terrain::preference(cost))
    }

    /// A wall that a route may go through, if the way round is more than `toll` tiles longer. The
    /// toll is from 0 to 65,535, and can be lowered as the wall takes damage.
    ///
    /// An agent stops when the wall is in its [`reach`](crate::Agent::reach), triggers
    /// [`ReachedWall`](crate::ReachedWall), and goes on when the game has removed it.
    pub const fn breakable(toll: f32) -> Self {
        Self(throng::Terrain::breakable(toll))
    }

    /// A shut door: a [`breakable`](Self::breakable) wall that agents walk right up to, and whose
    /// toll is the same whatever their profile thinks of walls. Open it with
    /// [`open_door`](Self::open_door).
    pub const fn door(toll: f32) -> Self {
        Self(throng::Terrain::door(toll))
    }

    /// The same door while it is open. Routes pay the same for it, so opening and shutting it starts
    /// no search, but agents walk through without stopping, and can see through it.
    ///
    /// This is a [`preference`](Self::preference) of one more than the toll, which counts up to 255.
    pub const fn open_door(toll: f32) -> Self {
        Self(throng::Terrain::open_door(toll))
    }

    /// Labels this terrain, so that a [`Profile`](crate::Profile) can see it as something else.
    pub const fn with_kind(self, kind: TerrainKind) -> Self {
        Self(self.0.with_kind(kind))
    }

    /// Its label, if it has one.
    pub const fn kind(self) -> Option<TerrainKind> {
        self.0.kind()
    }

    /// The cost of crossing, or `None` for any sort of wall.
    pub const fn crossing_cost(self) -> Option<f32> {
        self.0.crossing_cost()
    }

    /// The toll of a breakable wall or a door.
    pub const fn toll(self) -> Option<f32> {
        self.0.toll()
    }

    /// Itself if a grid accepts it. If not, the log says why.
    pub(super) fn checked(self, entity: Entity) -> Option<Self> {
        let log =
            |error: &throng::GridError| error_once!("the Terrain on {entity} is refused: {error}");
        self.0.validate().inspect_err(log).ok().map(|()| self)
    }
}

impl From<Terrain> for throng::Terrain {
    fn from(terrain: Terrain) -> Self {
        terrain.0
    }
}

impl From<throng::Terrain> for Terrain {
    fn from(terrain: throng::Terrain) -> Self {
        Self(terrain)
    }
}
