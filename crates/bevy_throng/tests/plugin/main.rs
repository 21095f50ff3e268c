//! The plugin, in a headless `App`.

mod budget;
#[cfg(feature = "debug")]
mod debug;
mod faults;
mod game;
mod model;
mod orders;
mod requests;
#[cfg(feature = "tilemap")]
mod tilemaps;
mod walking;
