//! Two dozen agents go round a wall, with no assets. This is the README's program.

use bevy::prelude::*;
use bevy_throng::{Grid, Topology, prelude::*};

fn main() {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, PathfindingPlugin::default()));
    app.add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands) -> Result {
    commands.spawn((Camera2d, Transform::from_xyz(320.0, 240.0, 0.0)));
    commands.spawn(NavMap::from_grid(Grid::new(32, 24, Topology::EIGHT_WAY)?, Vec2::splat(20.0)));

    let wall = Sprite::from_color(Color::BLACK, vec2(40.0, 320.0));
    commands.spawn((wall, Footprint::new(2, 16), Transform::from_xyz(320.0, 160.0, 0.0)));

    for row in 0..24 {
        let sprite = Sprite::from_color(Color::WHITE, Vec2::splat(10.0));
        let start = Transform::from_xyz(50.0, 10.0 + 20.0 * row as f32, 1.0);
        commands
            .spawn((sprite, start, Agent::default(), Destination::point(vec2(550.0, 90.0))))
            .observe(|arrived: On<Arrived>| info!("{} is there", arrived.entity));
    }
    Ok(())
}
