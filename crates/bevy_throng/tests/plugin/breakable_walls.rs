//! Agents that break walls and open doors.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

#[test]
fn an_agent_stops_at_each_wall_reports_it_once_and_goes_on_when_it_falls() {
    let mut game = Game::new("S...WW.G");
    let (reports, agent) = (game.record::<ReachedWall>(), game.send());
    for x in [4, 5] {
        game.run_until(agent, AgentState::AtWall);
        let route = game.get::<Journey>(agent).route().unwrap();
        assert_eq!(route.walls().last(), Some(ivec2(5, 0)));
        for toll in (1..20).rev() {
            game.set(ivec2(x, 0), Terrain::breakable(toll as f32));
            game.run_frames(4);
            assert_eq!(game.get::<Journey>(agent).wall().map(|wall| wall.tile), Some(ivec2(x, 0)));
        }
        assert!((game.position(agent).x - (x as f32 - 0.5)).abs() < 0.01);
        game.set(ivec2(x, 0), Terrain::OPEN);
    }
    game.walk_to_goal(agent);
    assert_eq!(
        reports().iter().map(|report| report.wall.position.x).collect::<Vec<_>>(),
        [4.5, 5.5]
    );
}

#[test]
fn an_archer_stops_at_its_reach_at_any_frame_rate_but_walks_up_to_a_door() {
    for (terrain, stop) in [(Terrain::breakable(5.0), 3.75), (Terrain::door(5.0), 7.5)] {
        for frame_time in [0.1, 1.0 / 240.0] {
            let mut game = Game::new("S.........G");
            game.set_frame_time(frame_time);
            let wall = game.spawn((Footprint::new(1, 1), terrain, at(vec2(8.5, 0.5))));
            let archer = game.dispatch(Agent::default().with_reach(4.25), game.goal);
            game.run_until(archer, AgentState::AtWall);
            assert!((game.position(archer).x - stop).abs() < 0.01);
            assert_eq!(game.get::<Journey>(archer).wall().unwrap().entity, Some(wall));
            game.entity(wall).insert(Terrain::OPEN);
            game.walk_to_goal(archer);
        }
    }
}

#[test]
fn an_attacker_leaves_its_wall_for_a_breach_or_a_weaker_wall() {
    for terrain in [Terrain::OPEN, Terrain::breakable(1.0)] {
        let mut game = Game::new("S.W.G/..W../..W../..W..");
        let agent = game.send();
        game.run_until(agent, AgentState::AtWall);
        game.set(ivec2(2, 3), terrain);
        game.run_frames(90);
        assert!(game.get::<Journey>(agent).wall().is_none_or(|wall| wall.tile == ivec2(2, 3)));
        game.set(ivec2(2, 3), Terrain::OPEN);
        game.walk_to_goal(agent);
    }
}

#[test]
fn a_big_agent_breaks_a_gap_as_wide_as_itself() {
    let mut game = Game::new("....W..../.S..W..G./....W..../....W....");
    let agent = game.dispatch(Agent::default().with_radius(1.2), game.goal);
    for _ in 0..3 {
        game.run_until(agent, AgentState::AtWall);
        let wall = game.get::<Journey>(agent).wall().unwrap();
        game.set(wall.tile, Terrain::OPEN);
    }
    game.walk_to_goal(agent);
    assert!(!game.grid().is_open(ivec2(4, 3)));
}

#[test]
fn a_building_that_is_hugged_by_walls_is_reached_by_breaking_one() {
    let mut game = Game::new("S.WWW/..W.W/..WWW");
    let keep = game.spawn((Footprint::new(1, 1), Terrain::breakable(1.0), at(vec2(3.5, 1.5))));
    let agent = game.dispatch(default(), keep);
    game.run_until(agent, AgentState::AtWall);
    game.set(ivec2(2, 1), Terrain::OPEN);
    game.walk(agent);
    assert_eq!((game.endings(agent), game.position(agent)), (vec![Ended::There], vec2(2.5, 1.5)));
}

#[test]
fn a_wall_that_turns_solid_is_given_up() {
    let mut game = Game::new("S.W.G");
    let agent = game.send();
    game.run_until(agent, AgentState::AtWall);
    game.set(ivec2(2, 0), Terrain::WALL);
    game.walk(agent);
    assert_eq!(game.endings(agent), [Ended::Failed(PathError::Unreachable)]);
    assert_eq!(game.get::<Journey>(agent).wall(), None);
}

#[test]
fn a_new_order_through_the_same_wall_reports_it_again() {
    let mut game = Game::new("S.W...G");
    let (reports, agent) = (game.record::<ReachedWall>(), game.send());
    game.run_until(agent, AgentState::AtWall);
    game.order(agent, vec2(4.5, 0.5));
    game.run_frames(9);
    assert_eq!(reports().len(), 2);
}
