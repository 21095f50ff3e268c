//! The component that holds a zone.

use bevy::prelude::*;

/// Tiles that some orders may not enter, or that cost them more: an allowed area, another faction's
/// doors, danger. Put it on any entity, and name that with
/// [`Destination::with_zone`](crate::Destination::with_zone).
///
/// It changes no map, and never slows an agent. Forbidden ground can be left, but not entered: an
/// agent that finds itself on it may walk on across it, and never comes back once it is off.
///
/// Tile numbers are permanent, so its marks stay as tilemaps join and leave, and it can mark ground
/// that is not loaded.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::{Destination, Zone};
/// fn send_scout(mut commands: Commands, scout: Entity) -> Result {
///     let mut zone = Zone::forbidding([ivec2(4, 9)]);
///     zone.set_extra_cost(ivec2(5, 9), 10.0)?;
///     let zone = commands.spawn(zone).id();
///     commands.entity(scout).insert(Destination::point(vec2(90.0, 40.0)).with_zone(zone));
///     Ok(())
/// }
/// ```
#[derive(Component, Clone, Debug, Default, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[reflect(Component, Default)]
#[type_path = "bevy_throng::map::zone"]
pub struct Zone(throng::Zone);

impl Zone {
    /// A zone that forbids these tiles.
    pub fn forbidding(tiles: impl IntoIterator<Item = IVec2>) -> Self {
        Self(throng::Zone::forbidding(tiles))
    }

    /// A zone that forbids all but these tiles.
    pub fn allowing_only(tiles: impl IntoIterator<Item = IVec2>) -> Self {
        Self(throng::Zone::allowing_only(tiles))
    }
}
