//! The form in which a [`Destination`] is saved. A later one is added as a new variant.
//!
//! A route that was given with the order is left out. The agent plans its own to the same end.

use std::sync::Arc;

use bevy::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throng::{Goal, Method, PathError, RouteRequest as TileRequest, Zone};

use super::{Destination, Stop, Target};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Destination")]
enum Saved {
    V1 { stops: Vec<StopV1>, is_looped: bool, speed_limit: Option<f32> },
}

#[derive(Serialize, Deserialize)]
struct StopV1 {
    targets: Vec<TargetV1>,
    range: f32,
    needs_sight: bool,
    /// The bits of the entities that hold zones, and zones that came with a route.
    zones: Vec<u64>,
    own_zones: Vec<Zone>,
    keeps_trying: bool,
    or_nearest: bool,
    gait: GaitV1,
    method: Method,
    priority: i8,
}

#[derive(Serialize, Deserialize)]
enum TargetV1 {
    Point(Vec2),
    Entity(u64),
}

#[derive(Serialize, Deserialize)]
enum GaitV1 {
    Smooth,
    TileByTile,
    CuttingCorners,
}

impl From<&Stop> for StopV1 {
    fn from(stop: &Stop) -> Self {
        let target = |target: &Target| match *target {
            Target::Point(point) => TargetV1::Point(point),
            Target::Entity(entity) => TargetV1::Entity(entity.to_bits()),
        };
        let settings = &stop.settings;
        Self {
            targets: stop.targets.iter().map(target).collect(),
            range: stop.range,
            needs_sight: stop.needs_sight,
            zones: stop.zones.iter().map(|zone| zone.to_bits()).collect(),
            own_zones: settings.zones().to_vec(),
            keeps_trying: stop.keeps_trying,
            or_nearest: settings.may_be_partial(),
            gait: match () {
                () if settings.is_smoothed() => GaitV1::Smooth,
                () if settings.cuts_corners() => GaitV1::CuttingCorners,
                () => GaitV1::TileByTile,
            },
            method: settings.method(),
            priority: settings.priority(),
        }
    }
}

impl StopV1 {
    fn load<E: Error>(self) -> Result<Stop, E> {
        if self.targets.len() > Goal::MAX_TARGETS {
            return Err(E::custom(PathError::TooManyTargets));
        }
        let entity = |bits| {
            Entity::try_from_bits(bits).ok_or_else(|| E::custom(format!("{bits} is not an entity")))
        };
        let target = |target| match target {
            TargetV1::Point(point) => Ok(Target::Point(point)),
            TargetV1::Entity(bits) => entity(bits).map(Target::Entity),
        };
        let settings =
            self.own_zones.into_iter().fold(TileRequest::default(), TileRequest::with_zone);
        let settings = settings.with_method(self.method).with_priority(self.priority);
        let settings = if self.or_nearest { settings.or_nearest() } else { settings };
        let settings = match self.gait {
            GaitV1::Smooth => settings,
            GaitV1::TileByTile => settings.tile_by_tile(),
            GaitV1::CuttingCorners => settings.cutting_corners(),
        };
        let targets: Vec<_> = self.targets.into_iter().map(target).collect::<Result<_, _>>()?;
        Ok(Stop {
            range: self.range,
            needs_sight: self.needs_sight,
            zones: self.zones.into_iter().map(entity).collect::<Result<_, _>>()?,
            keeps_trying: self.keeps_trying,
            ..Stop::new(targets, settings)
        })
    }
}

impl Serialize for Destination {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stops = self.stops.iter().map(StopV1::from).collect();
        Saved::V1 { stops, is_looped: self.is_looped, speed_limit: self.speed_limit }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Destination {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved::V1 { stops, is_looped, speed_limit } = Saved::deserialize(deserializer)?;
        if stops.is_empty() {
            return Err(Error::custom("an order needs at least one stop"));
        }
        let stops = Arc::new(stops.into_iter().map(StopV1::load).collect::<Result<_, _>>()?);
        Ok(Self { stops, is_looped, speed_limit })
    }
}
