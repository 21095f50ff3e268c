//! Queues, replaces and cancels requests under edits and odd budgets, and walks the routes. Every
//! request must end exactly once.

#![no_main]

use std::sync::Arc;
use std::time::Duration;

use throng::internal::*;
use throng::*;
use throng_fuzz::Script;

struct Game {
    grid: Grid,
    answers: u64,
    watch: Watch<u32>,
    walks: Vec<(Follower, Arc<Route>, Watched<u32>)>,
}

impl Host<u32, ()> for Game {
    fn grid(&self, (): ()) -> Option<&Grid> {
        Some(&self.grid)
    }

    fn grid_mut(&mut self, (): ()) -> Option<&mut Grid> {
        Some(&mut self.grid)
    }

    fn deliver(&mut self, answer: Answer<u32, ()>, work: &mut Work) {
        self.answers += 1;
        let Ok(route) = answer.outcome.map(Arc::new) else { return };
        assert!(route.waypoints().iter().all(|point| point.is_finite()));
        if let Some(follower) = Follower::join(&self.grid, &route, answer.request.start(), work) {
            self.walks.truncate(7);
            self.walks.insert(0, (follower, route.clone(), self.watch.route(answer.key, route)));
        }
    }

    fn upkeep(&mut self, is_spare: bool, work: &mut Work) {
        self.watch.upkeep(&self.grid, is_spare, work, &mut Vec::new());
        self.grid.upkeep(work);
    }

    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut script, grid) = Script::begin(bytes);
    let mut game = Game { grid, answers: 0, watch: Watch::default(), walks: Vec::new() };
    let mut planner = Planner::default();
    while !script.is_over() {
        match script.below(16) {
            0..5 => script.edit(&mut game.grid),
            5..9 => submit(&mut script, &mut planner, game.grid.topology()),
            9 => _ = planner.cancel(script.below(64)),
            10 => walk(&mut script, &mut game),
            11 if script.below(8) == 0 => game.grid = game.grid.clone(),
            _ => {
                let budget = Budget::work(script.pick([1, 9, 80, 700, 5000, 0]));
                planner.run(&mut game, budget.with_requests(script.pick([u32::MAX, 1, 3, 0])));
            }
        }
        let totals = planner.totals();
        assert_eq!(totals.routed + totals.failed, game.answers);
        assert_eq!(totals.submitted, game.answers + totals.cancelled + planner.depth() as u64);
    }
    // Tables are slow to build, and nobody is left to use them.
    game.grid.set_table_limit(0);
    planner.run(&mut game, Budget::UNLIMITED);
    assert_eq!(planner.depth(), 0);
});

/// One request, or a crowd of them that may share a search.
fn submit(script: &mut Script, planner: &mut Planner<u32, ()>, topology: Topology) {
    let request = script.request(topology);
    let request = match script.below(8) {
        1 => request.in_spare_time(),
        2 => request.in_group(script.below(3).into()),
        3 => request.with_priority(script.below(256) as i8),
        4 => request.with_method(Method::WALL_HUG),
        _ => request,
    };
    let (first, spread) = (script.below(64), (script.point() - request.start()) / 40.0);
    for number in 0..script.pick([1, 1, 2, 12, 40]) {
        let start = request.start() + spread * number as f32;
        _ = planner.submit(first + number, (), request.clone().with_start(start));
    }
}

fn walk(script: &mut Script, Game { grid, walks, .. }: &mut Game) {
    walks.retain_mut(|(follower, route, _)| {
        let progress = match script.below(3) {
            0 => {
                let push = glam::vec2(script.number(1.0), script.number(1.0)) - 0.5;
                follower.deflect(&[], grid, route, follower.position() + push.clamp_length_max(1.0))
            }
            _ => follower.advance(grid, route, follower.position(), script.number(4.0)),
        };
        assert!(follower.position().is_finite());
        if let Progress::AtLink(_) = progress {
            follower.cross(route);
        }
        !matches!(progress, Progress::Finished | Progress::Stopped)
    });
}
