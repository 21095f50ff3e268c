//! What it costs to edit a map, and to ask what an edit would cut off.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use throng::glam::UVec2;
use throng::{Footprint, Grid, Profile, RouteRequest, Terrain, Work};

use super::maps::{Map, grid_of};
use super::table::{Table, figure};
use crate::time::micros;

const HEADS: &[&str] =
    &["Map", "Edit, µs", "Mending after it, µs", "`would_cut`, µs", "Worst `would_cut`, µs"];

fn timed<T>(times: &mut Vec<f64>, job: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let outcome = black_box(job());
    times.push(micros(began.elapsed()));
    outcome
}

/// Builds and razes a wall on each query's start, and asks about a building on the next one's.
pub fn measure(maps: &[Map]) -> Result<Table> {
    let mut rows = Vec::new();
    for Map { name, scenario } in maps {
        let mut grid = grid_of(scenario, Grid::DEFAULT_TABLE_LIMIT)?;
        grid.upkeep(&mut Work::unlimited());
        let [mut edits, mut mends, mut cuts] = Default::default();
        for (query, next) in scenario.queries.iter().zip(scenario.queries.iter().cycle().skip(1)) {
            let Some(own) = grid.get(query.start) else { continue };
            for terrain in [Terrain::WALL, own] {
                timed(&mut edits, || grid.set(query.start, terrain))?;
                timed(&mut mends, || grid.upkeep(&mut Work::unlimited()));
            }
            let view = grid.view_for(&Profile::default(), RouteRequest::DEFAULT_RADIUS)?;
            let [from, to] = [query.start, query.goal].map(|tile| grid.topology().centre(tile));
            let building = Footprint::new(next.start, UVec2::splat(3), Terrain::WALL);
            timed(&mut cuts, || view.would_cut(building, [from], to));
        }
        let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
        let numbers =
            [mean(&edits), mean(&mends), mean(&cuts), cuts.iter().copied().fold(0.0, f64::max)];
        rows.push([name.clone()].into_iter().chain(numbers.map(figure)).collect());
    }
    Ok(Table { title: "Edits", heads: HEADS, rows })
}
