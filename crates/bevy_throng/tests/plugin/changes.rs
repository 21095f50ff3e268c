//! Who plans again when the map or a zone changes, and who does not.

use bevy::prelude::*;
use bevy_throng::*;

use crate::game::*;

const DETOUR: &str = "S#G/.#./.#./.#./.#./.#./.#./.#./.#./.#./...";

/// A hundred agents, each on a row of its own, far from its goal.
fn marching() -> Game {
    let mut game = Game::new(&field(300, 400));
    for row in 0..100 {
        let y = 4.0 * row as f32 + 0.5;
        game.spawn((Agent::default(), at(vec2(0.5, y)), Destination::point(vec2(299.5, y))));
    }
    game.run_frames(30);
    game
}

#[test]
fn only_the_agent_whose_route_is_touched_plans_again() {
    let mut game = marching();
    for (tile, terrain, searches) in [
        (ivec2(200, 42), Terrain::WALL, 0),
        (ivec2(200, 42), Terrain::OPEN, 0),
        (ivec2(200, 40), Terrain::WALL, 1),
        (ivec2(200, 80), Terrain::cost(9.0), 1),
        (ivec2(0, 120), Terrain::WALL, 0),
    ] {
        let before = game.queue().totals().submitted;
        game.set(tile, terrain);
        game.run_frames(30);
        assert_eq!(game.queue().totals().submitted - before, searches, "{tile}");
    }
}

#[test]
fn an_edit_costs_less_work_than_looking_at_every_route() {
    let mut game = marching();
    let map = game.map;
    game.entity(map).get_mut::<NavMap>().unwrap().grid_mut().unwrap().set_table_limit(0);
    assert_eq!(game.queue().planning_work(), 0);
    game.set(ivec2(200, 42), Terrain::WALL);
    game.update();
    assert!((1..12).contains(&game.queue().planning_work()), "{}", game.queue().planning_work());
}

#[test]
fn an_agent_on_a_detour_takes_a_gate_that_opens_even_behind_it() {
    let mut game = Game::new(DETOUR);
    let agent = game.send();
    game.run_frames(45);
    game.set(ivec2(1, 1), Terrain::OPEN);
    assert!(length(&game.walk_to_goal(agent)) < 5.0);
}

#[test]
fn a_shortcut_waits_until_nobody_needs_the_budget() {
    let mut game = Game::new(&format!("{DETOUR}{}", "/...".repeat(400)));
    let agent = game.dispatch(Agent::default().with_speed(0.0), game.goal);
    game.run_frames(30);
    game.set_budget(Budget::work(60));
    let far = game.spawn(RouteRequest::new(game.start, vec2(0.5, 400.0)));
    game.set(ivec2(1, 0), Terrain::OPEN);
    let cost = |game: &Game| game.get::<Journey>(agent).route().unwrap().cost();
    while game.entity(far).contains::<RouteRequest>() {
        assert!(cost(&game) > 20.0 && game.state(agent) == AgentState::Walking);
        game.update();
    }
    game.run_frames(3);
    assert_eq!(cost(&game), 2.0);
}

#[test]
fn an_order_to_keep_trying_waits_at_no_cost_and_sets_off_when_the_gate_opens() {
    for (or_nearest, waits_at) in [(false, 0.5), (true, 2.5)] {
        let mut game = Game::new("S..#.G");
        let order = Destination::point(game.goal).keep_trying();
        let agent = game.dispatch(default(), if or_nearest { order.or_nearest() } else { order });
        game.run_frames(200);
        assert_eq!(
            (game.state(agent), game.position(agent).x),
            (AgentState::AwaitingOpening, waits_at)
        );
        assert_eq!(game.queue().totals().submitted, 1);
        game.set(ivec2(3, 0), Terrain::OPEN);
        game.run_frames(3);
        assert_eq!(game.state(agent), AgentState::Walking);
        game.walk_to_goal(agent);
    }
}

#[test]
fn an_agent_that_keeps_trying_notices_being_moved() {
    let mut game = Game::new("S.#..G");
    let agent = game.dispatch(default(), Destination::point(game.goal).keep_trying());
    game.run_until(agent, AgentState::AwaitingOpening);
    game.entity(agent).insert(at(vec2(3.5, 0.5)));
    game.walk_to_goal(agent);
}

