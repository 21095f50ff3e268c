//! Steps each map's crowd: everyone who is awake, and the sleepers near them.

use bevy::prelude::*;

use super::{Crowds, Presence, Seat};
use crate::map::Maps;
use crate::threads::{Pool, UseThreads};

pub(crate) fn avoid(
    mut agents: Query<(Entity, &mut Seat, &mut Presence)>,
    mut crowds: ResMut<Crowds>,
    maps: Maps,
    threads: Res<UseThreads>,
    time: Res<Time>,
) {
    let crowds = &mut crowds.crowds;
    let mut bodies: Vec<_> = crowds.iter().map(|it| Vec::with_capacity(it.agents.len())).collect();
    for crowd in crowds.iter_mut() {
        crowd.agents.clear();
        crowd.restless.clear();
    }
    if !crowds.iter().any(|crowd| crowd.has_wakers) {
        return;
    }
    let mut standing = Vec::new();
    for (entity, mut seat, presence) in &mut agents {
        let Some(number) = seat.crowd.map(usize::from) else { continue };
        let (crowd, bodies) = (&mut crowds[number], &mut bodies[number]);
        let is_stirred = || !crowd.is_stir_marked || crowd.stir.reaches(seat.position, seat.radius);
        if crowd.has_wakers && (!seat.is_asleep || is_stirred()) {
            seat.bypass_change_detection().number = Some(bodies.len() as u32);
            standing.extend(seat.is_standing.then_some((number, bodies.len(), seat.is_asleep)));
            let body = &mut presence.into_inner().body;
            // A sleeper's last move may not have been made.
            body.position = seat.position;
            bodies.push(body);
            crowd.agents.push(entity);
        }
    }

    for (crowd, bodies) in crowds.iter_mut().zip(&mut bodies) {
        if let Ok((_, map)) = maps.choose_placed(Some(crowd.map)) {
            crowd.crowd.step(map.grid, bodies, time.delta_secs(), &Pool(threads.pool()));
        }
    }
    for (crowd, number, was_asleep) in standing {
        if !(was_asleep && bodies[crowd][number].motion.is_asleep()) {
            let crowd = &mut crowds[crowd];
            crowd.restless.push(crowd.agents[number]);
        }
    }
}
