//! Agents that the game moves.

use bevy::prelude::*;
use bevy_throng::*;
use rand::prelude::*;

use crate::game::*;

/// How much of the wanted velocity a body has taken up after each frame.
#[derive(Component)]
struct Inertia(f32, Vec2);

fn with_physics(drawing: &str) -> Game {
    let step = |mut bodies: Query<(&mut Transform, &mut Inertia, &AgentVelocity)>,
                time: Res<Time>| {
        for (mut transform, mut inertia, wanted) in &mut bodies {
            inertia.1 = inertia.1.lerp(**wanted, inertia.0);
            transform.translation += inertia.1.extend(0.0) * time.delta_secs();
        }
    };
    let mut game = Game::new(drawing);
    game.add_systems(Update, step.after(PathfindingSystems::Move));
    game
}

#[test]
fn a_body_that_is_held_is_not_moved_and_goes_on_wanting_to() {
    let mut game = Game::new("S....G");
    let agent = game.send();
    game.entity(agent).insert(MovedByGame);
    for _ in 0..200 {
        game.update();
        assert_eq!(game.position(agent), game.start);
        assert!(game.get::<AgentVelocity>(agent).abs_diff_eq(vec2(4.0, 0.0), 0.01));
    }
}

#[test]
fn a_body_that_follows_its_velocity_arrives_even_with_a_lag() {
    for response in [1.0, 0.3] {
        let mut game = with_physics("S..#......./...#..#..../...#..#..#./......#..#./......#..#G");
        let agent = game.send();
        game.entity(agent).insert((MovedByGame, Inertia(response, Vec2::ZERO)));
        let trail = game.walk(agent);
        game.assert_all_arrived(&[agent]);
        assert!(trail.len() < 400 && game.position(agent).distance(game.goal) < 0.07);
        assert!(trail.iter().all(|&point| game.clearance(point) > 0.29 * response));
        game.update();
        assert_eq!(
            (**game.get::<AgentVelocity>(agent), game.queue().totals().submitted),
            (Vec2::ZERO, 1)
        );
    }
}

#[test]
fn such_bodies_cross_links_and_settle_round_one_goal() {
    let mut game = with_physics(&rooms(21, 9, &[]));
    game.spawn(Link::one_way(vec2(8.5, 4.5), vec2(11.5, 4.5)));
    let mut agents = Vec::new();
    for from in block(ivec2(1, 3), ivec2(4, 3)) {
        agents.push(game.spawn((
            Agent::default(),
            at(from),
            MovedByGame,
            Inertia(1.0, Vec2::ZERO),
            Destination::point(vec2(17.5, 4.5)),
        )));
    }
    game.run_frames(15 * 60);
    game.assert_all_arrived(&agents);
    game.assert_come_to_rest(&agents);
    assert!(game.closest(&agents) > 0.8);
}

#[test]
fn a_body_is_told_to_stand_while_the_plugin_is_stopped() {
    let mut game = with_physics("S..................G");
    let agent = game.send();
    game.entity(agent).insert((MovedByGame, Inertia(1.0, Vec2::ZERO)));
    game.run_frames(30);
    let place = game.position(agent);
    game.stop_plugin();
    game.run_frames(300);
    assert_eq!(**game.get::<AgentVelocity>(agent), Vec2::ZERO);
    assert!(game.position(agent).distance(place) < 0.15);
    game.world_mut().remove_resource::<Stopped>();
    game.walk(agent);
    game.assert_all_arrived(&[agent]);
}

#[test]
fn bodies_arrive_though_physics_applies_more_or_less_than_their_velocity() {
    for (gain, avoids) in [0.5, 2.0, 3.0].into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let game_on = if avoids { Game::new } else { Game::of_ghosts };
        let (mut game, mut rng) = (game_on(&rooms(21, 20, &[9, 10])), StdRng::seed_from_u64(3));
        let mut point = |x: f32| vec2(x + rng.random_range(0.0..7.0), rng.random_range(1.0..19.0));
        let agents = Vec::from_iter((0..60).map(|number| {
            let goal = Destination::point(point(if number % 2 == 0 { 1.0 } else { 13.0 }));
            game.spawn((Agent::default(), at(point(1.0)), MovedByGame, goal))
        }));
        game.holds_within(if avoids { 60.0 } else { 30.0 }, |game| {
            for &agent in &agents {
                let next = game.position(agent) + **game.get::<AgentVelocity>(agent) * gain / 60.0;
                game.entity(agent).insert(at(next));
            }
            game.log().len() == agents.len()
        });
        assert_eq!(game.log().len(), agents.len(), "at a gain of {gain}, {avoids}");
        game.assert_all_arrived(&agents);
    }
}
