//! The player's towers make the maze. A build that would seal it is refused, and shown in red
//! before the click.

mod stage;

use std::time::Duration;

use bevy::color::palettes::tailwind::{LIME_300, RED_500, YELLOW_200};
use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::Journey;
use bevy_throng::prelude::*;

use crate::stage::*;

const MAP: &str = "
    TTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
    T.............T..............T
    S.............T..............T
    T.............T..............T
    T......mmm...........~~......T
    T.....mmmmm.........~~~~.....T
    T.....mmmmm...T.....~~~~.....T
    T......mmm....T......~~....G.T
    T.............T..............T
    T.............T..............T
    T.............T..............T
    T............................T
    S............................T
    T.............T..............T
    TTTTTTTTTTTTTTTTTTTTTTTTTTTTTT";

const PLOT: Footprint = Footprint::new(2, 2);
const TOWER_RANGE: f32 = 3.5 * TILE;

#[derive(Component)]
struct Creep {
    health: f32,
}

fn main() -> AppExit {
    let spawn_creeps = spawn_creeps.run_if(on_timer(Duration::from_millis(900)));
    app("click: build a tower | right-click: sell one")
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (spawn_creeps, build, sell, shoot, draw_routes)
                .chain()
                .before(PathfindingSystems::SyncMaps),
        )
        .add_observer(|arrived: On<Arrived>, mut commands: Commands| {
            commands.entity(arrived.entity).despawn()
        })
        .run()
}

fn goal() -> Vec2 {
    places(MAP, 'G').next().unwrap_or_default()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    spawn_map(&mut commands, &assets, MAP, |letter, tile| {
        let (picture, terrain) = match letter {
            'T' => (TREE, Terrain::WALL),
            '~' => (WATER, Terrain::GAP),
            'm' => (MUD, Terrain::cost(2.5)),
            'S' => (ROAD, Terrain::OPEN),
            'G' => (WELL, Terrain::OPEN),
            _ => (GRASS, Terrain::OPEN),
        };
        tile.insert((TileTextureIndex(picture), terrain));
    });
}

fn spawn_creeps(mut commands: Commands, assets: Res<AssetServer>) {
    for gate in places(MAP, 'S') {
        let order = Destination::point(goal()).keep_trying();
        commands.spawn((
            person(&assets, 0, 1.0),
            at(gate, 2.0),
            Agent::default(),
            order,
            Creep { health: 3.0 },
        ));
    }
}

fn build(
    cursor: Cursor,
    paths: Pathfinder,
    creeps: Query<&Transform, With<Creep>>,
    assets: Res<AssetServer>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let Some(centre) = cursor.point().and_then(|point| paths.snap(PLOT, point)) else { return };
    let Some(map) = paths.view_for(&Agent::default()) else { return };
    let quarters = [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)];
    let is_free = quarters
        .iter()
        .all(|to| map.terrain_at(centre + to * TILE / 2.0).crossing_cost().is_some());

    // Neither a gate nor a creep that is already inside may be cut off from the goal.
    let starts = places(MAP, 'S').chain(creeps.iter().map(|creep| creep.translation.xy()));
    let is_allowed = is_free && !map.would_cut(PLOT, centre, starts, goal());

    gizmos.rect_2d(centre, Vec2::splat(2.0 * TILE), if is_allowed { LIME_300 } else { RED_500 });
    if is_allowed && cursor.buttons.just_pressed(MouseButton::Left) {
        commands.spawn((building(&assets, TOWER, 2.0), at(centre, 1.0), PLOT));
    }
}

fn sell(
    cursor: Cursor,
    towers: Query<(Entity, &Transform), With<Footprint>>,
    mut commands: Commands,
) {
    let click = cursor.point().filter(|_| cursor.buttons.just_pressed(MouseButton::Right));
    for (tower, transform) in &towers {
        if click
            .is_some_and(|click| (click - transform.translation.xy()).abs().max_element() < TILE)
        {
            commands.entity(tower).despawn();
        }
    }
}

fn shoot(
    towers: Query<&Transform, With<Footprint>>,
    mut creeps: Query<(Entity, &Transform, &mut Creep)>,
    time: Res<Time>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    for from in towers.iter().map(|tower| tower.translation.xy()) {
        let target =
            creeps.iter_mut().find(|(_, it, _)| it.translation.xy().distance(from) < TOWER_RANGE);
        if let Some((entity, transform, mut creep)) = target {
            gizmos.line_2d(from, transform.translation.xy(), YELLOW_200);
            creep.health -= time.delta_secs();
            if creep.health <= 0.0 {
                commands.entity(entity).try_despawn();
            }
        }
    }
}

fn draw_routes(creeps: Query<(&Transform, &Journey)>, mut gizmos: Gizmos) {
    for (transform, journey) in &creeps {
        let points = [transform.translation.xy()].into_iter().chain(journey.remaining());
        gizmos.linestrip_2d(points, Color::WHITE.with_alpha(0.08));
    }
}
