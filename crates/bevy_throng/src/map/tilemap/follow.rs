//! The system that gives each map its tilemaps, and what a game can ask of a map that has them.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleConfigs, ScheduleLabel};
use bevy::ecs::system::ScheduleSystem;
use bevy::math::DVec2;
use bevy::prelude::*;
#[cfg(feature = "tilemap")]
use bevy_ecs_tilemap::prelude::TilePos;
use throng::{Grid, Layout, Topology};

use super::chunk::read_chunks;
#[cfg(feature = "tilemap")]
use super::entities::{Removals, find_changes, find_removals, put_off};
use super::fresh::{Fresh, hold_fresh_tilemaps};
use super::index::TileIndex;
use super::lattice::{Laid, Lattice, standard};
use super::members::{Members, list_members};
use super::part::{Part, size_of};
use super::parts::Parts;
use super::read::read_changes;
use super::settings::Settings;
use super::sheet::Sheet;
use super::survey::{check_size, floor_rows, survey};
use super::tiling::Tiling;
use super::unread::Unread;
use crate::disabled::QueryAll;
use crate::map::nav_map::{FLAT, NavMap, Placement, Source};
use crate::space::Space;

/// A map of several chunks starts with room for one more of them each way, up to this many tiles.
const MOST_SPARE_ROOM: u32 = 128;

impl NavMap {
    /// Follows tilemaps, like the default, but joins squares by this topology.
    pub fn for_tilemap(topology: Topology) -> Self {
        Self { source: Source::Tilemap(Settings { squares: topology, ..default() }), ..Self::BLANK }
    }

    /// Has ground only where one of its tilemaps has a tile, as an island or an infinite Tiled map
    /// needs. Every other position is off the map, where it would otherwise be open.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_throng::NavMap;
    /// fn add_map(mut commands: Commands, level: Entity) {
    ///     commands.entity(level).insert(NavMap::default().only_on_tiles());
    /// }
    /// ```
    pub fn only_on_tiles(mut self) -> Self {
        if let Source::Tilemap(settings) = &mut self.source {
            (settings.needs_tiles, self.tiling) = (true, None);
        }
        self
    }

    /// Says which rows of tiles each [floor](crate::Floor) may cover, for a map that will grow north or south.
    ///
    /// Otherwise they are the rows that its tilemaps cover when the first that is off the ground floor
    /// joins. A tilemap outside them is left out. See [`Grid::set_floor_rows`] for the limit.
    pub fn with_floor_rows(mut self, rows: std::ops::Range<i32>) -> Self {
        if let Source::Tilemap(settings) = &mut self.source {
            (settings.floor_rows, self.tiling) = (Some([rows.start, rows.end]), None);
        }
        self
    }

    /// The tile at a position of one of its tilemaps. On a lone square or diamond tilemap, the two
    /// are the same numbers.
    #[cfg(feature = "tilemap")]
    pub fn tile_of(&self, tilemap: Entity, position: TilePos) -> Option<IVec2> {
        self.tiling.as_ref()?.parts.get(tilemap)?.tile_of(position.into())
    }

    /// Each tilemap that covers a tile, with the position there.
    #[cfg(feature = "tilemap")]
    pub fn positions_of(&self, tile: IVec2) -> impl Iterator<Item = (Entity, TilePos)> {
        let parts = self.tiling.iter().flat_map(move |it| it.parts.at(tile));
        parts.filter_map(move |it| Some((it.tilemap, it.position_of(tile)?.into())))
    }

    /// Each `TilemapChunk` that covers a tile, with the index there of its `TilemapChunkTileData`.
    pub fn chunk_indices_of(&self, tile: IVec2) -> impl Iterator<Item = (Entity, usize)> {
        let parts = self.tiling.iter().flat_map(move |it| it.parts.at(tile));
        parts.filter_map(move |it| Some((it.tilemap, it.chunk_index_of(tile)?)))
    }

    fn drop_tilemaps(&mut self) {
        if let (Source::Tilemap(settings), Some(_)) = (&mut self.source, self.tiling.take()) {
            settings.entity_tile.take_if(|_| !settings.has_chunks);
        }
        self.grid = None;
    }

