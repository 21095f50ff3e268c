//! Grid pathfinding for crowds, in slices small enough for a game's frame.
//!
//! This crate has no engine, no clock and no threads. Bevy games want `bevy_throng`, which drives it.
//!
//! Points are in *tile space*, where square (x, y) spans x..x+1 and y..y+1. For hexes, see
//! [`Topology::HEX`].
//!
//! ```
//! use throng::{Grid, RouteRequest, Pathfinder, Terrain, Topology, glam::ivec2};
//!
//! let mut grid = Grid::new(7, 5, Topology::EIGHT_WAY)?;
//! for y in 1..4 {
//!     grid.set(ivec2(3, y), Terrain::WALL)?;
//! }
//! let request = RouteRequest::between_tiles(ivec2(1, 2), ivec2(5, 2));
//! let route = Pathfinder::default().find(&grid, request)?;
//! assert!((route.cost() - 6.828).abs() < 1e-3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Pathfinder`] runs one search, at once or in slices of [`Work`]. Call [`Grid::upkeep`] between
//! searches to make them faster. A [`Simulation`] has agents that queue for routes under a [`Budget`],
//! walk them, and keep out of each other's way.
//!
//! The `serde` feature saves grids and settings, and `reflect` adds bevy_reflect's `Reflect`.

mod agent;
mod avoid;
mod board;
mod collections;
mod crowd;
mod error;
mod geometry;
mod map;
mod march;
mod nav;
mod planner;
mod route;
#[cfg(feature = "serde")]
mod saved;
mod search;
mod sim;
mod threads;
mod traffic;
mod work;

pub use glam;

pub use agent::{
    AgentEvent, AgentSettings, Aim, Environment, Journey, March, Object, Objects, Obstruction,
    Order, Purpose, Status, Stop,
};
pub use board::TileHolding;
pub use crowd::{AgentId, Formation, Member, Move};
pub use error::{GridError, PathError};
pub use geometry::{Layout, Topology};
pub use map::{Footprint, Link, Profile, Revision, Side, Terrain, TerrainKind, Units, Zone};
pub use nav::{
    AgentView, ChunkView, Grid, PlacedGrid, Reachability, RoomChange, RoomId, Rooms, Wall,
};
pub use planner::{Budget, RequestTotals};
pub use route::{Crossing, MoveRange, Pathfinder, Route};
pub use search::{Goal, Heuristic, Method, RouteRequest, Target, Visit, WaypointMode};
pub use sim::{Inspection, RouteAnswer, Simulation, TileMove};
pub use traffic::PassageView;
pub use work::Work;

/// Runs the programs of that page.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/without-bevy.md")]
struct WithoutBevy;
