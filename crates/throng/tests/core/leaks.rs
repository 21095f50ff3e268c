//! Nothing keeps a route once its agent has no use for it.

use std::sync::Arc;

use throng::glam::vec2;
use throng::*;

use crate::game::*;
use crate::maps::*;

#[test]
fn a_route_is_let_go_however_its_walk_ends() {
    let endings: [fn(&mut Game, AgentId); 7] = [
        |game, _| game.step(5.0),
        |game, agent| game.sim.remove(agent),
        |game, agent| game.sim.set_order(agent, None),
        |game, agent| game.sim.set_order(agent, Some(Order::point(vec2(1.5, 8.5)))),
        |game, agent| game.sim.set_position(agent, vec2(1.5, 8.5)),
        |game, agent| {
            let settings = AgentSettings { map: Some(1), ..AgentSettings::default() };
            game.sim.set_settings(agent, settings);
        },
        |game, _| game.maps.grid = None,
    ];
    for (number, end) in endings.into_iter().enumerate() {
        let mut game = Game::on(open_grid(12, 12));
        let order = Order::point(vec2(6.5, 1.5)).then(&Order::point(vec2(6.5, 9.5)));
        let agent = game.send(vec2(1.5, 1.5), AgentSettings::default(), order);
        (0..3).for_each(|_| _ = game.tick(Budget::UNLIMITED));
        let route = Arc::downgrade(&game.outcome(agent).unwrap());
        end(&mut game, agent);
        game.tick(Budget::UNLIMITED);
        assert_eq!(route.strong_count(), 0, "ending {number}");
    }
}
