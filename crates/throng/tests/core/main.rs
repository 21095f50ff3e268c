//! The core, through its public API.

mod atlas;
mod edges;
mod edits;
mod following;
mod planning;
mod properties;
mod questions;
mod reference;
mod regions;
mod scene;
mod scenes;
mod stepping;
mod strategy;
mod tables;
mod tautness;
mod worlds;
