//! The plugin, in a headless `App`.

#[path = "../../../throng/tests/core/atlas.rs"]
mod atlas;
mod budget;
mod buildings;
mod campaign;
mod changes;
mod crowds;
#[cfg(feature = "debug")]
mod debug;
mod faults;
mod game;
mod groups;
mod handling;
mod jams;
mod links;
mod model;
mod orders;
mod repeatability;
mod requests;
mod sieges;
mod targets;
#[cfg(feature = "tilemap")]
mod tilemaps;
mod walking;
