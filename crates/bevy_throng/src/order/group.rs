//! One order for many agents.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use throng::{Aim, Formation, March, Member, PlacedGrid, Purpose, Stop};

use super::destination::{AddDestination, Destination};
use crate::agent::{Agent, AgentPaused, HoldGround};
use crate::map::{Floor, Maps, OnMap};
use crate::space::Space;

/// A command that sends a group of agents to a point, each to its own place round it.
///
/// The places keep the shape that the group has now, as far as walls and guards allow, and stragglers are drawn
/// in. Each member gets a [`Destination`] of its own, and reports its own arrival. Members of one
/// size and profile share one search. If the point cannot be reached, they get as near as they can.
/// The command itself fails only in an app that lacks the plugin.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::{Formation, GroupOrder};
/// fn right_click(commands: &mut Commands, selected: Vec<Entity>, point: Vec2) {
///     commands.queue(GroupOrder::new(selected, point).at_one_speed());
/// }
///
/// fn shift_click(commands: &mut Commands, selected: Vec<Entity>, point: Vec2) {
///     commands.queue(GroupOrder::new(selected, point).marching_in(Formation::Line).queued());
/// }
/// ```
#[derive(Clone, Debug)]
pub struct GroupOrder {
    members: Vec<Entity>,
    point: Vec2,
    floor: i16,
    has_one_speed: bool,
    is_queued: bool,
    marches: bool,
    formation: Option<Formation>,
    facing: Option<Dir2>,
    zones: Vec<Entity>,
}

impl GroupOrder {
    /// An order to a point of the world. Members that are not agents are left out.
    pub fn new(members: impl IntoIterator<Item = Entity>, point: Vec2) -> Self {
        let members = members.into_iter().collect();
        Self {
            members,
            point,
            floor: 0,
            has_one_speed: false,
            is_queued: false,
            marches: false,
            formation: None,
            facing: None,
            zones: Vec::new(),
        }
    }

    /// Has everyone keep to the speed of the slowest member that can move.
    pub fn at_one_speed(self) -> Self {
        Self { has_one_speed: true, ..self }
    }

    /// Has the group hold its shape on the way, with its longer side in front. It keeps pace, wheels,
    /// narrows between walls, and closes up when it loses members.
    pub fn marching(self) -> Self {
        Self { marches: true, ..self }
    }

    /// Has it [march](Self::marching) in another shape than its own.
    pub fn marching_in(self, formation: Formation) -> Self {
        Self { formation: Some(formation), ..self.marching() }
    }

    /// Has it [march](Self::marching), and wheel at the end so that its front is towards a direction of the world.
    pub fn facing(self, direction: Dir2) -> Self {
        Self { facing: Some(direction), ..self.marching() }
    }

    /// Adds to the end of each member's order, as for a shift-click. The group's shape is the one that it will have by then.
    pub fn queued(self) -> Self {
        Self { is_queued: true, ..self }
    }

    /// See [`Destination::with_zone`].
    pub fn with_zone(mut self, zone: Entity) -> Self {
        self.zones.push(zone);
        self
    }

    /// See [`Destination::on_floor`].
    pub fn on_floor(self, floor: i16) -> Self {
        Self { floor, ..self }
    }

    /// Each member's stop, on a map that is laid out for the order's floor.
    fn stops(&self, members: &[Soldier], map: Option<PlacedGrid>, guards: &[Member]) -> Vec<Stop> {
        let stop = |point, purpose| Stop {
            targets: vec![Aim::Point(point, self.floor)],
            purpose,
            ..default()
        };
        let to_tiles = |point| map.map_or(point, |map| map.layout.to_tiles(point));
        // The ends of their orders say nothing of their shape if all have the same one.
        let has_shape = members.iter().any(|it| it.end != members[0].end);
        let start = |it: &Soldier| to_tiles(it.end.filter(|_| has_shape).unwrap_or(it.position));
        let (starts, goal) = (Vec::from_iter(members.iter().map(start)), to_tiles(self.point));
        if self.marches {
            // A group on the march may be narrowed or half wheeled just now, so it keeps the shape that it was given.
            let kept = members[0]
                .formation
                .filter(|it| members.iter().all(|other| other.formation == Some(it)));
            let starts = Vec::from_iter(starts.into_iter().filter(|it| it.is_finite()));
            let own =
                || Formation::of(&starts, goal - starts.iter().sum::<Vec2>() / starts.len() as f32);
            let formation = self.formation.as_ref().or(kept).cloned().unwrap_or_else(own);
            let march = March { formation, facing: self.facing.map(Vec2::from) };
            return vec![stop(self.point, Purpose::March(march.into())); members.len()];
        }
        let Some(map) = map.filter(|_| self.point.is_finite()) else {
            return vec![stop(self.point, default()); members.len()];
        };
        let in_tiles = members
            .iter()
            .zip(starts)
            .map(|(it, start)| Member::new(start, it.agent.radius, &it.agent.profile));
        let places = map.grid.formation(&Vec::from_iter(in_tiles), goal, guards);
        places.into_iter().map(|place| stop(map.layout.to_world(place), default())).collect()
    }
}

