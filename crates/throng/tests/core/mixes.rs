//! Floors, squads, flights and held tiles in one game, with edits and some nonsense.

use rand::prelude::*;
use throng::glam::{IVec2, Vec2, ivec2, vec2};
use throng::*;

use crate::stage::*;

const SIZE: IVec2 = ivec2(20, 16);

fn any_order(stage: &mut Stage) -> Order {
    let (point, count) = (stage.any_point(IVec2::ZERO, SIZE), stage.agents.len() as u64);
    let rng = &mut stage.rng;
    let point = *[point, point, point, point, vec2(9.0, 1e9), Vec2::NAN].choose(rng).unwrap();
    let floor = *[0, 0, 0, 1, 1, 1, 2, i16::MIN].choose(rng).unwrap();
    let range = *[0.0, 3.0, 3.0, 9.0, 128.0, f32::NAN].choose(rng).unwrap();
    let shapes = [
        Formation::Line,
        Formation::Column,
        Formation::Places([Vec2::ZERO, Vec2::ZERO, vec2(100.0, 0.0)].into()),
    ];
    let march = March {
        formation: shapes.choose(rng).unwrap().clone(),
        facing: rng.random::<bool>().then_some(Vec2::X),
    };
    let (to_point, to_agent) =
        (vec![Aim::Point(point, floor)], vec![Aim::Object(rng.random_range(0..count))]);
    let (targets, purpose, range) = match rng.random_range(0..7) {
        0 => (to_agent, Purpose::Flee, range),
        1 => (to_point, Purpose::Flee, range),
        2 => (Vec::new(), Purpose::Wander(rng.random()), range),
        3 => (to_point, Purpose::Reach, range),
        _ => (to_point, Purpose::March(march.into()), 0.0),
    };
    Stop {
        targets,
        purpose,
        range,
        is_optional: rng.random(),
        or_nearest: rng.random(),
        ..Stop::default()
    }
    .into()
}

#[test]
fn nobody_leaves_the_ground_and_every_order_ends_or_is_reported_stuck() {
    for seed in 0..14 {
        let mut stage =
            Stage::open(if seed % 2 == 0 { Variant::Plain } else { Variant::Hexes }, SIZE);
        stage.rng = StdRng::seed_from_u64(seed);
        let grid = &mut stage.world.grid;
        grid.set_floor_rows(0..SIZE.y).unwrap();
        grid.load(grid.tile_on(1, IVec2::ZERO), SIZE.as_uvec2(), |_| Some(Terrain::OPEN)).unwrap();
        grid.set_link(0, Link::two_way(ivec2(4, 4), grid.tile_on(1, ivec2(4, 4)))).unwrap();
        for number in 0..16 {
            let (point, holds_tile) = (
                stage.any_point(IVec2::ONE, SIZE - 2),
                (number % 8 == 7).then(TileHolding::default),
            );
            stage.add_with(
                point,
                AgentSettings {
                    holds_tile,
                    radius: if number == 0 { 0.8 } else { 0.3 },
                    ..stage.settings()
                },
            );
        }
        for tick in 0..1800 {
            if tick < 600 && tick % 20 == 0 {
                let (order, first) = (
                    any_order(&mut stage).then(&any_order(&mut stage)),
                    stage.rng.random_range(0..16),
                );
                (first..16).take(6).for_each(|it| stage.order(it, order.clone()));
                let (point, floor) =
                    (stage.any_point(IVec2::ZERO, SIZE), stage.rng.random_range(0..2));
                let grid = &mut stage.world.grid;
                grid.set(grid.tile_on(floor, grid.tile_at(point)), Terrain::WALL).unwrap();
            }
            stage.sim.tick(&mut stage.world, 0.05, 2000);
            for agent in stage.everyone() {
                let (grid, floor) =
                    (&stage.world.grid, stage.sim.floor(stage.agents[agent]).unwrap());
                assert!(
                    grid.is_loaded(grid.tile_on(floor, grid.tile_at(stage.position(agent)))),
                    "seed {seed}, tick {tick}, agent {agent}"
                );
            }
        }
        for agent in stage.everyone() {
            let status = stage.status(agent);
            assert!(
                matches!(
                    status,
                    Status::Idle | Status::Arrived | Status::Failed(_) | Status::Stuck
                ),
                "seed {seed}, agent {agent}: {status:?}"
            );
        }
    }
}
