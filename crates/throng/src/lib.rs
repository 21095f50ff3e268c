//! Grid pathfinding for crowds, in slices small enough for a game's frame.
//!
//! This crate has no engine, no clock and no threads. Bevy games want `bevy_throng`, which drives it.
//!
//! Points are in *tile space*, where square (x, y) spans x..x+1 and y..y+1. For hexes, see
//! [`Topology::HEX`].
//!
//! ```
//! use throng::{Grid, Request, RouteFinder, Terrain, Topology, glam::ivec2};
//!
//! let mut grid = Grid::new(7, 5, Topology::EIGHT_WAY)?;
//! for y in 1..4 {
//!     grid.set(ivec2(3, y), Terrain::WALL)?;
//! }
//! let request = Request::between_tiles(ivec2(1, 2), ivec2(5, 2));
//! let route = RouteFinder::default().find(&grid, request)?;
//! assert!((route.cost() - 6.828).abs() < 1e-3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`RouteFinder`] runs one search, at once or in slices. [`Planner`] queues many under a
//! [`Budget`]. [`Follower`] walks a [`Route`], and a [`Watch`] says when an edit concerns one.
//!
//! The `serde` feature saves grids and settings, and `reflect` adds bevy_reflect's `Reflect`.

mod crowd;
mod error;
mod grid;
mod open;
mod pages;
mod planner;
mod route;
mod search;
mod threads;
mod work;

pub use glam;

pub use crowd::{Body, Course, Crowd, Follower, Member, Motion, Progress, Role, Stir, Touch};
pub use error::{GridError, PathError};
pub use grid::{
    Footprint, Grid, Layout, Link, Outlook, Profile, Reach, Revision, Terrain, TerrainKind,
    Topology, Wall, Zone,
};
pub use planner::{Answer, Budget, Host, Planner, Totals};
pub use route::{Alert, Concern, Crossing, MoveRange, Place, Route, RouteFinder, Watch, Watched};
pub use search::{Goal, Heuristic, Method, Request, Target, Visit};
pub use threads::{OneThread, Threads};
pub use work::Work;
