//! The component that holds a grid and says where it lies, and the list of all of them.

use std::collections::BTreeSet;
use std::ops::Range;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::math::{Affine2, DAffine2, DVec2};
use bevy::prelude::*;
use throng::{Grid, Layout, PathError, PlacedGrid};

use super::on_map::{MapUsers, Orphan};
#[cfg(feature = "tilemap_chunk")]
use super::tilemap::{Settings, Tiling};
use crate::disabled::{Enabled, QueryAll, already_with};
use crate::space::Space;

pub(super) const FLAT: &str = "its transform or tile size is zero or not finite";

/// A map that agents can cross. It is ready after the next
/// [`SyncMaps`](crate::PathfindingSystems::SyncMaps), and orders wait until then.
///
/// `NavMap::default()` follows bevy_ecs_tilemap maps of any type, and Bevy's own `TilemapChunk`s: the
/// one on its own entity, those among its descendants, and those that name it with [`OnMap`](crate::OnMap). They
/// join where they lie in the world, to the nearest tile, and ground that none covers is solid.
/// They may come and go: tiles keep their numbers, and new ground is [read](NavMap::is_loading) under the
/// budget. [`NavMap::from_grid`] needs no tilemap.
///
/// Replacing the map, or its grid, restarts its searches in flight. To change tiles, edit them.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_throng::prelude::*;
/// fn wander(map: Single<&NavMap>, mut commands: Commands, agent: Entity, at: Vec2, seed: u64) {
///     if let Some(point) = map.random_reachable(at, 10, seed) {
///         commands.entity(agent).insert(Destination::point(point));
///     }
/// }
/// ```
#[derive(Component, Debug, Reflect)]
#[reflect(opaque, Component, Clone)]
#[cfg_attr(feature = "serde", reflect(Serialize, Deserialize))]
#[type_path = "bevy_throng::map"]
#[require(Transform)]
#[component(on_add = MapList::add, on_remove = MapList::remove)]
pub struct NavMap {
    pub(super) source: Source,
    pub(super) grid: Option<Grid>,
    pub(super) placement: Placement,
    pub(super) table_limit: Option<usize>,
    /// What entities have laid on the grid.
    pub(super) fixtures: BTreeSet<Fixture>,
    #[cfg(feature = "tilemap_chunk")]
    pub(super) tiling: Option<Box<Tiling>>,
}

/// A copy has only what is the map's own. Tiles, footprints, sides and links that are entities are laid
/// on it afresh.
impl Clone for NavMap {
    fn clone(&self) -> Self {
        let own = self.grid.as_ref().filter(|_| matches!(self.source, Source::Grid { .. }));
        let mut grid = own.cloned();
        if let Some(grid) = &mut grid {
            self.fixtures.iter().for_each(|fixture| fixture.lift(grid));
        }
        Self { source: self.source, grid, table_limit: self.table_limit, ..Self::BLANK }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Grid {
        tile_size: Vec2,
    },
    #[cfg(feature = "tilemap_chunk")]
    Tilemap(Settings),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Placement {
    Pending,
    Invalid,
    At(Layout),
}

/// Something that an entity has laid on a grid, where its key is the entity's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fixture {
    Footprint(Entity),
    Link(Entity),
    /// A side has no key, but its two tiles.
    Side(Entity, [[i32; 2]; 2]),
}

impl Fixture {
    pub fn lift(self, grid: &mut Grid) {
        match self {
            Self::Footprint(entity) => grid.remove_footprint(entity.to_bits()),
            Self::Link(entity) => grid.remove_link(entity.to_bits()),
            Self::Side(_, [a, b]) => grid.remove_side(a.into(), b.into()),
        }
    }
}

impl NavMap {
    /// A map of a plain grid. The origin of tile space is at the entity's, and one unit of it is
    /// `tile_size` in the world. For squares, that origin is the outer corner of tile (0, 0).
    pub fn from_grid(grid: Grid, tile_size: Vec2) -> Self {
        Self { source: Source::Grid { tile_size }, grid: Some(grid), ..Self::BLANK }
    }

    /// A map that is never ready, and so knows nothing.
    pub(crate) const BLANK: Self = Self {
        source: Source::Grid { tile_size: Vec2::ONE },
        grid: None,
        placement: Placement::Pending,
        table_limit: None,
        fixtures: BTreeSet::new(),
        #[cfg(feature = "tilemap_chunk")]
        tiling: None,
    };

    /// Caps the bytes of this map's search tables, instead of 256 MB. Zero switches them off.
    ///
    /// They take up to 45 bytes a tile for each profile and width of agent, and make searches
    /// several times as fast.
    pub fn with_table_limit(mut self, bytes: usize) -> Self {
        self.grid.iter_mut().for_each(|grid| grid.set_table_limit(bytes));
        Self { table_limit: Some(bytes), ..self }
    }

    /// Whether the map is ready and has read all of its tilemaps, and its regions and tables are up to date.
    ///
    /// Nothing has to wait for this: they build inside the budget, and searches use what there is.
    pub fn is_prepared(&self) -> bool {
        self.placed().is_ok_and(|map| !map.grid.needs_upkeep()) && !self.is_loading()
    }

    /// Whether a tilemap has joined whose ground is not all on the map yet.
    ///
    /// A map reads its first tilemaps at once, and later ones under the budget. Orders and route
    /// requests wait for ground that they need, but a [`Pathfinder`](crate::Pathfinder) and this map's own
    /// questions know only what has been read.
    pub fn is_loading(&self) -> bool {
        !self.loading().is_empty()
    }

    /// The grid, once there is one.
    pub fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// The grid, to edit. On a tilemap, an edit lasts until that tile's [`Terrain`](crate::Terrain) changes, or
    /// its ground is unloaded.
    pub fn grid_mut(&mut self) -> Option<&mut Grid> {
        self.grid.as_mut()
    }

