//! An agent whose ground is unloaded.

use throng::glam::{IVec2, vec2};
use throng::*;

use crate::maps::*;

struct Streamed {
    grid: Grid,
    is_loaded: bool,
}

impl Objects for Streamed {}

impl Environment for Streamed {
    fn maps(&self) -> Vec<u64> {
        self.grid.maps()
    }

    fn map(&self, key: u64) -> Result<PlacedGrid<'_>, PathError> {
        self.grid.map(key)
    }

    fn grid_mut(&mut self, key: u64) -> Option<&mut Grid> {
        self.grid.grid_mut(key)
    }

    fn has_ground(&self, _: u64, _: IVec2) -> bool {
        self.is_loaded
    }
}

#[test]
fn its_order_goes_on_when_the_ground_comes_back_to_the_same_grid() {
    let mut map = Streamed { grid: open_grid(12, 3), is_loaded: true };
    let mut sim = Simulation::default();
    let agent = sim.add(vec2(0.5, 1.5), AgentSettings::default());
    sim.set_order(agent, Some(Order::point(vec2(9.5, 1.5))));
    let mut status_after = |map: &mut Streamed, ticks| {
        (0..ticks).for_each(|_| sim.tick(map, 0.1, 1000));
        sim.status(agent).unwrap()
    };
    assert_eq!(status_after(&mut map, 5), Status::Walking);
    map = Streamed { grid: open_grid(12, 3), is_loaded: false };
    assert_eq!(status_after(&mut map, 20), Status::AwaitingMap);
    map.is_loaded = true;
    assert_eq!(status_after(&mut map, 30), Status::Arrived);
}
