//! Agents: what they are, what they are told, and how they walk.

mod answers;
mod cruise;
mod events;
mod gather;
mod group;
mod intake;
mod jam;
mod journey;
mod landing;
mod mistakes;
mod orders;
mod requests;
mod rest;
#[cfg(feature = "serde")]
mod saved;
#[cfg(feature = "tilemap")]
pub(crate) mod shift;
mod steer;
mod stride;
mod surroundings;
mod track;
mod views;
mod walker;
mod wobble;

use bevy::prelude::*;
use throng::{PathError, Profile, RouteRequest as TileRequest};

pub(crate) use self::answers::Recipient;
pub use self::events::{
    Arrived, Crossing, Obstruction, OrderFailed, ReachedLink, ReachedStop, ReachedWall, Stuck,
};
pub(crate) use self::gather::gather;
pub use self::group::GroupOrder;
pub(crate) use self::intake::take_orders;
pub use self::journey::Journey;
pub(crate) use self::landing::land;
pub(crate) use self::mistakes::Mistakes;
pub(crate) use self::orders::{Orders, report_news};
pub(crate) use self::rest::make_way;
pub(crate) use self::steer::steer;
pub use self::stride::MovedByGame;
pub(crate) use self::stride::{NextMove, Stride, move_agents};
pub(crate) use self::surroundings::Surroundings;
use crate::crowd::Presence;
use crate::order::ChangedOrders;

/// Something that walks to its [`Destination`](crate::Destination). The fields can be changed at any time.
///
/// The plugin moves its `Transform` across the [`GroundPlane`](crate::GroundPlane), and leaves its
/// height alone. The game may move it too: it then finds its way on, out of a wall if need be.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::prelude::*;
/// fn spawn_cart(mut commands: Commands) {
///     let cart = Agent::default().with_speed(2.0).with_radius(0.9).with_turn_rate(1.5);
///     commands.spawn((cart.with_facing(Dir2::X), Destination::point(vec2(320.0, 64.0))));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::agent"]
#[require(Transform, AgentState, AgentVelocity, Journey, Presence, NextMove)]
#[component(on_remove = ChangedOrders::note)]
#[non_exhaustive]
pub struct Agent {
    /// Tiles a second on ordinary ground. The default is 4.
    pub speed: f32,
    /// How far it keeps from walls, from 0 to 4 tiles. The default is 0.3. It passes every gap as
    /// wide as itself, and no narrower one.
    pub radius: f32,
    /// How it sees terrain and walls.
    pub profile: Profile,
    /// How many tiles from a breakable wall its centre stops, up to 128, whatever stands between.
    /// With the default of 0, it walks up to the tile beside the wall.
    pub reach: f32,
    /// Which of its own axes to turn the way it walks. The default, `None`, leaves rotation alone.
    pub facing: Option<Dir2>,
    /// Of two walkers that meet, the lighter gives way. The default is 1.
    pub weight: f32,
    /// Two agents avoid each other only if they have a bit of this in common. The default is 1.
    pub layers: u32,
    /// The most that it speeds up, brakes or swerves, in tiles a second each second. The default
    /// is infinite. Pushes, walls and a withdrawn order can still stop it at once.
    pub acceleration: f32,
    /// The most radians that it turns in a second. The default is infinite.
    pub turn_rate: f32,
}

impl Agent {
    /// Sets the speed, in tiles a second.
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets the radius, in tiles.
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets how it sees terrain and walls.
    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Sets how far from a breakable wall it stops, in tiles.
    pub fn with_reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// Turns the agent so that `forward` points the way it walks: [`Dir2::X`] for a sprite drawn
    /// facing right, or [`Dir2::NEG_Y`] for a model that faces -z on the XZ plane.
    pub fn with_facing(self, forward: Dir2) -> Self {
        Self { facing: Some(forward), ..self }
    }

    /// Sets its weight, which is above zero. Of two walkers that meet, the lighter gives way.
    pub fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Avoids only agents that share a bit of `layers`: `0b01` for walkers and `0b10` for fliers, say.
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Walks through other agents, and disturbs none.
    pub fn without_avoidance(self) -> Self {
        self.with_layers(0)
    }

    /// Limits how fast it speeds up, brakes and swerves, in tiles a second each second.
    pub fn with_acceleration(self, acceleration: f32) -> Self {
        Self { acceleration, ..self }
    }

    /// Limits how fast it turns, in radians a second. It slows down for a turn that is too tight.
    pub fn with_turn_rate(self, turn_rate: f32) -> Self {
        Self { turn_rate, ..self }
    }

    pub(crate) fn applied_to(&self, request: TileRequest) -> TileRequest {
        request.with_radius(self.radius).with_profile(self.profile.clone())
    }

    fn can_use(&self, request: &TileRequest) -> bool {
        self.radius == request.radius() && self.profile == *request.profile()
    }

    fn validate(&self) -> Result<(), PathError> {
        self.validate_walk().and(self.applied_to(TileRequest::default()).validate())
    }

    fn validate_walk(&self) -> Result<(), PathError> {
        match () {
            () if !(0.0..f32::INFINITY).contains(&self.speed) => Err(PathError::InvalidSpeed),
            () if !(0.0..=throng::Target::MAX_RANGE).contains(&self.reach) => {
                Err(PathError::InvalidRange)
            }
            () if !self.weight.is_finite()
                || ![self.weight, self.acceleration, self.turn_rate].iter().all(|&it| it > 0.0) =>
            {
                Err(PathError::InvalidHandling)
            }
            () => Ok(()),
        }
    }
}

impl Default for Agent {
    fn default() -> Self {
        Self {
            speed: 4.0,
            radius: TileRequest::DEFAULT_RADIUS,
            profile: default(),
            reach: 0.0,
            facing: None,
            weight: 1.0,
            layers: 1,
            acceleration: f32::INFINITY,
            turn_rate: f32::INFINITY,
        }
    }
}

/// Holds an agent still, and others go round it. It keeps its order and its route, and walks on
/// when this is removed.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct AgentPaused;

/// What an agent is doing. The plugin writes it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub enum AgentState {
    /// It has had no order, or its order was withdrawn.
    #[default]
    Idle,
    /// It has an order, but its map is not there yet.
    AwaitingMap,
    /// It stands while its request is in the queue.
    AwaitingRoute,
    /// There is no way, and its order says to keep trying.
    AwaitingOpening,
    /// It is on its way.
    Walking,
    /// It walks an old route while a new one is sought.
    Rerouting,
    /// Other agents keep it from getting anywhere: see [`Stuck`].
    Stuck,
    /// It waits for the game to remove a wall or open a door: see [`Journey::wall`].
    AtWall,
    /// The game is playing its [`Crossing`] of a link.
    Crossing,
    /// It has an order, and [`AgentPaused`].
    Paused,
    /// Its last order was carried out.
    Arrived,
    /// Its last order failed.
    Failed(PathError),
}

/// How fast an agent is walking or making way, in world units a second. The plugin writes it.
#[derive(Component, Clone, Copy, Debug, Default, Deref, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct AgentVelocity(Vec2);

impl AgentVelocity {
    #[inline]
    pub(crate) fn over(moved: Vec2, seconds: f32) -> Self {
        Self(Some(moved / seconds).filter(|velocity| velocity.is_finite()).unwrap_or_default())
    }
}
