//! Steady traffic through doors, corridors, gates and links, timed in simulated seconds.

use throng::glam::{IVec2, ivec2};
use throng::*;

use crate::stage::*;

const ROOM: IVec2 = ivec2(14, 12);

/// Two rooms, joined by a passage of some length and width.
pub fn rooms(variant: Variant, length: i32, width: i32) -> Stage {
    Stage::new(variant, ROOM + ivec2(ROOM.x + length, 0), |tile| {
        wall_if((ROOM.x..ROOM.x + length).contains(&tile.x) && !(6..6 + width).contains(&tile.y))
    })
}

/// Each hauler gets a point in the other room whenever it arrives.
pub fn haul(mut stage: Stage, length: i32, haulers: usize) -> (Hauling, usize) {
    let corner = |room: usize| ivec2((room % 2) as i32 * (ROOM.x + length), 0);
    for number in 0..haulers {
        stage.add(stage.centre(
            corner(number) + ivec2(number as i32 / 2 % 7 * 2, number as i32 / 14 * 2 % 12),
        ));
    }
    let hauling = stage.haul(180.0, |stage, agent, trips| {
        Order::point(stage.any_point(corner(agent + trips + 1), ROOM))
    });
    (hauling, stage.stuck)
}

#[test]
fn a_door_passes_most_of_what_single_file_could_and_those_who_wait_are_calm() {
    in_every_variant(|variant| {
        let runs = [20, 40, 80].map(|haulers| haul(rooms(variant, 1, 1), 1, haulers));
        let (rates, flow) =
            (runs.each_ref().map(|it| it.0.rate(0.0, 180.0)), rooms(variant, 1, 1).flow());
        let (Hauling { longest, jitter, .. }, stuck) = runs[2];
        let is_right = rates[2] >= 280.0 * flow
            && rates[1] > 0.9 * rates[0]
            && rates[2] > 0.9 * rates[1]
            && longest < 40.0 / flow.min(1.0)
            && jitter < 0.5
            && stuck == 0;
        (is_right, (rates, longest, jitter, stuck))
    });
}

#[test]
fn a_wider_door_passes_more() {
    in_every_variant(|variant| {
        let runs = [1, 2, 3].map(|width| haul(rooms(variant, 1, width), 1, 80));
        let seen = runs.map(|(it, stuck)| (it.rate(0.0, 180.0), it.longest, it.jitter, stuck));
        (
            seen[1].0 > seen[0].0
                && seen[2].0 > seen[1].0
                && seen.iter().all(|it| it.2 < 1.5 && it.3 < 10),
            seen,
        )
    });
}

#[test]
fn ten_each_way_take_turns_in_a_corridor() {
    in_every_variant(|variant| {
        let mut stage = rooms(variant, 10, 1);
        for tile in tiles(ivec2(6, 4), ivec2(2, 5)) {
            let [west, east] = [tile, tile.with_x(37 - tile.x)].map(|it| stage.centre(it));
            stage.send(west, east);
            stage.send(east, west);
        }
        stage.closest = Some(1.0);
        let seconds = stage.finish(60.0);
        let is_right = seconds < 20.0 / stage.flow().min(1.0)
            && stage.stuck == 0
            && stage.closest > Some(0.75);
        (is_right, (seconds, stage.stuck, stage.closest))
    });
}

#[test]
fn haulers_share_a_corridor() {
    in_every_variant(|variant| {
        let (stage, flow) = (rooms(variant, 10, 1), rooms(variant, 1, 1).flow().min(1.0));
        let (hauling, stuck) = haul(stage, 10, 24);
        let (rate, Hauling { longest, jitter, .. }) = (hauling.rate(0.0, 180.0), hauling);
        (rate >= 70.0 * flow && longest < 45.0 / flow && stuck == 0, (rate, longest, jitter, stuck))
    });
}

/// Sends a block of agents across a wall that has gates of some width at these rows.
fn cross(variant: Variant, count: usize, width: i32, gates: &[i32], speed_up: f32) -> (f32, usize) {
    let is_gate = |y| gates.iter().any(|&gate| (gate..gate + width).contains(&y));
    let mut stage = Stage::new(variant, ivec2(71, 49), |it| wall_if(it.x == 35 && !is_gate(it.y)));
    stage.tick *= speed_up;
    for tile in tiles(IVec2::ZERO, ivec2(15, 30)).take(count).map(|it| ivec2(29 - it.y, 17 + it.x))
    {
        stage.send(stage.centre(tile), stage.centre(tile + ivec2(40, 0)));
    }
    (stage.finish(300.0), stage.stuck)
}

#[test]
fn a_game_at_high_speed_has_the_same_traffic() {
    in_every_variant(|variant| {
        // Twenty ticks a second at these speeds would be longer than a tick can be made to count.
        let slower = if variant == Variant::TwentyHertz { 3.0 } else { 1.0 };
        let rates = [1.0, 10.0 / slower].map(|speed_up| {
            let mut stage = rooms(variant, 1, 1);
            stage.tick *= speed_up;
            haul(stage, 1, 40).0.rate(0.0, 180.0)
        });
        let waves = [1.0, 32.0].map(|speed_up| cross(variant, 120, 1, &[24], speed_up));
        (
            rates[1] > 0.9 * rates[0] && waves[1].0 < 1.5 * waves[0].0 && waves[1].1 == 0,
            (rates, waves),
        )
    });
}

