//! Swordsmen, archers, sappers and a giant raze a walled base. Each weighs a wall against the way
//! round, and takes any breach that the others make.

mod stage;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{Journey, Profile};

use crate::stage::*;

const MAP: &str = "
    ..........T.............................
    .s.................................T....
    .a.......########################.......
    .s.......#......................#.....s.
    .b.......#..H.......H........H..#.....a.
    .s......#.......................#.....s.
    .a.....#........##########......#.......
    ......#.........#........#......#..~~~..
    .....#..........#........#......#.~~~~~.
    .....#...H......#...H....#..H...#.~~~~~.
    ..g..#..........#........#......#..~~~~.
    .....#..........#........#......#...~~..
    .....#..........##########......#.......
    .s...#..........................#.......
    .a...#......H............H.....#........
    .s...#........................#.....b...
    .b...#########################......s...
    .s..................................a...
    .a....T............T................s...
    ..............................T.........";

/// Seconds of one swordsman's work. A wall's toll is what it has left, times his speed.
#[derive(Component)]
struct Health(f32);

#[derive(Component)]
struct Attacker {
    /// How many times faster than a swordsman it breaks walls.
    against_walls: f32,
    victim: Option<Entity>,
}

const SPEED: f32 = 3.0;

fn main() -> AppExit {
    app("click: send a swordsman | right-click: send an archer")
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (reinforce, choose_targets, attack, crumble)
                .chain()
                .before(PathfindingSystems::SyncMaps),
        )
        .add_observer(|arrived: On<Arrived>, mut attackers: Query<&mut Attacker>| -> Result {
            attackers.get_mut(arrived.entity)?.victim = arrived.target.entity();
            Ok(())
        })
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    spawn_map(&mut commands, &assets, MAP, |letter, tile| {
        match letter {
            '#' => {
                tile.insert((TileTextureIndex(WALL), Health(8.0), Terrain::breakable(8.0 * SPEED)))
            }
            '~' => tile.insert((TileTextureIndex(WATER), Terrain::GAP)),
            'T' => tile.insert((TileTextureIndex(TREE), Terrain::WALL)),
            _ => tile,
        };
    });
    for place in places(MAP, 'H') {
        commands.spawn((
            building(&assets, HALL, 3.0),
            at(place, 1.0),
            Footprint::new(3, 3),
            Health(20.0),
        ));
    }
    for letter in "sabg".chars() {
        for place in places(MAP, letter) {
            commands.spawn(attacker(&assets, letter, place));
        }
    }
}

fn attacker(assets: &AssetServer, letter: char, place: Vec2) -> impl Bundle + use<> {
    let agent = Agent::default().with_speed(SPEED);
    let (coat, agent, against_walls) = match letter {
        'a' => (1, agent.with_reach(4.0), 1.0),
        'b' => (2, agent.with_profile(Profile::default().with_toll_factor(0.2)), 5.0),
        'g' => (4, agent.with_radius(0.9), 1.0),
        _ => (0, agent, 1.0),
    };
    (
        person(assets, coat, (2.4 * agent.radius).max(1.0)),
        at(place, 2.0),
        agent,
        Attacker { against_walls, victim: None },
    )
}

fn reinforce(cursor: Cursor, paths: Pathfinder, assets: Res<AssetServer>, mut commands: Commands) {
    for (button, letter) in [(MouseButton::Left, 's'), (MouseButton::Right, 'a')] {
        if cursor.buttons.just_pressed(button)
            && let Some(place) = cursor.point().and_then(|point| paths.nearest_open(point, 5))
        {
            commands.spawn(attacker(&assets, letter, place));
        }
    }
}

fn choose_targets(
    idle: Query<(Entity, &Agent, &Attacker), Without<Destination>>,
    buildings: Query<Entity, With<Footprint>>,
    mut commands: Commands,
) {
    for (entity, agent, attacker) in &idle {
        if !buildings.is_empty()
            && !attacker.victim.is_some_and(|victim| buildings.contains(victim))
        {
            commands
                .entity(entity)
                .insert(Destination::any_of(buildings).within(agent.reach).keep_trying());
        }
    }
}

fn attack(
    attackers: Query<(&Attacker, &Journey, &Transform)>,
    mut victims: Query<(&mut Health, Option<&Transform>)>,
    time: Res<Time>,
    mut gizmos: Gizmos,
) {
    for (attacker, journey, transform) in &attackers {
        let wall = journey.wall();
        let victim = wall.map_or(attacker.victim, |wall| wall.entity);
        if let Some((mut health, building)) = victim.and_then(|victim| victims.get_mut(victim).ok())
        {
            health.0 -= time.delta_secs() * wall.map_or(1.0, |_| attacker.against_walls);
            let aim = wall.map(|wall| wall.position).or(building.map(|it| it.translation.xy()));
            gizmos.linestrip_2d(aim.into_iter().chain([transform.translation.xy()]), Color::WHITE);
        }
    }
}

fn crumble(
    damaged: Query<(Entity, &Health, Has<TilePos>), Changed<Health>>,
    mut commands: Commands,
) {
    for (entity, health, is_wall) in &damaged {
        let mut entity = commands.entity(entity);
        match (is_wall, health.0 > 0.0) {
            // A damaged wall is cheaper, so attackers nearby join in on it.
            (true, true) => _ = entity.insert(Terrain::breakable((health.0 * SPEED).ceil())),
            (true, false) => {
                _ = entity.remove::<(Health, Terrain)>().insert(TileTextureIndex(ROAD))
            }
            (false, true) => {}
            (false, false) => entity.despawn(),
        }
    }
}
