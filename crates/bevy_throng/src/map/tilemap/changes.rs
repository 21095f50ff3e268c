//! Finds the few tiles that have changed among the many that have not.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// This many change ticks are tested at once, with no branch.
const BLOCK: usize = 256;

/// Does the job of `Changed<T>`, several times as fast, for entities that also have a `C`.
#[derive(SystemParam)]
pub(crate) struct Changes<'w, 's, T: Component, C: Component> {
    /// `Has` takes disabled tiles in. `Allow` would too, but rules out reading whole tables.
    tiles: Query<'w, 's, (Entity, Ref<'static, T>, Has<Disabled>), With<C>>,
}

impl<T: Component, C: Component> Changes<'_, '_, T, C> {
    pub fn list(&self) -> Vec<Entity> {
        let Ok(tables) = self.tiles.contiguous_iter() else {
            // The game has registered a disabling component that is not kept in tables.
            let tiles = self.tiles.iter().filter(|(_, value, _)| value.is_changed());
            return tiles.map(|(tile, ..)| tile).collect();
        };
        let mut changed = Vec::new();
        for (tiles, values, _) in tables {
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
