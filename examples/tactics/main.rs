//! A skirmish of blue against red. Each unit in turn moves, and then strikes if it can.
//!
//! A step pays for the tile that it enters. Foes block, and stop whoever comes beside them. Friends
//! can be passed. Arrows fly over the brown fences but not the white walls, and the dark ledge leads only down.

mod field;
#[path = "../stage/mod.rs"]
mod stage;

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use bevy::color::palettes::tailwind::{RED_500, SKY_200, YELLOW_300};
use bevy::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::{HoldGround, HoldTile, MoveRange, Profile, Route, Units};

use crate::field::*;
use crate::stage::*;

const PLAYER: u8 = 1;

#[derive(Component)]
struct Unit {
    health: u8,
    movement: f32,
    reach: RangeInclusive<f32>,
}

#[derive(Resource, Default)]
struct Turns {
    /// The unit to move is first.
    order: VecDeque<Entity>,
    /// Whom it strikes when it has moved.
    victim: Option<Entity>,
}

fn main() -> AppExit {
    app("you are blue | click a tile: move | click a marked foe: move and strike")
        .init_resource::<Turns>()
        .add_systems(Startup, (spawn_field, spawn_units))
        .add_systems(Update, (play, show_health).after(PathfindingSystems::Move))
        .add_observer(open_door)
        .add_observer(end_turn)
        .run()
}

fn spawn_units(mut commands: Commands, assets: Res<AssetServer>, mut turns: ResMut<Turns>) {
    let rider = Profile::default().seeing(FOREST, Terrain::WALL);
    let kinds = [
        ('a', 3, 5.0, 1.0..=1.0, Profile::default()),
        ('b', 2, 4.0, 2.0..=4.0, Profile::default()),
        ('c', 3, 8.0, 1.0..=1.0, rider),
    ];
    for (letter, health, movement, reach, profile) in kinds {
        let pairs = places(MAP, letter).zip(places(MAP, letter.to_ascii_uppercase()));
        for (team, place) in pairs.flat_map(|(blue, red)| [(PLAYER, blue), (0, red)]) {
            let unit = commands.spawn((
                (person(&assets, team.into(), 1.0), at(place, 2.0)),
                Unit { health, movement, reach: reach.clone() },
                Agent::default().with_speed(6.0).with_profile(profile.clone()),
                (HoldTile::default().on_team(team), HoldGround),
            ));
            turns.order.push_back(unit.id());
        }
    }
}

fn play(
    mut turns: ResMut<Turns>,
    units: Query<(Entity, &Unit, &Agent, &HoldTile, &Transform, Has<Destination>)>,
    (cursor, mut gizmos): (Cursor, Gizmos),
    mut paths: Pathfinder,
    mut commands: Commands,
) -> Result {
    let (entity, unit, agent, &HoldTile { team, .. }, transform, is_moving) =
        units.get(turns.order[0])?;
    let from = transform.translation.xy();
    let foes = Vec::from_iter(
        units.iter().filter(|it| it.3.team != team).map(|it| (it.0, it.4.translation.xy())),
    );
    if foes.is_empty() {
        let words = if team == PLAYER { "You win" } else { "You lose" };
        gizmos.text_2d(vec2(10.0, 5.5) * TILE, words, TILE, Vec2::ZERO, Color::WHITE);
    }
    if is_moving || foes.is_empty() {
        return Ok(());
    }
    let request = RouteRequest::for_move(from, agent)
        .among(Units::passing_team(team).with_zones_of_control());
    let range = paths.move_range(request, unit.movement)?;
    let strikes = Vec::from_iter(foes.iter().filter_map(|&(foe, place)| {
        let stands = paths.tiles_to_hit(place, unit.reach.clone()).into_iter();
        let stands = stands.filter_map(|tile| Some((range.cost_to(tile)?, tile)));
        Some((foe, place, stands.min_by(|a, b| a.0.total_cmp(&b.0))?.1))
    }));

    let (strike, tile) = if team == PLAYER {
        show_range(&mut gizmos, &range, from, strikes.iter().map(|it| it.1));
        let tile = cursor.point().and_then(|point| paths.world_to_tile(point));
        (strikes.iter().find(|it| paths.held_tile(it.0) == tile), tile)
    } else {
        // With nobody to strike, red goes as far as it can towards the nearest foe.
        let goal = Destination::any_of(foes.iter().map(|it| it.1)).or_nearest().tile_by_tile();
        let way = paths.find(RouteRequest::new(from, goal).for_agent(agent))?;
        (strikes.first(), way.tiles().filter(|&it| range.cost_to(it).is_some()).last())
    };
    let Some(route) = strike.map(|it| it.2).or(tile).and_then(|it| range.route_to(&paths, it))
    else {
        return Ok(());
    };
    show_route(&mut gizmos, &route, strike.map(|it| it.1));
    if team != PLAYER || cursor.buttons.just_pressed(MouseButton::Left) {
        turns.victim = strike.map(|it| it.0);
        commands.entity(entity).insert(Destination::along(route));
    }
    Ok(())
}

fn end_turn(
    _: On<Arrived>,
    mut turns: ResMut<Turns>,
    mut units: Query<&mut Unit>,
    mut commands: Commands,
) -> Result {
    if let Some(victim) = turns.victim.take() {
        let mut unit = units.get_mut(victim)?;
        unit.health -= 1;
        if unit.health == 0 {
            turns.order.retain(|&it| it != victim);
            commands.entity(victim).despawn();
        }
    }
    turns.order.rotate_left(1);
    Ok(())
}

fn show_range(
    gizmos: &mut Gizmos,
    range: &MoveRange,
    from: Vec2,
    victims: impl Iterator<Item = Vec2>,
) {
    for (tile, _) in range.tiles() {
        gizmos.rect_2d(range.centre(tile), Vec2::splat(0.7 * TILE), SKY_200.with_alpha(0.6));
    }
    gizmos.circle_2d(from, 0.55 * TILE, YELLOW_300);
    victims.for_each(|place| _ = gizmos.circle_2d(place, 0.55 * TILE, RED_500));
}

fn show_route(gizmos: &mut Gizmos, route: &Route, victim: Option<Vec2>) {
    gizmos.linestrip_2d(route.waypoints(), Color::WHITE);
    let Some(end) = route.waypoints().next_back() else { return };
    gizmos.text_2d(end + Vec2::Y * 2.5, &route.cost().to_string(), 3.5, Vec2::ZERO, Color::WHITE);
    victim
        .into_iter()
        .for_each(|place| _ = gizmos.arrow_2d(end, place, RED_500).with_tip_length(3.0));
}

/// An archer's health is shown by crosses.
fn show_health(units: Query<(&Unit, &Transform)>, mut gizmos: Gizmos) {
    for (unit, transform) in units {
        let marks = if *unit.reach.end() > 1.0 { "x" } else { "o" }.repeat(unit.health.into());
        gizmos.text_2d(
            transform.translation.xy() + Vec2::Y * 0.6 * TILE,
            &marks,
            3.0,
            Vec2::ZERO,
            Color::WHITE,
        );
    }
}
