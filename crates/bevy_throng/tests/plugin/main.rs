//! The plugin, in a headless `App`.

mod bad_input;
mod board;
mod breakable_walls;
mod budget;
mod buildings;
mod built_on;
mod changes;
#[cfg(feature = "tilemap")]
mod chunks;
mod colony;
mod conventions;
mod crowds;
#[cfg(feature = "debug")]
mod debug;
mod disabling;
#[cfg(feature = "tilemap")]
mod editor_layers;
#[cfg(feature = "tilemap")]
mod floors;
mod frame_rates;
mod game;
mod groups;
mod jams;
#[cfg(feature = "tilemap")]
mod layers;
mod links;
mod liveness;
mod motion_limits;
#[cfg(feature = "tilemap")]
mod numbering;
#[cfg(all(feature = "serde", feature = "tilemap"))]
mod old_zones;
#[path = "../../../throng/tests/core/oracle.rs"]
mod oracle;
mod orders;
mod orphans;
mod pathfinder;
mod physics;
mod random_edits;
mod random_input;
mod random_orders;
mod removal;
mod repeatability;
mod requests;
#[cfg(feature = "serde")]
mod saving;
#[cfg(all(feature = "serde", feature = "tilemap"))]
mod scene_file;
#[cfg(all(feature = "serde", feature = "tilemap"))]
mod scene_sample;
#[cfg(all(feature = "serde", feature = "tilemap"))]
mod scenes;
mod setup;
#[cfg(feature = "tilemap")]
mod shapes;
mod stale_plans;
mod storms;
#[cfg(feature = "tilemap")]
mod streaming;
mod targets;
mod three_d;
#[cfg(feature = "tilemap_chunk")]
mod tilemap_chunks;
#[cfg(feature = "tilemap")]
mod tilemaps;
mod traffic;
mod walking;
mod warnings;
