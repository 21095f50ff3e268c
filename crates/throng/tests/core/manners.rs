//! How agents treat those who are slower, smaller, idle or running away, and the ground beside their way.

use throng::glam::{IVec2, Vec2, ivec2};
use throng::*;

use crate::stage::*;

#[test]
fn a_fast_agent_overtakes_slow_ones_abreast() {
    in_every_variant(|variant| {
        let times = [(0, 0.0), (1, 0.0), (2, 1.0), (2, 1.3), (2, 1.7), (3, 1.1), (5, 1.1)].map(
            |(count, pitch)| {
                let mut stage = Stage::open(variant, ivec2(60, 21));
                let [start, ahead, goal, end] = [2, 6, 42, 57].map(|x| stage.centre(ivec2(x, 10)));
                let across =
                    (goal - start).normalize().perp() * pitch * 2.0 * stage.settings().radius;
                for number in 0..count {
                    let side = across * (number as f32 - (count - 1) as f32 / 2.0);
                    let slow = stage
                        .add_with(ahead + side, AgentSettings { speed: 1.0, ..stage.settings() });
                    stage.order(slow, Order::point(end + side));
                }
                let fast = stage.send(start, goal);
                while stage.now < 60.0 && !stage.step().contains(&fast) {}
                stage.now
            },
        );
        (times.iter().all(|&it| it < 1.5 * times[0]), times)
    });
}

#[test]
fn a_crowd_keeps_to_a_causeway() {
    in_every_variant(|variant| {
        let cross = |verge: Terrain, is_two_way: bool| {
            let is_verge = |tile: IVec2| (12..42).contains(&tile.x) && !(6..9).contains(&tile.y);
            let mut stage = Stage::new(variant, ivec2(54, 15), |it| {
                if is_verge(it) { verge } else { Terrain::OPEN }
            });
            for (number, tile) in tiles(ivec2(2, 3), ivec2(5, 8)).enumerate() {
                let [west, east] = [tile, tile + ivec2(45, 0)].map(|it| stage.centre(it));
                if is_two_way && number % 2 == 1 {
                    stage.send(east, west)
                } else {
                    stage.send(west, east)
                };
            }
            let mut has_strayed = [false; 40];
            while stage.now < 120.0
                && stage.everyone().any(|it| stage.status(it) != Status::Arrived)
            {
                stage.step();
                stage.everyone().for_each(|it| has_strayed[it] |= is_verge(stage.tile_of(it)));
            }
            (stage.now, has_strayed.iter().filter(|&&it| it).count())
        };
        let verges = [Terrain::WALL, Terrain::cost(20.0), Terrain::preference(200.0)];
        let seen = [false, true].map(|is_two_way| verges.map(|verge| cross(verge, is_two_way)));
        (seen.iter().all(|it| it[1].0 < 1.5 * it[0].0 && it[2].1 <= 2), seen)
    });
}

#[test]
fn a_hunter_stays_in_range_of_running_prey_without_stop_and_go() {
    in_every_variant(|variant| {
        let seen = [6.0, f32::INFINITY].map(|acceleration| {
            let mut stage = Stage::open(variant, ivec2(200, 40));
            let prey = stage.add_with(
                stage.centre(ivec2(7, 10)),
                AgentSettings { speed: 3.5, ..stage.settings() },
            );
            let hunter = stage.add_with(
                stage.centre(ivec2(2, 10)),
                AgentSettings { acceleration, ..stage.settings() },
            );
            let hunt = || Stop { range: 3.0, ..Stop::object(prey as u64) };
            stage.order(prey, Order::point(stage.centre(ivec2(195, 30))));
            stage.order(hunter, hunt());
            let (mut ticks, mut in_range, mut slow, mut arrivals) = (0.0, 0.0, 0.0, 0);
            while stage.now < 45.0 {
                if stage.step().contains(&hunter) {
                    stage.order(hunter, hunt());
                    arrivals += 1;
                }
                if stage.now > 15.0 {
                    ticks += 1.0;
                    in_range +=
                        f32::from(stage.position(hunter).distance(stage.position(prey)) <= 3.0);
                    slow += f32::from(stage.velocity(hunter).length() < 2.5);
                }
            }
            (in_range / ticks, slow / ticks, arrivals, stage.sim.totals().submitted)
        });
        (seen.iter().all(|it| it.0 > 0.9 && it.1 < 0.02 && it.2 > 30), seen)
    });
}