#[test]
fn more_edits_at_once_than_the_grid_remembers_still_reach_the_right_agent() {
    let mut game = marching();
    game.set(ivec2(200, 40), Terrain::WALL);
    for terrain in [Terrain::WALL, Terrain::OPEN].repeat(3000) {
        game.set(ivec2(5, 2), terrain);
    }
    game.run_frames(3);
    let mut journeys = game.world_mut().query::<&Journey>();
    assert_eq!(
        journeys
            .iter(game.world())
            .filter(|journey| journey.route().unwrap().cost().fract() > 0.5)
            .count(),
        1
    );
}

#[test]
fn a_zone_binds_only_the_orders_that_name_it_and_can_change_under_them() {
    let mut game = Game::of_ghosts("S.....G/.#####./.......");
    let doors = game.spawn(Zone::default());
    let stranger = game.dispatch(default(), Destination::point(game.goal).with_zone(doors));
    let local = game.send();
    game.run_frames(20);
    game.set_budget(Budget::work(0));
    game.entity(doors).get_mut::<Zone>().unwrap().forbid(ivec2(4, 0));
    game.run_frames(200);
    assert!(game.position(stranger).x <= 4.0 && game.endings(local) == [Ended::There]);

    game.set_budget(Budget::UNLIMITED);
    assert!(game.walk_to_goal(stranger).iter().any(|point| point.y > 2.0));
}

#[test]
fn each_profile_has_its_own_way_across_one_map_and_can_be_changed_on_the_way() {
    const WATER: TerrainKind = TerrainKind(0);
    let mut game = Game::of_ghosts("S...G/.###./.....");
    game.set(ivec2(2, 0), Terrain::GAP.with_kind(WATER));
    let swimmer =
        Agent::default().with_profile(Profile::default().seeing(WATER, Terrain::cost(2.0)));
    let [dry, wet, learner] =
        [default(), swimmer.clone(), default()].map(|agent| game.dispatch(agent, game.goal));
    game.run_frames(4);
    game.entity(learner).insert(swimmer);
    game.run_frames(3);
    let costs = [dry, wet, learner].map(|agent| game.get::<Journey>(agent).route().unwrap().cost());
    assert_eq!(costs, [8.0, 5.0, 5.0]);
    // Five tiles' worth, at four a second.
    assert_eq!(7 + game.walk(wet).len() - 1, 75);
}

#[test]
fn a_far_teleporter_does_not_make_every_opening_matter() {
    let mut game = marching();
    game.spawn(Link::two_way(vec2(150.5, 398.5), vec2(170.5, 398.5)));
    game.set(ivec2(200, 42), Terrain::WALL);
    game.run_frames(60);
    let before = game.queue().totals().submitted;
    game.set(ivec2(200, 42), Terrain::OPEN);
    game.run_frames(60);
    assert!(game.queue().totals().submitted - before < 15);
}

#[test]
fn the_first_road_on_a_map_is_taken_up() {
    let mut game = Game::new(&field(200, 140));
    game.start = vec2(0.5, 124.5);
    let agent = game.dispatch(default(), vec2(199.5, 124.5));
    game.run_frames(30);
    (0..200).for_each(|x| game.set(ivec2(x, 130), Terrain::cost(0.25)));
    game.run_frames(30);
    assert!(game.get::<Journey>(agent).route().unwrap().cost() < 70.0);
}

#[test]
fn neither_being_wide_nor_being_built_on_lets_an_agent_through_a_zone() {
    for radius in [0.3, 0.6] {
        let mut game = Game::new("........../........../....S....G/........../..........");
        let band = game.spawn(Zone::forbidding((0..5).map(|y| ivec2(5, y))));
        if radius < 0.5 {
            game.set(ivec2(4, 2), Terrain::WALL);
        }
        let agent = game.dispatch(
            Agent::default().with_radius(radius),
            Destination::point(game.goal).with_zone(band),
        );
        game.walk(agent);
        assert_eq!(game.endings(agent), [Ended::Failed(PathError::Unreachable)]);
    }
}
