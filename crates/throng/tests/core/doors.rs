//! Doors that a game opens for whoever comes to them, and shuts again.

use std::collections::BTreeMap;

use throng::glam::{IVec2, ivec2};
use throng::*;

use crate::stage::*;

const ROOM: i32 = 7;

/// Ten rooms by ten, with a door in each wall between two.
fn colony(variant: Variant, toll: f32) -> Stage {
    Stage::new(variant, IVec2::splat(10 * ROOM - 1), |tile| match (tile % ROOM).to_array() {
        [6, 3] | [2, 6] => Terrain::door(toll),
        [6, _] | [_, 6] => Terrain::WALL,
        _ => Terrain::OPEN,
    })
}

/// Thirty pawns run errands for two minutes. Returns the searches for each order, the orders, and
/// how often a pawn left a door that was opening for it.
fn run_errands(
    mut stage: Stage,
    shut: Terrain,
    open: Terrain,
    stays_open: f32,
) -> (f32, usize, usize) {
    let anywhere = |stage: &mut Stage| {
        let room = stage.any_point(IVec2::ZERO, IVec2::splat(10));
        let room = stage.drawn_tile(stage.world.grid.tile_at(room));
        stage.any_point(room * ROOM, IVec2::splat(ROOM - 1))
    };
    let mut free = Vec::from_iter((0..30).map(|_| {
        let point = anywhere(&mut stage);
        stage.add(point)
    }));
    // When each door that has been knocked at opens, and the door at which each pawn waits.
    let (mut doors, mut waits) = (BTreeMap::<[i32; 2], f32>::new(), [None; 30]);
    let (mut orders, mut left) = (0, 0);
    while stage.now < 120.0 {
        for pawn in free {
            let goal = anywhere(&mut stage);
            stage.order(pawn, Order::point(goal));
            orders += 1;
        }
        free = stage.step();
        for pawn in stage.everyone() {
            let door = stage.sim.journey(stage.agents[pawn]).unwrap().wall().map(|it| it.tile);
            let before = std::mem::replace(&mut waits[pawn], door).filter(|&it| Some(it) != door);
            left += usize::from(before.is_some_and(|it| stage.world.grid.get(it) == Some(shut)));
            door.into_iter()
                .for_each(|it| _ = doors.entry(it.to_array()).or_insert(stage.now + 0.5));
        }
        let places = Vec::from_iter(stage.everyone().map(|it| stage.position(it)));
        let (grid, now) = (&mut stage.world.grid, stage.now);
        doors.retain(|&door, &mut opens_at| {
            let is_clear = places.iter().all(|it| it.distance(grid.centre(door.into())) > 1.0);
            let is_over = now > opens_at + stays_open && is_clear;
            grid.set(door.into(), if now >= opens_at && !is_over { open } else { shut }).unwrap();
            !is_over
        });
    }
    (stage.sim.totals().submitted as f32 / orders as f32, orders, left + stage.stuck)
}

#[test]
fn doors_that_open_and_shut_start_no_searches() {
    in_every_variant(|variant| {
        let play = |toll, open, stays_open| {
            run_errands(colony(variant, toll), Terrain::door(toll), open, stays_open)
        };
        let seen = [
            play(2.0, Terrain::open_door(2.0), 1.0),
            play(2.0, Terrain::OPEN, 1.0),
            play(8.0, Terrain::OPEN, 5.0),
        ];
        (seen[0].0 < 1.2 && seen.iter().all(|it| it.0 < 2.0 && it.1 > 150 && it.2 == 0), seen)
    });
}

#[test]
fn a_goal_in_a_shut_doorway_is_reached() {
    in_every_variant(|variant| {
        let mut stage = colony(variant, 2.0);
        let (door, goal) = (ivec2(6, 3), stage.centre(ivec2(6, 3)) + 0.1);
        let pawn = stage.send(stage.centre(ivec2(1, 1)), goal);
        stage.run(3.0);
        let is_at_door = stage.status(pawn) == Status::AtWall;
        stage.set(door, Terrain::open_door(2.0));
        stage.finish(2.0);
        let gap = stage.position(pawn).distance(goal);
        (is_at_door && stage.status(pawn) == Status::Arrived && gap < 0.15, (is_at_door, gap))
    });
}

#[test]
fn a_gate_that_was_worth_going_round_is_taken_once_it_is_opened() {
    in_every_variant(|variant| {
        let mut stage = Stage::new(variant, ivec2(21, 60), |it| wall_if(it.x == 10 && it.y < 58));
        stage.set(ivec2(10, 2), Terrain::door(500.0));
        stage.send(stage.centre(ivec2(5, 2)), stage.centre(ivec2(15, 2)));
        stage.run(1.0);
        stage.set(ivec2(10, 2), Terrain::OPEN);
        let seconds = stage.finish(40.0);
        (seconds < 4.0, seconds)
    });
}

#[test]
fn a_crowd_waits_its_turn_at_a_shut_door() {
    in_every_variant(|variant| {
        let mut stage = crate::flow::rooms(variant, 1, 1);
        stage.set(ivec2(14, 6), Terrain::door(2.0));
        for tile in tiles(ivec2(4, 4), ivec2(4, 5)) {
            let [west, east] = [tile, tile.with_x(28 - tile.x)].map(|it| stage.centre(it));
            stage.send(west, east);
            stage.send(east, west);
        }
        stage.run(4.0);
        stage.set(ivec2(14, 6), Terrain::open_door(2.0));
        let (seconds, searches) = (stage.finish(40.0), stage.sim.totals().submitted);
        (seconds < 18.0 && stage.stuck == 0 && searches < 3 * 40, (seconds, stage.stuck, searches))
    });
}
