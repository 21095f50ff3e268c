//! Nonsense, given to each method of a simulation.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use rand::prelude::*;
use throng::glam::{Vec2, ivec2, vec2};
use throng::*;

use crate::game::*;
use crate::maps::*;

const NONSENSE: [f32; 11] =
    [f32::NAN, f32::INFINITY, -f32::INFINITY, f32::MAX, f32::MIN, -1.0, 0.0, 1e-40, 1e-6, 1e4, 9e8];

/// Reads everything about an agent, and says which of the answers there were.
fn read(sim: &Simulation, id: AgentId) -> [bool; 7] {
    let journey = sim.journey(id).map(|it| (it.remaining().count(), it.target()));
    [
        sim.position(id).is_some(),
        sim.last_move(id).is_some(),
        sim.settings(id).is_some(),
        sim.status(id).is_some(),
        journey.is_some(),
        sim.inspect(id).is_some(),
        sim.waited(id).is_some(),
    ]
}

#[test]
fn a_removed_id_names_nobody_even_when_its_place_is_taken() {
    let (mut game, goal) = (Game::new(), vec2(9.5, 0.5));
    let gone = game.send(vec2(0.5, 0.5), AgentSettings::default(), Order::point(vec2(0.5, 100.5)));
    game.tick(Budget::work(10));
    game.sim.remove(gone);
    assert_eq!(game.sim.queue_depth(), 0);

    let heir = game.send(vec2(0.5, 0.5), AgentSettings::default(), Order::point(goal));
    for _ in 0..200 {
        for id in [gone, AgentId::default()] {
            game.sim.set_order(id, Some(Order::point(Vec2::ONE)));
            game.sim.set_order(id, None);
            game.sim.set_settings(id, AgentSettings { speed: 0.0, ..AgentSettings::default() });
            game.sim.set_position(id, Vec2::ONE);
            game.sim.set_heading(id, Vec2::X);
            game.sim.remove(id);
            assert_eq!(read(&game.sim, id), [false; 7]);
        }
        game.tick(Budget::work(1000));
        assert!(game.sim.changed().iter().all(|&id| id == heir));
    }
    assert_eq!(
        (game.sim.status(heir), game.sim.position(heir)),
        (Some(Status::Arrived), Some(goal))
    );
}

#[test]
fn each_bad_order_fails_once_with_its_reason() {
    use PathError::*;
    let faults: [(fn(&mut Vec2, &mut AgentSettings, &mut Stop), PathError); 9] = [
        (|position, _, _| position.x = f32::NAN, InvalidPoint),
        (|_, settings, _| settings.speed = -1.0, InvalidSpeed),
        (|_, settings, _| settings.reach = f32::NAN, InvalidRange),
        (|_, settings, _| settings.acceleration = 0.0, InvalidHandling),
        (|_, _, stop| *stop = Stop::point(Vec2::NAN), InvalidPoint),
        (|_, _, stop| *stop = Stop::point(Vec2::splat(1e4)), GoalOutside),
        (|_, _, stop| stop.range = f32::INFINITY, InvalidRange),
        (|_, _, stop| stop.targets.clear(), NoTarget),
        (|_, _, stop| stop.targets = vec![Aim::Object(7)], NoTarget),
    ];
    for (fault, expected) in faults {
        let (mut game, mut settings) = (Game::on(open_grid(8, 8)), AgentSettings::default());
        let (mut position, mut stop) = (Vec2::ONE, Stop::point(vec2(6.0, 6.0)));
        fault(&mut position, &mut settings, &mut stop);
        game.send(position, settings, stop);
        let mut events = vec![];
        for _ in 0..10 {
            game.tick(Budget::UNLIMITED);
            events.extend_from_slice(game.sim.events());
        }
        assert!(
            matches!(events[..], [(_, AgentEvent::Failed { reason, .. })] if reason == expected),
            "{events:?} for {expected:?}"
        );
    }
}

