//! Each map's crowd of bodies, the step that keeps them apart, and the goals that they stand round.

mod post;
mod step;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::internal::{Body, Crowd, Layout, Stir};

pub(crate) use self::post::{Gatherings, Post, party_of};
pub(crate) use self::step::avoid;
use crate::map::Placed;

/// Whether agents keep out of each other's way. It is on unless set. For one agent, see
/// [`Agent::without_avoidance`](crate::Agent::without_avoidance).
#[derive(Resource, Clone, Copy, Debug, Deref, DerefMut, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource)]
pub struct UseAvoidance(pub bool);

/// Keeps an agent from making way while it stands, so that others go round. It still obeys orders.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct HoldGround;

/// An agent as avoidance sees it.
#[derive(Component, Debug)]
#[component(on_add = Presence::enrol)]
#[require(Seat)]
pub(crate) struct Presence {
    pub body: Body,
    /// The goal that it has arrived at, until it leaves.
    pub post: Option<Box<Post>>,
}

impl Default for Presence {
    fn default() -> Self {
        Self { body: Body::new(0, Vec2::NAN), post: None }
    }
}

impl Presence {
    /// Ranks go by the order in which the game made its agents, and never by entity.
    fn enrol(mut world: DeferredWorld, hook: HookContext) {
        let rank =
            world.get_resource_mut::<Crowds>().map_or(hook.entity.index_u32(), |mut crowds| {
                crowds.enrolled = crowds.enrolled.wrapping_add(1);
                crowds.enrolled
            });
        if let Some(mut presence) = world.get_mut::<Self>(hook.entity) {
            presence.body.rank = rank;
        }
    }
}

/// An agent's place among the crowds. It is small, since it is all that is read of one who sleeps.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Seat {
    /// The place of its map in the map list, if it has a map and anything to avoid.
    pub crowd: Option<u16>,
    /// Its number in this tick's step, if it took part.
    pub number: Option<u32>,
    /// In tile space. It is where the agent stood before the step, until a move is chosen.
    pub position: Vec2,
    pub radius: f32,
    pub is_asleep: bool,
    pub is_standing: bool,
    pub is_holding: bool,
}

impl Seat {
    #[inline]
    pub fn took_part(&self) -> bool {
        self.number.is_some()
    }
}

pub(crate) struct MapCrowd {
    pub map: Entity,
    layout: Option<Layout>,
    crowd: Crowd,
    /// It is marked only if somebody slept on the tick before.
    pub stir: Stir,
    pub is_stir_marked: bool,
    pub has_sleepers: bool,
    pub has_wakers: bool,
    /// The agent of each body in this tick's step.
    agents: Vec<Entity>,
    /// Those that have no route to walk, and did not sleep through the step.
    pub restless: Vec<Entity>,
}

/// One for each map, in the order of the map list.
#[derive(Resource, Default)]
pub(crate) struct Crowds {
    pub crowds: Vec<MapCrowd>,
    enrolled: u32,
    have_maps_moved: bool,
}

impl Crowds {
    /// Fits the crowds to the map list, and to where each map lies if it is ready.
    pub fn begin_tick(&mut self, list: &[Entity], placed: &[Option<(Entity, Placed)>]) {
        self.have_maps_moved = self.crowds.len() != list.len();
        self.crowds.resize_with(list.len(), || MapCrowd {
            map: Entity::PLACEHOLDER,
            layout: None,
            crowd: default(),
            stir: default(),
            is_stir_marked: false,
            has_sleepers: false,
            has_wakers: false,
            agents: Vec::new(),
            restless: Vec::new(),
        });
        for ((crowd, &map), placed) in self.crowds.iter_mut().zip(list).zip(placed) {
            let layout = placed.map(|(_, map)| *map.layout);
            self.have_maps_moved |= (crowd.map, crowd.layout) != (map, layout);
            (crowd.map, crowd.layout, crowd.has_wakers) = (map, layout, false);
            crowd.is_stir_marked = std::mem::take(&mut crowd.has_sleepers);
            if let Some((_, map)) = placed.filter(|_| crowd.is_stir_marked) {
                crowd.stir.clear(map.grid);
            }
        }
    }

    /// Whether any map has come, gone or moved since the last tick.
    #[inline]
    pub fn have_maps_moved(&self) -> bool {
        self.have_maps_moved
    }

    /// The map that an agent was last seen on.
    #[cfg(feature = "debug")]
    pub fn map_of(&self, seat: &Seat) -> Option<Entity> {
        Some(self.crowds.get(usize::from(seat.crowd?))?.map)
    }

    /// The nearest agent that holds its ground.
    pub fn holder_by(&self, seat: &Seat) -> Option<Entity> {
        let (crowd, body) = self.find(seat)?;
        crowd.agents.get(crowd.crowd.nearest_holder(body)?).copied()
    }

    /// Adds to a zone the tiles that those nearby will not leave.
    pub fn mark_occupied(&self, seat: &Seat, zone: &mut throng::Zone) {
        if let Some((crowd, body)) = self.find(seat) {
            crowd.crowd.mark_occupied(body, zone);
        }
    }

    fn find(&self, seat: &Seat) -> Option<(&MapCrowd, usize)> {
        Some((self.crowds.get(usize::from(seat.crowd?))?, seat.number? as usize))
    }
}
