//! Walks crowds across tilemaps without costing the game a frame.
//!
//! Add [`PathfindingPlugin`], put a [`NavMap`] on a tilemap and [`Terrain`] on its tiles, and give
//! an [`Agent`] a [`Destination`]. A map can also be a plain [`Grid`], as here:
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_throng::{Grid, Topology, prelude::*};
//!
//! fn setup(mut commands: Commands) -> Result {
//!     let mut grid = Grid::new(32, 32, Topology::EIGHT_WAY)?;
//!     grid.set(ivec2(5, 5), Terrain::WALL)?;
//!     commands.spawn(NavMap::from_grid(grid, Vec2::splat(16.0)));
//!
//!     commands
//!         .spawn((Agent::default().with_speed(4.0), Destination::point(vec2(200.0, 200.0))))
//!         .observe(|arrived: On<Arrived>| info!("{} is there", arrived.entity));
//!     Ok(())
//! }
//!
//! App::new().add_plugins(PathfindingPlugin::default()).add_systems(Startup, setup).update();
//! ```
//!
//! Points are in world space, on the XY plane or another [`GroundPlane`]. Speeds and radii are in tiles.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `tilemap` | yes | `NavMap::default()`, which follows bevy_ecs_tilemap maps. That crate always builds Bevy's renderer. |
//! | `tilemap_chunk` | with `tilemap` | The same for Bevy's own `TilemapChunk`, with no bevy_ecs_tilemap |
//! | `debug` | no | `PathfindingDebugPlugin` and its overlays |
//! | `serde` | no | Saving of maps, agents, orders and settings, also in scenes |

mod agent;
mod budget;
#[cfg(feature = "debug")]
mod debug;
mod diagnostics;
mod disabled;
mod map;
mod order;
mod plugin;
mod queue;
mod reflection;
mod request;
mod route;
mod space;
mod sync;
mod threads;

/// The engine-free core, which has the types in tile space that a [`Grid`] takes and gives.
pub use throng;
pub use throng::{
    Budget, Formation, Grid, GridError, Heuristic, Method, PathError, Profile, Reachability,
    RequestTotals, RoomChange, RoomId, TerrainKind, Topology, Units,
};

pub use self::agent::{
    Agent, AgentPaused, AgentState, AgentVelocity, Arrived, Crossing, HoldGround, HoldTile,
    Journey, MovedByGame, Obstruction, OrderFailed, ReachedLink, ReachedStop, ReachedWall,
    SkippedStop, Stuck, Target, UseAvoidance,
};
pub use self::budget::PathBudget;
#[cfg(feature = "debug")]
pub use self::debug::{Overlay, Overlays, PathfindingDebugPlugin};
pub use self::diagnostics::PathDiagnostics;
#[cfg(feature = "tilemap_chunk")]
pub use self::map::tilemap::{OffMap, TerrainTable};
pub use self::map::{
    AgentView, Floor, FloorView, Footprint, Link, MapUsers, NavMap, OnMap, RoomChanged, Rooms,
    Side, Terrain, ToFloor, Wall, Zone,
};
pub use self::order::{AddDestination, Destination, GroupOrder};
pub use self::plugin::{AllPathfindingSystems, PathfindingPlugin, PathfindingSystems};
pub use self::queue::PathRequestQueue;
pub use self::request::{Pathfinder, RouteFailed, RouteFound, RouteRequest};
pub use self::route::{MoveRange, Route};
pub use self::space::GroundPlane;
pub use self::sync::{TakeTurn, TileMove, TurnTaken};
pub use self::threads::UseThreads;

/// Compiles the guide's snippets.
#[cfg(all(doctest, feature = "tilemap"))]
#[doc = include_str!("../../../docs/guide.md")]
struct Guide;

#[cfg(all(doctest, feature = "tilemap"))]
#[doc = include_str!("../../../docs/boards.md")]
struct Boards;

#[cfg(all(doctest, feature = "tilemap"))]
#[doc = include_str!("../../../docs/colonies.md")]
struct Colonies;

/// What most games need.
pub mod prelude {
    #[cfg(feature = "debug")]
    pub use crate::PathfindingDebugPlugin;
    #[cfg(feature = "tilemap_chunk")]
    pub use crate::TerrainTable;
    pub use crate::{
        Agent, AgentState, AgentVelocity, Arrived, Destination, Footprint, NavMap, OrderFailed,
        Pathfinder, PathfindingPlugin, PathfindingSystems, RouteRequest, Terrain,
    };
}