    /// A map of chunks keeps an empty grid, so that what is pinned to its tiles stays there.
    fn lose_tilemaps(&mut self, index: &TileIndex) {
        let has_chunks = self.tilemap_settings().is_some_and(|it| it.has_chunks);
        match (&mut self.tiling, &mut self.grid) {
            (Some(tiling), Some(grid)) if has_chunks => {
                grid.reserve(UVec2::ZERO);
                tiling.replace(Parts::default(), grid, index);
                (tiling.sheets, tiling.is_forming) = (Vec::new(), true);
            }
            _ => self.drop_tilemaps(),
        }
        self.placement = Placement::Pending;
    }

    /// Takes up a new set of tilemaps, or new places for them. Returns the parts that have joined.
    fn take_sheets(
        &mut self,
        sheets: Vec<Laid>,
        position: DVec2,
        index: &TileIndex,
    ) -> Result<Vec<Part>, String> {
        let Source::Tilemap(settings) = &mut self.source else { return Ok(Vec::new()) };
        sheets.iter().try_for_each(|(sheet, _)| check_size(sheet.size))?;
        let standard = standard(&sheets).filter(|it| Layout::new(it.1.as_affine2()).is_some());
        let standard = standard.ok_or(FLAT)?;
        if !standard.0.is_hex() && settings.squares.is_hex() {
            return Err("its topology is for hexes, and its tilemap is not".into());
        }

        let fresh = Lattice::new(&sheets, standard, position, settings.squares);
        let mut lattice = self.tiling.as_ref().and_then(|it| follow(it, &sheets));
        let is_new_level = self.tiling.is_some() && lattice.is_none() && !settings.has_chunks;
        if is_new_level || lattice.take_if(|it| !it.can_stay(standard, &sheets)).is_some() {
            settings.entity_tile = None;
        }
        let lattice = lattice.unwrap_or_else(|| {
            let known = settings.entity_tile.filter(|_| !standard.0.is_own);
            let new =
                known.map_or(fresh, |it| fresh.renumbered(it.as_dvec2() - fresh.tile_at(position)));
            let has_moved =
                |old: &Lattice| settings.has_chunks && known.is_some() && old.has_tiles_of(&new);
            self.tiling.take_if(|old| !old.lattice.is_like(&new) && !has_moved(&old.lattice));
            new
        });
        if self.tiling.is_none() {
            let grid = self.grid.insert(Grid::empty(lattice.topology));
            grid.set_table_limit(self.table_limit.unwrap_or(Grid::DEFAULT_TABLE_LIMIT));
        }
        let (grid, none) = (self.grid.as_mut().ok_or(FLAT)?, Parts::default());
        let before = self.tiling.as_ref().map_or(&none, |it| &it.parts);
        if grid.floor_rows().is_none()
            && let Some([first, end]) =
                settings.floor_rows.or_else(|| floor_rows(&sheets, &lattice, before))
        {
            grid.set_floor_rows(first..end).map_err(|error| error.to_string())?;
        }
        let parts = survey(&sheets, &lattice, before, grid)?;
        let is_chunk = |it: &Part| {
            it.is_ground && !it.is_resampled() && grid.floor_of(it.offset).1 != IVec2::ZERO
        };
        settings.has_chunks |= !standard.0.is_own && parts.iter().any(is_chunk);
        let is_telling = settings.has_chunks || !lattice.is_like(&fresh);
        settings.entity_tile = is_telling.then(|| lattice.tile_at(position).as_ivec2());

        let tiling =
            self.tiling.get_or_insert_with(|| Box::new(Tiling::new(lattice, settings.needs_tiles)));
        if tiling.is_forming {
            grid.reserve(room_for(&parts));
        }
        (tiling.lattice, tiling.sheets, tiling.position) = (lattice, sheets, position);
        Ok(tiling.replace(parts, grid, index))
    }
}

impl Default for NavMap {
    fn default() -> Self {
        Self::for_tilemap(Topology::default())
    }
}