#[test]
fn an_army_splits_among_three_gates() {
    in_every_variant(|variant| {
        let count = (300.0 * rooms(variant, 1, 1).flow()) as usize;
        let times = [1, 2].map(|width| {
            [&[24][..], &[8, 24, 40]].map(|gates| cross(variant, count, width, gates, 1.0))
        });
        (times[0][1].0 < 0.6 * times[0][0].0 && times[1][1].0 < times[1][0].0, times)
    });
}

#[test]
fn the_cost_of_a_route_leaves_out_the_congestion_that_shaped_it() {
    let mut stage =
        Stage::new(Variant::Plain, ivec2(41, 21), |it| wall_if(it.x == 20 && it.y % 8 != 2));
    for tile in tiles(ivec2(2, 5), IVec2::splat(11)) {
        stage.send(stage.centre(tile), stage.centre(tile + ivec2(25, 0)));
    }
    stage.run(3.0);
    assert!(stage.sim.totals().routed > 150);
    for &agent in &stage.agents {
        let route = stage.sim.journey(agent).unwrap().route().unwrap().clone();
        let tiles = Vec::from_iter(route.tiles());
        let length =
            tiles.windows(2).map(|it| it[0].as_dvec2().distance(it[1].as_dvec2())).sum::<f64>();
        assert!((route.cost() - length).abs() < 1e-3, "{} for {length}", route.cost());
    }
}

#[test]
fn haulers_spill_to_a_second_depot() {
    in_every_variant(|variant| {
        let deliveries = |is_split_by_hand: bool| {
            let is_lane = |tile: IVec2| tile.y == 6 || tile.y == 16;
            let mut stage =
                Stage::new(variant, ivec2(26, 20), |it| wall_if(it.x >= 20 && !is_lane(it)));
            let depots = [6, 16].map(|y| Aim::Point(stage.centre(ivec2(25, y)), 0));
            let (mut count, mut due) = (0, Vec::new());
            for tile in tiles(ivec2(0, 0), ivec2(5, 8)) {
                due.push((stage.add(stage.centre(tile)), 0.0, true));
            }
            let mut is_loaded = [false; 40];
            while stage.now < 240.0 {
                for (agent, _, delivers) in
                    Vec::from_iter(due.extract_if(.., |it| it.1 <= stage.now))
                {
                    let targets = match (delivers, is_split_by_hand) {
                        (false, _) => {
                            vec![Aim::Point(stage.any_point(IVec2::ZERO, ivec2(5, 8)), 0)]
                        }
                        (true, true) => vec![depots[agent % 2]],
                        (true, false) => depots.to_vec(),
                    };
                    is_loaded[agent] = delivers;
                    stage.order(agent, Stop { targets, ..Stop::default() });
                }
                for agent in stage.step() {
                    count += usize::from(is_loaded[agent] && stage.tile_of(agent).x >= 24);
                    due.push((agent, stage.now + f32::from(is_loaded[agent]), !is_loaded[agent]));
                }
            }
            (count, stage.stuck, stage.sim.totals().submitted)
        };
        let [free, by_hand] = [false, true].map(deliveries);
        (free.0 as f32 >= 0.8 * by_hand.0 as f32 && by_hand.0 > 80, (free, by_hand))
    });
}

#[test]
fn nobody_comes_out_of_a_link_into_another() {
    in_every_variant(|variant| {
        let mut stage = Stage::new(variant, ivec2(31, 12), |it| wall_if(it.x == 15));
        let [a, b] = [ivec2(11, 6), ivec2(19, 6)].map(|it| stage.tile(it));
        stage.world.grid.set_link(0, Link::two_way(a, b)).unwrap();
        for tile in tiles(ivec2(0, 1), ivec2(3, 10)) {
            let [west, east] = [tile, tile.with_x(30 - tile.x)].map(|it| stage.centre(it));
            stage.send(west, east);
            stage.send(east, west);
        }
        let (mut closest, mut crossings, radii) = (f32::MAX, 0, 2.0 * stage.settings().radius);
        while stage.now < 60.0 && stage.everyone().any(|it| stage.status(it) != Status::Arrived) {
            stage.step();
            for (agent, _) in
                stage.events().iter().filter(|it| matches!(it.1, AgentEvent::ReachedLink { .. }))
            {
                let others = stage.everyone().filter(|it| it != agent).map(|it| stage.position(it));
                closest = others
                    .map(|it| it.distance(stage.position(*agent)) / radii)
                    .fold(closest, f32::min);
                crossings += 1;
            }
        }
        (
            closest > 0.85 && crossings == 60 && stage.now < 40.0,
            (closest, crossings, stage.now, stage.stuck),
        )
    });
}
