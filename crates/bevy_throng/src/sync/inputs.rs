//! Tells the simulation what the game has done to its agents.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use throng::{AgentSettings, PathError, Simulation};

use super::outputs::Outputs;
use super::unreported::Unreported;
use crate::agent::{
    Agent, AgentHandle, AgentPaused, AgentState, Crossing, HoldGround, HoldTile, Marks,
    MovedByGame, Touched, UseAvoidance,
};
use crate::disabled::{Enabled, QueryAll};
use crate::map::{Floor, OnMap};
use crate::order::Destination;
use crate::queue::PathRequestQueue;
use crate::request::RouteRequest;
use crate::space::Space;

/// Lists what was spawned before the plugin, or a new queue, was there to hear of it.
pub(crate) fn list_earlier_entities(
    mut touched: ResMut<Touched>,
    mut queue: ResMut<PathRequestQueue>,
    all: QueryAll<Entity, Or<(With<Agent>, With<Destination>, With<RouteRequest>)>>,
) {
    if !std::mem::replace(&mut queue.has_listed, true) {
        let mut found = Vec::from_iter(all.iter());
        found.sort_by_key(|entity| entity.index_u32());
        let Touched { agents, orders, requests } = &mut *touched;
        [agents, orders, requests].into_iter().for_each(|list| list.extend(&found));
    }
}

