//! The component that keeps a map's rooms, and the event that reports changes to them.

use bevy::prelude::*;
use throng::RoomChange;

use super::nav_map::NavMap;
use crate::disabled::QueryAll;

/// Keeps the rooms of the [`NavMap`] on this entity, as of the last
/// [`SyncMaps`](crate::PathfindingSystems::SyncMaps). It dereferences to [`throng::Rooms`], which has the questions.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::{NavMap, Rooms};
/// fn is_indoors(map: &NavMap, rooms: &Rooms, point: Vec2) -> Option<bool> {
///     let room = rooms.room_of(map.world_to_tile(point)?)?;
///     Some(rooms.is_enclosed(map.grid()?, room))
/// }
/// ```
#[derive(Component, Clone, Debug, Default, Deref, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_throng"]
pub struct Rooms {
    #[reflect(ignore, clone)]
    found: throng::Rooms,
}

/// A room has been added, removed, split or merged. It is triggered on the map, once its [`Rooms`] have
/// all of the tick's changes.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RoomChanged {
    /// The map.
    pub entity: Entity,
    /// What has happened.
    pub change: RoomChange,
}

pub(crate) fn update_rooms(
    mut maps: QueryAll<(Entity, &NavMap, &mut Rooms)>,
    mut commands: Commands,
) {
    for (entity, map, mut rooms) in maps.iter_mut() {
        if let Some(grid) = map.grid().filter(|it| !rooms.is_current(it)) {
            let changes = rooms.found.update(grid);
            changes.into_iter().for_each(|change| commands.trigger(RoomChanged { entity, change }));
        }
    }
}
