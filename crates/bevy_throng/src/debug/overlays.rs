//! Which overlays are on, and the keys that toggle them.

use bevy::prelude::*;

/// One thing that the debug plugin can draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overlay {
    /// Walls in red, tolls in yellow, dear ground in orange and cheap ground in blue. Sides have the
    /// same colours, and an arrow if they lead one way. F1.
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
    /// white, or grey at rest. Any tiles that it holds are outlined in teal. F10.
    Radii,
    /// Where each agent would be in a quarter of a second: blue by its route, green as it moves. F11.
    Velocities,
    /// The hierarchy that the default agent's long searches use: chunks in cyan, and portals in
    /// green. On a map of few costs, only the chunks that a search has needed are there. F12.
    Portals,
    /// The passages that agents are heading for, in green if it is their turn and otherwise in red,
    /// with the wait to expect. A line joins each who queues to its passage. F10, with the radii.
    Traffic,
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
        Self::Portals,
        Self::Traffic,
    ];
}

/// Switches overlays and rebinds their keys while the game runs.
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, Default)]
pub struct Overlays {
    shown: [bool; IN_SCENES],
    keys: [Option<KeyCode>; IN_SCENES],
    #[reflect(ignore)]
    others: Others,
}

/// Scenes hold this many overlays, and a saved array cannot change its length.
const IN_SCENES: usize = Overlay::Portals as usize;

/// Whether each of the other overlays is on, and its key.
#[derive(Clone, Debug)]
struct Others([(bool, Option<KeyCode>); Overlay::ALL.len() - IN_SCENES]);

impl Default for Others {
    fn default() -> Self {
        Self([(false, Some(KeyCode::F12)), (false, Some(KeyCode::F10))])
    }
}

impl Overlays {
    /// Whether an overlay is on.
    pub fn is_shown(&self, overlay: Overlay) -> bool {
        self.switch(overlay).0
    }

    /// Turns an overlay on or off.
    pub fn set(&mut self, overlay: Overlay, shown: bool) {
        *self.switch_mut(overlay).0 = shown;
    }

    /// The key that toggles an overlay.
    pub fn key(&self, overlay: Overlay) -> Option<KeyCode> {
        self.switch(overlay).1
    }

    /// Toggles an overlay with another key, or with none.
    pub fn bind(&mut self, overlay: Overlay, key: impl Into<Option<KeyCode>>) {
        *self.switch_mut(overlay).1 = key.into();
    }

    fn switch(&self, overlay: Overlay) -> (bool, Option<KeyCode>) {
        match overlay as usize {
            index @ ..IN_SCENES => (self.shown[index], self.keys[index]),
            index => self.others.0[index - IN_SCENES],
        }
    }

    fn switch_mut(&mut self, overlay: Overlay) -> (&mut bool, &mut Option<KeyCode>) {
        match overlay as usize {
            index @ ..IN_SCENES => (&mut self.shown[index], &mut self.keys[index]),
            index => {
                let (shown, key) = &mut self.others.0[index - IN_SCENES];
                (shown, key)
            }
        }
    }
}

impl Default for Overlays {
    fn default() -> Self {
        use KeyCode::{F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11};
        let keys = [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11].map(Some);
        Self { shown: default(), keys, others: default() }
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
