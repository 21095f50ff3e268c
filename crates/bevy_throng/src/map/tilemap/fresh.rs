//! Keeps a tilemap out of its map until the game has had its turn to tag it.
//!
//! Level editors' crates spawn their tilemaps in `PreUpdate`, and games tag them in `Update`. Fixed
//! ticks come between the two, and would see a level with no walls. A tilemap that is spawned at any
//! other time is not held back, so a lockstep game sees its own on the same tick at any frame rate.

use bevy::app::MainScheduleOrder;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;

/// The change ticks at which this frame's `PreUpdate` began and ended, until its fixed ticks are over.
#[derive(Resource, Default)]
pub(crate) struct Fresh {
    began: Option<Tick>,
    ended: Option<Tick>,
}

impl Fresh {
    pub(super) fn includes(&self, added: Tick) -> bool {
        self.began.zip(self.ended).is_some_and(|(began, ended)| added.is_newer_than(began, ended))
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct AfterPreUpdate;

pub(super) fn hold_fresh_tilemaps(app: &mut App) {
    let Some(mut order) = app.world_mut().get_resource_mut::<MainScheduleOrder>() else { return };
    let Some(place) = order.labels.iter().position(|&it| it == PreUpdate.intern()) else { return };
    order.labels.insert(place + 1, AfterPreUpdate.intern());

    let begin = |mut fresh: ResMut<Fresh>, now: SystemChangeTick| {
        *fresh = Fresh { began: Some(now.this_run()), ended: None };
    };
    let end = |mut fresh: ResMut<Fresh>, now: SystemChangeTick| fresh.ended = Some(now.this_run());
    let release = |mut fresh: ResMut<Fresh>| *fresh = default();
    app.add_systems(First, begin)
        .add_systems(AfterPreUpdate, end)
        .add_systems(RunFixedMainLoop, release.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
        .edit_schedule(AfterPreUpdate, |it| _ = it.set_executor(SingleThreadedExecutor::new()));
}
