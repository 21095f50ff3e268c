//! One stop of an order, and its translation into a request in tile space.

use std::sync::Arc;

use glam::Vec2;

use super::environment::{Environment, Objects};
use crate::crowd::{AgentId, Formation};
use crate::error::PathError;
use crate::geometry::{Layout, Topology};
use crate::map::{Units, Zone};
use crate::nav::PlacedGrid;
use crate::route::Route;
use crate::search::{Goal, Method, RouteRequest, Target, WaypointMode};

/// How near an agent must get to an object, in tiles.
const TOUCHING: f32 = 0.5;

/// Something in the world to walk to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// A point, and its floor. It is pinned to the map when the order is taken, and moves with it.
    Point(Vec2, i16),
    /// The map's footprint that has this key, or else the [object](Objects::object) that has.
    Object(u64),
}

/// What an agent is to do about the targets of a stop.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Purpose {
    /// It gets within range of one.
    #[default]
    Reach,
    /// It gets that range away from all of them, as they move. See [`Goal::away_from`].
    Flee,
    /// It has no targets, and goes anywhere in range, by this seed. See [`Goal::anywhere_within`].
    Wander(u64),
    /// It marches to a point in formation, with all who have an equal stop.
    March(Arc<March>),
}

/// How a squad marches to a stop.
#[derive(Clone, Debug, Default)]
pub struct March {
    /// The shape that it keeps.
    pub formation: Formation,
    /// The direction of the world that it faces at the end. Otherwise it faces the way that it came.
    pub facing: Option<Vec2>,
}

impl PartialEq for March {
    fn eq(&self, other: &Self) -> bool {
        // The members of a squad share one, and each is compared on every beat.
        std::ptr::eq(self, other)
            || (&self.formation, self.facing) == (&other.formation, other.facing)
    }
}

/// A place to get to, and the rules for getting there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stop {
    /// The agent goes to whichever of these has the cheapest route.
    pub targets: Vec<Aim>,
    /// What it does about them.
    pub purpose: Purpose,
    /// Whether it goes on to the next stop, if there is one, when it cannot reach this.
    pub is_optional: bool,
    /// See [`Target::within`].
    pub range: f32,
    /// See [`Target::in_sight`].
    pub needs_sight: bool,
    /// The keys of [zones](Objects::zone) to obey as they change.
    pub zone_keys: Vec<u64>,
    /// Zones to obey as they are.
    pub zones: Vec<Zone>,
    /// How it treats those who hold tiles, as they stand when its route is found.
    pub units: Option<Units>,
    /// Whether it waits for a way to open, instead of failing.
    pub keeps_trying: bool,
    /// See [`RouteRequest::or_nearest`].
    pub or_nearest: bool,
    /// Whether its route is smoothed.
    pub waypoints: WaypointMode,
    /// The search to use.
    pub method: Method,
    /// It goes ahead of lower priorities in the queue.
    pub priority: i8,
    /// Agents that set out together with the same number share one search.
    pub group: Option<u64>,
    /// A route to walk, in place of a search, if it suits the agent.
    pub route: Option<Arc<Route>>,
}

/// What a stop's names mean just now.
#[derive(Clone, Copy)]
pub(super) struct Scenery<'a> {
    pub map: PlacedGrid<'a>,
    /// Where the map lay when the stop's points were pinned to it.
    pub pin: &'a Layout,
    pub objects: &'a dyn Objects,
    /// The agent's radius, if it holds tiles and so can get no nearer to an object than beside it.
    pub holder_radius: Option<f32>,
    /// How many stops the agent has been past, so that a looped order wanders somewhere new each time.
    pub passed: u32,
    /// Who asks, so that it does not flee from itself.
    pub agent: Option<(AgentId, &'a dyn Environment)>,
}

impl Stop {
    /// A stop at a point of the world.
    pub fn point(point: Vec2) -> Self {
        Self { targets: vec![Aim::Point(point, 0)], ..Self::default() }
    }

    /// A stop at a footprint, or at an object that the agent chases as it moves. See [`Aim::Object`].
    pub fn object(key: u64) -> Self {
        Self { targets: vec![Aim::Object(key)], ..Self::default() }
    }

    /// A stop at the end of a route that has been found already, under that route's rules.
    pub fn along(route: Arc<Route>, layout: &Layout) -> Self {
        let (request, end) = (route.request(), route.waypoints().last());
        Self {
            targets: Vec::from_iter(
                end.map(|&end| Aim::Point(layout.to_world(end), layout.floor_at(end))),
            ),
            zones: request.zones().to_vec(),
            units: request.units,
            or_nearest: request.or_nearest,
            waypoints: request.waypoint_mode,
            method: request.method,
            route: Some(route),
            ..Self::default()
        }
    }

    /// The default agent's request for a route to it, from a point of the world on the layout's floor.
    pub fn request(&self, from: Vec2, map: PlacedGrid, objects: &dyn Objects) -> RouteRequest {
        self.request_in(
            Scenery { map, pin: map.layout, objects, holder_radius: None, passed: 0, agent: None },
            map.layout.to_tiles(from),
        )
    }

