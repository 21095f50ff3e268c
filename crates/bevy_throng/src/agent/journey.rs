//! An agent's order and route in hand, and what becomes of them as answers and walls arrive.

use std::task::{Poll, ready};

use bevy::prelude::*;
use throng::{Answer, Follower, Grid, PathError, Reach, Request, Work};

use super::Destination;
use super::wobble::Wobble;
use crate::Route;
use crate::map::Placed;
use crate::queue::Asker;

/// The route that an agent is walking. The plugin writes it.
#[derive(Component, Debug, Default)]
pub struct Journey {
    pub(super) order: Option<Order>,
    pub(super) walk: Option<Walk>,
    /// The move that `Steer` chose for `Move` to make.
    pub(super) stride: Option<Stride>,
}

#[derive(Debug)]
pub(super) struct Order {
    pub serial: u64,
    pub destination: Destination,
    pub map: Entity,
    /// In tile space. Its start is filled in when it is submitted.
    pub request: Request,
    pub search: Search,
    pub wobble: Wobble,
}

/// Where an order stands with the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Search {
    Wanted,
    Queued,
    Answered,
    Failed(PathError),
}

#[derive(Debug)]
pub(super) struct Walk {
    pub route: Route,
    pub follower: Follower,
    /// Whether it was found for the present order, so that its end is an arrival.
    pub is_current: bool,
    is_blocked: bool,
}

impl Walk {
    fn end(&self) -> Vec2 {
        self.route.in_tiles.waypoints().last().copied().unwrap_or(Vec2::NAN)
    }

    fn heading(&self) -> Vec2 {
        let next = self.follower.remaining(&self.route.in_tiles).next();
        next.map_or(Vec2::ZERO, |next| next - self.follower.position())
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    pub from: Vec2,
    pub translation: Vec2,
    pub rotation: Option<Quat>,
}

impl Order {
    /// Whether a request asks what this order does, from wherever.
    pub fn matches(&self, map: Entity, request: Request) -> bool {
        map == self.map && request.with_ends(self.request.start(), request.goal()) == self.request
    }

    /// Asks for a new route, unless one is on its way.
    pub fn want_route(&mut self) {
        if self.search == Search::Answered {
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

    pub(crate) fn map(&self) -> Option<Entity> {
        self.order.as_ref().map(|order| order.map)
    }

    /// Takes up the planner's answer. `position` is in tile space.
    pub(crate) fn receive(
        &mut self,
        answer: Answer<Asker, Entity>,
        map: Placed,
        position: Vec2,
        work: &mut Work,
    ) {
        let Some(order) = self.order.as_mut().filter(|order| order.map == answer.map) else {
            return;
        };
        let is_current = order.matches(answer.map, answer.request);
        let search = match answer.outcome {
            Ok(in_tiles) => {
                let follower = Follower::join(map.grid, &in_tiles, position, work);
                let (is_blocked, route) =
                    (in_tiles.is_blocked(), Route { in_tiles, layout: *map.layout });
                let new = follower.map(|follower| Walk { route, follower, is_current, is_blocked });
                let is_needless_turn =
                    self.walk.as_ref().zip(new.as_ref()).is_some_and(|(old, new)| {
                        !old.is_blocked
                            && old.heading().dot(new.heading()) < 0.0
                            && order.wobble.is_same_goal(map.grid, old.end(), new.end())
                    });
                if !is_needless_turn {
                    // An agent that cannot see its new route stands, so that it can use the next.
                    self.walk = new;
                }
                if self.walk.as_ref().is_some_and(|walk| !walk.is_blocked) {
                    Search::Answered
                } else {
                    Search::Wanted
                }
            }
            Err(_) if answer.is_superseded => return,
            Err(PathError::Unreachable) if may_have_left(map.grid, answer.request, position) => {
                self.walk = None;
                Search::Wanted
            }
            Err(reason) => Search::Failed(reason),
        };
        if !answer.is_superseded {
            order.search = search;
        }
    }

    /// Drops an answer that cannot be used. If the order is now hopeless, asking again shows why.
    pub(crate) fn ask_again(&mut self) {
        if let Some(order) = &mut self.order {
            order.search = Search::Wanted;
        }
    }

    pub(crate) fn needs_recheck(&self, grid: &Grid) -> bool {
        self.walk.as_ref().is_some_and(|walk| walk.follower.needs_recheck(grid))
    }

    /// Checks the rest of the route against new walls, and asks for another if it is blocked.
    pub(crate) fn recheck(&mut self, grid: &Grid, work: &mut Work) -> Poll<()> {
        if let (Some(order), Some(walk)) = (&mut self.order, &mut self.walk)
            && !ready!(walk.follower.recheck(grid, &walk.route.in_tiles, work))
        {
            walk.is_blocked = true;
            order.want_route();
        }
        Poll::Ready(())
    }
}

/// Whether an agent has moved, since its search began, to where the goal may be in reach after all.
fn may_have_left(grid: &Grid, request: Request, position: Vec2) -> bool {
    let [start, now, goal] =
        [request.start(), position, request.goal()].map(|point| grid.topology().tile_at(point));
    start != now && grid.can_reach(now, goal) != Reach::No
}
