//! Keeps a `NavMap` in step with its bevy_ecs_tilemap maps.
//!
//! A tick lists each map's tilemaps as *sheets*, and finds the tiles that have changed. Sheets that
//! have changed are fitted to the map's *lattice*, as its *parts*. Then tiles are read into the
//! index, and from there into the grid: edits at once, and new ground under the budget.

mod changes;
mod follow;
mod fresh;
mod index;
mod lattice;
mod members;
mod part;
mod parts;
mod read;
mod settings;
mod sheet;
mod survey;
mod table;
mod ticks;
mod tiles;
mod tiling;
mod unread;

pub(crate) use self::follow::set_up;
pub(crate) use self::index::{Removals, TileIndex};
pub use self::members::OffMap;
pub(super) use self::settings::Settings;
pub(crate) use self::table::FromTable;
pub use self::table::TerrainTable;
pub(super) use self::tiling::Tiling;
