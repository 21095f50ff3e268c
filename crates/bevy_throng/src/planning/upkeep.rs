//! Background work inside the budget: each map's derived data, and matching its edits to routes.

use bevy::prelude::*;
use throng::{Grid, Work};

use super::desk::Scene;
use crate::queue::Watches;

impl Scene<'_, '_> {
    pub(super) fn do_upkeep(&mut self, is_spare: bool, work: &mut Work) {
        self.watches.watches.retain(|&map, _| self.maps.contains(map));
        let chores = 2 * self.map_list.len();
        // Each call starts with the next chore, so that a busy one cannot starve the others.
        for _ in 0..chores {
            let turn = (self.watches.turn + 1) % chores;
            self.watches.turn = turn;
            match turn % 2 {
                0 => self.tend_map(self.map_list[turn / 2], work),
                _ => self.watch_routes(self.map_list[turn / 2], is_spare, work),
            }
            if work.is_spent() {
                return;
            }
        }
    }

    fn tend_map(&mut self, map: Entity, work: &mut Work) {
        if let Ok(mut map) = self.maps.get_mut(map)
            && map.grid().is_some_and(Grid::needs_upkeep)
            && let Some(grid) = map.grid_mut()
        {
            grid.upkeep(work);
        }
    }

    fn watch_routes(&mut self, map: Entity, is_spare: bool, work: &mut Work) {
        let Watches { watches, alerts, .. } = &mut *self.watches;
        let grid = self.maps.get(map).ok().and_then(|map| map.grid());
        if let Some((watch, grid)) = watches.get_mut(&map).zip(grid) {
            watch.upkeep(grid, is_spare, work, alerts);
        }
        for alert in alerts.drain(..) {
            if let Ok(mut journey) = self.journeys.get_mut(alert.key) {
                journey.heed(alert);
            }
        }
    }
}
