//! Buildings: entities that lay terrain over the tiles under them.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::{Grid, PlacedGrid};

use super::fixtures::Fixtures;
use super::moves::{MoveWatch, Moves};
use super::nav_map::Fixture;
use super::{Floor, OnMap, Terrain};
use crate::disabled::QueryAll;
use crate::space::Space;

/// Lays this entity's [`Terrain`], a wall unless given, over a rectangle of tiles while it exists.
///
/// The rectangle is centred on the entity, to the nearest tile, and follows its position and its
/// quarter turns. Among hexes it is a parallelogram along the grid's axes, and does not turn.
///
/// Where footprints and a tile's own terrain overlap, the hardest counts: a wall,
/// then the highest toll, then the highest cost. Ordinary ground counts for nothing, so a road can
/// be laid on it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::prelude::*;
/// fn build(mut commands: Commands) {
///     let at = Transform::from_xyz(64.0, 32.0, 0.0);
///     commands.spawn((at, Footprint::new(3, 2)));
///     commands.spawn((at, Footprint::new(1, 1), Terrain::breakable(20.0)));
///     commands.spawn((at, Footprint::new(5, 1).replacing(), Terrain::OPEN)); // a bridge
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_throng::map::footprint"]
#[require(Transform, MoveWatch, Terrain = Terrain::WALL)]
#[component(on_remove = Footprints::note_removal)]
pub struct Footprint {
    size: UVec2,
    replaces: bool,
}

#[cfg(feature = "serde")]
throng::save_as_v1!("Footprint": Footprint { size: UVec2, replaces: bool });

impl Footprint {
    /// A footprint of so many tiles, each side from 1 to 256.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), replaces: false }
    }

    /// Hides the tiles' own terrain, as a bridge hides a river or a door a wall.
    pub const fn replacing(self) -> Self {
        Self { replaces: true, ..self }
    }

    /// Its width and height in tiles, before any turn.
    pub const fn size(self) -> UVec2 {
        self.size
    }

    /// Its tiles when it is centred on a point of the world.
    pub(super) fn laid_at(
        self,
        map: PlacedGrid,
        centre: Vec2,
        terrain: Terrain,
    ) -> throng::Footprint {
        let topology = map.grid.topology();
        let across = topology.centre(self.size.as_ivec2()) - topology.centre(IVec2::ONE);
        let first = map.layout.to_tiles(centre) - across / 2.0;
        let laid = throng::Footprint::new(map.grid.tile_at(first), self.size, terrain);
        if self.replaces { laid.replacing() } else { laid }
    }
}

/// The map that each footprint lies on, where its key is its entity's bits, and its last valid terrain.
#[derive(Resource, Default)]
pub(crate) struct Footprints {
    laid: EntityHashMap<(Entity, Terrain)>,
    removed: Vec<Entity>,
}

impl Footprints {
    fn note_removal(mut world: DeferredWorld, hook: HookContext) {
        if let Some(mut footprints) = world.get_resource_mut::<Self>()
            && footprints.laid.contains_key(&hook.entity)
        {
            footprints.removed.push(hook.entity);
        }
    }

    pub fn owner(&self, key: u64) -> Option<Entity> {
        Entity::try_from_bits(key).filter(|entity| self.laid.contains_key(entity))
    }
}

type Building<'a> = (Entity, &'a Footprint, &'a Terrain);
type Edited =
    (With<Footprint>, Or<(Changed<Footprint>, Changed<Terrain>, Changed<OnMap>, Changed<Floor>)>);
type Stripped = (With<Footprint>, Or<(Without<Terrain>, Without<Transform>)>);

pub(crate) fn lay_footprints(
    mut footprints: ResMut<Footprints>,
    all: QueryAll<Building, With<Transform>>,
    (edited, mut grounded): (QueryAll<Entity, Edited>, RemovedComponents<Floor>),
    stripped: QueryAll<Entity, Stripped>,
    mut moves: Moves,
    mut fixtures: Fixtures,
    space: Space,
) {
    let Footprints { laid, removed } = &mut *footprints;
    for entity in removed.drain(..).chain(stripped.iter()).filter(|&it| !all.contains(it)) {
        fixtures.lift(laid.remove(&entity).map(|(map, _)| map), Fixture::Footprint(entity));
    }

    let moved = moves.take(&space);
    let changed: EntityHashSet = match fixtures.have_changed() {
        true => all.iter().map(|(entity, ..)| entity).collect(),
        false => moves
            .with_descendants(moved)
            .into_iter()
            .chain(edited.iter())
            .chain(grounded.read())
            .collect(),
    };
    let mut edits = Vec::new();
    for (entity, footprint, &terrain) in changed.into_iter().filter_map(|it| all.get(it).ok()) {
        let (fixture, old) = (Fixture::Footprint(entity), laid.remove(&entity));
        let present = old.map(|(map, _)| map);
        let id = fixtures.choose(entity, present);
        fixtures.lift(present.filter(|_| present != id), fixture);
        let Some(id) = id else { continue };
        let Some(terrain) = terrain.checked(entity).or(old.map(|(_, terrain)| terrain)) else {
            continue;
        };
        laid.insert(entity, (id, terrain));

        let Some(map) = fixtures.placed(id) else { continue };
        let (plane, layout) = (space.plane_of(entity), &map.layout.on(fixtures.floor_of(entity)));
        let map = PlacedGrid { layout, ..map };
        let along = map.layout.vector_to_tiles(plane.matrix2.x_axis).abs();
        // An isometric map has each axis of the world half way between two of its own.
        let is_turned = along.y > 1.01 * along.x && !map.grid.topology().is_hex();
        let size = if is_turned { footprint.size.yx() } else { footprint.size };
        let new = Footprint { size, ..*footprint }.laid_at(map, plane.translation, terrain);
        if !plane.translation.is_finite() {
            error_once!("the Footprint on {entity} is refused: its position is not finite");
            fixtures.lift(Some(id), fixture);
        } else if present != Some(id) || map.grid.footprint(entity.to_bits()) != Some(new) {
            edits.push((entity, id, new));
        }
    }

    // The order of edits must not depend on the order of entities.
    edits.sort_by_key(|(.., new)| (new.min().yx().to_array(), new.size().to_array()));
    for (entity, map, new) in edits {
        let lay = |grid: &mut Grid| grid.set_footprint(entity.to_bits(), new);
        if let Err(error) = fixtures.lay(map, Fixture::Footprint(entity), lay) {
            error_once!("the Footprint on {entity} is refused: {error}");
        }
    }
}
