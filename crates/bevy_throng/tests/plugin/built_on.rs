//! Agents that a new building covers.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

/// The open ground nearest to `S` will be inside the ring.
const RING: &str = "\
    G............../\
    .............../\
    .............../\
    ........#####../\
    ........#...#../\
    .......S#...#../\
    ........#...#../\
    ........#####../\
    .............../\
    .............../\
    ...............";

/// Builds over `S`, and runs for ten seconds, in which the agent must keep out of the ring.
#[track_caller]
fn build_over(game: &mut Game, agent: Entity) {
    game.spawn((Footprint::new(4, 7), at(vec2(6.0, 5.5))));
    let ring = Rect::new(8.0, 3.0, 13.0, 8.0).inflate(-0.01);
    assert!(!game.holds_within(10.0, |game| ring.contains(game.position(agent))));
    assert!(game.clearance(game.position(agent)) > 0.29, "at {}", game.position(agent));
}

#[test]
fn an_idle_agent_steps_out_on_its_own_side_and_reports_nothing() {
    for (frames, avoids) in [(0, true), (200, true), (200, false)] {
        let mut game = Game::new(RING);
        game.insert_resource(UseAvoidance(avoids));
        let agent = game.agent_at(game.start);
        game.run_frames(frames);
        build_over(&mut game, agent);
        assert_eq!((game.state(agent), game.log()), (AgentState::Idle, &[][..]));
    }
}

#[test]
fn an_agent_with_an_order_steps_out_on_its_own_side_and_goes_on() {
    for frames in [0, 2] {
        let mut game = Game::new(RING);
        let agent = game.send();
        game.run_frames(frames);
        build_over(&mut game, agent);
        game.assert_all_arrived(&[agent]);
    }
}

#[test]
fn being_built_on_is_no_way_into_a_closed_ring() {
    let mut game = Game::new(RING);
    let agent = game.dispatch(default(), Destination::point(vec2(10.5, 5.5)).keep_trying());
    game.run_frames(5);
    build_over(&mut game, agent);
    assert_eq!(game.log(), []);
}
