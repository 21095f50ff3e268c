//! The plugin, in a headless `App`.

mod budget;
mod buildings;
mod campaign;
mod changes;
mod chaos;
mod crowds;
#[cfg(feature = "debug")]
mod debug;
mod faults;
mod game;
mod groups;
mod habits;
mod handling;
mod jams;
#[cfg(feature = "tilemap")]
mod layers;
mod links;
mod mistakes;
mod model;
#[path = "../../../throng/tests/core/oracle.rs"]
mod oracle;
mod orders;
mod physics;
mod repeatability;
mod requests;
#[cfg(feature = "serde")]
mod saving;
#[cfg(feature = "tilemap")]
mod shapes;
mod sieges;
mod targets;
mod three_d;
#[cfg(feature = "tilemap")]
mod tilemaps;
mod walking;
