//! Brings each agent's body up to date with what the game and the planner have done to it.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use throng::internal::Role;

use super::{Agent, AgentPaused, AgentVelocity, Crossing, Journey, MovedByGame};
use crate::crowd::{Crowds, HoldGround, Presence, Seat, UseAvoidance};
use crate::map::{MapList, Maps, OnMap, Placed};
use crate::order::Destination;
use crate::space::Space;

/// An agent this many tiles from where it was left has been moved by the game.
const MOVED: f32 = 0.02;
/// The same, for one that the game moves all the time, and never quite as it was asked to.
const CARRIED_OFF: f32 = 0.5;

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Figure {
    seat: &'static mut Seat,
    presence: &'static mut Presence,
    velocity: &'static mut AgentVelocity,
    agent: Ref<'static, Agent>,
    journey: Ref<'static, Journey>,
    transform: Ref<'static, Transform>,
    parent: Option<&'static ChildOf>,
    on_map: Option<Ref<'static, OnMap>>,
    has_order: Has<Destination>,
    is_paused: Has<AgentPaused>,
    is_crossing: Has<Crossing>,
    holds_ground: Has<HoldGround>,
    is_moved_by_game: Has<MovedByGame>,
}

pub(crate) fn gather(
    mut agents: Query<Figure>,
    mut crowds: ResMut<Crowds>,
    (maps, list, space): (Maps, Res<MapList>, Space),
    avoids: Res<UseAvoidance>,
    time: Res<Time>,
) {
    let placed: Vec<_> = list.iter().map(|&map| maps.choose_placed(Some(map)).ok()).collect();
    let earlier: Vec<_> = crowds.crowds.iter().map(|crowd| crowd.map).collect();
    crowds.begin_tick(&list, &placed);
    let is_settled = !crowds.have_maps_moved() && !avoids.is_changed();
    let (crowds, mut locate) = (&mut crowds.crowds, space.locator());

    for mut figure in &mut agents {
        let is_routine = is_settled && figure.is_as_it_was();
        let number = match is_routine {
            true => figure.seat.crowd.map(usize::from),
            false => figure.choose_crowd(&list, &earlier, avoids.0),
        };
        let seat = figure.seat.bypass_change_detection();
        (seat.crowd, seat.number) = (number.and_then(|number| number.try_into().ok()), None);
        let Some((crowd, (id, map))) = number.and_then(|at| Some((&mut crowds[at], placed[at]?)))
        else {
            if !is_routine {
                figure.leave_crowd();
            }
            continue;
        };
        if is_routine && seat.is_asleep && figure.parent.is_none() && !figure.transform.is_changed()
        {
            crowd.has_sleepers = true;
            continue;
        }
        let has_moved = figure.note_place(map, locate(&figure.transform, figure.parent));
        if !is_routine || has_moved || figure.presence.post.is_some() {
            figure.describe(id, map, avoids.0, &space);
        }
        if figure.seat.is_asleep {
            crowd.has_sleepers = true;
        } else {
            crowd.has_wakers = true;
            if crowd.is_stir_marked {
                crowd.stir.mark(&figure.presence.body, time.delta_secs());
            }
        }
    }
}

impl FigureItem<'_, '_> {
    /// Whether nothing has changed, but perhaps its place.
    #[inline]
    fn is_as_it_was(&self) -> bool {
        !(self.agent.is_changed()
            || self.journey.is_changed()
            || self.on_map.as_ref().is_some_and(|on_map| on_map.is_changed())
            || self.is_crossing
            || self.seat.is_holding != (self.holds_ground || self.is_paused))
    }

    /// `earlier` is the map list as it was when it last chose.
    fn choose_crowd(&self, list: &[Entity], earlier: &[Entity], avoids: bool) -> Option<usize> {
        let has_limits = self.agent.acceleration.min(self.agent.turn_rate).is_finite();
        if self.is_crossing || !(avoids && self.agent.layers != 0 || has_limits) {
            return None;
        }
        let map = match Journey::map(&self.journey).or(self.on_map.as_ref().map(|on_map| on_map.0))
        {
            Some(map) => map,
            None if list.len() == 1 => return Some(0),
            None => *earlier.get(usize::from(self.seat.crowd?))?,
        };
        list.iter().position(|&listed| listed == map)
    }

    fn leave_crowd(&mut self) {
        self.presence.post = None;
        // It may have been making way.
        if !self.has_order {
            self.velocity.set_if_neq(default());
        }
    }

    /// Returns whether the game has moved it. It is then at home where it now is.
    #[inline]
    fn note_place(&mut self, map: Placed, world: Vec2) -> bool {
        let (seat, presence) =
            (self.seat.bypass_change_detection(), self.presence.bypass_change_detection());
        let left_at = seat.position;
        // Far from the origin, the way back from the world would round a slow step away.
        if map.layout.to_world(left_at) != world {
            seat.position = map.layout.to_tiles(world);
        }
        presence.body.position = seat.position;
        let most = if self.is_moved_by_game { CARRIED_OFF } else { MOVED };
        let is_in_place = left_at.distance_squared(seat.position) < most * most;
        if !is_in_place {
            presence.post = None;
            if !self.journey.is_under_way() {
                presence.body.motion.settle();
            }
        }
        !is_in_place
    }

    fn describe(&mut self, id: Entity, map: Placed, avoids: bool, space: &Space) {
        let (agent, journey, Presence { body, post }) =
            (&*self.agent, &*self.journey, &mut *self.presence);
        let layers = if avoids { agent.layers } else { 0 };
        let course = journey.course().filter(|_| self.has_order);
        post.take_if(|post| {
            layers == 0 || post.map != id || course.is_some_and(|(_, party)| party != post.party)
        });
        let was_asleep = body.motion.is_asleep();
        if was_asleep
            && (course.is_some() && !self.is_paused
                || (body.radius, body.layers) != (agent.radius, layers))
        {
            body.motion.settle();
        }
        (body.radius, body.weight, body.layers) = (agent.radius, agent.weight, layers);
        (body.speed, body.profile) = (journey.speed_of(agent), agent.profile.clone());
        (body.acceleration, body.turn_rate) = (agent.acceleration, agent.turn_rate);
        body.party =
            course.map(|(_, party)| party).or(post.as_ref().map(|it| it.party)).unwrap_or(0);
        body.role = match (course, post.as_ref().and_then(|post| post.target)) {
            _ if self.is_paused || journey.wall().is_some() || body.speed == 0.0 => Role::Holding,
            // One that is sent to where it has settled among others stays there.
            (Some((course, _)), _) if post.as_ref().is_none_or(|post| post.is_alone()) => {
                Role::Walking(course)
            }
            _ if self.holds_ground => Role::Holding,
            (_, Some(target)) => {
                let (anchor, range) = target.tether(body.position, agent.radius);
                Role::Posted { anchor, range }
            }
            (_, None) => Role::Idle,
        };
        if let Some(forward) = agent.facing.filter(|_| agent.turn_rate.is_finite())
            && (was_asleep || body.motion.heading() == Vec2::ZERO)
        {
            let facing =
                space.ground.flatten(self.transform.rotation * space.ground.lift(*forward, 0.0));
            let facing = space.plane_under(&self.transform, self.parent).transform_vector2(facing);
            body.motion.face(map.layout.vector_to_tiles(facing));
        }
        (self.seat.radius, self.seat.is_asleep) = (agent.radius, body.motion.is_asleep());
        self.seat.is_standing = !matches!(body.role, Role::Walking(_));
        self.seat.is_holding = self.holds_ground || self.is_paused;
    }
}
