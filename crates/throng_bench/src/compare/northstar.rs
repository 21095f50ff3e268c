//! bevy_northstar's hierarchical search in its default, refined mode, on maps of walls and ground.

use std::time::Instant;

use bevy_northstar::filter::NoCornerCutting;
use bevy_northstar::prelude::*;
use throng::Terrain;
use throng::glam::IVec2;

use super::maps::Map;
use super::table::{Table, figure, geometric_mean};
use crate::solver::Answer;
use crate::time::{micros, millis};

const HEADS: &[&str] = &[
    "Map",
    "µs",
    "Times as slow as Throng",
    "Length over the best",
    "Routes missed",
    "Build, ms",
    "One edit, ms",
];

#[derive(Default)]
pub struct Results {
    rows: Vec<Vec<String>>,
    ratios: Vec<[f64; 2]>,
}

impl Results {
    pub fn add(&mut self, map: &Map, best: &[Answer], our_micros: f64) {
        let scenario = &map.scenario;
        // Its costs are whole numbers and it has no tolls, so other maps would not be the same map.
        if scenario.terrain.iter().any(|terrain| ![Terrain::OPEN, Terrain::WALL].contains(terrain))
        {
            return;
        }
        let cell = |tile: IVec2| tile.as_uvec2().extend(0);
        let settings = GridSettingsBuilder::new_2d(scenario.size.x, scenario.size.y)
            .add_neighbor_filter(NoCornerCutting);
        let mut grid = OrdinalGrid::new(&settings.build());
        for (tile, _) in scenario.tiles().filter(|&(_, terrain)| terrain == Terrain::WALL) {
            grid.set_nav(cell(tile), Nav::Impassable);
        }
        let began = Instant::now();
        grid.build();
        let building = began.elapsed();

        let (mut times, mut lengths) = (Vec::new(), Vec::new());
        for (query, best) in scenario.queries.iter().zip(best) {
            let Some(best) = best.cost.ok().filter(|&cost| cost > 0.0) else { continue };
            let began = Instant::now();
            let path = grid
                .pathfind(&mut PathfindArgs::new(cell(query.start), cell(query.goal)).refined());
            times.push(micros(began.elapsed()));
            lengths.extend(path.map(|path| {
                let cells = [cell(query.start)].into_iter().chain(path.path().iter().copied());
                cells
                    .zip(path.path())
                    .map(|(a, b)| a.as_dvec3().distance(b.as_dvec3()))
                    .sum::<f64>()
                    / best
            }));
        }

        let began = Instant::now();
        grid.set_nav(cell(scenario.queries[0].start), Nav::Impassable);
        grid.build();
        let editing = began.elapsed();

        let [time, length] =
            [&times, &lengths].map(|all| all.iter().sum::<f64>() / all.len() as f64);
        self.ratios.push([time / our_micros, length]);
        self.rows.push(vec![
            map.name.clone(),
            figure(time),
            figure(time / our_micros),
            format!("{length:.3}"),
            (times.len() - lengths.len()).to_string(),
            figure(millis(building)),
            figure(millis(editing)),
        ]);
    }

    pub fn table(mut self) -> Table {
        let [slower, length] =
            [0, 1].map(|column| geometric_mean(self.ratios.iter().map(|row| row[column])));
        let means = [
            "**Geometric mean**",
            "",
            &format!("**{}**", figure(slower)),
            &format!("**{length:.3}**"),
            "",
            "",
            "",
        ]
        .map(str::to_owned);
        self.rows.push(means.into());
        Table { title: "bevy_northstar", heads: HEADS, rows: self.rows }
    }
}
