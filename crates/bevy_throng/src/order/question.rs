//! The part of a route request that is saved with a version.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;

use super::destination::Destination;

/// A destination, and whatever else a [`RouteRequest`](crate::RouteRequest) asks. A binary scene
/// could not be read if the request had other fields than in release 0.1, so new ones go here.
#[derive(Clone, Debug, PartialEq, Reflect, MapEntities)]
#[reflect(opaque, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", reflect(Serialize, Deserialize))]
pub(crate) struct Question {
    #[entities]
    pub destination: Destination,
    pub from_floor: i16,
    pub prices_every_target: bool,
}

impl From<Destination> for Question {
    fn from(destination: Destination) -> Self {
        Self { destination, from_floor: 0, prices_every_target: false }
    }
}
