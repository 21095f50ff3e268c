//! The queue and the budget.

use std::sync::Arc;
use std::time::Duration;

use rand::prelude::*;
use throng::glam::{IVec2, ivec2, vec2};
use throng::*;

use crate::game::*;
use crate::maps::*;

const LONG: [IVec2; 2] = [ivec2(0, 0), ivec2(0, 100)];
const SHORT: [IVec2; 2] = [ivec2(0, 0), ivec2(5, 0)];

fn request([start, goal]: [IVec2; 2]) -> RouteRequest {
    // Plain A*, since jumps would make every search here a short one.
    RouteRequest::between_tiles(start, goal).with_method(Method::A_STAR)
}

#[test]
fn any_budget_above_zero_gives_the_same_routes() {
    let budgets = [
        Budget::work(1),
        Budget::time(Duration::from_nanos(1)),
        Budget::UNLIMITED.with_requests(1),
    ];
    for budget in budgets {
        let mut game = Game::new();
        game.ask(0..6, request(LONG));
        assert_eq!(game.drain(budget).len(), 6);
        let expected = Pathfinder::default().find(game.maps.grid.as_ref().unwrap(), request(LONG));
        assert!(game.answers.iter().all(|answer| answer.outcome == expected));
    }
}

#[test]
fn a_budget_of_zero_does_nothing() {
    let mut game = Game::new();
    game.ask([0], request(SHORT));
    assert_eq!([game.plan(Budget::work(0)), game.plan(Budget::time(Duration::ZERO))], [0, 0]);
    assert_eq!(game.sim.queue_depth(), 1);
}

#[test]
fn each_limit_holds() {
    let mut game = Game::new();
    game.ask(0..1000, request(LONG));
    for _ in 0..50 {
        // Each of the four slots finishes its step, which may add a page of memory.
        assert!((2000..2450).contains(&game.plan(Budget::work(2000))));
    }
    for _ in 0..5 {
        let before = game.answers.len();
        game.plan(Budget::UNLIMITED.with_requests(2));
        assert_eq!(game.answers.len(), before + 2);
    }
    game.plan(Budget::time(Duration::from_micros(500)));
    assert!((450..=510).contains(&game.clock.get().as_micros()));
}

#[test]
fn upkeep_gets_a_quarter_and_whatever_requests_leave() {
    let upkeep_left = |game: &mut Game| game.plan(Budget::UNLIMITED);
    let all_upkeep = upkeep_left(&mut Game::on(serpentine(401)));
    for units in [1, 500, 20_000] {
        let mut game = Game::on(serpentine(401));
        let mut spent = 0;
        // Upkeep is paid a round late, so the run is many of the longest rounds.
        while spent < 100_000.max(30 * units) {
            // Each key has its next request waiting, so there is never any time to spare.
            game.ask(0..4, request([ivec2(0, 0), ivec2(0, 400)]));
            spent += game.plan(Budget::work(units));
        }
        (0..4).for_each(|key| assert!(game.sim.cancel_route(key)));
        let with_no_requests = game.plan(Budget::work(units));
        assert!(with_no_requests >= units);

        let meanwhile = all_upkeep - with_no_requests - upkeep_left(&mut game);
        let share = meanwhile as f64 / spent as f64;
        assert!((0.24..0.26).contains(&share), "{share} of {units}");
    }
}

#[test]
fn higher_priority_goes_first_and_equals_go_in_order() {
    let mut game = Game::new();
    game.ask([5, 3, 4, 0, 1, 2], request(LONG));
    game.ask_at(1, [8, 7, 6], request(LONG));
    let order = game.drain(Budget::UNLIMITED);
    let batches = order.chunks(3).map(|batch| batch.iter().sum::<u64>());
    assert_eq!(batches.collect::<Vec<_>>(), [21, 12, 3]);
}

#[test]
fn waiting_raises_priority() {
    let mut game = Game::new();
    game.ask_at(-1, [0], request(SHORT));
    let answered_at = (1..100).find(|tick| {
        game.ask((0..4).map(|i| 4 * tick + i), request(SHORT));
        game.tick(Budget::UNLIMITED.with_requests(4));
        game.has_answered(0)
    });
    assert!((30..35).contains(&answered_at.unwrap()));
}

