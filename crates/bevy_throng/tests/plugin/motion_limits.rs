//! Limits on acceleration and turning.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

const SLALOM: &str = "S..#......./...#..#..../...#..#..#./......#..#./......#..#G";

#[test]
fn an_agent_speeds_up_and_brakes_within_its_limit() {
    let mut game = Game::new("S..............G");
    let agent = game.dispatch(Agent::default().with_acceleration(2.0), game.goal);
    let trail = game.walk_to_goal(agent);
    let speeds = Vec::from_iter(trail.windows(2).map(|pair| (pair[1].x - pair[0].x) * 60.0));
    assert!(
        speeds[0] < 0.04
            && speeds.iter().any(|&speed| speed > 3.99)
            && speeds[speeds.len() - 1] < 0.1
    );
    assert!(speeds.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 2.1 / 60.0 && pair[1] >= 0.0));
}

#[test]
fn an_agent_turns_within_its_limit_from_the_way_that_it_faces() {
    let mut game = Game::new("......../......../G......S/......../........");
    let agent = game.dispatch(Agent::default().with_turn_rate(2.0).with_facing(Dir2::X), game.goal);
    let mut facing = Vec3::X;
    for frame in 0..400 {
        game.update();
        let now = *game.get::<Transform>(agent).right();
        assert!(now.angle_between(facing) < 2.1 / 60.0, "frame {frame}");
        assert!(frame > 40 || game.position(agent) == game.start);
        facing = now;
    }
    game.assert_all_arrived(&[agent]);
}

#[test]
fn no_limit_makes_an_agent_orbit_a_waypoint_or_touch_a_wall() {
    let any = f32::INFINITY;
    for (acceleration, turn_rate) in
        [(any, 0.7), (any, 6.0), (1.0, any), (10.0, any), (3.0, 1.5), (40.0, 12.0)]
    {
        for (speed, radius, seconds) in
            [(4.0, 0.3, 1.0 / 60.0), (12.0, 0.3, 1.0 / 60.0), (4.0, 0.5, 0.1)]
        {
            let mut game = Game::new(SLALOM);
            game.set_frame_time(seconds);
            let agent = Agent::default().with_speed(speed).with_radius(radius);
            let agent = game.dispatch(
                agent.with_acceleration(acceleration).with_turn_rate(turn_rate),
                game.goal,
            );
            game.update();
            let planned =
                length(&Vec::from_iter(game.get::<Journey>(agent).route().unwrap().waypoints()));
            let walked = length(&game.walk_to_goal(agent));
            assert!(
                walked < 1.25 * planned,
                "{walked} for {planned}: {acceleration}, {turn_rate}, {speed}"
            );
        }
    }
}

#[test]
fn a_goal_inside_the_turning_circle_is_reached() {
    let mut game = Game::new(&field(30, 12));
    let agent = game.send_from(
        vec2(1.5, 5.5),
        Agent::default().with_turn_rate(1.0).without_avoidance(),
        vec2(28.5, 5.5),
    );
    game.run_frames(90);
    game.goal = (game.position(agent) + vec2(0.5, 1.0)).round() + 0.25;
    game.order(agent, game.goal);
    assert!(length(&game.walk_to_goal(agent)) < 4.0);
}

#[test]
fn a_crowd_with_limits_gets_through_a_door() {
    let mut game = Game::new(&rooms(25, 13, &[5, 6]));
    let tank = Agent::default().with_acceleration(6.0).with_turn_rate(3.0);
    let trips = block(ivec2(2, 4), ivec2(2, 4))
        .flat_map(|at| [(at, at + 19.0 * Vec2::X), (at + 19.0 * Vec2::X, at)]);
    let agents = Vec::from_iter(trips.map(|(from, to)| game.send_from(from, tank.clone(), to)));
    game.run_crowd(&agents, 30.0);
    game.assert_all_arrived(&agents);
}
