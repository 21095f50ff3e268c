//! Agents that hold tiles, in real time and by turns.

use std::collections::BTreeSet;
use std::f32::consts::SQRT_2;

use rand::prelude::*;
use throng::glam::{IVec2, UVec2, ivec2};
use throng::*;

use crate::board_reference::{Board, Edge, Rules};
use crate::stage::*;

fn holder(by_turns: bool, team: u8) -> AgentSettings {
    AgentSettings { holds_tile: Some(TileHolding { team, by_turns }), ..Default::default() }
}

impl Stage {
    fn put(&mut self, tile: IVec2, settings: AgentSettings) -> usize {
        self.add_with(self.centre(tile), settings)
    }

    fn go(&mut self, agent: usize, tile: IVec2) {
        self.order(agent, Order::point(self.centre(tile)));
    }

    fn held(&self, agent: usize) -> IVec2 {
        self.drawn_tile(self.sim.held_tile(self.agents[agent]).unwrap())
    }

    /// Plays four turns a second, or real time, until nobody has an order. Returns the seconds.
    fn play(&mut self, most: f32) -> f32 {
        let (began, is_done) = (self.now, |it| matches!(it, Status::Idle | Status::Arrived));
        while self.now == began
            || self.now - began < most && !self.everyone().all(|it| is_done(self.status(it)))
        {
            self.sim.take_turn(&mut self.world);
            self.run(0.25);
        }
        self.now - began
    }
}

/// Plays a scene in every variant, by turns and in real time.
fn both_ways<T: std::fmt::Debug>(play: impl Fn(Variant, AgentSettings) -> (bool, T)) {
    in_every_variant(|variant| {
        let [real, turns] = [false, true].map(|it| play(variant, holder(it, 0)));
        (real.0 && turns.0, (real.1, turns.1))
    });
}

#[test]
fn on_random_boards_nobody_shares_swaps_or_crosses_and_everyone_gets_on() {
    for seed in 0..32 {
        let (mut board, mut game, by_turns) =
            (Board::new(seed, ivec2(16, 14)), Simulation::default(), seed < 16);
        board.kinds = &[Edge::Wall, Edge::OpenDoor];
        for ([a, b], _) in board
            .edges
            .clone()
            .into_iter()
            .filter(|it| matches!(it.1, Edge::OneWay(_) | Edge::Door))
        {
            board.set_edge(a.into(), b.into(), None);
        }
        let agents = [(); 40].map(|()| {
            let (tile, speed) = (board.open_tile(), board.rng.random_range(2.0..8.0));
            game.add(board.grid.centre(tile), AgentSettings { speed, ..holder(by_turns, 0) })
        });
        game.take_inputs(&mut board.grid);
        let (mut trips, mut held) = ([0; 40], agents.map(|it| game.held_tile(it).unwrap()));
        for tick in 0..2400 {
            // The last ten stay idle.
            for (&id, trips) in agents.iter().zip(&mut trips).take(30) {
                if matches!(
                    game.status(id),
                    Some(Status::Idle | Status::Arrived | Status::Failed(_))
                ) {
                    let goal = board.open_tile();
                    game.set_order(id, Some(Order::point(board.grid.centre(goal))));
                    *trips += 1;
                }
            }
            let moves = if tick % 6 == 0 { game.take_turn(&mut board.grid) } else { Vec::new() };
            game.tick(&mut board.grid, 1.0 / 30.0, 20_000);
            let now = agents.map(|it| game.held_tile(it).unwrap());
            let steps = Vec::from_iter(
                std::mem::replace(&mut held, now).into_iter().zip(now).filter(|it| it.0 != it.1),
            );
            assert!(
                !by_turns
                    || moves.len() == steps.len()
                        && moves.iter().all(|it| steps.contains(&(it.from, it.to)))
            );
            assert_eq!(BTreeSet::from_iter(now.map(|it| it.to_array())).len(), 40, "{seed}");
            for (number, &(from, to)) in steps.iter().enumerate() {
                assert!(
                    board.step(&Rules::default(), from, to).is_some(),
                    "{seed}: {from} to {to}"
                );
                assert!(
                    steps[..number].iter().all(|it| it.0 + it.1 != from + to),
                    "{seed}: {from} to {to}"
                );
            }
            let places = agents.map(|it| game.position(it).unwrap());
            for (number, place) in places.iter().enumerate() {
                let apart =
                    places[..number].iter().map(|it| it.distance(*place)).fold(1.0, f32::min);
                assert!(
                    apart > if by_turns { 0.2 } else { 0.4 },
                    "{seed}: {apart} at {place} on tick {tick}"
                );
            }
        }
        assert!(trips[..30].iter().all(|&it| it >= 3), "{seed}: {trips:?}");
    }
}

