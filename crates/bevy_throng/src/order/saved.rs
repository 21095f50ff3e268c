//! The form in which a [`Destination`] or a [`Question`] is saved. A later one is added as a new variant.
//!
//! A route that was given with the order is left out. The agent plans its own to the same end.

use bevy::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throng::{
    Aim, Formation, Goal, March, Method, Order, PathError, Purpose, Stop, Units, WaypointMode, Zone,
};

use super::destination::Destination;
use super::question::Question;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Destination")]
enum Saved {
    V1 {
        stops: Vec<StopV1>,
        is_looped: bool,
        speed_limit: Option<f32>,
    },
    /// The same with how each stop treats units.
    V2 {
        stops: Vec<(StopV1, Option<Units>)>,
        is_looped: bool,
        speed_limit: Option<f32>,
    },
    /// The same with what each stop is for, and whether it is optional.
    V3 {
        stops: Vec<(StopV1, Option<Units>, PurposeV1, bool)>,
        is_looped: bool,
        speed_limit: Option<f32>,
    },
    /// The same with the rest of a [`Question`].
    V4 {
        stops: Vec<(StopV1, Option<Units>, PurposeV1, bool)>,
        is_looped: bool,
        speed_limit: Option<f32>,
        from_floor: i16,
        prices_every_target: bool,
    },
}

#[derive(Serialize, Deserialize)]
enum PurposeV1 {
    Reach,
    Flee,
    Wander(u64),
    March { group: Option<u64>, formation: Formation, facing: Option<Vec2> },
}

impl From<&Stop> for PurposeV1 {
    fn from(stop: &Stop) -> Self {
        match &stop.purpose {
            Purpose::Flee => Self::Flee,
            &Purpose::Wander(seed) => Self::Wander(seed),
            Purpose::March(march) => {
                let formation = march.formation.clone();
                Self::March { group: stop.group, formation, facing: march.facing }
            }
            _ => Self::Reach,
        }
    }
}

impl PurposeV1 {
    /// With the stop's group.
    fn load(self) -> (Purpose, Option<u64>) {
        match self {
            Self::Reach => (Purpose::Reach, None),
            Self::Flee => (Purpose::Flee, None),
            Self::Wander(seed) => (Purpose::Wander(seed), None),
            Self::March { group, formation, facing } => {
                (Purpose::March(March { formation, facing }.into()), group)
            }
        }
    }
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
    OnFloor(Vec2, i16),
}

#[derive(Serialize, Deserialize)]
enum GaitV1 {
    Smooth,
    TileByTile,
    CuttingCorners,
}

impl From<&Stop> for StopV1 {
    fn from(stop: &Stop) -> Self {
        let target = |aim: &Aim| match *aim {
            Aim::Point(point, 0) => TargetV1::Point(point),
            Aim::Point(point, floor) => TargetV1::OnFloor(point, floor),
            Aim::Object(bits) => TargetV1::Entity(bits),
        };
        let Stop { range, needs_sight, keeps_trying, or_nearest, method, priority, .. } = *stop;
        let gait = match stop.waypoints {
            WaypointMode::Smooth => GaitV1::Smooth,
            WaypointMode::TileByTile => GaitV1::TileByTile,
            WaypointMode::CuttingCorners => GaitV1::CuttingCorners,
        };
        let targets = stop.targets.iter().map(target).collect();
        let (zones, own_zones) = (stop.zone_keys.clone(), stop.zones.clone());
        Self {
            targets,
            range,
            needs_sight,
            zones,
            own_zones,
            keeps_trying,
            or_nearest,
            gait,
            method,
            priority,
        }
    }
}

