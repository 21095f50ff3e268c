//! The line that the middle of a squad follows, and the ground beside it.

use std::sync::Arc;

use glam::Vec2;

use crate::nav::{Grid, Sight, ZonedView};
use crate::route::Route;
use crate::work::Work;

/// The ground beside it is measured to within this many tiles.
const FEELER: f32 = 0.25;

#[derive(Debug)]
pub(crate) struct Track {
    /// Each point, with the length up to it.
    points: Vec<(f32, Vec2)>,
    /// Whether it ends at the goal, and not at a link or a wall.
    pub(super) is_whole: bool,
    pub(super) route: Arc<Route>,
}

impl Track {
    pub fn new(points: impl Iterator<Item = Vec2>, is_whole: bool, route: Arc<Route>) -> Self {
        let mut list = Vec::<(f32, Vec2)>::new();
        for point in points {
            let length = list.last().map_or(0.0, |last| last.0 + last.1.distance(point));
            list.extend(list.last().is_none_or(|last| length > last.0).then_some((length, point)));
        }
        Self { points: list, is_whole, route }
    }

    pub(super) fn length(&self) -> f32 {
        self.points[self.points.len() - 1].0
    }

    pub(super) fn end(&self) -> Vec2 {
        self.points[self.points.len() - 1].1
    }

    /// The point so far along it. Beyond either end it goes straight on.
    pub(super) fn at(&self, along: f32) -> Vec2 {
        let next = self.points.partition_point(|it| it.0 < along).min(self.points.len() - 1).max(1);
        let Some(&[(from, a), (to, b)]) = self.points[next - 1..].first_chunk() else {
            return self.points[0].1;
        };
        a.lerp(b, (along - from) / (to - from))
    }

    /// The way that it leads there, with corners rounded over some distance.
    pub(super) fn heading(&self, along: f32, rounding: f32) -> Vec2 {
        let near = || (self.at(along + 0.1) - self.at(along)).normalize_or(Vec2::Y);
        (self.at(along + rounding) - self.at(along - rounding)).try_normalize().unwrap_or_else(near)
    }

    /// How many tiles a walker could go straight from a point of it, up to some way.
    pub(super) fn room(&self, along: f32, way: Vec2, grid: &Grid) -> f32 {
        let (base, right) = (self.at(along), way.normalize_or_zero());
        let is_clear = |width: f32| is_clear(&self.route, [base, base + right * width], grid);
        let (mut low, mut high) = (0.0, way.length());
        if is_clear(high) {
            return high;
        }
        while high - low > FEELER {
            let middle = low.midpoint(high);
            *(if is_clear(middle) { &mut low } else { &mut high }) = middle;
        }
        low
    }
}

/// Whether the walker of a route could go straight between two points of tile space.
pub(super) fn is_clear(route: &Route, ends: [Vec2; 2], grid: &Grid) -> bool {
    grid.ready_view(&route.class).is_some_and(|view| {
        let zoned = ZonedView { grid, view, zones: route.request.zones() };
        let [from, to] = ends.map(|it| it - route.class.shift());
        let sight = || Sight::new(view, from.into(), to.into(), route.clearance.walked());
        [from, to].iter().all(|&it| zoned.is_open(view.topology.tile_at(it)))
            && sight().finish(zoned, &mut Work::unlimited()).is_some()
    })
}
