//! How an agent that has no route leaves a wall that was built on it.

use super::life::{Change, Life};
use super::state::{Wait, WayOut};
use crate::geometry::Area;
use crate::map::EditLog;
use crate::work::Work;

impl<'a> Life<'a> {
    /// Has one who stands in a wall, and expects no route, step out of it.
    pub fn leave_wall(&mut self, work: &mut Work) {
        let (Ok(map), Ok(class)) = (self.map, self.agent.settings.class()) else { return };
        let tile = map.grid.tile_at(self.position());
        let is_carried = |tile| {
            let footprint = map.grid.footprint_on(tile, &class.profile);
            footprint.is_some_and(|key| self.environment.carries(self.id, key))
        };
        let tried = Err(Some(map.grid.revision()));
        if self.agent.way_out == tried
            || self.agent.task().is_some_and(|task| task.leg.search.is_urgent())
            || !self.map_key.is_some_and(|key| self.environment.has_ground(key, tile))
            || is_carried(tile)
        {
            return;
        }
        if self.path().is_some() {
            return self.transition(Change::Wait(Wait::Route));
        }
        self.crowd.set_slot(self.number, None);
        let way_out = map.grid.way_out(&class, self.position(), self.agent.settings.radius, work);
        let checked = self.edit_log().map(EditLog::edits).unwrap_or_default();
        self.agent.way_out = way_out.map_or(tried, |end| Ok(WayOut { end, checked }));
    }

    /// Drops its way out if the ground along it has been edited. It is then found afresh, if need be.
    pub(super) fn check_way_out(&mut self) -> Option<()> {
        let (WayOut { end, checked }, log) = (self.agent.way_out.ok()?, self.edit_log()?);
        let topology = self.map.ok()?.grid.topology();
        let [from, to] = [self.position(), end].map(|point| Area::of(topology.tile_at(point)));
        let margin = self.agent.settings.radius.ceil() as i32;
        let way = from.joined(to).grown(margin, margin);
        let holds = log.since(checked).is_some_and(|mut it| !it.any(|it| way.meets(it.cells)));
        self.agent.way_out = holds.then(|| WayOut { end, checked: log.edits() }).ok_or(None);
        Some(())
    }

    fn edit_log(&self) -> Option<&'a EditLog> {
        let (grid, class) = (self.map.ok()?.grid, self.agent.settings.class().ok()?);
        Some(&grid.ready_view(&class.on(grid.topology())).unwrap_or(grid.view()).edit_log)
    }
}
