//! The peer: the `pathfinding` crate's A*, as a careful user would call it.
//!
//! It has Throng's rules, integer costs, an octile heuristic and a flat array with a solid border,
//! and it allocates nothing for an expansion.

use pathfinding::prelude::astar;
use throng::glam::IVec2;

use crate::files::Query;
use crate::scenario::Scenario;

const STRAIGHT: u64 = 985;
const DIAGONAL: u64 = 1393;
const PLAIN_RATE: f64 = 10_000.0;

/// A tile of the bordered array: y in the high half and x in the low, so that it hashes as one word.
type Node = u32;

pub struct Baseline {
    size: IVec2,
    /// Each tile's cost, or 0 for a wall.
    rates: Vec<u32>,
    cheapest: u64,
}

impl Baseline {
    pub fn new(scenario: &Scenario) -> Self {
        let size = scenario.size.as_ivec2();
        let mut baseline = Self {
            size,
            rates: vec![0; (size + 2).element_product() as usize],
            cheapest: u64::MAX,
        };
        for (tile, terrain) in scenario.tiles() {
            if let Some(cost) = terrain.crossing_cost() {
                let (index, rate) =
                    (baseline.index(node(tile)), (f64::from(cost) * PLAIN_RATE).round() as u32);
                baseline.rates[index] = rate;
                baseline.cheapest = baseline.cheapest.min(rate.into());
            }
        }
        baseline
    }

    pub fn is_open(&self, tile: IVec2) -> bool {
        tile.cmpge(IVec2::ZERO).all()
            && tile.cmplt(self.size).all()
            && self.rates[self.index(node(tile))] != 0
    }

    /// The cost of the best route between two open tiles.
    pub fn search(&self, query: Query) -> Option<f64> {
        let goal = node(query.goal);
        let octile = |&at: &Node| {
            let (dx, dy) = ((at & 0xffff).abs_diff(goal & 0xffff), (at >> 16).abs_diff(goal >> 16));
            let length =
                u64::from(dx.max(dy)) * STRAIGHT + u64::from(dx.min(dy)) * (DIAGONAL - STRAIGHT);
            length * 2 * self.cheapest
        };
        let (_, cost) =
            astar(&node(query.start), |&at| self.successors(at), octile, |&at| at == goal)?;
        Some(cost as f64 / (STRAIGHT as f64 * 2.0 * PLAIN_RATE))
    }

    fn successors(&self, at: Node) -> impl Iterator<Item = (Node, u64)> + use<> {
        let (index, stride) = (self.index(at), self.size.x as isize + 2);
        let rate = |dx: i32, dy: i32| {
            self.rates[index.wrapping_add_signed(dy as isize * stride + dx as isize)]
        };
        let (mut steps, mut count) = ([(0, 0); 8], 0);
        let mut try_step = |dx, dy, length| {
            let is_open = rate(dx, dy) != 0;
            if is_open {
                let cost = length * u64::from(rate(0, 0) + rate(dx, dy));
                steps[count] = (at.wrapping_add_signed((dy << 16) + dx), cost);
                count += 1;
            }
            is_open
        };
        let across = [1, -1].map(|dx| (dx, try_step(dx, 0, STRAIGHT)));
        let along = [1, -1].map(|dy| (dy, try_step(0, dy, STRAIGHT)));
        for (dx, across_is_open) in across {
            for (dy, along_is_open) in along {
                if across_is_open && along_is_open {
                    try_step(dx, dy, DIAGONAL);
                }
            }
        }
        steps.into_iter().take(count)
    }

    fn index(&self, at: Node) -> usize {
        (at >> 16) as usize * (self.size.x as usize + 2) + (at & 0xffff) as usize
    }
}

fn node(tile: IVec2) -> Node {
    ((tile.y + 1) << 16 | (tile.x + 1)) as Node
}
