//! What becomes of a journey as the planner answers, and as edits concern it.

use bevy::prelude::*;
use throng::internal::{Alert, Answer, Concern, Watch};
use throng::{Grid, PathError, Reachability, RouteRequest as TileRequest, Work};

use super::Journey;
use super::journey::{Hope, Order, Search, Walk, watched_by};
use crate::map::Placed;
use crate::queue::Asker;
use crate::route::Route;

/// An agent as an answer finds it.
pub(crate) struct Recipient<'a> {
    pub agent: Entity,
    pub map: Placed<'a>,
    pub watch: &'a mut Watch<Entity>,
    /// In tile space.
    pub position: Vec2,
}

impl Journey {
    pub(crate) fn receive(
        &mut self,
        answer: Answer<Asker, Entity>,
        to: Recipient,
        work: &mut Work,
    ) {
        let Some(order) = self.order.as_mut().filter(|order| order.map == answer.map) else {
            return;
        };
        let outcome = answer.outcome.map(|in_tiles| Route::new(in_tiles, to.map));
        if let Asker::NextStop(_) = answer.key {
            if let Some(ahead) = order.ahead.as_mut().filter(|_| !answer.is_superseded) {
                let watched = outcome.as_ref().map(watched_by(to.watch, to.agent)).ok();
                ahead.route = outcome.ok().zip(watched);
            }
            return;
        }
        if self.is_crossing {
            return self.ask_again();
        }
        let Recipient { agent, map, watch, position } = to;
        let mut join = |route| Walk::join(route, watched_by(watch, agent), map, position, work);
        if answer.request.is_in_spare_time() {
            if order.search == Search::Improving {
                order.improve(&mut self.walk, outcome.ok().and_then(join));
            }
            return;
        }
        let search = match outcome {
            Ok(route) => {
                let is_current = order.request.asks_the_same_as(&answer.request);
                let new = join(route).map(|walk| Walk { is_current, ..walk });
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
                (order.vigil, order.has_retried) = (None, false);
                match self.walk.as_ref().is_some_and(|walk| !walk.is_blocked) {
                    true => Search::Answered,
                    false => Search::Wanted,
                }
            }
            Err(_) if answer.is_superseded => return,
            Err(PathError::Unreachable) if may_have_left(map.grid, &answer.request, position) => {
                self.walk = None;
                Search::Wanted
            }
            Err(reason) if order.stop().keeps_trying && may_pass(reason) => {
                order.vigil =
                    Some((watch.failure(agent, map.grid, &answer.request), map.grid.revision()));
                self.walk = None;
                Search::Answered
            }
            // The target may have moved into reach meanwhile.
            Err(reason) if order.stop().has_entities && may_pass(reason) && !order.has_retried => {
                order.has_retried = true;
                Search::Wanted
            }
            Err(reason) => Search::Failed(reason),
        };
        order.hope = Hope::RESTING;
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

    pub(crate) fn heed(&mut self, Alert { watched, concern, .. }: Alert<Entity>) {
        let Some(order) = &mut self.order else { return };
        if let Some(walk) = self.walk.as_mut().filter(|walk| walk.watched == watched) {
            match concern {
                Concern::Blocked(place) | Concern::Dearer(place)
                    if walk.follower.has_passed(&walk.route.in_tiles, place) => {}
                Concern::Blocked(_) => {
                    walk.is_blocked = true;
                    order.want_route();
                }
                _ => order.hope.rouse(concern),
            }
        } else if order.vigil.as_ref().is_some_and(|(own, _)| *own == watched) {
            order.hope.rouse(concern);
        } else if let Some(ahead) = &mut order.ahead
            && ahead.route.as_ref().is_some_and(|(_, own)| *own == watched)
        {
            match concern {
                Concern::Blocked(_) => order.ahead = None,
                _ => ahead.hope.rouse(concern),
            }
        }
    }
}

impl Hope {
    fn rouse(&mut self, concern: Concern) {
        self.is_roused = true;
        self.is_dearer |= matches!(concern, Concern::Dearer(_));
    }
}

impl Order {
    /// Takes a route that was found in spare time, or else keeps the old one and hopes again.
    fn improve(&mut self, walk: &mut Option<Walk>, new: Option<Walk>) {
        // Turning round must gain something, or two equal ways could hold an agent between them.
        let is_better = |new: &Walk| {
            walk.as_ref().is_none_or(|old| {
                self.hope.is_dearer
                    || old.route.is_partial()
                    || old.heading().dot(new.heading()) >= 0.0
                    || new.route.cost() < old.route.cost()
            })
        };
        self.search = Search::Answered;
        match new.filter(|new| !new.is_blocked && is_better(new)) {
            Some(new) => (*walk, self.hope) = (Some(new), Hope::RESTING),
            None => self.hope = Hope { is_roused: true, rest: Hope::RESTING.rest, ..self.hope },
        }
    }
}

/// Whether an edit, or a new tilemap, could put an end to this failure.
fn may_pass(reason: PathError) -> bool {
    use PathError::{GoalBlocked, GoalOutside, NoRoom, StartBlocked, Unreachable};
    matches!(reason, Unreachable | GoalBlocked | GoalOutside | StartBlocked | NoRoom)
}

/// Whether an agent has moved, since its search began, to where the goal may be in reach after all.
fn may_have_left(grid: &Grid, request: &TileRequest, position: Vec2) -> bool {
    let [start, now] = [request.start(), position].map(|point| grid.topology().tile_at(point));
    start != now && reach_of_goal(grid, request, position) != Reachability::No
}

/// Whether a request's goal can be reached from a point, as far as the regions can say.
pub(super) fn reach_of_goal(grid: &Grid, request: &TileRequest, from: Vec2) -> Reachability {
    let view = grid.view_for(request.profile(), request.radius()).ok();
    match view.zip(request.goal().as_point()).map(|(map, goal)| map.can_reach(from, goal)) {
        Some(Reachability::Yes) if !request.zones().is_empty() => Reachability::Unknown,
        reach => reach.unwrap_or(Reachability::Unknown),
    }
}
