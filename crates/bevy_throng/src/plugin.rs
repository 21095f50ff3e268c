//! The plugin, and the order in which its systems run.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use throng::Budget;

use crate::agent::{Touched, UseAvoidance};
use crate::budget::PathBudget;
use crate::diagnostics::PathDiagnostics;
use crate::queue::PathRequestQueue;
use crate::space::GroundPlane;
use crate::threads::UseThreads;
use crate::{map, reflection, request, sync};

/// Finds routes for agents under a budget, and walks them.
///
/// ```
/// # use std::time::Duration;
/// # use bevy::prelude::*;
/// use bevy_throng::{Budget, PathfindingPlugin};
///
/// let budget = Budget::time(Duration::from_micros(500));
/// App::new().add_plugins(PathfindingPlugin::default().in_schedule(FixedUpdate).with_budget(budget));
/// ```
#[derive(Clone, Debug)]
pub struct PathfindingPlugin {
    schedule: InternedScheduleLabel,
    budget: Budget,
    avoids: bool,
    ground: GroundPlane,
}

impl PathfindingPlugin {
    /// Runs in this schedule instead of [`Update`]. Each run of it is one *tick*.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Starts with this [`PathBudget`] instead of one millisecond a frame.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Lays maps in this plane instead of XY.
    pub fn on_plane(self, ground: GroundPlane) -> Self {
        Self { ground, ..self }
    }

    /// Starts with [`UseAvoidance`] off, so that agents walk through each other.
    pub fn without_avoidance(self) -> Self {
        Self { avoids: false, ..self }
    }
}

impl Default for PathfindingPlugin {
    fn default() -> Self {
        Self {
            schedule: Update.intern(),
            budget: Budget::default(),
            avoids: true,
            ground: default(),
        }
    }
}

/// Holds all of the [`PathfindingSystems`], so that one run condition pauses them together. Orders
/// and edits that are made meanwhile are taken up when they run again.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::AllPathfindingSystems;
/// # let is_playing = || true;
/// App::new().configure_sets(Update, AllPathfindingSystems.run_if(is_playing));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AllPathfindingSystems;

/// The plugin's stages, which run in this order. Edit maps and give orders before
/// [`SyncMaps`](Self::SyncMaps) to have them acted on in the same tick.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathfindingSystems {
    /// Maps take up changes to their tiles, transforms, footprints, sides and links. New ground takes up to
    /// half of the [`PathBudget`].
    SyncMaps,
    /// Changes to agents are read, and new orders and route requests join the [`PathRequestQueue`].
    Request,
    /// Searching, smoothing and upkeep. This is what the [`PathBudget`] limits.
    Plan,
    /// Agents work out their next move, along their routes and round each other.
    Steer,
    /// Their transforms are written, and then the tick's events are triggered.
    Move,
}

impl Plugin for PathfindingPlugin {
    fn build(&self, app: &mut App) {
        use PathfindingSystems::{Move, Plan, Request, Steer, SyncMaps};

        PathDiagnostics::register(app);
        reflection::register_types(app);
        app.insert_resource(PathBudget(self.budget))
            .insert_resource(UseAvoidance(self.avoids))
            .insert_resource(UseThreads(true))
            .insert_resource(self.ground)
            .init_resource::<Time>()
            .init_resource::<Time<Real>>()
            .init_resource::<PathRequestQueue>()
            .init_resource::<map::MapList>()
            .init_resource::<map::Footprints>()
            .init_resource::<map::Links>()
            .init_resource::<map::Sides>()
            .init_resource::<sync::Turns>()
            .init_resource::<sync::Unreported>()
            .init_resource::<sync::Mistakes>()
            .init_resource::<Touched>();
        let maps = (
            map::place_grids,
            map::lay_footprints,
            map::lay_sides,
            map::lay_links,
            map::update_rooms,
        );
        let inputs = (
            sync::list_earlier_entities,
            sync::list_agents,
            sync::read_agents,
            sync::read_orders,
            sync::take_inputs,
            sync::take_requests,
        );
        let outputs = (
            sync::move_agents,
            request::record_places,
            sync::report_turn,
            sync::report_events,
            sync::report_answers,
        );
        let stages = (SyncMaps, Request, Plan, Steer, Move);
        app.configure_sets(self.schedule, stages.chain().in_set(AllPathfindingSystems))
            .add_systems(First, sync::begin_frame)
            .add_systems(FixedPreUpdate, request::record_places)
            .add_systems(Last, (sync::end_frame, request::record_places))
            .add_systems(
                self.schedule,
                (
                    maps.chain().in_set(SyncMaps),
                    inputs.chain().in_set(Request),
                    sync::plan.in_set(Plan),
                    (sync::take_turn, sync::step, sync::write_journeys).chain().in_set(Steer),
                    // In no set, since it is for when a run condition has stopped them.
                    sync::stand_still.after(Steer).before(Move),
                    outputs.chain().in_set(Move),
                ),
            );

        #[cfg(feature = "tilemap_chunk")]
        {
            let follow = map::tilemap::set_up(app, self.schedule);
            app.add_systems(self.schedule, follow.in_set(SyncMaps).before(map::place_grids));
        }
        #[cfg(feature = "serde")]
        app.add_systems(
            self.schedule,
            map::convert_old_zones.in_set(SyncMaps).after(map::lay_links),
        );
    }
}