#[test]
fn prey_just_over_water_is_caught_from_the_bank() {
    in_every_variant(|variant| {
        let mut stage = Stage::new(variant, ivec2(16, 9), |it| {
            if it.x >= 10 { Terrain::GAP } else { Terrain::OPEN }
        });
        let [bank, water] = [9, 10].map(|x| stage.centre(ivec2(x, 4)));
        let profile = Profile::default().seeing_the_rest(Terrain::OPEN);
        let prey = stage.add_with(
            bank.lerp(water, 0.6),
            AgentSettings { profile, layers: 2, ..stage.settings() },
        );
        let hunter = stage.add(stage.centre(ivec2(1, 1)));
        stage.order(hunter, Stop::object(prey as u64));
        let seconds = stage.finish(10.0);
        let gap = stage.position(hunter).distance(stage.position(prey));
        (seconds < 4.0 && gap < 0.75 && stage.tile_of(hunter).x == 9, (seconds, gap))
    });
}

#[test]
fn an_idle_army_makes_way_for_a_giant() {
    in_every_variant(|variant| {
        let seen = [2.1, 3.3].map(|pitch| {
            let mut stage = Stage::open(variant, ivec2(60, 41));
            let (middle, pitch) = (stage.centre(ivec2(30, 20)), pitch * stage.settings().radius);
            for place in tiles(IVec2::splat(-8), IVec2::splat(17)) {
                stage.add(middle + place.as_vec2() * pitch);
            }
            let settings = AgentSettings { radius: 1.4, weight: 10.0, ..AgentSettings::default() };
            let giant = stage.add_with(stage.centre(ivec2(10, 20)), settings);
            stage.order(giant, Order::point(stage.centre(ivec2(50, 20))));
            let (mut closest, radii) = (1.0, 1.4 + stage.settings().radius);
            while stage.now < 60.0 && !stage.step().contains(&giant) {
                let apart = |it| stage.position(it).distance(stage.position(giant)) / radii;
                closest = (0..giant).map(apart).fold(closest, f32::min);
            }
            (stage.now, closest, stage.stuck)
        });
        (seen.iter().all(|it| it.0 < 30.0 && it.1 > 0.8 && it.2 == 0), seen)
    });
}

const CORRIDOR: &str = "\
    .....########.....
   /.....###..###.....
   /.........#........
   /.....########.....
   /.....########.....";

#[test]
fn an_idle_agent_steps_out_of_a_passage_and_goes_back() {
    in_every_variant(|variant| {
        let straight = CORRIDOR.replace("...#...", ".......").replace("#..#", "####");
        let bent = CORRIDOR.replace("###..###", "###...##");
        let dead_end = straight.replace("/..................", "/............#.....");
        let seen = [
            (&straight, 5, 16),
            (&straight, 8, 16),
            (&straight, 12, 16),
            (&bent, 6, 16),
            (&dead_end, 8, 11),
        ]
        .map(|(drawing, x, goal)| {
            let mut stage = Stage::drawn(variant, drawing);
            let home = stage.centre(ivec2(x, 2));
            let (idler, walker) = (
                stage.add(home),
                stage.send(stage.centre(ivec2(0, 1)), stage.centre(ivec2(goal, 2))),
            );
            stage.closest = Some(1.0);
            let seconds = stage.finish(30.0);
            let has_arrived = stage.status(walker) == Status::Arrived;
            stage.run(8.0);
            (
                has_arrived && stage.status(idler) == Status::Idle,
                seconds,
                stage.closest.unwrap(),
                stage.position(idler).distance(home),
            )
        });
        (seen.iter().all(|it| it.0 && it.1 < 7.0 && it.2 > 0.8 && it.3 < 0.1), seen)
    });
}

#[test]
fn one_who_turns_round_in_a_corridor_is_let_out() {
    in_every_variant(|variant| {
        let mut stage = crate::flow::rooms(variant, 10, 1);
        for y in 4..9 {
            stage.send(stage.centre(ivec2(10, y)), stage.centre(ivec2(30, y)));
        }
        while stage.everyone().all(|it| stage.tile_of(it).x < 21) {
            stage.step();
        }
        let first = stage.everyone().max_by_key(|&it| stage.tile_of(it).x).unwrap();
        stage.order(first, Order::point(stage.centre(ivec2(2, 2))));
        stage.closest = Some(1.0);
        let seconds = stage.finish(40.0);
        (
            seconds < 15.0 && stage.closest > Some(0.7) && stage.stuck == 0,
            (seconds, stage.closest, stage.stuck),
        )
    });
}

