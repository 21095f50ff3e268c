//! `throng-bench paths`: one line for each query.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;

use crate::scenario::Source;
use crate::solver::{Choice, Solver};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    let scenario = options.source.load()?;
    let mut solver = Solver::new(scenario.size, &options.choice, options.source.radius)?;
    scenario.tiles().try_for_each(|(tile, terrain)| solver.set(tile, terrain))?;
    solver.finish_upkeep();

    Ok(scenario.queries.iter().try_for_each(|&query| writeln!(out, "{}", solver.answer(query)))?)
}

pub fn micros(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1000.0
}
