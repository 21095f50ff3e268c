//! A copy of the game's transforms, for [`Pathfinder`](crate::Pathfinder).
//!
//! That cannot read `Transform`, which the system that holds it may write. Nor can it read
//! `GlobalTransform`, which is the origin until Bevy has set it, and is set once a frame if at all.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::{Object, Objects};

use crate::agent::AgentHandle;
use crate::disabled::QueryAll;
use crate::map::{Floor, Zone};
use crate::space::{GroundPlane, compose};

/// Each entity's transform and parent. A game that has no `Pathfinder` does not have this either.
#[derive(Resource, Default)]
struct Copies(EntityHashMap<(Transform, Option<Entity>)>);

struct StartCopying;

impl FromWorld for StartCopying {
    fn from_world(world: &mut World) -> Self {
        world.init_resource::<Copies>();
        update(world);
        Self
    }
}

/// Where entities were when [`record_places`] last ran, and the zones.
#[derive(SystemParam)]
pub(super) struct Places<'w, 's> {
    _start: Local<'s, StartCopying>,
    copies: Res<'w, Copies>,
    living:
        QueryAll<'w, 's, (Option<&'static AgentHandle>, Option<&'static Floor>), With<Transform>>,
    zones: QueryAll<'w, 's, &'static Zone>,
    ground: Res<'w, GroundPlane>,
}

impl Objects for Places<'_, '_> {
    fn object(&self, key: u64) -> Option<Object> {
        let entity = Entity::from_bits(key);
        let node = |entity: Entity| self.copies.0.get(&entity).map(|(own, parent)| (own, *parent));
        let (agent, floor) = self.living.get(entity).ok()?;
        let position = match agent {
            Some(agent) => Some(agent.position).filter(|it| it.is_finite())?,
            None => node(entity)
                .map(|_| self.ground.flatten(compose(entity, node).translation.into()))?,
        };
        Some(Object { position, floor: Floor::of(floor), ..default() })
    }

    fn zone(&self, key: u64) -> Option<&throng::Zone> {
        self.zones.get(Entity::from_bits(key)).ok().map(|zone| &**zone)
    }
}

/// It runs in several schedules, which share one cached system so that a change is copied once.
pub(crate) fn record_places(mut commands: Commands) {
    commands.queue(update);
}

fn update(world: &mut World) {
    if world.contains_resource::<Copies>() {
        _ = world.run_system_cached(copy_changes);
    }
}

/// Agents are most of what moves, and know where they are. Only their children need a copy of them.
type IsCopied = Or<(Without<AgentHandle>, With<Children>)>;

fn copy_changes(
    mut copies: ResMut<Copies>,
    all: QueryAll<(&Transform, Option<&ChildOf>)>,
    changed: QueryAll<
        Entity,
        (IsCopied, Or<(Changed<Transform>, Changed<ChildOf>, Changed<Children>)>),
    >,
    mut retired: RemovedComponents<AgentHandle>,
    mut gone: RemovedComponents<Transform>,
    mut detached: RemovedComponents<ChildOf>,
) {
    for entity in gone.read().chain(detached.read()).chain(retired.read()).chain(changed.iter()) {
        match all.get(entity) {
            Ok((&own, parent)) => copies.0.insert(entity, (own, parent.map(ChildOf::parent))),
            Err(_) => copies.0.remove(&entity),
        };
    }
}
