//! One agent's move in one tick.

use bevy::math::Affine2;
use bevy::prelude::*;
use throng::internal::{Progress, Role};
use throng::{PathError, Reachability};

use super::answers::reach_of_goal;
use super::orders::{Ending, Errand, News};
use super::steer::Outbox;
use super::track::Quarry;
use super::{Agent, AgentVelocity, Crossing, Journey, NextMove, Stride, Surroundings};
use crate::crowd::{Crowds, Gatherings, Presence, Seat};
use crate::map::{Placed, Walls};

/// An agent as it stands at the start of a tick.
pub(super) struct Walker<'a, 'w, 's> {
    pub entity: Entity,
    pub serial: u64,
    pub agent: &'a Agent,
    pub is_moved_by_game: bool,
    pub translation: Vec2,
    /// Takes `translation` to the world.
    pub plane: Affine2,
    pub map: Placed<'a>,
    pub around: &'a Surroundings<'w, 's>,
    pub walls: &'a Walls<'a>,
    pub crowds: &'a Crowds,
    pub gatherings: &'a Gatherings,
    pub presence: &'a mut Presence,
    pub seat: &'a mut Seat,
    pub next: &'a mut NextMove,
    pub outbox: Outbox,
}

/// The tick's move so far, in tile space.
struct Move {
    position: Vec2,
    /// How far it has walked, which leaves out the jump of a link.
    walked: Vec2,
    distance_left: f32,
    /// Where avoidance has put it, in place of a move along its route.
    deflection: Option<Vec2>,
    has_moved: bool,
    has_crossed_link: bool,
}

/// An arrival at the present stop.
struct Arrival {
    is_partial: bool,
}

