//! Finds the few tiles that have changed among the many that have not.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::disabled::QueryAll;

/// This many change ticks are tested at once, with no branch.
const BLOCK: usize = 256;

/// Does the job of `Changed<T>`, several times as fast, for entities that also have a `C`.
#[derive(SystemParam)]
pub(crate) struct Changes<'w, 's, T: Component, C: Component> {
    tiles: QueryAll<'w, 's, (Entity, Ref<'static, T>), With<C>>,
}

impl<T: Component, C: Component> Changes<'_, '_, T, C> {
    pub fn list(&self) -> Vec<Entity> {
        let mut changed = Vec::new();
        for (tiles, values) in self.tiles.contiguous_iter().expect("tiles are kept in tables") {
            let (last_run, this_run) = (values.last_run_tick(), values.this_run_tick());
            let is_new = |tick: &Tick| tick.is_newer_than(last_run, this_run);
            let blocks = tiles.chunks(BLOCK).zip(values.changed_ticks_slice().chunks(BLOCK));
            for (tiles, ticks) in blocks {
                if ticks.iter().fold(false, |any, tick| any | is_new(tick)) {
                    let tiles = tiles.iter().zip(ticks).filter(|(_, tick)| is_new(tick));
                    changed.extend(tiles.map(|(&tile, _)| tile));
                }
            }
        }
        changed
    }
}

/// Each entity of several lists, once.
pub(super) fn merged(lists: &[Vec<Entity>]) -> Vec<Entity> {
    let mut all = lists.concat();
    all.sort_by_key(|entity| entity.index_u32());
    all.dedup();
    all
}
