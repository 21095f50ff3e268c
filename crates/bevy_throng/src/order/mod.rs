//! The order that a game gives.

mod changes;
#[cfg(feature = "serde")]
mod saved;
mod stop;

use std::sync::Arc;

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use throng::{Method, PathError, RouteRequest as TileRequest};

pub(crate) use self::changes::ChangedOrders;
pub use self::stop::Target;
pub(crate) use self::stop::{Scenery, Stop};
use crate::route::Route;

/// An order to walk somewhere.
///
/// Inserting it gives the order, replacing it changes the order, and removing it stops the agent.
/// [`Arrived`](crate::Arrived) or [`OrderFailed`](crate::OrderFailed) removes it, so the same order
/// given again is a new one. It is safe to insert every frame: the agent walks its old route until
/// the new one is found.
///
/// A point is pinned to the map when the order is taken, and moves with it. One too near a wall for
/// the agent's radius is moved clear, keeping the agent over its tile.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::prelude::*;
/// # let [keep, thief, well, mill] = [Entity::PLACEHOLDER; 4];
/// # let [gate, tower] = [Vec2::ZERO; 2];
/// let shoot = Destination::entity(keep).within(6.0).in_sight();
/// let chase = Destination::entity(thief).keep_trying();
/// let fetch = Destination::any_of([well, mill]);
/// let patrol = Destination::point(gate).then(Destination::point(tower)).looped();
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", reflect(Serialize, Deserialize))]
#[component(immutable, map_entities, on_insert = ChangedOrders::note, on_remove = ChangedOrders::note)]
pub struct Destination {
    /// Never empty.
    pub(crate) stops: Arc<Vec<Stop>>,
    is_looped: bool,
    speed_limit: Option<f32>,
}

/// The settings below apply to every stop that the order has so far.
impl Destination {
    /// An order to walk to a point of the world.
    pub fn point(target: Vec2) -> Self {
        Self::any_of([target])
    }

    /// An order to walk up to a building, or to catch up with anything else that has a `Transform`.
    ///
    /// The agent plans again when the target has moved by a fifth of the distance to it. The order
    /// fails with [`PathError::NoTarget`] if the target is despawned.
    pub fn entity(target: Entity) -> Self {
        Self::any_of([target])
    }

    /// An order to walk to whichever of these points or entities has the cheapest route.
    ///
    /// It takes one search. If the chosen entity is despawned, the agent chooses again.
    pub fn any_of(targets: impl IntoIterator<Item = impl Into<Target>>) -> Self {
        Self::of(Stop::new(targets.into_iter().map(Into::into), TileRequest::default()))
    }

    /// An order to walk a route that has been found already, such as one shown under the cursor.
    ///
    /// If the route was not found for this agent's place, radius and profile, or is blocked, the
    /// agent plans its own way to the route's end, by the same rules. The route's zones stay as they
    /// were, tile for tile: name one with [`with_zone`](Self::with_zone) to follow it as it changes.
    pub fn along(route: Route) -> Self {
        let end = route.waypoints().next_back().map(Target::Point);
        let mut stop = Stop::new(end, route.in_tiles.request().clone());
        stop.route = Some(route);
        Self::of(stop)
    }

    /// Goes on to `next` without halting. Each stop but the last triggers
    /// [`ReachedStop`](crate::ReachedStop), and a stop that fails ends the whole order.
    ///
    /// If the result replaces this order on an agent, the agent keeps its place in the list. See
    /// also [`AddDestination`].
    pub fn then(mut self, next: Self) -> Self {
        Arc::make_mut(&mut self.stops).extend(Arc::unwrap_or_clone(next.stops));
        let speed_limit = self.speed_limit.or(next.speed_limit);
        Self { is_looped: self.is_looped || next.is_looped, speed_limit, ..self }
    }

    /// Goes back to the first stop after the last, for ever.
    pub fn looped(self) -> Self {
        Self { is_looped: true, ..self }
    }

    /// Stops once the agent's centre is this many tiles from the target, from 0 to 128. For a
    /// building, that is from its nearest part, and standing beside it is always near enough. For
    /// any other entity, half a tile is, or touching it.
    pub fn within(self, range: f32) -> Self {
        self.with_each(|stop| stop.range = range)
    }

    /// Stops only where no wall stands between the agent and the target.
    pub fn in_sight(self) -> Self {
        self.with_each(|stop| stop.needs_sight = true)
    }

    /// Obeys the [`Zone`](crate::Zone) on this entity for as long as it has one, as well as any
    /// given before. When the zone changes, the agent obeys it at once, and plans again in spare time.
    pub fn with_zone(self, zone: Entity) -> Self {
        self.with_each(|stop| stop.zones.push(zone))
    }

    /// Waits for a way to open, instead of failing, while there is none.
    pub fn keep_trying(self) -> Self {
        self.with_each(|stop| stop.keeps_trying = true)
    }

