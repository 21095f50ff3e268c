//! Teleporters and ladders.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

const ISLANDS: &str = "S..###..G";
const ENDS: [Vec2; 2] = [vec2(2.5, 0.5), vec2(6.5, 0.5)];

#[test]
fn a_one_way_link_is_crossed_at_once_reported_and_not_taken_back() {
    let mut game = Game::new(ISLANDS);
    let link = game.spawn(Link::one_way(ENDS[0], ENDS[1]).with_cost(3.0));
    let (reports, agent) = (game.record::<ReachedLink>(), game.send());
    game.update();
    let route = game.get::<Journey>(agent).route().unwrap();
    assert_eq!((route.cost(), route.crossings().collect()), (7.0, vec![ENDS]));
    while game.endings(agent).is_empty() {
        game.update();
        assert!(game.get::<AgentVelocity>(agent).length() < 4.01);
    }
    assert_eq!(
        reports().iter().map(|report| report.crossing.link).collect::<Vec<_>>(),
        [Some(link)]
    );

    game.order(agent, game.start);
    game.walk(agent);
    assert_eq!(game.endings(agent), [Ended::There, Ended::Failed(PathError::Unreachable)]);
}

#[test]
fn the_game_can_play_a_crossing_and_a_new_order_waits_for_it() {
    let mut game = Game::new(ISLANDS);
    game.spawn(Link::two_way(ENDS[0], ENDS[1]).played_by_game());
    let agent = game.send();
    game.run_until(agent, AgentState::Crossing);
    let crossing = *game.get::<Crossing>(agent);
    assert_eq!([crossing.from, crossing.to], ENDS);

    game.entity(agent).insert(at(vec2(4.5, 0.9)));
    game.goal = vec2(7.5, 0.5);
    game.order(agent, game.goal);
    game.run_frames(50);
    assert_eq!((game.state(agent), game.position(agent)), (AgentState::Crossing, vec2(4.5, 0.9)));
    game.entity(agent).remove::<Crossing>();
    game.update();
    assert!(length(&game.walk_to_goal(agent)) <= 1.0);
}

#[test]
fn a_link_that_goes_is_not_walked_to_and_a_new_one_is_taken() {
    let mut game = Game::new(&format!("..S{}G", ".".repeat(40)));
    let agent = game.send();
    game.run_frames(25);
    let link = game.spawn(Link::one_way(vec2(0.5, 0.5), game.goal));
    game.run_frames(10);
    assert!(game.get::<AgentVelocity>(agent).x < 0.0);
    game.entity(link).despawn();
    assert!(game.walk_to_goal(agent).iter().all(|point| point.x > 2.5));
}

#[test]
fn a_link_whose_exit_is_built_on_is_shut_until_that_is_razed() {
    let mut game = Game::new(ISLANDS);
    game.spawn(Link::one_way(ENDS[0], ENDS[1]));
    let agent = game.dispatch(default(), Destination::point(game.goal).keep_trying());
    game.run_frames(5);
    game.set(ivec2(6, 0), Terrain::WALL);
    game.run_until(agent, AgentState::AwaitingOpening);
    game.set(ivec2(6, 0), Terrain::OPEN);
    game.walk_to_goal(agent);
}

#[test]
fn a_route_that_comes_after_the_crossing_does_not_cross_again() {
    for units in [5, 10, 20, 40] {
        let mut game = Game::new(&format!("S..###{}G", ".".repeat(60)));
        game.spawn(Link::one_way(ENDS[0], ENDS[1]));
        let (reports, agent) = (game.record::<ReachedLink>(), game.send());
        game.run_frames(29);
        game.set_budget(Budget::work(units));
        game.goal.x -= 1.0;
        game.order(agent, game.goal);
        game.walk_to_goal(agent);
        assert_eq!(reports().len(), 1);
    }
}

#[test]
fn an_order_that_is_replaced_or_withdrawn_during_a_crossing_is_not_reported() {
    for is_withdrawn in [false, true] {
        let mut game = Game::new(ISLANDS);
        game.spawn(Link::one_way(ENDS[0], ENDS[1]).played_by_game());
        let agent = game.dispatch(default(), ENDS[1]);
        game.run_until(agent, AgentState::Crossing);
        game.order(agent, game.goal);
        if is_withdrawn {
            game.entity(agent).remove::<Destination>();
        }
        game.run_frames(3);
        game.entity(agent).remove::<Crossing>();
        game.run_frames(90);
        let expected = if is_withdrawn { (0, ENDS[1]) } else { (1, game.goal) };
        assert_eq!((game.endings(agent).len(), game.position(agent)), expected);
    }
}

#[test]
fn a_link_that_is_moved_off_the_map_goes_until_the_map_is_under_it() {
    let mut game = Game::new(ISLANDS);
    let (link, map) = (game.spawn(Link::one_way(ENDS[0], ENDS[1])), game.map);
    game.update();
    game.entity(link).insert(Link::one_way(ENDS[0], vec2(9.5, 0.5)));
    let agent = game.send();
    game.walk(agent);
    assert_eq!(game.endings(agent), [Ended::Failed(PathError::Unreachable)]);

    game.entity(map).insert(at(Vec2::X));
    game.update();
    let ways = Vec::from_iter(game.grid().links().flat_map(|(_, link)| link.ways()));
    assert_eq!(ways, [[ivec2(1, 0), ivec2(8, 0)]]);
}

#[test]
fn a_link_past_a_limit_is_laid_when_another_goes() {
    let spread = |number: usize| uvec2(number as u32 % 64, number as u32 / 64).as_vec2() + 0.5;
    let limits: [(usize, fn(usize) -> usize); 2] =
        [(Grid::MAX_LINKS, |number| number + 1), (Grid::MAX_WAYS_AT_TILE, |_| 4200)];
    for (limit, exit) in limits {
        let mut game = Game::new(&field(64, 66));
        game.set_budget(Budget::work(0));
        let link = |number| Link::one_way(spread(number), spread(exit(number)));
        let first = Vec::from_iter((0..limit).map(|number| game.spawn(link(number))))[0];
        game.update();
        let last = game.spawn(link(limit));
        let has_last = |game: &mut Game| {
            game.run_frames(3);
            assert_eq!(game.grid().links().count(), limit);
            game.grid().links().any(|(key, _)| key == last.to_bits())
        };
        assert!(!has_last(&mut game));
        game.entity(first).despawn();
        assert!(has_last(&mut game));
    }
}
