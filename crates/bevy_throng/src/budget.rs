//! The resource that limits planning.

use bevy::prelude::*;
use throng::Budget;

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
#[type_path = "bevy_throng::planning"]
pub struct PathBudget(pub Budget);
