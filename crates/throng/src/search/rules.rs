//! Every move that the rules allow: steps, and also tolls, links, gates, zones and cut corners.
//!
//! This is the slow and general way to expand a tile. Searches use it only where they must.

use super::estimate::Estimate;
use super::frontier::{Closed, Expander, Frontier};
use super::goal::GoalKind;
use super::nodes::{Arrival, Way};
use super::request::{RouteRequest, WaypointMode};
use crate::geometry::{Cost, Steps, TileId};
use crate::nav::{View, ZonedView};

/// No best route costs this much, and adding an estimate to it cannot overflow.
const CEILING: Cost = Cost::MAX - (1 << 58);

#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    zoned: ZonedView<'a>,
    request: &'a RouteRequest,
    has_plain_steps: bool,
    pub limit: Cost,
    is_backwards: bool,
}

impl<'a> Rules<'a> {
    pub fn new(zoned: ZonedView<'a>, request: &'a RouteRequest) -> Self {
        let limit = if let GoalKind::Flood(limit) = request.goal.0 { limit } else { CEILING };
        let has_plain_steps = zoned.zones.is_empty()
            && request.flows.is_none()
            && request.waypoint_mode != WaypointMode::CuttingCorners
            && limit == CEILING;
        Self { zoned, request, has_plain_steps, limit, is_backwards: false }
    }

    /// For a search from the goal.
    pub fn backwards(self) -> Self {
        Self { is_backwards: true, ..self }
    }

    /// Whether plain steps between open cells are all that there is.
    pub fn are_plain(&self) -> bool {
        self.zoned.view.has_only_steps() && self.has_plain_steps()
    }

    /// Like [`are_plain`](Self::are_plain), whatever its flows and its limit.
    pub fn allow_only_steps(&self) -> bool {
        self.zoned.view.has_only_steps()
            && self.zoned.zones.is_empty()
            && self.request.waypoint_mode != WaypointMode::CuttingCorners
    }

    pub fn has_plain_steps(&self) -> bool {
        self.has_plain_steps
    }

    /// Opens whichever of `steps` are allowed, and the far end of any link.
    #[inline]
    pub fn open(
        &self,
        from: Closed,
        steps: Steps,
        estimate: &impl Estimate,
        frontier: &mut Frontier,
    ) {
        if !self.has_usual_steps(from) {
            // Nothing leaves a wall by a diagonal, unless a zone has opened it.
            let is_in_wall = !from.cell.is_open() && self.zoned.zones.is_empty();
            let steps = if is_in_wall { steps & self.zoned.view.topology.sides() } else { steps };
            return self.open_slowly(from, steps, estimate, frontier);
        }
        let view = self.zoned.view;
        let rate_of = |tile, way| view.cells.rate(tile, way);
        match steps {
            Steps::ALL => frontier.open_many(view, from, steps, rate_of, estimate),
            _ => frontier.open_few(view, from, steps, rate_of, estimate),
        }
        self.open_walls_and_links(from, steps, estimate, frontier);
    }

    /// Whether the steps from a cell to the open ones round it go by their rates alone.
    #[inline(always)]
    pub fn has_usual_steps(&self, from: Closed) -> bool {
        let view = self.zoned.view;
        let is_lopsided =
            self.is_backwards && view.topology.pays_on_entry() || view.has_gate(from.tile.tile());
        self.has_plain_steps && !is_lopsided && from.cell.is_open() && from.node.g < CEILING / 2
    }

    /// Opens what is left once those steps have been taken.
    #[inline(always)]
    pub fn open_walls_and_links(
        &self,
        from: Closed,
        steps: Steps,
        estimate: &impl Estimate,
        frontier: &mut Frontier,
    ) {
        let (view, tile) = (self.zoned.view, from.tile.tile());
        if view.has_only_steps() {
            return;
        }
        // Nearly every wall is solid, and needs no more thought.
        let into_walls = (steps & from.cell.walls() & view.topology.sides())
            .filter(|step| view.passable.get(tile + step.offset()))
            .fold(Steps::NONE, |all, step| all | Steps::only(step));
        if into_walls != Steps::NONE || view.hops.is_end(tile) {
            self.open_slowly(from, into_walls, estimate, frontier);
        }
    }

    fn open_slowly(
        &self,
        from: Closed,
        steps: Steps,
        estimate: &impl Estimate,
        frontier: &mut Frontier,
    ) {
        let (view, tile) = (self.zoned.view, from.tile.tile());
        let Self { zoned, request, .. } = *self;
        frontier.eighths_owed +=
            8 + 8 * (zoned.marks_per_cell() + u32::from(request.flows.is_some()));
        if zoned.ends_move(tile) && from.node.parent() != from.tile {
            return;
        }
        let departure = request.departure(zoned, tile);
        let mut open = |to: TileId, cost: Cost, arrival| {
            let g = from.node.g.saturating_add(cost);
            if g <= self.limit && frontier.nodes.improve(to, g, from.tile, arrival) {
                frontier.open.push(g + estimate.at(to), to);
            }
        };
        for step in steps {
            let (taken, (start, way)) = match self.is_backwards {
                true => (departure.step_back(step), (tile + step.offset(), step.reversed())),
                false => (departure.step(step), (tile, step)),
            };
            if let Some((cost, there)) = taken {
                let cost = cost + request.flow_cost(start, way, &view.class);
                let way = if there.is_open() { Way::Step } else { Way::Wall };
                open(from.tile.after(step), cost, Arrival::new(step, way));
            }
        }
        if view.hops.is_end(tile) {
            let mut count = 0;
            let mut cross = |to: TileId, cost| {
                if departure.can_land_in(to.tile()) {
                    open(to, cost, Arrival::BY_LINK);
                    count += 1;
                }
            };
            match self.is_backwards {
                true => view.hops.arriving(from.tile).for_each(|hop| cross(hop.from, hop.cost)),
                false => view.hops.leaving(from.tile).for_each(|hop| cross(hop.to, hop.cost)),
            }
            frontier.eighths_owed += 8 * count;
        }
    }
}

impl Expander for Rules<'_> {
    #[inline]
    fn expand(&self, view: &View, from: Closed, estimate: &impl Estimate, frontier: &mut Frontier) {
        self.open(from, self.steps(view), estimate, frontier);
    }
}
