//! An agent's order and route in hand.

use bevy::prelude::*;
use smallvec::SmallVec;
use throng::internal::{Course, Follower, Layout, Revision, Watch, Watched};
use throng::{PathError, RouteRequest as TileRequest, Work};

use super::Agent;
use super::cruise::Cruise;
use super::jam::Jam;
use super::wobble::Wobble;
use crate::crowd::party_of;
use crate::map::{Placed, Wall};
use crate::order::{Destination, Stop, Target};
use crate::route::Route;

/// The route that an agent is walking. The plugin writes it.
#[derive(Component, Debug, Default)]
pub struct Journey {
    pub(super) order: Option<Box<Order>>,
    pub(super) walk: Option<Walk>,
    pub(super) cruise: Option<Cruise>,
    /// These two are the order's, kept at hand for every tick.
    pub(super) speed_limit: Option<f32>,
    pub(super) goes_on: bool,
    pub(super) wall: Option<Wall>,
    /// Whether the game is playing the crossing of a link.
    pub(super) is_crossing: bool,
}

#[derive(Debug)]
pub(super) struct Order {
    pub serial: u64,
    pub destination: Destination,
    /// For each stop, where the map lay when it was given.
    pub pins: SmallVec<[Layout; 1]>,
    pub stop: usize,
    pub map: Entity,
    /// In tile space, for the present stop.
    pub request: TileRequest,
    /// The zones as they stand, which the request may be behind.
    pub zones: Vec<throng::Zone>,
    pub search: Search,
    pub wobble: Wobble,
    pub hope: Hope,
    /// Set while there is no route, and the order says to keep trying. It has the grid's state then.
    pub vigil: Option<(Watched<Entity>, Revision)>,
    /// Whether a failure has been put down to a target that moved during the search.
    pub has_retried: bool,
    /// Set when a tilemap has left its map, until the agent is seen to stand on another.
    pub needs_ground: bool,
    pub ahead: Option<Ahead>,
    pub jam: Jam,
}

/// Where an order stands with the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Search {
    Wanted,
    Queued,
    Answered,
    /// It has its answer, and a better one is sought in spare time.
    Improving,
    Failed(PathError),
}

/// Whether an edit has made a new search worth while.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hope {
    pub is_roused: bool,
    /// The route has become dearer, so what it used to cost is no guide.
    pub is_dearer: bool,
    /// Ticks before it may search again, so that constant edits do not mean constant searches.
    pub rest: u8,
    /// Ticks since its latest answer, going round.
    pub ticks: u8,
}

impl Hope {
    pub const RESTING: Self = Self { is_roused: false, is_dearer: false, rest: 20, ticks: 1 };
}

/// The route to the next stop, from the end of the present one.
#[derive(Debug)]
pub(super) struct Ahead {
    pub stop: usize,
    /// `None` until it is found, and if it cannot be.
    pub route: Option<(Route, Watched<Entity>)>,
    pub hope: Hope,
}

#[derive(Debug)]
pub(super) struct Walk {
    pub route: Route,
    pub follower: Follower,
    pub watched: Watched<Entity>,
    /// Whether it was found for the present stop, so that its end is an arrival.
    pub is_current: bool,
    pub is_blocked: bool,
    pub party: u32,
}

impl Walk {
    /// Takes up a route at a point of tile space, if it can be seen from there.
    pub fn join(
        route: Route,
        watched: impl FnOnce(&Route) -> Watched<Entity>,
        map: Placed,
        position: Vec2,
        work: &mut Work,
    ) -> Option<Self> {
        let follower = Follower::join(map.grid, &route.in_tiles, position, work)?;
        let (watched, is_blocked) = (watched(&route), route.is_blocked());
        let party = party_of(&route.in_tiles);
        Some(Self { route, follower, watched, is_current: true, is_blocked, party })
    }

    /// The target that it leads into range of, unless it leads to a bare point.
    pub fn ranged_target(&self) -> Option<throng::Target> {
        self.route.in_tiles.chosen_target().filter(|it| !it.is_spot() && !self.route.is_partial())
    }

    pub fn end(&self) -> Vec2 {
        self.route.in_tiles.waypoints().last().copied().unwrap_or(Vec2::NAN)
    }

    pub fn heading(&self) -> Vec2 {
        let next = self.follower.remaining(&self.route.in_tiles).next();
        next.map_or(Vec2::ZERO, |next| next - self.follower.position())
    }
}

