//! Queues and doors, as a game sees them. The core's tests have the rules of traffic.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

#[test]
fn a_game_sees_who_queues_and_for_what() {
    let mut game = Game::new(&rooms(25, 13, &[6]));
    let mut agents = Vec::new();
    for from in block(ivec2(4, 4), ivec2(3, 5)) {
        let across = from.with_x(25.0 - from.x);
        agents.extend([
            game.send_from(from, default(), across),
            game.send_from(across, default(), from),
        ]);
    }
    game.run_frames(120);
    for &agent in &agents {
        let mouth = game.get::<Journey>(agent).queue();
        assert_eq!(mouth.is_some(), game.state(agent) == AgentState::Queuing);
        assert!(mouth.is_none_or(|it| it.distance(vec2(12.5, 6.5)) <= 0.5));
    }
    assert!(agents.iter().filter(|&&it| game.state(it) == AgentState::Queuing).count() > 15);
    game.run_crowd(&agents, 12.0);
    game.assert_all_arrived(&agents);
    assert!(agents.iter().all(|&it| game.get::<Journey>(it).queue().is_none()));
}

#[test]
fn an_agent_waits_at_a_door_that_is_shut_after_it_has_its_route() {
    let (mut game, door) = (Game::new(&rooms(15, 5, &[2])), ivec2(7, 2));
    game.set(door, Terrain::open_door(2.0));
    let agent = game.send_from(vec2(1.5, 0.5), default(), vec2(13.5, 4.5));
    game.run_frames(10);
    let cost = game.get::<Journey>(agent).route().unwrap().cost();
    game.set(door, Terrain::door(2.0));
    game.run_until(agent, AgentState::AtWall);
    assert_eq!(game.get::<Journey>(agent).wall().map(|it| it.tile), Some(door));
    game.set(door, Terrain::open_door(2.0));
    game.walk(agent);
    game.assert_all_arrived(&[agent]);
    assert_eq!(game.queue().totals().submitted, 1);

    game.set(door, Terrain::door(2.0));
    game.order(agent, vec2(1.5, 0.5));
    game.run_frames(10);
    assert_eq!(game.get::<Journey>(agent).route().unwrap().cost(), cost);
}

#[test]
fn passages_leave_no_memory_behind() {
    let mut game = Game::new(&rooms(7, 3, &[1]));
    game.keep_to_this_thread();
    let agent = game.agent_at(vec2(1.5, 1.5));
    // Each set of layers has passages of its own.
    let mut trips = |layers: std::ops::Range<u32>| {
        for layers in layers {
            let to = Destination::point(vec2(if layers % 2 == 1 { 5.5 } else { 1.5 }, 1.5));
            game.entity(agent).insert((Agent::default().with_speed(20.0).with_layers(layers), to));
            game.run_frames(20);
            assert_eq!(game.state(agent), AgentState::Arrived);
        }
    };
    trips(1..300);
    let grown = allocation_counter::measure(|| trips(300..500)).count_current;
    assert!(grown < 50, "{grown} more allocations are live");
}
