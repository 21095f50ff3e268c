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
    /// How many routes enter the cell by each step, and by any.
    entering: [u16; 8],
    total: u16,
    /// What it costs to get past whoever stands on the tile, in steps.
    standing: u8,
}

/// Clones share their cells until one is written, and are equal until then.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flows(Arc<TileMap<Flow>>);

impl Flows {
    /// Adds a route's step into a cell, or with -1 takes it away.
    pub fn count(&mut self, cell: IVec2, step: Step, change: i16) {
        let Flow { entering, total, .. } = Arc::make_mut(&mut self.0).get_mut(cell);
        for count in [&mut entering[step.index()], total] {
            *count = count.wrapping_add_signed(change);
        }
    }

    /// How many routes enter a cell.
    pub fn entering(&self, cell: IVec2) -> u16 {
        self.0.get(cell).total
    }

    pub fn set_standing(&mut self, tile: IVec2, cost: u8) {
        if self.0.get(tile).standing != cost {
            Arc::make_mut(&mut self.0).get_mut(tile).standing = cost;
        }
    }

    /// One route counts for nothing, since it may be the agent's own.
    #[inline]
    pub fn cost(&self, from: IVec2, step: Step, class: &AgentClass) -> Cost {
        let (to, others) = (from + step.offset(), |count: u16| Cost::from(count.saturating_sub(1)));
        let (here, there) = (self.0.get(from), self.0.get(to));
        let standing = match class.width {
            1 => there.standing,
            _ => class.tiles_under(to).map(|it| self.0.get(it).standing).fold(0, u8::max),
        };
        AGAINST * others(here.entering[step.reversed().index()])
            + ALONGSIDE * others(there.total)
            + PLAIN_STEP * Cost::from(standing)
    }
}

impl PartialEq for Flows {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
