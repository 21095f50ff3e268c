//! The core, through its public API.

mod avoidance;
mod built_on;
mod edge_cases;
mod edits;
mod following;
mod game;
mod hex_reference;
mod hexes;
mod lockstep;
mod maps;
mod mixed_maps;
mod oracle;
mod planning;
mod properties;
mod queries;
mod reference;
mod regions;
mod rules;
mod sharing;
mod smoothing;
mod stepping;
mod tables;
mod tricky_maps;
