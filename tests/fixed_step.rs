//! Interpolation smooths what is drawn between fixed ticks, and changes nothing that is simulated.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_throng::prelude::*;
use bevy_throng::{Budget, Grid, GroupOrder, HoldTile, Link, Topology};
use bevy_transform_interpolation::prelude::*;

const TICKS: usize = 150;

/// Every agent's transform and state after each tick.
#[derive(Resource, Default)]
struct History(Vec<Vec<(Transform, AgentState)>>);

fn game(frames_a_second: f64, is_interpolated: bool) -> App {
    let mut app = App::new();
    let plugin = PathfindingPlugin::default().in_schedule(FixedUpdate);
    let frame = Duration::from_secs_f64(1.0 / frames_a_second);
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin))
        .add_plugins(plugin.with_budget(Budget::work(100_000)))
        .insert_resource(Time::<Fixed>::from_hz(10.0))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .init_resource::<History>()
        .add_systems(FixedPostUpdate, record);
    if is_interpolated {
        app.add_plugins(TransformInterpolationPlugin::interpolate_all());
    }
    app.finish();
    let grid = Grid::new(30, 12, Topology::EIGHT_WAY).unwrap();
    app.world_mut().spawn(NavMap::from_grid(grid, Vec2::ONE));
    app
}

fn record(agents: Query<(Entity, &Transform, &AgentState)>, mut history: ResMut<History>) {
    let agents = agents.iter().sort_by_key::<Entity, _>(|it| it.index_u32());
    history.0.push(agents.map(|(_, &transform, &state)| (transform, state)).collect());
}

/// A squad and a chaser pass a door, beside a link, a tile holder and a cart that blocks tiles.
fn history(frames_a_second: f64, is_interpolated: bool) -> Vec<Vec<(Transform, AgentState)>> {
    let mut app = game(frames_a_second, is_interpolated);
    let (world, at) = (app.world_mut(), |x, y| Transform::from_xyz(x, y, 0.0));
    world.spawn_batch([2.5, 9.0].map(|y| (Footprint::new(1, (y / 8.0 + 5.0) as u32), at(15.5, y))));
    world.spawn(Link::one_way(vec2(13.5, 11.5), vec2(17.5, 11.5)));
    let soldier = Agent::default().with_facing(Dir2::X).with_turn_rate(6.0);
    let squad =
        Vec::from_iter((1..7).map(|y| world.spawn((soldier.clone(), at(2.5, y as f32))).id()));
    world.spawn((Agent::default(), at(28.5, 1.5), Destination::entity(squad[0])));
    world.spawn((Agent::default(), at(5.5, 11.5), Destination::point(vec2(20.5, 11.5))));
    world.spawn((
        Agent::default(),
        HoldTile::default(),
        at(22.5, 9.5),
        Destination::entity(squad[5]),
    ));
    let cart = (Agent::default().with_speed(1.0), Footprint::new(1, 1), at(20.5, 1.5));
    world.spawn((cart, Destination::point(vec2(20.5, 8.5))));
    world.commands().queue(GroupOrder::new(squad, vec2(25.0, 5.0)).marching());
    world.flush();
    while app.world().resource::<History>().0.len() < TICKS {
        app.update();
    }
    app.world().resource::<History>().0[..TICKS].to_vec()
}

#[test]
fn the_simulation_is_the_same_bit_for_bit_at_any_frame_rate() {
    let plain = history(10.0, false);
    assert!(plain[TICKS - 1].iter().filter(|it| it.1 == AgentState::Arrived).count() >= 8);
    for frames_a_second in [7.0, 60.0, 143.0] {
        assert!(history(frames_a_second, true) == plain, "at {frames_a_second} Hz");
    }
}

#[test]
fn a_walker_is_drawn_an_equal_step_further_on_every_frame() {
    let mut app = game(60.0, true);
    let parts = (Agent::default().with_speed(3.0), Transform::from_xyz(0.5, 5.5, 0.0));
    let agent = app.world_mut().spawn((parts, Destination::point(vec2(29.5, 5.5)))).id();
    let drawn = Vec::from_iter((0..200).map(|_| {
        app.update();
        app.world().get::<GlobalTransform>(agent).unwrap().translation().x
    }));
    assert!(drawn[30..].windows(2).all(|it| (it[1] - it[0] - 0.05).abs() < 1e-3), "{drawn:?}");
}
