//! What it costs to watch footprints that stand still, and to move a large one.

use std::time::Instant;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use bevy_throng::{Budget, Footprint, NavMap, PathBudget};
use throng::{Grid, Topology};

use super::table::Table;
use crate::crowd::{median_frame, new_app};
use crate::time::millis;

const HEADS: &[&str] = &[
    "A frame with 20,000 still ones, ms",
    "Under one parent, ms",
    "Laying the largest, ms",
    "Moving it by a tile, ms",
];

const COUNT: u32 = 20_000;
const SIDE: u32 = 512;

pub fn measure() -> Result<Table> {
    let mut grid = Grid::new(SIDE, SIDE, Topology::default())?;
    let [laying, moving] = [0, 1].map(|x| {
        let size = UVec2::splat(throng::Footprint::MAX_SIDE);
        let (largest, began) =
            (throng::Footprint::new(ivec2(x, 0), size, throng::Terrain::WALL), Instant::now());
        grid.set_footprint(0, largest).map(|()| format!("{:.2}", millis(began.elapsed())))
    });
    let row = vec![time_frames(false)?, time_frames(true)?, laying?, moving?];
    Ok(Table { title: "Footprints", heads: HEADS, rows: vec![row] })
}

fn time_frames(has_parent: bool) -> Result<String> {
    let mut app = new_app(Some(2));
    app.insert_resource(PathBudget(Budget::work(0)));
    let world = app.world_mut();
    let grid = Grid::new(SIDE, SIDE, Topology::default())?;
    let map = world.spawn(NavMap::from_grid(grid, Vec2::ONE)).id();
    let parent = world.spawn(Transform::default()).id();
    for number in (0..COUNT).map(|it| 2 * it) {
        let place = uvec2(number % SIDE, number / SIDE).as_vec2() + 0.5;
        let mut building =
            world.spawn((Footprint::new(1, 1), Transform::from_translation(place.extend(0.0))));
        if has_parent {
            building.insert(ChildOf(parent));
        }
    }
    let time = median_frame(&mut app);
    let grid = app.world().get::<NavMap>(map).and_then(NavMap::grid);
    ensure!(grid.is_some_and(|it| it.footprints().count() == COUNT as usize), "some were not laid");
    Ok(format!("{time:.2}"))
}
