//! What a caller asks for.

use glam::{IVec2, Vec2};

use super::flows::Flows;
use super::goal::{Goal, Targets};
use super::method::Method;
use crate::error::PathError;
use crate::geometry::{Clearance, Cost, PLAIN_STEP, Step, Topology};
use crate::map::{AgentClass, MAX_RADIUS, Profile, Units, Zone};
use crate::nav::{Departure, Shift, ZonedView};
use crate::work::Work;

/// A request for a route from a point of tile space to a [`Goal`].
///
/// | Case | Outcome |
/// |---|---|
/// | The ends share a tile, or the start is in range | a route of that one tile, at no cost |
/// | An end is not finite | [`PathError::InvalidPoint`] |
/// | An end is off the map | [`PathError::StartOutside`] or [`PathError::GoalOutside`] |
/// | An end is in a wall, breakable or not | [`PathError::StartBlocked`] or [`PathError::GoalBlocked`] |
/// | An end is too near a wall for the radius | it moves clear, keeping the agent over its tile |
/// | No tile in range of any target can be reached | [`PathError::Unreachable`] |
#[derive(Clone, Debug, PartialEq)]
pub struct RouteRequest {
    pub(crate) start: Vec2,
    pub(crate) goal: Goal,
    pub(crate) radius: f32,
    pub(crate) profile: Profile,
    pub(crate) zones: Vec<Zone>,
    /// Whether the last of the zones is only for this one search.
    has_detour: bool,
    /// If it has any, the zone before that one is made from them.
    pub(crate) units: Option<Units>,
    pub(crate) flows: Option<Flows>,
    pub(crate) method: Method,
    pub(crate) waypoint_mode: WaypointMode,
    pub(crate) or_nearest: bool,
    pub(crate) for_agent: bool,
    pub(crate) prices_every_target: bool,
    /// Whether its goal was chosen to flee to, and is nearer to a threat than it should be.
    pub(crate) is_cornered: bool,
    /// Whether the start and the goal come from tile numbers, and have yet to be counted from an origin.
    is_numbered: [bool; 2],
}

/// How the tiles of a route become waypoints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum WaypointMode {
    /// The line is pulled taut.
    #[default]
    Smooth,
    /// See [`RouteRequest::tile_by_tile`].
    TileByTile,
    /// See [`RouteRequest::cutting_corners`].
    CuttingCorners,
}

impl RouteRequest {
    /// The radius of a request that gives none, in tiles.
    pub const DEFAULT_RADIUS: f32 = 0.3;
    /// The largest radius, in tiles.
    pub const MAX_RADIUS: f32 = MAX_RADIUS;
    /// The most zones.
    pub const MAX_ZONES: usize = 8;
    /// How many tiles an agent in a wall, or off the map, will cross to reach open ground.
    pub const ESCAPE_RANGE: u32 = crate::nav::Escape::RANGE;

    /// A request for the best route to a point, a [`Target`](crate::Target) or a [`Goal`].
    pub fn new(start: Vec2, goal: impl Into<Goal>) -> Self {
        Self {
            start,
            goal: goal.into(),
            radius: Self::DEFAULT_RADIUS,
            profile: Profile::default(),
            zones: Vec::new(),
            has_detour: false,
            units: None,
            flows: None,
            method: Method::default(),
            waypoint_mode: WaypointMode::Smooth,
            or_nearest: false,
            for_agent: false,
            prices_every_target: false,
            is_cornered: false,
            is_numbered: [false; 2],
        }
    }

    /// A request for the best route between the centres of two square tiles.
    pub fn between_tiles(start: IVec2, goal: IVec2) -> Self {
        let squares = Topology::default();
        Self { is_numbered: [true; 2], ..Self::new(squares.centre(start), squares.centre(goal)) }
    }

    /// Starts somewhere else.
    pub fn with_start(self, start: Vec2) -> Self {
        Self { start, is_numbered: [false, self.is_numbered[1]], ..self }
    }

