//! A finished route: its tiles, its waypoints, and the walls and links on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec2, Vec2};

use crate::geometry::{Clearance, Cost, Step, TileId};
use crate::map::{AgentClass, Revision};
use crate::nav::{Grid, Shift, View, Wall, ZonedView};
use crate::search::{RouteRequest, Target, Turn, Way};
use crate::work::Work;

/// A way across a grid, both as the tiles that the search chose and as smoothed waypoints.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub(crate) request: RouteRequest,
    pub(super) turns: Vec<Turn>,
    pub(crate) waypoints: Vec<Vec2>,
    /// The walls and links, in order.
    pub(crate) gates: Vec<Gate>,
    /// The cells of the gates that are walls.
    pub(super) breaches: BTreeSet<TileId>,
    pub(super) walls: Vec<Wall>,
    pub(super) cost: Cost,
    /// The cost of each target, if its request asked for those.
    pub(super) costs: Option<Vec<Option<Cost>>>,
    pub(super) target: (usize, Option<Target>),
    pub(super) is_partial: bool,
    pub(super) is_blocked: bool,
    pub(crate) class: Arc<AgentClass>,
    pub(crate) clearance: Clearance,
    /// The view's edits when the search began, and its closings when the route was last checked.
    pub(super) searched: Revision,
    pub(super) checked: Revision,
    pub(super) origin: IVec2,
}

/// The view that a search reads, and its state when the search began.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub(super) class: Arc<AgentClass>,
    pub(super) edits: Revision,
    pub(super) closings: Revision,
    /// The origin of its tile space.
    pub(super) tile: IVec2,
}

impl Origin {
    pub fn now(view: &View, is_query: bool) -> Self {
        let edit_log = &view.edit_log;
        let class = if is_query { &view.class_for_queries } else { &view.class };
        let (edits, closings) = (edit_log.edits(), edit_log.closings());
        Self { class: class.clone(), edits, closings, tile: view.origin() }
    }
}

/// A waypoint that an agent cannot just walk through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gate {
    pub waypoint: usize,
    pub cell: TileId,
    /// The far end and the key of a link. Otherwise this is a wall.
    pub link: Option<(TileId, u64)>,
}

/// A link on a route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// The link's key.
    pub link: u64,
    /// The waypoint where the route enters it.
    pub from: Vec2,
    /// The next waypoint, where the route leaves it.
    pub to: Vec2,
}

impl Route {
    /// Every tile from the start to the end, each one step or one link from the last.
    ///
    /// An agent of even width is centred on the highest corner of each.
    pub fn tiles(&self) -> impl Iterator<Item = IVec2> {
        self.cells().map(|(cell, _)| cell + self.origin)
    }

    /// The smoothed line, both ends included. A disc of the request's radius that follows it
    /// touches only the [`walls`](Self::walls), to within 0.002 of a tile, and pays no more than it
    /// would through the centres of the tiles.
    ///
    /// The line jumps at each of the [`crossings`](Self::crossings).
    pub fn waypoints(&self) -> &[Vec2] {
        &self.waypoints
    }

    /// The [origin](Grid::origin) of the tile space that its points are in.
    pub fn origin(&self) -> IVec2 {
        self.origin
    }

    /// The walls that must be broken and the doors that must be opened, in order.
    pub fn walls(&self) -> &[Wall] {
        &self.walls
    }

    /// The links that it takes, in order.
    pub fn crossings(&self) -> impl Iterator<Item = Crossing> {
        self.gates.iter().filter_map(|gate| self.crossing(gate))
    }

    /// The cost of the [`tiles`](Self::tiles), tolls and links included, where a straight step on
    /// ordinary ground is 1.
    pub fn cost(&self) -> f64 {
        self.class.topology.in_tiles(self.cost)
    }

    /// The cost of the best route to a target, by its number, if the search has found one. Unless it
    /// [priced every target](RouteRequest::pricing_every_target), it knows only the one that it chose.
    pub fn cost_to(&self, target: usize) -> Option<f64> {
        let own = (target == self.chosen() && !self.is_partial).then_some(self.cost);
        let cost = self.costs.as_ref().map_or(own, |all| *all.get(target)?);
        Some(self.class.topology.in_tiles(cost?))
    }

    /// The request that it answers.
    pub fn request(&self) -> &RouteRequest {
        &self.request
    }

    /// The number of the target that was chosen: see [`Goal::any_of`](crate::Goal::any_of).
    pub fn chosen(&self) -> usize {
        self.target.0
    }

    /// That target, as it was when the route was asked for.
    pub(crate) fn chosen_target(&self) -> Option<Target> {
        self.target.1
    }

    /// Whether the route ends short of the goal: see [`RouteRequest::or_nearest`].
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Whether a wall was built across the route while it was being found. It is good up to there.
    pub fn is_blocked(&self) -> bool {
        self.is_blocked
    }

