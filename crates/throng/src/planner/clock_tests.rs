//! A time budget, on a clock that is rounded as a browser's is.
//!
//! The clock must move with the work that is done, which only the planner's host can see.

use std::time::Duration;

use glam::Vec2;

use super::budget::Budget;
use super::host::{Answer, Host};
use super::scheduler::Planner;
use crate::nav::Grid;
use crate::work::Work;

/// Endless upkeep, on a machine whose time passes only as work is done. Times are in nanoseconds.
struct Machine {
    now: u64,
    began: u64,
    per_unit: u64,
    rounding: u64,
}

impl Host<u32, ()> for Machine {
    fn grid(&self, (): ()) -> Option<&Grid> {
        None
    }

    fn grid_mut(&mut self, (): ()) -> Option<&mut Grid> {
        None
    }

    fn deliver(&mut self, _: Answer<u32, ()>, _: &mut Work) {}

    fn upkeep(&mut self, _: bool, work: &mut Work) {
        while !work.is_spent() {
            work.charge(1);
            self.now += self.per_unit;
        }
    }

    fn elapsed(&self) -> Duration {
        Duration::from_nanos(
            (self.now / self.rounding - self.began / self.rounding) * self.rounding,
        )
    }

    fn position(&self, _: u32) -> Option<Vec2> {
        None
    }

    fn in_parallel(&self, _: usize, work: &(dyn Fn() + Sync)) {
        work();
    }
}

#[test]
fn planning_stays_within_its_budget_and_one_rounding_and_still_uses_the_budget() {
    for rounding in [1, 100_000, 1_000_000] {
        for limit in [250_000, 1_000_000, 4_000_000] {
            for per_unit in [100, 400, 1500, 3000] {
                // Frames begin at every phase of the clock's step.
                let times = (0..100).map(|frame| {
                    let began = frame * 10_100;
                    let mut machine = Machine { now: began, began, per_unit, rounding };
                    Planner::default().run(&mut machine, Budget::time(Duration::from_nanos(limit)));
                    machine.now - began
                });
                let (longest, mean) = (times.clone().max().unwrap(), times.sum::<u64>() / 100);
                let case = format!("{limit} by {rounding} at {per_unit}: {longest}, {mean}");
                assert!(longest <= limit + rounding, "{case}");
                // A budget of only a few of the shortest rounds cannot be filled.
                assert!(mean > limit / 2 || limit < 500 * per_unit, "{case}");
            }
        }
    }
}
