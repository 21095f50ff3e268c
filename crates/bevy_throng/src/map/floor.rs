//! The components that say which floor something is on.

use bevy::prelude::*;

/// Puts a tilemap, an agent, a target, a footprint, a side or a link on a floor. Without it, that is
/// on floor 0, the ground. An agent always has one, and a tilemap also takes the floor of its ancestors.
///
/// Floors lie over one another in the world, and only [links](crate::Link) join them. The plugin writes
/// an agent's floor as it enters such a link. Drawing it at the right height is left to the game.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::{Floor, Link, ToFloor, prelude::*};
/// fn build(mut commands: Commands, attic: Entity, cat: Entity, stairs: Vec2, nest: Vec2) {
///     commands.entity(attic).insert(Floor(1));
///     commands.spawn((Link::two_way(stairs, stairs), ToFloor(1)));
///     commands.entity(cat).insert(Destination::point(nest).on_floor(1));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_throng"]
pub struct Floor(pub i16);

/// Puts the second end of a [`Link`](crate::Link) on another floor than the link's own [`Floor`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_throng"]
pub struct ToFloor(pub i16);

impl Floor {
    pub(crate) fn of(floor: Option<&Self>) -> i16 {
        floor.map_or(0, |it| it.0)
    }
}