    pub(super) fn empty(request: RouteRequest, origin: Origin) -> Self {
        Self {
            clearance: request.clearance(&origin.class),
            request,
            turns: Vec::new(),
            waypoints: Vec::new(),
            gates: Vec::new(),
            breaches: BTreeSet::new(),
            walls: Vec::new(),
            cost: 0,
            costs: None,
            target: (0, None),
            is_partial: false,
            is_blocked: false,
            class: origin.class,
            searched: origin.edits,
            checked: origin.closings,
            origin: origin.tile,
        }
    }

    /// The same route in a grid's present tile space, unless it has been left too far behind.
    pub(crate) fn on(self: &Arc<Self>, grid: &Grid) -> Option<Arc<Self>> {
        if self.origin == grid.origin() {
            return Some(self.clone());
        }
        let (mut route, shift) = (Self::clone(self), Shift::new(self.origin, grid));
        let ends = route.gates.iter_mut().flat_map(|gate| {
            [&mut gate.cell].into_iter().chain(gate.link.as_mut().map(|(exit, _)| exit))
        });
        for cell in route.turns.iter_mut().map(|turn| &mut turn.cell).chain(ends) {
            *cell = shift.cell(*cell)?;
        }
        route.breaches = self.breaches.iter().map(|cell| cell.moved(shift.cells)).collect();
        route.waypoints.iter_mut().for_each(|point| *point = shift.point(*point));
        route.target.1 = self.target.1.map(|target| target.shifted(shift));
        route.request.shift(shift);
        route.origin = grid.origin();
        Some(Arc::new(route))
    }

    /// Each cell from the start to the end, with the step into it. The first has none, nor has the exit of a link.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (IVec2, Option<Step>)> {
        let runs = self.turns.windows(2).flat_map(|run| {
            let (to, gap) = (run[1].cell.tile(), run[1].cell.tile() - run[0].cell.tile());
            let step = (run[1].way != Way::Link).then(|| Step::towards(gap));
            let steps = step.map_or(1, |_| gap.abs().max_element());
            (0..steps).rev().map(move |left| (to - gap.signum() * left, step))
        });
        self.turns.first().map(|start| (start.cell.tile(), None)).into_iter().chain(runs)
    }

    /// Takes off its cost whatever was added only to steer its search.
    pub(super) fn leave_out_congestion(&mut self, with: ZonedView, work: &mut Work) {
        let without = ZonedView { zones: self.request.zones(), ..with };
        if without.zones.len() == with.zones.len() && self.request.flows.is_none() {
            return;
        }
        let added = |(to, step): (IVec2, Option<Step>)| {
            let (step, from) = (step?, to - step?.offset());
            let [more, less] = [with, without].map(|zoned| {
                let [here, there] = [from, to].map(|it| zoned.ground(it));
                zoned.view.topology.step_cost(step, here.rate(), there.rate()) + there.toll()
            });
            work.charge_eighths(1 + 4 * with.marks_per_cell());
            Some(more.saturating_sub(less) + self.request.flow_cost(from, step, &self.class))
        };
        self.cost = self.cost.saturating_sub(self.cells().filter_map(added).sum());
        self.request.flows = None;
    }

    /// Puts the shut sides that it crosses among its walls, in their order.
    pub(super) fn list_gates(&mut self, zoned: ZonedView, work: &mut Work) {
        if !zoned.view.cells.sides.has_gates() {
            return;
        }
        let (mut walls, mut on_tiles) = (Vec::new(), self.walls.iter().peekable());
        for (cell, step) in self.cells() {
            work.charge_eighths(2);
            let on_side = step.and_then(|step| zoned.wall_between(cell - step.offset(), cell));
            walls.extend(on_side.filter(|it| it.across.is_some()));
            walls.extend(on_tiles.next_if(|it| it.tile == cell + self.origin));
        }
        walls.extend(on_tiles);
        self.walls = walls;
    }

    /// What is left of a route whose walls and links are all behind, with other waypoints.
    pub(crate) fn ending_with(&self, waypoints: Vec<Vec2>) -> Self {
        let mut route = Self { waypoints, gates: Vec::new(), ..self.clone() };
        route.request.start = route.waypoints[0];
        route
    }

    pub(crate) fn crossing(&self, gate: &Gate) -> Option<Crossing> {
        let (_, link) = gate.link?;
        let [from, to] = *self.waypoints.get(gate.waypoint..)?.first_chunk()?;
        Some(Crossing { link, from, to })
    }

    /// A waypoint, in view space.
    #[inline]
    pub(crate) fn point(&self, waypoint: usize) -> Option<glam::DVec2> {
        Some((*self.waypoints.get(waypoint)? - self.class.shift()).into())
    }

    /// The gates at this waypoint and after it.
    #[inline]
    pub(crate) fn gates_from(&self, waypoint: usize) -> &[Gate] {
        &self.gates[self.gates.partition_point(|gate| gate.waypoint < waypoint)..]
    }

    /// The link that leads on from a waypoint, if one does.
    #[inline]
    pub(crate) fn link_from(&self, waypoint: usize) -> Option<&Gate> {
        self.gates_from(waypoint)
            .first()
            .filter(|gate| gate.waypoint == waypoint && gate.link.is_some())
    }
}
