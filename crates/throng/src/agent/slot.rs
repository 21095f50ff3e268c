//! How an agent comes to have a place of its own, at a point where others stand already.

use std::sync::Arc;

use glam::Vec2;

use super::life::{Change, Life};
use super::state::Walk;
use crate::crowd::{Cursor, Path};
use crate::nav::ZonedView;
use crate::traffic::Comer;
use crate::work::Work;

/// It takes a slot this many tiles short of those who stand there.
const APPROACH: f32 = 2.0;

/// Each slot starts its watchdog afresh, so it must not go on taking new ones.
const MOST_SLOTS: u8 = 2;

impl Life<'_> {
    /// When it could first be near enough to take a slot, if it may need one.
    pub(super) fn slot_due_at(&self) -> Option<f64> {
        let (path, mover) = (self.wants_slot()?, self.mover());
        let reach = self.crowd.slots.extent(path.goal, mover.body.radius) + APPROACH;
        let left = self.position().distance(path.end()) - reach;
        // Whoever comes first has the point. If that is another, this one will hear as it meets it.
        (left > 0.0 && mover.body.speed > 0.0)
            .then(|| self.now + f64::from((left + 0.5) / mover.body.speed))
    }

    /// Bends the end of its path to a free slot, if it is near a point that others have.
    pub(super) fn take_slot(&mut self) -> Option<()> {
        let (path, grid) = (self.wants_slot()?, self.map.ok()?.grid);
        let (goal, route) = ((path.goal, path.end()), path.route.clone());
        let reach = self.crowd.slots.extent(goal.0, self.mover().body.radius) + APPROACH;
        let is_near = self.position().distance(goal.1) <= reach && path.is_plain();
        (is_near && self.crowd.slots.count(goal.0) > 0).then_some(())?;
        (self.mover_mut().left()? <= 1.5 * reach).then_some(())?;

        let Path { has_sought_slot, watched, .. } = self.path_mut()?;
        let (watched, _) = (*watched, std::mem::replace(has_sought_slot, true));
        self.agent.task_mut()?.leg.slots_sought += 1;
        let zones = self.mover().cold.zones.clone();
        let zoned = ZonedView { grid, view: grid.ready_view(&route.class)?, zones: &zones };
        let comer = Comer { zoned, number: self.number, goal, clearance: route.clearance.walked() };
        let waypoints: Vec<Vec2> = self.traffic.lattice.way_to_slot(self.crowd, &comer)?;
        let route = Arc::new(route.ending_with(waypoints));
        let cursor =
            Cursor::join(grid, &route, self.mover().body.position, &mut Work::unlimited())?;
        let mut path = Path::new(route, cursor, watched);
        (path.goal, path.has_sought_slot) = (goal.0, true);
        self.transition(Change::Follow(path));
        self.mover_mut().watchdog = Default::default();
        Some(())
    }

    fn wants_slot(&self) -> Option<&Path> {
        let path = self.current_path().filter(|it| !it.has_sought_slot)?;
        let (task, mover) = (self.agent.task()?, self.mover());
        let is_to_stay = task.leg.slots_sought < MOST_SLOTS
            && task.itinerary.next().is_none()
            && task.leg.jitter.is_still();
        let is_free =
            mover.body.layers != 0 && mover.slot().is_none() && !self.agent.settings.is_paused;
        let is_to_point = path.ranged_target().is_none() && path.route.request.is_smoothed();
        (is_to_stay && is_free && is_to_point && self.agent.walk() == Some(Walk::Onward))
            .then_some(path)
    }
}
