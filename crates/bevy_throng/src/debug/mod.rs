//! Overlays that show what the plugin sees and does.

mod agents;
mod crowd;
mod maps;
mod overlays;
mod panel;
mod pen;
mod plugin;
mod portals;
mod search;
mod traffic;

pub use self::overlays::{Overlay, Overlays};
pub use self::plugin::PathfindingDebugPlugin;
