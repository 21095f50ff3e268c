//! Keeps a `NavMap` in step with its tilemaps: those of bevy_ecs_tilemap, and Bevy's own chunks.
//!
//! A tick lists each map's tilemaps as *sheets*, and finds the tiles that have changed. Sheets that
//! have changed are fitted to the map's *lattice*, as its *parts*. Then tiles are read into the
//! index, and from there into the grid: edits at once, and new ground under the budget.

mod chunk;
mod chunk_tiles;
#[cfg(feature = "tilemap")]
mod entities;
mod follow;
mod fresh;
mod index;
mod kind;
mod lattice;
mod members;
mod part;
mod parts;
mod read;
mod settings;
mod sheet;
mod survey;
mod table;
mod tiling;
mod unread;

#[cfg(feature = "tilemap")]
pub(crate) use self::entities::{FromTable, Removals};
pub(crate) use self::follow::set_up;
pub(crate) use self::index::TileIndex;
pub use self::members::OffMap;
pub(super) use self::settings::Settings;
pub use self::table::TerrainTable;
pub(super) use self::tiling::Tiling;
