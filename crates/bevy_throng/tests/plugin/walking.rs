//! How agents move.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

const ZIGZAG: &str = "S.#....G/..#.##../....#...";

#[test]
fn an_agent_walks_round_a_corner_without_grazing_it() {
    let mut game = Game::new("S..../.#.../....G");
    let agent = game.send();
    assert!(length(&game.walk_to_goal(agent)) < 4.828);
}

#[test]
fn an_agent_walks_the_same_line_at_any_frame_rate() {
    let positions_each_half_second = |frames: &[f64]| {
        let mut game = Game::new(ZIGZAG);
        let agent = game.send();
        [(); 7].map(|()| {
            for &seconds in frames {
                game.set_frame_time(seconds);
                game.update();
                assert!(game.clearance(game.position(agent)) > 0.297);
            }
            game.position(agent)
        })
    };
    let expected = positions_each_half_second(&[1.0 / 60.0; 30]);
    assert_eq!(expected[6], vec2(7.5, 0.5));
    for frames in [&[0.1; 5][..], &[1.0 / 240.0; 120], &[0.125, 0.25, 0.125]] {
        let positions = positions_each_half_second(frames);
        assert!(
            positions.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(b, 1e-3)),
            "{positions:?}"
        );
    }
}

#[test]
fn mud_slows_an_agent_and_a_preference_does_not() {
    for (drawing, tiles_of_time) in [("S...G", 4.0), ("S333G", 10.0), ("SpppG", 4.0)] {
        let mut game = Game::new(drawing);
        let agent = game.send();
        let frames = game.walk_to_goal(agent).len() - 1;
        assert!((frames as f32 - tiles_of_time * 15.0).abs() <= 1.0, "{drawing}: {frames} frames");
    }
}

#[test]
fn an_agent_faces_its_way_only_if_asked() {
    let mut game = Game::of_ghosts("G..S");
    let (plain, facing) = (game.send(), game.send());
    game.entity(facing).insert(Agent::default().with_facing(Dir2::Y));
    game.run_frames(5);
    assert!(game.get::<AgentVelocity>(facing).abs_diff_eq(vec2(-4.0, 0.0), 1e-3));
    assert!(game.get::<Transform>(facing).up().abs_diff_eq(Vec3::NEG_X, 1e-4));
    assert_eq!(game.get::<Transform>(plain).rotation, Quat::IDENTITY);
}

#[test]
fn a_paused_agent_keeps_its_route() {
    let mut game = Game::new(ZIGZAG);
    let agent = game.send();
    game.run_frames(20);
    let position = game.position(agent);
    game.entity(agent).insert(AgentPaused);
    game.run_frames(20);
    assert_eq!((game.position(agent), game.state(agent)), (position, AgentState::Paused));
    assert_eq!(**game.get::<AgentVelocity>(agent), Vec2::ZERO);

    game.entity(agent).remove::<AgentPaused>();
    game.walk_to_goal(agent);
    assert_eq!(game.queue().totals().submitted, 1);
}

#[test]
fn pausing_virtual_time_pauses_agents() {
    let mut game = Game::new(ZIGZAG);
    let agent = game.send();
    game.run_frames(20);
    let position = game.position(agent);
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.run_frames(20);
    assert_eq!((game.position(agent), **game.get::<AgentVelocity>(agent)), (position, Vec2::ZERO));
}

#[test]
fn an_agent_turns_back_as_soon_as_its_route_is_blocked() {
    let mut game = Game::new("..S...G/.#####./.......");
    let agent = game.send();
    game.update();
    game.set(ivec2(4, 0), Terrain::WALL);
    game.run_frames(2);
    assert_eq!(game.get::<Journey>(agent).route().unwrap().cost(), 12.0);
    assert!(
        game.walk_to_goal(agent)
            .iter()
            .all(|point| point.y > 1.0 || !(2.7..6.0).contains(&point.x))
    );
}

#[test]
fn an_edit_off_its_route_does_not_disturb_an_agent() {
    let mut game = Game::new("S.....G/.......");
    let agent = game.send();
    game.run_frames(40);
    game.set(ivec2(5, 1), Terrain::WALL);
    game.set(ivec2(0, 0), Terrain::WALL);
    game.walk_to_goal(agent);
    assert_eq!(game.queue().totals().submitted, 1);
}

#[test]
fn with_no_budget_left_an_agent_stops_at_a_new_wall() {
    let mut game = Game::new("S.....G");
    let agent = game.send();
    game.update();
    game.set_budget(Budget::work(0));
    game.set(ivec2(4, 0), Terrain::WALL);
    game.run_frames(200);
    assert!((2.5..3.7).contains(&game.position(agent).x));
    assert_eq!(game.state(agent), AgentState::AwaitingRoute);

    game.set_budget(Budget::work(100));
    game.walk(agent);
    assert_eq!(game.endings(agent), [Ended::Failed(PathError::Unreachable)]);
}

