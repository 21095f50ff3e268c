//! Fleeing, wandering, optional stops, a profile's own sight, and what a trip will cost and take.

use std::collections::BTreeSet;

use rand::prelude::*;
use throng::glam::{IVec2, UVec2, ivec2};
use throng::*;

use crate::stage::*;

fn flee(threat: usize, range: f32) -> Stop {
    Stop { purpose: Purpose::Flee, range, ..Stop::object(threat as u64) }
}

fn wander(range: f32, seed: u64) -> Stop {
    Stop { purpose: Purpose::Wander(seed), range, ..Stop::default() }
}

fn mixed_ground(seed: u64, variant: Variant) -> Stage {
    let terrains = [
        Terrain::OPEN,
        Terrain::OPEN,
        Terrain::cost(0.5),
        Terrain::cost(3.0),
        Terrain::preference(4.0),
        Terrain::preference(0.5),
    ];
    Stage::new(variant, ivec2(40, 30), |tile| {
        let patch = &mut StdRng::seed_from_u64(seed << 16 | (tile.x / 4 * 16 + tile.y / 3) as u64);
        if tile % 7 == ivec2(3, 3) { Terrain::WALL } else { *terrains.choose(patch).unwrap() }
    })
}

#[test]
fn one_who_flees_takes_no_dead_end_and_passes_no_threat() {
    // The way straight on is the quickest to get eight tiles off, and leads nowhere.
    let map = "............########## /###.################## /###................... /###################### ";
    in_every_variant(|variant| {
        let mut stage = Stage::drawn(variant, map);
        let [wolf, deer] = [0, 2].map(|x| stage.add(stage.centre(ivec2(x, 0))));
        stage.order(deer, flee(wolf, 8.0));
        let (seconds, end) = (stage.finish(10.0), stage.tile_of(deer));
        (seconds < 2.5 && end.y == 2 && end.x < 9, (seconds, end))
    });
    let mut stage = Stage::drawn(Variant::Plain, "....................");
    let [wolf, deer] = [5, 3].map(|x| stage.add(stage.centre(ivec2(x, 0))));
    stage.order(deer, flee(wolf, 8.0));
    stage.finish(10.0);
    assert!(matches!(stage.events()[..], [(_, AgentEvent::Arrived { is_partial: true, .. })]));
    assert_eq!(stage.tile_of(deer), IVec2::ZERO);
}

#[test]
fn one_who_flees_keeps_on_until_it_has_outrun_a_chaser() {
    in_every_variant(|variant| {
        let mut stage = Stage::open(variant, ivec2(120, 120));
        let wolf = stage.add_with(
            stage.centre(ivec2(58, 60)),
            AgentSettings { speed: 3.0, ..stage.settings() },
        );
        let deer = stage.add(stage.centre(ivec2(61, 60)));
        stage.order(wolf, Stop::object(deer as u64));
        stage.order(deer, flee(wolf, 10.0));
        while stage.now < 20.0 && stage.step().is_empty() {}
        let gap = stage.position(wolf).distance(stage.position(deer));
        (stage.status(deer) == Status::Arrived && gap > 7.5 && stage.now < 10.0, (stage.now, gap))
    });
}

#[test]
fn a_fish_wanders_all_over_its_pond_within_its_zone_and_repeats_with_its_seed() {
    let water = TerrainKind(0);
    let fish = Profile::default().seeing(water, Terrain::OPEN).seeing_the_rest(Terrain::WALL);
    let play = |seed| {
        let is_pond = |it: IVec2| (5..10).contains(&it.x) && (5..8).contains(&it.y) || it.x == 11;
        let mut stage = Stage::new(Variant::Plain, ivec2(16, 16), |it| {
            if is_pond(it) { Terrain::GAP.with_kind(water) } else { Terrain::OPEN }
        });
        let agent = stage.add_with(
            stage.centre(ivec2(6, 6)),
            AgentSettings { profile: fish.clone(), ..stage.settings() },
        );
        let view = stage.world.grid.view_for(&fish, 0.3).unwrap();
        assert!((0..100).all(|it| {
            (5.0..10.0).contains(&view.random_reachable(stage.position(agent), 8, it).unwrap().x)
        }));
        drop(view);

        let (mut zone, mut stops) = (Zone::default(), Vec::new());
        (5..8).for_each(|y| zone.forbid(ivec2(9, y)));
        let mut order = Order::from(Stop { zones: vec![zone], ..wander(2.0, seed) });
        order.is_looped = true;
        stage.order(agent, order);
        while stops.len() < 100 && stage.now < 100.0 {
            stage.step();
            stops.extend(stage.events().iter().map(|_| stage.tile_of(agent).to_array()));
        }
        stops
    };
    let stops = play(1);
    assert_eq!(
        BTreeSet::from_iter(stops.iter().copied()),
        tiles(ivec2(5, 5), ivec2(4, 3)).map(|it| it.to_array()).collect()
    );
    assert!(
        stops
            .windows(2)
            .all(|it| (1..=4).contains(&IVec2::from(it[0]).distance_squared(it[1].into())))
    );
    assert!(stops == play(1) && stops != play(2));
}