#[test]
fn a_lone_one_keeps_its_speed_at_any_frame_rate_and_is_slowed_by_mud() {
    for tick in [1.0 / 144.0, 1.0 / 60.0, 0.1] {
        let mud = |tile: IVec2| Terrain::cost(if (10..15).contains(&tile.x) { 3.0 } else { 1.0 });
        let mut stage = Stage::new(Variant::Plain, ivec2(31, 1), mud);
        let agent = stage.put(IVec2::ZERO, AgentSettings { speed: 3.7, ..holder(false, 0) });
        stage.tick = tick;
        stage.go(agent, ivec2(30, 0));
        let mut slowest = f32::MAX;
        while stage.position(agent).x < 9.0 {
            stage.step();
            slowest = slowest.min(stage.velocity(agent).x);
        }
        stage.finish(20.0);
        assert!(
            (stage.now - 40.0 / 3.7).abs() < 1.1 * tick && slowest > 3.69,
            "{} {slowest}",
            stage.now
        );
        assert_eq!(stage.position(agent), stage.centre(ivec2(30, 0)));
    }
}

const DEAD_END: &str = "....#### /........ /....####";

#[test]
fn those_in_a_dead_end_come_out_for_one_who_must_get_past() {
    both_ways(|variant, settings| {
        let mut stage = Stage::drawn(variant, DEAD_END);
        let [deep, middle, comer] = [7, 6, 0].map(|x| stage.put(ivec2(x, 1), settings.clone()));
        stage.go(comer, ivec2(7, 1));
        let first = (stage.play(30.0), stage.held(comer));
        stage.go(deep, ivec2(7, 1));
        stage.go(middle, ivec2(6, 1));
        stage.go(comer, ivec2(5, 1));
        let second = stage.play(30.0);
        (first.0 < 15.0 && first.1 == ivec2(7, 1) && second < 20.0, (first, second))
    });
}

#[test]
fn two_files_get_through_a_corridor() {
    both_ways(|variant, settings| {
        let mut stage = crate::flow::rooms(variant, 10, 1);
        for tile in tiles(ivec2(6, 4), ivec2(2, 5)) {
            for [from, to] in [
                [tile, ivec2(37 - tile.x, tile.y + 1)],
                [tile.with_x(35 - tile.x), tile - ivec2(2, 0)],
            ] {
                let agent = stage.put(from, settings.clone());
                stage.go(agent, to);
            }
        }
        let seconds = stage.play(60.0);
        (seconds < 25.0, seconds)
    });
}

#[test]
fn an_idle_one_makes_way_and_goes_back_but_a_guard_does_not() {
    both_ways(|variant, settings| {
        let seen = [false, true].map(|holds_ground| {
            let mut stage = crate::flow::rooms(variant, 3, 1);
            let idler = stage.put(ivec2(15, 6), AgentSettings { holds_ground, ..settings.clone() });
            let walker = stage.put(ivec2(10, 6), settings.clone());
            stage.go(walker, ivec2(22, 6));
            stage.play(12.0);
            (0..8).for_each(|_| _ = stage.play(0.0));
            (stage.status(walker), stage.held(idler), stage.stuck)
        });
        (seen == [(Status::Arrived, ivec2(15, 6), 0), (Status::Stuck, ivec2(15, 6), 1)], seen)
    });
}

#[test]
fn a_walker_goes_round_a_line_of_guards_that_forms_ahead_of_it() {
    both_ways(|variant, settings| {
        let mut stage = Stage::open(variant, ivec2(21, 13));
        let walker = stage.put(ivec2(0, 3), settings.clone());
        stage.go(walker, ivec2(20, 3));
        stage.play(0.5);
        (0..12).for_each(|y| {
            _ = stage.put(ivec2(10, y), AgentSettings { holds_ground: true, ..settings.clone() })
        });
        let seconds = stage.play(20.0);
        (seconds < 10.5 && stage.stuck == 0, seconds)
    });
}

#[test]
fn a_crowd_that_is_sent_to_one_tile_gathers_round_it() {
    both_ways(|variant, settings| {
        let (mut stage, goal) = (Stage::open(variant, ivec2(40, 21)), ivec2(28, 10));
        for tile in tiles(ivec2(0, 6), ivec2(6, 8)) {
            let agent = stage.put(tile, settings.clone());
            stage.go(agent, goal);
        }
        let seconds = stage.play(60.0);
        let furthest = stage
            .everyone()
            .map(|it| stage.position(it).distance(stage.centre(goal)))
            .fold(0.0, f32::max);
        (seconds < 25.0 && furthest < 8.5, (seconds, furthest))
    });
}

