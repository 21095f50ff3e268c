//! Three units take turns. The one to move shows every tile in its range, and the route to the one
//! under the cursor.

mod stage;

use bevy::color::palettes::tailwind::{FUCHSIA_300, SKY_200};
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{Link, Profile, TerrainKind};

use crate::stage::*;

const MAP: &str = "
    ....TT.......~~.........
    .O..TTT......~~...##....
    .....T.......~~...#...O.
    ......mm.....~~...#.....
    ..1...mmm....~~.....TT..
    =====================T..
    ...2.....#...~~.........
    ........##...~~...mm....
    ..3..T.......~~~..mmm...
    ....TTT.......~~~.......
    ....TT.........~~..TT...
    ...............~~.......";

const FOREST: TerrainKind = TerrainKind(0);
const RIVER: TerrainKind = TerrainKind(1);

/// Units that are waiting stand in the way of the one that moves.
const STANDING: Footprint = Footprint::new(1, 1);

/// How much a unit's move may cost.
#[derive(Component)]
struct Movement(f32);

/// The units, with the one to move first.
#[derive(Resource)]
struct Turns(Vec<Entity>);

fn main() -> AppExit {
    app("click: move | hold C: cut corners | red walks, blue swims, yellow rides")
        .add_systems(Startup, setup)
        .add_systems(Update, command.after(PathfindingSystems::Move))
        .add_observer(end_turn)
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    spawn_map(&mut commands, &assets, MAP, |letter, tile| {
        let (picture, terrain) = match letter {
            '#' => (WALL, Terrain::WALL),
            'T' => (TREE, Terrain::cost(2.0).with_kind(FOREST)),
            '~' => (WATER, Terrain::GAP.with_kind(RIVER)),
            'm' => (MUD, Terrain::cost(3.0)),
            '=' => (ROAD, Terrain::cost(0.5)),
            'O' => (WELL, Terrain::OPEN),
            _ => (GRASS, Terrain::OPEN),
        };
        tile.insert((TileTextureIndex(picture), terrain));
    });
    if let [from, to] = places(MAP, 'O').collect::<Vec<_>>()[..] {
        commands.spawn(Link::two_way(from, to));
    }

    let units = [
        ('1', 6.0, Profile::default()),
        ('2', 7.0, Profile::default().seeing(RIVER, Terrain::cost(1.0))),
        ('3', 9.0, Profile::default().seeing(FOREST, Terrain::WALL)),
    ];
    let mut turns = Vec::new();
    for (coat, (letter, movement, profile)) in (0..).zip(units) {
        let (agent, place) =
            (Agent::default().with_profile(profile).without_avoidance(), places(MAP, letter).sum());
        let mut unit =
            commands.spawn((person(&assets, coat, 1.0), at(place, 2.0), agent, Movement(movement)));
        turns.push(unit.insert_if(STANDING, || letter != '1').id());
    }
    commands.insert_resource(Turns(turns));
}

fn command(
    turns: Res<Turns>,
    units: Query<(&Agent, &Movement, &Transform), Without<Destination>>,
    (cursor, keys): (Cursor, Res<ButtonInput<KeyCode>>),
    mut paths: Pathfinder,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let Ok((agent, movement, transform)) = units.get(turns.0[0]) else { return };
    let from = transform.translation.xy();
    let rules = Destination::point(from).tile_by_tile();
    let rules = if keys.pressed(KeyCode::KeyC) { rules.cutting_corners() } else { rules };
    let Ok(range) = paths.move_range(RouteRequest::new(from, rules).for_agent(agent), movement.0)
    else {
        return;
    };
    for (tile, _) in range.tiles() {
        gizmos.rect_2d(range.centre(tile), Vec2::splat(0.8 * TILE), SKY_200.with_alpha(0.6));
    }

    let tile = cursor.point().and_then(|point| paths.world_to_tile(point));
    let Some(route) = tile.and_then(|tile| range.route_to(&paths, tile)) else { return };
    gizmos.linestrip_2d(route.waypoints(), Color::WHITE);
    route.crossings().for_each(|[entry, exit]| gizmos.line_2d(entry, exit, FUCHSIA_300));
    if let Some(end) = route.waypoints().next_back() {
        gizmos.text_2d(
            end + Vec2::Y * 3.0,
            &format!("{:.1}", route.cost()),
            3.5,
            Vec2::ZERO,
            Color::WHITE,
        );
    }
    if cursor.buttons.just_pressed(MouseButton::Left) {
        commands.entity(turns.0[0]).insert(Destination::along(route));
    }
}

fn end_turn(arrived: On<Arrived>, mut turns: ResMut<Turns>, mut commands: Commands) {
    commands.entity(arrived.entity).insert(STANDING);
    turns.0.rotate_left(1);
    commands.entity(turns.0[0]).remove::<Footprint>();
}
