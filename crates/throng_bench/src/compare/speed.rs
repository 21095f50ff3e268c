//! How long searches take, and how good their routes are, beside the peers.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use throng::{RouteRequest, Work};

use super::maps::Map;
use super::table::{Table, figure, geometric_mean};
use crate::solver::{Answer, Choice, Search, Solver};
use crate::time::{micros, millis};

const HEADS: &[&str] = &[
    "Map",
    "`pathfinding`, µs",
    "Throng, µs",
    "Worst, µs",
    "Times as fast",
    "With no tables",
    "Plain A*",
    "Smoothing, µs",
    "Smoothed length",
    "Building tables, ms",
];

/// One solver's answers on one map, and how long its derived data took.
pub struct Run {
    pub answers: Vec<Answer>,
    upkeep: Duration,
}

impl Run {
    fn of(map: &Map, search: Search, has_tables: bool) -> Result<Self> {
        Self::with(map, &Choice::of(search, has_tables))
    }

    pub fn with(map: &Map, choice: &Choice) -> Result<Self> {
        let mut solver = Solver::for_map(&map.scenario, choice, RouteRequest::DEFAULT_RADIUS)?;
        let began = Instant::now();
        solver.upkeep(Work::unlimited());
        let upkeep = began.elapsed();
        Ok(Self {
            answers: map.scenario.queries.iter().map(|&query| solver.answer(query)).collect(),
            upkeep,
        })
    }

    /// The mean over the queries that have a route of some length.
    fn mean(&self, of: impl Fn(&Answer) -> f64) -> f64 {
        let found = self.answers.iter().filter(|answer| answer.cost.is_ok_and(|cost| cost > 0.0));
        found.clone().map(of).sum::<f64>() / found.count() as f64
    }

    pub fn search_micros(&self) -> f64 {
        self.mean(|answer| micros(answer.searching))
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.answers.iter().zip(&other.answers).all(|(a, b)| match (a.cost, b.cost) {
            (Ok(a), Ok(b)) => (a - b).abs() < 1e-6,
            (a, b) => a.is_err() && b.is_err(),
        })
    }
}

/// The length of the smoothed line, over that of the line through the tiles' centres.
fn tautness(answer: &Answer) -> f64 {
    answer.route.as_ref().map_or(1.0, |route| {
        let smoothed: f32 = route.waypoints().windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let steps = route.tiles().zip(route.tiles().skip(1));
        f64::from(smoothed) / steps.map(|(a, b)| (b - a).as_dvec2().length()).sum::<f64>()
    })
}

pub fn measure(maps: &[Map], bar: &ProgressBar) -> Result<Vec<Table>> {
    let (mut rows, mut ratios) = (Vec::new(), Vec::new());
    #[cfg(feature = "northstar")]
    let mut northstar = super::northstar::Results::default();
    for map in maps {
        bar.set_message(map.name.clone());
        let ours = Run::of(map, Search::Auto, true)?;
        let peer = Run::of(map, Search::Pathfinding, false)?;
        let runs = [ours, Run::of(map, Search::Auto, false)?, Run::of(map, Search::Astar, false)?];
        ensure!(
            runs.iter().all(|run| run.agrees_with(&peer)),
            "{}: a route is not the best",
            map.name
        );

        let (ours, faster) =
            (&runs[0], runs.each_ref().map(|run| peer.search_micros() / run.search_micros()));
        let worst = ours.answers.iter().map(|answer| answer.searching).max().unwrap_or_default();
        let smoothing = ours.mean(|answer| answer.smoothing.map_or(0.0, |(time, _)| micros(time)));
        let numbers = [
            peer.search_micros(),
            ours.search_micros(),
            micros(worst),
            faster[0],
            faster[1],
            faster[2],
            smoothing,
        ];
        let rest = [format!("{:.3}", ours.mean(tautness)), figure(millis(ours.upkeep))];
        rows.push([map.name.clone()].into_iter().chain(numbers.map(figure)).chain(rest).collect());
        ratios.push(numbers);
        #[cfg(feature = "northstar")]
        northstar.add(map, &peer.answers, ours.search_micros());
        bar.inc(1);
    }
    let means = (0..7).map(|column| {
        format!("**{}**", figure(geometric_mean(ratios.iter().map(|row| row[column]))))
    });
    rows.push(
        ["**Geometric mean**".to_owned()]
            .into_iter()
            .chain(means)
            .chain([String::new(), String::new()])
            .collect(),
    );
    Ok(vec![
        Table { title: "Searches", heads: HEADS, rows },
        #[cfg(feature = "northstar")]
        northstar.table(),
    ])
}
