//! The moves of agents that have no route to walk: making way, and going back.

use bevy::prelude::*;

use super::{AgentVelocity, Journey, NextMove, Stride, Surroundings};
use crate::crowd::{Crowds, Presence, Seat};

type Stander<'a> = (
    (&'a mut Seat, &'a mut NextMove, &'a mut AgentVelocity),
    (&'a Presence, &'a Journey, &'a Transform, Option<&'a ChildOf>),
);

pub(crate) fn make_way(
    mut agents: Query<Stander>,
    crowds: Res<Crowds>,
    around: Surroundings,
    time: Res<Time>,
) {
    for crowd in &crowds.crowds {
        let Ok((_, map)) = around.maps.choose_placed(Some(crowd.map)) else { continue };
        for &entity in &crowd.restless {
            let Ok(((mut seat, mut next, mut velocity), own)) = agents.get_mut(entity) else {
                continue;
            };
            let (Presence { body, post }, journey, transform, parent) = own;
            // One that has just set off has its move already.
            if next.0.is_some() {
                continue;
            }
            let (from, to, mut pushed) = (seat.position, body.position, Vec2::ZERO);
            let target = post.as_ref().and_then(|post| post.target);
            let is_in_range =
                |at| target.is_none_or(|it| it.is_reached_from(map.grid, at, body.radius));
            let is_allowed = |at| journey.allows(map.grid.topology().tile_at(at));
            if body.motion.is_deflected()
                && (is_in_range(to) || !is_in_range(from))
                && (is_allowed(to) || !is_allowed(from))
                && let Some(translation) =
                    map.translation_at(around.space.plane_under(transform, parent), to)
            {
                let before = around.space.ground.flatten(transform.translation);
                next.0 = Some(Stride::new(before, translation));
                (seat.position, pushed) = (to, map.layout.vector_to_world(to - from));
            }
            seat.is_asleep = body.motion.is_asleep();
            velocity.set_if_neq(AgentVelocity::over(pushed, time.delta_secs()));
        }
    }
}