impl Command for GroupOrder {
    type Out = Result;

    fn apply(self, world: &mut World) -> Result {
        let is_queued = self.is_queued;
        for (member, order) in world.run_system_cached_with(share_out, self)? {
            // An observer of one member's order may have despawned the next.
            match world.get_entity_mut(member) {
                Ok(member) if is_queued => AddDestination(order).apply(member),
                Ok(mut member) => _ = member.insert(order),
                Err(_) => {}
            }
        }
        Ok(())
    }
}

struct Soldier<'a> {
    entity: Entity,
    agent: &'a Agent,
    map: Option<Entity>,
    position: Vec2,
    /// Where its order ends, if this one is queued after that, and the shape that it has been marching in.
    end: Option<Vec2>,
    formation: Option<&'a Formation>,
}

type Standing<'a> = (Entity, &'a Agent, Option<&'a OnMap>, Option<&'a Floor>);
type IsGuard = Or<(With<AgentPaused>, (With<HoldGround>, Without<Destination>))>;

/// Each member's order, the middle one's first, since the others will follow its route.
fn share_out(
    In(group): In<GroupOrder>,
    agents: Query<(&Agent, Option<&OnMap>, Option<&Destination>)>,
    guards: Query<Standing, IsGuard>,
    (maps, space): (Maps, Space),
    mut groups: Local<u64>,
) -> Vec<(Entity, Destination)> {
    let map_of = |named: Option<&OnMap>| maps.choose(named.map(|it| it.0)).ok().map(|it| it.0);
    let enlist = |&entity: &Entity| {
        let (agent, named, order) = agents.get(entity).ok()?;
        let last = order.and_then(|it| it.order.stops().last());
        let end =
            last.filter(|it| group.is_queued && it.purpose != Purpose::Flee).and_then(
                |it| match it.targets[..] {
                    [Aim::Point(point, _)] => Some(point),
                    _ => None,
                },
            );
        let formation = last.and_then(|it| {
            if let Purpose::March(it) = &it.purpose { Some(&it.formation) } else { None }
        });
        Some(Soldier {
            entity,
            agent,
            map: map_of(named),
            position: space.position_of(entity)?,
            end,
            formation,
        })
    };
    let mut seen = EntityHashSet::new();
    let mut members =
        Vec::from_iter(group.members.iter().filter(|&&it| seen.insert(it)).filter_map(enlist));
    let speeds = members.iter().map(|it| it.agent.speed).filter(|&speed| speed > 0.0);
    let limit = speeds.reduce(f32::min).filter(|_| group.has_one_speed);
    members.sort_by_key(|it| it.map);

    let mut given = Vec::new();
    for members in members.chunk_by(|a, b| a.map == b.map) {
        let (id, layers) =
            (members[0].map, members.iter().fold(0, |all, it| all | it.agent.layers));
        // With no ground there yet, there are no walls to mind, and all are sent to the point itself.
        let is_to_come = maps.choose(id).is_ok_and(|(_, map)| {
            map.is_loading() && map.floor(group.floor).world_to_tile(group.point).is_none()
        });
        let placed = maps.choose_placed(id).ok().filter(|_| !is_to_come || group.marches);
        let placed = placed.map(|(_, map)| (map.grid, map.layout.on(group.floor)));
        let map = placed.as_ref().map(|(grid, layout)| PlacedGrid { grid, layout });
        let in_way = guards.iter().filter(|&(entity, agent, named, floor)| {
            agent.layers & layers != 0
                && !seen.contains(&entity)
                && (map_of(named), Floor::of(floor)) == (id, group.floor)
        });
        let in_way = in_way.filter_map(|(entity, agent, ..)| {
            Some(Member::new(
                map?.layout.to_tiles(space.position_of(entity)?),
                agent.radius,
                &agent.profile,
            ))
        });
        *groups += 1;
        let stops = group.stops(members, map, &Vec::from_iter(in_way));
        let stops =
            stops.into_iter().map(|stop| Stop { group: Some(*groups), or_nearest: true, ..stop });
        given.extend(members.iter().map(|it| it.entity).zip(stops));
    }
    given.sort_by_key(|(_, stop)| match stop.targets[0] {
        Aim::Point(place, _) => place.distance_squared(group.point).to_bits(),
        Aim::Object(_) => 0,
    });
    let order = |stop: Stop| {
        let order =
            group.zones.iter().copied().fold(Destination::of(stop.into()), Destination::with_zone);
        limit.into_iter().fold(order, Destination::with_speed_limit)
    };
    given.into_iter().map(|(entity, stop)| (entity, order(stop))).collect()
}
