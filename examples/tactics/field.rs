//! The battlefield: its ground, and the walls, fences, doors and ledges between its tiles.

use bevy::color::palettes::tailwind::{AMBER_400, AMBER_800, LIME_950, STONE_200};
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{ReachedWall, Side, TerrainKind, Topology};

use crate::stage::*;

pub const MAP: &str = "
    ...TT......~~.......
    ...TTT.....~~.......
    .a...T.....~~....B..
    ......mm...~~.......
    ..b...mmm..~~.....A.
    ====================
    ..c........~~...C...
    ...........~~.......
    .a.T.......~~~..A.T.
    ...TTT......~~~...TT
    ...TT........~~.....";

pub const FOREST: TerrainKind = TerrainKind(0);

#[derive(Clone, Copy)]
enum Kind {
    Wall,
    Fence,
    Door,
    Ledge,
}

/// Runs of sides: the first tile, the way to the next, how many there are, and the side of each.
const SIDES: [(Kind, [i32; 2], IVec2, i32, IVec2); 9] = [
    (Kind::Wall, [15, 7], IVec2::Y, 3, IVec2::NEG_X),
    (Kind::Wall, [18, 7], IVec2::Y, 3, IVec2::X),
    (Kind::Wall, [15, 9], IVec2::X, 4, IVec2::Y),
    (Kind::Fence, [15, 7], IVec2::X, 2, IVec2::NEG_Y),
    (Kind::Door, [17, 7], IVec2::X, 1, IVec2::NEG_Y),
    (Kind::Wall, [18, 7], IVec2::X, 1, IVec2::NEG_Y),
    (Kind::Ledge, [6, 4], IVec2::X, 5, IVec2::NEG_Y),
    (Kind::Fence, [6, 0], IVec2::Y, 3, IVec2::X),
    (Kind::Fence, [14, 4], IVec2::X, 2, IVec2::NEG_Y),
];

pub fn spawn_field(mut commands: Commands, assets: Res<AssetServer>) {
    let map = spawn_map(&mut commands, &assets, MAP, |letter, tile| {
        let (picture, terrain) = match letter {
            'T' => (TREE, Terrain::cost(2.0).with_kind(FOREST)),
            '~' => (WATER, Terrain::GAP),
            'm' => (MUD, Terrain::cost(3.0)),
            '=' => (ROAD, Terrain::OPEN),
            _ => (GRASS, Terrain::OPEN),
        };
        tile.insert((TileTextureIndex(picture), terrain));
    });
    commands.entity(map).insert(NavMap::for_tilemap(Topology::FOUR_WAY.paying_on_entry()));

    for (kind, first, along, count, across) in SIDES {
        for tile in (0..count).map(|it| IVec2::from(first) + along * it) {
            let [from, to] = [tile, tile + across].map(|it| (it.as_vec2() + 0.5) * TILE);
            let (side, terrain, color) = match kind {
                Kind::Wall => (Side::between(from, to), Terrain::WALL, STONE_200),
                Kind::Fence => (Side::between(from, to), Terrain::GAP, AMBER_800),
                Kind::Door => (Side::between(from, to), Terrain::door(1.0), AMBER_400),
                Kind::Ledge => (Side::one_way(from, to), Terrain::OPEN, LIME_950),
            };
            let size = along.as_vec2() * TILE + 1.5;
            commands.spawn((
                side,
                terrain,
                Sprite::from_color(color, size),
                at(from.midpoint(to), 1.0),
            ));
        }
    }
}

pub fn open_door(reached: On<ReachedWall>, mut doors: Query<(&mut Terrain, &mut Sprite)>) {
    if let Some((mut terrain, mut sprite)) =
        reached.wall.entity.and_then(|it| doors.get_mut(it).ok())
    {
        *terrain = Terrain::open_door(1.0);
        sprite.color.set_alpha(0.25);
    }
}
