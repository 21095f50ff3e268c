//! What the game wrote: terrain, footprints, sides, links, profiles and zones.

mod agent_class;
mod edit_log;
mod footprint;
mod ground;
mod link;
mod profile;
#[cfg(feature = "serde")]
mod saved;
mod side;
mod terrain;
mod tile_keys;
mod tiles;
mod units;
mod zone;

pub(crate) use self::agent_class::{AgentClass, MAX_RADIUS};
pub use self::edit_log::Revision;
pub(crate) use self::edit_log::{Change, Edit, EditLog};
pub use self::footprint::Footprint;
pub(crate) use self::ground::Ground;
pub use self::link::Link;
pub use self::profile::Profile;
pub use self::side::Side;
pub(crate) use self::side::TileSides;
pub use self::terrain::{Terrain, TerrainKind};
pub(crate) use self::tile_keys::TileKeys;
pub(crate) use self::tiles::{MAX_TILE, Packed, Tiles, numbered};
pub use self::units::Units;
pub(crate) use self::zone::TileRules;
pub use self::zone::Zone;
