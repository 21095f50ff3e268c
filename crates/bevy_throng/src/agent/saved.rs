//! The form in which an [`Agent`] is saved. A later one is added as a new variant.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throng::Profile;

use super::settings::Agent;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Agent")]
enum Saved {
    V1 {
        speed: f32,
        radius: f32,
        profile: Profile,
        reach: f32,
        facing: Option<[f32; 2]>,
        weight: f32,
        layers: u32,
        /// `None` is no limit, since JSON has no infinity.
        acceleration: Option<f32>,
        turn_rate: Option<f32>,
    },
}

impl Serialize for Agent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { speed, radius, profile, reach, facing, weight, layers, acceleration, turn_rate } =
            self.clone();
        let facing = facing.map(|way| way.to_array());
        let [acceleration, turn_rate] =
            [acceleration, turn_rate].map(|limit| (limit != f32::INFINITY).then_some(limit));
        Saved::V1 { speed, radius, profile, reach, facing, weight, layers, acceleration, turn_rate }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Agent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved::V1 {
            speed,
            radius,
            profile,
            reach,
            facing,
            weight,
            layers,
            acceleration,
            turn_rate,
        } = Saved::deserialize(deserializer)?;
        let facing = facing
            .map(|way| Dir2::new(way.into()))
            .transpose()
            .map_err(serde::de::Error::custom)?;
        let [acceleration, turn_rate] =
            [acceleration, turn_rate].map(|limit| limit.unwrap_or(f32::INFINITY));
        Ok(Self { speed, radius, profile, reach, facing, weight, layers, acceleration, turn_rate })
    }
}
