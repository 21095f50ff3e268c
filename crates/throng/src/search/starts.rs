//! The tiles that a search sets out from.

use glam::IVec2;

use super::request::RouteRequest;
use crate::error::PathError;
use crate::geometry::Steps;
use crate::nav::{Escape, Reachability, View, ZonedView};
use crate::work::Work;

/// Usually one tile. An agent that a wall was built on may leave by any open side, since only the
/// search can tell which of them leads to the goal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Starts {
    tile: IVec2,
    sides: Steps,
}

impl Starts {
    #[inline]
    pub fn of(
        zoned: ZonedView,
        request: &RouteRequest,
        work: &mut Work,
    ) -> Result<Self, PathError> {
        let view = zoned.view;
        let tile = zoned.start_for(request.start);
        let one = |tile| Self { tile, sides: Steps::NONE };
        if view.is_open(tile) {
            return Ok(one(tile));
        }
        let is_wedged = zoned.is_open_underfoot(view.topology.tile_at(request.start));
        let error = match zoned.is_loaded(request.start) {
            _ if is_wedged => PathError::NoRoom,
            true => PathError::StartBlocked,
            false => PathError::StartOutside,
        };
        if !request.for_agent {
            return Err(error);
        }
        // It leaves by a forbidden side only if there is no other.
        let [allowed, any] = [zoned, zoned.without_zones()]
            .map(|zoned| !zoned.cell(tile).walls() & view.topology.sides());
        let by_sides = Self { tile, sides: if allowed == Steps::NONE { any } else { allowed } };

        let (class, start) = (&*view.class, request.start);
        let goal = view.cell_for(request.goal.nearest_to(start).1);
        let clearance = request.clearance(class);
        let escape = Escape::new(zoned.grid, class, Some(view), start, clearance, Some(goal));
        let leads_on =
            |cell| zoned.is_open(cell) && view.reach_between_open(cell, goal) != Reachability::No;
        if is_wedged || any == Steps::NONE {
            return escape.exit(leads_on, work).map(one).ok_or(error);
        }
        let is_cornered =
            escape.is_under_footprint() && by_sides.tiles().all(|side| escape.is_pocket(side));
        let exit = is_cornered.then(|| escape.exit(leads_on, work)).flatten();
        Ok(exit.filter(|&cell| !escape.is_pocket(cell)).map_or(by_sides, one))
    }

    pub fn tiles(self) -> impl Iterator<Item = IVec2> {
        let alone = (self.sides == Steps::NONE).then_some(self.tile);
        alone.into_iter().chain(self.sides.map(move |step| self.tile + step.offset()))
    }

    /// False only if `tile` is certainly out of reach.
    #[inline]
    pub fn may_reach(self, view: &View, tile: IVec2) -> bool {
        // A start that was built on mid-search has no region, but the search has already left it.
        let may_reach = |start| !view.is_open(start) || view.reach(start, tile) != Reachability::No;
        self.tiles().any(may_reach)
    }
}