#[test]
fn a_queue_says_what_it_waits_for_and_is_stuck_only_if_it_never_moves() {
    in_every_variant(|variant| {
        let mut stage = crate::flow::rooms(variant, 1, 1);
        let door = stage.centre(ivec2(14, 6));
        let guard = stage
            .add_with(door, AgentSettings { holds_ground: true, radius: 0.5, ..stage.settings() });
        for tile in tiles(ivec2(2, 2), ivec2(5, 8)) {
            stage.send(stage.centre(tile), stage.centre(tile + ivec2(20, 0)));
        }
        stage.run(4.0);
        let queuing =
            Vec::from_iter(stage.everyone().filter(|&it| stage.status(it) == Status::Queuing));
        let mouth = |&it: &usize| stage.sim.journey(stage.agents[it]).unwrap().queue();
        let is_for_door =
            queuing.iter().map(mouth).all(|it| it.is_some_and(|it| it.distance(door) < 0.6));
        let still = queuing.iter().filter(|&&it| stage.velocity(it) == Vec2::ZERO).count();
        let early = stage.stuck;
        stage.run(20.0);
        let stuck = stage.everyone().filter(|&it| stage.status(it) == Status::Stuck).count();
        let reports = stage.stuck;
        stage.sim.remove(stage.agents[guard]);
        stage.agents[guard] = stage.sim.add(stage.centre(IVec2::ZERO), stage.settings());
        let seconds = stage.finish(40.0);
        let is_right = is_for_door
            && queuing.len() > 25
            && still > 10
            && early == 0
            && stuck >= 36
            && reports < 60
            && seconds < 25.0;
        (is_right, (is_for_door, queuing.len(), still, early, stuck, reports, seconds))
    });
}

#[test]
fn a_queuer_that_is_stopped_for_a_while_takes_its_turn_afterwards() {
    let stops: [fn(&mut AgentSettings); 3] =
        [|it| it.is_paused = true, |it| it.speed = 0.0, |it| it.is_disabled = true];
    for stop in stops.map(Some).into_iter().chain([None]) {
        let mut stage = crate::flow::rooms(Variant::Plain, 10, 1);
        let [west, east] = [8, 30].map(|x| stage.centre(ivec2(x, 3)));
        let (own, other) = (stage.send(west - 3.0 * Vec2::X, east), stage.send(east, west));
        while stage.status(own) != Status::Queuing {
            stage.step();
        }
        match stop {
            Some(stop) => stage.change(own, stop),
            None => stage.sim.set_order(stage.agents[own], None),
        }
        stage.run(20.0);
        stage.change(own, |it| *it = AgentSettings::default());
        stop.is_none().then(|| stage.order(own, Order::point(east)));
        stage.order(other, Order::point(east + Vec2::Y));
        stage.send(east, west);
        stage.run(0.5);
        stage.closest = Some(1.0);
        assert!(stage.finish(30.0) < 15.0 && stage.stuck == 0 && stage.closest > Some(0.8));
    }
}

#[test]
fn one_that_is_kept_from_a_shared_goal_is_stuck() {
    let mut stage = Stage::drawn(Variant::Plain, "......#.../........../......#...");
    let goal = stage.centre(ivec2(8, 1));
    stage.send(goal, goal);
    let guard = AgentSettings { holds_ground: true, radius: 0.5, ..AgentSettings::default() };
    stage.add_with(stage.centre(ivec2(6, 1)), guard);
    let late = stage.send(stage.centre(ivec2(0, 1)), goal);
    stage.run(20.0);
    assert_eq!((stage.status(late), stage.stuck), (Status::Stuck, 1));
}

#[test]
fn a_wagon_and_those_on_foot_take_turns_at_a_gate_that_only_they_could_share() {
    in_every_variant(|variant| {
        let mut stage = crate::flow::rooms(variant, 6, 2);
        let wagon = AgentSettings {
            radius: 0.9,
            speed: 3.0,
            acceleration: 4.0,
            ..AgentSettings::default()
        };
        let wagon = stage.add_with(stage.centre(ivec2(4, 3)), wagon);
        stage.order(wagon, Order::point(stage.centre(ivec2(30, 9))));
        for tile in tiles(ivec2(24, 2), ivec2(2, 4)) {
            stage.send(stage.centre(tile), stage.centre(tile + ivec2(-22, 5)));
        }
        stage.closest = Some(1.0);
        let (mut hardest, mut speed) = (0.0, 0.0);
        while stage.now < 40.0 && stage.position(wagon).distance(stage.centre(ivec2(30, 9))) > 1.5 {
            stage.step();
            let before = std::mem::replace(&mut speed, stage.velocity(wagon).length());
            // It brakes for its turn, and stops short only for somebody in its way.
            let apart = |it| stage.position(it).distance(stage.position(wagon));
            let is_queuing = stage.status(wagon) == Status::Queuing;
            if is_queuing && before > 1.1 && stage.everyone().skip(1).all(|it| apart(it) > 2.5) {
                hardest = f32::max(hardest, (before - speed) / stage.tick);
            }
        }
        let seconds = stage.now + stage.finish(10.0);
        let is_right =
            seconds < 25.0 && stage.stuck == 0 && stage.closest > Some(0.75) && hardest < 8.0;
        (is_right, (seconds, stage.stuck, stage.closest, hardest))
    });
}
