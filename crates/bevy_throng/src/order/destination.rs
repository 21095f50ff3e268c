//! The component that gives an agent its order.

use std::sync::OnceLock;

use bevy::ecs::entity::MapEntities;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::{Aim, Goal, Method, Order, Purpose, Stop, Units, WaypointMode};

use crate::agent::{Journey, Target, Touched};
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
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(opaque, Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", reflect(Serialize, Deserialize))]
#[type_path = "bevy_throng::order"]
#[component(immutable, map_entities, on_insert = note_given, on_remove = note_withdrawn)]
pub struct Destination {
    pub(crate) order: Order,
    /// The core names entities by number, so [`stops`](Self::stops) makes a copy when first asked.
    targets: OnceLock<Vec<Vec<Target>>>,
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
    /// fails with [`PathError::NoTarget`](crate::PathError::NoTarget) if the target is despawned.
    pub fn entity(target: Entity) -> Self {
        Self::any_of([target])
    }

    /// An order to walk to whichever of these points or entities has the cheapest route.
    ///
    /// It takes one search. If the chosen entity is despawned, the agent chooses again.
    pub fn any_of(targets: impl IntoIterator<Item = impl Into<Target>>) -> Self {
        // One past the limit is enough for the order to be refused.
        let targets = targets.into_iter().take(Goal::MAX_TARGETS + 1).map(|it| it.into().aim());
        Self::of(Stop { targets: targets.collect(), ..default() }.into())
    }

    /// An order to get a walk of `distance` tiles, from 0 to 128, away from all of some points or entities.
    ///
    /// The agent passes no threat, keeps out of dead ends if it can, and chooses again as the threats
    /// move. If it is cornered, it gets as far as it can, and [`Arrived::is_partial`](crate::Arrived) says so.
    pub fn flee(threats: impl IntoIterator<Item = impl Into<Target>>, distance: f32) -> Self {
        Self::any_of(threats)
            .with_each(|stop| (stop.purpose, stop.range) = (Purpose::Flee, distance))
    }

    /// An order to walk to any place that costs at most `limit` to reach, from 0 to 128.
    ///
    /// The same `seed` gives the same place from the same start. A [looped](Self::looped) order gives a new one each time.
    pub fn wander(limit: f32, seed: u64) -> Self {
        Self::of(Stop { purpose: Purpose::Wander(seed), range: limit, ..default() }.into())
    }

    /// An order to walk a route that has been found already, such as one shown under the cursor.
    ///
    /// If the route was not found for this agent's place, radius and profile, or is blocked, the
    /// agent plans its own way to the route's end, by the same rules. The route's zones stay as they
    /// were, tile for tile: name one with [`with_zone`](Self::with_zone) to follow it as it changes.
    pub fn along(route: Route) -> Self {
        Self::of(Stop::along(route.in_tiles, &route.layout).into())
    }

    /// Goes on to `next` without halting. Each stop but the last triggers
    /// [`ReachedStop`](crate::ReachedStop), and a stop that fails ends the whole order, unless it is
    /// [`optional`](Self::optional).
    ///
    /// If the result replaces this order on an agent, the agent keeps its place in the list. See
    /// also [`AddDestination`].
    pub fn then(self, next: Self) -> Self {
        Self::of(self.order.then(&next.order))
    }

    /// Goes back to the first stop after the last, for ever.
    pub fn looped(mut self) -> Self {
        self.order.is_looped = true;
        self
    }

    /// Puts its points on a [floor](crate::Floor). An entity is on its own.
    pub fn on_floor(self, floor: i16) -> Self {
        self.with_each(|stop| {
            for aim in &mut stop.targets {
                if let Aim::Point(_, own) = aim {
                    *own = floor;
                }
            }
        })
    }

    /// Goes on to the next stop of a list if this one cannot be reached, and triggers
    /// [`SkippedStop`](crate::SkippedStop). The order still fails at its last stop, or if it is looped and can reach none.
    pub fn optional(self) -> Self {
        self.with_each(|stop| stop.is_optional = true)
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
        self.with_each(|stop| stop.zone_keys.push(zone.to_bits()))
    }

    /// Minds the agents that [hold tiles](crate::HoldTile), as they stand when its route is found:
    /// it goes round foes, passes any friends, and asks nobody to move.
    pub fn among(self, units: Units) -> Self {
        self.with_each(|stop| stop.units = Some(units))
    }

    /// Waits for a way to open, instead of failing, while there is none.
    pub fn keep_trying(self) -> Self {
        self.with_each(|stop| stop.keeps_trying = true)
    }

    /// Walks to the nearest reachable tile, instead of failing, if the target cannot be reached.
    /// With [`keep_trying`](Self::keep_trying), the agent then waits there.
    pub fn or_nearest(self) -> Self {
        self.with_each(|stop| stop.or_nearest = true)
    }

    /// Walks from the centre of one tile to the next, with no smoothing.
    pub fn tile_by_tile(self) -> Self {
        self.with_each(|stop| stop.waypoints = stop.waypoints.max(WaypointMode::TileByTile))
    }

    /// Walks [`tile_by_tile`](Self::tile_by_tile), and may step diagonally past one wall's corner.
    pub fn cutting_corners(self) -> Self {
        self.with_each(|stop| stop.waypoints = WaypointMode::CuttingCorners)
    }

    /// Walks the whole order no faster than this many tiles a second, to keep pace with others.
    pub fn with_speed_limit(mut self, speed: f32) -> Self {
        self.order.speed_limit = Some(speed);
        self
    }

    /// Chooses the search. An agent's long route over mixed ground may cost a little more than the
    /// best, unless this is given [`Method::BEST`].
    pub fn with_method(self, method: Method) -> Self {
        self.with_each(|stop| stop.method = method)
    }

    /// Goes ahead of lower priorities in the queue. The default is 0.
    pub fn with_priority(self, priority: i8) -> Self {
        self.with_each(|stop| stop.priority = priority)
    }

    /// The targets of each stop, in order.
    pub fn stops(&self) -> impl ExactSizeIterator<Item = &[Target]> {
        let targets_of = |stop: &Stop| stop.targets.iter().copied().map(Target::of).collect();
        self.targets
            .get_or_init(|| self.order.stops().map(targets_of).collect())
            .iter()
            .map(Vec::as_slice)
    }

    pub(crate) fn of(order: Order) -> Self {
        Self { order, targets: OnceLock::new() }
    }

    pub(super) fn with_each(self, change: impl FnMut(&mut Stop)) -> Self {
        Self::of(self.order.with_each(change))
    }
}

impl Journey {
    /// Its order, without the stops that it has passed. Save this to go on from here after loading.
    pub fn remaining_order(&self) -> Option<Destination> {
        Some(Destination::of(self.latest.rest_of(self.given.as_ref()?)))
    }
}

fn note_given(world: DeferredWorld, hook: HookContext) {
    let order = world.get::<Destination>(hook.entity).map(|it| it.order.clone());
    note(world, hook.entity, order);
}

fn note_withdrawn(world: DeferredWorld, hook: HookContext) {
    note(world, hook.entity, None);
}

fn note(mut world: DeferredWorld, entity: Entity, order: Option<Order>) {
    if let Some(mut journey) = world.get_mut::<Journey>(entity) {
        journey.given = order;
    }
    world.get_resource_mut::<Touched>().map(|mut it| it.orders.insert(entity));
}

impl PartialEq for Destination {
    fn eq(&self, other: &Self) -> bool {
        self.order == other.order
    }
}

impl MapEntities for Destination {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let mut map = |key: &mut u64| *key = mapper.get_mapped(Entity::from_bits(*key)).to_bits();
        *self = self.clone().with_each(|stop| {
            stop.zone_keys.iter_mut().for_each(&mut map);
            for aim in &mut stop.targets {
                if let Aim::Object(key) = aim {
                    map(key);
                }
            }
        });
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
            Some(old) => Destination::of(old.order.clone()).then(self.0),
            None => self.0,
        };
        agent.insert(whole);
    }
}