pub(super) fn watched_by(
    watch: &mut Watch<Entity>,
    agent: Entity,
) -> impl FnOnce(&Route) -> Watched<Entity> {
    move |route| watch.route(agent, route.in_tiles.clone())
}

impl Order {
    pub fn stop(&self) -> &Stop {
        &self.destination.stops[self.stop]
    }

    pub fn is_answered(&self) -> bool {
        matches!(self.search, Search::Answered | Search::Improving)
    }

    /// Asks for a new route, unless one is on its way.
    pub fn want_route(&mut self) {
        if self.is_answered() {
            self.search = Search::Wanted;
        }
    }
}

impl Journey {
    /// The route that the agent is on, from where it asked for it.
    pub fn route(&self) -> Option<&Route> {
        self.walk.as_ref().map(|walk| &walk.route)
    }

    /// The waypoints still ahead, in world space.
    pub fn remaining(&self) -> impl Iterator<Item = Vec2> {
        self.walk.iter().flat_map(|Walk { route, follower, .. }| {
            follower.remaining(&route.in_tiles).map(|point| route.layout.to_world(point))
        })
    }

    /// The place in its order's list of the stop that it is heading for, from 0.
    pub fn stop(&self) -> Option<usize> {
        self.order.as_ref().map(|order| order.stop)
    }

    /// The target that it is heading for. Of several, none is chosen until it has a route.
    pub fn target(&self) -> Option<Target> {
        self.order.as_ref()?.stop().targets.get(self.chosen()?).copied()
    }

    /// Its order, without the stops that it has passed. Save this to go on from here after loading.
    pub fn remaining_order(&self) -> Option<Destination> {
        self.order.as_ref().map(|order| order.destination.starting_at(order.stop))
    }

    /// The wall or door that it has stopped at, and waits for the game to remove.
    pub fn wall(&self) -> Option<Wall> {
        self.wall
    }

    #[inline]
    pub(crate) fn map(&self) -> Option<Entity> {
        self.cruise.map(|cruise| cruise.map).or_else(|| Some(self.order.as_ref()?.map))
    }

    /// Where it is heading and with what party, if it has somewhere to walk.
    #[inline]
    pub(crate) fn course(&self) -> Option<(Course, u32)> {
        let walk = self.walk.as_ref()?;
        let course = walk.follower.course()?;
        Some((if self.goes_on { course.without_stopping() } else { course }, walk.party))
    }

    #[inline]
    pub(crate) fn is_under_way(&self) -> bool {
        self.course().is_some()
    }

    #[inline]
    pub(crate) fn speed_of(&self, agent: &Agent) -> f32 {
        self.speed_limit.filter(|&limit| limit < agent.speed).unwrap_or(agent.speed)
    }

    /// Whether its order's zones let it be on a tile.
    pub(crate) fn allows(&self, tile: IVec2) -> bool {
        self.order.iter().flat_map(|order| &order.zones).all(|zone| zone.extra_cost(tile).is_some())
    }

    /// The number of the target that it is heading for.
    pub(super) fn chosen(&self) -> Option<usize> {
        match self.order.as_ref()?.stop().targets.len() {
            1 => Some(0),
            _ => self.walk.as_ref().filter(|walk| walk.is_current).map(|walk| walk.route.chosen()),
        }
    }

    /// Moves on to the next stop, if there is one, and takes up the route that was planned for it.
    pub(super) fn go_to_next_stop(&mut self, map: Placed, position: Vec2) -> bool {
        let Some(order) = &mut self.order else { return false };
        let Some(stop) = order.destination.stop_after(order.stop) else { return false };
        let ahead = order.ahead.take().filter(|ahead| ahead.stop == stop);
        order.hope = ahead.as_ref().map_or_else(default, |ahead| ahead.hope);
        self.walk = ahead.and_then(|ahead| ahead.route).and_then(|(route, watched)| {
            Walk::join(route, |_| watched, map, position, &mut Work::unlimited())
        });
        (order.stop, order.search, order.wobble, order.vigil, order.jam) =
            (stop, Search::Wanted, default(), None, default());
        if let Some(walk) = &self.walk {
            order.request = walk.route.in_tiles.request().clone();
            order.zones = order.request.zones().to_vec();
            order.search = if walk.is_blocked { Search::Wanted } else { Search::Answered };
        }
        true
    }
}
