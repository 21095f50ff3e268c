//! Routes and questions without agents.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

#[derive(Resource, Default, Deref, DerefMut)]
struct Answers(Vec<Result<f64, PathError>>);

fn listening(drawing: &str) -> Game {
    let mut game = Game::new(drawing);
    game.init_resource::<Answers>()
        .add_observer(|found: On<RouteFound>, mut answers: ResMut<Answers>| {
            answers.push(Ok(found.route.cost()))
        })
        .add_observer(|failed: On<RouteFailed>, mut answers: ResMut<Answers>| {
            answers.push(Err(failed.reason))
        });
    game
}

fn answers(game: &Game) -> &[Result<f64, PathError>] {
    game.world().resource::<Answers>()
}

#[test]
fn a_request_is_answered_once_and_removed() {
    let mut game = listening("S...G#.");
    let start = game.start;
    let askers = [game.goal, vec2(6.5, 0.5), Vec2::NAN]
        .map(|goal| game.spawn(RouteRequest::new(start, goal)));
    game.run_frames(5);
    assert_eq!(
        answers(&game),
        [Err(PathError::InvalidPoint), Ok(4.0), Err(PathError::Unreachable)]
    );
    assert!(askers.iter().all(|&asker| !game.entity(asker).contains::<RouteRequest>()));
}

#[test]
fn a_removed_request_is_never_answered() {
    let mut game = listening("S...G");
    game.set_budget(Budget::work(1));
    let request = RouteRequest::new(game.start, game.goal);
    let [removed, despawned] = [(); 2].map(|()| game.spawn(request.clone()));
    game.run_frames(2);
    game.entity(removed).remove::<RouteRequest>();
    game.entity(despawned).despawn();
    game.run_frames(200);
    assert_eq!((answers(&game), game.queue().depth()), (&[][..], 0));
}

#[test]
fn a_request_that_changes_every_frame_gets_answers_and_the_last_is_its_own() {
    let mut game = listening("S........");
    game.set_budget(Budget::work(2));
    let (cursor, start) = (game.spawn(()), game.start);
    for frame in 0..300 {
        game.entity(cursor).insert(RouteRequest::new(start, start + Vec2::X * (frame % 5) as f32));
        game.update();
    }
    assert!(answers(&game).len() > 3);
    game.entity(cursor).insert(RouteRequest::new(start, start + Vec2::X * 8.0));
    game.run_frames(300);
    assert_eq!(answers(&game).last(), Some(&Ok(8.0)));
}

#[test]
fn a_wall_built_during_the_search_is_gone_round() {
    let mut game = listening("S......G/.######./........");
    game.set_budget(Budget::work(1));
    game.spawn(RouteRequest::new(game.start, game.goal));
    game.update();
    game.set(ivec2(1, 0), Terrain::WALL);
    game.run_frames(500);
    assert_eq!(answers(&game), [Ok(11.0)]);
}

#[test]
fn an_agent_can_ask_for_an_estimate_while_it_walks() {
    let mut game = listening("S...G");
    let (agent, request) = (game.send(), RouteRequest::new(game.start, game.start + Vec2::X));
    game.entity(agent).insert(request);
    game.walk_to_goal(agent);
    assert_eq!(answers(&game), [Ok(1.0)]);
}

#[test]
fn the_system_parameter_answers_at_once_in_world_space() {
    let mut game = Game::new("..#..#./.....#.");
    let map = game.map;
    game.entity(map).insert(Transform::from_xyz(100.0, 0.0, 0.0).with_scale(Vec3::splat(10.0)));
    game.update();
    let ask = move |mut paths: Pathfinder| {
        let (west, wall, east, beyond) =
            (vec2(105.0, 5.0), vec2(124.0, 3.0), vec2(145.0, 5.0), vec2(165.0, 5.0));
        let route = paths.find(RouteRequest::new(west, east)).unwrap();
        assert!((route.cost() - 4.828).abs() < 1e-3);
        let points: Vec<_> = route.waypoints().collect();
        assert!(
            points[0].abs_diff_eq(west, 1e-4) && points[points.len() - 1].abs_diff_eq(east, 1e-4)
        );
        assert_eq!(
            paths.find_on(map, RouteRequest::new(west, beyond)),
            Err(PathError::Unreachable)
        );
        assert_eq!(
            [east, beyond, wall].map(|to| paths.can_reach(west, to)),
            [Reachability::Yes, Reachability::No, Reachability::No]
        );
        assert_eq!(
            [east, vec2(115.0, 15.0)].map(|to| paths.line_of_sight(west, to)),
            [false, true]
        );
        assert_eq!(paths.nearest_open(wall, 3), Some(vec2(115.0, 5.0)));
        assert_eq!(paths.random_reachable(beyond, 9, 1).map(|point| point.x), Some(165.0));
        assert_eq!(
            [wall, Vec2::ZERO, Vec2::NAN].map(|point| paths.world_to_tile(point)),
            [Some(ivec2(2, 0)), None, None]
        );
        assert_eq!(paths.map(map).unwrap().tile_to_world(ivec2(4, 0)), Some(east));
    };
    game.world_mut().run_system_once(ask).unwrap();
}

#[test]
fn with_no_map_the_system_parameter_knows_nothing() {
    let ask = |mut paths: Pathfinder| {
        (
            paths.find(RouteRequest::new(Vec2::ZERO, Vec2::ONE)),
            paths.can_reach(Vec2::ZERO, Vec2::ONE),
        )
    };
    let answers = Game::without_map(default()).world_mut().run_system_once(ask).unwrap();
    assert_eq!(answers, (Err(PathError::NoMap), Reachability::Unknown));
}
