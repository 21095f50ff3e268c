//! Orders with several stops.

use rand::prelude::*;
use throng::glam::vec2;
use throng::*;

use crate::game::*;
use crate::maps::*;

#[test]
fn a_list_is_finished_in_order_at_any_acceleration() {
    for acceleration in [0.1, 0.5, 2.0, 8.0, 30.0, 1000.0, f32::MAX, f32::INFINITY] {
        for seed in 0..24 {
            let (mut game, mut rng) = (Game::on(open_grid(24, 24)), StdRng::seed_from_u64(seed));
            // Stops that lie close together make for the tightest turns.
            let side = [2.0, 20.0][seed as usize % 2];
            let [start, stops @ ..] = [(); 5]
                .map(|()| vec2(rng.random_range(0.0..side), rng.random_range(0.0..side)) + 2.0);
            let order = stops.map(Order::point).into_iter().reduce(|all, it| all.then(&it));
            let settings = AgentSettings { acceleration, ..AgentSettings::default() };
            let agent = game.send(start, settings, order.unwrap());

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