#[test]
fn chasers_surround_one_who_holds_a_tile() {
    both_ways(|variant, settings| {
        let mut stage = Stage::open(variant, ivec2(20, 11));
        let prey =
            stage.put(ivec2(15, 5), AgentSettings { holds_ground: true, ..settings.clone() });
        for tile in tiles(ivec2(0, 3), ivec2(3, 4)) {
            let chaser = stage.put(tile, settings.clone());
            stage.order(chaser, Stop::object(prey as u64));
        }
        stage.play(20.0);
        let arrived = stage.everyone().filter(|&it| stage.status(it) == Status::Arrived).count();
        (arrived == if variant == Variant::Hexes { 6 } else { 8 }, arrived)
    });
}

#[test]
fn a_chaser_keeps_to_its_range_if_any_tile_is_that_near() {
    for (range, distance) in [(0.4, SQRT_2), (1.0, 1.0), (1.2, 1.0), (1.5, SQRT_2)] {
        let mut stage = Stage::open(Variant::Plain, ivec2(9, 9));
        let [prey, chaser] = [6, 1].map(|it| stage.put(IVec2::splat(it), holder(false, 0)));
        stage.order(chaser, Stop { range, ..Stop::object(prey as u64) });
        assert!(stage.finish(9.0) < 3.0);
        assert_eq!(stage.position(chaser).distance(stage.position(prey)), distance, "{range}");
    }
}

#[test]
fn wide_ones_hold_squares_and_push_through_an_idle_crowd() {
    both_ways(|variant, settings| {
        let mut stage = Stage::open(variant, ivec2(36, 13));
        tiles(ivec2(12, 0), ivec2(8, 13))
            .filter(|it| it.x % 2 == 0)
            .for_each(|it| _ = stage.put(it, settings.clone()));
        let small = stage.agents.len();
        for (radius, from, to) in [(0.9, 3, 32), (1.4, 32, 3)] {
            let giant = stage.put(ivec2(from, 6), AgentSettings { radius, ..settings.clone() });
            stage.go(giant, ivec2(to, 6));
        }
        let (mut is_apart, covered) =
            (true, small + if variant == Variant::Hexes { 3 + 7 } else { 4 + 9 });
        while stage.now < 40.0 && (small..small + 2).any(|it| stage.status(it) != Status::Arrived) {
            stage.play(0.0);
            is_apart &= BTreeSet::from_iter(stage.sim.held_tiles(0).map(|it| it.0.to_array()))
                .len()
                == covered;
        }
        (is_apart && stage.now < 25.0, (is_apart, stage.now))
    });
}

#[test]
fn one_that_minds_units_passes_its_friends_and_never_its_foes() {
    both_ways(|variant, settings| {
        let mut stage = crate::flow::rooms(variant, 5, 1);
        let friends = [15, 16].map(|x| stage.put(ivec2(x, 6), settings.clone()));
        let unit = stage.put(ivec2(12, 6), settings.clone());
        let order = |stage: &Stage, x, units| Stop {
            units: Some(units),
            ..Stop::point(stage.centre(ivec2(x, 6)))
        };
        stage.order(unit, order(&stage, 20, Units::passing_team(0)));
        stage.play(5.0);
        let places = [friends[0], friends[1], unit].map(|it| stage.held(it).x);
        let failures = [(12, Units::BLOCKING), (16, Units::passing_team(0))].map(|(x, units)| {
            stage.order(unit, order(&stage, x, units));
            stage.sim.tick(&mut stage.world, 0.1, 100_000);
            stage.status(unit)
        });
        let expected = [PathError::Unreachable, PathError::GoalBlocked].map(Status::Failed);
        (places == [15, 16, 20] && failures == expected, (places, failures))
    });
}

