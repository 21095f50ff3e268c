//! Jump Point Search, and two more expanders that skip the many equal ways across ground of one cost.
//!
//! Of equal ways they take only the one whose diagonal steps come first, which turns only where a
//! wall has just ended. That holds among cells of one cost. A *rough* cell, beside another cost or
//! a breakable wall or at a link, opens all its neighbours as plain A* would.

use glam::IVec2;

use super::estimate::Estimate;
use super::frontier::{Closed, Expander, Frontier, JumpPoint};
use super::nodes::{Arrival, Way};
use super::rules::Rules;
use crate::geometry::{Area, Cost, Step, Steps, TileId};
use crate::nav::{DiagonalJumpTable, Run, View};

/// The steps that a route might take next.
#[inline(always)]
pub(super) fn onward(from: Closed) -> Steps {
    let (arrival, walls) = (from.node.arrival().step(), from.cell.walls());
    let ahead = Steps::only(arrival.side(0));
    if from.node.parent() == from.tile {
        Steps::ALL
    } else if arrival.is_diagonal() {
        ahead | Steps::only(arrival.side(1)) | Steps::only(arrival)
    } else {
        let round =
            |behind, side| if walls.contains(behind) { Steps::only(side) } else { Steps::NONE };
        (ahead
            | round(arrival.corner(1), arrival.side(1))
            | round(arrival.corner(2), arrival.side(3)))
        .with_corners()
    }
}

/// Takes one step at a time, for a search that must see every tile. It expands
/// nearly the same tiles as plain A*, but reaches each once.
pub(super) struct DiagonalsFirst<'a>(pub Rules<'a>);

impl Expander for DiagonalsFirst<'_> {
    #[inline(always)]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        if view.is_rough(from.tile.tile()) {
            return self.0.open(from, Steps::ALL, estimate, frontier);
        }
        let rate = from.cell.ground().rate();
        frontier.open_few(view, from, onward(from), |_, _| rate, estimate);
    }
}

/// The same for a flood, which need not open every tile that it reaches. It records a straight run
/// at once, and opens only the cell where that stops.
pub(super) struct Runs<'a>(pub Rules<'a>);

impl Runs<'_> {
    /// The further a run gets ahead of the flood, the likelier that a cheaper one writes over it.
    pub const LONGEST: u32 = 16;
}

impl Expander for Runs<'_> {
    #[inline(always)]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        let at = from.tile.tile();
        if view.is_rough(at) {
            return self.0.open(from, Steps::ALL, estimate, frontier);
        }
        let (steps, rate) = (onward(from), from.cell.ground().rate());
        let sides = view.topology.sides();
        frontier.open_few(view, from, steps & !sides, |_, _| rate, estimate);
        let [cost, _] = view.topology.step_costs(rate);
        for step in steps & sides & from.cell.exits() {
            let (run, arrival) = (view.wall_bits.run(at, step), Arrival::new(step, Way::Step));
            let length = run.open().min(Self::LONGEST);
            let (mut cell, mut g) = (from.tile, from.node.g);
            let is_whole = (0..length).all(|_| {
                (cell, g) = (cell.after(step), g + cost);
                frontier.eighths_owed += 1;
                frontier.nodes.improve(cell, g, from.tile, arrival)
            });
            if is_whole && (!run.is_dead_end || length < run.open()) {
                frontier.open.push(g + estimate.at(cell), cell);
            }
        }
    }
}

/// Where a search may end, which no jump may pass over.
pub(super) trait Ends {
    /// The steps along a straight line to the first such cell, or else the most that there are.
    fn along(&self, from: IVec2, step: Step) -> u32;

    /// The same along a diagonal, to the first cell that is one or has one straight ahead.
    fn abreast(&self, from: IVec2, step: Step) -> u32;

    /// The same along a row, to the first cell whose column has one.
    fn level(&self, from: IVec2, step: Step) -> u32;
}

impl Ends for IVec2 {
    #[inline(always)]
    fn along(&self, from: IVec2, step: Step) -> u32 {
        let gap = self - from;
        let ahead = gap.dot(step.offset());
        if gap.perp_dot(step.offset()) == 0 && ahead > 0 { ahead as u32 } else { u32::MAX }
    }

