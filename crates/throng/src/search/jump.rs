//! Expanders that skip the many equal ways across ground of one cost.
//!
//! Of equal ways they take only the one whose diagonal steps come first, which turns only where a
//! wall has just ended. That holds among cells of one cost. A *rough* cell, beside another cost or
//! a breakable wall or at a link, opens all its neighbours as plain A* would.

use glam::IVec2;

use super::estimate::Estimate;
use super::expand::{Closed, Expander, Frontier};
use super::nodes::{Arrival, Way};
use super::rules::Rules;
use crate::grid::{Area, Cost, Run, Slant, Slants, Step, Steps, TileId, View};

/// The steps that a route might take next.
#[inline(always)]
fn onward(from: Closed) -> Steps {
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

/// Takes one step at a time. It expands nearly the same tiles as plain A*, but reaches each once.
pub(super) struct DiagonalsFirst<'a>(pub Rules<'a>);

impl Expander for DiagonalsFirst<'_> {
    #[inline(always)]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        if view.is_rough(from.tile.tile()) {
            return self.0.open(from, Steps::ALL, estimate, frontier);
        }
        let rate = from.cell.ground().rate();
        frontier.open_few(view, from, onward(from), |_| rate, estimate);
    }
}

/// Where a search may end, which no jump may pass over.
pub(super) trait Ends {
    /// The steps along a straight line to the first such cell, or else the most that there are.
    fn along(&self, from: IVec2, step: Step) -> u32;

    /// The same along a diagonal, to the first cell that is one or has one straight ahead.
    fn abreast(&self, from: IVec2, step: Step) -> u32;

    fn hold(&self, cell: IVec2) -> bool;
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
    fn hold(&self, cell: IVec2) -> bool {
        *self == cell
    }
}

impl Ends for [Area] {
    #[inline]
    fn along(&self, from: IVec2, step: Step) -> u32 {
        let first = |area: &Area| {
            let steps = area.gap_to(from).max_element().max(1);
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
    fn hold(&self, cell: IVec2) -> bool {
        self.iter().any(|area| area.contains(cell))
    }
}

/// Runs on to the next cell where a route might turn, and opens only that.
pub(super) struct Jump<'a, E: ?Sized> {
    pub rules: Rules<'a>,
    pub ends: &'a E,
    pub slants: Option<&'a Slants>,
    /// After opening so many cells off one diagonal, it leaves the rest for later.
    pub patience: u32,
}

/// A diagonal is followed for no more looks than this in one expansion, which keeps each short.
const MOST_LOOKS: u32 = 48;

/// One expansion.
struct Leap<'a, E: ?Sized, H> {
    view: &'a View,
    ends: &'a E,
    parent: TileId,
    costs: [Cost; 2],
    estimate: &'a H,
    frontier: &'a mut Frontier,
}

impl<E: Ends + ?Sized> Expander for Jump<'_, E> {
    #[inline(always)]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        let (at, g) = (from.tile.tile(), from.node.g);
        if view.is_rough(at) {
            return self.rules.open(from, Steps::ALL, estimate, frontier);
        }
        let costs = view.topology.step_costs(from.cell.ground().rate());
        let mut leap = Leap { view, ends: self.ends, parent: from.tile, costs, estimate, frontier };
        let steps = onward(from) & from.cell.exits();
        // Each direction has its own copy of the code, with its arithmetic folded away.
        leap.quarter::<0>(self, at, g, steps);
        leap.quarter::<1>(self, at, g, steps);
        leap.quarter::<2>(self, at, g, steps);
        leap.quarter::<3>(self, at, g, steps);
    }
}

impl<E: Ends + ?Sized, H: Estimate> Leap<'_, E, H> {
    /// Jumps along one side, and the diagonal that follows it, if they are among `steps`.
    #[inline(always)]
    fn quarter<const SIDE: u32>(&mut self, jump: &Jump<E>, at: IVec2, g: Cost, steps: Steps) {
        let step = Step::from_index(SIDE);
        if steps.contains(step) {
            self.straight(at, g, step);
        }
        if steps.contains(step.corner(0)) {
            self.diagonal(jump, at, g, step.corner(0));
        }
    }

    #[inline(never)]
    fn open(&mut self, cell: IVec2, g: Cost, step: Step) {
        let (to, frontier) = (TileId::new(cell), &mut *self.frontier);
        frontier.crumbs_owed += 3;
        if frontier.nodes.improve(to, g, self.parent, Arrival::new(step, Way::Step)) {
            frontier.open.push(g + self.estimate.at(to), to);
        }
    }

    /// Returns the run, and whether it found anything.
    #[inline(always)]
    fn straight(&mut self, from: IVec2, g: Cost, step: Step) -> (Run, bool) {
        let run = self.view.lanes.run(from, step);
        self.frontier.crumbs_owed += 1 + run.length / 256;
        let length = run.length.min(self.ends.along(from, step));
        let is_found = length <= run.open();
        if is_found {
            self.open(
                from + step.offset() * length as i32,
                g + Cost::from(length) * self.costs[0],
                step,
            );
        }
        (run, is_found)
    }

    #[inline(always)]
    fn diagonal(&mut self, jump: &Jump<E>, mut at: IVec2, mut g: Cost, step: Step) {
        let mut patience = jump.patience;
        for _ in 0..MOST_LOOKS {
            let steps = match jump.slants.map(|slants| slants.jump(at, step)) {
                None => 1,
                Some(Slant::Turn(steps)) => steps.min(self.ends.abreast(at, step)),
                Some(Slant::DeadEnd(steps)) => match self.ends.abreast(at, step) {
                    abreast if abreast <= steps => abreast,
                    _ => return,
                },
            };
            at += step.offset() * steps as i32;
            g += Cost::from(steps) * self.costs[1];
            if patience == 0 || self.view.is_rough(at) || self.ends.hold(at) {
                break;
            }
            let (across, found_across) = self.straight(at, g, step.side(0));
            let (along, found_along) = self.straight(at, g, step.side(1));
            if across.open() == 0
                || along.open() == 0
                || self.view.lanes.is_wall(at + step.offset())
            {
                return;
            }
            patience -= u32::from(found_across || found_along);
        }
        self.open(at, g, step);
    }
}
