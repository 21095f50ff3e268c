//! `throng-bench compare`: the tables of `docs/performance.md`, in Markdown.

mod avoidance;
mod colony;
mod command;
mod crowds;
mod edits;
mod flow;
mod footprints;
mod frames;
mod maps;
mod memory;
#[cfg(feature = "northstar")]
mod northstar;
mod quick;
mod speed;
mod streaming;
mod table;
mod tilemaps;

pub use self::command::{Options, run};
