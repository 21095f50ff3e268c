//! The flags of `compare`, and which tables they ask for.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::table::Table;
use super::{
    avoidance, colony, crowds, edits, flow, footprints, frames, maps, memory, quick, speed,
    streaming, tilemaps,
};

#[derive(clap::Args)]
pub struct Options {
    /// A folder of Moving AI .scen files and their maps. Without one, maps are generated
    folder: Option<PathBuf>,
    /// How many evenly spaced queries to run on each map
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    queries: u32,
    /// Prints only the tables of searches
    #[arg(long)]
    searches_only: bool,
    /// Prints only the tables of avoidance and of whole frames
    #[arg(long, conflicts_with_all = ["searches_only", "folder"])]
    crowds_only: bool,
    /// Prints only the tables of watching and streaming tilemaps
    #[arg(long, conflicts_with_all = ["searches_only", "crowds_only", "folder"])]
    tilemaps_only: bool,
    /// Prints only the table of trips through doors and corridors
    #[arg(long, conflicts_with_all = ["searches_only", "crowds_only", "tilemaps_only", "folder"])]
    flow_only: bool,
    /// Prints only the tables of floors and of scoring jobs
    #[arg(long, exclusive = true)]
    colony_only: bool,
}

pub fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    if options.flow_only {
        return Ok(writeln!(out, "{}", flow::measure()?)?);
    }
    if options.colony_only {
        return Ok(writeln!(out, "{}\n{}", colony::measure_tower()?, colony::measure_scoring()?)?);
    }
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}")?;
    let bar = ProgressBar::no_length().with_style(style).with_message("memory");
    let &Options { searches_only, crowds_only, tilemaps_only, .. } = options;
    let mut tables =
        if crowds_only || tilemaps_only { Vec::new() } else { measure_planning(options, &bar)? };
    if !searches_only && !tilemaps_only {
        bar.set_message("crowds");
        tables.push(avoidance::measure()?);
        tables.extend(crowds::measure()?);
        tables.push(footprints::measure()?);
    }
    if !searches_only && !crowds_only {
        bar.set_message("tilemaps");
        tables.extend([tilemaps::measure()?, streaming::measure()?]);
    }
    if !searches_only && !crowds_only && !tilemaps_only {
        bar.set_message("flow");
        tables.extend([flow::measure()?, colony::measure_tower()?, colony::measure_scoring()?]);
    }
    bar.finish_and_clear();
    Ok(tables.iter().try_for_each(|table| writeln!(out, "{table}"))?)
}

fn measure_planning(options: &Options, bar: &ProgressBar) -> Result<Vec<Table>> {
    // First of all, while nothing has been freed that it could use again unseen.
    let memory = (!options.searches_only).then(memory::measure).transpose()?;
    let maps = match &options.folder {
        Some(folder) => maps::read_folder(folder, options.queries as usize)?,
        None => maps::generate_all(options.queries as usize)?,
    };
    bar.set_length(maps.len() as u64 + 1);
    let mut tables = speed::measure(&maps, bar)?;
    bar.set_message("mixed ground");
    tables.push(quick::measure(options.queries as usize)?);
    if let Some(memory) = memory {
        bar.set_message("edits and frame times");
        tables.extend([edits::measure(&maps)?, memory, frames::measure()?]);
    }
    Ok(tables)
}
