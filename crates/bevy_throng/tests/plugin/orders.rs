//! Giving, changing and ending orders.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

#[test]
fn arrival_is_reported_once_and_leaves_the_agent_still() {
    let mut game = Game::new("S...G");
    game.set_budget(Budget::work(0));
    let agent = game.agent_at(game.start);
    assert_eq!(game.state(agent), AgentState::Idle);
    game.order(agent, game.goal);
    game.run_frames(31);
    assert_eq!(game.state(agent), AgentState::AwaitingRoute);
    assert_eq!(game.queue().waited(agent).map(|waited| waited.as_millis()), Some(500));

    game.set_budget(Budget::UNLIMITED);
    game.update();
    assert_eq!((game.state(agent), game.queue().waited(agent)), (AgentState::Walking, None));
    game.walk_to_goal(agent);
    game.update();
    assert_eq!(**game.get::<AgentVelocity>(agent), Vec2::ZERO);
    game.run_frames(10);
    assert_eq!((game.endings(agent), game.state(agent)), (vec![Ended::There], AgentState::Arrived));
}

#[test]
fn the_same_order_given_again_is_reported_again() {
    let mut game = Game::new("S...G");
    let agent = game.send();
    game.walk(agent);
    game.order(agent, game.goal);
    game.update();
    assert_eq!(game.endings(agent), [Ended::There; 2]);
}

#[test]
fn an_order_from_the_arrival_observer_is_carried_out() {
    let mut game = Game::new("S...G");
    let (agent, mut next) = (game.send(), vec![game.start, game.goal]);
    game.entity(agent).observe(move |arrived: On<Arrived>, mut commands: Commands| {
        if let Some(point) = next.pop() {
            commands.entity(arrived.entity).insert(Destination::point(point));
        }
    });
    game.walk(agent);
    assert_eq!((game.endings(agent), game.position(agent)), (vec![Ended::There; 3], game.start));
}

#[test]
fn an_order_given_between_the_sets_outlives_the_arrival_of_that_tick() {
    let mut game = Game::new("S...G");
    let (agent, start) = (game.send(), game.start);
    let turn_round = move |states: Query<&AgentState>,
                           mut is_done: Local<bool>,
                           mut commands: Commands| {
        if states.get(agent) == Ok(&AgentState::Arrived) && !std::mem::replace(&mut is_done, true) {
            commands.entity(agent).insert(Destination::point(start));
        }
    };
    game.add_systems(
        Update,
        turn_round.after(PathfindingSystems::Steer).before(PathfindingSystems::Move),
    );
    game.walk(agent);
    assert_eq!((game.endings(agent), game.position(agent)), (vec![Ended::There; 2], start));
}

#[test]
fn removing_the_order_stops_the_agent_silently() {
    let mut game = Game::new("S...G");
    let agent = game.send();
    game.run_frames(10);
    let position = game.position(agent);
    game.entity(agent).remove::<Destination>();
    game.run_frames(100);
    assert_eq!(
        (game.position(agent), game.state(agent), game.endings(agent)),
        (position, AgentState::Idle, vec![])
    );
    assert!(
        game.get::<Journey>(agent).route().is_none()
            && **game.get::<AgentVelocity>(agent) == Vec2::ZERO
    );
}

#[test]
fn an_agent_walks_its_old_route_while_it_waits_but_does_not_arrive_by_it() {
    let mut game = Game::new("S...G");
    let agent = game.send();
    game.update();
    game.set_budget(Budget::work(0));
    game.order(agent, game.start);
    game.update();
    assert_eq!(game.state(agent), AgentState::Rerouting);
    game.run_frames(100);
    assert_eq!((game.position(agent), game.state(agent)), (game.goal, AgentState::AwaitingRoute));
    assert_eq!(game.endings(agent), []);
}

#[test]
fn an_order_given_every_frame_still_arrives() {
    let wobbles: [fn(f32) -> Vec2; 5] = [
        |_| Vec2::ZERO,
        |frame| vec2(0.2 * (frame % 2.0) - 0.1, 0.0),
        |frame| vec2(frame % 2.0, 0.0),
        |frame| Vec2::from_angle(frame * 0.3) * 0.15,
        |frame| Vec2::from_angle(frame) * 0.45,
    ];
    for budget in [Budget::work(1), Budget::UNLIMITED] {
        for (kind, wobble) in wobbles.into_iter().enumerate() {
            let mut game = Game::new(".G.../.###./.#S#./.#.#./.....");
            game.set_budget(budget);
            let agent = game.agent_at(game.start);
            let mut trail = vec![];
            while game.endings(agent).is_empty() {
                assert!(trail.len() < 3000, "wobble {kind} never arrived under {budget:?}");
                game.order(agent, game.goal + wobble(trail.len() as f32));
                game.update();
                trail.push(game.position(agent));
            }
            assert_eq!(game.endings(agent), [Ended::There]);
            assert!(
                (0..60)
                    .any(|frame| game.position(agent).distance(game.goal + wobble(frame as f32))
                        <= if kind == 0 { 0.0 } else { 0.25 })
            );
            assert!(
                length(&trail) <= 10.0,
                "wobble {kind} walked {} under {budget:?}",
                length(&trail)
            );
        }
    }
}

#[test]
fn an_unreachable_goal_fails_or_is_approached() {
    let mut game = Game::new("S..#G");
    let (strict, lenient, goal) = (game.send(), game.send(), game.goal);
    game.entity(lenient).insert(Destination::point(goal).or_nearest());
    game.walk(lenient);
    assert_eq!(
        game.log(),
        [(strict, Ended::Failed(PathError::Unreachable)), (lenient, Ended::Near)]
    );
    assert_eq!(game.state(strict), AgentState::Failed(PathError::Unreachable));
    assert_eq!(game.position(lenient), vec2(2.5, 0.5));
}

#[test]
fn each_order_chooses_its_search() {
    let mut game = Game::new("S..../...../....G");
    let (best, hugging, goal) = (game.send(), game.send(), game.goal);
    game.entity(hugging).insert(Destination::point(goal).with_method(Method::WALL_HUG));
    game.update();
    let steps = |agent| game.get::<Journey>(agent).route().unwrap().tiles().count() - 1;
    assert_eq!([steps(best), steps(hugging)], [4, 6]);
}

#[test]
fn a_wider_agent_gets_a_wider_route() {
    let mut game = Game::new("S.#.G/..#../...../.....");
    let agent = game.send();
    game.run_frames(3);
    game.entity(agent).insert(Agent::default().with_radius(0.5));
    let trail = game.walk_to_goal(agent);
    assert!(trail[10..].iter().all(|&point| game.clearance(point) > 0.49));
}

#[test]
fn quick_changes_of_mind_are_no_arrival() {
    for goals in [[9.5, 8.5, 1.9, 1.8], [1.6, 1.9, 0.9, 1.9]] {
        let mut game = Game::new("S.........");
        game.set_budget(Budget::work(0));
        let agent = game.agent_at(game.start);
        for x in goals {
            game.order(agent, vec2(x, 0.5));
            game.run_frames(2);
        }
        assert_eq!(game.endings(agent), []);
    }
}

#[test]
fn an_agent_on_a_partial_route_goes_on_if_the_way_has_opened() {
    let mut game = Game::new("S....#.G");
    let (agent, goal) = (game.send(), game.goal);
    game.entity(agent).insert(Destination::point(goal).or_nearest());
    game.run_frames(5);
    game.set(ivec2(5, 0), Terrain::OPEN);
    game.walk_to_goal(agent);
}
