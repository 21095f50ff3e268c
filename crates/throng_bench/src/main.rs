//! Measures Throng on Moving AI maps. Each command but `compare` prints one JSON object a line.

mod baseline;
mod builder;
mod changing;
mod compare;
mod crowd;
mod files;
mod paths;
mod scenario;
mod solver;
mod time;
mod turns;

use std::io::{BufWriter, Write};

use clap::Parser;

#[derive(Parser)]
#[command(name = "throng-bench", about = "Measures Throng on Moving AI maps", version)]
enum Command {
    /// Answers each query of a scenario, and prints its route and timings
    Paths(paths::Options),
    /// Makes each edit and answers each query of a changing scenario, and prints its timings
    Changing(changing::Options),
    /// Prints tables of speed, memory and frame times, with peers measured in the same run
    Compare(compare::Options),
    /// Runs the Bevy plugin headless at 60 Hz with one agent a query, and prints each frame
    Crowd(crowd::Options),
    /// Has agents that hold a tile each step by turns from goal to goal, and prints each turn
    Turns(turns::Options),
}

fn main() -> std::process::ExitCode {
    let mut out = BufWriter::new(std::io::stdout().lock());
    let outcome = match Command::parse() {
        Command::Paths(options) => paths::run(&options, &mut out),
        Command::Changing(options) => changing::run(&options, &mut out),
        Command::Compare(options) => compare::run(&options, &mut out),
        Command::Crowd(options) => crowd::run(&options, &mut out),
        Command::Turns(options) => turns::run(&options, &mut out),
    };
    match outcome.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            std::process::ExitCode::FAILURE
        }
    }
}
