//! `throng-bench paths`: one line for each query.

use std::io::Write;
use std::num::NonZeroU64;
use std::task::Poll;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};
use throng::{Grid, Method, PathError, Request, RouteFinder, Topology, Work};

use crate::baseline::Baseline;
use crate::files::Query;
use crate::scenario::{Scenario, Source};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// Which search answers
    #[arg(long, value_enum, default_value_t = Search::Auto)]
    search: Search,
    /// Pauses each request after this many work units
    #[arg(long, value_name = "WORK")]
    slice: Option<NonZeroU64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Search {
    /// What a game gets by default
    Auto,
    /// Plain A*
    Astar,
    /// The wall-hugging search
    WallHug,
    /// The `pathfinding` crate, as a baseline
    Pathfinding,
}

pub fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    let scenario = options.source.load()?;
    let method = match options.search {
        Search::Auto => Method::AUTO,
        Search::Astar => Method::A_STAR,
        Search::WallHug => Method::WALL_HUG,
        Search::Pathfinding => return run_baseline(&scenario, out),
    };
    let mut grid = Grid::new(scenario.size.x, scenario.size.y, Topology::default())?;
    for (tile, terrain) in scenario.tiles() {
        grid.set(tile, terrain)?;
    }
    grid.upkeep(&mut Work::unlimited());

    let slice = options.slice.map_or(Work::unlimited(), |units| Work::units(units.get()));
    let mut finder = RouteFinder::default();
    for &Query { start, goal } in &scenario.queries {
        let request = Request::between_tiles(start, goal)
            .with_radius(options.source.radius)
            .with_method(method);
        writeln!(out, "{}", answer(&grid, &mut finder, request, &slice))?;
    }
    Ok(())
}

fn answer(grid: &Grid, finder: &mut RouteFinder, request: Request, slice: &Work) -> Value {
    let began = Instant::now();
    finder.start(request);
    while !finder.resume_search(grid, &mut slice.clone()) {}
    let searched = Instant::now();
    let outcome = loop {
        if let Poll::Ready(outcome) = finder.resume(grid, &mut slice.clone()) {
            break outcome;
        }
    };
    let smoothing = searched.elapsed();

    let mut line = match outcome {
        Ok(route) => json!({
            "outcome": "found",
            "cost": route.cost(),
            "tiles": route.tiles().map(|tile| tile.to_array()).collect::<Vec<_>>(),
            "waypoints": route.waypoints().iter().map(|point| point.to_array()).collect::<Vec<_>>(),
        }),
        Err(PathError::Unreachable) => json!({ "outcome": "unreachable" }),
        Err(_) => json!({ "outcome": "blocked" }),
    };
    line["expanded"] = finder.expanded().into();
    line["search_us"] = micros(searched - began).into();
    line["smooth_us"] = micros(smoothing).into();
    line
}

fn run_baseline(scenario: &Scenario, out: &mut impl Write) -> Result<()> {
    let baseline = Baseline::new(scenario);
    for &query in &scenario.queries {
        let began = Instant::now();
        let cost = (baseline.is_open(query.start) && baseline.is_open(query.goal))
            .then(|| baseline.search(query));
        let searching = began.elapsed();
        let mut line = match cost {
            Some(Some(cost)) => json!({ "outcome": "found", "cost": cost }),
            Some(None) => json!({ "outcome": "unreachable" }),
            None => json!({ "outcome": "blocked" }),
        };
        line["search_us"] = micros(searching).into();
        writeln!(out, "{line}")?;
    }
    Ok(())
}

pub fn micros(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1000.0
}
