//! Whether a line of points is still clear of walls.

use std::task::{Poll, ready};

use glam::DVec2;

use super::Sight;
use crate::Work;
use crate::grid::View;

#[derive(Clone, Debug)]
pub(crate) struct Check {
    from: DVec2,
    to: DVec2,
    next: usize,
    radius: f64,
    sight: Option<Sight>,
}

impl Check {
    /// Checks the leg from `from` to `to`, then on through the points from number `next`.
    pub fn new(from: DVec2, to: DVec2, next: usize, radius: f64) -> Self {
        Self { from, to, next, radius, sight: None }
    }

    pub fn resume(
        &mut self,
        view: &View,
        point: impl Fn(usize) -> Option<DVec2>,
        work: &mut Work,
    ) -> Poll<bool> {
        loop {
            let sight =
                self.sight.get_or_insert_with(|| Sight::new(view, self.from, self.to, self.radius));
            if ready!(sight.resume(view, work)).is_none() {
                return Poll::Ready(false);
            }
            work.charge_crumbs(4);
            let Some(to) = point(self.next) else { return Poll::Ready(true) };
            *self = Self::new(self.to, to, self.next + 1, self.radius);
        }
    }
}
