//! Avian moves the agents. The plugin only says how fast they want to go, so they can shove crates.

mod stage;

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{AgentVelocity, MovedByGame};
use stage::TILE;

const LEVEL: &str = "
    ########################
    #..........#...........#
    #..........#...........#
    #..........#....####...#
    #.......c..#.......#...#
    #.aa.....c.....c...#...#
    #.aa.....c.........#...#
    #.aa....c..............#
    #..........#.....c.....#
    #...###....#...........#
    #..........#...........#
    ########################";

fn main() {
    // Avian steps in FixedPostUpdate, so each of its steps has a fresh velocity.
    stage::app_with(PathfindingPlugin::default().in_schedule(FixedUpdate), "click: send everyone")
        .add_plugins(PhysicsPlugins::default().with_length_unit(TILE))
        .insert_resource(Gravity::ZERO)
        .add_systems(Startup, setup)
        .add_systems(Update, stage::send_all_to_click)
        .add_systems(FixedUpdate, drive.after(PathfindingSystems::Move))
        .run();
}

fn drive(mut agents: Query<(&AgentVelocity, &mut LinearVelocity)>) {
    for (wanted, mut velocity) in &mut agents {
        velocity.0 = **wanted;
    }
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    stage::spawn_map(&mut commands, &assets, LEVEL, |letter, tile| {
        if letter == '#' {
            tile.insert((TileTextureIndex(stage::WALL), Terrain::WALL));
        }
    });
    for place in stage::places(LEVEL, '#') {
        commands.spawn((RigidBody::Static, Collider::rectangle(TILE, TILE), stage::at(place, 0.0)));
    }
    for place in stage::places(LEVEL, 'c') {
        let body = (RigidBody::Dynamic, Collider::rectangle(0.7 * TILE, 0.7 * TILE));
        let drag = (ColliderDensity(0.2), LinearDamping(3.0), AngularDamping(3.0));
        let sprite = Sprite::from_color(Color::srgb_u8(168, 116, 62), Vec2::splat(0.7 * TILE));
        commands.spawn((body, drag, sprite, stage::at(place, 1.0)));
    }
    for (coat, place) in (0..).zip(stage::places(LEVEL, 'a')) {
        // A collider a little smaller than the agent leaves avoidance room to work.
        let body = (RigidBody::Dynamic, Collider::circle(0.25 * TILE), LockedAxes::ROTATION_LOCKED);
        let look = (stage::person(&assets, coat, 1.0), stage::at(place, 2.0));
        commands.spawn((Agent::default(), MovedByGame, body, look));
    }
}
