//! Many agents with one goal: rally points, full targets and heaps.

use throng::glam::{IVec2, Vec2, ivec2};
use throng::*;

use crate::stage::*;

#[test]
fn those_who_come_one_by_one_pack_round_a_flag() {
    in_every_variant(|variant| {
        let seen = [true, false].map(|holds_ground| {
            let mut stage = Stage::open(variant, ivec2(50, 31));
            let [factory, flag] = [ivec2(5, 15), ivec2(32, 15)].map(|it| stage.centre(it));
            let mut arrived = 0;
            while stage.now < 120.0 && arrived < 100 {
                if stage.agents.len() < 100 && stage.agents.len() as f32 <= 2.0 * stage.now {
                    stage.send(factory, flag);
                }
                for agent in stage.step() {
                    arrived += 1;
                    stage.change(agent, |it| it.holds_ground = holds_ground);
                }
            }
            stage.run(2.0);
            let offsets = Vec::from_iter(stage.everyone().map(|it| stage.position(it) - flag));
            // A hundred discs that are packed as closely as can be reach out to 10.5 radii.
            let in_radii = |it: Vec2| it.length() / stage.settings().radius;
            let furthest = offsets.iter().copied().map(in_radii).fold(0.0, f32::max);
            (
                arrived,
                furthest,
                in_radii(offsets.iter().sum::<Vec2>() / 100.0),
                in_radii(offsets[0]),
                stage.stuck,
            )
        });
        (
            seen.iter().all(|it| it.0 == 100 && it.1 < 14.0 && it.2 < 3.0 && it.4 == 0)
                && seen[0].3 == 0.0,
            seen,
        )
    });
}

#[test]
fn raiders_surround_every_guard() {
    in_every_variant(|variant| {
        let mut stage = Stage::open(variant, ivec2(60, 40));
        let settings = AgentSettings { holds_ground: true, ..stage.settings() };
        let guards = [(30, 20), (38, 14), (42, 27), (50, 20)]
            .map(|tile| stage.add_with(stage.centre(tile.into()), settings.clone()));
        let targets = guards.map(|it| Aim::Object(it as u64)).to_vec();
        for tile in tiles(ivec2(2, 15), ivec2(10, 10)) {
            let raider = stage.add(stage.centre(tile));
            stage.order(raider, Stop { targets: targets.clone(), range: 1.0, ..Stop::default() });
        }
        stage.run(30.0);
        // How many are in range of each, and the widest angle between two of those.
        let seen = guards.map(|guard| {
            let arrived = stage.everyone().filter(|&it| stage.status(it) == Status::Arrived);
            let offsets = arrived.map(|it| stage.position(it) - stage.position(guard));
            let mut angles = Vec::from_iter(
                offsets.filter(|it| it.length() < 1.01).map(|it| it.to_angle().to_degrees()),
            );
            angles.sort_by(f32::total_cmp);
            angles.extend(angles.first().map(|it| it + 360.0));
            (
                angles.len().saturating_sub(1),
                angles.windows(2).map(|it| it[1] - it[0]).fold(0.0, f32::max),
            )
        });
        (
            seen.iter().all(|it| it.0 >= 4 && it.1 < 135.0),
            (seen, stage.stuck, stage.sim.totals().submitted),
        )
    });
}

#[test]
fn a_heap_on_one_point_gets_away_or_spreads_out_and_sleeps() {
    in_every_variant(|variant| {
        let heap = || {
            let mut stage = Stage::open(variant, ivec2(120, 80));
            (0..1000).for_each(|_| _ = stage.add(stage.centre(ivec2(35, 40))));
            stage
        };
        let mut idle = heap();
        let is_asleep = |it: &Stage| {
            it.agents.iter().all(|&id| it.sim.inspect(id).is_some_and(|it| it.is_asleep))
        };
        while idle.now < 60.0 && (idle.now < 1.0 || !is_asleep(&idle)) {
            idle.run(0.5);
        }
        idle.closest = Some(1.0);
        idle.step();

        let sent = [false, true].map(|is_to_one_point| {
            let mut stage = heap();
            for (agent, tile) in tiles(ivec2(75, 20), ivec2(25, 40)).enumerate() {
                stage.order(
                    agent,
                    Order::point(stage.centre(if is_to_one_point { ivec2(90, 40) } else { tile })),
                );
            }
            (stage.finish(90.0), stage.stuck)
        });
        let is_right = idle.now < 45.0
            && idle.closest > Some(0.5)
            && sent.iter().all(|it| it.0 < 90.0 && it.1 < 50);
        (is_right, (idle.now, idle.closest, sent))
    });
}

#[test]
fn more_than_a_room_holds_arrive_outside_its_door() {
    in_every_variant(|variant| {
        let mut stage = Stage::new(variant, ivec2(25, 15), |it| {
            wall_if(it.x >= 20 && it != ivec2(20, 7) && (it.x == 20 || (it.y - 7).abs() > 1))
        });
        for tile in tiles(IVec2::ZERO, ivec2(4, 15)) {
            stage.send(stage.centre(tile), stage.centre(ivec2(22, 7)));
        }
        let seconds = stage.finish(90.0);
        (seconds < 40.0, (seconds, stage.stuck))
    });
}