#[test]
fn a_new_route_never_steps_back() {
    for budget in [1, 3, 100_000] {
        let mut game = Game::new("S..................G/....................");
        let agent = game.agent_at(game.start);
        game.order(agent, vec2(18.5, 1.5));
        game.run_frames(19);
        game.set_budget(Budget::work(budget));
        game.order(agent, game.goal);
        let trail = game.walk_to_goal(agent);
        assert!(trail.is_sorted_by(|a, b| a.x <= b.x), "with {budget} units");
    }
}

#[test]
fn a_teleported_agent_finds_its_way_on() {
    for landing in [vec2(0.5, 2.5), vec2(2.4, 0.5), vec2(-3.0, 1.0), vec2(1.95, 0.5)] {
        let mut game = Game::new(ZIGZAG);
        let agent = game.send();
        game.run_frames(80);
        game.entity(agent).insert(Transform::from_translation(landing.extend(0.0)));
        let trail = game.walk(agent);
        assert_eq!((game.endings(agent), game.position(agent)), (vec![Ended::There], game.goal));
        assert!(trail.windows(2).all(|pair| length(pair) < 0.07), "from {landing}");
    }
}

#[test]
fn an_agent_that_is_built_on_leaves_by_the_side_that_leads_on() {
    let mut game = Game::new("S.....G");
    let agent = game.send();
    game.run_frames(25);
    assert_eq!((game.position(agent).x * 10.0) as i32, 21);
    game.set(ivec2(2, 0), Terrain::WALL);
    game.walk(agent);
    assert_eq!((game.endings(agent), game.position(agent)), (vec![Ended::There], game.goal));
}

#[test]
fn an_agent_rides_a_map_that_moves() {
    let mut game = Game::new(ZIGZAG);
    let (agent, map) = (game.send(), game.map);
    game.entity(agent).insert(ChildOf(map));
    for frame in 0..200 {
        game.entity(map).insert(Transform::from_xyz(frame as f32, 0.0, 0.0));
        game.update();
    }
    assert!(game.position(agent).abs_diff_eq(game.goal, 1e-3));
    assert_eq!((game.endings(agent), game.queue().totals().submitted), (vec![Ended::There], 1));
}

#[test]
fn an_agent_that_is_sent_anew_ten_times_a_second_gets_round_every_corner() {
    for speed in [1.0, 2.0, 4.0] {
        let mut game = Game::new("..G..#./.##..../...#.#./.#...#S/...#...");
        let agent = game.agent_at(game.start);
        game.entity(agent).insert(Agent::default().with_speed(speed));
        let orders = (0..200).find(|&order| {
            game.order(agent, game.goal + Vec2::X * 0.02 * (order % 2) as f32);
            game.run_frames(6);
            !game.endings(agent).is_empty()
        });
        assert!(orders.unwrap() as f32 * speed < 80.0, "{orders:?} orders at speed {speed}");
    }
}

#[test]
fn an_agent_deep_in_a_new_building_comes_out_where_it_can_go_on() {
    let mut game =
        Game::new("...#....../...#....../...#....../...#S....G/...#....../...#....../...#......");
    game.update();
    let agent = game.send();
    (0..15).for_each(|i| game.set(ivec2(4 + i % 3, 1 + i / 3), Terrain::WALL));
    game.walk(agent);
    assert_eq!(game.endings(agent), [Ended::There]);
}

#[test]
fn a_teleport_between_steering_and_moving_stands() {
    let mut game = Game::new("S..........G");
    let agent = game.send();
    game.update();
    let teleport = |mut agent: Single<&mut Transform, With<Agent>>| agent.translation.x = 9.5;
    let between = teleport.after(PathfindingSystems::Steer).before(PathfindingSystems::Move);
    game.add_systems(Update, between.run_if(run_once));
    game.run_frames(3);
    assert!(game.position(agent).x >= 9.5);
}

#[test]
fn a_slow_agent_far_from_the_origin_arrives() {
    let mut game = Game::new("S.G");
    let (far, map) = (Vec2::splat(1e5), game.map);
    game.entity(map).insert(Transform::from_translation(far.extend(0.0)));
    let agent = game.agent_at(far + game.start);
    game.entity(agent).insert(Agent::default().with_speed(0.2));
    game.order(agent, far + game.goal);
    assert!((600..603).contains(&game.walk(agent).len()));
}

#[test]
fn the_velocity_is_the_move_made_though_each_frame_brings_a_new_point_just_ahead() {
    for ahead in [0.02, 0.05, 0.1, 1.0] {
        let mut game = Game::new("S.........");
        let agent = game.agent_at(game.start);
        for _ in 0..60 {
            let before = game.position(agent);
            game.order(agent, before + ahead * Vec2::X);
            game.update();
            let (told, made) =
                (**game.get::<AgentVelocity>(agent), (game.position(agent) - before) * 60.0);
            assert!(told.abs_diff_eq(made, 0.01), "{told} for {made}, with points {ahead} ahead");
        }
        assert!(game.position(agent).x > 1.0);
    }
}
