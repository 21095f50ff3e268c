//! Nothing keeps a route, or the memory of a search, once there is no use for it.

use std::sync::Arc;

use throng::glam::{ivec2, vec2};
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

/// Fresh memory is charged for, so the work of a search shows whether the planner had kept any.
#[test]
fn the_memory_of_searches_goes_with_their_map() {
    let mut game = Game::on(serpentine(301));
    let search = |game: &mut Game| {
        game.grid().set_table_limit(0);
        game.grid().upkeep(&mut Work::unlimited());
        game.ask(
            [0],
            RouteRequest::between_tiles(ivec2(0, 0), ivec2(0, 300)).with_method(Method::A_STAR),
        );
        game.tick(Budget::UNLIMITED)
    };
    let [cold, warm, still_warm] = [(); 3].map(|()| search(&mut game));
    assert!(warm + 5000 < cold && still_warm == warm, "{cold}, {warm}, {still_warm}");
    game.maps.grid = None;
    let slices = Vec::from_iter((0..100).map(|_| game.tick(Budget::work(500))));
    assert!(slices[0] >= 500 && slices[99] == 0 && slices.iter().all(|&it| it < 600), "{slices:?}");
    game.maps.grid = Some(serpentine(301));
    assert_eq!(search(&mut game), cold);
}
