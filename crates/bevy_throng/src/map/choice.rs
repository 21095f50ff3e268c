//! Which map an agent or a request is on.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throng::PathError;

use super::{NavMap, Placed};
use crate::disabled::{Enabled, QueryAll};

#[derive(SystemParam)]
pub(crate) struct Maps<'w, 's> {
    maps: QueryAll<'w, 's, (Entity, &'static NavMap)>,
    enabled: Enabled<'w, 's>,
}

impl Maps<'_, '_> {
    /// The named map, or else the only one, disabled or not. [`PathError::NoMap`] means that there
    /// is no such map.
    pub fn choose(&self, named: Option<Entity>) -> Result<(Entity, &NavMap), PathError> {
        match named {
            Some(entity) => self.maps.get(entity).map_err(|_| PathError::NoMap),
            None => self.maps.single().map_err(|_| match self.maps.is_empty() {
                true => PathError::NoMap,
                false => PathError::AmbiguousMap,
            }),
        }
    }

    /// The same, if it is ready and enabled. [`PathError::NoMap`] means that waiting may help.
    pub fn choose_placed(&self, named: Option<Entity>) -> Result<(Entity, Placed<'_>), PathError> {
        let (entity, map) = self.choose(named)?;
        if self.is_disabled(entity) {
            return Err(PathError::NoMap);
        }
        Ok((entity, map.placed()?))
    }

    /// Whether a map exists, but is disabled.
    pub fn is_disabled(&self, map: Entity) -> bool {
        !self.enabled.contains(map) && self.maps.contains(map)
    }
}
