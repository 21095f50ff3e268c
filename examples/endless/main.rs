//! A crowd follows the player across land without end, which streams in and out in chunks.

mod chunks;
mod land;
#[path = "../stage/mod.rs"]
mod stage;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use bevy_throng::PathRequestQueue;
use bevy_throng::prelude::*;
use stage::TILE;

const FOLLOWERS: u32 = 200;

/// A follower that is this many tiles behind is out of sight, and soon off the map.
const LOST: f32 = 80.0;

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Follower;

/// The frames since the readout was last written.
#[derive(Component, Default)]
struct Readout {
    frames: Vec<Duration>,
}

fn main() {
    let frame = (follow, chunks::recentre, chunks::stream, lead).chain();
    let report = write_readout.run_if(on_real_timer(Duration::from_millis(500)));
    stage::app("click: lead the way, or else the player heads east")
        .init_resource::<chunks::Chunks>()
        .add_systems(Startup, setup)
        .add_systems(Update, frame.before(PathfindingSystems::SyncMaps))
        .add_systems(
            Update,
            (track_player, time_frame, report).chain().after(PathfindingSystems::Move),
        )
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((NavMap::default(), Visibility::default()));
    stage::spawn_camera(&mut commands, Vec2::ZERO, vec2(96.0, 50.0) * TILE);
    let on_road = |x| (land::on_road(x).as_vec2() + 0.5) * TILE;
    // The player is on no layer, so that the crowd cannot hem it in.
    let player = Agent::default().with_speed(4.5).without_avoidance();
    commands.spawn((Player, player, stage::person(&assets, 0, 2.0), stage::at(on_road(0), 60.0)));
    for number in 0..FOLLOWERS {
        let place = on_road(-3 - number as i32 / 3) + Vec2::Y * TILE * ((number % 3) as f32 - 1.0);
        let agent = Agent::default().with_speed(5.0 + (number % 7) as f32 * 0.25);
        let sprite = stage::person(&assets, 1 + number % 5, 1.0);
        commands.spawn((Follower, agent, sprite, stage::at(place, 50.0)));
    }

    let node = Node {
        position_type: PositionType::Absolute,
        top: px(6),
        right: px(8),
        padding: UiRect::all(px(6)),
        ..default()
    };
    let backing = BackgroundColor(Color::BLACK.with_alpha(0.7));
    commands.spawn((
        Readout::default(),
        Text::default(),
        TextFont::from_font_size(15.0),
        backing,
        node,
    ));
}

fn lead(
    player: Single<(Entity, &Transform, Has<Destination>), With<Player>>,
    cursor: stage::Cursor,
    time: Res<Time>,
    mut commands: Commands,
) {
    let (player, transform, is_busy) = *player;
    let click = cursor.point().filter(|_| cursor.buttons.just_pressed(MouseButton::Left));
    let way = Vec2::from_angle((time.elapsed_secs() / 9.0).sin());
    let onward = (!is_busy).then(|| transform.translation.xy() + way * 40.0 * TILE);
    if let Some(goal) = click.or(onward) {
        commands.entity(player).insert(Destination::point(goal).or_nearest().with_priority(1));
    }
}

fn follow(
    player: Single<(Entity, &Transform), With<Player>>,
    followers: Query<(Entity, &mut Transform, Has<Destination>), (With<Follower>, Without<Player>)>,
    map: Single<&NavMap>,
    mut commands: Commands,
) {
    let (player, lead) = (player.0, player.1.translation.xy());
    for (follower, mut transform, is_busy) in followers {
        let gap = transform.translation.xy().distance(lead) / TILE;
        if gap > LOST
            && let Some(point) = map.random_reachable(lead, 50, follower.to_bits())
        {
            transform.translation = point.extend(transform.translation.z);
        } else if gap > 6.0 && !is_busy {
            commands.entity(follower).insert(Destination::entity(player).within(4.0).keep_trying());
        }
    }
}

fn track_player(
    player: Single<&Transform, With<Player>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Player>)>,
    time: Res<Time>,
) {
    let target = player.translation.with_z(camera.translation.z);
    camera.translation.smooth_nudge(&target, 3.0, time.delta_secs());
}

fn time_frame(mut readout: Single<&mut Readout>, time: Res<Time<Real>>) {
    readout.frames.push(time.delta());
}

fn write_readout(
    readout: Single<(&mut Readout, &mut Text)>,
    (map, player): (Single<&NavMap>, Single<&Transform, With<Player>>),
    (chunks, queue): (Res<chunks::Chunks>, Res<PathRequestQueue>),
) {
    let (mut readout, mut text) = readout.into_inner();
    let mut frames = std::mem::take(&mut readout.frames);
    frames.sort();
    let (Some(usual), Some(worst)) = (frames.get(frames.len() / 2), frames.last()) else { return };
    let IVec2 { x, y } = map.world_to_tile(player.translation.xy()).unwrap_or_default();
    // The default font has no µ, which a `Duration` would print.
    let [usual, worst, planning] =
        [*usual, *worst, queue.planning_time()].map(|it| it.as_secs_f32() * 1e3);
    text.0 = format!(
        "frame {usual:.1} ms, worst {worst:.1} ms\nplanning {planning:.2} ms\n{} chunks, tile ({x}, {y})",
        chunks.len(),
    );
}
