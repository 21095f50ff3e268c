//! A server with no window: a plain grid, a fixed step, and a budget that repeats exactly.

use bevy::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{Budget, Grid, Topology};

fn main() -> AppExit {
    let plugin =
        PathfindingPlugin::default().in_schedule(FixedUpdate).with_budget(Budget::work(10_000));
    let pace = bevy::app::ScheduleRunnerPlugin::run_loop(Time::<Fixed>::default().timestep());
    App::new().add_plugins((MinimalPlugins.set(pace), plugin)).add_systems(Startup, setup).run()
}

fn setup(mut commands: Commands) -> Result {
    let mut grid = Grid::new(16, 8, Topology::EIGHT_WAY)?;
    (0..6).try_for_each(|y| grid.set(ivec2(8, y), Terrain::WALL))?;
    commands.spawn(NavMap::from_grid(grid, Vec2::ONE));

    let runner = (Agent::default().with_speed(10.0), Transform::from_xyz(0.5, 0.5, 0.0));
    commands.spawn((runner, Destination::point(vec2(15.5, 0.5)))).observe(
        |_: On<Arrived>, time: Res<Time>, mut exit: MessageWriter<AppExit>| {
            println!("arrived after {:.2} s", time.elapsed_secs());
            exit.write(AppExit::Success);
        },
    );
    Ok(())
}
