//! The plugin, in a headless `App`.

#[path = "../../../throng/tests/core/atlas.rs"]
mod atlas;
mod budget;
mod buildings;
mod campaign;
mod changes;
#[cfg(feature = "debug")]
mod debug;
mod faults;
mod game;
mod links;
mod model;
mod orders;
mod requests;
mod sieges;
mod targets;
#[cfg(feature = "tilemap")]
mod tilemaps;
mod walking;
