//! A simulation with several maps, of which some are switched off, and one object to chase.

use throng::glam::{IVec2, Vec2};
use throng::*;

#[derive(Default)]
pub struct Levels {
    pub grids: Vec<Grid>,
    pub switched_off: Vec<u64>,
    /// There is no default map meanwhile.
    pub is_loading: bool,
    pub prey: Vec2,
}

impl Objects for Levels {
    fn object(&self, _: u64) -> Option<Object> {
        Some(Object { position: self.prey, ..Object::default() })
    }
}

impl Environment for Levels {
    fn maps(&self) -> Vec<u64> {
        (0..self.grids.len() as u64).collect()
    }

    /// The first that is on, or else the very first.
    fn default_map(&self) -> Result<u64, PathError> {
        let on = self.maps().into_iter().find(|key| !self.switched_off.contains(key));
        Some(on.unwrap_or(0)).filter(|_| !self.is_loading).ok_or(PathError::NoMap)
    }

    fn map(&self, key: u64) -> Result<PlacedGrid<'_>, PathError> {
        let grid = self.grids.get(key as usize).filter(|_| !self.switched_off.contains(&key));
        grid.ok_or(PathError::NoMap)?.map(0)
    }

    fn grid_mut(&mut self, key: u64) -> Option<&mut Grid> {
        self.grids.get_mut(key as usize)
    }
}

pub struct World {
    pub sim: Simulation,
    pub maps: Levels,
}

impl World {
    pub fn on(grid: Grid) -> Self {
        Self { sim: Simulation::default(), maps: Levels { grids: vec![grid], ..Levels::default() } }
    }

    pub fn grid(&mut self) -> &mut Grid {
        &mut self.maps.grids[0]
    }

    pub fn build(&mut self, walls: impl IntoIterator<Item = IVec2>) {
        walls.into_iter().for_each(|tile| self.grid().set(tile, Terrain::WALL).unwrap());
    }

    pub fn send(&mut self, from: Vec2, order: impl Into<Order>) -> AgentId {
        let agent = self.sim.add(from, AgentSettings::default());
        self.sim.set_order(agent, Some(order.into()));
        agent
    }

    pub fn position(&self, agent: AgentId) -> Vec2 {
        self.sim.position(agent).unwrap()
    }

    /// Runs at 60 Hz, and calls `play` with the time before each tick. Returns what happened.
    pub fn run(&mut self, seconds: f32, mut play: impl FnMut(&mut Self, f32)) -> Vec<AgentEvent> {
        let mut events = Vec::new();
        for tick in 0..(60.0 * seconds) as u32 {
            play(self, tick as f32 / 60.0);
            self.sim.tick(&mut self.maps, 1.0 / 60.0, 10_000);
            events.extend(self.sim.events().iter().map(|(_, event)| event.clone()));
        }
        events
    }
}
