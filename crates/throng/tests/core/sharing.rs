//! Searches that many requests share, and searches on threads.

use std::sync::atomic::Ordering;

use rand::prelude::*;
use throng::glam::{IVec2, Vec2, ivec2, uvec2};
use throng::*;

use crate::game::*;
use crate::maps::*;
use crate::reference::{dijkstra, tile_cost};

const SIDE: i32 = 160;
const GOAL: IVec2 = ivec2(80, 80);

/// Buildings stand on a lattice, so that every open tile is joined to the rest.
fn town() -> Grid {
    let (mut grid, mut rng) = (open_grid(SIDE as u32, SIDE as u32), StdRng::seed_from_u64(1));
    for key in 0..400 {
        let min = ivec2(key % 20, key / 20) * 8 + 1 + rng.random_range(0..2);
        let size = ivec2(rng.random_range(1..6), rng.random_range(1..6)).as_uvec2();
        grid.set_footprint(key as u64, Footprint::new(min, size, Terrain::WALL)).unwrap();
    }
    grid.upkeep(&mut Work::unlimited());
    grid
}

fn ask_from_all_over(game: &mut Game, keys: std::ops::Range<u64>, goal: impl Fn(u64) -> IVec2) {
    for key in keys {
        let start = ivec2((key * 37) as i32 % SIDE, key as i32 % 20 * 8);
        game.ask([key], RouteRequest::between_tiles(start, goal(key)));
    }
}

fn work_to_drain(game: &mut Game, budget: Budget) -> u64 {
    std::iter::from_fn(|| (game.sim.queue_depth() > 0).then(|| game.plan(budget)))
        .take(100_000)
        .sum()
}

