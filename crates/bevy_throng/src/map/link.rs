//! Links: entities that join two tiles.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::{Grid, GridError, Revision, TerrainKind};

use super::fixtures::Fixtures;
use super::floor::{Floor, ToFloor};
use super::nav_map::Fixture;
use super::pin::Pin;
use crate::disabled::QueryAll;

/// Joins the tiles under two points of the world while it exists: a teleporter, a ladder, stairs.
///
/// Routes use it while both tiles are open. An agent that comes to it triggers
/// [`ReachedLink`](crate::ReachedLink), and is put at the far end at once unless the link is
/// [`played_by_game`](Self::played_by_game). The ends are pinned to the map, and move with it.
///
/// A link that has an end off the map, or is past the limit on links, is laid as soon as it can be.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::Link;
/// fn add_stairs(mut commands: Commands, foot: Vec2, top: Vec2) {
///     commands.spawn(Link::two_way(foot, top).with_cost(4.0));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_throng::map::link"]
#[component(on_remove = Links::note_removal)]
pub struct Link {
    ends: [Vec2; 2],
    cost: f32,
    kind: Option<TerrainKind>,
    is_two_way: bool,
    pub(crate) is_played_by_game: bool,
}

#[cfg(feature = "serde")]
throng::save_as_v1!("Link": Link {
    ends: [Vec2; 2],
    cost: f32,
    kind: Option<TerrainKind>,
    is_two_way: bool,
    is_played_by_game: bool,
});

impl Link {
    /// A link with a cost of 1 that leads only from `from` to `to`.
    pub const fn one_way(from: Vec2, to: Vec2) -> Self {
        Self {
            ends: [from, to],
            cost: 1.0,
            kind: None,
            is_two_way: false,
            is_played_by_game: false,
        }
    }

    /// A link with a cost of 1 that leads both ways.
    pub const fn two_way(from: Vec2, to: Vec2) -> Self {
        Self { is_two_way: true, ..Self::one_way(from, to) }
    }

    /// Prices a crossing as this many tiles of ordinary ground, from 0 to 65,535.
    pub const fn with_cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    /// Shuts the link to profiles that see this kind as solid.
    pub const fn with_kind(self, kind: TerrainKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Hands agents over to the game at the entry: see [`Crossing`](crate::Crossing).
    pub const fn played_by_game(self) -> Self {
        Self { is_played_by_game: true, ..self }
    }

    fn between(self, [from, to]: [IVec2; 2]) -> throng::Link {
        let new = if self.is_two_way { throng::Link::two_way } else { throng::Link::one_way };
        let link = new(from, to).with_cost(self.cost);
        self.kind.map_or(link, |kind| link.with_kind(kind))
    }
}

/// How far a link has got with being laid on its map.
#[derive(Clone, Copy)]
enum Status {
    Due,
    Laid(Revision),
    /// Only a change to the grid, or to the tiles under its ends, can help.
    Refused(Revision, [IVec2; 2]),
}

/// The map that each link is for. There, its key is its entity's bits.
#[derive(Resource, Default)]
pub(crate) struct Links {
    laid: EntityHashMap<(Entity, Status, Option<Pin>)>,
    removed: Vec<Entity>,
}

impl Links {
    fn note_removal(mut world: DeferredWorld, hook: HookContext) {
        if let Some(mut links) = world.get_resource_mut::<Self>() {
            links.removed.push(hook.entity);
        }
    }
}

pub(crate) fn lay_links(
    mut links: ResMut<Links>,
    mut all: QueryAll<(Entity, &mut Link, Option<&Floor>, Option<&ToFloor>)>,
    mut fixtures: Fixtures,
) {
    let Links { laid, removed } = &mut *links;
    for entity in removed.drain(..).filter(|&entity| !all.contains(entity)) {
        let map = laid.remove(&entity).map(|(map, ..)| map);
        fixtures.lift(map, Fixture::Link(entity));
    }

    let mut edits = Vec::new();
    for (entity, mut link, floor, far) in all.iter_mut() {
        let floors = [Floor::of(floor), far.map_or(Floor::of(floor), |it| it.0)];
        let present = laid.get(&entity).map(|&(map, ..)| map);
        let id = fixtures.choose(entity, present);
        if present != id {
            fixtures.lift(present, Fixture::Link(entity));
            laid.remove(&entity);
        }
        let Some(id) = id else { continue };
        let (_, status, pin) = laid.entry(entity).or_insert((id, Status::Due, None));
        // Off a map that cannot grow, it has nothing to be pinned to.
        pin.take_if(|_| matches!(status, Status::Refused(..)) && !fixtures.can_grow(id));
        if link.is_changed() {
            *status = Status::Due;
        }
        let Some(map) = fixtures.placed(id) else { continue };
        let before = pin.map(|it| it.tiles);
        link.bypass_change_detection().ends =
            pin.insert(Pin::follow(*pin, (link.ends, floors), map)).ends;
        if before != pin.map(|it| it.tiles) && matches!(status, Status::Laid(_)) {
            *status = Status::Due;
        }
        let old = pin.filter(|_| !matches!(status, Status::Due));
        let Pin { tiles, grid: now, .. } = *pin.insert(Pin::follow(old, (link.ends, floors), map));
        match *status {
            Status::Laid(then) if then.is_of_same_grid(now) => {}
            Status::Refused(then, there) if (then, there) == (map.grid.revision(), tiles) => {}
            _ => edits.push((entity, id, (map.grid.revision(), tiles), link.between(tiles))),
        }
    }

    // The order of edits must not depend on the order of entities.
    edits.sort_by_key(|(.., link)| link.ways().next().map(|ends| ends.map(|end| end.to_array())));
    for (entity, map, (revision, tiles), link) in edits {
        let lay = |grid: &mut Grid| grid.set_link(entity.to_bits(), link);
        let may_be_loaded = fixtures.can_grow(map);
        let status = match fixtures.lay(map, Fixture::Link(entity), lay) {
            Ok(()) => Status::Laid(revision),
            Err(GridError::Outside(_)) if may_be_loaded => Status::Refused(revision, tiles),
            Err(error) => {
                error_once!("the Link on {entity} is refused: {error}");
                Status::Refused(revision, tiles)
            }
        };
        laid.entry(entity).and_modify(|it| it.1 = status);
    }
}
