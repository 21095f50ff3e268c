//! Two patrols are simulated at 10 Hz. The upper one is interpolated between ticks, and the lower is not.

mod stage;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;
use bevy_transform_interpolation::prelude::*;

const LEVEL: &str = "
    ....................
    ......#......#......
    .a....#......#....A.
    ......#......#......
    ....................
    ####################
    ....................
    ......#......#......
    .b....#......#....B.
    ......#......#......
    ....................";

fn main() {
    let plugin = PathfindingPlugin::default().in_schedule(FixedUpdate);
    stage::app_with(plugin, "Ten ticks a second, with interpolation above and without it below")
        .add_plugins(TransformInterpolationPlugin::default())
        .insert_resource(Time::<Fixed>::from_hz(10.0))
        .add_systems(Startup, set_up)
        .run();
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    stage::spawn_map(&mut commands, &assets, LEVEL, |letter, tile| {
        if letter == '#' {
            tile.insert((TileTextureIndex(stage::WALL), Terrain::WALL));
        }
    });
    for (start, end, is_smooth) in [('a', 'A', true), ('b', 'B', false)] {
        for (from, to) in stage::places(LEVEL, start).zip(stage::places(LEVEL, end)) {
            let patrol = Destination::point(to).then(from.into()).looped();
            let sprite = stage::person(&assets, u32::from(is_smooth), 1.0);
            commands
                .spawn((Agent::default(), patrol, sprite, stage::at(from, 50.0)))
                .insert_if(TransformInterpolation, || is_smooth);
        }
    }
}
