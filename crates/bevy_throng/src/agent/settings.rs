//! The component that makes an entity an agent.

use bevy::prelude::*;
use throng::{AgentSettings, Profile};

use super::handle::{AgentHandle, Touched};
use super::journey::Journey;
use super::outputs::{AgentState, AgentVelocity};
use crate::map::Floor;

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
#[require(Transform, AgentState, AgentVelocity, Journey, AgentHandle, Floor)]
#[component(on_add = Touched::note_agent, on_remove = Touched::note_agent)]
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

    pub(crate) fn settings(&self) -> AgentSettings {
        let Self { speed, radius, profile, reach, weight, layers, acceleration, turn_rate, .. } =
            self.clone();
        AgentSettings {
            speed,
            radius,
            profile,
            reach,
            weight,
            layers,
            acceleration,
            turn_rate,
            ..default()
        }
    }
}

impl Default for Agent {
    fn default() -> Self {
        let AgentSettings {
            speed,
            radius,
            profile,
            reach,
            weight,
            layers,
            acceleration,
            turn_rate,
            ..
        } = default();
        Self {
            speed,
            radius,
            profile,
            reach,
            facing: None,
            weight,
            layers,
            acceleration,
            turn_rate,
        }
    }
}
