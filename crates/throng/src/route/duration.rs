//! How long a route takes to walk.

use glam::Vec2;

use super::path::Route;
use crate::nav::Grid;

impl Route {
    /// The seconds that it takes at a speed, over the grid as that is now, with nobody in the way.
    /// Links, doors and walls count as taking none.
    pub fn duration(&self, grid: &Grid, speed: f32) -> f32 {
        let legs = (1..self.waypoints.len()).filter(|it| self.link_from(it - 1).is_none());
        self.time_along(grid, legs.map(|it| [self.waypoints[it - 1], self.waypoints[it]]), speed)
    }

    pub(crate) fn time_along(
        &self,
        grid: &Grid,
        legs: impl Iterator<Item = [Vec2; 2]>,
        speed: f32,
    ) -> f32 {
        let (view, shift) = (&*grid.view_now(&self.class), self.origin - grid.origin());
        let length = |leg: [Vec2; 2]| {
            let [from, to] = leg.map(|it| (it - self.class.shift()).as_dvec2());
            let slowness = |cell| view.cells.get(cell + shift).ground().slowness();
            let spans = view.topology.line(from, to);
            from.distance(to)
                * spans.map(|it| (it.leave - it.enter) * slowness(it.tile)).sum::<f64>()
        };
        let length = legs.map(length).sum::<f64>() as f32;
        if length == 0.0 { 0.0 } else { length / speed }
    }
}