#[test]
fn they_use_links_doors_and_lists_of_stops() {
    both_ways(|variant, settings| {
        let mut stage = Stage::new(variant, ivec2(21, 7), |it| wall_if(it.x == 7 || it.x == 14));
        stage.set(ivec2(14, 3), Terrain::door(2.0));
        let [a, b] = [ivec2(5, 3), ivec2(9, 3)].map(|it| stage.tile(it));
        stage.world.grid.set_link(0, Link::two_way(a, b)).unwrap();
        for y in 0..6 {
            let agent = stage.put(ivec2(0, y), settings.clone());
            let [there, back] = [19, 1].map(|x| Order::point(stage.centre(ivec2(x, y))));
            stage.order(agent, there.then(&back));
        }
        stage.play(5.0);
        let is_at_door = stage.everyone().any(|it| stage.status(it) == Status::AtWall);
        stage.set(ivec2(14, 3), Terrain::open_door(2.0));
        let seconds = stage.play(60.0);
        (is_at_door && seconds < 25.0, (is_at_door, seconds))
    });
}

#[test]
fn one_that_is_spawned_moved_or_built_onto_another_takes_the_nearest_free_tile() {
    let mut stage = Stage::drawn(Variant::Plain, "...#.");
    let [first, second] = [(); 2].map(|()| stage.put(ivec2(2, 0), holder(false, 0)));
    stage.step();
    assert_eq!([first, second].map(|it| stage.tile_of(it).x), [2, 1]);
    stage.sim.set_position(stage.agents[first], stage.centre(ivec2(4, 0)));
    stage.set(ivec2(1, 0), Terrain::WALL);
    stage.step();
    assert_eq!((stage.held(first).x, stage.held(second).x % 2), (4, 0));

    let third = stage.put(ivec2(4, 0), holder(false, 0));
    stage.go(third, ivec2(4, 0));
    stage.sim.tick(&mut stage.world, 0.1, 1000);
    assert_eq!(stage.status(third), Status::Failed(PathError::NoRoom));
    stage.sim.remove(stage.agents[first]);
    stage.sim.tick(&mut stage.world, 1.0, 1000);
    assert_eq!(stage.sim.holder_of(0, ivec2(4, 0)), Some(stage.agents[third]));
}

#[test]
fn one_that_only_goes_tile_by_tile_goes_round_a_guard_or_waits() {
    in_every_variant(|variant| {
        let seen = [Stage::open(variant, ivec2(29, 12)), crate::flow::rooms(variant, 1, 1)].map(
            |mut stage| {
                let guard = stage
                    .put(ivec2(14, 6), AgentSettings { holds_ground: true, ..stage.settings() });
                let walker = stage.put(ivec2(8, 6), stage.settings());
                stage.order(
                    walker,
                    Stop {
                        waypoints: WaypointMode::TileByTile,
                        ..Stop::point(stage.centre(ivec2(20, 6)))
                    },
                );
                stage.closest = Some(1.0);
                stage.finish(10.0);
                let before = (stage.status(walker), stage.closest.unwrap());
                stage.change(guard, |it| it.holds_ground = false);
                (before, stage.finish(10.0))
            },
        );
        let states = seen.map(|it| it.0.0);
        (
            states == [Status::Arrived, Status::Stuck]
                && seen.iter().all(|it| it.0.1 > 0.75 && it.1 < 3.0),
            seen,
        )
    });
}

#[test]
fn an_idle_one_makes_way_for_an_agent_that_holds_no_tile_unless_it_holds_its_ground() {
    for holds_ground in [false, true] {
        in_every_variant(|variant| {
            let mut stage =
                Stage::drawn(variant, "....#..../....#..../........./....#..../....#....");
            let holds_tile = Some(TileHolding::default());
            let settings = AgentSettings { holds_tile, holds_ground, ..stage.settings() };
            stage.add_with(stage.centre(ivec2(4, 2)), settings);
            let walker = stage.send(stage.centre(ivec2(0, 2)), stage.centre(ivec2(8, 2)));
            stage.finish(12.0);
            let has_passed = stage.status(walker) == Status::Arrived && stage.stuck == 0;
            // Small agents can share the doorway.
            let is_room = variant == Variant::Small;
            let has_stayed = stage.tile_of(0) == ivec2(4, 2);
            (
                has_passed == (is_room || !holds_ground) && has_stayed == (is_room || holds_ground),
                stage.now,
            )
        });
    }
}

#[test]
fn such_an_agent_is_soon_through_a_doorway_in_a_thin_wall_where_an_idle_one_stood() {
    in_every_variant(|variant| {
        let mut stage = Stage::open(variant, ivec2(14, 7));
        let door = [7, 8].map(|x| stage.tile(ivec2(x, 3)));
        for drawn in tiles(ivec2(7, 0), ivec2(1, 7)) {
            let tile = stage.tile(drawn);
            for other in stage.world.grid.topology().edges().map(|it| tile + it.0) {
                if stage.drawn_tile(other).x == 8 && [tile, other] != door {
                    stage.world.grid.set_side(Side::new(tile, other, Terrain::WALL)).unwrap();
                }
            }
        }
        stage.put(ivec2(7, 3), AgentSettings { radius: 0.45, ..holder(false, 0) });
        stage.send(stage.centre(ivec2(5, 3)), stage.centre(ivec2(10, 3)));
        let seconds = stage.finish(12.0);
        (seconds < 3.0, seconds)
    });
}

