//! `throng-bench paths`: one line for each query.

use std::io::Write;

use anyhow::Result;
use throng::Work;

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
    let mut solver = Solver::for_map(&scenario, &options.choice, options.source.radius)?;
    solver.upkeep(Work::unlimited());

    Ok(scenario
        .queries
        .iter()
        .try_for_each(|&query| writeln!(out, "{}", solver.answer(query).to_json()))?)
}