struct Vandal {
    rng: StdRng,
    /// Routes of this map, and of others.
    routes: Vec<Arc<Route>>,
    /// Those whose last order is looped, or too slow to wait for.
    endless: HashSet<AgentId>,
}

impl Vandal {
    fn or_nonsense(&mut self, usual: f32) -> f32 {
        if self.rng.random_bool(0.12) { *NONSENSE.choose(&mut self.rng).unwrap() } else { usual }
    }

    fn point(&mut self) -> Vec2 {
        let usual = [(); 2].map(|()| self.rng.random_range(0.0..12.0));
        usual.map(|it| self.or_nonsense(it)).into()
    }

    fn settings(&mut self) -> AgentSettings {
        let [is_paused, holds_ground, is_moved_by_game, is_disabled, is_crossing, names_map] =
            [(); 6].map(|()| self.rng.random_bool(0.08));
        AgentSettings {
            speed: self.or_nonsense(4.0),
            radius: self.or_nonsense(0.3),
            reach: self.or_nonsense(0.0),
            weight: self.or_nonsense(1.0),
            acceleration: self.or_nonsense(f32::INFINITY),
            turn_rate: self.or_nonsense(f32::INFINITY),
            map: names_map.then_some(u64::MAX),
            is_paused,
            holds_ground,
            is_moved_by_game,
            is_disabled,
            is_crossing,
            ..AgentSettings::default()
        }
    }

    fn stop(&mut self) -> Stop {
        let mut stop = Stop { range: self.or_nonsense(0.0), ..Stop::point(self.point()) };
        let route = self.routes.choose(&mut self.rng).unwrap().clone();
        match self.rng.random_range(0..10) {
            0 => stop = Stop::along(route, &Layout::IDENTITY),
            1 => stop.route = Some(route),
            2 => stop.targets.push(Aim::Object(u64::MAX)),
            3 => stop.zone_keys.push(u64::MAX),
            4 => stop.waypoints = WaypointMode::TileByTile,
            5 => stop.or_nearest = true,
            _ => {}
        }
        Stop { priority: self.rng.random(), keeps_trying: self.rng.random_bool(0.2), ..stop }
    }

    fn order(&mut self, id: AgentId) -> Order {
        let mut order = Order::from(self.stop());
        if self.rng.random() {
            order = order.then(&self.stop().into());
        }
        order.is_looped = self.rng.random_bool(0.2);
        order.speed_limit = Some(self.or_nonsense(3.0)).filter(|_| self.rng.random());
        match order.is_looped || order.speed_limit.is_some_and(|limit| limit < 1.0) {
            true => self.endless.insert(id),
            false => self.endless.remove(&id),
        };
        order
    }

    fn act(&mut self, game: &mut Game, ids: &mut Vec<AgentId>) {
        let (id, key) = (*ids.choose(&mut self.rng).unwrap(), self.rng.random_range(0..4));
        match self.rng.random_range(0..40) {
            0 => ids.push(game.sim.add(self.point(), self.settings())),
            1 if key == 0 => game.sim.remove(id),
            2..8 => game.sim.set_order(id, (key > 0).then(|| self.order(id))),
            8..10 => game.sim.set_settings(id, self.settings()),
            10..12 => game.sim.set_position(id, self.point()),
            12 => game.sim.set_heading(id, self.point()),
            13 => {
                let request = RouteRequest::new(self.point(), self.point());
                _ = game.sim.request_route(key, key / 3, request, self.rng.random());
            }
            14 => _ = game.sim.cancel_route(key),
            15 => game.sim.set_real_time([Duration::ZERO, Duration::MAX][key as usize % 2]),
            16 => game.sim.take_inputs(&mut game.maps),
            17 => {
                let budgets = [
                    Budget::time(Duration::MAX),
                    Budget::time(Duration::from_nanos(1)),
                    Budget::work(0),
                    Budget::UNLIMITED.with_requests(0),
                ];
                let reading = *[Duration::ZERO, Duration::MAX].choose(&mut self.rng).unwrap();
                game.sim.plan(&mut game.maps, budgets[key as usize], &|| reading);
            }
            18 => {
                let terrain = [Terrain::WALL, Terrain::OPEN][key as usize % 2];
                _ = game.grid().set(self.point().as_ivec2(), terrain);
            }
            19 if self.rng.random_bool(0.2) => {
                let grid = game.maps.grid.take();
                (0..key).for_each(|_| _ = game.tick(Budget::work(50)));
                game.maps.grid = if self.rng.random() { grid.as_ref().cloned() } else { grid };
            }
            _ => {
                let work = [0, 50, 5000, u64::MAX][key as usize];
                game.sim.tick(&mut game.maps, self.or_nonsense(0.05), work);
            }
        }
        read(&game.sim, id);
        _ = (game.sim.longest_wait(), game.sim.route_waited(key), game.sim.searches().count());
    }
}

