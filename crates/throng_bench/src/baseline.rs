//! The peer: the `pathfinding` crate's A*, as a careful user would call it.
//!
//! It has Throng's rules, integer costs, the tightest heuristic and a flat array with a solid border,
//! and it allocates nothing for an expansion.

use pathfinding::prelude::astar;
use throng::Terrain;
use throng::glam::{IVec2, UVec2};

use crate::files::Query;

const STRAIGHT: u64 = 985;
const DIAGONAL: u64 = 1393;
const PLAIN_RATE: f64 = 10_000.0;
const PLAIN_STEP: f64 = STRAIGHT as f64 * 2.0 * PLAIN_RATE;

/// A tile of the bordered array: y in the high half and x in the low, so that it hashes as one word.
type Node = u32;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Steps {
    #[value(name = "4")]
    Four,
    #[value(name = "6")]
    Six,
    #[value(name = "8")]
    Eight,
}

pub struct Baseline {
    steps: Steps,
    size: IVec2,
    /// Each tile's cost, or 0 for a wall.
    rates: Vec<u32>,
    /// Each breakable wall's toll. It is empty on a map that has none.
    tolls: Vec<Option<u64>>,
    cheapest: u64,
}

impl Baseline {
    pub fn open(size: UVec2, steps: Steps) -> Self {
        let (size, stride) = (size.as_ivec2(), size.x as usize + 2);
        let mut rates = vec![0; stride * (size.y as usize + 2)];
        for row in rates.chunks_exact_mut(stride).skip(1).take(size.y as usize) {
            row[1..stride - 1].fill(PLAIN_RATE as u32);
        }
        Self { steps, size, rates, tolls: Vec::new(), cheapest: PLAIN_RATE as u64 }
    }

    pub fn set(&mut self, tile: IVec2, terrain: Terrain) {
        let index = self.index(node(tile));
        let rate =
            terrain.crossing_cost().map(|cost| (f64::from(cost) * PLAIN_RATE).round() as u32);
        self.rates[index] = rate.unwrap_or(0);
        self.cheapest = self.cheapest.min(rate.map_or(u64::MAX, u64::from));
        if terrain.toll().is_some() || !self.tolls.is_empty() {
            self.tolls.resize(self.rates.len(), None);
            self.tolls[index] = terrain.toll().map(|toll| (f64::from(toll) * PLAIN_STEP) as u64);
        }
    }

    pub fn is_open(&self, tile: IVec2) -> bool {
        tile.cmpge(IVec2::ZERO).all()
            && tile.cmplt(self.size).all()
            && self.rates[self.index(node(tile))] != 0
    }

    /// The cost of the best route between two open tiles.
    pub fn search(&self, query: Query) -> Option<f64> {
        match self.steps {
            Steps::Four => self.search_by::<4>(query),
            Steps::Six => self.search_by::<6>(query),
            Steps::Eight => self.search_by::<8>(query),
        }
    }

    fn search_by<const STEPS: usize>(&self, query: Query) -> Option<f64> {
        let goal = node(query.goal);
        let estimate = |&at: &Node| {
            let [x, y] =
                [(at & 0xffff).wrapping_sub(goal & 0xffff), (at >> 16).wrapping_sub(goal >> 16)];
            let [dx, dy, dz] =
                [x, y, x.wrapping_add(y)].map(|it| u64::from((it as i32).unsigned_abs()));
            let length = match STEPS {
                4 => (dx + dy) * STRAIGHT,
                6 => dx.max(dy).max(dz) * STRAIGHT,
                _ => dx.max(dy) * STRAIGHT + dx.min(dy) * (DIAGONAL - STRAIGHT),
            };
            length * 2 * self.cheapest
        };
        let (start, is_goal) = (node(query.start), |&at: &Node| at == goal);
        let (_, cost) = match self.tolls.is_empty() {
            true => astar(&start, |&at| self.successors::<STEPS, false>(at), estimate, is_goal)?,
            false => astar(&start, |&at| self.successors::<STEPS, true>(at), estimate, is_goal)?,
        };
        Some(cost as f64 / PLAIN_STEP)
    }

    fn successors<const STEPS: usize, const HAS_TOLLS: bool>(
        &self,
        at: Node,
    ) -> impl Iterator<Item = (Node, u64)> + use<STEPS, HAS_TOLLS> {
        let (index, stride) = (self.index(at), self.size.x as isize + 2);
        let beside =
            |dx: i32, dy: i32| index.wrapping_add_signed(dy as isize * stride + dx as isize);
        let is_in_wall = HAS_TOLLS && self.rates[index] == 0;
        let here = if is_in_wall { PLAIN_RATE as u32 } else { self.rates[index] };
        let (mut steps, mut count) = ([(0, 0); 8], 0);
        let mut try_step = |dx, dy, length| {
            let rate = self.rates[beside(dx, dy)];
            let cost = match rate {
                0 if HAS_TOLLS && length == STRAIGHT => self.tolls[beside(dx, dy)]
                    .map(|toll| length * (u64::from(here) + PLAIN_RATE as u64) + toll),
                0 => None,
                _ => Some(length * u64::from(here + rate)),
            };
            if let Some(cost) = cost {
                steps[count] = (at.wrapping_add_signed((dy << 16) + dx), cost);
                count += 1;
            }
            rate != 0 && !is_in_wall
        };
        let across = [1, -1].map(|dx| (dx, try_step(dx, 0, STRAIGHT)));
        let along = [1, -1].map(|dy| (dy, try_step(0, dy, STRAIGHT)));
        for (dx, across_is_open) in across {
            for (dy, along_is_open) in along {
                if STEPS == 8 && across_is_open && along_is_open {
                    try_step(dx, dy, DIAGONAL);
                } else if STEPS == 6 && dx != dy {
                    try_step(dx, dy, STRAIGHT);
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