    /// Whether a tile is loaded.
    pub(crate) fn has_tile(&self, tile: IVec2) -> bool {
        self.grid.as_ref().is_some_and(|grid| grid.is_loaded(tile))
    }

    /// See [`throng::Environment::has_ground`]. More tilemaps may always come.
    pub(crate) fn has_ground(&self, tile: IVec2) -> bool {
        match self.source {
            Source::Grid { .. } => self.grid.as_ref().is_some_and(|grid| grid.has_ground(tile)),
            #[cfg(feature = "tilemap_chunk")]
            Source::Tilemap(_) => self.has_tile(tile),
        }
    }

    /// Whether it has tilemaps on other entities than its own, where more may join them.
    pub(super) fn can_grow(&self) -> bool {
        #[cfg(feature = "tilemap_chunk")]
        if let Some(tiling) = &self.tiling {
            return tiling.can_grow();
        }
        false
    }

    /// See [`throng::Environment::loading`].
    pub(crate) fn loading(&self) -> Range<u64> {
        #[cfg(feature = "tilemap_chunk")]
        if let Some(tiling) = &self.tiling {
            return tiling.loading();
        }
        0..0
    }

    /// The tile that release 0.1 would have called (0, 0), once that is known.
    #[cfg(feature = "serde")]
    pub(super) fn corner(&self) -> Option<IVec2> {
        match self.source {
            Source::Grid { .. } => Some(IVec2::ZERO),
            #[cfg(feature = "tilemap_chunk")]
            Source::Tilemap(_) => self.tiling.as_ref().and_then(|it| it.corner()),
        }
    }

    #[cfg(feature = "tilemap_chunk")]
    pub(super) fn tilemap_settings(&self) -> Option<Settings> {
        match self.source {
            Source::Grid { .. } => None,
            Source::Tilemap(settings) => Some(settings),
        }
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.placement == Placement::Pending
    }

    /// The error is [`PathError::NoMap`] while the map is not ready yet.
    pub(crate) fn placed(&self) -> Result<PlacedGrid<'_>, PathError> {
        match (&self.grid, &self.placement) {
            (Some(grid), Placement::At(layout)) => Ok(PlacedGrid { grid, layout }),
            (_, Placement::Invalid) => Err(PathError::InvalidMap),
            _ => Err(PathError::NoMap),
        }
    }

    /// Lays tile space out in the world, or logs why not when that is news.
    pub(super) fn place(map: &mut Mut<Self>, entity: Entity, to_world: Result<Affine2, String>) {
        let layout = to_world.and_then(|to_world| Layout::new(to_world).ok_or_else(|| FLAT.into()));
        let layout = layout.map(|it| map.grid.as_ref().map_or(it, |grid| grid.lay_out(it)));
        let placement = layout.as_ref().map_or(Placement::Invalid, |&layout| Placement::At(layout));
        if map.placement != placement {
            map.placement = placement;
            if let Err(why) = layout {
                error!("the NavMap on {entity} cannot be used: {why}");
            }
        }
    }
}

pub(crate) fn place_grids(mut maps: QueryAll<(Entity, &mut NavMap)>, space: Space) {
    for (entity, mut map) in maps.iter_mut() {
        match map.source {
            Source::Grid { tile_size } => {
                let origin = map.grid.as_ref().map_or(DVec2::ZERO, Grid::origin_offset);
                let to_own =
                    DAffine2::from_scale(tile_size.as_dvec2()) * DAffine2::from_translation(origin);
                let to_world = space.exact_plane_of(entity) * to_own;
                NavMap::place(&mut map, entity, Ok(to_world.as_affine2()));
            }
            #[cfg(feature = "tilemap_chunk")]
            Source::Tilemap(_) => {}
        }
    }
}

/// Every map, disabled or not, in the order of adding, which unlike a query's order is the same on
/// every run.
#[derive(Resource, Deref)]
pub(crate) struct MapList(Vec<Entity>);

impl FromWorld for MapList {
    fn from_world(world: &mut World) -> Self {
        Self(already_with::<NavMap>(world))
    }
}

impl MapList {
    /// The map for whatever names none: the only one that is enabled, or else the only one.
    pub fn only(&self, enabled: &Enabled) -> Result<Entity, PathError> {
        let mut in_use = self.0.iter().filter(|&&map| enabled.contains(map));
        match ((in_use.next(), in_use.next()), &self.0[..]) {
            ((Some(&only), None), _) | (_, &[only]) => Ok(only),
            ((None, _), _) => Err(PathError::NoMap),
            _ => Err(PathError::AmbiguousMap),
        }
    }

    fn add(mut world: DeferredWorld, hook: HookContext) {
        if let Some(mut list) = world.get_resource_mut::<Self>() {
            list.0.push(hook.entity);
        }
    }

    fn remove(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        let Some(mut list) = world.get_resource_mut::<Self>() else { return };
        list.0.retain(|&map| map != entity);

        let mut orphans =
            Vec::from_iter(world.get::<MapUsers>(entity).into_iter().flat_map(|it| it.iter()));
        // What names no map passes to one that takes this one's place, but not to one beside it.
        let mut others =
            world.resource::<Self>().0.iter().filter_map(|&map| world.get::<NavMap>(map));
        if others.any(|map| !map.is_pending())
            && let Some(map) = world.get::<NavMap>(entity)
        {
            orphans.extend(
                map.fixtures
                    .iter()
                    .map(|&(Fixture::Footprint(it) | Fixture::Link(it) | Fixture::Side(it, _))| it),
            );
        }
        for orphan in orphans {
            world.commands().entity(orphan).try_insert(Orphan);
        }
    }
}