    /// Walks to the nearest reachable tile, instead of failing, if the target cannot be reached.
    /// With [`keep_trying`](Self::keep_trying), the agent then waits there.
    pub fn or_nearest(self) -> Self {
        self.with_settings(TileRequest::or_nearest)
    }

    /// Walks from the centre of one tile to the next, with no smoothing.
    pub fn tile_by_tile(self) -> Self {
        self.with_settings(TileRequest::tile_by_tile)
    }

    /// Walks [`tile_by_tile`](Self::tile_by_tile), and may step diagonally past one wall's corner.
    pub fn cutting_corners(self) -> Self {
        self.with_settings(TileRequest::cutting_corners)
    }

    /// Walks the whole order no faster than this many tiles a second, to keep pace with others.
    pub fn with_speed_limit(self, speed: f32) -> Self {
        Self { speed_limit: Some(speed), ..self }
    }

    /// Chooses the search.
    pub fn with_method(self, method: Method) -> Self {
        self.with_settings(|settings| settings.with_method(method))
    }

    /// Goes ahead of lower priorities in the queue. The default is 0.
    pub fn with_priority(self, priority: i8) -> Self {
        self.with_settings(|settings| settings.with_priority(priority))
    }

    /// The targets of each stop, in order.
    pub fn stops(&self) -> impl ExactSizeIterator<Item = &[Target]> {
        self.stops.iter().map(|stop| &stop.targets[..])
    }

    pub(crate) fn in_group(self, group: u64) -> Self {
        self.with_settings(|settings| settings.in_group(group))
    }

    pub(crate) fn stop_after(&self, stop: usize) -> Option<usize> {
        Some(stop + 1).filter(|&next| next < self.stops.len()).or(self.is_looped.then_some(0))
    }

    pub(crate) fn starting_at(&self, stop: usize) -> Self {
        let (passed, rest) = self.stops.split_at(stop);
        let again = if self.is_looped { passed } else { &[] };
        Self { stops: Arc::new([rest, again].concat()), ..*self }
    }

    /// Whether this is the same order, or that order with more stops added.
    pub(crate) fn carries_on(&self, earlier: &Self) -> bool {
        Arc::ptr_eq(&self.stops, &earlier.stops) || self.stops.starts_with(&earlier.stops)
    }

    /// The stops that have been added to `earlier`, if any have.
    pub(crate) fn added_to(&self, earlier: &Self) -> Option<Self> {
        let added =
            self.stops.strip_prefix(&earlier.stops[..]).filter(|added| !added.is_empty())?;
        (!self.is_looped).then(|| Self { stops: Arc::new(added.to_vec()), ..*self })
    }

    pub(crate) fn validate(&self) -> Result<(), PathError> {
        self.stops.iter().try_for_each(Stop::validate)
    }

    pub(crate) fn checked_speed_limit(&self) -> Result<Option<f32>, PathError> {
        match self.speed_limit {
            Some(limit) if !(0.0..f32::INFINITY).contains(&limit) => Err(PathError::InvalidSpeed),
            limit => Ok(limit),
        }
    }

    fn of(stop: Stop) -> Self {
        Self { stops: Arc::new(vec![stop]), is_looped: false, speed_limit: None }
    }

    fn with_each(mut self, change: impl Fn(&mut Stop)) -> Self {
        Arc::make_mut(&mut self.stops).iter_mut().for_each(change);
        self
    }

    fn with_settings(self, change: impl Fn(TileRequest) -> TileRequest) -> Self {
        self.with_each(|stop| stop.settings = change(std::mem::take(&mut stop.settings)))
    }
}

impl MapEntities for Destination {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for stop in Arc::make_mut(&mut self.stops) {
            stop.zones.map_entities(mapper);
            for target in &mut stop.targets {
                if let Target::Entity(entity) = target {
                    entity.map_entities(mapper);
                }
            }
        }
    }
}

impl From<Vec2> for Destination {
    fn from(point: Vec2) -> Self {
        Self::point(point)
    }
}

impl From<Entity> for Destination {
    fn from(entity: Entity) -> Self {
        Self::entity(entity)
    }
}

/// A command for a shift-click: adds to the end of an agent's order, or gives it one if it has none.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::{AddDestination, Destination};
/// fn shift_click(commands: &mut Commands, agent: Entity, point: Vec2) {
///     commands.entity(agent).queue(AddDestination(Destination::point(point)));
/// }
/// ```
#[derive(Clone, Debug)]
pub struct AddDestination(pub Destination);

impl EntityCommand for AddDestination {
    type Out = ();

    fn apply(self, mut agent: EntityWorldMut) {
        let whole = match agent.get::<Destination>() {
            Some(order) => order.clone().then(self.0),
            None => self.0,
        };
        agent.insert(whole);
    }
}
