//! Maps to test on: drawn, or random.

use std::task::Poll;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throng::glam::{IVec2, ivec2};
use throng::*;

pub const EXACT: [Method; 5] = [
    Method::AUTO,
    Method::A_STAR,
    Method::a_star(Heuristic::Octile),
    Method::a_star(Heuristic::Euclidean),
    Method::a_star(Heuristic::None),
];

#[derive(Clone)]
pub struct TestMap {
    pub grid: Grid,
    pub start: IVec2,
    pub goal: IVec2,
    drawing: String,
}

impl std::fmt::Debug for TestMap {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{} from {} to {}, {:?}",
            self.drawing,
            self.start,
            self.goal,
            self.grid.topology()
        )
    }
}

impl TestMap {
    /// Rows are parted by `/`. `#` is solid, a digit is that cost, `r` costs 0.25, and `W` has a
    /// toll of 20.
    pub fn new(drawing: &str) -> Self {
        Self::with_topology(drawing, Topology::EIGHT_WAY)
    }

    pub fn with_topology(drawing: &str, topology: Topology) -> Self {
        let rows: Vec<_> = drawing.split('/').collect();
        let grid = Grid::new(rows[0].len() as u32, rows.len() as u32, topology).unwrap();
        let mut scene =
            Self { grid, start: IVec2::ZERO, goal: IVec2::ZERO, drawing: drawing.into() };
        for (y, row) in (0..).zip(rows) {
            for (x, letter) in (0..).zip(row.chars()) {
                let tile = ivec2(x, y);
                match letter {
                    'S' => scene.start = tile,
                    'G' => scene.goal = tile,
                    '#' => scene.set(tile, Terrain::WALL),
                    'r' => scene.set(tile, Terrain::cost(0.25)),
                    'W' => scene.set(tile, Terrain::breakable(20.0)),
                    '.' => {}
                    digit => scene.set(tile, Terrain::cost(digit.to_digit(10).unwrap() as f32)),
                }
            }
        }
        scene
    }

    pub fn set(&mut self, tile: IVec2, terrain: Terrain) {
        self.grid.set(tile, terrain).unwrap();
    }

    pub fn request(&self) -> RouteRequest {
        RouteRequest::between_tiles(self.start, self.goal)
    }

    pub fn find(&self, request: RouteRequest) -> Result<Route, PathError> {
        Pathfinder::default().find(&self.grid, request)
    }
}

pub fn open_grid(width: u32, height: u32) -> Grid {
    Grid::new(width, height, Topology::EIGHT_WAY).unwrap()
}

/// A corridor that winds from (0, 0) to the last row, so that a search must cover all of it.
pub fn serpentine(side: i32) -> Grid {
    let mut grid = open_grid(side as u32, side as u32);
    for y in (1..side - 1).step_by(2) {
        let gap = if y % 4 == 1 { side - 1 } else { 0 };
        for x in (0..side).filter(|&x| x != gap) {
            grid.set(ivec2(x, y), Terrain::WALL).unwrap();
        }
    }
    grid
}

pub fn finish(finder: &mut Pathfinder, grid: &Grid, slice: u64) -> Result<Route, PathError> {
    loop {
        if let Poll::Ready(outcome) = finder.resume(grid, &mut Work::units(slice)) {
            return outcome;
        }
    }
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-3, "{actual} is not {expected}");
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Random maps, of one cost or several, with both ends open. Some are wider than a region's chunk.
pub fn any_map() -> impl Strategy<Value = TestMap> {
    let letters = prop::sample::select(vec![".......#", "..#", "....#3r9", "33#", "...........2"]);
    let topology =
        prop::sample::select(vec![Topology::EIGHT_WAY, Topology::EIGHT_WAY, Topology::FOUR_WAY]);
    (1..45usize, 1..45usize, letters, topology).prop_flat_map(
        |(width, height, letters, topology)| {
            let tile = move || (0..width as i32, 0..height as i32).prop_map(IVec2::from);
            let letter = prop::sample::select(letters.chars().collect::<Vec<_>>());
            (prop::collection::vec(letter, width * height), tile(), tile()).prop_map(
                move |(mut map, start, goal)| {
                    for end in [start, goal] {
                        map[end.y as usize * width + end.x as usize] =
                            letters.chars().next().unwrap();
                    }
                    let rows: Vec<String> = map.chunks(width).map(String::from_iter).collect();
                    TestMap { start, goal, ..TestMap::with_topology(&rows.join("/"), topology) }
                },
            )
        },
    )
}
