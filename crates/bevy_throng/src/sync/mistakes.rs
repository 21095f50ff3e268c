//! Warnings of the usual mistakes, for a game that does not observe failures.

use std::time::Duration;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use throng::PathError;

/// A level may take a moment to load, so an order has waited this long for a map before it is told.
const PATIENCE: Duration = Duration::from_secs(5);

/// Each sort of mistake is logged once.
#[derive(Resource, Default)]
pub(crate) struct Mistakes {
    logged: HashSet<PathError>,
    /// An agent whose order has found no map yet, and for how long.
    without_map: Option<(Entity, Duration)>,
}

impl Mistakes {
    pub(crate) fn note_failure(&mut self, entity: Entity, reason: PathError) {
        use PathError::*;
        let cure = match reason {
            // These come of play, and a map that cannot be used has said why itself.
            Unreachable | StartBlocked | GoalBlocked | GoalOutside | NoTarget | NoMap
            | InvalidMap => return,
            NotAnAgent => ". Add `Agent::default()` beside its Destination",
            AmbiguousMap => ". Name its NavMap with `OnMap`",
            NoRoom | InvalidRadius => ". Make `Agent::radius` smaller: it is in tiles, not pixels",
            StartOutside => ". Put it on the map, and in 3D use `PathfindingPlugin::on_plane`",
            _ => "",
        };
        if self.logged.insert(reason) {
            warn!("the order of {entity} has failed: {reason}{cure}");
        }
    }

    pub(super) fn note_wait_for_map(&mut self, entity: Entity) {
        self.without_map.get_or_insert((entity, Duration::ZERO));
    }

    pub(super) fn pass_time(&mut self, tick: Duration, is_still_waiting: impl Fn(Entity) -> bool) {
        let waiting = self.without_map.filter(|&(entity, _)| is_still_waiting(entity));
        self.without_map = waiting.map(|(entity, waited)| (entity, waited.saturating_add(tick)));
        if let Some((entity, _)) = self.without_map.filter(|&(_, waited)| waited > PATIENCE)
            && self.logged.insert(PathError::NoMap)
        {
            warn!(
                "the order of {entity} is waiting for a map. Put `NavMap::default()` on a tilemap \
                 or on its parent, or spawn `NavMap::from_grid`"
            );
        }
    }
}