    #[inline(always)]
    fn abreast(&self, from: IVec2, step: Step) -> u32 {
        let ahead = ((self - from) * step.offset()).min_element();
        if ahead > 0 { ahead as u32 } else { u32::MAX }
    }

    #[inline(always)]
    fn level(&self, from: IVec2, step: Step) -> u32 {
        self.along(from.with_y(self.y), step)
    }
}

impl Ends for [Area] {
    #[inline]
    fn along(&self, from: IVec2, step: Step) -> u32 {
        let first = |area: &Area| {
            let steps = area.gap_to(from).abs().max_element().max(1);
            area.contains(from + step.offset() * steps).then_some(steps as u32)
        };
        self.iter().filter_map(first).min().unwrap_or(u32::MAX)
    }

    #[inline]
    fn abreast(&self, from: IVec2, step: Step) -> u32 {
        let first = |area: &Area| {
            let [a, b] = [area.min, area.max].map(|corner| (corner - from) * step.offset());
            let steps = a.min(b).min_element().max(1);
            (steps <= a.max(b).min_element()).then_some(steps as u32)
        };
        self.iter().filter_map(first).min().unwrap_or(u32::MAX)
    }

    #[inline]
    fn level(&self, from: IVec2, step: Step) -> u32 {
        let first = |area: &Area| [*area].along(from.with_y(area.min.y), step);
        self.iter().map(first).min().unwrap_or(u32::MAX)
    }
}

/// Runs on to the next cells where a route might turn, and opens only those.
pub(super) struct Jump<'a, E: ?Sized> {
    pub rules: Rules<'a>,
    pub ends: &'a E,
    pub jumps: Option<&'a DiagonalJumpTable>,
}

/// With no table, a diagonal is followed no further than this in one expansion, to keep it short.
const MOST_STEPS: u32 = 48;

/// One diagonal yields no more jump points than this, or one more, in one expansion.
const MOST_LANDINGS: usize = 10;

pub(super) struct JumpScan<'a> {
    view: &'a View,
    costs: [Cost; 2],
    list: &'a mut [JumpPoint; 64],
    count: usize,
    eighths: u32,
}

impl<E: Ends + ?Sized> Expander for Jump<'_, E> {
    #[inline(always)]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        let (at, g) = (from.tile.tile(), from.node.g);
        if view.is_rough(at) {
            return self.rules.open(from, Steps::ALL, estimate, frontier);
        }
        let steps = onward(from) & from.cell.exits();
        open_jumps(
            view,
            from,
            estimate,
            frontier,
            #[inline(always)]
            |scan| {
                // Each direction has its own copy of the code, with its arithmetic folded away.
                self.quarter::<0>(scan, at, g, steps);
                self.quarter::<1>(scan, at, g, steps);
                self.quarter::<2>(scan, at, g, steps);
                self.quarter::<3>(scan, at, g, steps);
            },
        );
    }
}

/// Opens the jump points that `find` records.
#[inline(always)]
pub(super) fn open_jumps(
    view: &View,
    from: Closed,
    estimate: &impl Estimate,
    frontier: &mut Frontier,
    find: impl FnOnce(&mut JumpScan),
) {
    let Frontier { nodes, open, jump_points, eighths_owed, .. } = frontier;
    let costs = view.topology.step_costs(from.cell.ground().rate());
    let mut scan = JumpScan { view, costs, list: &mut jump_points.0, count: 0, eighths: 0 };
    find(&mut scan);

    *eighths_owed += 8 + scan.eighths + 8 * scan.count as u32;
    let jump_points = &mut scan.list[..scan.count];
    jump_points.iter_mut().for_each(|jump_point| jump_point.h = estimate.at(jump_point.cell));
    for &mut JumpPoint { cell, step, g, h } in jump_points {
        let arrival = Arrival::new(Step::from_index(step.into()), Way::Step);
        if nodes.improve(cell, g, from.tile, arrival) {
            open.push(g + h, cell);
        }
    }
}

