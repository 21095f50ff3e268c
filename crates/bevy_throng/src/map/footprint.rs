//! Buildings: entities that lay terrain over the tiles under them.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use throng::Topology;

use super::fixtures::{Fixture, Sites};
use super::{OnMap, Placed, Terrain};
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
#[require(Transform, Terrain = Terrain::WALL)]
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
    pub(super) fn laid_at(self, map: Placed, centre: Vec2, terrain: Terrain) -> throng::Footprint {
        let topology = map.grid.topology();
        let across = topology.centre(self.size.as_ivec2()) - topology.centre(IVec2::ONE);
        let first = map.layout.to_tiles(centre) - across / 2.0;
        let laid = throng::Footprint::new(topology.tile_at(first), self.size, terrain);
        if self.replaces { laid.replacing() } else { laid }
    }
}

/// The map that each footprint lies on. There, its key is its entity's bits.
#[derive(Resource, Default)]
pub(crate) struct Footprints {
    laid: EntityHashMap<Entity>,
    removed: Vec<Entity>,
}

impl Footprints {
    pub(super) fn note_removal(mut world: DeferredWorld, hook: HookContext) {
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

type Building<'a> = (Entity, &'a Footprint, &'a Terrain, Option<&'a OnMap>);

/// A child is always looked at, since its parent may have moved.
type MayHaveChanged =
    Or<(Changed<Footprint>, Changed<Terrain>, Changed<Transform>, Changed<OnMap>, With<ChildOf>)>;

pub(crate) fn lay_footprints(
    mut footprints: ResMut<Footprints>,
    all: Query<Building, Allow<Disabled>>,
    changed: Query<Building, (MayHaveChanged, Allow<Disabled>)>,
    mut sites: Sites,
    space: Space,
) {
    let Footprints { laid, removed } = &mut *footprints;
    for entity in removed.drain(..).filter(|&entity| !all.contains(entity)) {
        sites.lift(laid.remove(&entity), Fixture::Footprint(entity));
    }

    let mut edits = Vec::new();
    let have_maps_changed = sites.have_changed();
    let mut consider = |(entity, footprint, terrain, on_map): Building| {
        let Some((id, map)) = sites.choose(entity, on_map, laid.get(&entity).copied()) else {
            return;
        };
        let plane = space.plane_of(entity);
        let along = map.layout.vector_to_tiles(plane.matrix2.x_axis).abs();
        // An isometric map has each axis of the world half way between two of its own.
        let is_turned = along.y > 1.01 * along.x && map.grid.topology() != Topology::HEX;
        let size = if is_turned { footprint.size.yx() } else { footprint.size };
        let new = Footprint { size, ..*footprint }.laid_at(map, plane.translation, *terrain);
        if !plane.translation.is_finite() {
            error_once!("the Footprint on {entity} is refused: its position is not finite");
        } else if laid.get(&entity) != Some(&id)
            || map.grid.footprint(entity.to_bits()) != Some(new)
        {
            edits.push((entity, id, new));
        }
    };
    match have_maps_changed {
        true => all.iter().for_each(&mut consider),
        false => changed.iter().for_each(&mut consider),
    }

    // The order of edits must not depend on the order of entities.
    edits.sort_by_key(|(.., new)| (new.min().yx().to_array(), new.size().to_array()));
    for (entity, map, new) in edits {
        let left = laid.insert(entity, map).filter(|&old| old != map);
        sites.lift(left, Fixture::Footprint(entity));
        sites.lay(map, Fixture::Footprint(entity), |grid| {
            if let Err(error) = grid.set_footprint(entity.to_bits(), new) {
                error_once!("the Footprint on {entity} is refused: {error}");
            }
        });
    }
}