#[test]
fn a_list_goes_on_past_an_optional_stop_and_fails_if_it_can_reach_none() {
    let mut stage = Stage::drawn(Variant::Plain, ".....#.");
    let agent = stage.add(stage.centre(IVec2::ZERO));
    let mut play = |stops: &[i32], is_looped| {
        let optional = |&x| Stop { is_optional: true, ..Stop::point(stage.centre(ivec2(x, 0))) };
        let order = list_of(stops.iter().map(optional), is_looped);
        stage.order(agent, order);
        let mut log = String::new();
        for _ in 0..50 {
            stage.sim.tick(&mut stage.world, 0.1, 10_000);
            log.extend(stage.events().into_iter().map(|(_, event)| match event {
                AgentEvent::SkippedStop { stop, .. } => format!("skipped {stop}, "),
                AgentEvent::ReachedStop { stop, .. } => format!("reached {stop}, "),
                AgentEvent::Failed { rest, .. } => format!("failed with {}", rest.stops().len()),
                _ => "arrived".into(),
            }));
        }
        log
    };
    assert_eq!(play(&[6, 2, 5, 4], false), "skipped 0, reached 1, skipped 2, arrived");
    assert_eq!(play(&[2, 6], false), "reached 0, failed with 1");
    assert_eq!(play(&[5, 6], true), "skipped 0, failed with 2");
}

#[test]
fn a_flier_with_its_own_sight_shoots_over_a_ridge() {
    let flier = Profile::default().seeing_the_rest(Terrain::OPEN);
    let ends = [flier.clone(), flier.with_own_sight()].map(|profile| {
        let mut stage = Stage::new(Variant::Plain, ivec2(20, 5), |it| wall_if(it.x == 14));
        let agent = stage
            .add_with(stage.centre(ivec2(0, 2)), AgentSettings { profile, ..stage.settings() });
        stage.order(
            agent,
            Stop { range: 5.0, needs_sight: true, ..Stop::point(stage.centre(ivec2(15, 2))) },
        );
        stage.finish(10.0);
        stage.tile_of(agent).x
    });
    assert_eq!(ends, [15, 10]);
}

#[test]
fn with_no_crowd_a_predicted_time_is_within_three_parts_in_a_hundred() {
    for seed in 0..56 {
        let mut stage = mixed_ground(seed, VARIANTS[seed as usize % 7]);
        let [from, to] = [ivec2(0, 1), ivec2(39, 28)].map(|it| stage.centre(it));
        let acceleration = [f32::INFINITY, 6.0, f32::INFINITY, 20.0][seed as usize % 4];
        let agent = stage.add_with(from, AgentSettings { acceleration, ..stage.settings() });
        stage.order(agent, Order::point(to));
        stage.step();
        let whole = stage
            .sim
            .journey(stage.agents[agent])
            .unwrap()
            .route()
            .unwrap()
            .duration(&stage.world.grid, 4.0);
        stage.run(whole / 3.0);
        let left = stage.sim.time_left(stage.agents[agent], &stage.world.grid).unwrap();
        let taken = stage.finish(60.0);
        assert!((left / taken - 1.0).abs() < 0.03, "{seed}: {left} for {taken}");
        assert!(
            acceleration.is_finite() || (whole / stage.now - 1.0).abs() < 0.03,
            "{seed}: {whole} for {}",
            stage.now
        );
    }
}

