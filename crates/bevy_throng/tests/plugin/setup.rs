//! Unusual ways to set the plugin up and to run it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, block_on};
use bevy_throng::*;

use crate::game::*;

#[test]
fn a_map_footprints_and_links_from_before_the_plugin_count() {
    let mut app = App::new();
    let map = app.world_mut().spawn(nav_map("S..../...../.....")).id();
    app.world_mut().spawn((Footprint::new(1, 3), at(vec2(2.5, 1.5))));
    app.world_mut().spawn(Link::one_way(vec2(1.5, 0.5), vec2(3.5, 0.5)));
    let mut game = Game::from_app(app, default());
    game.map = map;
    game.update();
    assert_eq!((&*game.walls_of(map), game.grid().links().count()), ("..#../..#../..#..", 1));
    let agents = [(0.5, 2.5), (2.5, 0.5)]
        .map(|(a, b)| game.send_from(vec2(4.4, a), default(), vec2(4.4, b)));
    assert!(game.run_crowd(&agents, 10.0) > 0.8);
}

#[test]
fn agents_orders_and_requests_from_before_the_plugin_count() {
    let (mut app, ends) = (App::new(), [vec2(0.5, 1.5), vec2(8.5, 1.5)]);
    let world = app.world_mut();
    let map = world.spawn(nav_map(&field(9, 3))).id();
    let agents = [0, 1].map(|it| {
        world.spawn((Agent::default(), at(ends[it]), Destination::point(ends[1 - it]))).id()
    });
    world.spawn(RouteRequest::new(ends[0], ends[1]));
    let mut game = Game::from_app(app, default());
    game.map = map;
    let found = game.record::<RouteFound>();
    assert!(game.run_crowd(&agents, 10.0) > 0.8);
    game.assert_all_arrived(&agents);
    assert_eq!(found().len(), 1);
}

#[test]
fn a_time_budget_is_renewed_though_the_schedule_is_run_by_hand() {
    let mut game = Game::of_ghosts("S.#.G/.....");
    game.set_budget(Budget::time(Duration::from_micros(200)));
    for _ in 0..50 {
        let agent = game.send();
        let has_ended = (0..5000).any(|_| {
            game.world_mut().resource_mut::<Time>().advance_by(Duration::from_millis(50));
            game.world_mut().run_schedule(Update);
            !game.has_order(agent)
        });
        assert!(has_ended, "still {:?}", game.state(agent));
    }
}

/// How many of the game's own tasks the plugin's thread ran during a few ticks.
fn tasks_run_by_the_plugin(mut game: Game) -> usize {
    game.edit_schedule(Update, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    let (ours, count) = (thread::current().id(), Arc::new(AtomicUsize::new(0)));
    for _ in 0..5 {
        let tasks = [(); 30].map(|()| {
            let count = count.clone();
            ComputeTaskPool::get().spawn(async move {
                count.fetch_add(usize::from(thread::current().id() == ours), Ordering::Relaxed);
                thread::sleep(Duration::from_millis(5));
            })
        });
        game.world_mut().run_schedule(Update);
        tasks.into_iter().for_each(block_on);
    }
    count.load(Ordering::Relaxed)
}

fn with_walkers(count: usize, budget: Budget, method: Method) -> Game {
    let mut game = Game::new(&rooms(121, 80, &[40]));
    game.set_budget(budget);
    for from in block(IVec2::ZERO, ivec2(60, 80)).take(count) {
        let order = Destination::point(from + 61.0 * Vec2::X);
        game.send_from(from, default(), order.with_method(method));
    }
    game.run_frames(2);
    game
}

#[test]
fn searches_on_threads_never_take_up_the_tasks_of_the_game() {
    assert_eq!(
        tasks_run_by_the_plugin(with_walkers(
            100,
            Budget::work(30_000),
            Method::a_star(Heuristic::None)
        )),
        0
    );
}

#[test]
fn steering_on_threads_never_takes_up_the_tasks_of_the_game() {
    assert_eq!(tasks_run_by_the_plugin(with_walkers(4000, Budget::UNLIMITED, default())), 0);
}

#[test]
fn a_new_queue_takes_up_the_orders_that_there_are() {
    let mut game = Game::new("S......G");
    let agent = game.send();
    game.run_frames(20);
    game.insert_resource(PathRequestQueue::default());
    game.walk_to_goal(agent);
}

#[test]
fn an_agent_walks_on_while_it_plans_for_a_grid_that_has_replaced_its_own() {
    let mut game = Game::new("S......G");
    let (agent, map) = (game.send(), game.map);
    game.run_frames(20);
    game.set_budget(Budget::work(0));
    game.entity(map).insert(nav_map("........"));
    game.run_frames(20);
    assert!(game.state(agent) == AgentState::Rerouting && game.position(agent).x > 3.1);
}
