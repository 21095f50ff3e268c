//! The plugin that runs the systems of the overlays that are on.

use bevy::gizmos::GizmoPlugin;
use bevy::prelude::*;

use super::overlays::{self, Overlay, Overlays};
use super::pen::{DEPTH_BIAS, LINE_WIDTH, OverlayGizmos};
use super::{agents, crowd, maps, panel, portals, search, traffic};

/// Draws the [`Overlay`]s. They start off, and F1 to F12 toggle them: see [`Overlays`].
///
/// An overlay that is off runs no system. In an app without gizmos, nothing is drawn.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_throng::{Overlay, PathfindingDebugPlugin};
///
/// PathfindingDebugPlugin::default().showing(Overlay::Panel).with_key(Overlay::Terrain, KeyCode::KeyT);
/// ```
#[derive(Clone, Debug, Default)]
pub struct PathfindingDebugPlugin {
    overlays: Overlays,
}

impl PathfindingDebugPlugin {
    /// Starts with this overlay on.
    pub fn showing(mut self, overlay: Overlay) -> Self {
        self.overlays.set(overlay, true);
        self
    }

    /// Toggles this overlay with another key, or with none.
    pub fn with_key(mut self, overlay: Overlay, key: impl Into<Option<KeyCode>>) -> Self {
        self.overlays.bind(overlay, key);
        self
    }
}

impl Plugin for PathfindingDebugPlugin {
    fn build(&self, app: &mut App) {
        let has_keyboard = resource_exists::<ButtonInput<KeyCode>>;
        app.insert_resource(self.overlays.clone())
            .register_type::<Overlays>()
            .add_systems(PostUpdate, overlays::toggle.run_if(has_keyboard));
    }

    // By now every other plugin has been added, in whatever order.
    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<GizmoPlugin>()
            || !app.is_plugin_added::<crate::PathfindingPlugin>()
        {
            warn!(
                "PathfindingDebugPlugin draws nothing without PathfindingPlugin and Bevy's GizmoPlugin"
            );
            return;
        }
        let shown = |overlay| move |overlays: Res<Overlays>| overlays.is_shown(overlay);
        // What is kept from frame to frame needs one more run, to be taken down.
        let shown_or_toggled = |overlay| {
            move |overlays: Res<Overlays>| overlays.is_shown(overlay) || overlays.is_changed()
        };
        let line = GizmoLineConfig { width: LINE_WIDTH, ..default() };
        app.insert_gizmo_config(
            OverlayGizmos,
            GizmoConfig { line, depth_bias: DEPTH_BIAS, ..default() },
        )
        .add_systems(
            PostUpdate,
            (
                maps::keep_drawn(Overlay::Terrain, maps::draw_terrain)
                    .run_if(shown_or_toggled(Overlay::Terrain)),
                maps::keep_drawn(Overlay::Regions, maps::draw_regions)
                    .run_if(shown_or_toggled(Overlay::Regions)),
                maps::keep_drawn(Overlay::Fixtures, maps::draw_fixtures)
                    .run_if(shown_or_toggled(Overlay::Fixtures)),
                maps::keep_drawn(Overlay::Clearance, maps::draw_clearance)
                    .run_if(shown_or_toggled(Overlay::Clearance)),
                maps::keep_drawn(Overlay::Portals, portals::draw)
                    .run_if(shown_or_toggled(Overlay::Portals)),
                search::draw.run_if(shown(Overlay::Search)),
                agents::draw_raw_routes.run_if(shown(Overlay::RawRoutes)),
                agents::draw_smoothed_routes.run_if(shown(Overlay::SmoothedRoutes)),
                agents::draw_states.run_if(shown(Overlay::Agents)),
                crowd::draw_radii.run_if(shown(Overlay::Radii)),
                crowd::draw_velocities.run_if(shown(Overlay::Velocities)),
                traffic::draw.run_if(shown(Overlay::Traffic)),
                panel::update
                    .run_if(shown_or_toggled(Overlay::Panel))
                    .before(bevy::ui::UiSystems::Prepare),
            )
                .chain()
                .after(overlays::toggle)
                .after(crate::PathfindingSystems::Move),
        );
    }
}
