//! Sides: entities that lay terrain on the edge between two tiles.

use std::collections::BTreeMap;

use bevy::ecs::entity::{EntityHashMap, EntityIndexSet};
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::Grid;

use super::fixtures::Fixtures;
use super::nav_map::Fixture;
use super::pin::Pin;
use super::{Floor, OnMap, Terrain};
use crate::disabled::QueryAll;

/// Lays this entity's [`Terrain`] on the edge between two tiles while it exists: a thin wall, a
/// fence, a door or a ledge. The tiles are those under two points of the world, and move with the map.
///
/// | `Terrain` | The side is |
/// |---|---|
/// | [`WALL`](Terrain::WALL) | a wall, which stops steps and sight |
/// | [`GAP`](Terrain::GAP) | a fence or a window, which stops only steps |
/// | [`door`](Terrain::door), [`open_door`](Terrain::open_door), [`breakable`](Terrain::breakable) | the same as on a tile |
/// | [`cost`](Terrain::cost) | something to climb over, which adds that cost less 1 to the step |
///
/// No diagonal step passes either end of a side. Of two on one edge, the hardest counts.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::{Side, Terrain};
/// fn build(mut commands: Commands, hall: Vec2, yard: Vec2, roof: Vec2) {
///     commands.spawn((Side::between(hall, yard), Terrain::door(1.0)));
///     commands.spawn(Side::one_way(roof, yard));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_throng"]
#[component(on_remove = Sides::note_removal)]
pub struct Side {
    ends: [Vec2; 2],
    is_one_way: bool,
}

#[cfg(feature = "serde")]
throng::save_as_v1!("Side": Side { ends: [Vec2; 2], is_one_way: bool });

impl Side {
    /// The side between the tiles under two points. It is a wall, unless the entity has other terrain.
    pub const fn between(a: Vec2, b: Vec2) -> Self {
        Self { ends: [a, b], is_one_way: false }
    }

    /// A side that can be crossed only from `from` to `to`, and only by agents one tile wide. It
    /// costs nothing, unless the entity has terrain.
    pub const fn one_way(from: Vec2, to: Vec2) -> Self {
        Self { ends: [from, to], is_one_way: true }
    }

    fn on(self, [from, to]: [IVec2; 2], terrain: Option<Terrain>) -> throng::Side {
        match self.is_one_way {
            true => throng::Side::new(from, to, terrain.unwrap_or(Terrain::OPEN)).one_way(),
            false => throng::Side::new(from, to, terrain.unwrap_or(Terrain::WALL)),
        }
    }
}

/// Two tiles in order, and their map. They sort so that edits do not depend on the order of entities.
type Edge = ([[i32; 2]; 2], Entity);

#[derive(Resource, Default)]
pub(crate) struct Sides {
    laid: EntityHashMap<(Entity, Pin)>,
    /// What each entity on an edge would make of it, with the one that counts last.
    edges: BTreeMap<Edge, Vec<(Entity, throng::Side)>>,
    removed: Vec<Entity>,
}

impl Sides {
    fn note_removal(mut world: DeferredWorld, hook: HookContext) {
        if let Some(mut sides) = world.get_resource_mut::<Self>() {
            sides.removed.push(hook.entity);
        }
    }

    pub fn owner(&self, map: Entity, tiles: [IVec2; 2]) -> Option<Entity> {
        Some(self.edges.get(&edge_of(map, tiles))?.last()?.0)
    }
}

fn edge_of(map: Entity, tiles: [IVec2; 2]) -> Edge {
    let [a, b] = tiles.map(|tile| tile.to_array());
    ([a.min(b), a.max(b)], map)
}

type Edited = (With<Side>, Or<(Changed<Side>, Changed<Terrain>, Changed<OnMap>, Changed<Floor>)>);

pub(crate) fn lay_sides(
    mut sides: ResMut<Sides>,
    mut all: ParamSet<(QueryAll<(Entity, &mut Side, Option<&Terrain>)>, QueryAll<Entity, Edited>)>,
    (mut bared, mut grounded): (RemovedComponents<Terrain>, RemovedComponents<Floor>),
    mut fixtures: Fixtures,
) {
    let Sides { laid, edges, removed } = &mut *sides;
    let mut due = EntityIndexSet::from_iter(removed.drain(..).chain(all.p1().iter()));
    due.extend(bared.read().chain(grounded.read()).filter(|it| laid.contains_key(it)));
    let mut all = all.p0();
    if fixtures.have_changed() {
        due.extend(all.iter().map(|(entity, ..)| entity));
    }
    let (mut touched, mut left) = (Vec::new(), Vec::new());
    for entity in due {
        let old = laid.remove(&entity);
        if let Some(edge) = old.map(|(map, pin)| edge_of(map, pin.tiles)) {
            edges.entry(edge).or_default().retain(|it| it.0 != entity);
            touched.push(edge);
            left.push((edge, entity));
        }
        let Ok((_, mut side, terrain)) = all.get_mut(entity) else { continue };
        let Some(map) = fixtures.choose(entity, old.map(|it| it.0)) else { continue };
        let pin = old.filter(|it| it.0 == map).map(|it| it.1);
        let Some(pin) = fixtures
            .placed(map)
            .map(|it| Pin::follow(pin, (side.ends, [fixtures.floor_of(entity); 2]), it))
            .or(pin)
        else {
            continue;
        };
        side.bypass_change_detection().ends = pin.ends;
        laid.insert(entity, (map, pin));
        let on_edge = edges.entry(edge_of(map, pin.tiles)).or_default();
        on_edge.push((entity, side.on(pin.tiles, terrain.and_then(|it| it.checked(entity)))));
        on_edge.sort_by_key(|(_, it)| (it.terrain().hardness(), it.is_one_way()));
        touched.push(edge_of(map, pin.tiles));
    }
    left.sort_unstable();
    for (edge @ (tiles, map), entity) in left {
        let has_left = edges[&edge].iter().all(|it| it.0 != entity);
        fixtures.lift(has_left.then_some(map), Fixture::Side(entity, tiles));
    }
    touched.sort_unstable();
    touched.dedup();
    for edge @ (tiles, map) in touched {
        for &(entity, side) in &edges[&edge] {
            let top = edges[&edge].last().map_or(side, |it| it.1);
            if let Err(error) =
                fixtures
                    .lay(map, Fixture::Side(entity, tiles), |grid: &mut Grid| grid.set_side(top))
            {
                error_once!("the Side on {entity} is refused: {error}");
            }
        }
        if edges[&edge].is_empty() {
            edges.remove(&edge);
        }
    }
}
