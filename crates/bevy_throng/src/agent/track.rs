//! Keeps an order in step with what it names: targets that move or go, and zones that change.

use bevy::prelude::*;

use super::{Agent, Journey, Surroundings};
use crate::map::Placed;

/// A target is planned for again when it has moved by this share of its distance, or half a tile.
const DRIFT: f32 = 0.2;
const LEAST_DRIFT: f32 = 0.5;

const TICKS_BETWEEN_LOOKS: u8 = 32;

/// How the target that an agent is heading for stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quarry {
    /// It is where the route was planned to.
    Still,
    /// It is not, so the route's end is no arrival.
    Moved,
    /// It is an entity, and in range.
    Caught,
    Gone,
}

impl Journey {
    /// `position` is in tile space.
    pub(super) fn track(
        &mut self,
        around: &Surroundings,
        agent: &Agent,
        map: Placed,
        position: Vec2,
    ) -> Quarry {
        let chosen = self.chosen();
        let Some(order) = &mut self.order else { return Quarry::Still };
        let stop = &order.destination.stops[order.stop];
        if !stop.zones.is_empty() && !stop.zones(&around.zones).eq(&order.zones) {
            order.zones = stop.zones(&around.zones).cloned().collect();
        }
        if order.zones != order.request.zones() {
            // The agent keeps out of the new zones meanwhile, so this can wait for spare time.
            (order.hope.is_roused, order.hope.is_dearer) = (true, true);
        }
        let mut is_outdated = false;
        let scenery = around.scenery(map, order.pins[order.stop]);
        let is_held_up =
            order.vigil.is_some() || self.walk.as_ref().is_some_and(|walk| walk.route.is_partial());
        if is_held_up && order.hope.ticks.is_multiple_of(TICKS_BETWEEN_LOOKS) {
            // Nothing announces a move, or a new line of sight, so it looks now and then.
            is_outdated = stop.has_entities && stop.goal(&scenery) != *order.request.goal()
                || order.vigil.as_ref().is_some_and(|&(_, then)| {
                    order.request.start().distance(position) > LEAST_DRIFT
                        || stop.needs_sight && then != map.grid.revision()
                });
        }

        let mut quarry = Quarry::Still;
        if let Some(chosen) = chosen.filter(|&chosen| stop.targets[chosen].entity().is_some()) {
            let walk = self.walk.as_mut().filter(|walk| walk.is_current);
            let planned = walk.as_ref().and_then(|walk| walk.route.in_tiles.chosen_target());
            let touching =
                stop.targets[chosen].entity().and_then(|it| around.touching_distance(agent, it));
            let is_caught = |now: throng::Target| {
                let touched = touching.map(|distance| now.within(distance));
                [now]
                    .iter()
                    .chain(&touched)
                    .any(|it| it.is_reached_from(map.grid, position, agent.radius))
            };
            let is_far = match (stop.target(chosen, &scenery), planned) {
                (None, _) if stop.targets.len() == 1 => return Quarry::Gone,
                (None, _) => true,
                (Some(now), _)
                    if order.request.is_smoothed() && !now.is_building() && is_caught(now) =>
                {
                    return Quarry::Caught;
                }
                (Some(now), Some(planned)) if now != planned => {
                    quarry = Quarry::Moved;
                    let drift = now.centre().distance(planned.centre());
                    drift > LEAST_DRIFT.max(DRIFT * position.distance(now.centre()))
                }
                _ => false,
            };
            if let Some(walk) = walk.filter(|_| is_far) {
                (walk.is_current, is_outdated) = (false, true);
            }
        }
        if is_outdated {
            order.want_route();
        }
        quarry
    }
}
