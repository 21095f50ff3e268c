//! Runs the simulation, and shares the time budget among the ticks of a frame.

use std::time::Duration;

use bevy::diagnostic::Diagnostics;
use bevy::ecs::entity::EntityHashMap;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use throng::{Budget, Environment, PathError};

use super::surroundings::Surroundings;
use super::unreported::Unreported;
use crate::agent::Touched;
use crate::budget::PathBudget;
use crate::diagnostics::PathDiagnostics;
use crate::queue::PathRequestQueue;
use crate::route::Route;

pub(crate) fn begin_frame(mut queue: ResMut<PathRequestQueue>, mut diagnostics: Diagnostics) {
    queue.time_last_frame = queue.time_this_frame;
    (queue.time_this_frame, queue.is_in_frame) = (Duration::ZERO, true);
    PathDiagnostics::measure(&queue, &mut diagnostics);
}

pub(crate) fn end_frame(mut queue: ResMut<PathRequestQueue>) {
    queue.is_in_frame = false;
}

pub(crate) fn take_inputs(
    mut queue: ResMut<PathRequestQueue>,
    mut world: Surroundings,
    time: Res<Time<Real>>,
) {
    queue.simulation.set_real_time(time.elapsed());
    queue.simulation.take_inputs(&mut world);
}

pub(crate) fn plan(
    mut queue: ResMut<PathRequestQueue>,
    budget: Res<PathBudget>,
    mut world: Surroundings,
    (mut touched, mut unreported): (ResMut<Touched>, ResMut<Unreported>),
    mut awaited: Local<EntityHashMap<u64>>,
) {
    let (began, mut budget): (_, Budget) = (Instant::now(), budget.0);
    if !queue.is_in_frame {
        queue.time_last_frame = std::mem::take(&mut queue.time_this_frame);
    }
    let (reading_time, reading_work) = std::mem::take(&mut queue.reading);
    queue.time_this_frame += reading_time;
    budget.work = budget.work.map(|work| work.saturating_sub(reading_work));
    budget.time = budget.time.map(|time| time.saturating_sub(queue.time_this_frame));
    queue.work_last_tick =
        reading_work + queue.simulation.plan(&mut world, budget, &|| began.elapsed());

    for answer in queue.simulation.take_answers() {
        let (entity, map) = (Entity::from_bits(answer.key), world.map(answer.map));
        let (loading, end) = (world.loading(answer.map), awaited.remove(&entity));
        let end = end.unwrap_or(loading.end).min(loading.end);
        if map.is_err_and(|it| it == PathError::NoMap) && world.maps().contains(&answer.map) {
            // Its map is disabled, or has just been replaced.
            touched.requests.insert(entity);
        } else if loading.start < end && !answer.outcome.as_ref().is_ok_and(|it| !it.is_partial()) {
            // It waits for the ground that was on its way when it first failed, and for no more.
            awaited.insert(entity, end);
            touched.requests.insert(entity);
        } else if answer.outcome.is_ok() || !answer.is_superseded {
            // An old route is worth showing meanwhile, but an old failure says nothing of the new request.
            let outcome = map.and_then(|map| Ok(Route::new(answer.outcome?, map)));
            unreported.answers.push((entity, outcome, answer.is_superseded));
        }
    }
    awaited.retain(|it, _| {
        touched.requests.contains(it) || queue.simulation.route_waited(it.to_bits()).is_some()
    });
    queue.time_this_frame += began.elapsed();
}

pub(crate) fn step(
    mut queue: ResMut<PathRequestQueue>,
    world: Surroundings,
    time: Res<Time>,
    mut unreported: ResMut<Unreported>,
) {
    queue.simulation.step(&world, time.delta_secs());
    unreported.has_step = true;
}
