//! `throng-bench changing`: edits and queries in turn, one line for each.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use throng::glam::{IVec2, ivec2};
use throng::{RouteRequest, Terrain, Work};

use crate::files::{self, Command, MapFile};
use crate::scenario::Legend;
use crate::solver::{Choice, Solver};
use crate::time::micros;

/// The upkeep between a patch and a query: about the share that it has of a 1 ms frame.
const UPKEEP: u64 = 2500;

#[derive(clap::Args)]
pub struct Options {
    /// A version 2 .scen file. The patch file that it names is beside it
    scenario: PathBuf,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    let script = files::read(&options.scenario, files::parse_script)?;
    let patches =
        files::read(&options.scenario.with_file_name(&script.patches), files::parse_patches)?;
    let mut solver = Solver::new(script.size, &options.choice, RouteRequest::DEFAULT_RADIUS)?;
    solver.upkeep(Work::unlimited());

    for (index, &(line, command)) in script.commands.iter().enumerate() {
        let answer = match command {
            Command::Query(query) => solver.answer(query).to_json(),
            Command::Patch { number, at } => {
                let tiles = stamp(&patches, number, at, script.size.as_ivec2())
                    .with_context(|| format!("{}: line {line}", options.scenario.display()))?;
                let began = Instant::now();
                tiles.into_iter().try_for_each(|(tile, terrain)| solver.set(tile, terrain))?;
                if matches!(script.commands.get(index + 1), Some((_, Command::Query(_)))) {
                    solver.upkeep(Work::units(UPKEEP));
                }
                json!({ "edit_us": micros(began.elapsed()) })
            }
        };
        writeln!(out, "{answer}")?;
    }
    Ok(())
}

fn stamp(
    patches: &[MapFile],
    number: usize,
    at: IVec2,
    size: IVec2,
) -> Result<Vec<(IVec2, Terrain)>> {
    let patch = patches.get(number).with_context(|| format!("there is no patch {number}"))?;
    let fits = at.cmpge(IVec2::ZERO) & at.cmple(size - patch.size.as_ivec2());
    ensure!(fits.all(), "patch {number} does not fit on the map at {at}");
    let (legend, width) = (Legend::new(&[]), patch.size.x as i32);
    let tiles = (0..).zip(&patch.letters);
    Ok(tiles
        .map(|(index, &letter)| (at + ivec2(index % width, index / width), legend.of(letter)))
        .collect())
}
