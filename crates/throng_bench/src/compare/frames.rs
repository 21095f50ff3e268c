//! Whether planning keeps to its budget on the largest map, while that map's tables are built.

use std::time::{Duration, Instant};

use anyhow::Result;
use throng::glam::vec2;
use throng::{Budget, Grid, RouteRequest, Simulation};

use super::maps::{Canvas, generate, grid_of};
use super::table::Table;
use crate::time::millis;

const HEADS: &[&str] = &[
    "Table limit",
    "Frames to build",
    "First route, on frame",
    "Worst frame, ms",
    "Frames over 1.1 ms",
    "The same two for a loop that only waits",
];

const MOST_WAITS: usize = 20_000;

/// One map, and the simulation that plans on it.
pub struct Game {
    pub simulation: Simulation,
    pub grid: Grid,
}

impl Game {
    pub fn on(grid: Grid) -> Self {
        Self { simulation: Simulation::default(), grid }
    }

    /// Plans for one frame under the default budget, and returns how long that took.
    pub fn run_frame(&mut self) -> Duration {
        let began = Instant::now();
        self.simulation.plan(&mut self.grid, Budget::default(), &|| began.elapsed());
        began.elapsed()
    }
}

/// Spins for a frame's budget. Whatever this overruns by is the machine's doing.
fn wait() -> Duration {
    let began = Instant::now();
    while began.elapsed() < Duration::from_micros(970) {}
    began.elapsed()
}

pub fn measure() -> Result<Table> {
    let scenario = generate(Grid::MAX_SIDE, Canvas::town, 0)?;
    let mut rows = Vec::new();
    for (name, limit) in
        [("256 MB: the jump table", Grid::DEFAULT_TABLE_LIMIT), ("None: landmarks too", usize::MAX)]
    {
        let mut game = Game::on(grid_of(&scenario, limit)?);
        let request =
            RouteRequest::new(vec2(2000.0, 2000.0), vec2(2300.0, 2200.0)).for_agent().or_nearest();
        game.simulation.request_route(0, 0, request, 0)?;
        let (mut times, mut first_route) = (Vec::new(), None);
        while game.grid.needs_upkeep() {
            times.push(game.run_frame());
            first_route =
                first_route.or((game.simulation.totals().routed > 0).then_some(times.len()));
        }
        let waits = (0..times.len().min(MOST_WAITS)).map(|_| wait()).collect();
        let [ours, idle] = [times, waits].map(|times: Vec<_>| {
            let worst = times.iter().copied().max().unwrap_or_default();
            (millis(worst), times.iter().filter(|&&time| millis(time) > 1.1).count(), times.len())
        });
        rows.push(vec![
            name.to_owned(),
            ours.2.to_string(),
            first_route.map_or("none".to_owned(), |frame| frame.to_string()),
            format!("{:.2}", ours.0),
            ours.1.to_string(),
            format!("{:.2} ms, {} of {}", idle.0, idle.1, idle.2),
        ]);
    }
    Ok(Table { title: "A 1 ms budget on a 4096 × 4096 town", heads: HEADS, rows })
}
