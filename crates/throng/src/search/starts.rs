//! The tiles that a search sets out from.

use glam::IVec2;

use super::request::RouteRequest;
use crate::error::PathError;
use crate::geometry::Steps;
use crate::nav::{Reachability, View, ZonedView};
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
        let tile = zoned.cell_for(request.start);
        let one = |tile| Self { tile, sides: Steps::NONE };
        if view.is_open(tile) {
            return Ok(one(tile));
        }
        let is_wedged = zoned.is_open_underfoot(view.topology.tile_at(request.start));
        let error = match view.cells.index(view.topology.tile_at(request.start)) {
            _ if is_wedged => PathError::NoRoom,
            Some(_) => PathError::StartBlocked,
            None => PathError::StartOutside,
        };
        // It leaves by a forbidden side only if there is no other.
        let [allowed, any] = [zoned, zoned.without_zones()]
            .map(|zoned| !zoned.cell(tile).walls() & view.topology.sides());
        let sides = if allowed == Steps::NONE { any } else { allowed };
        match sides {
            _ if !request.for_agent => Err(error),
            _ if is_wedged => way_to_room(zoned, request, work).map(one).ok_or(error),
            Steps::NONE => way_out(zoned, request, work).map(one).ok_or(error),
            sides => Ok(Self { tile, sides }),
        }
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

/// Where an agent deep in a wall comes out: the nearest open tile, unless that is cut off from the
/// goal and one a little further is not.
fn way_out(zoned: ZonedView, request: &RouteRequest, work: &mut Work) -> Option<IVec2> {
    const DETOUR: u32 = 2;
    let view = zoned.view;
    let from = request.start - view.class.shift();
    let goal = view.cell_for(request.goal.nearest_to(request.start).1);
    let nearest =
        view.nearest(from, RouteRequest::ESCAPE_RANGE, |tile| view.is_open(tile), work)?;
    let distance = nearest.chebyshev_distance(view.topology.tile_at(from));
    let leads_on =
        |tile| zoned.is_open(tile) && view.reach_between_open(tile, goal) != Reachability::No;
    view.nearest(from, (distance + DETOUR).min(RouteRequest::ESCAPE_RANGE), leads_on, work)
        .or(Some(nearest))
}

/// Where a wide agent that walls have closed in on can squeeze out to, without going through one.
fn way_to_room(zoned: ZonedView, request: &RouteRequest, work: &mut Work) -> Option<IVec2> {
    let (view, start) = (zoned.view, request.start);
    let from = start - view.class.shift();
    let has_room = |cell: IVec2| {
        let to = request.fitted(zoned, cell, start) + view.class.shift();
        let mut line = view.topology.line(start.into(), to.into());
        view.is_open(cell) && line.all(|span| zoned.is_open_underfoot(span.tile))
    };
    work.charge(16 * view.class.width as u32);
    view.nearest(from, view.class.width as u32, has_room, work)
}