#[test]
fn one_that_has_arrived_in_range_makes_way_for_such_an_agent_and_stays_in_range() {
    in_every_variant(|variant| {
        let mut stage = Stage::drawn(variant, "....#..../....#..../........./....#..../....#....");
        let settings = AgentSettings { radius: 0.45, ..holder(false, 0) };
        let (archer, target) = (stage.put(ivec2(4, 2), settings), stage.centre(ivec2(0, 2)));
        stage.order(archer, Stop { range: 4.2, ..Stop::point(target) });
        stage.finish(1.0);
        let walker = stage.send(stage.centre(ivec2(8, 2)), target);
        stage.finish(12.0);
        let has_passed = stage.status(walker) == Status::Arrived && stage.stuck == 0;
        (has_passed && stage.position(archer).distance(target) <= 4.2, stage.now)
    });
}

#[test]
fn an_idle_one_takes_its_tile_again_when_a_hole_in_the_map_is_filled() {
    let (mut stage, tile) = (Stage::open(Variant::Plain, ivec2(9, 9)), ivec2(4, 4));
    let agent = stage.put(tile, holder(false, 0));
    stage.run(0.1);
    stage.world.grid.unload(tile, UVec2::ONE, |_| true);
    stage.run(1.0);
    assert_eq!(stage.sim.held_tile(stage.agents[agent]), None);
    stage.world.grid.load(tile, UVec2::ONE, |_| Some(Terrain::OPEN)).unwrap();
    stage.step();
    assert_eq!(stage.held(agent), tile);
}

#[test]
fn one_whose_next_tile_is_unloaded_holds_the_one_that_it_was_leaving() {
    let mut stage = Stage::open(Variant::Plain, ivec2(9, 9));
    let agent = stage.put(ivec2(3, 4), holder(false, 0));
    stage.go(agent, ivec2(8, 4));
    stage.run(0.05);
    assert_eq!((stage.tile_of(agent), stage.held(agent)), (ivec2(3, 4), ivec2(4, 4)));
    stage.world.grid.unload(ivec2(4, 4), UVec2::ONE, |_| true);
    stage.go(agent, ivec2(8, 5));
    stage.sim.take_inputs(&mut stage.world);
    assert_eq!(stage.held(agent), ivec2(3, 4));
    assert!(stage.finish(9.0) < 3.0);
}

#[test]
fn one_that_is_put_off_the_map_comes_in_when_it_is_given_an_order() {
    let mut stage = Stage::open(Variant::Plain, ivec2(9, 9));
    let settings = AgentSettings { holds_tile: Some(TileHolding::default()), ..stage.settings() };
    let agent = stage.add_with(stage.centre(ivec2(-3, 4)), settings);
    stage.go(agent, ivec2(7, 7));
    stage.finish(5.0);
    assert_eq!((stage.status(agent), stage.held(agent)), (Status::Arrived, ivec2(7, 7)));
}

#[test]
fn a_crawler_that_speeds_up_or_goes_in_mid_step_holds_up_nobody() {
    for is_removed in [false, true] {
        let mut stage = Stage::drawn(Variant::Plain, "..........");
        let holder = AgentSettings { holds_tile: Some(TileHolding::default()), ..stage.settings() };
        let back = stage.put(ivec2(0, 0), holder.clone());
        let front = stage.put(ivec2(1, 0), AgentSettings { speed: 0.01, ..holder.clone() });
        stage.go(front, ivec2(9, 0));
        stage.go(back, ivec2(8, 0));
        stage.run(2.0);
        let (crawler, walker) = (stage.agents[front], stage.agents[back]);
        match is_removed {
            true => stage.sim.remove(crawler),
            false => stage.sim.set_settings(crawler, holder),
        }
        for _ in 0..50 {
            let before = stage.sim.position(walker).unwrap();
            stage.sim.tick(&mut stage.world, 0.05, 10_000);
            assert!((0.0..0.21).contains(&(stage.sim.position(walker).unwrap().x - before.x)));
        }
        assert_eq!(stage.status(back), Status::Arrived);
    }
}
