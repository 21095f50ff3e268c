//! Bad input, missing maps and despawns: each ends cleanly, and disturbs nobody else.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

const MAP: &str = "S.#...G/..#.#../....#..";

#[test]
fn each_bad_order_fails_at_once_with_its_reason() {
    use PathError::*;
    let mut game = Game::new(MAP);
    let (agent, start, goal) = (Agent::default, game.start, game.goal);
    let bystander = game.send();
    let cases = [
        (agent(), start, Vec2::NAN, InvalidPoint),
        (agent(), Vec2::INFINITY, goal, InvalidPoint),
        (agent(), start, vec2(2.5, 0.5), GoalBlocked),
        (agent(), start, vec2(1e30, 0.5), GoalOutside),
        (agent(), vec2(-100.0, 0.0), goal, StartOutside),
        (agent().with_speed(-1.0), start, goal, InvalidSpeed),
        (agent().with_speed(f32::INFINITY), start, goal, InvalidSpeed),
        (agent().with_radius(f32::NAN), start, goal, InvalidRadius),
        (agent().with_radius(4.1), start, goal, InvalidRadius),
    ]
    .map(|(agent, from, to, reason)| {
        (
            game.spawn((
                agent,
                Transform::from_translation(from.extend(0.0)),
                Destination::point(to),
            )),
            reason,
        )
    });
    let not_an_agent = (game.spawn(Destination::point(goal)), NotAnAgent);
    game.update();
    assert_eq!(game.log().len(), cases.len() + 1);
    game.walk_to_goal(bystander);
    for (entity, reason) in cases.into_iter().chain([not_an_agent]) {
        assert_eq!(game.endings(entity), [Ended::Failed(reason)]);
        assert!(!game.entity(entity).contains::<Destination>());
    }
}

#[test]
fn an_agent_spoiled_mid_walk_fails_once() {
    let spoilers: [(fn(EntityWorldMut), _); 4] = [
        (
            |mut agent| _ = agent.insert(Agent::default().with_speed(f32::NAN)),
            PathError::InvalidSpeed,
        ),
        (
            |mut agent| _ = agent.insert(Agent::default().with_radius(-1.0)),
            PathError::InvalidRadius,
        ),
        (
            |mut agent| _ = agent.insert(Transform::from_translation(Vec3::NAN)),
            PathError::InvalidPoint,
        ),
        (|mut agent| _ = agent.remove::<Agent>(), PathError::NotAnAgent),
    ];
    for (spoil, reason) in spoilers {
        let mut game = Game::new(MAP);
        let agent = game.send();
        game.run_frames(10);
        spoil(game.entity(agent));
        game.run_frames(10);
        assert_eq!((game.endings(agent), game.queue().depth()), (vec![Ended::Failed(reason)], 0));
    }
}

#[test]
fn an_order_given_before_the_map_exists_waits_for_it() {
    let mut game = Game::without_map(default());
    let agent = game.agent_at(vec2(0.5, 0.5));
    game.order(agent, vec2(6.5, 0.5));
    game.run_frames(10);
    assert_eq!(game.state(agent), AgentState::AwaitingMap);
    game.with_map(MAP).walk_to_goal(agent);
}

/// Three agents: one walking, one in mid-search and one still queued, with others behind.
fn at_every_stage(game: &mut Game) -> [Entity; 3] {
    let walking = game.send();
    game.update();
    game.set_budget(Budget::work(8));
    let others = [(); 8].map(|()| game.send());
    game.update();
    assert_eq!(game.queue().depth(), 8);
    [walking, others[0], others[6]]
}

#[test]
fn a_despawned_agent_leaves_nothing_behind() {
    let mut game = Game::new(MAP);
    for agent in at_every_stage(&mut game) {
        game.entity(agent).despawn();
    }
    game.update();
    assert_eq!((game.queue().depth(), game.queue().totals().cancelled), (6, 2));
    game.run_frames(1000);
    assert_eq!(game.log().iter().map(|entry| entry.1).collect::<Vec<_>>(), [Ended::There; 6]);
}

#[test]
fn a_despawned_map_fails_its_orders_and_no_others() {
    let mut game = Game::new(MAP);
    let (agents, map) = (at_every_stage(&mut game), game.map);
    let (other_map, other) = (game.spawn(nav_map(MAP)), game.send());
    game.entity(other).insert(OnMap(other_map));
    game.entity(map).despawn();
    game.map = other_map;
    game.walk_to_goal(other);
    assert_eq!(agents.map(|agent| game.endings(agent)), [[Ended::Failed(PathError::NoMap)]; 3]);
    assert_eq!((game.log().len(), game.queue().depth()), (10, 0));
}

#[test]
fn an_order_repeated_as_its_map_is_despawned_fails_like_any_other() {
    let mut game = Game::new(MAP);
    let (agent, map) = (game.send(), game.map);
    game.update();
    game.order(agent, game.goal);
    game.entity(map).despawn();
    game.update();
    assert_eq!(game.endings(agent), [Ended::Failed(PathError::NoMap)]);
}

#[test]
fn agents_go_on_when_their_map_is_replaced() {
    let mut game = Game::new(MAP);
    let (agents, map) = (at_every_stage(&mut game), game.map);
    game.entity(map).insert(nav_map("S.....G/#######"));
    game.run_frames(1000);
    assert_eq!(agents.map(|agent| game.endings(agent)), [[Ended::There]; 3]);
}

#[test]
fn with_two_maps_an_agent_must_name_one() {
    let mut game = Game::new(MAP);
    let walled = game.spawn(nav_map("S..#..G"));
    let ([unnamed, on_open, on_walled], open) = ([(); 3].map(|()| game.send()), game.map);
    game.entity(on_open).insert(OnMap(open));
    game.entity(on_walled).insert(OnMap(walled));
    game.walk_to_goal(on_open);
    assert_eq!(game.endings(unnamed), [Ended::Failed(PathError::AmbiguousMap)]);
    assert_eq!(game.endings(on_walled), [Ended::Failed(PathError::Unreachable)]);
}

#[test]
fn a_map_with_no_scale_fails_its_orders() {
    let mut game = Game::new(MAP);
    let (walking, map) = (game.send(), game.map);
    game.update();
    game.entity(map).insert(Transform::from_scale(Vec3::ZERO));
    let new = game.send();
    game.update();
    assert_eq!(
        [walking, new].map(|agent| game.endings(agent)),
        [[Ended::Failed(PathError::InvalidMap)]; 2]
    );
}

#[test]
fn a_map_can_be_replaced_in_the_middle_of_a_tick() {
    use PathfindingSystems::{Plan, Request};
    let mut game = Game::new(MAP);
    let agents = at_every_stage(&mut game);
    let replace = |mut map: Single<&mut NavMap>| **map = nav_map(MAP);
    game.add_systems(Update, replace.after(Request).before(Plan).run_if(run_once));
    game.set_budget(Budget::UNLIMITED);
    // Nine of them take turns in the maze.
    game.run_frames(600);
    assert_eq!(agents.map(|agent| game.endings(agent)), [[Ended::There]; 3]);
}

#[test]
fn an_agent_moved_to_another_map_while_it_waits_is_not_failed_by_the_first() {
    let mut game = Game::new("S.#.G");
    game.set_budget(Budget::work(0));
    let agent = game.send();
    game.update();
    let open = game.spawn(nav_map("S...G"));
    game.entity(agent).insert(OnMap(open));
    game.map = open;
    game.set_budget(Budget::UNLIMITED);
    game.walk_to_goal(agent);
}
