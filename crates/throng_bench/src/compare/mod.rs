//! `throng-bench compare`: the tables of `docs/performance.md`, in Markdown.

mod avoidance;
mod crowds;
mod edits;
mod frames;
mod maps;
mod memory;
#[cfg(feature = "northstar")]
mod northstar;
mod speed;
mod tilemaps;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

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
}

pub fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}")?;
    let bar = ProgressBar::no_length().with_style(style).with_message("memory");
    let mut tables =
        if options.crowds_only { Vec::new() } else { measure_planning(options, &bar)? };
    if !options.searches_only {
        bar.set_message("crowds");
        tables.push(avoidance::measure()?);
        tables.extend(crowds::measure()?);
        tables.push(tilemaps::measure()?);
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
    if let Some(memory) = memory {
        bar.set_message("edits and frame times");
        tables.extend([edits::measure(&maps)?, memory, frames::measure()?]);
    }
    Ok(tables)
}

/// A Markdown table.
struct Table {
    title: &'static str,
    heads: &'static [&'static str],
    rows: Vec<Vec<String>>,
}

impl std::fmt::Display for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(
            f,
            "### {}\n\n| {} |\n|{}",
            self.title,
            self.heads.join(" | "),
            "---|".repeat(self.heads.len())
        )?;
        self.rows.iter().try_for_each(|row| writeln!(f, "| {} |", row.join(" | ")))
    }
}

/// A number to about three figures.
fn figure(number: f64) -> String {
    format!("{number:.*}", if number < 10.0 { 1 } else { 0 })
}

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times.get(times.len() / 2).copied().unwrap_or_default()
}

fn geometric_mean(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = numbers.len() as f64;
    (numbers.map(f64::ln).sum::<f64>() / count).exp()
}
