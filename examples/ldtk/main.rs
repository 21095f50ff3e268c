//! Two neighbouring levels from the LDtk editor, through bevy_ecs_ldtk, as one map.

#[path = "../stage/mod.rs"]
mod stage;
mod terrain;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_throng::prelude::*;

fn main() {
    let level_spawn_behavior =
        LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: true };
    stage::app("click: send everyone | R: reload the levels")
        .add_plugins((LdtkPlugin, terrain::plugin))
        .insert_resource(LdtkSettings { level_spawn_behavior, ..default() })
        .insert_resource(LevelSelection::index(0))
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (stage::send_all_to_click, reload.run_if(input_just_pressed(KeyCode::KeyR))),
        )
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let world = LdtkWorldBundle { ldtk_handle: assets.load("keep.ldtk").into(), ..default() };
    commands.spawn((world, NavMap::default()));
    stage::spawn_camera(
        &mut commands,
        vec2(12.0, -7.0) * stage::TILE,
        vec2(24.0, 14.0) * stage::TILE,
    );
    stage::spawn_folk(&mut commands, &assets, vec2(2.5, -2.5) * stage::TILE);
}

fn reload(world: Single<Entity, With<LdtkProjectHandle>>, mut commands: Commands) {
    commands.entity(*world).insert(Respawn);
}
