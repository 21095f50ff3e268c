//! What the game says of an agent.

use crate::board::TileHolding;
use crate::error::PathError;
use crate::map::{AgentClass, Profile};
use crate::search::{RouteRequest, Target};

/// What an agent is like, and whether the game is holding it. Sizes and speeds are in tiles.
///
/// An agent with a setting out of range is in nobody's way, and its orders fail.
#[derive(Clone, Debug, PartialEq)]
pub struct AgentSettings {
    /// Tiles a second on ordinary ground. The default is 4.
    pub speed: f32,
    /// How far it keeps from walls, from 0 to 4 tiles. The default is 0.3.
    pub radius: f32,
    /// How it sees terrain and walls.
    pub profile: Profile,
    /// How far from a breakable wall its centre stops. At 0 it walks up to the tile beside the wall.
    pub reach: f32,
    /// Of two walkers that meet, the lighter gives way. The default is 1.
    pub weight: f32,
    /// Two agents avoid each other only if they have a bit of this in common. The default is 1.
    pub layers: u32,
    /// The most that it speeds up, brakes or swerves in a second. The default is infinite.
    pub acceleration: f32,
    /// The most radians that it turns in a second. The default is infinite.
    pub turn_rate: f32,
    /// The key of its map. With only one map, none need be named.
    pub map: Option<u64>,
    /// Whether it holds its tile, and how. It then goes tile by tile, and its limits do not count.
    pub holds_tile: Option<TileHolding>,
    /// It stands still and keeps its order, and others go round it.
    pub is_paused: bool,
    /// It does not make way, or step out of a wall, while it has nowhere to walk.
    pub holds_ground: bool,
    /// The game makes its moves, perhaps not quite as asked, and sets its position on every tick.
    pub is_moved_by_game: bool,
    /// It keeps its order, but does nothing, and others walk through it.
    pub is_disabled: bool,
    /// The same, while the game [plays a link](crate::Environment::plays_link). The simulation sets
    /// this at the entry. When the game clears it, the agent is put at the far end.
    pub is_crossing: bool,
}

impl Default for AgentSettings {
    fn default() -> Self {
        Self {
            speed: 4.0,
            radius: RouteRequest::DEFAULT_RADIUS,
            profile: Profile::default(),
            reach: 0.0,
            weight: 1.0,
            layers: 1,
            acceleration: f32::INFINITY,
            turn_rate: f32::INFINITY,
            map: None,
            holds_tile: None,
            is_paused: false,
            holds_ground: false,
            is_moved_by_game: false,
            is_disabled: false,
            is_crossing: false,
        }
    }
}

impl AgentSettings {
    /// How it sees walls, if every setting is in range.
    pub(super) fn class(&self) -> Result<AgentClass, PathError> {
        let rates = [self.weight, self.acceleration, self.turn_rate];
        if !(0.0..f32::INFINITY).contains(&self.speed) {
            Err(PathError::InvalidSpeed)
        } else if !(0.0..=Target::MAX_RANGE).contains(&self.reach) {
            Err(PathError::InvalidRange)
        } else if !self.weight.is_finite() || !rates.iter().all(|&rate| rate > 0.0) {
            Err(PathError::InvalidHandling)
        } else {
            AgentClass::new(&self.profile, self.radius)
        }
    }

    pub(super) fn is_out_of_play(&self) -> bool {
        self.is_disabled || self.is_crossing
    }

    pub(super) fn applied_to(&self, request: RouteRequest) -> RouteRequest {
        request.with_radius(self.radius).with_profile(self.profile.clone()).for_agent()
    }
}
