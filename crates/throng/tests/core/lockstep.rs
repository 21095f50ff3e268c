//! Queries change nothing that a simulation does.

use throng::glam::{ivec2, vec2};
use throng::*;

use crate::game::*;
use crate::maps::*;

fn request(profile: u32) -> RouteRequest {
    let profile = match profile {
        0 => Profile::default(),
        _ => Profile::default().with_toll_factor(1.0 + profile as f32),
    };
    RouteRequest::between_tiles(ivec2(0, 0), ivec2(0, 20)).with_profile(profile)
}

#[test]
fn a_peer_that_runs_queries_stays_in_step_with_one_that_does_not() {
    let play = |asks: bool| {
        let (mut game, mut finder) = (Game::on(serpentine(21)), Pathfinder::default());
        let (mut log, mut kept, mut agents) = (vec![], vec![], vec![]);
        for tick in 0..400 {
            let grid = game.grid();
            if tick % 50 == 20 {
                grid.set(ivec2(5, 0), Terrain::cost(tick as f32 / 10.0)).unwrap();
            }
            if asks {
                // The default view, the planner's latest, its next, and one that it never has.
                for profile in [0, tick / 8, tick / 8 + 1, 100 + tick / 5] {
                    kept.push(finder.find(grid, request(profile)).unwrap());
                }
                finder.move_range(grid, request(tick / 8), 5.0).unwrap();
                grid.can_walk_straight(vec2(1.0, 1.0), vec2(3.0, 1.0), 1.0);
                for &agent in &agents {
                    _ = (game.sim.journey(agent), game.sim.inspect(agent), game.sim.waited(agent));
                }
            }
            if tick % 8 == 0 {
                game.ask([tick.into()], request(tick / 8));
            }
            if tick % 40 == 0 {
                let settings = settings_for(&request(tick / 8));
                agents.push(game.send(vec2(0.5, 0.5), settings, Order::point(vec2(9.5, 2.5))));
            }
            let spent = game.tick(Budget::work(3000));
            let answers = game.answers.drain(..);
            log.push((
                spent,
                Vec::from_iter(
                    agents.iter().map(|&it| (game.sim.position(it), game.sim.status(it))),
                ),
                Vec::from_iter(answers.map(|it| it.outcome.unwrap().waypoints().to_vec())),
            ));
        }
        log
    };
    assert_eq!(play(true), play(false));
}

#[test]
fn queries_are_answered_for_any_number_of_profiles() {
    let (grid, mut finder) = (serpentine(21), Pathfinder::default());
    let range = finder.move_range(&grid, request(1), 5.0).unwrap();
    let mut finders = vec![finder; 40];
    (1..).zip(&mut finders).for_each(|(profile, finder)| finder.start(request(profile)));
    // Each loses its view to the others between its slices.
    for _ in 0..5 {
        finders.retain_mut(|it| {
            it.resume(&grid, &mut Work::units(5)).map(Result::unwrap).is_pending()
        });
    }
    assert!(finders.is_empty());
    assert_eq!(range.route_to(&grid, ivec2(3, 0)).unwrap().cost(), 3.0);
}