impl<E: Ends + ?Sized> Jump<'_, E> {
    /// Jumps along one side, and the diagonal that follows it, if they are among `steps`.
    #[inline(always)]
    fn quarter<const SIDE: u32>(&self, scan: &mut JumpScan, at: IVec2, g: Cost, steps: Steps) {
        let step = Step::from_index(SIDE);
        if steps.contains(step) {
            scan.straight(at, g, step, self.ends.along(at, step));
        }
        let step = step.corner(0);
        if steps.contains(step) {
            let abreast = self.ends.abreast(at, step);
            let pause = match self.jumps {
                Some(jumps) => scan.diagonal_by_table(jumps, at, g, step, abreast),
                None => scan.diagonal(at, g, step, abreast.min(MOST_STEPS)),
            };
            if let Some(steps) = pause {
                let (at, g) = scan.after(at, g, step, steps);
                scan.record(at, g, step, true);
            }
        }
    }
}

/// A diagonal jump lands on whatever lies straight off it. It returns the steps after which it
/// paused, if it did: at a rough cell, at `limit`, or when it had found enough for now.
impl JumpScan<'_> {
    #[inline(always)]
    fn after(&self, from: IVec2, g: Cost, step: Step, steps: u32) -> (IVec2, Cost) {
        (
            from + step.offset() * steps as i32,
            g + Cost::from(steps) * self.costs[usize::from(step.is_diagonal())],
        )
    }

    /// Writing always, and counting only sometimes, needs no branch.
    #[inline(always)]
    fn record(&mut self, at: IVec2, g: Cost, step: Step, is_real: bool) {
        let jump_point = &mut self.list[self.count % 64];
        (jump_point.cell, jump_point.step, jump_point.g) = (TileId::new(at), step.index() as u8, g);
        self.count += usize::from(is_real);
    }

    #[inline(always)]
    pub fn straight(&mut self, from: IVec2, g: Cost, step: Step, end: u32) -> Run {
        let run = self.view.wall_bits.run(from, step);
        self.eighths += 1 + run.length / 256;
        let length = run.length.min(end);
        let (at, g) = self.after(from, g, step, length);
        self.record(at, g, step, length <= run.open());
        run
    }

    /// A jump along a row, on a map with no diagonals, lands on whatever lies up or down from it.
    /// It pauses as a diagonal one does.
    #[inline(always)]
    pub fn row(&mut self, from: IVec2, g: Cost, step: Step, limit: u32) {
        let enough = self.count + MOST_LANDINGS;
        for steps in 1.. {
            let (at, g) = self.after(from, g, step, steps);
            if steps >= limit.min(MOST_STEPS) || self.count >= enough || self.view.is_rough(at) {
                return self.record(at, g, step, true);
            }
            self.straight(at, g, step.side(1), u32::MAX);
            self.straight(at, g, step.side(3), u32::MAX);
            if self.view.wall_bits.is_wall(at + step.offset()) {
                return;
            }
        }
    }

    #[inline(always)]
    fn diagonal(&mut self, from: IVec2, g: Cost, step: Step, limit: u32) -> Option<u32> {
        let (mut steps, enough) = (1, self.count + MOST_LANDINGS);
        loop {
            let (at, g) = self.after(from, g, step, steps);
            if steps >= limit || self.count >= enough || self.view.is_rough(at) {
                return Some(steps);
            }
            let first = self.straight(at, g, step.side(0), u32::MAX);
            let second = self.straight(at, g, step.side(1), u32::MAX);
            if first.open().min(second.open()) == 0
                || self.view.wall_bits.is_wall(at + step.offset())
            {
                return None;
            }
            steps += 1;
        }
    }

    #[inline(always)]
    fn diagonal_by_table(
        &mut self,
        jumps: &DiagonalJumpTable,
        from: IVec2,
        g: Cost,
        step: Step,
        limit: u32,
    ) -> Option<u32> {
        let (mut diagonal, enough) = (jumps.jump(from, step), self.count + MOST_LANDINGS);
        loop {
            let stop = diagonal.next_stop();
            let (at, g) = self.after(from, g, step, stop.steps);
            if stop.steps >= limit || self.count >= enough || self.view.is_rough(at) {
                return Some(stop.steps.min(limit));
            }
            self.straight(at, g, step.side(0), u32::MAX);
            self.straight(at, g, step.side(1), u32::MAX);
            if stop.is_last {
                return None;
            }
        }
    }
}