    /// Ends somewhere else.
    pub fn with_goal(self, goal: impl Into<Goal>) -> Self {
        Self { goal: goal.into(), is_numbered: [self.is_numbered[0], false], ..self }
    }

    /// Keeps the waypoints this far from walls, from 0 to [`MAX_RADIUS`](Self::MAX_RADIUS).
    ///
    /// The agent plans as a square of whole tiles that holds its disc, priced by the dearest of them.
    /// So it passes every gap as wide as itself, and no narrower one.
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sees the terrain as this profile does.
    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Obeys this zone, as well as any given before.
    pub fn with_zone(mut self, zone: Zone) -> Self {
        self.zones.insert(self.zones().len(), zone);
        self
    }

    /// Plans round this zone too, but never has to keep out of it. Call it after `with_zone`.
    pub(crate) fn with_detour(mut self, zone: Zone) -> Self {
        self.zones.push(zone);
        Self { has_detour: true, ..self }
    }

    /// Minds those who hold tiles, as a zone of them says, in place of any that it minded.
    pub(crate) fn with_units(mut self, units: Units, zone: Zone) -> Self {
        let first = self.zones().len();
        self.zones.splice(first..first + usize::from(self.units.is_some()), [zone]);
        Self { units: Some(units), ..self }
    }

    /// Chooses the search.
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Puts the waypoints on the centres of the route's tiles, with no smoothing.
    pub fn tile_by_tile(self) -> Self {
        Self { waypoint_mode: self.waypoint_mode.max(WaypointMode::TileByTile), ..self }
    }

    /// Goes [`tile_by_tile`](Self::tile_by_tile), and may step diagonally past one wall's corner.
    /// It never squeezes between two.
    pub fn cutting_corners(self) -> Self {
        Self { waypoint_mode: WaypointMode::CuttingCorners, ..self }
    }

    /// Accepts a partial route if the goal cannot be reached, is in a wall or is off the map.
    ///
    /// It ends at the reachable tile nearest the goal's tile, the cheapest among equals. Of several
    /// targets, it aims at the nearest in a straight line.
    pub fn or_nearest(self) -> Self {
        Self { or_nearest: true, ..self }
    }

    /// Goes on past the nearest target until it has the [cost of each](crate::Route::cost_to). That is
    /// much quicker than a search for each. The route still leads to the nearest.
    pub fn pricing_every_target(self) -> Self {
        Self { prices_every_target: true, ..self }
    }

    /// Plans for an agent that will walk the route.
    ///
    /// A start in a wall, or off the map, then leads out to open ground within
    /// [`ESCAPE_RANGE`](Self::ESCAPE_RANGE). A route that an edit blocked during its search is
    /// delivered at once, to be walked as far as the wall, where any other is sought once more.
    pub fn for_agent(self) -> Self {
        Self { for_agent: true, ..self }
    }

    /// Where the route starts.
    pub fn start(&self) -> Vec2 {
        self.start
    }

    /// Where the route should end.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// How far the waypoints keep from walls.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// How it sees the terrain.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The zones that the game gave it.
    pub(crate) fn zones(&self) -> &[Zone] {
        &self.zones
            [..self.zones.len() - usize::from(self.has_detour) - usize::from(self.units.is_some())]
    }

