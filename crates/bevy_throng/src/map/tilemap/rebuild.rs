//! What becomes of a map when a tilemap joins it, leaves it or moves within it.

use bevy::prelude::*;
use throng::{Grid, GridError, Layout};

use super::survey::Survey;
use super::{Part, TileIndex};
use crate::disabled::QueryAll;
use crate::map::{MapList, NavMap, OnMap, Terrain, Zone};

/// A map whose tilemaps have changed on this tick, and where tile space lay before and after.
pub(crate) struct Rebuilt {
    pub map: Entity,
    pub before: Layout,
    pub after: Layout,
    /// What has been added to the number of every tile that has stayed.
    pub shift: IVec2,
}

#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Rebuilds(Vec<Rebuilt>);

#[derive(Clone, Copy)]
enum Cover {
    Nothing,
    Bare,
    Tagged,
}

impl NavMap {
    /// Takes up a new set of tilemaps, in the grid that it has if that still fits. The first set
    /// is no change to report.
    pub(super) fn rebuild(
        &mut self,
        entity: Entity,
        survey: Survey,
        index: &TileIndex,
    ) -> Result<Option<Rebuilt>, GridError> {
        let Survey { parts, size, topology, to_world } = survey;
        let is_in_place =
            self.last_layout.is_some_and(|it| it.affine().abs_diff_eq(to_world, 1e-3));
        let kept = self
            .grid
            .take()
            .filter(|it| is_in_place && (it.size(), it.topology()) == (size, topology));
        let is_new = kept.is_none();
        let mut grid = kept.map_or_else(|| Grid::new(size.x, size.y, topology), Ok)?;
        grid.set_table_limit(self.table_limit.unwrap_or(Grid::DEFAULT_TABLE_LIMIT));
        for (tile, cover) in covers(&parts, size, index) {
            match cover {
                Cover::Nothing => grid.set(tile, Terrain::WALL)?,
                Cover::Bare if is_new => {}
                Cover::Bare => grid.set(tile, Terrain::OPEN)?,
                Cover::Tagged => grid.set(tile, index.terrain_at(&parts, tile))?,
            }
        }

        let has_stayed = |old: &Part| parts.iter().any(|it| it.tilemap == old.tilemap);
        // With no tilemap in common this is another level, whose tiles have nothing to do with the last.
        let is_continued = self.parts.iter().any(has_stayed);
        let rebuilt = self.last_layout.zip(Layout::new(to_world)).map(|(before, after)| {
            let first = before.to_world(topology.centre(IVec2::ZERO));
            let shift = topology.tile_at(after.to_tiles(first)) * i32::from(is_continued);
            Rebuilt { map: entity, before, after, shift }
        });
        (self.grid, self.parts) = (Some(grid), parts);
        Ok(rebuilt)
    }
}

/// Every tile of a grid, with what the tilemaps have there.
fn covers(parts: &[Part], size: UVec2, index: &TileIndex) -> impl Iterator<Item = (IVec2, Cover)> {
    let (width, mut covers) =
        (size.x as i32, vec![Cover::Nothing; size.element_product() as usize]);
    let mut cover = |tile: IVec2, by| covers[(tile.y * width + tile.x) as usize] = by;
    parts.iter().flat_map(Part::tiles).for_each(|tile| cover(tile, Cover::Bare));
    for part in parts {
        let tagged = index.positions_on(part.tilemap).filter_map(|it| part.tile_of(it));
        tagged.for_each(|tile| cover(tile, Cover::Tagged));
    }
    (0..).map(move |i| ivec2(i % width, i / width)).zip(covers)
}

/// Keeps zones where they were in the world.
pub(crate) fn shift_zones(
    rebuilds: Res<Rebuilds>,
    maps: Res<MapList>,
    mut zones: QueryAll<(&mut Zone, Option<&OnMap>)>,
) {
    for rebuilt in rebuilds.iter().filter(|rebuilt| rebuilt.shift != IVec2::ZERO) {
        for (mut zone, on_map) in zones.iter_mut() {
            if on_map.map_or(maps.len() == 1, |on_map| on_map.0 == rebuilt.map) {
                zone.shift(rebuilt.shift);
            }
        }
    }
}