/// The one place that adds agents to the simulation, and removes them.
pub(crate) fn list_agents(
    mut touched: ResMut<Touched>,
    mut queue: ResMut<PathRequestQueue>,
    mut handles: QueryAll<Option<&mut AgentHandle>, With<Agent>>,
    mut outputs: QueryAll<Outputs>,
    mut commands: Commands,
) {
    let PathRequestQueue { simulation, ids, entities, .. } = &mut *queue;
    for entity in std::mem::take(&mut touched.agents) {
        match handles.get_mut(entity) {
            Ok(Some(mut handle)) => {
                let id = *ids.entry(entity).or_insert_with(|| simulation.add(Vec2::NAN, default()));
                (handle.id, handle.is_in_step) = (id, false);
                entities.insert(id, entity);
            }
            Ok(None) => _ = commands.entity(entity).try_insert(AgentHandle::default()),
            Err(_) => {
                if let Some(id) = ids.remove(&entity) {
                    simulation.remove(id);
                    entities.remove(id);
                    outputs
                        .get_mut(entity)
                        .into_iter()
                        .for_each(|mut it| it.reset(AgentState::Idle));
                    commands.entity(entity).try_remove::<AgentHandle>();
                    touched.orders.insert(entity);
                }
            }
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Inputs {
    handle: &'static mut AgentHandle,
    agent: Ref<'static, Agent>,
    on_map: Option<Ref<'static, OnMap>>,
    crossing: Option<&'static Crossing>,
    hold_tile: Option<&'static HoldTile>,
    floor: Option<&'static Floor>,
    is_paused: Has<AgentPaused>,
    holds_ground: Has<HoldGround>,
    is_moved_by_game: Has<MovedByGame>,
}

impl InputsItem<'_, '_> {
    #[inline]
    fn marks(&self) -> Marks {
        let &Self { is_paused, holds_ground, is_moved_by_game, .. } = self;
        let (is_crossing, names_map) = (self.crossing.is_some(), self.on_map.is_some());
        let holds_tile = self.hold_tile.map(HoldTile::holding);
        Marks {
            is_paused,
            holds_ground,
            is_moved_by_game,
            is_crossing,
            names_map,
            holds_tile,
            floor: Floor::of(self.floor),
        }
    }

    #[inline]
    fn has_changed(&self) -> bool {
        !self.handle.is_in_step
            | (self.handle.marks != self.marks())
            | self.agent.is_changed()
            | self.on_map.as_ref().is_some_and(|it| it.is_changed())
    }

    /// Hands over its settings and its place in the world.
    fn send(
        &mut self,
        simulation: &mut Simulation,
        position: Vec2,
        avoids: bool,
        is_enabled: bool,
    ) {
        let marks @ Marks {
            is_paused, holds_ground, is_moved_by_game, is_crossing, holds_tile, ..
        } = self.marks();
        let (handle, map) = (&mut *self.handle, self.on_map.as_ref().map(|it| it.0.to_bits()));
        let (layers, is_disabled) = (if avoids { self.agent.layers } else { 0 }, !is_enabled);
        let own = AgentSettings { layers, map, is_disabled, is_crossing, ..self.agent.settings() };
        simulation.set_settings(
            handle.id,
            AgentSettings { is_paused, holds_ground, is_moved_by_game, holds_tile, ..own },
        );
        // From the entry of a link until it is put at the far end, the simulation has it at that end.
        if !handle.marks.is_crossing {
            simulation.set_position(handle.id, self.crossing.map_or(position, |it| it.to));
            simulation.set_floor(handle.id, marks.floor);
        }
        (handle.position, handle.facing, handle.marks, handle.is_in_step) =
            (position, self.agent.facing, marks, is_enabled);
    }
}

/// Nothing announces that an entity has been disabled, but it is then missing from an ordinary query.
pub(crate) fn read_agents(
    mut agents: ParamSet<(
        Query<(Inputs, Option<&Transform>, Option<&ChildOf>)>,
        QueryAll<(Entity, Inputs)>,
    )>,
    enabled: Enabled,
    mut queue: ResMut<PathRequestQueue>,
    (space, avoids): (Space, Res<UseAvoidance>),
    mut in_play: Local<(usize, usize)>,
) {
    let (simulation, ground, mut plane) = (&mut queue.simulation, *space.ground, space.planes());
    let (is_all_changed, mut count, mut has_joiners) = (avoids.is_changed(), 0, false);
    agents.p0().iter_mut().for_each(|(mut it, transform, parent)| {
        count += 1;
        let position = transform.map_or(Vec2::NAN, |transform| {
            let own = ground.flatten(transform.translation);
            parent.map_or(own, |parent| plane(transform, parent).transform_point2(own))
        });
        if is_all_changed || it.has_changed() {
            has_joiners |= !it.handle.is_in_step;
            it.send(simulation, position, avoids.0, true);
        } else if it.handle.position != position {
            it.handle.position = position;
            if !it.handle.marks.is_crossing {
                simulation.set_position(it.handle.id, position);
            }
        }
    });

    let mut all = agents.p1();
    let counts = (count, all.count());
    let has_count_changed = std::mem::replace(&mut *in_play, counts) != counts;
    if counts.0 < counts.1 && (has_count_changed || has_joiners) {
        for (entity, mut it) in all.iter_mut().filter(|(entity, _)| !enabled.contains(*entity)) {
            if simulation.settings(it.handle.id).is_some_and(|it| !it.is_disabled) {
                it.send(
                    simulation,
                    space.position_of(entity).unwrap_or(Vec2::NAN),
                    avoids.0,
                    false,
                );
            }
        }
    }
}

pub(crate) fn read_orders(
    mut touched: ResMut<Touched>,
    mut queue: ResMut<PathRequestQueue>,
    ordered: QueryAll<(Option<&Destination>, Option<(&AgentHandle, &Agent)>)>,
    mut outputs: QueryAll<Outputs>,
    mut unreported: ResMut<Unreported>,
    space: Space,
) {
    for entity in touched.orders.drain(..) {
        let Ok((destination, agent)) = ordered.get(entity) else { continue };
        let order = destination.map(|it| it.order.clone());
        let Some((handle, agent)) = agent else {
            if let Some(order) = order {
                let state = AgentState::Failed(PathError::NotAnAgent);
                outputs.get_mut(entity).into_iter().for_each(|mut it| it.reset(state));
                unreported.refusals.push((entity, order));
            }
            continue;
        };
        if let Some(forward) =
            handle.facing.filter(|_| order.is_some() && agent.turn_rate.is_finite())
        {
            queue
                .simulation
                .set_heading(handle.id, space.plane_of(entity).transform_vector2(*forward));
        }
        queue.simulation.set_order(handle.id, order);
    }
}
