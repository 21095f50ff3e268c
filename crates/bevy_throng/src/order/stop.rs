//! One stop of an order, and its translation into a request in tile space.

use bevy::prelude::*;
use smallvec::SmallVec;
use throng::internal::Layout;
use throng::{Goal, PathError, RouteRequest as TileRequest};

use crate::map::{Placed, Zone};
use crate::route::Route;

/// How near an agent must get to an entity that has no footprint, in tiles.
const TOUCHING: f32 = 0.5;

/// Something to walk to.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum Target {
    /// A point of the world.
    Point(Vec2),
    /// An entity's [`Footprint`](crate::Footprint), or else its position.
    Entity(Entity),
}

impl Target {
    /// The entity, if it is one.
    pub fn entity(self) -> Option<Entity> {
        match self {
            Self::Entity(entity) => Some(entity),
            Self::Point(_) => None,
        }
    }
}

impl From<Vec2> for Target {
    fn from(point: Vec2) -> Self {
        Self::Point(point)
    }
}

impl From<Entity> for Target {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stop {
    pub targets: SmallVec<[Target; 1]>,
    pub has_entities: bool,
    pub range: f32,
    pub needs_sight: bool,
    pub zones: Vec<Entity>,
    pub keeps_trying: bool,
    /// Everything of the request but its ends, the agent, and the zones above.
    pub settings: TileRequest,
    pub route: Option<Route>,
}

/// What a stop refers to in the world.
pub(crate) struct Scenery<'a, 'w, 's, 'z, L> {
    pub map: Placed<'a>,
    /// Where the map lay when the stop's points were pinned to it.
    pub pin: Layout,
    pub zones: &'a Query<'w, 's, &'z Zone>,
    /// An entity's position in the world.
    pub locate: L,
}

impl Stop {
    pub fn new(targets: impl IntoIterator<Item = Target>, settings: TileRequest) -> Self {
        // One past the limit is enough for the request to be refused.
        let targets: SmallVec<_> = targets.into_iter().take(Goal::MAX_TARGETS + 1).collect();
        Self {
            has_entities: targets.iter().any(|target: &Target| target.entity().is_some()),
            targets,
            range: 0.0,
            needs_sight: false,
            zones: Vec::new(),
            keeps_trying: false,
            settings,
            route: None,
        }
    }

    /// Checks what can be checked with no map.
    pub fn validate(&self) -> Result<(), PathError> {
        if self.zones.len() > TileRequest::MAX_ZONES {
            return Err(PathError::TooManyZones);
        }
        let stand_in = |target: &Target| match *target {
            Target::Point(point) => throng::Target::point(point).within(self.range),
            Target::Entity(_) => throng::Target::point(Vec2::ZERO).within(self.range),
        };
        self.settings.clone().with_goal(Goal::any_of(self.targets.iter().map(stand_in))).validate()
    }

    /// A target as it stands now, unless it is gone.
    pub fn target(
        &self,
        number: usize,
        scenery: &Scenery<impl Fn(Entity) -> Option<Vec2>>,
    ) -> Option<throng::Target> {
        let Scenery { map, pin, locate, .. } = scenery;
        let target = match *self.targets.get(number)? {
            Target::Point(point) => throng::Target::point(pin.to_tiles(point)).within(self.range),
            Target::Entity(entity) => match map.grid.footprint(entity.to_bits()) {
                Some(footprint) => {
                    throng::Target::building(footprint, map.grid.topology()).within(self.range)
                }
                None => throng::Target::point(map.layout.to_tiles(locate(entity)?))
                    .within(self.range.max(TOUCHING)),
            },
        };
        Some(if self.needs_sight { target.in_sight() } else { target })
    }

    pub fn goal(&self, scenery: &Scenery<impl Fn(Entity) -> Option<Vec2>>) -> Goal {
        Goal::any_of((0..self.targets.len()).map(|number| self.target(number, scenery)))
    }

    /// Every zone that it obeys, as they stand now.
    pub fn zones<'a>(&'a self, zones: &'a Query<&Zone>) -> impl Iterator<Item = &'a throng::Zone> {
        let named = self.zones.iter().filter_map(|&entity| Some(&**zones.get(entity).ok()?));
        self.settings.zones().iter().chain(named)
    }

    /// The request, but for its start and its agent.
    pub fn request(&self, scenery: &Scenery<impl Fn(Entity) -> Option<Vec2>>) -> TileRequest {
        let named = self.zones(scenery.zones).skip(self.settings.zones().len()).cloned();
        named.fold(self.settings.clone().with_goal(self.goal(scenery)), TileRequest::with_zone)
    }
}
