//! Background work inside the budget: each map's regions, and checking routes against new walls.

use bevy::prelude::*;
use throng::{Grid, Revision, Work};

use super::desk::Scene;
use crate::NavMap;

#[derive(Resource, Default)]
pub(crate) struct Upkeep {
    /// Whose turn it is: a map's index in the list, or one past the last for the routes.
    turn: usize,
    /// The walls of each map when the routes were last swept.
    walls_swept: Vec<Revision>,
    pub(super) routes_are_stale: bool,
    /// How many live orders the sweep has still to visit. It runs from the last to the first, so
    /// that a `swap_remove` never hides one from it.
    unswept: usize,
}

impl Scene<'_, '_> {
    pub(super) fn do_upkeep(&mut self, work: &mut Work) {
        let chores = self.map_list.len() + 1;
        // Each call starts with the next chore, so that a busy one cannot starve the others.
        for _ in 0..chores {
            self.upkeep.turn = (self.upkeep.turn + 1) % chores;
            match self.map_list.get(self.upkeep.turn) {
                Some(&map) => self.tend_map(map, work),
                None => self.sweep_routes(work),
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

    fn sweep_routes(&mut self, work: &mut Work) {
        let (upkeep, live) = (&mut *self.upkeep, self.orders.live());
        let grid_of = |map| self.maps.get(map).ok().and_then(NavMap::grid);
        if upkeep.unswept == 0 {
            let walls =
                self.map_list.iter().filter_map(|&map| grid_of(map)).map(Grid::wall_revision);
            if std::mem::take(&mut upkeep.routes_are_stale)
                || !walls.clone().eq(upkeep.walls_swept.iter().copied())
            {
                upkeep.walls_swept.clear();
                upkeep.walls_swept.extend(walls);
                upkeep.unswept = live.len();
            }
        }
        upkeep.unswept = upkeep.unswept.min(live.len());
        while upkeep.unswept > 0 && !work.is_spent() {
            if let Ok(mut journey) = self.journeys.get_mut(live[upkeep.unswept - 1])
                && let Some(grid) = journey.map().and_then(grid_of)
                && journey.recheck(grid, work).is_pending()
            {
                return;
            }
            work.charge(2);
            upkeep.unswept -= 1;
        }
    }
}