impl Walker<'_, '_, '_> {
    pub fn walk(
        &mut self,
        journey: &mut Journey,
        seconds: f32,
        velocity: &mut AgentVelocity,
    ) -> Option<Ending> {
        if !self.seat.took_part() {
            self.presence.body.motion.settle();
        }
        let deflection = self.deflection();
        let mut step = Move {
            position: self.map.layout.to_tiles(self.plane.transform_point2(self.translation)),
            walked: Vec2::ZERO,
            distance_left: journey.speed_of(self.agent) * seconds,
            deflection,
            has_moved: false,
            has_crossed_link: false,
        };
        // Far from the origin, the way back from the world would round a slow step away.
        if let Some(walk) = &journey.walk
            && self.translation_at(walk.follower.position()) == Some(self.translation)
        {
            step.position = walk.follower.position();
        }
        let ending = self.follow_order(journey, &mut step);
        if ending.is_none() {
            self.mind_jam(journey, seconds);
        }
        // One that is deflected may be turning on the spot.
        if step.has_moved || deflection.is_some() {
            match self.stride_to(step.position, step.walked, deflection.is_some(), seconds) {
                Some(walked) => *velocity = walked,
                None => return Some(Ending::Failed(PathError::InvalidPoint)),
            }
            self.next.0.iter_mut().for_each(|it| it.crosses_link = step.has_crossed_link);
        }
        ending
    }

    fn follow_order(&mut self, journey: &mut Journey, step: &mut Move) -> Option<Ending> {
        let arrival = match journey.track(self.around, self.agent, self.map, step.position) {
            Quarry::Gone => return Some(Ending::Failed(PathError::NoTarget)),
            Quarry::Caught => Arrival { is_partial: false },
            quarry => self.follow_route(journey, step, quarry)?,
        };
        let (stop, target) = (journey.stop()?, journey.target()?);
        let walk = journey.walk.as_ref();
        let post = walk.map(|walk| (walk.party, walk.ranged_target()));
        if !journey.go_to_next_stop(self.map, step.position) {
            self.settle(journey.map()?, post);
            return Some(Ending::Arrived { target, is_partial: arrival.is_partial });
        }
        self.report(News::Stop(stop, target));
        self.ask(Errand::Forget);
        // If this reaches the next stop as well, the next tick reports it.
        self.follow_route(journey, step, Quarry::Still);
        None
    }

    fn follow_route(
        &mut self,
        journey: &mut Journey,
        step: &mut Move,
        quarry: Quarry,
    ) -> Option<Arrival> {
        let (chosen, order, grid) = (journey.chosen(), journey.order.as_mut()?, self.map.grid);
        let (goal, wall) = (order.request.goal().as_point(), journey.wall.take());
        if let Some(walk) = &mut journey.walk {
            walk.route.layout = *self.map.layout;
            if self.is_back(walk) && self.is_as_near_as_can_be(order, walk, step.position) {
                step.distance_left = 0.0;
            }
            let (route, follower) = (&walk.route.in_tiles, &mut walk.follower);
            // One that the game moves may not have gone where its follower did.
            let before = if self.is_moved_by_game { step.position } else { follower.position() };
            follower.set_reach(self.agent.reach);
            let (zones, is_waiting) = (&order.zones, follower.course().is_none());
            let mut progress = match step.deflection.take() {
                Some(to) => follower.deflect(zones, grid, route, to),
                None => {
                    follower.advance_within(zones, grid, route, step.position, step.distance_left)
                }
            };
            step.distance_left = follower.distance_left_over();
            if follower.position() != before {
                step.walked += follower.position() - step.position;
                (step.position, step.has_moved) = (follower.position(), true);
            }
            if progress == Progress::Walking
                && walk.is_current
                && self.is_as_near_as_can_be(order, walk, step.position)
            {
                walk.follower.finish_here(&walk.route.in_tiles);
                progress = Progress::Finished;
            }
            let (route, follower) = (&walk.route.in_tiles, &mut walk.follower);
            let is_partial = route.is_partial();
            let has_way_opened = || {
                is_partial
                    && reach_of_goal(grid, &order.request, step.position) == Reachability::Yes
            };
            let stop = &order.destination.stops[order.stop];
            let is_in_range = || {
                let scenery = self.around.scenery(self.map, order.pins[order.stop]);
                let target = chosen.and_then(|chosen| stop.target(chosen, &scenery));
                target.is_some_and(|it| it.is_reached_from(grid, step.position, self.agent.radius))
            };
            // A route that goes nowhere has only just been found, and is trusted.
            let has_lost_sight =
                || stop.needs_sight && !is_partial && route.cost() > 0.0 && !is_in_range();
            match progress {
                Progress::Walking | Progress::AtWall(_) => {
                    // A wall on a route that is about to be replaced is not news.
                    let is_wanted = walk.is_current || wall.is_some() || order.wobble.is_active();
                    if let (Progress::AtWall(ahead), true) = (progress, is_wanted) {
                        journey.wall = self
                            .around
                            .maps
                            .choose(Some(order.map))
                            .ok()
                            .and_then(|(_, map)| self.walls.describe(ahead, map));
                    }
                    if !walk.is_current && !order.wobble.is_active() {
                        order.want_route();
                    }
                }
                Progress::AtLink(crossing) => {
                    journey.is_crossing = self.reach_link(crossing);
                    if !journey.is_crossing {
                        follower.cross(route);
                        step.has_crossed_link = true;
                        (step.position, step.has_moved) = (follower.position(), true);
                    }
                }
                Progress::Finished
                    if walk.is_current
                        && quarry == Quarry::Still
                        && !has_way_opened()
                        && !has_lost_sight() =>
                {
                    let must_wait = is_partial && order.stop().keeps_trying;
                    if must_wait && !is_waiting {
                        self.settle(order.map, Some((walk.party, None)));
                    }
                    return (!must_wait).then_some(Arrival { is_partial });
                }
                Progress::Finished
                    if goal.is_some_and(|goal| {
                        order.wobble.is_reached_by_walk(grid, step.position, goal)
                    }) =>
                {
                    return Some(Arrival { is_partial });
                }
                Progress::Finished if goal.is_none() && is_in_range() => {
                    return Some(Arrival { is_partial: false });
                }
                _ => {
                    journey.walk = None;
                    order.want_route();
                }
            }
        }
        if let Some(now) = journey.wall
            && wall.is_none_or(|wall| (wall.tile, wall.entity) != (now.tile, now.entity))
        {
            self.report(News::Wall(now));
        }
        order.wobble.is_reached(grid, step.position, goal?).then_some(Arrival { is_partial: false })
    }

    /// Reports a link, and returns whether the game plays the crossing.
    fn reach_link(&mut self, crossing: throng::Crossing) -> bool {
        let link = Entity::try_from_bits(crossing.link)
            .and_then(|link| Some((link, self.around.links.get(link).ok()?)));
        let is_played_by_game = link.is_some_and(|(_, link)| link.is_played_by_game);
        let [from, to] = [crossing.from, crossing.to].map(|end| self.map.layout.to_world(end));
        let crossing = Crossing { link: link.map(|(entity, _)| entity), from, to };
        self.report(News::Link { crossing, is_played_by_game });
        is_played_by_game
    }

    /// Where avoidance has put it, unless it is free to follow its route.
    #[inline]
    pub(super) fn deflection(&self) -> Option<Vec2> {
        let body = &self.presence.body;
        let is_deflected = self.seat.took_part() && body.motion.is_deflected();
        (is_deflected && matches!(body.role, Role::Walking(_))).then_some(body.position)
    }

    fn settle(&mut self, map: Entity, post: Option<(u32, Option<throng::Target>)>) {
        self.presence.body.motion.settle();
        self.outbox.settled.extend(post.map(|(party, target)| (self.entity, map, party, target)));
    }

    pub(super) fn ask(&mut self, errand: Errand) {
        self.outbox.errands.push((self.serial, (self.entity, errand)));
    }

    pub(super) fn report(&mut self, news: News) {
        self.outbox.news.push((self.serial, (self.entity, news)));
    }

    #[inline]
    pub(super) fn translation_at(&self, point: Vec2) -> Option<Vec2> {
        self.map.translation_at(self.plane, point)
    }

    /// Chooses the move to a point of tile space, unless a parent's transform cannot be undone.
    #[inline]
    pub(super) fn stride_to(
        &mut self,
        to: Vec2,
        walked: Vec2,
        is_deflected: bool,
        seconds: f32,
    ) -> Option<AgentVelocity> {
        let layout = self.map.layout;
        let turn = |forward: Dir2| {
            // Facing every push would make it twitch.
            let heading = if is_deflected { self.presence.body.motion.heading() } else { walked };
            let heading = self.plane.matrix2.inverse() * layout.vector_to_world(heading);
            Some(Quat::from_rotation_arc_2d(*forward, heading.try_normalize()?))
        };
        let (translation, rotation) = (self.translation_at(to)?, self.agent.facing.and_then(turn));
        self.next.0 = Some(Stride { rotation, ..Stride::new(self.translation, translation) });
        self.seat.position = to;
        Some(AgentVelocity::over(layout.vector_to_world(walked), seconds))
    }
}
