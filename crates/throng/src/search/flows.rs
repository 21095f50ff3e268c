//! Where the agents that hold tiles mean to go, so that a search can keep out of their way.
//!
//! It only adds cost. Going against others costs the most, so streams form, each with a lane of its own.

use std::sync::Arc;

use glam::IVec2;

use crate::collections::TileMap;
use crate::geometry::{Cost, PLAIN_STEP, Step};
use crate::map::AgentClass;

/// What a step costs for each route that takes it the other way, and for each that enters the same cell.
const AGAINST: Cost = PLAIN_STEP / 2;
const ALONGSIDE: Cost = PLAIN_STEP / 16;

#[derive(Clone, Copy, Debug, Default)]
struct Flow {
    /// How many routes leave the cell by each step, and how many enter it. So a step reads one cell.
    leaving: [u16; 8],
    entering: u16,
    /// What it costs to get past whoever stands on the tile, in steps.
    standing: u8,
}

/// Clones share their cells until one is written, and are equal until then.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flows(Arc<TileMap<Flow>>);

impl Flows {
    /// Adds a route's step into a cell, or with -1 takes it away.
    pub fn count(&mut self, cell: IVec2, step: Step, change: i16) {
        let (cells, add) =
            (Arc::make_mut(&mut self.0), |it: &mut u16| *it = it.wrapping_add_signed(change));
        add(&mut cells.get_mut(cell).entering);
        add(&mut cells.get_mut(cell - step.offset()).leaving[step.index()]);
    }

    /// How many routes enter a cell.
    pub fn entering(&self, cell: IVec2) -> u16 {
        self.0.get(cell).entering
    }

    pub fn set_standing(&mut self, tile: IVec2, cost: u8) {
        if self.0.get(tile).standing != cost {
            Arc::make_mut(&mut self.0).get_mut(tile).standing = cost;
        }
    }

    /// What they add to each step from a cell. One route counts for nothing, since it may be the agent's own.
    #[inline]
    pub fn costs_from(&self, from: IVec2, class: &AgentClass) -> impl Fn(Step) -> Cost {
        let (flow_at, others) =
            (self.0.near(from), |count: u16| Cost::from(count.saturating_sub(1)));
        move |step| {
            let (to, there) = (from + step.offset(), flow_at(from + step.offset()));
            let standing = match class.width {
                1 => there.standing,
                _ => class.tiles_under(to).map(|it| flow_at(it).standing).fold(0, u8::max),
            };
            AGAINST * others(there.leaving[step.reversed().index()])
                + ALONGSIDE * others(there.entering)
                + PLAIN_STEP * Cost::from(standing)
        }
    }
}

impl PartialEq for Flows {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
