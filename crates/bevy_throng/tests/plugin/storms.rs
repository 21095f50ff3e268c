//! Thousands of orders at once.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

const WORK: u64 = 20_000;

/// Ten thousand agents, each a few ticks from the end of an order.
fn about_to_arrive() -> (Game, Vec<(Entity, Vec2)>) {
    let mut game = Game::of_ghosts(&rooms(201, 100, &[50]));
    let map = game.map;
    game.entity(map).get_mut::<NavMap>().unwrap().prepare([]);
    game.set_budget(Budget::UNLIMITED);
    let places = block(IVec2::ZERO, IVec2::splat(100));
    let agents = Vec::from_iter(places.map(|it| (game.send_from(it, default(), it + 0.15), it)));
    game.update();
    assert!(agents.iter().all(|&(agent, _)| game.state(agent) == AgentState::Walking));
    game.set_budget(Budget::work(WORK));
    (game, agents)
}

#[test]
fn a_storm_ends_the_old_orders_at_once_never_starves_searches_and_is_routed_in_the_end() {
    let (mut game, agents) = about_to_arrive();
    let goal = |place: Vec2| vec2(201.0, 100.0) - place;
    agents.iter().for_each(|&(agent, place)| game.order(agent, goal(place)));

    let mut waiting = agents.clone();
    for tick in 0.. {
        let before = game.queue().totals().routed;
        game.update();
        let (work, routed) = (game.queue().planning_work(), game.queue().totals().routed);
        assert!(
            routed > before && work < WORK + WORK / 10,
            "tick {tick}: {work} units, {routed} routes"
        );
        if tick == 0 {
            assert!(routed < before + 5000, "the budget should be far too small");
            for &(agent, place) in &agents {
                let order = game.get::<Journey>(agent).remaining_order();
                assert_eq!(order, Some(Destination::point(goal(place))));
            }
        }
        assert!(game.log().iter().all(|&(agent, _)| game.position(agent).x > 100.0));
        waiting.retain(|&(agent, place)| {
            let end = game.get::<Journey>(agent).route().and_then(|it| it.waypoints().last());
            end != Some(goal(place)) && game.has_order(agent)
        });
        if waiting.is_empty() {
            break;
        }
    }
    assert!(game.log().iter().all(|&(_, ended)| ended == Ended::There));
}

#[test]
fn a_storm_of_withdrawals_stops_everyone_at_once() {
    let (mut game, agents) = about_to_arrive();
    let agents = Vec::from_iter(agents.into_iter().map(|(agent, _)| agent));
    let places = game.positions(&agents);
    agents.iter().for_each(|&agent| _ = game.entity(agent).remove::<Destination>());
    game.update();
    assert!(agents.iter().all(|&agent| game.state(agent) == AgentState::Idle));
    game.run_frames(5);
    assert!(game.positions(&agents) == places && game.log().is_empty());
}

#[test]
fn a_few_orders_among_thousands_of_agents_are_routed_in_the_same_tick() {
    let (mut game, agents) = about_to_arrive();
    let few = Vec::from_iter(agents.into_iter().step_by(2001));
    few.iter().for_each(|&(agent, place)| game.order(agent, place + 101.0 * Vec2::X));
    game.update();
    for (agent, place) in few {
        let end = game.get::<Journey>(agent).route().and_then(|it| it.waypoints().last());
        assert_eq!((game.state(agent), end), (AgentState::Walking, Some(place + 101.0 * Vec2::X)));
    }
}

#[test]
fn thousands_of_added_stops_start_no_search_and_are_all_visited() {
    let mut game = Game::new("S........G");
    let (passed, agent) = (game.record::<ReachedStop>(), game.send());
    game.update();
    for number in 0..4000 {
        let stop = Destination::point(game.goal - 0.1 * Vec2::X * (1 - number % 2) as f32);
        AddDestination(stop).apply(game.entity(agent));
    }
    game.update();
    // One is for the leg that it is on, and one for the next.
    assert_eq!(game.queue().totals().submitted, 2);
    game.walk_to_goal(agent);
    assert_eq!(passed().len(), 4000);
}

#[test]
fn adding_stops_takes_memory_in_proportion_to_their_number() {
    let bytes_for = |count| {
        let mut game = Game::new("S........G");
        let (agent, stop) = (game.send(), Destination::point(game.goal));
        game.update();
        let add =
            || (0..count).for_each(|_| AddDestination(stop.clone()).apply(game.entity(agent)));
        allocation_counter::measure(add).bytes_total
    };
    let (few, many) = (bytes_for(400), bytes_for(4000));
    assert!(few > 0 && many < 20 * few, "{few}, then {many}");
}
