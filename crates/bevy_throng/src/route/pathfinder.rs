//! Answers at once, from inside a system.

use std::ops::Deref;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::{PathError, RouteFinder};

use super::{Route, RouteRequest};
use crate::NavMap;
use crate::map::Maps;

/// Finds routes at once, and answers the cheap questions of game AI.
///
/// It dereferences to the only [`NavMap`], so that map's questions can be asked directly. With no
/// map or several, those have no answer: name one with [`map`](Self::map).
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_throng::{Pathfinder, Reach, RouteRequest};
///
/// fn think(mut paths: Pathfinder) {
///     let (guard, thief) = (Vec2::ZERO, vec2(120.0, 40.0));
///     if paths.line_of_sight(guard, thief) && paths.can_reach(guard, thief) == Reach::Yes {
///         let route = paths.find(RouteRequest::new(guard, thief));
///         info!("{:?} tiles away", route.map(|route| route.cost()));
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Pathfinder<'w, 's> {
    maps: Maps<'w, 's>,
    /// Made on first use, since many systems only ask questions.
    finder: Local<'s, Option<RouteFinder>>,
}

impl Pathfinder<'_, '_> {
    /// Finds a route on the only map, now. No budget limits it: on a big map, prefer the queue.
    pub fn find(&mut self, request: RouteRequest) -> Result<Route, PathError> {
        self.find_on_either(None, request)
    }

    /// Like [`find`](Self::find), on a named map.
    pub fn find_on(&mut self, map: Entity, request: RouteRequest) -> Result<Route, PathError> {
        self.find_on_either(Some(map), request)
    }

    /// A named map, to ask it questions.
    pub fn map(&self, map: Entity) -> Option<&NavMap> {
        self.maps.choose(Some(map)).ok().map(|(_, map)| map)
    }

    fn find_on_either(
        &mut self,
        named: Option<Entity>,
        request: RouteRequest,
    ) -> Result<Route, PathError> {
        let (_, map) = self.maps.choose_placed(named)?;
        let in_tiles =
            self.finder.get_or_insert_default().find(map.grid, request.in_tiles(map.layout))?;
        Ok(Route { in_tiles, layout: *map.layout })
    }
}

impl Deref for Pathfinder<'_, '_> {
    type Target = NavMap;

    fn deref(&self) -> &NavMap {
        static BLANK: NavMap = NavMap::BLANK;
        match self.maps.choose(None) {
            Ok((_, map)) => map,
            Err(reason) => {
                if reason == PathError::AmbiguousMap {
                    warn_once!("there are several NavMaps: name one with `Pathfinder::map`");
                }
                &BLANK
            }
        }
    }
}
