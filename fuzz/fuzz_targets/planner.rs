//! Queues, replaces and cancels requests and orders under edits and odd budgets, and walks the
//! routes. Every request must end exactly once.

#![no_main]

use std::sync::Arc;
use std::time::Duration;

use throng::glam::{IVec2, Vec2, vec2};
use throng::*;
use throng_fuzz::Script;

const MOST_AGENTS: usize = 48;

struct Game {
    grid: Grid,
    sim: Simulation,
    agents: Vec<AgentId>,
    /// The keys that have asked, and have had no last answer.
    is_waiting: [bool; 128],
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut script, grid) = Script::begin(bytes);
    let mut game =
        Game { grid, sim: Simulation::default(), agents: Vec::new(), is_waiting: [false; 128] };
    while !script.is_over() {
        match script.below(20) {
            0..5 => script.edit(&mut game.grid),
            5..9 => game.submit(&mut script),
            9 => {
                let key = script.below(64);
                let was_waiting = std::mem::take(&mut game.is_waiting[key as usize]);
                assert_eq!(game.sim.cancel_route(key.into()), was_waiting);
            }
            10 | 16 => game.walk(&mut script),
            11 if script.below(8) == 0 => game.grid = game.grid.clone(),
            17 | 18 => game.meddle(&mut script),
            19 => {
                game.sim.take_turn(&mut game.grid);
                game.follow_answers();
            }
            _ => {
                let budget = Budget::work(script.pick([1, 9, 80, 700, 5000, 0]));
                game.plan(budget.with_requests(script.pick([u32::MAX, 1, 3, 0])));
            }
        }
        let RequestTotals { submitted, routed, failed, cancelled, .. } = game.sim.totals();
        assert_eq!(submitted, routed + failed + cancelled + game.sim.queue_depth() as u64);
        for &agent in &game.agents {
            let holder = game.sim.held_tile(agent).map(|tile| game.sim.holder_of(0, tile));
            assert!(holder.is_none_or(|it| it == Some(agent)));
        }
    }
    // Tables are slow to build, and nobody is left to use them.
    game.grid.set_table_limit(0);
    game.plan(Budget::UNLIMITED);
    assert!(!game.is_waiting.contains(&true));
    game.agents.iter().for_each(|&agent| game.sim.remove(agent));
    assert_eq!(game.sim.queue_depth(), 0);
});

fn stop(script: &mut Script) -> Stop {
    let targets = vec![Aim::Point(script.ground_point(), script.floor())];
    let places = Formation::Places([Vec2::ZERO, script.ground_point()].into());
    let stop = Stop { targets, is_optional: script.below(4) == 1, ..Stop::default() };
    match script.below(9) {
        0 => Stop { keeps_trying: true, ..stop },
        1 => Stop { group: Some(script.below(3).into()), ..stop },
        2 => Stop { purpose: Purpose::Flee, range: script.number(9.0), ..stop },
        3 => Stop { purpose: Purpose::Wander(1), range: script.number(9.0), ..Stop::default() },
        4 => Stop { units: Some(Units::passing_team(0).with_zones_of_control()), ..stop },
        5..8 => {
            let shapes = [Formation::Line, Formation::Column, places];
            let formation = shapes[script.below(3) as usize].clone();
            let march = March { formation, facing: script.pick([None, Some(Vec2::X)]) };
            Stop { purpose: Purpose::March(march.into()), group: Some(7), ..stop }
        }
        _ => stop,
    }
}

impl Game {
    fn plan(&mut self, budget: Budget) {
        self.sim.plan(&mut self.grid, budget, &|| Duration::ZERO);
        self.follow_answers();
    }

