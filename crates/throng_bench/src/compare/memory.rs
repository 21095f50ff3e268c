//! How much memory one view of a map takes, by the growth of the process.

use anyhow::{Context, Result};
use throng::glam::vec2;
use throng::{Grid, Heuristic, Method, RouteRequest};

use super::frames::Game;
use super::maps::{Canvas, generate, grid_of};
use super::table::{Table, figure};

const SIDE: u32 = 1024;

pub fn resident() -> Result<f64> {
    Ok(memory_stats::memory_stats().context("this system does not report memory use")?.physical_mem
        as f64)
}

pub fn measure() -> Result<Table> {
    let scenario = generate(SIDE, Canvas::town, 0)?;
    let (before, mut rows) = (resident()?, Vec::new());
    let mut game = Game::on(grid_of(&scenario, 0)?);
    let mut record = |game: &mut Game, stage: &str| -> Result<()> {
        while game.grid.needs_upkeep() || game.simulation.queue_depth() > 0 {
            game.run_frame();
        }
        rows.push(vec![stage.to_owned(), figure((resident()? - before) / f64::from(SIDE * SIDE))]);
        Ok(())
    };
    record(&mut game, "The grid and its regions")?;

    // With no heuristic, a search from corner to corner reaches every tile. Short ones try the last slot.
    let far = SIDE as f32 - 1.0;
    for (key, goal) in (0..8).zip([vec2(far, far), vec2(40.0, 20.0)].into_iter().cycle()) {
        let flood =
            RouteRequest::new(vec2(0.0, 0.0), goal).with_method(Method::a_star(Heuristic::None));
        game.simulation.request_route(key, 0, flood.for_agent().or_nearest(), 0)?;
    }
    record(&mut game, "With searches in flight that flood the whole map")?;
    game.grid.set_table_limit(Grid::DEFAULT_TABLE_LIMIT);
    record(&mut game, "With tables as well")?;
    Ok(Table {
        title: "Memory for one view of a 1024 × 1024 town",
        heads: &["What", "Bytes a tile"],
        rows,
    })
}
