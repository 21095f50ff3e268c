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
//! searches to make them faster. Queueing, walking and avoidance are reached through `bevy_throng`.
//!
//! The `serde` feature saves grids and settings, and `reflect` adds bevy_reflect's `Reflect`.

mod collections;
mod crowd;
mod error;
mod geometry;
mod map;
mod nav;
mod planner;
mod route;
#[cfg(feature = "serde")]
mod saved;
mod search;
mod threads;
mod work;

pub use glam;

pub use error::{GridError, PathError};
pub use geometry::Topology;
pub use map::{Footprint, Link, Profile, Terrain, TerrainKind, Zone};
pub use nav::{AgentView, Grid, Reachability, Wall};
pub use planner::{Budget, RequestTotals};
pub use route::{Crossing, MoveRange, Pathfinder, Route};
pub use search::{Goal, Heuristic, Method, RouteRequest, Target, Visit};
pub use work::Work;

/// What `bevy_throng` is built from. This, and every other hidden item, can change in any release,
/// so that crate asks for one exact version of this one.
#[doc(hidden)]
pub mod internal {
    pub use crate::crowd::{
        Body, Course, Crowd, Follower, Member, Motion, Progress, Role, Stir, Touch,
    };
    pub use crate::geometry::Layout;
    pub use crate::map::Revision;
    pub use crate::planner::{Answer, Host, Planner};
    pub use crate::route::{Alert, Concern, Place, Watch, Watched};
    pub use crate::threads::{OneThread, Threads};
}
