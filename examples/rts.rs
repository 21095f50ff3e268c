//! Box selection and group orders. A group marches in formation, and sentries hold their ground.

mod stage;

use bevy::color::palettes::tailwind::{AMBER_200, LIME_300, RED_400};
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{Formation, GroupOrder, HoldGround};

use crate::stage::*;

const MAP: &str = "
    ...................#....................
    ...................#......T.............
    ....ssssss.........#....................
    ....ssssss.........#..............T.....
    ....aaaaaa..............................
    ....aaaaaa..............................
    ...................#....................
    .....c..c..........#....................
    ...................#....................
    ...................#......~~~~..........
    ..........T........#.....~~~~~~.........
    ...................#......~~~~~.........
    ......g............#....................
    ...................#....................
    ...s...............#....................
    ..sss.................s.................
    .sssss.............#...........T........
    ...................#....................
    ..............T....#....................
    ...................#....................";

#[derive(Component)]
struct Selected;

fn main() -> AppExit {
    app("drag: select | right-click: march, Shift to queue | 1 to 4: own shape, line, column, box | H: hold")
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (
                select,
                order,
                hold_ground.run_if(input_just_pressed(KeyCode::KeyH)),
                draw_marks,
            )
                .chain()
                .before(PathfindingSystems::SyncMaps),
        )
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    spawn_map(&mut commands, &assets, MAP, |letter, tile| {
        match letter {
            '#' => tile.insert((TileTextureIndex(WALL), Terrain::WALL)),
            '~' => tile.insert((TileTextureIndex(WATER), Terrain::GAP)),
            'T' => tile.insert((TileTextureIndex(TREE), Terrain::WALL)),
            _ => tile,
        };
    });
    let soldier = Agent::default().with_radius(0.35);
    let rider = Agent::default().with_radius(0.5).with_speed(7.0).with_weight(3.0);
    let giant = Agent::default().with_radius(0.9).with_speed(2.5).with_weight(10.0);
    for (letter, coat, agent) in [
        ('s', 0, soldier.clone()),
        ('a', 1, soldier.with_speed(5.0)),
        ('c', 2, rider.with_acceleration(12.0).with_turn_rate(5.0)),
        ('g', 4, giant),
    ] {
        for place in places(MAP, letter) {
            commands.spawn((
                person(&assets, coat, 2.8 * agent.radius),
                at(place, 1.0),
                agent.clone(),
            ));
        }
    }
}

fn select(
    cursor: Cursor,
    mut corner: Local<Option<Vec2>>,
    units: Query<(Entity, &Agent, &Transform)>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    if cursor.buttons.just_pressed(MouseButton::Left) {
        *corner = cursor.point();
    }
    let Some((from, to)) = corner.zip(cursor.point()) else { return };
    let area = Rect::from_corners(from, to);
    gizmos.rect_2d(area.center(), area.size(), LIME_300);
    if !cursor.buttons.pressed(MouseButton::Left) {
        *corner = None;
        for (unit, agent, transform) in &units {
            match area.inflate(agent.radius * TILE).contains(transform.translation.xy()) {
                true => commands.entity(unit).insert(Selected),
                false => commands.entity(unit).remove::<Selected>(),
            };
        }
    }
}

fn order(
    cursor: Cursor,
    keys: Res<ButtonInput<KeyCode>>,
    selected: Query<Entity, With<Selected>>,
    mut shape: Local<Option<Formation>>,
    mut commands: Commands,
) {
    for key in keys.get_just_pressed() {
        *shape = match key {
            KeyCode::Digit1 => None,
            KeyCode::Digit2 => Some(Formation::Line),
            KeyCode::Digit3 => Some(Formation::Column),
            KeyCode::Digit4 => Some(Formation::Box),
            _ => continue,
        };
    }
    if let Some(point) = cursor.point().filter(|_| cursor.buttons.just_pressed(MouseButton::Right))
    {
        let order = GroupOrder::new(selected, point).marching();
        let order = shape.clone().into_iter().fold(order, GroupOrder::marching_in);
        let is_queued = keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
        commands.queue(if is_queued { order.queued() } else { order });
    }
}

fn hold_ground(selected: Query<(Entity, Has<HoldGround>), With<Selected>>, mut commands: Commands) {
    for (unit, is_holding) in &selected {
        match is_holding {
            true => commands.entity(unit).remove::<HoldGround>(),
            false => commands.entity(unit).insert(HoldGround).remove::<Destination>(),
        };
    }
}

fn draw_marks(
    units: Query<(&Agent, &Transform, Option<&Destination>, Has<Selected>, Has<HoldGround>)>,
    mut gizmos: Gizmos,
) {
    for (agent, transform, order, is_selected, is_holding) in &units {
        let (place, radius) = (transform.translation.xy(), agent.radius * TILE);
        if is_selected {
            gizmos.circle_2d(place, radius, LIME_300);
        }
        if is_holding {
            gizmos.rect_2d(place, Vec2::splat(2.0 * radius), RED_400);
        }
        if let Some([bevy_throng::Target::Point(goal)]) =
            order.and_then(|order| order.stops().next())
        {
            gizmos.cross_2d(*goal, 2.0, AMBER_200);
        }
    }
}
