//! A hundred villagers run errands through a walled village, under a planning budget.

mod controls;
mod county;
mod errands;
mod headless;
mod look;
mod tiles;
mod village;

use std::time::Duration;

use bevy::prelude::*;
use bevy_ecs_tilemap::TilemapPlugin;
use bevy_throng::prelude::*;
use bevy_throng::{Budget, Overlay};
use clap::Parser;
use rand::prelude::*;

use crate::county::County;

#[derive(Parser, Resource, Clone)]
#[command(about = "Villagers run errands through a walled village, under a planning budget")]
struct Options {
    /// How many villagers there are. For each 400, the village gains a walled ward
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    agents: u32,
    /// Which village to generate
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Runs a minute of the same scene with no display, and prints its figures
    #[arg(long)]
    headless: bool,
}

#[derive(Resource, Deref, DerefMut)]
struct Dice(StdRng);

fn main() -> AppExit {
    let options = Options::parse();
    let mut dice = Dice(StdRng::seed_from_u64(options.seed));
    // Thousands of villagers need more routes a second than one millisecond a frame can find.
    let budget = Budget::time(Duration::from_millis(if options.agents > 2000 { 4 } else { 1 }));
    let mut app = App::new();
    app.insert_resource(County::generate(options.agents, &mut dice))
        .insert_resource(dice)
        .insert_resource(options.clone())
        .add_plugins((
            PathfindingPlugin::default().with_budget(budget),
            tiles::plugin,
            errands::plugin,
        ));
    if options.headless {
        return headless::run(app);
    }

    let resolution = controls::VIEW.size().as_uvec2().into();
    let window = Window { title: "Throng".into(), resolution, ..default() };
    // A web server would be asked for a settings file beside each image.
    let assets = AssetPlugin { meta_check: bevy::asset::AssetMetaCheck::Never, ..default() };
    let windows = WindowPlugin { primary_window: Some(window), ..default() };
    app.add_plugins((
        DefaultPlugins.set(ImagePlugin::default_nearest()).set(windows).set(assets),
        TilemapPlugin,
    ))
    .add_plugins((
        PathfindingDebugPlugin::default().showing(Overlay::Panel),
        look::plugin,
        controls::plugin,
    ))
    .run()
}
