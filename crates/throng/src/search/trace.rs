//! Follows parents back from the end of a search, and keeps the tiles that matter.

use std::task::Poll;

use super::nodes::{Node, Way};
use crate::collections::Pages;
use crate::geometry::{Step, TileId, Topology};
use crate::work::Work;

/// An end of a route, a wall on it, an end of a link, or a tile where it turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Turn {
    pub cell: TileId,
    /// How the route comes to it.
    pub way: Way,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Trace {
    at: TileId,
    heading: Option<Step>,
    has_diagonals: bool,
}

impl Trace {
    pub fn from_end(at: TileId, topology: Topology) -> Self {
        Self { at, heading: None, has_diagonals: topology.has_diagonals() }
    }

    /// Adds the turns, from the end back to the start.
    #[inline]
    pub fn resume(
        &mut self,
        node_at: impl Fn(TileId) -> Option<Node>,
        turns: &mut Pages<Turn>,
        work: &mut Work,
    ) -> Poll<()> {
        while !work.is_spent() {
            work.charge_eighths(2);
            let Some(node) = node_at(self.at).filter(|node| node.parent() != self.at) else {
                turns.push(Turn { cell: self.at, way: Way::Step });
                return Poll::Ready(());
            };
            let (step, way) = (node.arrival().step(), node.arrival().way());
            if self.heading != Some(step) || way != Way::Step {
                turns.push(Turn { cell: self.at, way });
            }
            // A jump can go along a diagonal and then straight, or with no diagonals along a row
            // and then a column.
            let gap = self.at.tile() - node.parent().tile();
            let mut heading = (way != Way::Link).then_some(step);
            if heading.is_some() && !step.is_diagonal() && gap.x != 0 && gap.y != 0 {
                let first = match self.has_diagonals {
                    true => gap.signum() * gap.abs().min_element(),
                    false => gap.with_y(0),
                };
                turns
                    .push(Turn { cell: TileId::new(node.parent().tile() + first), way: Way::Step });
                heading = Some(Step::towards(first));
            }
            (self.at, self.heading) = (node.parent(), heading);
        }
        Poll::Pending
    }
}

/// Where a route ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finish {
    pub cell: TileId,
    /// In tile space.
    pub point: glam::Vec2,
    /// The number of the target that it reaches, or else aims at.
    pub target: usize,
    pub is_partial: bool,
}
