//! A planner with one map, and threads to lend it.

use std::cell::Cell;
use std::time::Duration;

use throng::internal::*;
use throng::*;

use crate::maps::*;

/// Deals jobs out to so many new threads, or with none does them itself, backwards.
#[derive(Clone, Copy, Default)]
pub struct Spawning(pub usize);

impl Threads for Spawning {
    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync) {
        if self.0 == 0 {
            return items.iter_mut().rev().for_each(job);
        }
        let (each, job) = (items.len().div_ceil(self.0).max(1), &job);
        std::thread::scope(|scope| {
            for part in items.chunks_mut(each) {
                scope.spawn(move || part.iter_mut().for_each(job));
            }
        });
    }
}

#[derive(Default)]
pub struct TestHost {
    pub grid: Option<Grid>,
    pub answers: Vec<Answer<u32, ()>>,
    pub upkeep_spent: u64,
    /// A clock that moves ten microseconds each time it is read.
    pub clock: Cell<Duration>,
    pub threads: Spawning,
}

impl Host<u32, ()> for TestHost {
    fn grid(&self, (): ()) -> Option<&Grid> {
        self.grid.as_ref()
    }

    fn grid_mut(&mut self, (): ()) -> Option<&mut Grid> {
        self.grid.as_mut()
    }

    fn deliver(&mut self, answer: Answer<u32, ()>, _: &mut Work) {
        self.answers.push(answer);
    }

    fn upkeep(&mut self, _: bool, work: &mut Work) {
        self.grid.iter_mut().for_each(|grid| grid.simulation_upkeep(work));
        self.upkeep_spent += work.spent();
    }

    fn elapsed(&self) -> Duration {
        self.clock.replace(self.clock.get() + Duration::from_micros(10))
    }

    fn threads(&self) -> impl Threads {
        self.threads
    }
}

pub struct Game {
    pub planner: Planner<u32, ()>,
    pub maps: TestHost,
}

impl Game {
    pub fn on(grid: Grid) -> Self {
        Self {
            planner: Planner::default(),
            maps: TestHost { grid: Some(grid), ..TestHost::default() },
        }
    }

    pub fn new() -> Self {
        Self::on(serpentine(101))
    }

    pub fn ask(&mut self, keys: impl IntoIterator<Item = u32>, request: RouteRequest) {
        keys.into_iter().for_each(|key| self.planner.submit(key, (), request.clone()).unwrap());
    }

    pub fn tick(&mut self, budget: Budget) -> u64 {
        self.maps.clock.take();
        self.planner.run(&mut self.maps, budget)
    }

    /// Returns the keys in the order that they were answered.
    pub fn drain(&mut self, budget: Budget) -> Vec<u32> {
        for _ in 0..1_000_000 {
            if self.planner.depth() == 0 {
                return self.maps.answers.iter().map(|answer| answer.key).collect();
            }
            self.tick(budget);
        }
        panic!("the queue never drained");
    }

    pub fn has_answered(&self, key: u32) -> bool {
        self.maps.answers.iter().any(|answer| answer.key == key)
    }
}
