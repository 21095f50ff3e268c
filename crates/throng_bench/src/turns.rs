//! `throng-bench turns`: agents that hold a tile each and all step at once, one line for each turn.

use std::io::Write;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use throng::{AgentSettings, Grid, Order, Simulation, Status, TileHolding, Work};

use crate::baseline::Steps;
use crate::scenario::Source;
use crate::solver::topology_of;
use crate::time::micros;

/// The game is taken to show each turn for one frame.
const FRAME: f32 = 1.0 / 60.0;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// The steps from a tile. With 6, the file's coordinates are the axial indices of hexes
    #[arg(long, value_enum, default_value_t = Steps::Eight)]
    steps: Steps,
    /// How many agents share the queries, in rotation. Each starts where its first query does
    #[arg(long)]
    agents: usize,
    /// How many turns to print
    #[arg(long, default_value_t = 500)]
    turns: u32,
}

pub fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    let (scenario, count) = (options.source.load()?, options.agents);
    let queries = &scenario.queries;
    ensure!(
        (1..=queries.len()).contains(&count),
        "{count} agents: there must be from 1 to {}, with a query for each",
        queries.len()
    );
    let mut grid = Grid::new(scenario.size.x, scenario.size.y, topology_of(options.steps))?;
    scenario.tiles().try_for_each(|(tile, terrain)| grid.set(tile, terrain))?;
    grid.upkeep(&mut Work::unlimited());

    let mut game = Simulation::default();
    let settings = AgentSettings {
        radius: options.source.radius,
        holds_tile: Some(TileHolding { by_turns: true, ..Default::default() }),
        is_moved_by_game: true,
        ..Default::default()
    };
    let mut agents = Vec::from_iter((0..count).map(|number| {
        let goals = queries[number..].iter().step_by(count).map(|it| it.goal).cycle().peekable();
        (game.add(grid.centre(queries[number].start), settings.clone()), goals, true)
    }));
    for _ in 0..options.turns {
        let began = Instant::now();
        for (id, goals, has_new_goal) in &mut agents {
            // One that arrived where it stood may have made way since.
            if *has_new_goal || game.status(*id) == Some(Status::Arrived) {
                game.set_order(*id, goals.peek().map(|&goal| Order::point(grid.centre(goal))));
            }
        }
        game.take_turn(&mut grid);
        game.step(&grid, FRAME);
        let turn_time = began.elapsed();

        let mut tiles = Vec::new();
        for (id, goals, has_new_goal) in &mut agents {
            let tile =
                game.held_tile(*id).context("an agent has found no free tile near its start")?;
            *has_new_goal = goals.next_if_eq(&tile).is_some();
            tiles.push(tile.to_array());
        }
        writeln!(out, "{}", json!({ "tiles": tiles, "turn_us": micros(turn_time) }))?;
    }
    Ok(())
}
