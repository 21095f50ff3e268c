//! What footprints, sides and links have in common: finding their map, and editing it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::{Grid, GridError, Layout, PathError, PlacedGrid, Revision};

use super::floor::Floor;
use super::nav_map::{Fixture, MapList, NavMap};
use super::on_map::{OnMap, Orphan};
use crate::disabled::{Enabled, QueryAll};

#[derive(SystemParam)]
pub(crate) struct Fixtures<'w, 's> {
    maps: QueryAll<'w, 's, &'static mut NavMap>,
    users: QueryAll<'w, 's, (Option<&'static OnMap>, Has<Orphan>)>,
    floors: QueryAll<'w, 's, &'static Floor>,
    list: Res<'w, MapList>,
    enabled: Enabled<'w, 's>,
    seen: Local<'s, Vec<Option<(Revision, Layout)>>>,
}

impl Fixtures<'_, '_> {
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
    pub(super) fn choose(&self, fixture: Entity, present: Option<Entity>) -> Option<Entity> {
        let (named, is_orphan) = self.users.get(fixture).ok()?;
        let present = present.filter(|&map| self.maps.contains(map));
        named.map(|named| named.0).or(present).or_else(|| {
            let only = (!is_orphan).then(|| self.list.only(&self.enabled))?;
            if only == Err(PathError::AmbiguousMap) {
                warn_once!("there are several NavMaps: name the one for {fixture} with `OnMap`");
            }
            only.ok()
        })
    }

    pub(super) fn floor_of(&self, fixture: Entity) -> i16 {
        Floor::of(self.floors.get(fixture).ok())
    }

    pub(super) fn placed(&self, map: Entity) -> Option<PlacedGrid<'_>> {
        self.maps.get(map).ok()?.placed().ok()
    }

    /// Whether more ground may come to a map.
    pub(super) fn can_grow(&self, map: Entity) -> bool {
        self.maps.get(map).is_ok_and(NavMap::can_grow)
    }

    /// Puts a fixture on a map's grid, by way of `lay`. If that is refused, it is not left as it was.
    pub(super) fn lay(
        &mut self,
        map: Entity,
        fixture: Fixture,
        lay: impl FnOnce(&mut Grid) -> Result<(), GridError>,
    ) -> Result<(), GridError> {
        let Ok(mut map) = self.maps.get_mut(map) else { return Ok(()) };
        map.fixtures.insert(fixture);
        map.grid_mut().map_or(Ok(()), |grid| lay(grid).inspect_err(|_| fixture.lift(grid)))
    }

    /// Takes a fixture off a map's grid, if there is such a map.
    pub(super) fn lift(&mut self, map: Option<Entity>, fixture: Fixture) {
        if let Some(mut map) = map.and_then(|map| self.maps.get_mut(map).ok()) {
            map.fixtures.remove(&fixture);
            map.grid.iter_mut().for_each(|grid| fixture.lift(grid));
        }
    }
}
