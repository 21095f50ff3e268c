//! The core, through its public API.

mod atlas;
mod avoidance;
mod desk;
mod edges;
mod edits;
mod following;
mod hexes;
mod honeycomb;
mod planning;
mod properties;
mod questions;
mod reference;
mod regions;
mod scene;
mod scenes;
mod sharing;
mod stepping;
mod strategy;
mod tables;
mod tautness;
mod worlds;