#[test]
fn long_searches_hold_no_short_one_up() {
    let mut game = Game::on(serpentine(401));
    game.ask(0..50, request([ivec2(0, 0), ivec2(0, 400)]));
    // This one looks short, but its ends are joined only the long way round.
    game.ask([50], request([ivec2(0, 0), ivec2(0, 40)]));
    game.plan(Budget::work(1000));
    game.ask([51], request(SHORT));
    (0..40).for_each(|_| _ = game.plan(Budget::work(1000)));
    assert_eq!(game.answers.iter().map(|answer| answer.key).collect::<Vec<_>>(), [51]);
    assert_eq!(game.drain(Budget::UNLIMITED).len(), 52);
}

#[test]
fn a_newer_request_replaces_a_waiting_one_and_keeps_its_place() {
    let mut game = Game::new();
    game.ask([0], request(LONG));
    game.ask(1..20, request(SHORT));
    game.ask([0], request(SHORT));
    let order = game.drain(Budget::UNLIMITED);
    assert_eq!((order[0], order.len()), (0, 20));
    assert_eq!(game.answers[0].outcome.as_ref().unwrap().request(), &request(SHORT));
}

#[test]
fn a_running_search_finishes_before_its_replacement() {
    let mut game = Game::new();
    game.ask([0], request(LONG));
    game.plan(Budget::work(10));
    game.ask([0], request(SHORT));
    game.drain(Budget::work(100));
    let answers: Vec<_> = game
        .answers
        .iter()
        .map(|answer| (answer.outcome.as_ref().unwrap().request().clone(), answer.is_superseded))
        .collect();
    assert_eq!(answers, [(request(LONG), true), (request(SHORT), false)]);
}

#[test]
fn requests_on_a_removed_map_fail() {
    let mut game = Game::new();
    game.ask(0..6, request(LONG));
    game.plan(Budget::work(100));
    game.maps.grid = None;
    assert_eq!(game.drain(Budget::work(100)).len(), 6);
    assert!(game.answers.iter().all(|answer| answer.outcome == Err(PathError::NoMap)));
}

#[test]
fn waits_are_reported() {
    let mut game = Game::new();
    for key in 0..6 {
        game.ask([key], request(LONG));
        game.sim.set_real_time(Duration::from_secs(key + 1));
        game.plan(Budget::work(10));
    }
    assert_eq!(game.sim.longest_wait(), Duration::from_secs(6));
    assert_eq!([5, 6].map(|key| game.sim.route_waited(key)), [Some(Duration::from_secs(1)), None]);
}

#[test]
fn every_request_ends_exactly_once_and_a_run_repeats() {
    let play = || {
        let mut rng = StdRng::seed_from_u64(3);
        let mut game = Game::on(open_grid(90, 90));
        for _ in 0..20_000 {
            let ends = [(); 2].map(|()| ivec2(rng.random_range(0..90), rng.random_range(0..90)));
            let key = rng.random_range(0..12);
            match rng.random_range(0..10) {
                0 => _ = game.sim.cancel_route(key),
                1..=2 => game.ask_at(rng.random_range(-2..2), [key], request(ends)),
                3..=5 => game
                    .grid()
                    .set(ends[0], [Terrain::WALL, Terrain::OPEN][key as usize % 2])
                    .unwrap(),
                _ => _ = game.tick(Budget::work(rng.random_range(0..400))),
            }
            let RequestTotals { submitted, routed, failed, cancelled, .. } = game.sim.totals();
            assert_eq!(submitted, routed + failed + cancelled + game.sim.queue_depth() as u64);
            assert_eq!(routed + failed, game.answers.len() as u64);
        }
        game.drain(Budget::work(100));
        let summary = |answer: &RouteAnswer| {
            (answer.key, answer.outcome.clone().map(|route| route.waypoints().to_vec()))
        };
        game.answers.iter().map(summary).collect::<Vec<_>>()
    };
    let answers = play();
    assert!(answers.len() > 1000);
    assert_eq!(answers, play());
}