    /// Checks what can be checked with no map.
    pub fn validate(&self) -> Result<(), PathError> {
        if self.zones.len() + self.zone_keys.len() > RouteRequest::MAX_ZONES {
            return Err(PathError::TooManyZones);
        }
        let stand_in = |aim: &Aim| match *aim {
            Aim::Point(point, _) => Target::point(point).within(self.range),
            Aim::Object(_) => Target::point(Vec2::ZERO).within(self.range),
        };
        if let Purpose::March(march) = &self.purpose {
            march.formation.validate()?;
            march
                .facing
                .is_none_or(Vec2::is_finite)
                .then_some(())
                .ok_or(PathError::InvalidPoint)?;
        }
        match self.targets.len() {
            0 if self.is_choice() => Target::point(Vec2::ZERO).within(self.range).validate(),
            0 => Err(PathError::NoTarget),
            1..=Goal::MAX_TARGETS => self.targets.iter().try_for_each(|it| stand_in(it).validate()),
            _ => Err(PathError::TooManyTargets),
        }?;
        self.method.validate()
    }

    /// Whether a search must choose where it is.
    pub(super) fn is_choice(&self) -> bool {
        matches!(self.purpose, Purpose::Flee | Purpose::Wander(_))
    }

    pub(super) fn has_objects(&self) -> bool {
        self.targets.iter().any(|aim| matches!(aim, Aim::Object(_)))
    }

    /// The number of the target to head for, given the route that has been found for this stop.
    pub(super) fn chosen(&self, route: Option<&Route>) -> Option<usize> {
        let chosen = if self.targets.len() == 1 { Some(0) } else { route.map(Route::chosen) };
        chosen.filter(|&number| number < self.targets.len() && !self.is_choice())
    }

    /// The point to stand on, in tile space, if it is no more than that.
    pub(super) fn as_point(&self, pin: &Layout) -> Option<Vec2> {
        match self.targets[..] {
            [Aim::Point(at, floor)]
                if self.range == 0.0 && !self.needs_sight && !self.is_choice() =>
            {
                Some(pin.on(floor).to_tiles(at))
            }
            _ => None,
        }
    }

    /// A target as it stands now, unless it is gone.
    pub(super) fn target(&self, number: usize, scenery: Scenery) -> Option<Target> {
        let Scenery { map: PlacedGrid { grid, layout }, pin, objects, holder_radius, .. } = scenery;
        let target = match *self.targets.get(number)? {
            Aim::Point(point, floor) => {
                Target::point(pin.on(floor).to_tiles(point)).within(self.range)
            }
            Aim::Object(key)
                if self.purpose == Purpose::Flee
                    && scenery.agent.is_some_and(|(id, it)| it.carries(id, key)) =>
            {
                return None;
            }
            Aim::Object(key) => match grid.footprint(key) {
                Some(footprint) => {
                    Target::building(footprint, grid.topology()).on(grid).within(self.range)
                }
                None => {
                    let object = objects.object(key)?;
                    let target = Target::point(layout.on(object.floor).to_tiles(object.position));
                    match holder_radius.map(|it| beside([it, object.radius], grid.topology())) {
                        Some([least, most]) if self.range < least => target.within(most).in_sight(),
                        _ => target.within(self.range.max(TOUCHING)).hovering(),
                    }
                }
            },
        };
        Some(if self.needs_sight { target.in_sight() } else { target })
    }

    pub(super) fn goal(&self, scenery: Scenery) -> Goal {
        let targets = (0..self.targets.len()).map(|number| self.target(number, scenery));
        match self.purpose {
            Purpose::Flee => Goal::away_from(targets.flatten(), self.range),
            Purpose::Wander(seed) => {
                Goal::anywhere_within(self.range, seed ^ u64::from(scenery.passed) << 32)
            }
            _ => Goal::any_of(targets),
        }
    }

    /// Every zone that it obeys, as they stand now.
    pub(super) fn all_zones<'a>(
        &'a self,
        objects: &'a dyn Objects,
    ) -> impl Iterator<Item = &'a Zone> {
        self.zones.iter().chain(self.zone_keys.iter().filter_map(|&key| objects.zone(key)))
    }

    pub(super) fn request_in(&self, scenery: Scenery, start: Vec2) -> RouteRequest {
        let mut request = RouteRequest::new(start, self.goal(scenery)).with_method(self.method);
        // No place on a map that has no floors is nearer than another to a floor.
        let is_on_ground = |aim: &Aim| match *aim {
            Aim::Point(_, floor) => floor == 0,
            Aim::Object(key) => scenery.objects.object(key).is_none_or(|it| it.floor == 0),
        };
        request.waypoint_mode = self.waypoints;
        request.or_nearest = self.or_nearest
            && (scenery.map.grid.floor_rows().is_some() || self.targets.iter().any(is_on_ground));
        request.zones.extend(self.all_zones(scenery.objects).cloned());
        request
    }
}

/// The least and the most that two agents of these radii are apart, when the tiles that they hold are a step apart.
fn beside(radii: [f32; 2], topology: Topology) -> [f32; 2] {
    let widths = radii.map(|radius| (2.0 * radius).ceil().max(1.0));
    let apart = (widths[0] + widths[1]) / 2.0;
    let along = if topology.has_diagonals() { apart } else { apart - 1.0 };
    [apart, Vec2::new(apart, along).length().min(Target::MAX_RANGE)]
}
