//! What an agent does as ground comes and goes, and as its map's origin moves.

use super::life::{Change, Life};
use super::search::{Search, Why};
use super::state::Wait;
use crate::nav::Shift;

impl Life<'_> {
    /// Carries all that it has in tile space over to a new origin. Its watches must have been ended.
    pub fn follow_origin(&mut self, shift: Shift) -> Option<()> {
        self.agent.itinerary_mut().into_iter().for_each(|itinerary| itinerary.shift(shift));
        let grid = self.map.ok()?.grid;
        self.mover_mut().shift(shift);
        self.traffic.remove(&mut self.crowd[self.number]);
        (self.agent.way_out, self.agent.chase) = (Err(None), None);
        // Far from the old origin, only its place in the world was precise.
        self.agent.inputs.has_lost_map |= self.mover().is_absent();

        let leg = &mut self.agent.task_mut()?.leg;
        leg.goal = leg.goal.as_ref().map(|goal| goal.map(|target| target.shifted(shift)));
        leg.hold_up = None;
        let sighting = leg.sighting.as_mut().map(|(place, _)| place);
        sighting.into_iter().for_each(|place| *place = shift.point(*place));
        if let Search::Pending { why } = leg.search {
            leg.search = Search::now(why);
        }
        self.outbox.cancel_searches(self.id);
        self.drop_next_leg();
        self.has_changed = true;

        match self.path().map(|path| path.route.on(grid)) {
            Some(Some(route)) => {
                let watched = self.watch.route(self.id, grid, route.clone());
                self.path_mut()?.shift(shift, route, watched);
            }
            None if self.agent.failure().is_none() => {}
            _ => {
                self.transition(Change::Wait(Wait::Route));
                self.ask(Why::Needed);
            }
        }
        Some(())
    }
}
