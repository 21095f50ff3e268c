//! What footprints and links have in common: finding their map, and editing it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::Grid;
use throng::internal::{Layout, Revision};

use super::{MapList, NavMap, OnMap, Placed};

/// Something that an entity has laid on a grid, where its key is the entity's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fixture {
    Footprint(Entity),
    Link(Entity),
}

impl Fixture {
    pub fn lift(self, grid: &mut Grid) {
        match self {
            Self::Footprint(entity) => grid.remove_footprint(entity.to_bits()),
            Self::Link(entity) => grid.remove_link(entity.to_bits()),
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Sites<'w, 's> {
    maps: Query<'w, 's, &'static mut NavMap>,
    list: Res<'w, MapList>,
    seen: Local<'s, Vec<Option<(Revision, Layout)>>>,
}

impl Sites<'_, '_> {
    /// Whether any map has come, gone, moved or had its grid replaced since the last call.
    pub(super) fn have_changed(&mut self) -> bool {
        let now = self.list.iter().map(|&map| {
            let map = self.maps.get(map).ok()?.placed().ok()?;
            Some((map.grid.revision(), *map.layout))
        });
        let is_same =
            |(now, seen): (Option<(Revision, Layout)>, &Option<(Revision, Layout)>)| match now
                .zip(*seen)
            {
                Some((now, seen)) => now.0.is_of_same_grid(seen.0) && now.1 == seen.1,
                None => now == *seen,
            };
        let have_changed =
            self.list.len() != self.seen.len() || !now.clone().zip(&*self.seen).all(is_same);
        if have_changed {
            *self.seen = now.collect();
        }
        have_changed
    }

    /// The map that a fixture names, or else the one that it is on, or else the only one.
    pub(super) fn choose(
        &self,
        fixture: Entity,
        named: Option<&OnMap>,
        present: Option<Entity>,
    ) -> Option<(Entity, Placed<'_>)> {
        let present = present.filter(|&map| self.maps.contains(map));
        let map = named.map(|named| named.0).or(present).or_else(|| {
            if self.list.len() > 1 {
                warn_once!("there are several NavMaps: name the one for {fixture} with `OnMap`");
            }
            self.list.first().copied().filter(|_| self.list.len() == 1)
        })?;
        Some((map, self.maps.get(map).ok()?.placed().ok()?))
    }

    /// Puts a fixture on a map's grid, by way of `lay`.
    pub(super) fn lay(&mut self, map: Entity, fixture: Fixture, lay: impl FnOnce(&mut Grid)) {
        if let Ok(mut map) = self.maps.get_mut(map) {
            map.fixtures.insert(fixture);
            if let Some(grid) = map.grid_mut() {
                lay(grid);
            }
        }
    }

    /// Takes a fixture off a map's grid, if there is such a map.
    pub(super) fn lift(&mut self, map: Option<Entity>, fixture: Fixture) {
        if let Some(mut map) = map.and_then(|map| self.maps.get_mut(map).ok()) {
            map.fixtures.remove(&fixture);
            map.grid.iter_mut().for_each(|grid| fixture.lift(grid));
        }
    }
}