#[test]
fn no_nonsense_panics_hangs_or_does_lasting_harm() {
    use Status::{AwaitingMap, AwaitingRoute, Rerouting, Walking};
    let hexes = |side| Grid::new(side, side, Topology::HEX).unwrap();
    let routes = [open_grid(12, 12), open_grid(90, 90), hexes(12), serpentine(21)].map(|grid| {
        let request =
            RouteRequest::new(vec2(2.5, 2.5), grid.topology().centre(grid.size().as_ivec2() - 3))
                .or_nearest();
        Arc::new(Pathfinder::default().find(&grid, request).unwrap())
    });
    for seed in 0..300 {
        let mut vandal = Vandal {
            rng: StdRng::seed_from_u64(seed),
            routes: routes.to_vec(),
            endless: HashSet::new(),
        };
        let mut game = Game::on(if seed % 4 == 0 { hexes(12) } else { open_grid(12, 12) });
        let mut ids =
            Vec::from_iter((0..6).map(|_| game.sim.add(vec2(2.5, 2.5), vandal.settings())));
        for _ in 0..600 {
            vandal.act(&mut game, &mut ids);
            let RequestTotals { submitted, routed, failed, cancelled, .. } = game.sim.totals();
            assert_eq!(submitted, routed + failed + cancelled + game.sim.queue_depth() as u64);
            for (it, has_jumped) in ids.iter().filter_map(|&id| game.sim.last_move(id)) {
                // A crossing that the game made up ends wherever the game put the agent.
                assert!(it.position.is_finite() || has_jumped, "seed {seed}: {it:?}");
                assert!(it.velocity.is_finite() && it.heading.is_finite(), "seed {seed}: {it:?}");
            }
        }

        // With sense restored, every order that can end does, or is said to be stuck.
        ids.retain(|&id| game.sim.status(id).is_some());
        ids.iter().for_each(|&id| game.sim.set_settings(id, AgentSettings::default()));
        let mut busy = ids.clone();
        for _ in 0..800 {
            game.sim.tick(&mut game.maps, 0.05, 5000);
            busy.retain(|id| {
                let status = game.sim.status(*id).unwrap();
                !vandal.endless.contains(id)
                    && matches!(status, Walking | Rerouting | AwaitingRoute | AwaitingMap)
            });
        }
        let left = Vec::from_iter(busy.iter().map(|&id| game.sim.status(id)));
        assert!(left.is_empty(), "seed {seed}: {left:?}");

        // And everyone carries out a new one.
        (0..144).for_each(|i| game.grid().set(ivec2(i % 12, i / 12), Terrain::OPEN).unwrap());
        for (number, &id) in (0..).zip(&ids) {
            let start = game.grid().topology().centre(ivec2(1 + number % 7, 1 + number / 7));
            game.sim.set_settings(id, AgentSettings::default());
            game.sim.set_position(id, start);
            game.sim.set_order(id, Some(Order::point(start + vec2(1.7, 3.0))));
        }
        (0..200).for_each(|_| game.sim.tick(&mut game.maps, 0.05, 5000));
        for id in ids {
            assert_eq!(game.sim.status(id), Some(Status::Arrived), "seed {seed}");
        }
    }
}
