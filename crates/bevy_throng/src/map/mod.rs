//! Maps: a grid, where it lies in the world, and who is on it.

mod choice;
mod fixtures;
mod floor;
mod footprint;
mod link;
mod moves;
mod nav_map;
#[cfg(feature = "serde")]
mod old_zones;
mod on_map;
mod pin;
mod questions;
mod rooms;
#[cfg(feature = "serde")]
mod saved;
mod side;
mod terrain;
#[cfg(feature = "tilemap_chunk")]
pub(crate) mod tilemap;
mod wall;
mod zone;

pub(crate) use self::choice::Maps;
pub use self::floor::{Floor, ToFloor};
pub use self::footprint::Footprint;
pub(crate) use self::footprint::{Footprints, lay_footprints};
pub use self::link::Link;
pub(crate) use self::link::{Links, lay_links};
pub use self::nav_map::NavMap;
pub(crate) use self::nav_map::{MapList, place_grids};
#[cfg(feature = "serde")]
pub(crate) use self::old_zones::convert_old_zones;
pub use self::on_map::{MapUsers, OnMap};
pub use self::questions::{AgentView, FloorView};
pub(crate) use self::rooms::update_rooms;
pub use self::rooms::{RoomChanged, Rooms};
pub use self::side::Side;
pub(crate) use self::side::{Sides, lay_sides};
pub use self::terrain::Terrain;
pub use self::wall::Wall;
pub(crate) use self::wall::Walls;
pub use self::zone::Zone;