#[test]
fn a_request_for_spare_time_waits_for_all_others_and_gives_way_to_its_own_key() {
    let mut game = Game::new();
    let stop = |[_, goal]: [IVec2; 2]| Stop {
        method: Method::A_STAR,
        priority: 9,
        ..Stop::point(goal.as_vec2() + 0.5)
    };
    let agent = game.send(vec2(0.5, 0.5), AgentSettings::default(), stop(LONG));
    game.plan(Budget::UNLIMITED);
    // A route that has only become dearer is sought again in spare time.
    let start_spare_search = |game: &mut Game, x| {
        game.step(0.5);
        game.grid().set(ivec2(x, 98), Terrain::cost(2.0)).unwrap();
        game.plan(Budget::UNLIMITED.with_requests(0));
        game.plan(Budget::work(500));
        assert_eq!((game.sim.searches().count(), game.sim.waited(agent)), (1, None));
        game.outcome(agent).unwrap()
    };

    let old = start_spare_search(&mut game, 50);
    game.ask(1..6, request(LONG));
    while game.answers.len() < 5 {
        game.plan(Budget::work(500));
        assert!(Arc::ptr_eq(&game.outcome(agent).unwrap(), &old));
    }
    game.drain(Budget::work(500));
    assert!(!Arc::ptr_eq(&game.outcome(agent).unwrap(), &old));

    start_spare_search(&mut game, 60);
    let before = game.sim.totals();
    game.sim.set_order(agent, Some(stop(SHORT).into()));
    game.drain(Budget::work(500));
    let after = game.sim.totals();
    assert_eq!((after.routed, after.cancelled), (before.routed + 1, before.cancelled + 1));
    assert_eq!(game.outcome(agent).unwrap().tiles().last(), Some(SHORT[1]));
}

#[test]
fn a_new_view_is_made_inside_the_budget_and_misses_no_edit() {
    let mut game = Game::on(open_grid(200, 200));
    game.ask([0], request([ivec2(1, 1), ivec2(198, 1)]).with_radius(1.5));
    for y in 0..197 {
        assert!(game.plan(Budget::work(100)) < 200);
        game.grid().set(ivec2(100, (y * 53) % 197), Terrain::WALL).unwrap();
    }
    game.drain(Budget::work(1000));
    let route = game.answers[0].outcome.as_ref().unwrap();
    assert!(route.tiles().any(|tile| tile == ivec2(100, 198)));
}

#[test]
fn views_that_nobody_holds_make_room_for_new_ones() {
    let mut game = Game::on(open_grid(9, 9));
    let outcome = |game: &mut Game, number: u64| {
        game.ask(
            [number],
            request(SHORT).with_profile(Profile::default().with_toll_factor(number as f32)),
        );
        game.drain(Budget::UNLIMITED);
        game.answers.last().unwrap().outcome.as_ref().map(Route::cost).map_err(|error| *error)
    };
    assert!((0..31).all(|number| outcome(&mut game, number) == Ok(5.0)));
    assert_eq!(outcome(&mut game, 31), Err(PathError::TooManyViews));
    game.answers.clear();
    assert_eq!(outcome(&mut game, 31), Ok(5.0));
}

/// The work that it takes to answer three requests that a zone makes hopeless, and one more.
fn work_among_edits(edits_per_tick: i32) -> u64 {
    let (mut game, goal) = (Game::on(open_grid(512, 512)), ivec2(400, 400));
    game.grid().set_table_limit(0);
    // The edits are out of everyone's way, behind a wall.
    (0..512).for_each(|x| game.grid().set(ivec2(x, 500), Terrain::WALL).unwrap());
    let ring = (0..25).map(|it| goal + ivec2(it % 5 - 2, it / 5 - 2)).filter(|&it| it != goal);
    let request = RouteRequest::between_tiles(ivec2(5, 5), goal);
    game.ask(0..3, request.clone().with_zone(Zone::forbidding(ring)));
    game.ask([3], request);
    let mut spent = 0;
    for tick in 0..2000 {
        let terrain = [Terrain::WALL, Terrain::OPEN][tick % 2];
        (0..edits_per_tick).for_each(|x| game.grid().set(ivec2(3 * x, 505), terrain).unwrap());
        spent += game.tick(Budget::work(10_000));
        if game.answers.len() == 4 {
            assert!(game.answers.iter().all(|it| it.outcome.is_ok() == (it.key == 3)));
            return spent;
        }
    }
    panic!("only {} were answered", game.answers.len());
}

#[test]
fn edits_elsewhere_do_not_keep_a_long_hopeless_search_from_ending() {
    let (calm, busy) = (work_among_edits(0), work_among_edits(100));
    assert!(busy < calm + calm / 2, "{busy} against {calm}");
}
