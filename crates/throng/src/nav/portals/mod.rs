//! The hierarchy: the map cut into chunks, with portals on their borders and the costs between those.
//!
//! It only advises. A search of the tiles follows, so nothing here can make a route illegal.

mod chunk;
mod course;
mod distances;
mod patch;
mod placement;
mod square;
mod table;

pub(crate) use self::chunk::PortalChunk;
pub(crate) use self::distances::Distances;
pub(crate) use self::patch::Patch;
pub(crate) use self::square::{Place, Square};
pub(crate) use self::table::{MeasuredChunks, PortalTable};
