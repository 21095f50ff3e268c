//! Random hex maps, and the rules on them written plainly, sharing no code with the crate.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use rand::prelude::*;
use throng::glam::{IVec2, Vec2, ivec2, vec2};
use throng::{Grid, Terrain, Topology};

pub const STEPS: [IVec2; 6] =
    [ivec2(1, 0), ivec2(0, 1), ivec2(-1, 1), ivec2(-1, 0), ivec2(0, -1), ivec2(1, -1)];

pub fn centre(tile: IVec2) -> Vec2 {
    let root = 3f32.sqrt();
    vec2(0.5 + tile.x as f32 + tile.y as f32 / 2.0, 1.0 / root + tile.y as f32 * root / 2.0)
}

fn near(point: Vec2) -> impl Iterator<Item = IVec2> {
    let row = (point.y / 0.866) as i32;
    let first = ivec2((point.x - row as f32 / 2.0) as i32, row) - 2;
    (0..25).map(move |i| first + ivec2(i % 5, i / 5))
}

pub fn hex_at(point: Vec2) -> IVec2 {
    near(point).min_by_key(|&tile| centre(tile).distance(point).to_bits()).unwrap()
}

/// The distance from a point to the nearest wall, if that is under half a tile.
pub fn clearance(grid: &Grid, point: Vec2) -> f32 {
    let distance = |wall: IVec2| {
        let corner = |i: i32| {
            centre(wall) + Vec2::from_angle((30.0 + 60.0 * i as f32).to_radians()) / 3f32.sqrt()
        };
        let to_edge = |i| {
            let (from, along) = (corner(i), corner(i + 1) - corner(i));
            point.distance(from + along * (3.0 * (point - from).dot(along)).clamp(0.0, 1.0))
        };
        (0..6).map(to_edge).fold(1.0, f32::min)
    };
    let walls = near(point).filter(|&it| centre(it).distance(point) < 1.1 && !grid.is_open(it));
    if grid.is_open(hex_at(point)) { walls.map(distance).fold(0.5, f32::min) } else { 0.0 }
}

/// Points along a line, each with the length that it stands for.
pub fn samples(line: &[Vec2]) -> impl Iterator<Item = (Vec2, f32)> {
    line.windows(2).flat_map(|leg| {
        let length = leg[0].distance(leg[1]);
        let count = (length * 20.0) as u32 + 1;
        (0..count).map(move |i| {
            (leg[0].lerp(leg[1], (i as f32 + 0.5) / count as f32), length / count as f32)
        })
    })
}

/// The tiles under an agent that is so many wide.
fn body(width: u32) -> Vec<IVec2> {
    let extra = match width {
        1 => &STEPS[..0],
        2 => &STEPS[..2],
        _ => &STEPS[..],
    };
    [&[IVec2::ZERO], extra].concat()
}

/// The cost and the toll of standing somewhere.
pub fn price(grid: &Grid, cell: IVec2, width: u32) -> Option<(f64, f64)> {
    let under: Option<Vec<_>> = body(width).iter().map(|&part| grid.get(cell + part)).collect();
    let hardest = under?.into_iter().max_by_key(|terrain| terrain.hardness())?;
    let open = hardest.crossing_cost().map(|cost| (cost.into(), 0.0));
    open.or(hardest.toll().map(|toll| (1.0, toll.into())))
}

pub fn step_cost(grid: &Grid, from: IVec2, to: IVec2, width: u32) -> Option<f64> {
    let ((here, _), (there, toll)) = (price(grid, from, width)?, price(grid, to, width)?);
    STEPS.contains(&(to - from)).then_some((here + there) / 2.0 + toll)
}

pub fn dijkstra(grid: &Grid, start: IVec2, width: u32) -> HashMap<IVec2, f64> {
    let (mut best, mut heap) = (HashMap::new(), BinaryHeap::from([Reverse((0, start.to_array()))]));
    while let Some(Reverse((bits, tile))) = heap.pop() {
        let (so_far, tile) = (f64::from_bits(bits), IVec2::from(tile));
        if best.contains_key(&tile) {
            continue;
        }
        best.insert(tile, so_far);
        for next in STEPS.map(|step| tile + step) {
            let total = step_cost(grid, tile, next, width).map(|step| so_far + step);
            heap.extend(total.map(|total| Reverse((total.to_bits(), next.to_array()))));
        }
    }
    best
}

/// A seeded map, with the dice that made it.
pub struct HexMap {
    pub grid: Grid,
    pub rng: StdRng,
    palette: Vec<Terrain>,
}

impl HexMap {
    /// `extra` is mixed in with open ground and walls. Some maps are over 64 tiles wide.
    pub fn new(seed: u64, extra: &[Terrain]) -> Self {
        let mut rng = StdRng::seed_from_u64(seed);
        let [width, height] = [80, 45].map(|most| rng.random_range(1..most));
        let open = vec![Terrain::OPEN; [1, 2, 6, 40][seed as usize % 4]];
        let grid = Grid::new(width, height, Topology::HEX).unwrap();
        let mut hex_map =
            Self { grid, rng, palette: [&open[..], &[Terrain::WALL], extra].concat() };
        (0..2 * width * height).for_each(|_| hex_map.edit());
        hex_map
    }

    pub fn edit(&mut self) {
        let (tile, terrain) = (self.any_tile(), *self.palette.choose(&mut self.rng).unwrap());
        self.grid.set(tile, terrain).unwrap();
    }

    pub fn any_tile(&mut self) -> IVec2 {
        self.grid.size().as_ivec2().to_array().map(|side| self.rng.random_range(0..side)).into()
    }

    /// Any tile, with room made there for an agent so many wide, as far as the map allows.
    pub fn clearing(&mut self, width: u32) -> IVec2 {
        let tile = self.any_tile();
        body(width).iter().for_each(|&part| _ = self.grid.set(tile + part, Terrain::OPEN));
        tile
    }

    pub fn point_in(&mut self, tile: IVec2) -> Vec2 {
        let mut throw =
            || centre(tile) + Vec2::from([(); 2].map(|()| self.rng.random_range(-0.58..0.58)));
        std::iter::repeat_with(&mut throw).find(|&point| hex_at(point) == tile).unwrap()
    }
}
