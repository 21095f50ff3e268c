//! The plugin, in a headless `App`.

mod bad_input;
mod breakable_walls;
mod budget;
mod buildings;
mod changes;
mod conventions;
mod crowds;
#[cfg(feature = "debug")]
mod debug;
mod game;
mod groups;
mod jams;
#[cfg(feature = "tilemap")]
mod layers;
mod links;
mod motion_limits;
#[path = "../../../throng/tests/core/oracle.rs"]
mod oracle;
mod orders;
mod physics;
mod random_edits;
mod random_input;
mod random_orders;
mod repeatability;
mod requests;
#[cfg(feature = "serde")]
mod saving;
#[cfg(feature = "tilemap")]
mod shapes;
mod targets;
mod three_d;
#[cfg(feature = "tilemap")]
mod tilemaps;
mod walking;
mod warnings;
