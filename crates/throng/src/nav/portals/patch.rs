//! A copy of one chunk's ground, and what each step inside it costs.

use super::chunk_key::{ChunkKey, PLACES, Place, WIDTH, stride_of};
use super::placement;
use crate::geometry::{Area, PLAIN, PLAIN_STEP, Step, Steps};
use crate::map::Ground;
use crate::nav::cell_graph::CellGraph;
use crate::work::Work;

/// East, north, north-east and north-west. The other steps are these, reversed.
pub(super) const ONWARD: [Step; 4] = {
    let step = Step::from_index;
    [step(0), step(1), step(4), step(5)]
};

const READING_UNITS: u32 = 25;

/// Costs are in tiles of ordinary ground, and infinite where there is no way. A toll counts half on
/// the way in and half on the way out, so that a step costs the same both ways.
#[derive(Clone, Debug)]
pub(crate) struct Patch {
    key: ChunkKey,
    /// Each cell's share of a step across one of its edges.
    halves: [f32; PLACES],
    /// For each of [`ONWARD`], the cost of that step from each place.
    pub(super) steps: [[f32; PLACES]; 4],
}

impl Patch {
    /// The cells that a patch is made from.
    pub fn area_read(key: ChunkKey) -> Area {
        key.area().grown(1, 1)
    }

    pub fn of_view(graph: &CellGraph, key: ChunkKey, work: &mut Work) -> Self {
        Self::new(graph, key, |cell| graph.cells.get(cell).ground(), work)
    }

    pub fn new(
        graph: &CellGraph,
        key: ChunkKey,
        ground_of: impl Fn(glam::IVec2) -> Ground,
        work: &mut Work,
    ) -> Self {
        work.charge(READING_UNITS);
        let mut halves = [f32::INFINITY; PLACES];
        // The same, but for a diagonal, which no breakable wall allows.
        let mut open_halves = [f32::INFINITY; PLACES];
        let first = Self::area_read(key).min;
        for y in 0..WIDTH {
            for x in 0..WIDTH {
                let (ground, index) =
                    (ground_of(first + glam::ivec2(x as i32, y as i32)), y * WIDTH + x);
                if ground.is_open() {
                    halves[index] = ground.open_rate() as f32 * const { 0.5 / PLAIN as f32 };
                    open_halves[index] = halves[index];
                } else if ground.is_passable() {
                    halves[index] = 0.5 + ground.toll_in_tiles() as f32 / 2.0;
                }
            }
        }

        let topology = graph.topology;
        let diagonal = topology.step_costs(PLAIN)[1] as f32 / PLAIN_STEP as f32;
        let mut steps = [[f32::INFINITY; PLACES]; 4];
        for (way, step) in ONWARD.into_iter().enumerate() {
            let (costs, onward) = (&mut steps[way][..PLACES - WIDTH - 1], stride_of(step) as usize);
            if topology.sides().contains(step) {
                for (from, cost) in costs.iter_mut().enumerate() {
                    *cost = halves[from] + halves[from + onward];
                }
            } else if topology.steps() == Steps::ALL {
                for (from, cost) in costs.iter_mut().enumerate().skip(1) {
                    let flanks = open_halves[from + WIDTH] + open_halves[from + onward - WIDTH];
                    let length = if flanks < f32::INFINITY { diagonal } else { f32::INFINITY };
                    *cost = (open_halves[from] + open_halves[from + onward]) * length;
                }
            }
        }
        Self { key, halves, steps }
    }

    pub fn has_ground_of(&self, other: &Self) -> bool {
        self.halves == other.halves
    }

    /// The cells where a route may enter or leave the chunk: some on its borders, and the ends of links.
    pub fn portals(&self, graph: &CellGraph) -> Vec<Place> {
        let mut portals = placement::on_borders(&self.halves, graph.topology.is_hex());
        if !graph.hops.is_empty() {
            let ends = self.key.area().tiles().filter(|&cell| graph.hops.is_end(cell));
            for place in ends.map(|cell| self.key.place_of(cell)) {
                if self.halves[place.index()].is_finite() && !portals.contains(&place) {
                    portals.push(place);
                }
            }
        }
        portals
    }
}
