//! A slow server and a fast client see the same events at nearly the same times.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

type Timeline = Vec<(&'static str, f32)>;

/// The events of the agent that `set_up` returns, with `script` told the time before each frame.
fn timeline(
    hertz: f64,
    drawing: &str,
    set_up: fn(&mut Game) -> Entity,
    script: fn(&mut Game, f32),
) -> Timeline {
    fn note<E: EntityEvent>(
        game: &mut Game,
        agent: Entity,
        name: &'static str,
        events: &Arc<Mutex<Timeline>>,
    ) {
        let events = events.clone();
        game.entity(agent).observe(move |_: On<E>, time: Res<Time>| {
            events.lock().unwrap().push((name, time.elapsed_secs()));
        });
    }

    let (mut game, events) = (Game::new(drawing), default());
    game.set_frame_time(1.0 / hertz);
    let agent = set_up(&mut game);
    note::<Arrived>(&mut game, agent, "arrived", &events);
    note::<OrderFailed>(&mut game, agent, "failed", &events);
    note::<ReachedStop>(&mut game, agent, "stop", &events);
    note::<ReachedWall>(&mut game, agent, "wall", &events);
    note::<ReachedLink>(&mut game, agent, "link", &events);
    note::<Stuck>(&mut game, agent, "stuck", &events);
    game.holds_within(20.0, |game| {
        script(game, game.world().resource::<Time>().elapsed_secs());
        !game.has_order(agent)
    });
    events.lock().unwrap().clone()
}

#[track_caller]
fn assert_alike(
    drawing: &str,
    set_up: fn(&mut Game) -> Entity,
    script: fn(&mut Game, f32),
    names: &[&str],
) {
    let all = [10.0, 60.0, 144.0].map(|hertz| timeline(hertz, drawing, set_up, script));
    for events in &all {
        assert!(events.iter().map(|event| &event.0).eq(names), "{all:?}");
        // The slowest rate may lose a tick at each of a few turns of events.
        let is_near = |(a, b): (&(_, f32), &(_, f32))| (a.1 - b.1).abs() < 0.35 + 0.05 * b.1;
        assert!(events.iter().zip(&all[1]).all(is_near), "{all:?}");
    }
}

/// Sets a tile once the time has come.
fn set_after(game: &mut Game, is_time: bool, tile: IVec2, terrain: Terrain) {
    if is_time && game.grid().get(tile) != Some(terrain.into()) {
        game.set(tile, terrain);
    }
}

#[test]
fn at_any_rate_a_list_of_stops_leads_through_mud_and_a_link() {
    let set_up = |game: &mut Game| {
        game.spawn(Link::one_way(vec2(6.5, 2.5), vec2(8.5, 2.5)));
        let stop = |x, y| Destination::point(vec2(x, y));
        game.dispatch(default(), stop(5.5, 0.5).then(stop(0.5, 2.5)).then(game.goal.into()))
    };
    assert_alike(
        "S.33...#...G/..33...#..../..33...#....",
        set_up,
        |_, _| {},
        &["stop", "stop", "link", "arrived"],
    );
}

#[test]
fn at_any_rate_a_vehicle_rounds_a_corner() {
    let set_up = |game: &mut Game| {
        game.dispatch(Agent::default().with_acceleration(4.0).with_turn_rate(3.0), game.goal)
    };
    assert_alike(
        "S........./........../######..../........../G.........",
        set_up,
        |_, _| {},
        &["arrived"],
    );
}

#[test]
fn at_any_rate_a_wall_is_waited_at_until_it_is_broken() {
    let script = |game: &mut Game, now| set_after(game, now > 3.0, ivec2(5, 0), Terrain::OPEN);
    assert_alike("S....W....G", Game::send, script, &["wall", "arrived"]);
}

#[test]
fn at_any_rate_a_way_that_is_shut_fails_the_order() {
    let script = |game: &mut Game, now| set_after(game, now > 1.0, ivec2(9, 0), Terrain::WALL);
    assert_alike("S.........G", Game::send, script, &["failed"]);
}

#[test]
fn at_any_rate_a_gate_that_opens_soon_after_the_order_is_taken() {
    let set_up =
        |game: &mut Game| game.dispatch(default(), Destination::point(game.goal).keep_trying());
    let script = |game: &mut Game, now| set_after(game, now > 0.25, ivec2(5, 0), Terrain::OPEN);
    assert_alike("S....#....G", set_up, script, &["arrived"]);
}

#[test]
fn at_any_rate_a_shortcut_that_opens_soon_after_the_order_is_taken() {
    let script = |game: &mut Game, now| set_after(game, now > 0.25, ivec2(1, 0), Terrain::OPEN);
    assert_alike(&format!("S#G{}/...", "/.#.".repeat(20)), Game::send, script, &["arrived"]);
}

#[test]
fn at_any_rate_two_who_meet_head_on_pass() {
    let set_up = |game: &mut Game| {
        game.send_from(game.goal, default(), game.start);
        game.send()
    };
    assert_alike(".........../S.........G/...........", set_up, |_, _| {}, &["arrived"]);
}

fn send_past_guard(game: &mut Game) -> Entity {
    game.spawn((Agent::default(), at(vec2(5.5, 0.5)), HoldGround));
    game.send()
}

#[test]
fn at_any_rate_a_guard_is_gone_round() {
    assert_alike(
        "S.........G/.....#...../.....#...../...........",
        send_past_guard,
        |_, _| {},
        &["arrived"],
    );
}

#[test]
fn at_any_rate_a_guard_who_cannot_be_passed_is_reported() {
    let script = |game: &mut Game, now| {
        let mut guards = game.world_mut().query_filtered::<Entity, With<HoldGround>>();
        if now > 10.0
            && let Ok(guard) = guards.single(game.world())
        {
            game.entity(guard).despawn();
        }
    };
    assert_alike("S.........G", send_past_guard, script, &["stuck", "arrived"]);
}
