//! The plugin, and the order in which its systems run.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use throng::Budget;

use crate::crowd::UseAvoidance;
use crate::planning::{PathBudget, PathDiagnostics};
use crate::queue::PathRequestQueue;
use crate::space::GroundPlane;
use crate::threads::UseThreads;
use crate::{agent, crowd, map, order, planning, queue, reflection, request};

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
    /// Maps take up changes to their tiles, transforms, footprints and links.
    SyncMaps,
    /// New orders and route requests join the [`PathRequestQueue`].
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
            .init_resource::<crowd::Crowds>()
            .init_resource::<crowd::Gatherings>()
            .init_resource::<Time>()
            .init_resource::<Time<Real>>()
            .init_resource::<PathRequestQueue>()
            .init_resource::<map::MapList>()
            .init_resource::<order::ChangedOrders>()
            .init_resource::<agent::Orders>()
            .init_resource::<agent::Mistakes>()
            .init_resource::<request::RouteRequests>()
            .init_resource::<queue::Watches>()
            .init_resource::<map::Footprints>()
            .init_resource::<map::Links>()
            .add_systems(First, planning::begin_frame)
            .add_systems(FixedPreUpdate, request::record_places)
            .add_systems(Last, request::record_places)
            .configure_sets(
                self.schedule,
                (SyncMaps, Request, Plan, Steer, Move).chain().in_set(AllPathfindingSystems),
            )
            .add_systems(
                self.schedule,
                (
                    (map::place_grids, map::lay_footprints, map::lay_links)
                        .chain()
                        .in_set(SyncMaps),
                    (planning::set_clock, agent::land, agent::take_orders, request::take_requests)
                        .chain()
                        .in_set(Request),
                    planning::plan.in_set(Plan),
                    (agent::gather, crowd::avoid, agent::steer, agent::make_way)
                        .chain()
                        .in_set(Steer),
                    (
                        agent::move_agents,
                        request::record_places,
                        agent::report_news,
                        request::report_answers,
                    )
                        .chain()
                        .in_set(Move),
                ),
            );

        #[cfg(feature = "tilemap")]
        {
            use map::tilemap::{
                Rebuilds, TileIndex, apply_tables, follow_tilemaps, index_tiles, shift_zones,
            };
            let rebuilt =
                (shift_zones, agent::shift::follow_rebuilds, request::ask_again_after_rebuilds);
            let follow = (apply_tables, index_tiles, follow_tilemaps, rebuilt).chain();
            app.init_resource::<TileIndex>()
                .init_resource::<Rebuilds>()
                .add_systems(self.schedule, follow.in_set(SyncMaps).before(map::place_grids));
        }
    }
}