    #[inline]
    pub(crate) fn departure<'a>(&self, zoned: ZonedView<'a>, cell: IVec2) -> Departure<'a> {
        Departure::new(zoned, cell, self.waypoint_mode == WaypointMode::CuttingCorners)
    }

    /// What its flows add to a step.
    #[inline]
    pub(crate) fn flow_cost(&self, from: IVec2, step: Step, class: &AgentClass) -> Cost {
        self.flows.as_ref().map_or(0, |flows| flows.costs_from(from, class)(step))
    }

    /// Whether its waypoints are smoothed, rather than [`tile_by_tile`](Self::tile_by_tile).
    pub(crate) fn is_smoothed(&self) -> bool {
        self.waypoint_mode == WaypointMode::Smooth
    }

    /// Checks everything that does not depend on the map.
    pub fn validate(&self) -> Result<(), PathError> {
        if !self.start.is_finite() {
            return Err(PathError::InvalidPoint);
        }
        if self.zones().len() > Self::MAX_ZONES {
            return Err(PathError::TooManyZones);
        }
        self.goal.validate()?;
        self.class()?;
        self.method.validate()
    }

    /// Brings whatever comes from tile numbers into the tile space that a shift from zero leads to.
    pub(crate) fn place(&mut self, shift: Shift) {
        if shift.cells == IVec2::ZERO {
            return;
        }
        let [start, goal] = std::mem::take(&mut self.is_numbered);
        self.start = if start { shift.point(self.start) } else { self.start };
        if goal || self.goal.has_numbered_targets() {
            self.goal =
                self.goal.map(|it| if goal || it.is_numbered() { it.shifted(shift) } else { it });
        }
    }

    /// Follows the origin, once it has been [placed](Self::place).
    pub(crate) fn shift(&mut self, shift: Shift) {
        self.goal = self.goal.map(|target| target.shifted(shift));
        (self.start, self.is_numbered) = (shift.point(self.start), [false; 2]);
    }

    /// A point that stands for its goal, if it leaves the means to the planner.
    pub(crate) fn shared_goal(&self) -> Option<Vec2> {
        self.goal.first_centre().filter(|_| self.method.is_automatic() && !self.prices_every_target)
    }

    /// Whether both move by the same rules, wherever they go.
    pub(crate) fn has_rules_of(&self, other: &Self) -> bool {
        (self.waypoint_mode, &self.zones, &self.flows)
            == (other.waypoint_mode, &other.zones, &other.flows)
            && self.class() == other.class()
    }

    /// What its detour adds to the cost of a tile.
    pub(super) fn detour_cost(&self, tile: IVec2) -> Cost {
        let detour = self.zones.last().filter(|_| self.has_detour);
        detour.and_then(|zone| zone.extra_cost(tile)).map_or(0, |cost| cost as Cost * PLAIN_STEP)
    }

    /// How far from the walls of its view the route keeps.
    pub(crate) fn clearance(&self, class: &AgentClass) -> Clearance {
        class.clearance(if self.waypoint_mode == WaypointMode::CuttingCorners {
            0.0
        } else {
            self.radius
        })
    }

    /// A point of tile space, moved into a cell and clear of its walls, in view space.
    pub(crate) fn fitted(&self, zoned: ZonedView, cell: IVec2, point: Vec2) -> Vec2 {
        let class = &zoned.view.class;
        let zoned = if zoned.forbids(cell) { zoned.without_zones() } else { zoned };
        zoned.cell(cell).fit(
            zoned.view.topology,
            cell,
            point - class.shift(),
            self.clearance(class).fitted(),
        )
    }

    /// The start in tile space, once it is clear of the walls of its cell, if the route could end there.
    pub(super) fn end_at_start(&self, zoned: ZonedView, cell: IVec2) -> Option<Vec2> {
        (self.is_smoothed() && zoned.can_stand_in(cell))
            .then(|| self.fitted(zoned, cell, self.start) + zoned.view.class.shift())
    }

    #[inline]
    pub(crate) fn class(&self) -> Result<AgentClass, PathError> {
        AgentClass::new(&self.profile, self.radius)
    }
}

impl Default for RouteRequest {
    fn default() -> Self {
        Self::new(Vec2::ZERO, Vec2::ZERO)
    }
}

impl Targets {
    /// Like [`reached_in`](Self::reached_in), for the first cell of a search. An
    /// agent that is in range already need not move.
    pub(super) fn reached_at_start(
        &self,
        zoned: ZonedView,
        cell: IVec2,
        request: &RouteRequest,
        work: &mut Work,
    ) -> Option<(usize, Vec2)> {
        let met = request.end_at_start(zoned, cell).and_then(|point| {
            self.list.iter().find(|it| it.1.is_met(zoned.grid, &zoned.view.class, point, work))
        });
        met.map(|&(number, _)| (number, request.start))
            .or_else(|| self.reached_in(zoned, cell, work))
    }
}
