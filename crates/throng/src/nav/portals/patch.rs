//! A copy of one square's ground, and what each step inside it costs.

use super::square::{PLACES, Place, SIDE, Square, WIDTH, stride_of};
use glam::IVec2;

use super::placement;
use crate::geometry::{Area, PLAIN, PLAIN_STEP, Step, Steps, in_tiles};
use crate::map::Ground;
use crate::nav::cell_graph::CellGraph;
use crate::nav::cells::Cell;
use crate::work::Work;

/// East, north, north-east and north-west. The other steps are these, reversed.
pub(super) const ONWARD: [Step; 4] = {
    let step = Step::from_index;
    [step(0), step(1), step(4), step(5)]
};

const READING_UNITS: u32 = 15;

/// A diagonal that cost no more than a straight step would let a way zigzag.
const LEAST_DIAGONAL: f32 = 1.02;

/// Costs are in tiles of ordinary ground, and infinite where there is no way. A toll counts half on
/// the way in and half on the way out, so that a step costs the same both ways.
#[derive(Clone, Debug)]
pub(crate) struct Patch {
    key: Square,
    /// Each cell's share of a step across one of its edges.
    halves: [f32; PLACES],
    /// For each of [`ONWARD`], the cost of that step from each place.
    pub(super) steps: [[f32; PLACES]; 4],
}

impl Patch {
    /// The cells that a patch is made from.
    pub fn area_read(key: Square) -> Area {
        key.area().grown(1, 1)
    }

    pub fn of_view(graph: &CellGraph, key: Square, work: &mut Work) -> Self {
        let row_from = |first| match graph.cells.row(first) {
            Some(cells) => cells.map(Cell::ground),
            None => std::array::from_fn(|x| graph.cells.get(first + IVec2::X * x as i32).ground()),
        };
        Self::new(graph, key, row_from, work)
    }

    /// `row_from` gives the ground of a cell and of those to the east of it.
    #[inline]
    pub fn new(
        graph: &CellGraph,
        key: Square,
        row_from: impl Fn(IVec2) -> [Ground; WIDTH],
        work: &mut Work,
    ) -> Self {
        work.charge(READING_UNITS);
        let (first, mut grounds) = (Self::area_read(key).min, [Ground::SOLID; PLACES]);
        for (y, row) in (0..).zip(grounds.chunks_exact_mut(WIDTH)) {
            row.copy_from_slice(&row_from(first + IVec2::Y * y));
        }
        // These are for diagonals, which no breakable wall allows.
        let open_halves = grounds.map(|ground| match ground.is_open() {
            true => ground.open_rate() as i32 as f32 * const { 0.5 / PLAIN as f32 },
            false => f32::INFINITY,
        });
        let mut halves = open_halves;
        if graph.has_breakables() {
            for (half, ground) in halves.iter_mut().zip(grounds).filter(|it| it.1.is_breakable()) {
                *half = 0.5 + ground.toll_in_tiles() as f32 / 2.0;
            }
        }

        let topology = graph.topology;
        let diagonal = topology.step_costs(PLAIN)[1] as f32 / PLAIN_STEP as f32;
        let diagonal = diagonal.max(LEAST_DIAGONAL);
        let mut steps = [[f32::INFINITY; PLACES]; 4];
        for (costs, step) in steps.iter_mut().zip(ONWARD) {
            // Slices of one known length let these loops be vectorised.
            const LEN: usize = PLACES - WIDTH - 1;
            let (costs, onward) = (&mut costs[..LEN], stride_of(step) as usize);
            if topology.sides().contains(step) {
                let [from, to] = [0, onward].map(|by| &halves[by..][..LEN]);
                (0..LEN).for_each(|at| costs[at] = from[at] + to[at]);
            } else if topology.steps() == Steps::ALL {
                // One flank of a step to the north-west is a place back, so this starts from the second.
                let [from, to, left, right] = [1, onward + 1, WIDTH + 1, onward + 1 - WIDTH]
                    .map(|by| &open_halves[by..][..LEN - 1]);
                for (at, cost) in costs[1..].iter_mut().enumerate() {
                    let is_clear = left[at] + right[at] < f32::INFINITY;
                    *cost = (from[at] + to[at]) * if is_clear { diagonal } else { f32::INFINITY };
                }
            }
        }
        let mut patch = Self { key, halves, steps };
        if graph.has_sides() {
            patch.add_sides(graph, work);
        }
        patch
    }

    /// A side that leads one way counts as leading both. A way that crosses it wrongly is found out later.
    fn add_sides(&mut self, graph: &CellGraph, work: &mut Work) {
        work.charge(2 * READING_UNITS);
        for (at, cell) in Self::area_read(self.key).tiles().enumerate() {
            let sides = graph.cells.sides_at(cell);
            for (costs, step) in self.steps.iter_mut().zip(ONWARD) {
                if (sides.walls | sides.exits).contains(step) {
                    let back = || graph.cells.gate(cell + step.offset(), step.reversed());
                    let toll = graph.cells.gate(cell, step).or_else(back).map(Ground::side_toll);
                    costs[at] += toll.map_or(f32::INFINITY, |it| in_tiles(it) as f32);
                }
            }
        }
    }

    pub fn has_ground_of(&self, other: &Self) -> bool {
        self.halves == other.halves
    }

    /// The cells where a route may enter or leave the chunk: some on its borders, and the ends of links.
    pub fn portals(&self, graph: &CellGraph) -> Vec<Place> {
        let mut portals = placement::on_borders(&self.halves, graph.topology.is_hex());
        if graph.has_sides() {
            self.add_portals_by_sides(graph, &mut portals);
        }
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

    /// Placement knows only tiles. So a border also gets a portal just past each side that cuts it,
    /// and at each opening in a wall that runs along it.
    fn add_portals_by_sides(&self, graph: &CellGraph, portals: &mut Vec<Place>) {
        let Area { min, max } = self.key.area();
        for (along, firsts) in
            [(IVec2::X, [min, min.with_y(max.y)]), (IVec2::Y, [min, min.with_x(max.x)])]
        {
            let is_along = |step: Step| step.offset().perp_dot(along) == 0;
            let across = graph.topology.sides() & !Steps::matching(is_along);
            let walls = |cell| {
                let sides = graph.cells.sides_at(cell);
                sides.walls | sides.exits
            };
            let barred = |cell| graph.cells.sides_at(cell).barred() & across;
            for cell in
                firsts.into_iter().flat_map(|it| (1..SIDE).map(move |count| it + along * count))
            {
                let is_past_cut = walls(cell).contains(Step::towards(-along));
                let has_opening =
                    (barred(cell - along) | barred(cell + along)) & !barred(cell) != Steps::NONE;
                let place = self.key.place_of(cell);
                if (is_past_cut || has_opening)
                    && self.halves[place.index()].is_finite()
                    && !portals.contains(&place)
                {
                    portals.push(place);
                }
            }
        }
    }
}