fn length(route: &Route) -> f32 {
    route.waypoints().windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

#[test]
fn an_army_shares_one_search_and_its_routes_are_as_good() {
    let [mut sharing, mut alone] = [(); 2].map(|()| Game::on(town()));
    // The tables take all of this, and leave nothing for a field.
    alone.grid().set_table_limit(46 * (SIDE * SIDE) as usize);
    let [shared_work, own_work] = [&mut sharing, &mut alone].map(|game| {
        ask_from_all_over(game, 0..1000, |_| GOAL);
        let work = work_to_drain(game, Budget::work(5000));
        game.answers.sort_by_key(|answer| answer.key);
        work
    });
    assert!(sharing.sim.totals().shared > 700 && alone.sim.totals().shared == 0);
    assert!(2 * shared_work < own_work, "{shared_work} against {own_work}");

    let (grid, mut lengths) = (town(), [0.0; 2]);
    for (shared, own) in sharing.answers.iter().zip(&alone.answers) {
        let [shared, own] = [shared, own].map(|answer| answer.outcome.as_ref().unwrap());
        assert_eq!(shared.cost(), own.cost());
        assert!(f64::from(length(shared)) < shared.cost() + 1e-3);
        assert!(
            shared.waypoints().windows(2).all(|leg| grid.can_walk_straight(leg[0], leg[1], 0.3))
        );
        lengths = [lengths[0] + length(shared), lengths[1] + length(own)];
    }
    assert!(lengths[0] < 1.005 * lengths[1], "{lengths:?}");
}

#[test]
fn a_handful_do_not_start_a_shared_search() {
    let mut game = Game::on(town());
    ask_from_all_over(&mut game, 0..20, |_| GOAL);
    assert_eq!((game.drain(Budget::work(5000)).len(), game.sim.totals().shared), (20, 0));
}

#[test]
fn a_shared_search_serves_latecomers_until_an_edit_touches_it_or_a_long_rest() {
    let edit = |game: &mut Game| game.grid().set(GOAL + IVec2::X, Terrain::cost(2.0)).unwrap();
    let rest = |game: &mut Game| (0..700).for_each(|_| _ = game.tick(Budget::work(100)));
    let join_at = |x| {
        move |game: &mut Game| {
            game.grid().load(ivec2(x, 0), uvec2(9, 9), |_| Some(Terrain::OPEN)).unwrap()
        }
    };
    let link = |game: &mut Game| {
        join_at(SIDE + 40)(game);
        game.grid().set_link(0, Link::one_way(ivec2(SIDE + 40, 0), GOAL)).unwrap();
    };
    let changes: [(&dyn Fn(&mut Game), u64); 6] = [
        (&|_| {}, 1),
        (&edit, 0),
        (&rest, 0),
        (&join_at(SIDE + 40), 1),
        (&join_at(SIDE), 0),
        (&link, 0),
    ];
    for (change, served) in changes {
        let mut game = Game::on(town());
        ask_from_all_over(&mut game, 0..1000, |_| GOAL);
        game.drain(Budget::work(5000));
        let before = game.sim.totals().shared;
        change(&mut game);
        ask_from_all_over(&mut game, 1000..1001, |_| GOAL);
        game.drain(Budget::work(5000));
        assert_eq!(game.sim.totals().shared - before, served);
    }
}

#[test]
fn constant_building_does_not_starve_a_shared_search_or_hide_a_wall() {
    let (mut game, mut rng) = (Game::on(town()), StdRng::seed_from_u64(2));
    ask_from_all_over(&mut game, 0..1000, |_| GOAL);
    for tick in 0.. {
        assert!(tick < 400);
        let grid = game.grid();
        // Off the rows where requests start, and off the goal's.
        let tile = ivec2(rng.random_range(0..SIDE), rng.random_range(0..20) * 8 + 7);
        grid.set(tile, Terrain::WALL).unwrap();
        game.plan(Budget::work(3000));
        for answer in game.answers.drain(..) {
            let (route, grid) = (answer.outcome.unwrap(), game.maps.grid.as_ref().unwrap());
            let is_clear = |leg: &[Vec2]| grid.can_walk_straight(leg[0], leg[1], 0.3);
            assert!(route.is_blocked() || route.waypoints().windows(2).all(is_clear));
        }
        if game.sim.queue_depth() == 0 {
            break;
        }
    }
    assert!(game.sim.totals().shared > 300, "{:?}", game.sim.totals());
}

#[test]
fn sharing_keeps_to_the_budget_and_survives_cancellations() {
    let mut game = Game::on(town());
    ask_from_all_over(&mut game, 0..2000, |key| GOAL + IVec2::X * 8 * (key % 3) as i32);
    for tick in 0..100_000 {
        assert!(game.plan(Budget::work(2000)) < 2400);
        // Whoever is next to be answered has the field, or soon will.
        let next = game.answers.last().map_or(0, |answer| answer.key + 1);
        (next..next + 3).filter(|_| tick % 2 == 0).for_each(|key| _ = game.sim.cancel_route(key));
        if game.sim.queue_depth() == 0 {
            break;
        }
    }
    let totals = game.sim.totals();
    assert_eq!(
        (totals.routed + totals.cancelled, game.answers.len() as u64),
        (2000, totals.routed)
    );
    assert!(totals.shared > 1000 && totals.cancelled > 20, "{totals:?}");
}

#[test]
fn answers_are_the_same_on_any_number_of_threads() {
    let play = |threads| {
        let mut game = Game::on(town());
        game.maps.threads = threads;
        ask_from_all_over(&mut game, 0..1200, |key| {
            if key % 2 == 0 { GOAL } else { ivec2(key as i32 / 8, 152) }
        });
        let ticks = std::iter::from_fn(|| {
            (game.sim.queue_depth() > 0).then(|| game.plan(Budget::work(20_000)))
        });
        let work: Vec<_> = ticks.collect();
        assert!(game.maps.forks.load(Ordering::Relaxed) > 0);
        let answers = game.answers.iter();
        (
            work,
            Vec::from_iter(
                answers.map(|it| (it.key, it.outcome.as_ref().unwrap().waypoints().to_vec())),
            ),
        )
    };
    let alone = play(0);
    assert!([1, 2, 4].into_iter().all(|threads| play(threads) == alone));
}

#[test]
fn a_group_takes_one_search() {
    let mut game = Game::on(open_grid(60, 60));
    let grid = game.grid();
    (0..50).for_each(|y| grid.set(ivec2(30, y), Terrain::WALL).unwrap());
    let ends = Vec::from_iter((0..49).map(|number| {
        [ivec2(5, 5), ivec2(45, 5)].map(|it| (it + ivec2(number % 7, number / 7)).as_vec2() + 0.5)
    }));
    let agents = Vec::from_iter(ends.iter().map(|&[start, goal]| {
        game.send(start, AgentSettings::default(), Stop { group: Some(7), ..Stop::point(goal) })
    }));
    game.drain(Budget::work(50));
    assert_eq!(game.sim.totals().shared, 48);
    for (agent, [start, goal]) in agents.into_iter().zip(ends) {
        let alone = Pathfinder::default().find(game.grid(), RouteRequest::new(start, goal));
        assert!(length(&game.outcome(agent).unwrap()) < 1.01 * length(&alone.unwrap()));
    }
}

#[test]
fn a_field_agrees_with_dijkstra_from_every_tile() {
    const SIZE: i32 = 70;
    for seed in 0..12 {
        let (mut grid, mut rng) =
            (open_grid(SIZE as u32, SIZE as u32), StdRng::seed_from_u64(seed));
        // Few rocks make for long runs that cross, and many for ties.
        for rock in 0..[8, 60, 400, 1000][seed as usize % 4] {
            let is_swamp = seed % 3 == 0 && rock % 8 == 0;
            let (side, terrain) =
                if is_swamp { (4, Terrain::cost(2.5)) } else { (1, Terrain::WALL) };
            let min = ivec2(rng.random_range(0..SIZE - 4), rng.random_range(0..SIZE - 4));
            for i in 0..side * side {
                grid.set(min + ivec2(i % side, i / side), terrain).unwrap();
            }
        }
        grid.upkeep(&mut Work::unlimited());
        let goal = IVec2::splat(SIZE - 1 - seed as i32 % 3);
        let best = dijkstra(&grid, goal);
        let mut starts = Vec::from_iter(best.keys().copied());
        // The nearest ask first, so each is read just as the flood's edge passes it.
        starts.sort_by_key(|tile| (best[tile].to_bits(), tile.to_array()));
        let mut game = Game::on(grid);
        for (key, &start) in (0..).zip(&starts) {
            game.ask([key], RouteRequest::between_tiles(start, goal));
        }
        game.drain(Budget::work(5000));
        assert!(game.sim.totals().shared > 1000, "seed {seed}: {:?}", game.sim.totals());
        for answer in &game.answers {
            let route = answer.outcome.as_ref().unwrap();
            assert_near(route.cost(), best[&starts[answer.key as usize]]);
            assert_near(tile_cost(game.maps.grid.as_ref().unwrap(), route), route.cost());
        }
    }
}

#[test]
fn a_crowd_sent_to_a_point_that_is_cut_off_costs_little_more_than_one_that_is_not() {
    let mut grid = town();
    let ring = (0..SIDE * SIDE).map(|i| ivec2(i % SIDE, i / SIDE));
    for tile in ring.filter(|tile| tile.chebyshev_distance(ivec2(128, 128)) == 12) {
        grid.set(tile, Terrain::WALL).unwrap();
    }
    grid.upkeep(&mut Work::unlimited());
    for group in [None, Some(1)] {
        let [in_reach, cut_off] = [(112.5, false), (128.5, true)].map(|(at, is_partial)| {
            let mut game = Game::on(grid.clone());
            let agents = Vec::from_iter((0..100).map(|number| {
                let start = grid.centre(ivec2(number % 20, number / 20 * 8));
                let offset = if group.is_some() { (number % 9 - 4) as f32 } else { 0.0 };
                let stop =
                    Stop { group, or_nearest: true, ..Stop::point(Vec2::new(at + offset, at)) };
                game.send(start, AgentSettings::default(), stop)
            }));
            let work = game.plan(Budget::UNLIMITED);
            assert!(agents.iter().all(|&it| game.outcome(it).unwrap().is_partial() == is_partial));
            work
        });
        assert!(cut_off < 10 * in_reach, "{group:?}: {cut_off} against {in_reach}");
    }
}

#[test]
fn a_goal_that_is_dear_to_list_is_not_shared_by_a_few() {
    let points = (0..1000).map(|i| Vec2::new(150.5 - (i % 32) as f32, 150.5 - (i / 32) as f32));
    let goal = Goal::any_of(points.map(|point| Target::point(point).within(128.0).in_sight()));
    let [few, more] = [8, 16].map(|count| {
        let mut grid = open_grid(SIDE as u32, SIDE as u32);
        (0..40).for_each(|it| grid.set(ivec2(it, 40 - it), Terrain::cost(2.0)).unwrap());
        let mut game = Game::on(grid);
        game.plan(Budget::UNLIMITED);
        game.ask(0..count, RouteRequest::new(Vec2::ONE, goal.clone()));
        work_to_drain(&mut game, Budget::work(50_000))
    });
    assert!(more < 3 * few, "{more} against {few}");
}
