//! The one system that drains the queue, and its budget.

mod desk;
mod diagnostics;
mod upkeep;

use bevy::diagnostic::Diagnostics;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use throng::Budget;

use self::desk::{Desk, Scene};
pub use self::diagnostics::PathDiagnostics;
use crate::queue::PathRequestQueue;
use crate::threads::{Pool, UseThreads};

/// How much planning may do. Change it at any time.
///
/// The time limit is for a whole frame, however many ticks that holds. The other two are for a tick.
///
/// ```
/// # use std::time::Duration;
/// # use bevy::prelude::*;
/// # use bevy_throng::{Budget, PathBudget};
/// fn begin_battle(mut budget: ResMut<PathBudget>) {
///     **budget = Budget::time(Duration::from_millis(3));
/// }
/// ```
#[derive(Resource, Clone, Copy, Debug, Default, Deref, DerefMut, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
pub struct PathBudget(pub Budget);

pub(crate) fn begin_frame(mut queue: ResMut<PathRequestQueue>, mut diagnostics: Diagnostics) {
    queue.time_last_frame = std::mem::take(&mut queue.time_this_frame);
    PathDiagnostics::measure(&queue, &mut diagnostics);
}

pub(crate) fn set_clock(mut queue: ResMut<PathRequestQueue>, time: Res<Time<Real>>) {
    queue.planner.set_time(time.elapsed());
}

pub(crate) fn plan(
    mut queue: ResMut<PathRequestQueue>,
    budget: Res<PathBudget>,
    threads: Res<UseThreads>,
    scene: Scene,
) {
    let began = Instant::now();
    let mut budget = budget.0;
    budget.time = budget.time.map(|time| time.saturating_sub(queue.time_this_frame));
    queue.work_last_tick =
        queue.planner.run(&mut Desk { scene, began, pool: Pool(threads.pool()) }, budget);
    queue.time_this_frame += began.elapsed();
}
