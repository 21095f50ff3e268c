//! Which map an agent or a request is on.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::{PathError, PlacedGrid};

use super::nav_map::{MapList, NavMap};
use crate::disabled::{Enabled, QueryAll};

#[derive(SystemParam)]
pub(crate) struct Maps<'w, 's> {
    maps: QueryAll<'w, 's, (Entity, &'static NavMap)>,
    list: Res<'w, MapList>,
    enabled: Enabled<'w, 's>,
}

impl Maps<'_, '_> {
    /// The named map, disabled or not, or else the [default](MapList::only). [`PathError::NoMap`] means that there
    /// is no such map.
    pub fn choose(&self, named: Option<Entity>) -> Result<(Entity, &NavMap), PathError> {
        let entity = named.map_or_else(|| self.list.only(&self.enabled), Ok)?;
        self.maps.get(entity).map_err(|_| PathError::NoMap)
    }

    #[cfg(feature = "serde")]
    pub fn all(&self) -> impl Iterator<Item = &NavMap> {
        self.maps.iter().map(|(_, map)| map)
    }

    pub fn is_any_disabled(&self) -> bool {
        self.maps.iter().any(|(entity, _)| !self.enabled.contains(entity))
    }

    /// The map that [`choose`](Self::choose) gives, if it is ready and enabled. [`PathError::NoMap`] means that waiting may help.
    pub fn choose_placed(
        &self,
        named: Option<Entity>,
    ) -> Result<(Entity, PlacedGrid<'_>), PathError> {
        let (entity, map) = self.choose(named)?;
        if !self.enabled.contains(entity) {
            return Err(PathError::NoMap);
        }
        Ok((entity, map.placed()?))
    }
}
