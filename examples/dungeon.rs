//! A roguelike. Whenever the player acts, two hundred monsters each take a step towards them.
//!
//! Those that the player cannot see are drawn faintly, so that you can watch them come.

mod stage;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{HoldGround, HoldTile, TakeTurn, Topology, TurnTaken};
use rand::prelude::*;

use crate::stage::*;

const MONSTERS: usize = 200;
const SIGHT: f32 = 9.0;

/// The dungeon has one room in each plot.
const PLOTS: IVec2 = ivec2(6, 4);
const PLOT: IVec2 = ivec2(11, 9);

/// The seconds between turns, while a key is held.
const PACE: f32 = 0.12;

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Monster;

/// Is there while the monsters are choosing.
#[derive(Resource)]
struct MonstersTurn;

fn main() -> AppExit {
    app("arrows: move, or strike a monster | space: wait")
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            act.run_if(not(resource_exists::<MonstersTurn>)).before(PathfindingSystems::SyncMaps),
        )
        .add_systems(Update, light.after(PathfindingSystems::Move))
        .add_observer(|_: On<TurnTaken>, mut commands: Commands| {
            commands.remove_resource::<MonstersTurn>()
        })
        .run()
}

/// Rooms of several sizes, each joined to the next two by corridors.
fn draw_dungeon(rng: &mut StdRng) -> String {
    let size = PLOTS * PLOT + 1;
    let mut rows = vec![vec!['#'; size.x as usize]; size.y as usize];
    let mut dig = |min: IVec2, max: IVec2| {
        for row in &mut rows[min.y as usize..=max.y as usize] {
            row[min.x as usize..=max.x as usize].fill('.');
        }
    };
    for plot in (0..PLOTS.element_product()).map(|it| ivec2(it % PLOTS.x, it / PLOTS.x)) {
        let (middle, half) =
            (plot * PLOT + PLOT / 2 + 1, ivec2(rng.random_range(2..5), rng.random_range(2..4)));
        dig(middle - half, middle + half);
        for way in IVec2::AXES.into_iter().filter(|&way| (plot + way).cmplt(PLOTS).all()) {
            dig(middle, middle + way * PLOT);
        }
    }
    rows.into_iter().flat_map(|row| row.into_iter().chain(['\n'])).collect()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let mut rng = StdRng::seed_from_u64(7);
    let drawing = draw_dungeon(&mut rng);
    let map = spawn_map(&mut commands, &assets, &drawing, |letter, tile| {
        let (picture, terrain) =
            if letter == '#' { (WALL, Terrain::WALL) } else { (ROAD, Terrain::OPEN) };
        tile.insert((TileTextureIndex(picture), terrain));
    });
    commands.entity(map).insert(NavMap::for_tilemap(Topology::CHEBYSHEV));

    let start = ((ivec2(2, 2) * PLOT + PLOT / 2).as_vec2() + 0.5) * TILE;
    let piece = (Agent::default().with_speed(1.5 / PACE), HoldTile::default().by_turns());
    commands.spawn((Player, piece.clone(), HoldGround, person(&assets, 1, 1.2), at(start, 3.0)));
    let lairs = places(&drawing, '.').filter(|it| it.distance(start) > SIGHT * TILE);
    for place in lairs.sample(&mut rng, MONSTERS) {
        commands.spawn((Monster, piece.clone(), person(&assets, 0, 1.0), at(place, 2.0)));
    }
}

fn act(
    (keys, time, mut acted_at): (Res<ButtonInput<KeyCode>>, Res<Time>, Local<f32>),
    player: Single<(Entity, &Agent, &mut Transform), With<Player>>,
    idle: Query<Entity, (With<Monster>, Without<Destination>)>,
    mut paths: Pathfinder,
    mut commands: Commands,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Space};
    let is_held = |key| keys.pressed(key) || keys.just_pressed(key);
    let axis = |less, more| i32::from(is_held(more)) - i32::from(is_held(less));
    let way = ivec2(axis(ArrowLeft, ArrowRight), axis(ArrowDown, ArrowUp));
    let (player, agent, mut transform) = player.into_inner();
    let wants_turn =
        (way != IVec2::ZERO || is_held(Space)) && time.elapsed_secs() > *acted_at + PACE;
    let Some(here) = paths.held_tile(player).filter(|_| wants_turn) else { return };

    let request = RouteRequest::for_move(transform.translation.xy(), agent);
    let end = paths
        .route_through(request, [here, here + way])
        .ok()
        .and_then(|it| it.waypoints().next_back());
    match (end, paths.holder_of(here + way)) {
        (Some(_), Some(monster)) => commands.entity(monster).despawn(),
        (Some(end), None) => transform.translation = end.extend(3.0),
        (None, _) => {}
    }
    // One that has caught up has arrived, and needs the order again.
    for monster in idle {
        commands.entity(monster).try_insert(Destination::entity(player));
    }
    commands.queue(TakeTurn);
    commands.insert_resource(MonstersTurn);
    *acted_at = time.elapsed_secs();
}

fn light(
    player: Single<&Transform, With<Player>>,
    map: Single<&NavMap>,
    tiles: Query<(&TilePos, &mut TileColor)>,
    monsters: Query<(&Transform, &mut Sprite), With<Monster>>,
) {
    let seen = map.field_of_view(player.translation.xy(), SIGHT);
    for (position, mut color) in tiles {
        let level = if seen.contains(&UVec2::from(position).as_ivec2()) { 1.0 } else { 0.3 };
        color.reborrow().map_unchanged(|it| &mut it.0).set_if_neq(Color::srgb(level, level, level));
    }
    for (transform, mut sprite) in monsters {
        let is_seen =
            map.world_to_tile(transform.translation.xy()).is_some_and(|it| seen.contains(&it));
        sprite.color.set_alpha(if is_seen { 1.0 } else { 0.3 });
    }
}
