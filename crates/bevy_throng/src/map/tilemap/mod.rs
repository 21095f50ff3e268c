//! Keeps a `NavMap` in step with its bevy_ecs_tilemap maps.

mod changes;
mod follow;
mod index;
mod part;
mod rebuild;
mod survey;
mod table;

pub use self::follow::OffMap;
pub(crate) use self::follow::{follow_tilemaps, index_tiles};
pub(crate) use self::index::TileIndex;
pub(super) use self::part::Part;
pub(crate) use self::rebuild::{Rebuilds, shift_zones};
pub use self::table::TerrainTable;
pub(crate) use self::table::{FromTable, apply_tables};
