//! The rules of movement written plainly, in floats, sharing no code with the crate.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use throng::glam::{IVec2, Vec2, ivec2};
use throng::{Grid, Route, Topology};

fn cost(grid: &Grid, tile: IVec2) -> Option<f64> {
    grid.get(tile)?.crossing_cost().map(f64::from)
}

pub fn step_cost(grid: &Grid, from: IVec2, to: IVec2) -> Option<f64> {
    let gap = (to - from).abs();
    let is_allowed = match (gap.x, gap.y) {
        (1, 0) | (0, 1) => true,
        (1, 1) if grid.topology() != Topology::FOUR_WAY => {
            cost(grid, ivec2(from.x, to.y)).and(cost(grid, ivec2(to.x, from.y))).is_some()
        }
        _ => false,
    };
    is_allowed.then_some(gap.as_dvec2().length() * (cost(grid, from)? + cost(grid, to)?) / 2.0)
}

pub fn around(tile: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |i| tile + ivec2(i % 3 - 1, i / 3 - 1))
}

pub fn dijkstra(grid: &Grid, start: IVec2) -> HashMap<IVec2, f64> {
    let mut best = HashMap::new();
    // Floats that are not negative sort as their bits do.
    let mut heap = BinaryHeap::from([Reverse((0, start.to_array()))]);
    while let Some(Reverse((bits, tile))) = heap.pop() {
        let (so_far, tile) = (f64::from_bits(bits), IVec2::from(tile));
        if best.contains_key(&tile) {
            continue;
        }
        best.insert(tile, so_far);
        for next in around(tile) {
            heap.extend(
                step_cost(grid, tile, next)
                    .map(|step| Reverse(((so_far + step).to_bits(), next.to_array()))),
            );
        }
    }
    best
}

/// The cost of a route's tiles. Panics on a step that the rules forbid.
pub fn tile_cost(grid: &Grid, route: &Route) -> f64 {
    let tiles: Vec<_> = route.tiles().collect();
    tiles.windows(2).map(|pair| step_cost(grid, pair[0], pair[1]).expect("a legal step")).sum()
}

/// The terrain's cost along a line of points, found by cutting each leg at every border.
pub fn line_cost(grid: &Grid, points: &[Vec2]) -> f64 {
    let leg_cost = |leg: &[Vec2]| {
        let (a, b) = (leg[0].as_dvec2(), leg[1].as_dvec2());
        let mut cuts = vec![0.0, 1.0];
        for (p, q) in [(a.x, b.x), (a.y, b.y)].into_iter().filter(|(p, q)| p != q) {
            cuts.extend(
                (p.min(q).ceil() as i32..=p.max(q) as i32).map(|n| (f64::from(n) - p) / (q - p)),
            );
        }
        cuts.sort_by(f64::total_cmp);
        let part = |cut: &[f64]| {
            let tile = (a + (b - a) * cut[0].midpoint(cut[1])).floor().as_ivec2();
            (cut[1] - cut[0]) * cost(grid, tile).unwrap_or(1.0)
        };
        a.distance(b) * cuts.windows(2).map(part).sum::<f64>()
    };
    points.windows(2).map(leg_cost).sum()
}

/// The distance from a point to the nearest wall, if that is under a tile.
pub fn clearance_at(grid: &Grid, point: Vec2) -> f32 {
    let walls = around(point.floor().as_ivec2()).filter(|&tile| cost(grid, tile).is_none());
    walls
        .map(|wall| point.distance(point.clamp(wall.as_vec2(), wall.as_vec2() + 1.0)))
        .fold(1.0, f32::min)
}

/// The least clearance along a line of points, sampled every fiftieth of a tile.
pub fn clearance_along(grid: &Grid, points: &[Vec2]) -> f32 {
    let samples = points.windows(2).flat_map(|leg| {
        let count = (leg[0].distance(leg[1]) * 50.0) as u32 + 1;
        (0..count).map(move |i| leg[0].lerp(leg[1], i as f32 / count as f32))
    });
    samples.chain(points.last().copied()).map(|point| clearance_at(grid, point)).fold(1.0, f32::min)
}
