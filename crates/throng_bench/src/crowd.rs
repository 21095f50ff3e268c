//! `throng-bench crowd`: the real plugin on a tilemap, one line for each frame.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder, available_parallelism};
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{Budget, Grid, Journey, PathBudget, Topology, UseAvoidance};
use serde_json::json;

use crate::builder::Builder;
use crate::scenario::{Scenario, Source};
use crate::time::{median, micros, millis};

const FRAMES_PER_SECOND: u32 = 60;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// How many frames to print
    #[arg(long, default_value_t = 600)]
    frames: u32,
    /// The agents' speed in tiles a second
    #[arg(long, default_value_t = Agent::default().speed)]
    speed: f32,
    /// The planning budget in microseconds a frame
    #[arg(long, default_value_t = 1000)]
    budget_us: u64,
    /// Gives the orders as soon as the map has formed, before it has any tables
    #[arg(long)]
    cold: bool,
    /// Lets agents walk through each other
    #[arg(long)]
    no_avoidance: bool,
    /// How many threads Bevy's compute pool has [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..))]
    threads: Option<u8>,
    /// Builds or razes this many walls on every frame. Orders then keep trying
    #[arg(long, default_value_t = 0)]
    edits: u16,
    /// Prints the agents' positions on every frame, and not only on the last
    #[arg(long)]
    positions: bool,
}

#[derive(Resource, Default)]
struct Tally {
    arrived: usize,
    failed: usize,
    plan_began: Option<Instant>,
    plan_time: Duration,
}

pub fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    ensure!((0.0..f32::INFINITY).contains(&options.speed), bevy_throng::PathError::InvalidSpeed);
    let scenario = options.source.load()?;
    let mut app = new_app(options.threads.map(usize::from));
    app.insert_resource(UseAvoidance(!options.no_avoidance));
    let map = spawn_tilemap(app.world_mut(), &scenario);
    let agent = Agent::default().with_speed(options.speed).with_radius(options.source.radius);
    let centre = |tile| Topology::default().centre(tile);
    let at = |tile| Transform::from_translation(centre(tile).extend(0.0));
    let agents: Vec<_> = scenario
        .queries
        .iter()
        .map(|query| app.world_mut().spawn((agent.clone(), at(query.start))).id())
        .collect();
    let is_unready = |grid: &Grid| !options.cold && grid.needs_upkeep();
    while app.world().get::<NavMap>(map).and_then(NavMap::grid).is_none_or(is_unready) {
        app.update();
    }

    app.insert_resource(PathBudget(Budget::time(Duration::from_micros(options.budget_us))));
    for (&agent, query) in agents.iter().zip(&scenario.queries) {
        let order = Destination::point(centre(query.goal));
        app.world_mut().entity_mut(agent).insert(if options.edits > 0 {
            order.keep_trying()
        } else {
            order
        });
    }
    let mut waiting = agents.clone();
    let mut builder = app.world().get(map).map(|storage| Builder::new(&scenario, storage));
    for frame in 1..=options.frames {
        if let Some(builder) = &mut builder {
            (0..options.edits).for_each(|_| builder.edit(app.world_mut()));
        }
        let update_time = time_update(&mut app);

        let (world, tally) = (app.world(), app.world().resource::<Tally>());
        waiting.retain(|&agent| {
            world.entity(agent).contains::<Destination>()
                && world.get(agent).and_then(Journey::route).is_none()
        });
        let mut line = json!({
            "plan_us": micros(tally.plan_time),
            "update_us": micros(update_time),
            "waiting": waiting.len(),
            "failed": tally.failed,
            "arrived": tally.arrived,
        });
        if options.positions || frame == options.frames {
            let transforms = agents.iter().filter_map(|&agent| world.get::<Transform>(agent));
            line["positions"] =
                transforms.map(|transform| json!(transform.translation.xy().to_array())).collect();
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}

/// In milliseconds, over two seconds of frames.
pub fn median_frame(app: &mut App) -> f64 {
    millis(median((0..120).map(|_| time_update(app)).collect()))
}

/// Runs one frame, and returns how long it took.
pub fn time_update(app: &mut App) -> Duration {
    let began = Instant::now();
    app.update();
    began.elapsed()
}

pub fn new_app(threads: Option<usize>) -> App {
    use PathfindingSystems::{Plan, Request, Steer};
    let start_clock = |mut tally: ResMut<Tally>| tally.plan_began = Some(Instant::now());
    let stop_clock = |mut tally: ResMut<Tally>| {
        tally.plan_time = tally.plan_began.map_or_else(default, |at| at.elapsed())
    };

    let threads = threads.unwrap_or_else(available_parallelism);
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    let mut app = App::new();
    app.add_plugins((TimePlugin, PathfindingPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / FRAMES_PER_SECOND,
        ))
        .init_resource::<Tally>()
        .add_systems(
            Update,
            (start_clock.after(Request).before(Plan), stop_clock.after(Plan).before(Steer)),
        )
        .add_observer(|_: On<Arrived>, mut tally: ResMut<Tally>| tally.arrived += 1)
        .add_observer(|_: On<OrderFailed>, mut tally: ResMut<Tally>| tally.failed += 1);
    // The systems form one chain, and handing each to another thread would only blur the times.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.finish();
    app
}

/// Tiles are one unit across and start at the origin, so the world has the file's coordinates.
pub fn spawn_tilemap(world: &mut World, scenario: &Scenario) -> Entity {
    let size = TilemapSize::from(scenario.size);
    let map = world.spawn_empty().id();
    let mut storage = TileStorage::empty(size);
    for (tile, terrain) in scenario.tiles() {
        let position = TilePos::from(tile.as_uvec2());
        let mut tile = world.spawn((position, TilemapId(map)));
        if terrain != throng::Terrain::OPEN {
            tile.insert(Terrain::from(terrain));
        }
        storage.set(&position, tile.id());
    }
    let tiles =
        (TilemapGridSize::new(1.0, 1.0), TilemapTileSize::new(1.0, 1.0), TilemapType::Square);
    world.entity_mut(map).insert((
        size,
        storage,
        tiles,
        TilemapAnchor::BottomLeft,
        NavMap::default(),
    ));
    map
}
