//! The budget, the queue's figures, and schedules.

use std::time::Duration;

use bevy::diagnostic::DiagnosticsStore;
use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

const MAP: &str = "S.#...G/..#.#../....#..";

#[test]
fn the_budget_can_change_while_the_queue_drains() {
    let mut game = Game::new(MAP);
    (0..100).for_each(|_| _ = game.send());
    for (requests, depth) in [(0, 100), (3, 97), (3, 94), (50, 44), (50, 0)] {
        game.set_budget(Budget::UNLIMITED.with_requests(requests));
        game.update();
        assert_eq!(game.queue().depth(), depth);
    }
}

#[test]
fn an_urgent_order_goes_first() {
    let mut game = Game::new(MAP);
    game.set_budget(Budget::UNLIMITED.with_requests(1));
    let (agents, goal) = ([(); 20].map(|()| game.send()), game.goal);
    game.entity(agents[19]).insert(Destination::point(goal).with_priority(1));
    game.run_frames(4);
    assert_eq!(
        [agents[19], agents[18]].map(|agent| game.state(agent)),
        [AgentState::Walking, AgentState::AwaitingRoute]
    );
}

#[test]
fn the_figures_reach_the_diagnostics() {
    let mut game = Game::new(MAP);
    game.set_budget(Budget::work(0));
    (0..7).for_each(|_| _ = game.send());
    game.run_frames(62);
    let value =
        |path| game.world().resource::<DiagnosticsStore>().get_measurement(&path).unwrap().value;
    assert_eq!(
        [value(PathDiagnostics::QUEUE_DEPTH), value(PathDiagnostics::LONGEST_WAIT).round()],
        [7.0, 1000.0]
    );
    assert_eq!(
        value(PathDiagnostics::PLANNING_TIME),
        game.queue().planning_time().as_secs_f64() * 1e3
    );
}

#[test]
fn agents_walk_in_a_fixed_schedule() {
    let mut game =
        Game::without_map(PathfindingPlugin::default().in_schedule(FixedUpdate)).with_map(MAP);
    for frame_time in [0.1, 0.001] {
        game.set_frame_time(frame_time);
        let agent = game.send();
        game.walk_to_goal(agent);
        game.entity(agent).despawn();
    }
}

#[test]
fn the_ticks_of_a_frame_share_its_time_but_not_its_requests() {
    let mut game =
        Game::without_map(PathfindingPlugin::default().in_schedule(FixedUpdate)).with_map(MAP);
    game.insert_resource(Time::<Fixed>::from_hz(100.0));
    game.set_frame_time(0.1);
    (0..100).for_each(|_| _ = game.send());
    game.set_budget(Budget::UNLIMITED.with_requests(2));
    game.update();
    assert_eq!(game.queue().depth(), 80);

    // The first tick uses any time as short as this, and leaves the last tick none.
    game.set_budget(Budget::time(Duration::from_nanos(1)));
    game.update();
    assert_eq!(game.queue().planning_work(), 0);
}

#[test]
fn no_two_systems_run_in_an_ambiguous_order() {
    let mut game = Game::new(MAP);
    game.edit_schedule(Update, |schedule| {
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
        // A new system makes the schedule build again.
        schedule.add_systems(|| {});
    });
    let agent = game.send();
    game.walk_to_goal(agent);
}

#[test]
fn tables_build_themselves_or_on_a_loading_screen_or_not_at_all() {
    let frames_to_prepare = |map: NavMap, is_loading: bool| {
        let mut game = Game::without_map(default());
        game.set_budget(Budget::work(1000));
        let map = game.spawn(map);
        if is_loading {
            game.entity(map)
                .get_mut::<NavMap>()
                .unwrap()
                .prepare([&Agent::default().with_radius(1.0)]);
        }
        (1..999).find(|_| {
            game.update();
            game.get::<NavMap>(map).is_prepared()
        })
    };
    let map = || nav_map(&field(50, 50));
    assert!(frames_to_prepare(map(), false) > Some(20));
    assert_eq!(frames_to_prepare(map(), true), Some(1));
    assert_eq!(frames_to_prepare(map().with_table_limit(0), false), Some(1));
}
