//! Carries changed tiles over to their grids: edits at once, and new ground under the budget.
//!
//! Tagging a tile moves it to another of Bevy's tables, which is most of the cost. That needs the
//! whole world, and so all of this is a command, on the ticks that have something to read.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::index::TileIndex;
use super::members::Members;
use super::unread::Unread;
use crate::budget::PathBudget;
use crate::map::nav_map::{MapList, NavMap};
use crate::queue::PathRequestQueue;

/// So many tiles are read between two looks at the clock. Each is charged one work unit.
const SLICE: usize = 256;

/// Loading so many tiles is charged one unit.
const LOADS_PER_UNIT: usize = 2;

/// The least that a piece of ground is charged, even if another layer has loaded it all.
const PIECE_UNITS: usize = 16;

pub(super) fn read_changes(world: &mut World) {
    let edits = take_edits(world);
    read(world, &edits);
    let maps = world.resource::<MapList>().to_vec();
    for &map in &maps {
        if world
            .get::<NavMap>(map)
            .and_then(|it| it.tiling.as_ref())
            .is_some_and(|it| it.is_forming)
        {
            while advance(world, map).is_some() {}
        }
    }
    read_joins(world, &maps);
    world.resource_mut::<TileIndex>().free_if_empty();

    // Loading may have moved a grid's origin.
    for entity in maps {
        let Some(mut map) = world.get_mut::<NavMap>(entity) else { continue };
        let NavMap { tiling: Some(tiling), grid: Some(grid), .. } = map.bypass_change_detection()
        else {
            continue;
        };
        if !tiling.sheets.is_empty() {
            tiling.is_forming = false;
            let to_world = tiling.tile_space(grid);
            NavMap::place(&mut map, entity, Ok(to_world));
        }
    }
}

/// Every unread tile that no join is waiting for.
fn take_edits(world: &mut World) -> Vec<Entity> {
    world.resource_scope(|world, mut unread: Mut<Unread>| {
        let (members, mut edits) = (world.resource::<Members>(), std::mem::take(&mut unread.loose));
        let is_joining = |tilemap| {
            let map = members.map_of(tilemap).and_then(|map| world.get::<NavMap>(map));
            map.and_then(|map| map.tiling.as_ref()).is_some_and(|it| it.is_joining(tilemap))
        };
        edits.extend(unread.backlog.extract_if(|&it, _| !is_joining(it)).flat_map(|it| it.1));
        let changed = unread.changed.extract_if(|it, _| !members.held.contains_key(it));
        edits.extend(changed.flat_map(|it| it.1));
        edits
    })
}

/// Reads tiles into the index, and edits the loaded ground that they lie on.
#[cfg_attr(not(feature = "tilemap"), expect(unused_variables))]
fn read(world: &mut World, tiles: &[Entity]) {
    #[cfg(feature = "tilemap")]
    if !tiles.is_empty() {
        world
            .run_system_cached_with(super::entities::read_tiles, tiles)
            .expect("the plugin has added its resources");
    }
    world.resource_scope(|world, mut index: Mut<TileIndex>| {
        for spots in std::mem::take(&mut index.stale).chunk_by(|a, b| a.0 == b.0) {
            let (tilemap, _) = spots[0];
            let map = world.resource::<Members>().map_of(tilemap);
            let Some(mut map) = map.and_then(|map| world.get_mut::<NavMap>(map)) else { continue };
            let Some(tiling) = &mut map.tiling else { continue };
            let Some(&part) = tiling.parts.get(tilemap) else { continue };
            for &(_, position) in spots {
                if part.tile_of(position).is_none() {
                    warn_once!("a tile of {tilemap} is ignored: {position} is outside the tilemap");
                } else if !tiling.is_forming {
                    part.for_tiles_at(position, |tile| tiling.stale.push(tile));
                }
            }
        }
        for map in world.resource::<MapList>().to_vec() {
            if let Some(mut map) = world.get_mut::<NavMap>(map)
                && map.tiling.as_ref().is_some_and(|it| !it.stale.is_empty())
                && let NavMap { tiling: Some(tiling), grid: Some(grid), .. } = &mut *map
            {
                tiling.refresh(grid, &index);
            }
        }
    });
}

/// Spends up to half of the budget on new ground. The first step of a frame is always made, so
/// that a game which has paused its planning still gets its ground.
fn read_joins(world: &mut World, maps: &[Entity]) {
    let (budget, queue) = (world.resource::<PathBudget>(), world.resource::<PathRequestQueue>());
    let used = if queue.is_in_frame { queue.time_this_frame } else { Duration::ZERO };
    let time = budget.time.map(|time| (time / 2).min(time.saturating_sub(used)));
    let (limit, began, mut spent) = (budget.work.map_or(u64::MAX, |it| it / 2), Instant::now(), 0);
    let has_time = || time.is_none_or(|time| began.elapsed() < time);
    // Maps take turns, so that one that is always loading cannot starve another.
    let mut waiting = maps.to_vec();
    while !waiting.is_empty()
        && (spent < limit && has_time() || spent == 0 && (used.is_zero() || has_time()))
    {
        waiting
            .retain(|&map| advance(world, map).inspect(|units| spent += *units as u64).is_some());
    }
    if spent > 0 {
        world.resource_mut::<PathRequestQueue>().reading = (began.elapsed(), spent.min(limit));
    }
}

/// Makes one step of a map's oldest join, if it has one, and returns the work units.
///
/// No ground is loaded until every layer on it has been read, so none is ever seen without its walls.
fn advance(world: &mut World, map: Entity) -> Option<usize> {
    let mut sources = Vec::from_iter(world.get::<NavMap>(map)?.tiling.as_ref()?.next_sources()?);
    let mut unread = world.resource_mut::<Unread>();
    // A slice is filled from several layers, so that their order does not change what a step costs.
    let mut tiles = Vec::new();
    while tiles.len() < SLICE
        && let Some(tilemap) = sources.pop()
    {
        tiles.extend(unread.take_backlog(tilemap, SLICE - tiles.len()).unwrap_or_default());
    }
    if !tiles.is_empty() {
        read(world, &tiles);
        return Some(tiles.len());
    }
    world.resource_scope(|world, index: Mut<TileIndex>| {
        let NavMap { tiling, grid, .. } = world.get_mut::<NavMap>(map)?.into_inner();
        Some(PIECE_UNITS + tiling.as_mut()?.load_next(grid.as_mut()?, &index) / LOADS_PER_UNIT)
    })
}
