//! One order for many agents.

use bevy::prelude::*;
use throng::Member;

use super::destination::Destination;
use crate::agent::Agent;
use crate::map::{Maps, OnMap};
use crate::space::Space;

/// A command that sends a group of agents to a point, each to its own place round it.
///
/// The places keep the shape that the group has now, as far as walls allow, and stragglers are drawn
/// in. Each member gets a [`Destination`] of its own, and reports its own arrival. Members of one
/// size and profile share one search. If the point cannot be reached, they get as near as they can.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::GroupOrder;
/// fn right_click(commands: &mut Commands, selected: Vec<Entity>, point: Vec2) {
///     commands.queue(GroupOrder::new(selected, point).at_one_speed());
/// }
/// ```
#[derive(Clone, Debug)]
pub struct GroupOrder {
    members: Vec<Entity>,
    point: Vec2,
    has_one_speed: bool,
}

impl GroupOrder {
    /// An order to a point of the world. Members that are not agents are left out.
    pub fn new(members: impl IntoIterator<Item = Entity>, point: Vec2) -> Self {
        Self { members: members.into_iter().collect(), point, has_one_speed: false }
    }

    /// Has everyone keep to the speed of the slowest member that can move.
    pub fn at_one_speed(self) -> Self {
        Self { has_one_speed: true, ..self }
    }
}

impl Command for GroupOrder {
    type Out = Result;

    fn apply(self, world: &mut World) -> Result {
        for (member, order) in world.run_system_cached_with(share_out, self)? {
            // An observer of one member's order may have despawned the next.
            if let Ok(mut member) = world.get_entity_mut(member) {
                member.insert(order);
            }
        }
        Ok(())
    }
}

/// Each member's order, the middle one's first, since the others will follow its route.
fn share_out(
    In(group): In<GroupOrder>,
    agents: Query<(&Agent, Option<&OnMap>)>,
    maps: Maps,
    space: Space,
    mut groups: Local<u64>,
) -> Vec<(Entity, Destination)> {
    let mut seen = bevy::ecs::entity::EntityHashSet::new();
    let members = group.members.iter().filter(|&&entity| seen.insert(entity));
    let mut members: Vec<_> = members
        .filter_map(|&entity| {
            let (agent, on_map) = agents.get(entity).ok()?;
            Some((entity, agent, on_map.map(|it| it.0), space.position_of(entity)?))
        })
        .collect();
    let speeds = members.iter().map(|(_, agent, ..)| agent.speed).filter(|&speed| speed > 0.0);
    let limit = speeds.reduce(f32::min).filter(|_| group.has_one_speed);
    members.iter_mut().for_each(|(.., map, _)| *map = maps.choose(*map).ok().map(|(id, _)| id));
    members.sort_by_key(|&(.., map, _)| map);

    *groups += 1;
    let mut given = Vec::new();
    for members in members.chunk_by(|a, b| a.2 == b.2) {
        // With no ground there yet, there are no walls to mind, and all are sent to the point itself.
        let is_to_come = maps
            .choose(members[0].2)
            .is_ok_and(|(_, map)| map.is_loading() && map.world_to_tile(group.point).is_none());
        let places = match maps.choose_placed(members[0].2) {
            Ok((_, map)) if group.point.is_finite() && !is_to_come => {
                let in_tiles = members.iter().map(|&(_, agent, _, at)| {
                    Member::new(map.layout.to_tiles(at), agent.radius, &agent.profile)
                });
                let places =
                    map.grid.formation(&Vec::from_iter(in_tiles), map.layout.to_tiles(group.point));
                places.into_iter().map(|place| map.layout.to_world(place)).collect()
            }
            _ => vec![group.point; members.len()],
        };
        given.extend(members.iter().map(|&(entity, ..)| entity).zip(places));
    }
    given.sort_by_key(|(_, place)| place.distance_squared(group.point).to_bits());
    let order = |place| {
        let order =
            Destination::point(place).or_nearest().with_each(|stop| stop.group = Some(*groups));
        limit.into_iter().fold(order, Destination::with_speed_limit)
    };
    given.into_iter().map(|(entity, place)| (entity, order(place))).collect()
}
