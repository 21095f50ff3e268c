//! The base, and its doors, which open for whoever comes to them.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::ReachedWall;
use bevy_throng::prelude::*;

use crate::stage::{self, MUD, ROAD, TILE, WALL};

/// `f` is a field, `s` a store, `=` a corridor and `+` a door.
pub const DRAWING: &str = "
    ##############################################################
    ##########################............########################
    ####======================............====================####
    ####=#####################............###################=####
    ####=#####################............###################=####
    ####=##########################+#########################=####
    #fffffffffffff#...........#ssssssssss#..........#ffffffffffff#
    #fffffffffffff#...........#ssssssssss#..........#ffffffffffff#
    #fffffffffffff#...........#ssssssssss#..........#ffffffffffff#
    #fffffffffffff#...........+ssssssssss#..........#ffffffffffff#
    #fffffffffffff+...........#ssssssssss#..........#ffffffffffff#
    #fffffffffffff#...........#ssssssssss#..........+ffffffffffff#
    #fffffffffffff#...........#ssssssssss#..........#ffffffffffff#
    #fffffffffffff#...........#ssssssssss#..........#ffffffffffff#
    #fffffffffffff#...........#ssssssssss#..........#ffffffffffff#
    #######+############+##########+###########+###########+######
    #============================================================#
    #============================================================#
    #============================================================#
    ######+############+###########+###########+############+#####
    #...........#sssssssssssss#.........#fffffffffffff#ssssssssss#
    #...........#sssssssssssss#.........#fffffffffffff#ssssssssss#
    #...........#sssssssssssss#.........#fffffffffffff#ssssssssss#
    #...........#sssssssssssss#.........#fffffffffffff+ssssssssss#
    #...........+sssssssssssss#.........#fffffffffffff#ssssssssss#
    #...........#sssssssssssss#.........+fffffffffffff#ssssssssss#
    #...........#sssssssssssss#.........#fffffffffffff#ssssssssss#
    #...........#sssssssssssss#.........#fffffffffffff#ssssssssss#
    #...........#sssssssssssss#.........#fffffffffffff#ssssssssss#
    ######=############=#######################=###########=######
    ######=############=#######################=###########=######
    ######=############=#######################=###########=######
    ######==================================================######
    ######==================================================######
    ##############################################################";

const CROPS: u32 = 9;
const PAVING: u32 = 10;
const SHUT: u32 = 13;

/// Routes pay this for a door, whether it is open or shut.
const TOLL: f32 = 2.0;

/// It is open until this time.
#[derive(Component, Default)]
pub struct Door(f32);

pub fn spawn(commands: &mut Commands, assets: &AssetServer) {
    stage::spawn_map(commands, assets, DRAWING, |letter, tile| {
        match letter {
            '#' => tile.insert((TileTextureIndex(WALL), Terrain::WALL)),
            '+' => tile.insert((TileTextureIndex(SHUT), Terrain::door(TOLL), Door::default())),
            'f' => tile.insert(TileTextureIndex(CROPS)),
            's' => tile.insert(TileTextureIndex(MUD)),
            '=' => tile.insert(TileTextureIndex(ROAD)),
            _ => tile.insert(TileTextureIndex(PAVING)),
        };
    });
}

pub fn knock(reached: On<ReachedWall>, mut doors: Query<&mut Door>, time: Res<Time>) {
    if let Some(mut door) = reached.wall.entity.and_then(|it| doors.get_mut(it).ok()) {
        door.0 = time.elapsed_secs() + 1.0;
    }
}

/// A door stays open for a second after the last has left it.
pub fn swing_doors(
    doors: Query<(&mut Door, &TilePos, &mut Terrain, &mut TileTextureIndex)>,
    agents: Query<&Transform, With<Agent>>,
    time: Res<Time>,
) {
    for (mut door, &position, mut terrain, mut texture) in doors {
        let (centre, now) = ((Vec2::from(position) + 0.5) * TILE, time.elapsed_secs());
        let is_near = |it: &Transform| it.translation.xy().distance(centre) < 1.2 * TILE;
        if now < door.0 && agents.iter().any(is_near) {
            door.0 = now + 1.0;
        }
        let (new, picture) = if now < door.0 {
            (Terrain::open_door(TOLL), ROAD)
        } else {
            (Terrain::door(TOLL), SHUT)
        };
        terrain.set_if_neq(new);
        texture.set_if_neq(TileTextureIndex(picture));
    }
}
