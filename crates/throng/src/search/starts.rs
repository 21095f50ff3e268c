//! The tiles that a search sets out from.

use glam::IVec2;

use super::Request;
use crate::grid::{Reach, Steps, View};
use crate::{PathError, Work};

/// Usually one tile. An agent that a wall was built on may leave by any open side, since only the
/// search can tell which of them leads to the goal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Starts {
    tile: IVec2,
    sides: Steps,
}

impl Starts {
    pub fn of(view: &View, request: &Request, work: &mut Work) -> Result<Self, PathError> {
        let tile = view.topology.tile_at(request.start);
        let one = |tile| Self { tile, sides: Steps::NONE };
        let cell = view.cells.get(tile);
        if cell.is_open() {
            return Ok(one(tile));
        }
        let error = match view.cells.index(tile) {
            Some(_) => PathError::StartBlocked,
            None => PathError::StartOutside,
        };
        match cell.exits() & Steps::STRAIGHT {
            _ if !request.for_agent => Err(error),
            Steps::NONE => way_out(view, request, work).map(one).ok_or(error),
            sides => Ok(Self { tile, sides }),
        }
    }

    pub fn tiles(self) -> impl Iterator<Item = IVec2> {
        let alone = (self.sides == Steps::NONE).then_some(self.tile);
        alone.into_iter().chain(self.sides.map(move |step| self.tile + step.offset()))
    }

    /// False only if `tile` is certainly out of reach.
    pub fn may_reach(self, view: &View, tile: IVec2) -> bool {
        // A start that was built on mid-search has no region, but the search has already left it.
        let may_reach = |start| !view.is_open(start) || view.reach(start, tile) != Reach::No;
        view.is_open(tile) && self.tiles().any(may_reach)
    }
}

/// Where an agent deep in a wall comes out: the nearest open tile, unless that is cut off from the
/// goal and one a little further is not.
fn way_out(view: &View, request: &Request, work: &mut Work) -> Option<IVec2> {
    const DETOUR: u32 = 2;
    let [start, goal] = [request.start, request.goal].map(|point| view.topology.tile_at(point));
    let nearest =
        view.nearest(request.start, Request::ESCAPE_RANGE, |tile| view.is_open(tile), work)?;
    let within = (nearest.chebyshev_distance(start) + DETOUR).min(Request::ESCAPE_RANGE);
    view.nearest(request.start, within, |tile| view.reach(tile, goal) != Reach::No, work)
        .or(Some(nearest))
}
