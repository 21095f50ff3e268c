//! The grid, and what it derives from the map for each class of agent.

mod agent_view;
mod cell_graph;
mod cells;
mod cut;
mod escape;
mod grid;
mod hops;
mod links;
mod placed;
mod portal_view;
mod portals;
mod queries;
mod region_chunk;
mod regions;
#[cfg(feature = "serde")]
mod saved;
mod shift;
mod sight;
mod streaming;
mod tables;
mod upkeep;
mod view;
mod view_edits;
mod view_lookup;
mod views;
mod wall_bits;
mod wall_probe;
mod zoned_view;

pub use self::agent_view::AgentView;
pub(crate) use self::cells::Cell;
pub(crate) use self::escape::Escape;
pub use self::grid::Grid;
pub(crate) use self::hops::Hop;
pub use self::placed::PlacedGrid;
pub use self::portal_view::ChunkView;
pub(crate) use self::portals::{Distances, MeasuredChunks, Patch, Place, PortalChunk, Square};
pub use self::regions::Reachability;
pub(crate) use self::shift::Shift;
pub(crate) use self::sight::Sight;
pub(crate) use self::tables::{DiagonalJumpTable, GoalBounds, Landmarks};
pub(crate) use self::view::View;
pub(crate) use self::wall_bits::{Plane, Run};
pub(crate) use self::wall_probe::WallProbe;
pub use self::zoned_view::Wall;
pub(crate) use self::zoned_view::ZonedView;
