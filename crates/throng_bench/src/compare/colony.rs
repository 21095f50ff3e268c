//! What a colony game asks: routes through a tower, and the cost of every job to every pawn.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fastrand::Rng;
use throng::glam::{IVec2, Vec2, ivec2};
use throng::*;

use super::table::{Table, figure};
use crate::time::micros;

const ROOM: i32 = 8;

/// Floors of square rooms, with a doorway in each wall, and two stairs from each to the next.
fn building(side: i32, floors: i16, rng: &mut Rng) -> Result<Grid> {
    let mut grid = Grid::empty(Topology::EIGHT_WAY);
    grid.set_floor_rows(0..side)?;
    for floor in 0..floors {
        let corner = grid.tile_on(floor, IVec2::ZERO);
        grid.load(corner, IVec2::splat(side).as_uvec2(), |tile| {
            let within = (tile - corner) % ROOM;
            Some(match (within.min_element(), within.max_element()) {
                (0, 3) => Terrain::door(1.0),
                (0, _) => Terrain::WALL,
                _ => Terrain::OPEN,
            })
        })?;
        for stairs in (0..2).filter(|_| floor > 0) {
            let tile = any_tile(side, rng);
            let [foot, top] = [floor - 1, floor].map(|it| grid.tile_on(it, tile));
            grid.set_link(2 * floor as u64 + stairs, Link::two_way(foot, top).with_cost(3.0))?;
        }
    }
    grid.upkeep(&mut Work::unlimited());
    Ok(grid)
}

fn any_tile(side: i32, rng: &mut Rng) -> IVec2 {
    let mut along = || ROOM * rng.i32(0..side / ROOM) + rng.i32(1..ROOM);
    ivec2(along(), along())
}

fn any_point(side: i32, rng: &mut Rng) -> Vec2 {
    any_tile(side, rng).as_vec2() + 0.5
}

pub fn measure_tower() -> Result<Table> {
    let (rng, mut rows) = (&mut Rng::with_seed(1), Vec::new());
    for side in [32, 64] {
        let (mut grid, mut game) = (building(side, 20, rng)?, Simulation::default());
        let agents = [(); 100].map(|()| {
            let id = game.add(any_point(side, rng), AgentSettings::default());
            let targets = vec![Aim::Point(any_point(side, rng), rng.i16(0..20))];
            game.set_floor(id, rng.i16(0..20));
            game.set_order(id, Some(Stop { targets, ..Stop::default() }.into()));
            id
        });
        let mut frames = 0;
        while frames == 0 || agents.iter().any(|&it| game.status(it) == Some(Status::AwaitingRoute))
        {
            let began = Instant::now();
            game.plan(&mut grid, Budget::time(Duration::from_millis(1)), &|| began.elapsed());
            game.step(&grid, 1.0 / 60.0);
            frames += 1;
        }
        ensure!(
            agents.iter().all(|&it| !matches!(game.status(it), Some(Status::Failed(_)))),
            "an order in the tower failed"
        );
        rows.push(vec![format!("{side} × {side}"), frames.to_string()]);
    }
    Ok(Table {
        title: "100 agents in a tower of 20 floors",
        heads: &["Each floor", "Frames of 1 ms until all have routes"],
        rows,
    })
}

pub fn measure_scoring() -> Result<Table> {
    let (rng, mut finder, mut rows) = (&mut Rng::with_seed(1), Pathfinder::default(), Vec::new());
    for side in [64, 128, 256] {
        let grid = building(side, 1, rng)?;
        let jobs = [(); 100].map(|()| any_point(side, rng));
        let (mut singly, mut at_once) = (Duration::ZERO, Duration::ZERO);
        for pawn in [(); 20].map(|()| any_point(side, rng)) {
            let began = Instant::now();
            let each = jobs.map(|job| {
                finder.find(&grid, RouteRequest::new(pawn, job)).ok().map(|it| it.cost())
            });
            singly += began.elapsed();
            let began = Instant::now();
            let request = RouteRequest::new(pawn, Goal::any_of(jobs.map(Target::point)));
            let all = finder.find(&grid, request.pricing_every_target())?;
            at_once += began.elapsed();
            ensure!(
                (0..jobs.len()).map(|it| all.cost_to(it)).eq(each),
                "the two ways give different costs"
            );
        }
        let [singly, at_once] = [singly, at_once].map(|it| micros(it) / 1000.0);
        rows.push(vec![
            format!("{side} × {side}"),
            figure(singly),
            figure(at_once),
            figure(singly / at_once),
        ]);
    }
    let heads = &[
        "Rooms and doors",
        "A search for each pair, ms",
        "One for each pawn, ms",
        "Times as fast",
    ];
    Ok(Table { title: "20 pawns score 100 jobs", heads, rows })
}
