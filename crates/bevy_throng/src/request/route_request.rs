//! The component that asks for a route.

use bevy::prelude::*;
use throng::{
    Objects, PathError, PlacedGrid, RouteRequest as TileRequest, Simulation, Stop, Units,
};

use crate::agent::{Agent, Touched};
use crate::order::{Destination, Question};

/// Asks for a route from a point of the world, for a cursor's preview or an AI's estimate.
///
/// Insert it on any entity to join the queue. The answer triggers
/// [`RouteFound`](crate::RouteFound) or [`RouteFailed`](crate::RouteFailed) there, and removes it.
/// Removing it cancels it. If it is replaced during its search, that search's route is still
/// reported, so a request that changes every frame gets answers.
///
/// For an answer at once, pass it to [`Pathfinder::find`](crate::Pathfinder::find) instead.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::{RouteFound, RouteRequest};
/// fn estimate(mut commands: Commands) {
///     commands
///         .spawn(RouteRequest::new(Vec2::ZERO, vec2(300.0, 80.0)))
///         .observe(|found: On<RouteFound>| info!("{} tiles away", found.route.cost()));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_throng::request"]
#[component(immutable, on_insert = Touched::note_request, on_remove = Touched::note_request)]
pub struct RouteRequest {
    from: Vec2,
    #[entities]
    to: Question,
    agent: Agent,
}

impl RouteRequest {
    /// A request for the best route to a point, an entity, or a [`Destination`] with all its
    /// settings. Of a list of stops, only the first is used.
    pub fn new(from: Vec2, to: impl Into<Destination>) -> Self {
        Self { from, to: Question::from(to.into()), agent: Agent::default() }
    }

    /// Plans for this agent's radius and profile, instead of the default agent's.
    pub fn for_agent(self, agent: &Agent) -> Self {
        Self { agent: agent.clone(), ..self }
    }

    /// A request with no goal, for an agent's [range](crate::Pathfinder::move_range) or a
    /// [list of tiles](crate::Pathfinder::route_through). It goes tile by tile.
    pub fn for_move(from: Vec2, agent: &Agent) -> Self {
        Self::new(from, Destination::point(from).tile_by_tile()).for_agent(agent)
    }

    /// Starts on a [floor](crate::Floor). The floor of its goal is the destination's own.
    /// [`Pathfinder::request_for`](crate::Pathfinder::request_for) starts on an agent's.
    pub fn from_floor(self, floor: i16) -> Self {
        Self { to: Question { from_floor: floor, ..self.to }, ..self }
    }

    /// Goes on past the nearest of [several targets](Destination::any_of), until the route has the
    /// [cost of each](crate::Route::cost_to). That is much quicker than a search for each.
    pub fn pricing_every_target(self) -> Self {
        Self { to: Question { prices_every_target: true, ..self.to }, ..self }
    }

    /// See [`Destination::among`]. Whoever holds the tile that it starts from is left out.
    pub fn among(self, units: Units) -> Self {
        Self { to: Question { destination: self.to.destination.among(units), ..self.to }, ..self }
    }

    /// See [`Destination::with_zone`].
    pub fn with_zone(self, zone: Entity) -> Self {
        Self {
            to: Question { destination: self.to.destination.with_zone(zone), ..self.to },
            ..self
        }
    }

    /// Checks what can be checked with no map.
    pub(crate) fn validate(&self) -> Result<(), PathError> {
        self.to.destination.order.stops().try_for_each(Stop::validate)?;
        self.sized(TileRequest::new(self.from, self.from)).validate()
    }

    pub(crate) fn priority(&self) -> i8 {
        self.to.destination.order.stop(0).priority
    }

    pub(crate) fn in_tiles(
        &self,
        (key, map): (u64, PlacedGrid),
        objects: &dyn Objects,
        simulation: &Simulation,
    ) -> Result<TileRequest, PathError> {
        self.validate()?;
        let stop = self.to.destination.order.stop(0);
        let start = PlacedGrid { layout: &map.layout.on(self.to.from_floor), ..map };
        let request = self.sized(stop.request(self.from, start, objects));
        let request =
            if self.to.prices_every_target { request.pricing_every_target() } else { request };
        Ok(stop
            .units
            .into_iter()
            .fold(request, |it, units| simulation.among(units, key, map.grid, it)))
    }

    fn sized(&self, request: TileRequest) -> TileRequest {
        request.with_radius(self.agent.radius).with_profile(self.agent.profile.clone())
    }
}
