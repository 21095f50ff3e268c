//! Answers at once, from inside a system.

use std::ops::Deref;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::{Objects, PathError, PlacedGrid, RouteRequest as TileRequest};

use super::places::Places;
use super::route_request::RouteRequest;
use crate::agent::Agent;
use crate::map::{Footprint, Maps, NavMap};
use crate::order::Destination;
use crate::queue::PathRequestQueue;
use crate::route::{MoveRange, Route};

/// Finds routes at once, and answers the cheap questions of game AI.
///
/// It dereferences to the only [`NavMap`], so that map's questions can be asked directly. With no
/// map or several, those have no answer: name one with [`map`](Self::map).
///
/// An agent is where the last tick left it. Any other entity is where it was at the end of the last
/// tick or frame, or at the start of this fixed step. One spawned since then may be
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
    queue: Res<'w, PathRequestQueue>,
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
    /// fn show_moves(mut paths: Pathfinder, at: Vec2, agent: &Agent) -> Result {
    ///     for (tile, cost) in paths.move_range(RouteRequest::for_move(at, agent), 6.0)?.tiles() {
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

    /// The route through a list of tiles of the only map, such as one that the player has drawn.
    ///
    /// The request gives the start, the agent and the rules. The list may begin with the start's tile or leave it
    /// out. Each tile must be one step or one link from the last, or [`PathError::InvalidStep`] says which is not.
    pub fn route_through(
        &mut self,
        request: RouteRequest,
        tiles: impl IntoIterator<Item = IVec2>,
    ) -> Result<Route, PathError> {
        self.route_through_on(self.maps.choose(None)?.0, request, tiles)
    }

    /// Like [`route_through`](Self::route_through), on a named map.
    pub fn route_through_on(
        &mut self,
        map: Entity,
        request: RouteRequest,
        tiles: impl IntoIterator<Item = IVec2>,
    ) -> Result<Route, PathError> {
        let (_, map, request) = self.prepare(Some(map), request)?;
        let start =
            map.grid.view_for(request.profile(), request.radius())?.tile_at(request.start());
        let mut tiles = tiles.into_iter().peekable();
        let added = u32::from(tiles.next_if_eq(&start).is_none());
        match throng::Route::from_tiles(map.grid, request, [start].into_iter().chain(tiles)) {
            Err(PathError::InvalidStep(number)) => Err(PathError::InvalidStep(number - added)),
            outcome => Ok(Route::new(outcome?, map)),
        }
    }

    /// A request from where the last tick left an agent, on its floor, and for its radius and profile.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_throng::prelude::*;
    /// fn cost_of_job(mut paths: Pathfinder, worker: Entity, job: Entity) -> Result<f64> {
    ///     let request = paths.request_for(worker, job)?;
    ///     Ok(paths.find(request)?.cost())
    /// }
    /// ```
    ///
    /// The error is [`PathError::NotAnAgent`] if the entity is none, or has yet to see a tick.
    pub fn request_for(
        &self,
        agent: Entity,
        to: impl Into<Destination>,
    ) -> Result<RouteRequest, PathError> {
        let settings =
            self.queue.ids.get(&agent).and_then(|&id| self.queue.simulation.settings(id));
        let (settings, place) =
            settings.zip(self.places.object(agent.to_bits())).ok_or(PathError::NotAnAgent)?;
        let alike =
            Agent::default().with_radius(settings.radius).with_profile(settings.profile.clone());
        Ok(RouteRequest::new(place.position, to).for_agent(&alike).from_floor(place.floor))
    }

    /// The seconds that an agent needs to reach its next stop, if it has a route there. See [`Route::duration`].
    pub fn time_left(&self, agent: Entity) -> Option<f32> {
        let (id, simulation) = (*self.queue.ids.get(&agent)?, &self.queue.simulation);
        let map = Entity::from_bits(simulation.inspect(id)?.map);
        simulation.time_left(id, self.map(map)?.grid()?)
    }

    /// The tile that an agent [holds](crate::HoldTile), as of the last tick. It may still be walking there.
    pub fn held_tile(&self, agent: Entity) -> Option<IVec2> {
        self.queue.simulation.held_tile(*self.queue.ids.get(&agent)?)
    }

    /// The agent that holds a tile of the only map, as of the last tick. It may have been despawned since.
    pub fn holder_of(&self, tile: IVec2) -> Option<Entity> {
        self.holder_on(self.maps.choose(None).ok()?.0, tile)
    }

    /// Like [`holder_of`](Self::holder_of), on a named map.
    pub fn holder_on(&self, map: Entity, tile: IVec2) -> Option<Entity> {
        self.queue.simulation.holder_of(map.to_bits(), tile).map(|id| self.queue.entities[id])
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
        let (id, map) = self.maps.choose_placed(named)?;
        let request =
            request.in_tiles((id.to_bits(), map), &self.places, &self.queue.simulation)?;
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