/// Where a map's lattice is now, unless none of its tilemaps has stayed.
fn follow(tiling: &Tiling, sheets: &[Laid]) -> Option<Lattice> {
    let parts = tiling.sheets.iter().filter(|it| tiling.parts.get(it.0.tilemap).is_some());
    let before = EntityHashMap::from_iter(parts.map(|it| (it.0.tilemap, it)));
    let pairs = sheets.iter().filter_map(|new| Some((*before.get(&new.0.tilemap)?, new)));
    let is_usable = |new: &Laid| Layout::new(new.1.as_affine2()).is_some();
    // A new size moves the first tile of a centred tilemap, though the map has not moved.
    let is_same = |old: &Laid, new: &Laid| {
        old.0.kind == new.0.kind && (old.0.size == new.0.size || old.1 == new.1 || new.0.is_own)
    };
    let mut stayed = Vec::from_iter(pairs.filter(|(old, new)| is_same(old, new) && is_usable(new)));
    tiling.lattice.followed(&mut stayed, sheets)
}

fn room_for(parts: &Parts) -> UVec2 {
    let size = size_of(parts.bounds());
    let largest = parts.iter().map(|it| size_of(it.bounds)).fold(UVec2::ZERO, UVec2::max);
    let spare =
        if largest == size { UVec2::ZERO } else { largest.min(UVec2::splat(MOST_SPARE_ROOM)) };
    size + spare
}

/// Places sheets as if all had the pictures of the map's own, or else the smallest.
fn lay_out(sheets: &[Sheet]) -> Vec<Laid> {
    let key = |it: &&Sheet| (!it.is_own, it.overhang().to_array().map(f32::to_bits));
    let overhang = sheets.iter().min_by_key(key).map_or(Vec2::ONE, Sheet::overhang);
    sheets.iter().map(|sheet| (*sheet, sheet.centres(overhang))).collect()
}

fn follow_tilemaps(
    (mut members, mut unread, mut index): (ResMut<Members>, ResMut<Unread>, ResMut<TileIndex>),
    mut maps: QueryAll<(Entity, &mut NavMap)>,
    #[cfg(feature = "tilemap")] positions: QueryAll<&TilePos>,
    all: QueryAll<()>,
    space: Space,
    mut commands: Commands,
) {
    let mut has_work = !unread.is_empty() || !index.stale.is_empty();
    for (entity, mut map) in maps.iter_mut().filter(|(_, it)| it.tilemap_settings().is_some()) {
        let Some(mut sheets) = members.sheets.remove(&entity) else {
            if map.placement != Placement::Pending {
                map.lose_tilemaps(&index);
            }
            continue;
        };
        sheets.iter_mut().for_each(|it| it.has_terrain = unread.with_terrain.contains(&it.tilemap));
        let position = space.face_of(entity).translation;
        let is_same =
            |it: &Tiling| it.position == position && it.sheets.iter().map(|it| &it.0).eq(&sheets);
        if !map.tiling.as_deref().is_some_and(is_same) {
            has_work = true;
            match map.take_sheets(lay_out(&sheets), position, &index) {
                #[cfg(not(feature = "tilemap"))]
                Ok(_) => {}
                #[cfg(feature = "tilemap")]
                Ok(joined) => {
                    for new in joined.iter().filter_map(|part| Some((part, map.grid()?))) {
                        put_off(new, (&mut unread, &index, &members), &positions);
                    }
                }
                Err(why) => {
                    map.drop_tilemaps();
                    NavMap::place(&mut map, entity, Err(why));
                }
            }
        }
        if let Some(tiling) = &mut map.bypass_change_detection().tiling {
            tiling.expects_more = members.held.values().any(|&it| it == entity);
            has_work |= !tiling.loading().is_empty();
        }
    }
    if has_work {
        index.retain(|tilemap| all.contains(tilemap));
        unread.with_terrain.retain(|&tilemap| all.contains(tilemap));
        commands.queue(read_changes);
    }
}

/// Adds what following tilemaps needs, and returns its systems, which are to run in `schedule`.
pub(crate) fn set_up(
    app: &mut App,
    schedule: InternedScheduleLabel,
) -> ScheduleConfigs<ScheduleSystem> {
    app.init_resource::<TileIndex>()
        .init_resource::<Unread>()
        .init_resource::<Members>()
        .init_resource::<Fresh>();
    if schedule != Update.intern() {
        hold_fresh_tilemaps(app);
    }
    let find = read_chunks;
    #[cfg(feature = "tilemap")]
    let find = {
        app.init_resource::<Removals>();
        (find, find_changes, find_removals).chain()
    };
    (list_members, find, follow_tilemaps).chain()
}
