//! Finds the few tiles that have changed among the many that have not.
//!
//! Bevy gives no notice of a change, so every tick reads change ticks, but only those that could matter.

use std::ops::Range;

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;
use bevy::sprite_render::TilemapChunk;
use bevy_ecs_tilemap::prelude::*;
use smallvec::SmallVec;

use super::removals::Removals;
use super::tag::FromTable;
use super::ticks::Since;
use super::tiles::Counted;
use crate::disabled::QueryAll;
use crate::map::Terrain;
use crate::map::tilemap::index::TileIndex;
use crate::map::tilemap::members::Members;
use crate::map::tilemap::table::TerrainTable;
use crate::map::tilemap::unread::Unread;

type Columns<'a> = (
    Entity,
    Ref<'a, TilemapId>,
    Option<Ref<'a, TilePos>>,
    Option<Ref<'a, TileTextureIndex>>,
    Option<Ref<'a, Terrain>>,
    Has<Counted>,
);
type Tables<'w, 's> = QueryAll<'w, 's, (Entity, Ref<'static, TerrainTable>), Without<TilemapChunk>>;
type Indexed = Or<(With<Terrain>, With<Counted>)>;

/// What the tilemaps say about their tiles, as of the last tick.
#[derive(Default)]
pub(crate) struct Rules {
    tabled: EntityHashSet,
    counted: EntityHashSet,
    /// The table that they all have, if they do.
    common: Option<TerrainTable>,
    /// The entities with no table that have had a tile with a texture.
    bare: EntityHashSet,
    /// Whether any had a texture and no `TilemapId`.
    had_loose: bool,
}

impl Rules {
    /// Returns the tilemaps whose tiles must all be read again, if any table has come, gone or changed.
    fn update(
        &mut self,
        tables: &Tables,
        counted: &EntityHashSet,
        (sizes, exists): (&Query<Ref<TilemapSize>>, impl Fn(Entity) -> bool),
    ) -> Option<EntityHashSet> {
        let changed = tables.iter().filter(|(_, table)| table.is_changed());
        let mut changed = EntityHashSet::from_iter(changed.map(|(tilemap, _)| tilemap));
        if changed.is_empty() && tables.count() == self.tabled.len() && *counted == self.counted {
            return None;
        }
        changed.extend(self.tabled.iter().filter(|&&it| !tables.contains(it)));
        // Relisting reads every tile in the world. A chunk that has gone needs none, and the tiles
        // of a new one are new too, unless they have been seen without it.
        let is_watching = !self.tabled.is_empty() && !self.had_loose;
        changed.retain(|&it| {
            sizes
                .get(it)
                .is_ok_and(|size| !size.is_added() || !is_watching || self.bare.contains(&it))
                || !sizes.contains(it) && exists(it)
        });
        changed.extend(self.counted.symmetric_difference(counted));
        let first = tables.iter().next().map(|(_, table)| table);
        let common = first.filter(|first| tables.iter().all(|(_, it)| *it == **first));
        let old = std::mem::replace(&mut self.common, common.as_deref().cloned());
        // Tiles may outlive their tilemap. One stand-in counts for all that have gone.
        let mut gone = self.bare.iter().chain(&self.tabled).filter(|&&it| !exists(it));
        let is_unlike = old.is_none() || old != self.common;
        let has_orphans = gone.any(|it| is_unlike || self.bare.contains(it));
        (self.tabled, self.counted) = (tables.iter().map(|it| it.0).collect(), counted.clone());
        self.bare.retain(|&it| changed.is_empty() && exists(it) && !self.tabled.contains(&it));
        self.bare.extend((has_orphans && changed.is_empty()).then_some(Entity::PLACEHOLDER));
        Some(changed)
    }

    /// Whether a tile that has no terrain could get some by a new `TilemapId` alone.
    fn can_move_tag(&self) -> bool {
        !self.tabled.is_empty()
            && (self.common.is_none() || !self.bare.is_empty() || self.had_loose)
    }
}

pub(crate) fn find_changes(
    (mut unread, mut rules): (ResMut<Unread>, Local<Rules>),
    (index, members, run): (Res<TileIndex>, Res<Members>, SystemChangeTick),
    tiles: QueryAll<Columns>,
    tables: Tables,
    untiled: QueryAll<(), (With<TileTextureIndex>, Without<TilemapId>)>,
    (all, sizes): (QueryAll<()>, QueryAll<Ref<TilemapSize>>),
) {
    let (unread, rules, since) = (&mut *unread, &mut *rules, Since::of(&run));
    let relisted = rules.update(&tables, &members.counted, (&sizes, |it| all.contains(it)));
    let (has_tables, counts) = (!rules.tabled.is_empty(), !rules.counted.is_empty());
    // A tile that waits to be read may have any texture, whatever its table says.
    let are_moves_felt = rules.can_move_tag() || relisted.is_some() || !unread.is_empty();
    rules.had_loose = has_tables && !untiled.is_empty();

    for table in tiles.contiguous_iter().expect("tiles are kept in tables") {
        let (entities, tilemaps, positions, textures, terrains, is_counted) = table;
        let is_placed = terrains.is_some() || is_counted || counts;
        let textures = textures.filter(|_| has_tables || relisted.is_some());
        let columns = [
            (is_placed || textures.is_some() && are_moves_felt)
                .then(|| tilemaps.changed_ticks_slice()),
            positions.filter(|_| is_placed).map(|it| it.changed_ticks_slice()),
            textures.as_ref().map(|it| it.changed_ticks_slice()),
        ];
        let mut columns = SmallVec::<[_; 4]>::from_iter(columns.into_iter().flatten());
        let before_terrain = columns.len();
        columns.extend(terrains.as_ref().map(|it| it.changed_ticks_slice()));
        let is_changed = |&row: &usize| {
            // Most new terrain is what a table gave on the last tick, and is known already.
            let is_news = |it: &[Terrain]| index.terrain_of(entities[row]) != Some(it[row].into());
            let column = columns.iter().position(|ticks| since.includes(ticks[row]));
            column.is_some_and(|it| it < before_terrain || terrains.as_deref().is_some_and(is_news))
        };

        // Lists the rows of a tilemap that pass a test, if it matters what becomes of them.
        let mut list = |tilemap, rows: Range<usize>, test: Option<&dyn Fn(&usize) -> bool>| {
            let is_tabled = textures.is_some() && rules.tabled.contains(&tilemap);
            rules.bare.extend((textures.is_some() && !is_tabled).then_some(tilemap));
            let has_terrain = is_tabled || terrains.is_some();
            if let Some(test) = test
                && (has_terrain || is_counted || rules.counted.contains(&tilemap))
            {
                let mut tiles = rows.filter(test).map(|row| entities[row]).peekable();
                if tiles.peek().is_some() {
                    unread.changed.entry(tilemap).or_default().extend(tiles);
                    unread.with_terrain.extend(has_terrain.then_some(tilemap));
                }
            }
        };
        let is_relisted = |tilemap| relisted.as_ref().is_some_and(|it| it.contains(&tilemap));
        if relisted.as_ref().is_some_and(|it| !it.is_empty()) && !columns.is_empty() {
            for (tilemap, rows) in runs(&tilemaps, 0..entities.len()) {
                let is_whole = is_relisted(tilemap) && all.contains(tilemap);
                list(tilemap, rows, if is_whole { Some(&|_| true) } else { None });
            }
        }
        for (tilemap, rows) in since.blocks(&columns).flat_map(|rows| runs(&tilemaps, rows)) {
            if !is_relisted(tilemap) || !all.contains(tilemap) {
                list(tilemap, rows, Some(&is_changed));
            }
        }
    }
}

/// Splits rows into runs that have one tilemap each.
fn runs(
    tilemaps: &[TilemapId],
    rows: Range<usize>,
) -> impl Iterator<Item = (Entity, Range<usize>)> {
    let mut end = rows.start;
    tilemaps[rows].chunk_by(|a, b| a.0 == b.0).map(move |run| {
        end += run.len();
        (run[0].0, end - run.len()..end)
    })
}

#[derive(SystemParam)]
pub(crate) struct Stripped<'w, 's> {
    whole: QueryAll<'w, 's, (), (Indexed, With<TilePos>, With<TilemapId>)>,
    unplaced: QueryAll<'w, 's, Entity, (Indexed, Or<(Without<TilePos>, Without<TilemapId>)>)>,
    bare: QueryAll<'w, 's, Entity, (With<FromTable>, Without<TileTextureIndex>)>,
}

/// Finds the tiles that have lost a component.
pub(crate) fn find_removals(
    (mut unread, mut removals): (ResMut<Unread>, ResMut<Removals>),
    index: Res<TileIndex>,
    tiles: Stripped,
) {
    unread.loose.extend(std::mem::take(&mut **removals));
    // Another crate's components cannot be given hooks, but their removal shows in the count,
    // unless something else has changed that too.
    if !unread.is_empty() || index.count() != tiles.whole.count() {
        unread.loose.extend(tiles.unplaced.iter().filter(|&it| index.terrain_of(it).is_some()));
    }
    unread.loose.extend(tiles.bare.iter());
}
