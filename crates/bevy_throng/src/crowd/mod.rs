//! Agents among each other: avoidance, making way, and settling round a shared goal.

mod gather;
mod post;
mod rest;
mod step;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::{Body, Crowd, Layout, Stir};

pub(crate) use self::gather::gather;
pub(crate) use self::post::{Gatherings, Post, party_of};
pub(crate) use self::rest::make_way;
pub(crate) use self::step::avoid;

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
    crowd: Option<u16>,
    /// Its number in this tick's step, if it took part.
    number: Option<u32>,
    /// In tile space. It is where the agent stood before the step, until a move is chosen.
    pub position: Vec2,
    radius: f32,
    is_asleep: bool,
    is_standing: bool,
    is_holding: bool,
}

impl Seat {
    #[inline]
    pub fn took_part(&self) -> bool {
        self.number.is_some()
    }
}

struct MapCrowd {
    map: Entity,
    layout: Option<Layout>,
    crowd: Crowd,
    /// It is marked only if somebody slept on the tick before.
    stir: Stir,
    is_stir_marked: bool,
    has_sleepers: bool,
    has_wakers: bool,
    /// The agent of each body in this tick's step.
    agents: Vec<Entity>,
    /// Those that have no route to walk, and did not sleep through the step.
    restless: Vec<Entity>,
}

/// One for each map, in the order of the map list.
#[derive(Resource, Default)]
pub(crate) struct Crowds {
    crowds: Vec<MapCrowd>,
    enrolled: u32,
    have_maps_moved: bool,
}

impl Crowds {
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
