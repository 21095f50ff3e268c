//! Orders with several stops.

use rand::prelude::*;
use throng::glam::vec2;
use throng::*;

use crate::game::*;
use crate::maps::*;
use crate::stage::list_of;

#[test]
fn a_list_is_finished_in_order_at_any_acceleration() {
    for acceleration in [0.1, 0.5, 2.0, 8.0, 30.0, 1000.0, f32::MAX, f32::INFINITY] {
        for seed in 0..24 {
            let (mut game, mut rng) = (Game::on(open_grid(24, 24)), StdRng::seed_from_u64(seed));
            // Stops that lie close together make for the tightest turns.
            let side = [2.0, 20.0][seed as usize % 2];
            let [start, stops @ ..] = [(); 5]
                .map(|()| vec2(rng.random_range(0.0..side), rng.random_range(0.0..side)) + 2.0);
            let order = list_of(stops.map(Stop::point), false);
            let settings = AgentSettings { acceleration, ..AgentSettings::default() };
            let agent = game.send(start, settings, order);

            let (rate, mut passed) = ([10, 60, 144][seed as usize % 3], vec![]);
            let case = format!("acceleration {acceleration}, seed {seed}");
            // From rest to rest, the longest leg takes 34 s at the lowest acceleration.
            let has_arrived = (0..200 * rate).any(|_| {
                game.sim.tick(&mut game.maps, 1.0 / rate as f32, 10_000);
                for (_, event) in game.sim.events() {
                    match event {
                        AgentEvent::ReachedStop { stop, .. } => passed.push(*stop),
                        AgentEvent::Arrived { .. } => return true,
                        other => panic!("{case}: {other:?}"),
                    }
                }
                false
            });
            assert_eq!((has_arrived, &passed[..]), (true, &[0, 1, 2][..]), "{case}");
            assert!(game.sim.position(agent).unwrap().distance(stops[3]) < 1e-3, "{case}");
        }
    }
}

#[test]
fn one_that_must_brake_keeps_its_speed_through_a_stop_only_if_it_goes_straight_on() {
    let speeds = [vec2(22.5, 3.5), vec2(12.5, 13.5), vec2(2.5, 3.5)].map(|next| {
        let mut game = Game::on(open_grid(24, 24));
        let order = Order::point(vec2(12.5, 3.5)).then(&Order::point(next));
        let settings = AgentSettings { acceleration: 4.0, ..AgentSettings::default() };
        let agent = game.send(vec2(2.5, 3.5), settings, order);
        while game.sim.position(agent).unwrap().x < 12.2 {
            game.tick(Budget::UNLIMITED);
        }
        game.sim.last_move(agent).unwrap().0.velocity.length()
    });
    assert!(speeds[0] > 3.99 && speeds[1] < 2.0 && speeds[2] < 2.0, "{speeds:?}");
}

#[test]
fn a_speed_limit_slows_every_leg_and_speeds_none_up() {
    for (limit, seconds) in [(2.0, 8.0), (9.0, 4.0)] {
        let mut game = Game::on(open_grid(12, 12));
        let mut order = Order::point(vec2(9.5, 1.5)).then(&Order::point(vec2(9.5, 9.5)));
        order.speed_limit = Some(limit);
        let agent = game.send(vec2(1.5, 1.5), AgentSettings::default(), order);
        let ticks = (0..999).position(|_| {
            game.tick(Budget::UNLIMITED);
            game.sim.status(agent) == Some(Status::Arrived)
        });
        assert!((ticks.unwrap() as f32 / 60.0 - seconds).abs() < 0.05, "{limit}: {ticks:?}");
    }
}

#[test]
fn the_search_for_the_next_leg_ends_with_its_order() {
    for new in [None, Some(Order::point(vec2(5.5, 0.5)))] {
        let mut game = Game::new();
        let far = Stop { method: Method::A_STAR, ..Stop::point(vec2(0.5, 100.5)) };
        let order = Order::point(vec2(9.5, 0.5)).then(&far.into());
        let agent = game.send(vec2(0.5, 0.5), AgentSettings::default(), order);
        while game.sim.totals().routed == 0 {
            game.plan(Budget::work(100));
        }
        (0..3).for_each(|_| _ = game.plan(Budget::work(100)));
        game.sim.set_order(agent, new.clone());
        game.drain(Budget::work(100));
        let RequestTotals { routed, cancelled, .. } = game.sim.totals();
        assert_eq!((routed, cancelled), (1 + u64::from(new.is_some()), 1));
    }
}
