//! Answers at once, from inside a system.

use std::ops::Deref;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::{PathError, PlacedGrid, RouteRequest as TileRequest};

use super::places::Places;
use super::route_request::RouteRequest;
use crate::map::{Footprint, Maps, NavMap};
use crate::route::{MoveRange, Route};

/// Finds routes at once, and answers the cheap questions of game AI.
///
/// It dereferences to the only [`NavMap`], so that map's questions can be asked directly. With no
/// map or several, those have no answer: name one with [`map`](Self::map).
///
/// An agent is where the last tick left it. Any other entity is where it was at the end of the last
/// tick or frame, or at the start of this fixed step. One spawned since then is
/// [`PathError::NoTarget`].
///
/// It reads every [`Zone`](crate::Zone), so a system that has it cannot also write those. It can write `Transform`s.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_throng::{Pathfinder, Reachability, RouteRequest};
///
/// fn think(mut paths: Pathfinder) {
///     let (guard, thief) = (Vec2::ZERO, vec2(120.0, 40.0));
///     if paths.line_of_sight(guard, thief) && paths.can_reach(guard, thief) == Reachability::Yes {
///         let route = paths.find(RouteRequest::new(guard, thief));
///         info!("{:?} tiles away", route.map(|route| route.cost()));
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Pathfinder<'w, 's> {
    maps: Maps<'w, 's>,
    places: Places<'w, 's>,
    /// Made on first use, since many systems only ask questions.
    finder: Local<'s, Option<throng::Pathfinder>>,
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

    /// Finds every tile of the only map that costs at most `limit` to reach, now.
    ///
    /// The request gives the start, the agent and the rules. Where it leads is not used.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_throng::prelude::*;
    /// fn show_moves(mut paths: Pathfinder, at: Vec2) -> Result {
    ///     let request = RouteRequest::new(at, Destination::point(at).tile_by_tile());
    ///     for (tile, cost) in paths.move_range(request, 6.0)?.tiles() {
    ///         info!("{tile} for {cost}");
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn move_range(
        &mut self,
        request: RouteRequest,
        limit: f32,
    ) -> Result<MoveRange, PathError> {
        self.move_range_on_either(None, request, limit)
    }

    /// Like [`move_range`](Self::move_range), on a named map.
    pub fn move_range_on(
        &mut self,
        map: Entity,
        request: RouteRequest,
        limit: f32,
    ) -> Result<MoveRange, PathError> {
        self.move_range_on_either(Some(map), request, limit)
    }

    /// [`NavMap::would_cut`] on the only map, or else why there is none to ask.
    pub fn would_cut(
        &self,
        footprint: Footprint,
        centre: Vec2,
        points: impl IntoIterator<Item = Vec2>,
        goal: Vec2,
    ) -> Result<bool, PathError> {
        let (_, map) = self.maps.choose(None)?;
        if !centre.is_finite() {
            return Err(PathError::InvalidPoint);
        }
        map.placed().map(|_| map.would_cut(footprint, centre, points, goal))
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
        let (finder, map, request) = self.prepare(named, request)?;
        Ok(Route::new(finder.find(map.grid, request)?, map))
    }

    fn move_range_on_either(
        &mut self,
        named: Option<Entity>,
        request: RouteRequest,
        limit: f32,
    ) -> Result<MoveRange, PathError> {
        let (finder, map, request) = self.prepare(named, request)?;
        Ok(MoveRange {
            in_tiles: finder.move_range(map.grid, request, limit)?,
            layout: *map.layout,
        })
    }

    fn prepare(
        &mut self,
        named: Option<Entity>,
        request: RouteRequest,
    ) -> Result<(&mut throng::Pathfinder, PlacedGrid<'_>, TileRequest), PathError> {
        let (_, map) = self.maps.choose_placed(named)?;
        let request = request.in_tiles(map, &self.places)?;
        Ok((self.finder.get_or_insert_default(), map, request))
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
