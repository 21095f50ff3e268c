//! The base, its loft, its rooms, and its doors, which open for whoever comes to them.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{Floor, Link, OnMap, ReachedWall, Rooms, ToFloor};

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

/// The floor over the south-west of the base, whose corner is at [`LOFT_CORNER`]. `^` is a stair.
pub const LOFT: &str = "
    ###########################
    #ssssssssssss#ssssssssssss#
    #ssssssssssss#ssssssss^sss#
    #ssssssssssss#ssssssssssss#
    #ssssssssssss+ssssssssssss#
    #ssssssssssss#ssssssssssss#
    #ss^sssssssss#ssssssssssss#
    #ssssssssssss#ssssssssssss#
    ###########################";

pub const LOFT_CORNER: Vec2 = vec2(0.0, 6.0 * TILE);

const CROPS: u32 = 9;
const PAVING: u32 = 10;
const SHUT: u32 = 13;

/// Routes pay this for a door, whether it is open or shut.
const TOLL: f32 = 2.0;

/// It is open until this time.
#[derive(Component, Default)]
pub struct Door(f32);

pub fn spawn(commands: &mut Commands, assets: &AssetServer) {
    let dress = |letter, tile: &mut EntityCommands| {
        match letter {
            '#' => tile.insert((TileTextureIndex(WALL), Terrain::WALL)),
            '+' => tile.insert((TileTextureIndex(SHUT), Terrain::door(TOLL), Door::default())),
            'f' => tile.insert(TileTextureIndex(CROPS)),
            's' => tile.insert(TileTextureIndex(MUD)),
            '=' => tile.insert(TileTextureIndex(ROAD)),
            _ => tile.insert(TileTextureIndex(PAVING)),
        };
    };
    let map = stage::spawn_map(commands, assets, DRAWING, dress);
    commands.entity(map).insert(Rooms::default());
    let loft = stage::spawn_tilemap(commands, assets, LOFT, dress);
    commands.entity(loft).insert((OnMap(map), Floor(1), stage::at(LOFT_CORNER, 60.0)));
    for stairs in stage::places(LOFT, '^').map(|it| it + LOFT_CORNER) {
        let link = (Link::two_way(stairs, stairs).with_cost(2.0), ToFloor(1));
        commands.spawn((link, stage::building(assets, stage::TOWER, 1.0), stage::at(stairs, 65.0)));
    }
}

/// Gives each room a colour of its own.
pub fn tint_rooms(
    map: Single<(&NavMap, &Rooms), Changed<Rooms>>,
    tiles: Query<(&TilemapId, &TilePos, &mut TileColor)>,
) {
    let (map, rooms) = *map;
    let all = Vec::from_iter(rooms.all());
    for (tilemap, &position, mut color) in tiles {
        let room = map.tile_of(tilemap.0, position).and_then(|it| rooms.room_of(it));
        let hue =
            room.and_then(|it| all.binary_search(&it).ok()).map(|it| it as f32 * 137.5 % 360.0);
        color
            .reborrow()
            .map_unchanged(|it| &mut it.0)
            .set_if_neq(hue.map_or(Color::WHITE, |it| Color::hsl(it, 0.9, 0.8)));
    }
}

/// Draws the loft, and those in it, over the ground floor. Tab lifts it off.
pub fn show_floors(
    things: Query<(&Floor, &mut Visibility, &mut Transform, Has<Agent>)>,
    keys: Res<ButtonInput<KeyCode>>,
    mut is_lifted: Local<bool>,
) {
    *is_lifted ^= keys.just_pressed(KeyCode::Tab);
    for (floor, mut visibility, mut transform, is_agent) in things {
        let is_hidden = *is_lifted && floor.0 > 0;
        visibility.set_if_neq(if is_hidden { Visibility::Hidden } else { Visibility::Inherited });
        if is_agent {
            transform.translation.z = 50.0 + 20.0 * f32::from(floor.0);
        }
    }
}

pub fn knock(reached: On<ReachedWall>, mut doors: Query<&mut Door>, time: Res<Time>) {
    if let Some(mut door) = reached.wall.entity.and_then(|it| doors.get_mut(it).ok()) {
        door.0 = time.elapsed_secs() + 1.0;
    }
}

/// A door stays open for a second after the last has left it.
pub fn swing_doors(
    doors: Query<(&mut Door, &TilemapId, &TilePos, &mut Terrain, &mut TileTextureIndex)>,
    agents: Query<(&Transform, &Floor), With<Agent>>,
    (map, time): (Single<&NavMap>, Res<Time>),
) {
    for (mut door, tilemap, &position, mut terrain, mut texture) in doors {
        let Some(tile) = map.tile_of(tilemap.0, position) else { continue };
        let (centre, now) = (map.centre_of(tile).unwrap_or_default(), time.elapsed_secs());
        let is_near = |(it, floor): (&Transform, &Floor)| {
            floor.0 == map.floor_of(tile) && it.translation.xy().distance(centre) < 1.2 * TILE
        };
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
