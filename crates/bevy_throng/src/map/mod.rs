//! Maps: a grid, where it lies in the world, and who is on it.

mod choice;
mod fixtures;
mod footprint;
mod link;
mod questions;
mod terrain;
#[cfg(feature = "tilemap")]
pub(crate) mod tilemap;
mod wall;
mod zone;

use bevy::math::Affine2;
use bevy::prelude::*;
use throng::{Grid, Layout, PathError, Work};

pub(crate) use self::choice::{MapList, Maps};
pub use self::choice::{MapUsers, OnMap};
pub use self::footprint::Footprint;
pub(crate) use self::footprint::{Footprints, lay_footprints};
pub use self::link::Link;
pub(crate) use self::link::{Links, lay_links};
pub use self::questions::Outlook;
pub use self::terrain::Terrain;
pub use self::wall::Wall;
pub(crate) use self::wall::Walls;
pub use self::zone::Zone;
use crate::Agent;
use crate::space::Space;

/// A map that agents can cross. It is ready after the next
/// [`SyncMaps`](crate::PathfindingSystems::SyncMaps), and orders wait until then.
///
/// `NavMap::default()`, on a square bevy_ecs_tilemap map, follows that map's size, anchor and
/// transform, and its tiles' [`Terrain`]. [`NavMap::from_grid`] needs no tilemap.
///
/// Replacing the map, or its grid, restarts its searches in flight. To change tiles, edit them.
#[derive(Component, Debug)]
#[require(Transform)]
#[component(on_add = MapList::add, on_remove = MapList::remove)]
pub struct NavMap {
    source: Source,
    grid: Option<Grid>,
    placement: Placement,
    #[cfg_attr(not(feature = "tilemap"), expect(dead_code, reason = "for a grid made later"))]
    table_limit: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Grid {
        tile_size: Vec2,
    },
    #[cfg(feature = "tilemap")]
    Tilemap(throng::Topology),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Placement {
    Pending,
    Invalid,
    At(Layout),
}

/// A map that is ready.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub grid: &'a Grid,
    pub layout: &'a Layout,
}

impl NavMap {
    /// A map of a plain grid. The outer corner of tile (0, 0) is at the entity's origin, and each
    /// tile is `tile_size` across.
    pub fn from_grid(grid: Grid, tile_size: Vec2) -> Self {
        Self { source: Source::Grid { tile_size }, grid: Some(grid), ..Self::BLANK }
    }

    /// A map that is never ready, and so knows nothing.
    pub(crate) const BLANK: Self = Self {
        source: Source::Grid { tile_size: Vec2::ONE },
        grid: None,
        placement: Placement::Pending,
        table_limit: None,
    };

    /// Caps the bytes of this map's search tables, instead of 256 MB. Zero switches them off.
    ///
    /// They take 37 bytes a tile for each profile and width of agent, and make searches several
    /// times as fast.
    pub fn with_table_limit(mut self, bytes: usize) -> Self {
        self.grid.iter_mut().for_each(|grid| grid.set_table_limit(bytes));
        Self { table_limit: Some(bytes), ..self }
    }

    /// Whether the map is ready, and its regions and tables are up to date.
    ///
    /// Nothing has to wait for this: they build inside the budget, and searches use what there is.
    pub fn is_prepared(&self) -> bool {
        self.placed().is_ok_and(|map| !map.grid.needs_upkeep())
    }

    /// Finishes the regions and tables now, for the default agent and for agents like these,
    /// however long that takes. It is for a loading screen, and does nothing until there is a grid.
    pub fn prepare<'a>(&mut self, agents: impl IntoIterator<Item = &'a Agent>) {
        if let Some(grid) = &mut self.grid {
            // An agent that is refused here is told why when it is given an order.
            agents.into_iter().for_each(|agent| _ = grid.outlook(&agent.profile, agent.radius));
            grid.upkeep(&mut Work::unlimited());
        }
    }

    /// The grid, once there is one.
    pub fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// The grid, to edit. On a tilemap, an edit lasts until that tile's [`Terrain`] changes.
    pub fn grid_mut(&mut self) -> Option<&mut Grid> {
        self.grid.as_mut()
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.placement == Placement::Pending
    }

    /// The error is [`PathError::NoMap`] while the map is not ready yet.
    pub(crate) fn placed(&self) -> Result<Placed<'_>, PathError> {
        match (&self.grid, &self.placement) {
            (Some(grid), Placement::At(layout)) => Ok(Placed { grid, layout }),
            (_, Placement::Invalid) => Err(PathError::InvalidMap),
            _ => Err(PathError::NoMap),
        }
    }

    /// Lays tile space out in the world, or logs why not when that is news.
    fn place(map: &mut Mut<Self>, entity: Entity, to_world: Result<Affine2, String>) {
        let flat = || "its transform or tile size is zero or not finite".to_owned();
        let layout = to_world.and_then(|to_world| Layout::new(to_world).ok_or_else(flat));
        let placement = layout.as_ref().map_or(Placement::Invalid, |&layout| Placement::At(layout));
        if map.placement != placement {
            map.placement = placement;
            if let Err(why) = layout {
                error!("the NavMap on {entity} cannot be used: {why}");
            }
        }
    }
}

pub(crate) fn place_grids(mut maps: Query<(Entity, &mut NavMap)>, space: Space) {
    for (entity, mut map) in &mut maps {
        match map.source {
            Source::Grid { tile_size } => {
                NavMap::place(
                    &mut map,
                    entity,
                    Ok(space.plane_of(entity) * Affine2::from_scale(tile_size)),
                );
            }
            #[cfg(feature = "tilemap")]
            Source::Tilemap(_) => {}
        }
    }
}
