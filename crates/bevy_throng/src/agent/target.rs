//! Something to walk to.

use bevy::prelude::*;
use throng::Aim;

/// Something to walk to.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[type_path = "bevy_throng::order::stop"]
#[non_exhaustive]
pub enum Target {
    /// A point of the world.
    Point(Vec2),
    /// An entity's [`Footprint`](crate::Footprint), or else its position.
    Entity(Entity),
    /// A point of the world on a [floor](crate::Floor). The plugin gives one on the ground floor as a `Point`.
    OnFloor(Vec2, i16),
}

impl Target {
    /// The entity, if it is one.
    pub fn entity(self) -> Option<Entity> {
        match self {
            Self::Entity(entity) => Some(entity),
            Self::Point(_) | Self::OnFloor(..) => None,
        }
    }

    pub(crate) fn of(aim: Aim) -> Self {
        match aim {
            Aim::Point(point, 0) => Self::Point(point),
            Aim::Point(point, floor) => Self::OnFloor(point, floor),
            Aim::Object(key) => Self::Entity(Entity::from_bits(key)),
        }
    }

    pub(crate) fn aim(self) -> Aim {
        match self {
            Self::Point(point) => Aim::Point(point, 0),
            Self::OnFloor(point, floor) => Aim::Point(point, floor),
            Self::Entity(entity) => Aim::Object(entity.to_bits()),
        }
    }
}

impl From<Vec2> for Target {
    fn from(point: Vec2) -> Self {
        Self::Point(point)
    }
}

impl From<Entity> for Target {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}