impl StopV1 {
    fn load<E: Error>(
        self,
        units: Option<Units>,
        purpose: PurposeV1,
        is_optional: bool,
    ) -> Result<Order, E> {
        let (purpose, group) = purpose.load();
        if self.targets.len() > Goal::MAX_TARGETS {
            return Err(E::custom(PathError::TooManyTargets));
        }
        let checked = |bits| match Entity::try_from_bits(bits) {
            Some(_) => Ok(bits),
            None => Err(E::custom(format!("{bits} is not an entity"))),
        };
        let aim = |target| match target {
            TargetV1::Point(point) => Ok(Aim::Point(point, 0)),
            TargetV1::OnFloor(point, floor) => Ok(Aim::Point(point, floor)),
            TargetV1::Entity(bits) => checked(bits).map(Aim::Object),
        };
        let Self { range, needs_sight, keeps_trying, or_nearest, method, priority, .. } = self;
        Ok(Order::from(Stop {
            targets: self.targets.into_iter().map(aim).collect::<Result<_, _>>()?,
            zone_keys: self.zones.into_iter().map(checked).collect::<Result<_, _>>()?,
            zones: self.own_zones,
            waypoints: match self.gait {
                GaitV1::Smooth => WaypointMode::Smooth,
                GaitV1::TileByTile => WaypointMode::TileByTile,
                GaitV1::CuttingCorners => WaypointMode::CuttingCorners,
            },
            ..Stop {
                purpose,
                group,
                is_optional,
                units,
                range,
                needs_sight,
                keeps_trying,
                or_nearest,
                method,
                priority,
                ..default()
            }
        }))
    }
}

impl Serialize for Question {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { destination: Destination { ref order, .. }, from_floor, prices_every_target } =
            self;
        let Order { is_looped, speed_limit, .. } = *order;
        let stops = order.stops().map(|it| (StopV1::from(it), it.units, it.into(), it.is_optional));
        // The earliest version that holds it all.
        let saved = if from_floor != 0 || prices_every_target {
            let stops = stops.collect();
            Saved::V4 { stops, is_looped, speed_limit, from_floor, prices_every_target }
        } else if order.stops().any(|it| it.purpose != Purpose::Reach || it.is_optional) {
            Saved::V3 { stops: stops.collect(), is_looped, speed_limit }
        } else if order.stops().any(|it| it.units.is_some()) {
            Saved::V2 { stops: stops.map(|it| (it.0, it.1)).collect(), is_looped, speed_limit }
        } else {
            Saved::V1 { stops: stops.map(|it| it.0).collect(), is_looped, speed_limit }
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Question {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let plain = |(stop, units)| (stop, units, PurposeV1::Reach, false);
        let saved = Saved::deserialize(deserializer)?;
        let (from_floor, prices_every_target) = match saved {
            Saved::V4 { from_floor, prices_every_target, .. } => (from_floor, prices_every_target),
            _ => (0, false),
        };
        let (stops, is_looped, speed_limit) = match saved {
            Saved::V1 { stops, is_looped, speed_limit } => (
                stops.into_iter().map(|stop| plain((stop, None))).collect(),
                is_looped,
                speed_limit,
            ),
            Saved::V2 { stops, is_looped, speed_limit } => {
                (stops.into_iter().map(plain).collect(), is_looped, speed_limit)
            }
            Saved::V3 { stops, is_looped, speed_limit }
            | Saved::V4 { stops, is_looped, speed_limit, .. } => (stops, is_looped, speed_limit),
        };
        let stops = stops
            .into_iter()
            .map(|(stop, units, purpose, is_optional)| stop.load(units, purpose, is_optional))
            .collect::<Result<Vec<_>, _>>()?;
        let order = stops.into_iter().reduce(|order, stop| order.then(&stop));
        let mut order = order.ok_or_else(|| Error::custom("an order needs at least one stop"))?;
        (order.is_looped, order.speed_limit) = (is_looped, speed_limit);
        Ok(Self { destination: Destination::of(order), from_floor, prices_every_target })
    }
}

impl Serialize for Destination {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Question::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Destination {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Question::deserialize(deserializer).map(|it| it.destination)
    }
}