    /// Puts an agent on each of the last few routes.
    fn follow_answers(&mut self) {
        let mut routes = Vec::new();
        for RouteAnswer { key, outcome, is_superseded, .. } in self.sim.take_answers() {
            assert!(std::mem::replace(&mut self.is_waiting[key as usize], is_superseded));
            routes.extend(outcome);
        }
        assert!(routes.iter().flat_map(Route::waypoints).all(|point| point.is_finite()));
        for route in routes.into_iter().rev().take(8).map(Arc::new) {
            self.send(route.request(), Stop::along(route.clone(), &Layout::IDENTITY), None);
        }
    }

    fn send(&mut self, request: &RouteRequest, stop: Stop, holds_tile: Option<TileHolding>) {
        if self.agents.len() == MOST_AGENTS {
            self.sim.remove(self.agents.remove(0));
        }
        let (radius, profile) = (request.radius(), request.profile().clone());
        let settings = AgentSettings { radius, profile, holds_tile, ..AgentSettings::default() };
        let (floor, _) = self.grid.floor_of(self.grid.tile_at(request.start()));
        let start = request.start() - self.grid.tile_on(floor, IVec2::ZERO).as_vec2();
        let agent = self.sim.add(start, settings);
        self.sim.set_floor(agent, floor);
        self.sim.set_order(agent, Some(stop.into()));
        self.agents.push(agent);
    }

    /// One request or order, or a crowd of them that may share a search.
    fn submit(&mut self, script: &mut Script) {
        let request = script.request(self.grid.topology());
        let (request, priority, stop) = match script.below(8) {
            1 | 2 | 5 => (request, 0, Some(stop(script))),
            6 => (request.pricing_every_target(), 0, None),
            3 => (request, script.below(256) as i8, None),
            4 => (request.with_method(Method::WALL_HUG), 0, None),
            _ => (request, 0, None),
        };
        let (first, spread) = (script.below(64), (script.point() - request.start()) / 40.0);
        let by_turns = Some(TileHolding { by_turns: true, ..TileHolding::default() });
        let holding = script.pick([None, None, Some(TileHolding::default()), by_turns]);
        for number in 0..script.pick([1, 1, 2, 12, 40]) {
            let request = request.clone().with_start(request.start() + spread * number as f32);
            let key = first + number;
            match &stop {
                Some(stop) => self.send(&request, stop.clone(), holding),
                None => {
                    let outcome = self.sim.request_route(key.into(), 0, request, priority);
                    self.is_waiting[key as usize] |= outcome.is_ok();
                }
            }
        }
    }

    /// Pushes an agent, stops it, or gives it a list.
    fn meddle(&mut self, script: &mut Script) {
        let Some(&agent) = self.agents.iter().rev().nth(script.below(8) as usize) else { return };
        match script.below(7) {
            0 => self.sim.set_order(agent, None),
            2 => self.sim.set_floor(agent, script.floor()),
            3 => {
                let old = self.sim.settings(agent).unwrap().clone();
                let holds_tile = script.pick([None, Some(TileHolding::default())]);
                let acceleration = script.pick([f32::INFINITY, 6.0]);
                let (holds_ground, radius) = (script.below(3) == 1, script.radius());
                let settings =
                    AgentSettings { holds_tile, holds_ground, radius, acceleration, ..old };
                self.sim.set_settings(agent, settings);
            }
            4 => assert!(self.sim.time_left(agent, &self.grid).is_none_or(|it| it >= 0.0)),
            1 => {
                let [first, second] = [(); 2].map(|()| Order::from(stop(script)));
                self.sim.set_order(agent, Some(first.then(&second)));
            }
            _ => {
                let push = vec2(script.number(1.0), script.number(1.0)) - 0.5;
                let position = self.sim.position(agent).unwrap();
                self.sim.set_position(agent, position + push.clamp_length_max(1.0));
            }
        }
    }

    fn walk(&mut self, script: &mut Script) {
        self.sim.step(&self.grid, script.number(1.0));
        let mut moves = self.agents.iter().filter_map(|&agent| self.sim.last_move(agent));
        assert!(moves.all(|(it, _)| it.position.is_finite()));
    }
}
