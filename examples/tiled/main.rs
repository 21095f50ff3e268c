//! A level from the Tiled editor, through bevy_ecs_tiled.

#[path = "../stage/mod.rs"]
mod stage;
mod terrain;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_throng::prelude::*;

fn main() {
    stage::app("click: send everyone | R: reload the level")
        .add_plugins((TiledPlugin::default(), terrain::plugin))
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (stage::send_all_to_click, reload.run_if(input_just_pressed(KeyCode::KeyR))),
        )
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((TiledMap(assets.load("farm.tmx")), TilemapAnchor::Center, NavMap::default()));
    stage::spawn_camera(&mut commands, Vec2::ZERO, vec2(24.0, 14.0) * stage::TILE);
    stage::spawn_folk(&mut commands, &assets, vec2(-9.5, 0.5) * stage::TILE);
}

fn reload(map: Single<Entity, With<TiledMap>>, mut commands: Commands) {
    commands.entity(*map).insert(RespawnTiledMap);
}
