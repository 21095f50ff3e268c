//! The cells that a piece has yet to step on. Each step of a route is counted in the board's flows while it is here.

use glam::IVec2;

use crate::geometry::Step;
use crate::route::Route;
use crate::search::Flows;

#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub cell: IVec2,
    /// The step into it, or none for a link.
    pub step: Option<Step>,
    /// The waypoint of the route that one who steps here is heading for.
    pub waypoint: usize,
    is_counted: bool,
}

impl Mark {
    fn count(self, change: i16, flows: &mut Flows) {
        self.step
            .filter(|_| self.is_counted)
            .into_iter()
            .for_each(|it| flows.count(self.cell, it, change));
    }
}

/// The next mark is the last in the list.
#[derive(Debug, Default)]
pub(super) struct Trail(Vec<Mark>);

impl Trail {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn next(&self) -> Option<Mark> {
        self.0.last().copied()
    }

    pub fn ahead(&self) -> impl Iterator<Item = Mark> + Clone {
        self.0.iter().rev().copied()
    }

    /// Lays the whole of a route that goes tile by tile, its start included.
    pub fn lay(&mut self, route: &Route, flows: &mut Flows) {
        self.clear(flows);
        let cell_of =
            |waypoint| Some(route.class.topology.tile_at(route.point(waypoint)?.as_vec2()));
        let (mut waypoint, mut marks) = (0, Vec::new());
        for (cell, step) in route.cells() {
            marks.push(Mark { cell, step, waypoint, is_counted: true });
            while cell_of(waypoint) == Some(cell) {
                waypoint += 1;
            }
        }
        marks.into_iter().rev().for_each(|mark| self.push(mark, flows));
    }

    pub fn clear(&mut self, flows: &mut Flows) {
        self.pass(self.len(), flows);
    }

    /// Drops the next so many marks.
    pub fn pass(&mut self, count: usize, flows: &mut Flows) {
        for mark in self.0.drain(self.0.len() - count..) {
            mark.count(-1, flows);
        }
    }

    /// Leads on from the first of some cells, by way of the rest. The last is that of the next mark, if it has any.
    pub fn lead_in(&mut self, cells: &[IVec2], is_counted: bool, flows: &mut Flows) {
        let end = self.next().filter(|it| Some(&it.cell) == cells.last());
        self.pass(usize::from(end.is_some()), flows);
        let waypoint = end.or(self.next()).map_or(0, |it| it.waypoint);
        for pair in cells.windows(2).rev() {
            self.push(
                Mark { cell: pair[1], step: Step::between(pair[0], pair[1]), waypoint, is_counted },
                flows,
            );
        }
    }

    fn push(&mut self, mark: Mark, flows: &mut Flows) {
        mark.count(1, flows);
        self.0.push(mark);
    }
}