#[test]
fn one_search_prices_every_target_as_a_search_for_each_does() {
    for seed in 0..28 {
        let mut stage = mixed_ground(seed, VARIANTS[seed as usize % 7]);
        let (grid, rng, mut zone) = (&mut stage.world.grid, &mut stage.rng, Zone::default());
        let mut any_tile = || ivec2(rng.random_range(0..30), rng.random_range(0..30));
        (0..seed % 3)
            .for_each(|key| grid.set_link(key, Link::one_way(any_tile(), any_tile())).unwrap());
        (0..seed % 4).for_each(|_| grid.set(any_tile(), Terrain::door(2.0)).unwrap());
        (0..20).for_each(|_| zone.forbid(any_tile()));
        let targets = Vec::from_iter((0..40).map(|number| match number % 3 {
            0 => Target::point(grid.centre(any_tile())),
            1 => Target::point(grid.centre(any_tile())).within(3.0).in_sight(),
            _ => Target::building(
                Footprint::new(any_tile(), UVec2::splat(2), Terrain::WALL),
                grid.topology(),
            ),
        }));
        let request = RouteRequest::default()
            .with_start(grid.centre(ivec2(15, 14)))
            .with_radius([0.3, 0.9][seed as usize % 5 / 4]);
        let request = if seed % 2 == 0 { request.with_zone(zone) } else { request };
        let mut finder = Pathfinder::default();
        finder
            .start(request.clone().with_goal(Goal::any_of(targets.clone())).pricing_every_target());
        let all = loop {
            if let std::task::Poll::Ready(route) = finder.resume(grid, &mut Work::units(50)) {
                break route.unwrap();
            }
        };
        for (number, &target) in targets.iter().enumerate() {
            let alone =
                finder.find(grid, request.clone().with_goal(target)).ok().map(|it| it.cost());
            assert_eq!(all.cost_to(number), alone, "seed {seed}, {target:?}");
        }
        assert_eq!(all.cost_to(all.chosen()), Some(all.cost()));
    }
}

#[test]
fn a_loop_with_nowhere_to_go_rests_between_laps_and_goes_on_when_it_can() {
    let stroll = Stop { purpose: Purpose::Wander(7), range: 5.0, ..Stop::default() };
    let [here, there] =
        [0.5, 3.5].map(|x| Stop { is_optional: true, ..Stop::point(throng::glam::vec2(x, 0.5)) });
    for mut order in [stroll.into(), Order::from(here).then(&there.into())] {
        let mut stage = Stage::drawn(Variant::Plain, ".#...");
        let agent = stage.add(stage.centre(IVec2::ZERO));
        order.is_looped = true;
        stage.order(agent, order);
        let mut events = 0;
        while stage.now < 5.0 {
            stage.step();
            events += stage.events().len();
        }
        assert!((5..=22).contains(&events), "{events}");
        stage.world.grid.set(IVec2::X, Terrain::OPEN).unwrap();
        stage.run(0.8);
        assert_ne!(stage.position(agent), stage.centre(IVec2::ZERO));
    }
}

#[test]
fn a_predicted_time_allows_for_slowing_down_at_a_link() {
    let mut stage = Stage::new(Variant::Plain, ivec2(30, 12), |it| wall_if(it.x == 15));
    stage.world.grid.set_link(0, Link::one_way(ivec2(8, 8), ivec2(25, 8))).unwrap();
    let settings = AgentSettings { acceleration: 2.0, ..stage.settings() };
    let agent = stage.add_with(stage.centre(ivec2(3, 3)), settings);
    stage.order(agent, Order::point(stage.centre(ivec2(20, 3))));
    stage.step();
    let left = stage.sim.time_left(stage.agents[agent], &stage.world.grid).unwrap();
    let taken = stage.finish(60.0);
    assert!((left / taken - 1.0).abs() < 0.03, "{left} for {taken}");
}

#[test]
fn a_patrol_loses_no_time_at_any_of_its_stops() {
    let mut stage = Stage::open(Variant::Plain, ivec2(9, 9));
    let agent = stage.add(stage.centre(ivec2(2, 2)));
    let corners = [ivec2(6, 2), ivec2(6, 6), ivec2(2, 6), ivec2(2, 2)];
    stage.order(agent, list_of(corners.map(|it| Stop::point(stage.centre(it))), true));
    let mut reached = Vec::new();
    for tick in 0..140 {
        // No leg is a whole number of these ticks.
        stage.sim.tick(&mut stage.world, 0.15, 10_000);
        reached.extend(stage.events().iter().map(|_| tick));
    }
    assert_eq!(reached.get(19), Some(&133), "twenty legs of a second each: {reached:?}");
}
