//! Tells inspectors and scenes of the plugin's types, whether or not Bevy registers them by itself.

#[cfg(feature = "serde")]
mod scene_format;

use bevy::prelude::*;

use crate::*;

pub(crate) fn register_types(app: &mut App) {
    app.register_type::<(Agent, AgentPaused, AgentState, AgentVelocity, HoldGround, MovedByGame)>()
        .register_type::<(Destination, RouteRequest, Crossing, HoldTile, Floor, ToFloor, Rooms)>()
        .register_type::<(NavMap, OnMap, MapUsers, Terrain, Footprint, Link, Side, Zone)>()
        .register_type::<(Formation, Units, RoomId)>()
        .register_type::<(PathBudget, UseAvoidance, UseThreads, GroundPlane)>();
    #[cfg(feature = "tilemap_chunk")]
    app.register_type::<(OffMap, TerrainTable)>();
    #[cfg(feature = "tilemap")]
    app.register_type::<map::tilemap::FromTable>();
    #[cfg(feature = "serde")]
    scene_format::register(app);
}
