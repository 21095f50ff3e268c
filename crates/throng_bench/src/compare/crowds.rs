//! Whole frames of the real plugin, for crowds of several sizes, with one thread and with two.

use anyhow::Result;
use bevy::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{Budget, PathBudget, PathRequestQueue, UseThreads};
use fastrand::Rng;

use super::maps::{Canvas, generate, grid_of};
use super::table::{Table, figure};
use crate::crowd::{new_app, time_update};
use crate::scenario::Scenario;
use crate::time::{median, millis};

const FRAME_HEADS: &[&str] = &[
    "Agents",
    "Town",
    "One thread, ms",
    "µs an agent",
    "Two threads, ms",
    "Gain",
    "All idle, ms",
    "ns an idle agent",
];
const PLAN_HEADS: &[&str] =
    &["Goals", "Routes shared", "One thread, µs a route", "Two threads", "Gain"];
const STORM_HEADS: &[&str] =
    &["Orders", "Their frame, ms", "µs an order", "Planning, median ms", "Planning, worst ms"];

/// The map grows with the crowd, so that each agent has this many tiles.
const TILES_PER_AGENT: usize = 26;

/// An errand leads at most this many tiles along each axis, so that 100,000 are soon planned.
const ERRAND: u32 = 64;
const TIMED_FRAMES: usize = 120;

pub fn measure() -> Result<[Table; 3]> {
    let frames = [1_000, 10_000, 100_000].into_iter().map(frame_row).collect::<Result<_>>()?;
    let town = generate(512, Canvas::town, 10_000)?;
    let plans =
        [10_000, 4].into_iter().map(|goals| plan_row(&town, goals)).collect::<Result<_>>()?;
    let storms = [1_000, 10_000, 100_000].into_iter().map(storm_row).collect::<Result<_>>()?;
    Ok([
        Table { title: "A whole headless frame", heads: FRAME_HEADS, rows: frames },
        Table { title: "Planning for 10,000 agents", heads: PLAN_HEADS, rows: plans },
        Table { title: "A storm of orders", heads: STORM_HEADS, rows: storms },
    ])
}

/// A prepared map, and an idle agent at the start of each query.
fn populate(scenario: &Scenario) -> Result<(App, Entity, Vec<Entity>)> {
    let mut app = new_app(Some(2));
    let mut map =
        NavMap::from_grid(grid_of(scenario, throng::Grid::DEFAULT_TABLE_LIMIT)?, Vec2::ONE);
    map.prepare([]);
    let world = app.world_mut();
    let map = world.spawn(map).id();
    let places = scenario.queries.iter().map(|query| (query.start.as_vec2() + 0.5).extend(0.0));
    let agents = world
        .spawn_batch(places.map(|at| (Agent::default(), Transform::from_translation(at))))
        .collect();
    (0..120).for_each(|_| app.update());
    Ok((app, map, agents))
}

/// The median frame with one thread and with two. They take turns, since the machine's pace drifts.
fn time_frames(app: &mut App) -> [f64; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for frame in 0..TIMED_FRAMES {
        let turn = frame / 10 % 2;
        app.insert_resource(UseThreads(turn == 1));
        times[turn].push(time_update(app));
    }
    times.map(|times| millis(median(times)))
}

fn side_for(agents: usize) -> u32 {
    (agents * TILES_PER_AGENT).isqrt() as u32
}

fn send_on_errands(world: &mut World, map: Entity, agents: Vec<Entity>) {
    let mut rng = Rng::with_seed(1);
    for agent in agents {
        let from = world.get::<Transform>(agent).map_or(Vec2::ZERO, |it| it.translation.xy());
        let to = world
            .get::<NavMap>(map)
            .and_then(|map| map.random_reachable(from, ERRAND, rng.u64(..)));
        world.entity_mut(agent).insert(Destination::point(to.unwrap_or(from)));
    }
}

/// Everyone is given an order on one frame, under the default budget.
fn storm_row(count: usize) -> Result<Vec<String>> {
    let (mut app, map, agents) = populate(&generate(side_for(count), Canvas::town, count)?)?;
    send_on_errands(app.world_mut(), map, agents);
    let frame = millis(time_update(&mut app));
    let mut planning = Vec::new();
    while planning.len() < TIMED_FRAMES && app.world().resource::<PathRequestQueue>().depth() > 0 {
        app.update();
        planning.push(app.world().resource::<PathRequestQueue>().planning_time());
    }
    let worst = planning.iter().copied().max().unwrap_or_default();
    let times = [median(planning), worst].map(|time| format!("{:.2}", millis(time)));
    Ok([count.to_string(), figure(frame), figure(frame * 1e3 / count as f64)]
        .into_iter()
        .chain(times)
        .collect())
}

fn frame_row(count: usize) -> Result<Vec<String>> {
    let side = side_for(count);
    let (mut app, map, agents) = populate(&generate(side, Canvas::town, count)?)?;
    let [idle, _] = time_frames(&mut app);

    send_on_errands(app.world_mut(), map, agents);
    // One unlimited frame plans everything, and then the crowd has a second to mingle.
    app.insert_resource(PathBudget(Budget::UNLIMITED));
    (0..60).for_each(|_| app.update());
    app.insert_resource(PathBudget::default());
    let [one, two] = time_frames(&mut app);
    Ok(vec![
        count.to_string(),
        format!("{side} × {side}"),
        format!("{one:.2}"),
        format!("{:.2}", one * 1e3 / count as f64),
        format!("{two:.2}"),
        format!("{:.2}", one / two),
        format!("{idle:.2}"),
        figure(idle * 1e6 / count as f64),
    ])
}

fn plan_row(town: &Scenario, goals: usize) -> Result<Vec<String>> {
    let (mut micros, mut shared) = (Vec::new(), 0);
    for uses_threads in [false, true] {
        let (mut app, _, agents) = populate(town)?;
        for (agent, query) in agents.into_iter().zip(town.queries[..goals].iter().cycle()) {
            app.world_mut()
                .entity_mut(agent)
                .insert(Destination::point(query.goal.as_vec2() + 0.5));
        }
        app.insert_resource(UseThreads(uses_threads))
            .insert_resource(PathBudget(Budget::UNLIMITED));
        // A frame's planning time is reported on the next.
        (0..2).for_each(|_| app.update());
        let queue = app.world().resource::<PathRequestQueue>();
        micros.push(millis(queue.planning_time()) * 1e3 / town.queries.len() as f64);
        shared = queue.totals().shared;
    }
    let gain = format!("{:.2}", micros[0] / micros[1]);
    Ok(vec![goals.to_string(), shared.to_string(), figure(micros[0]), figure(micros[1]), gain])
}
