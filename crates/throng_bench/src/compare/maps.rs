//! The maps to compare on: read from a folder, or generated from fixed seeds.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use throng::glam::{IVec2, UVec2, ivec2};
use throng::{Grid, Reachability, Terrain, Topology, Work};

use crate::files::{self, Query};
use crate::scenario::{Legend, Scenario};

pub struct Map {
    pub name: String,
    pub scenario: Scenario,
}

pub fn read_folder(folder: &Path, queries: usize) -> Result<Vec<Map>> {
    let entries = std::fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "scen"));
    paths.sort();
    ensure!(!paths.is_empty(), "{} has no .scen file", folder.display());
    let read = |path: &Path| {
        // A scenario may name its map with the folders that it was first kept in.
        let named = files::read(path, files::parse_map_name)?;
        let name = named.rsplit('/').next().unwrap_or_default();
        let mut scenario = Scenario::read(&folder.join(name), path, &Legend::new(&[]))?;
        let (all, count) = (&scenario.queries, queries.min(scenario.queries.len()));
        scenario.queries = (0..count).map(|index| all[index * all.len() / count]).collect();
        Ok(Map { name: name.trim_end_matches(".map").to_owned(), scenario })
    };
    paths.iter().map(|path| read(path)).collect()
}

pub fn generate_all(queries: usize) -> Result<Vec<Map>> {
    let kinds: [(&str, fn(&mut Canvas)); 6] = [
        ("town", Canvas::town),
        ("rooms", Canvas::rooms),
        ("noise", Canvas::noise),
        ("town with one swamp", |canvas| {
            canvas.town();
            canvas.paint(canvas.size / 2, IVec2::splat(24), Terrain::cost(3.0));
        }),
        ("rooms with breakable walls", Canvas::fortress),
        ("swamps and roads", Canvas::wilds),
    ];
    let generate = |(name, draw): (&str, _)| {
        Ok(Map { name: name.to_owned(), scenario: generate(512, draw, queries)? })
    };
    kinds.into_iter().map(generate).collect()
}

/// A square map, with queries between random tiles that are joined.
pub fn generate(side: u32, draw: fn(&mut Canvas), queries: usize) -> Result<Scenario> {
    let size = UVec2::splat(side);
    let terrain = vec![Terrain::OPEN; (side * side) as usize];
    let mut canvas = Canvas { size: size.as_ivec2(), terrain, rng: Rng::with_seed(1) };
    draw(&mut canvas);
    let mut scenario =
        Scenario { size, queries: Vec::new(), terrain: std::mem::take(&mut canvas.terrain) };
    if queries > 0 {
        let mut grid = grid_of(&scenario, 0)?;
        grid.upkeep(&mut Work::unlimited());
        let pairs =
            std::iter::repeat_with(|| Query { start: canvas.any_tile(), goal: canvas.any_tile() });
        scenario.queries.extend(
            pairs.filter(|it| grid.can_reach(it.start, it.goal) == Reachability::Yes).take(queries),
        );
    }
    Ok(scenario)
}

pub fn grid_of(scenario: &Scenario, table_limit: usize) -> Result<Grid> {
    let mut grid = Grid::new(scenario.size.x, scenario.size.y, Topology::default())?;
    grid.set_table_limit(table_limit);
    scenario.tiles().try_for_each(|(tile, terrain)| grid.set(tile, terrain))?;
    Ok(grid)
}

pub struct Canvas {
    size: IVec2,
    terrain: Vec<Terrain>,
    rng: Rng,
}

impl Canvas {
    fn any_tile(&mut self) -> IVec2 {
        ivec2(self.rng.i32(0..self.size.x), self.rng.i32(0..self.size.y))
    }

    fn paint(&mut self, min: IVec2, size: IVec2, terrain: Terrain) {
        let max = (min + size).min(self.size);
        for y in min.y..max.y {
            let row = (y * self.size.x) as usize;
            self.terrain[row + min.x.min(max.x) as usize..row + max.x as usize].fill(terrain);
        }
    }

    /// Paints one rectangle for every so many tiles.
    fn scatter(&mut self, tiles_each: i32, sides: std::ops::Range<i32>, terrain: Terrain) {
        for _ in 0..self.size.element_product() / tiles_each {
            let (min, size) =
                (self.any_tile(), ivec2(self.rng.i32(sides.clone()), self.rng.i32(sides.clone())));
            self.paint(min, size, terrain);
        }
    }

    pub fn town(&mut self) {
        self.scatter(500, 4..20, Terrain::WALL);
    }

    fn noise(&mut self) {
        self.scatter(5, 1..2, Terrain::WALL);
    }

    fn rooms(&mut self) {
        let across = self.size.x / 16;
        for corner in (0..across * across).map(|i| ivec2(i % across, i / across) * 16) {
            for along in [IVec2::X, IVec2::Y] {
                self.paint(corner, along * 15 + 1, Terrain::WALL);
                if self.rng.f32() < 0.8 {
                    let door = corner + along * self.rng.i32(1..14);
                    self.paint(door, along + 1, Terrain::OPEN);
                }
            }
        }
    }

    pub fn fortress(&mut self) {
        self.rooms();
        let walls = self.terrain.iter_mut().filter(|it| **it == Terrain::WALL);
        walls.for_each(|it| *it = Terrain::breakable(20.0));
    }

    /// Patches of eight costs, so that nearly every tile is beside another.
    pub fn hills(&mut self) {
        for (tiles_each, sides) in [(4000, 20..60), (200, 1..6)] {
            for quarters in 5..=12 {
                self.scatter(tiles_each, sides.clone(), Terrain::cost(quarters as f32 / 4.0));
            }
        }
        self.scatter(400, 1..8, Terrain::WALL);
    }

    pub fn wilds(&mut self) {
        self.scatter(2500, 10..50, Terrain::cost(3.0));
        self.scatter(2500, 3..25, Terrain::WALL);
        for _ in 0..self.size.x / 32 {
            let [across, up] = [self.any_tile(), self.any_tile()];
            self.paint(across, ivec2(self.size.x / 2, 2), Terrain::cost(0.5));
            self.paint(up, ivec2(2, self.size.y / 2), Terrain::cost(0.5));
        }
    }
}
