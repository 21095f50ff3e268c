//! Jump Point Search with no diagonal steps.
//!
//! Of equal ways it takes only the one that goes along a row first. So a row plays the part of a
//! diagonal, and a route leaves a column only where a wall has just ended.

use super::estimate::Estimate;
use super::frontier::{Closed, Expander, Frontier};
use super::jump_points::{Ends, onward, open_jumps};
use super::rules::Rules;
use crate::geometry::{Step, Steps};
use crate::nav::View;

pub(super) struct FourWayJump<'a, E: ?Sized> {
    pub rules: Rules<'a>,
    pub ends: &'a E,
}

impl<E: Ends + ?Sized> Expander for FourWayJump<'_, E> {
    #[inline(always)]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        let (at, g, arrival) = (from.tile.tile(), from.node.g, from.node.arrival().step());
        if view.is_rough(at) {
            return self.rules.open(from, Steps::STRAIGHT, estimate, frontier);
        }
        let [east, north, west, south] = [0, 1, 2, 3].map(Step::from_index);
        let turns = Steps::sides(false, arrival.offset().y == 0, false, arrival.offset().y == 0);
        let steps = (onward(from) | turns) & from.cell.exits();
        open_jumps(view, from, estimate, frontier, |scan| {
            for step in [north, south].into_iter().filter(|&step| steps.contains(step)) {
                scan.straight(at, g, step, self.ends.along(at, step));
            }
            for step in [east, west].into_iter().filter(|&step| steps.contains(step)) {
                scan.row(at, g, step, self.ends.level(at, step));
            }
        });
    }
}
