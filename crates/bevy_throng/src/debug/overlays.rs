//! Which overlays are on, and the keys that toggle them.

use bevy::prelude::*;

/// One thing that the debug plugin can draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overlay {
    /// Walls in red, tolls in yellow, dear ground in orange and cheap ground in blue. F1.
    Terrain,
    /// A colour for each area whose tiles are joined. F2.
    Regions,
    /// Each agent's route through the centres of its tiles. F3.
    RawRoutes,
    /// The waypoints that each agent has still to walk. F4.
    SmoothedRoutes,
    /// The searches that are paused between frames: open tiles in green, closed ones in purple. F5.
    Search,
    /// A ring round each agent in the colour of its state, and how long it has waited. F6.
    Agents,
    /// The queue's depth, its longest wait, and planning time against the budget. F7.
    Panel,
    /// The outline of each footprint in white, and each link as an arrow. F8.
    Fixtures,
    /// For each width of agent over one tile that has had a route, where its centre can go. F9.
    Clearance,
    /// Each agent's disc: red if it holds its ground, yellow if it touches another, and otherwise
    /// white, or grey at rest. F10.
    Radii,
    /// Where each agent would be in a quarter of a second: blue by its route, green as it moves. F11.
    Velocities,
}

impl Overlay {
    /// Every overlay.
    pub const ALL: &[Self] = &[
        Self::Terrain,
        Self::Regions,
        Self::RawRoutes,
        Self::SmoothedRoutes,
        Self::Search,
        Self::Agents,
        Self::Panel,
        Self::Fixtures,
        Self::Clearance,
        Self::Radii,
        Self::Velocities,
    ];
}

/// Switches overlays and rebinds their keys while the game runs.
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, Default)]
pub struct Overlays {
    shown: [bool; Overlay::ALL.len()],
    keys: [Option<KeyCode>; Overlay::ALL.len()],
}

impl Overlays {
    /// Whether an overlay is on.
    pub fn is_shown(&self, overlay: Overlay) -> bool {
        self.shown[overlay as usize]
    }

    /// Turns an overlay on or off.
    pub fn set(&mut self, overlay: Overlay, shown: bool) {
        self.shown[overlay as usize] = shown;
    }

    /// The key that toggles an overlay.
    pub fn key(&self, overlay: Overlay) -> Option<KeyCode> {
        self.keys[overlay as usize]
    }

    /// Toggles an overlay with another key, or with none.
    pub fn bind(&mut self, overlay: Overlay, key: impl Into<Option<KeyCode>>) {
        self.keys[overlay as usize] = key.into();
    }
}

impl Default for Overlays {
    fn default() -> Self {
        use KeyCode::{F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11};
        Self { shown: default(), keys: [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11].map(Some) }
    }
}

pub(super) fn toggle(keys: Res<ButtonInput<KeyCode>>, mut overlays: ResMut<Overlays>) {
    for &overlay in Overlay::ALL {
        if overlays.key(overlay).is_some_and(|key| keys.just_pressed(key)) {
            let shown = overlays.is_shown(overlay);
            overlays.set(overlay, !shown);
        }
    }
}
