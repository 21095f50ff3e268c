//! Heuristics as the loop runs them: fixed to one goal and one scale when the search starts.

use glam::IVec2;

use super::goal::MOST_BOXES;
use super::method::{Heuristic, Method};
use crate::geometry::{Area, Cost, Distance, TileId};
use crate::nav::{GoalBounds, Hop, Landmarks, View};
use crate::work::Work;

/// With more shortcuts than this, one box stands in for all their entries.
const SHORTCUTS_LISTED: usize = 8;

pub(super) trait Estimate {
    fn at(&self, tile: TileId) -> Cost;
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AxisDistance {
    goal: IVec2,
    distance: Distance,
}

impl Estimate for AxisDistance {
    #[inline]
    fn at(&self, tile: TileId) -> Cost {
        self.distance.across(tile.tile() - self.goal)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct EuclideanDistance {
    goal: IVec2,
    per_tile: f64,
}

impl Estimate for EuclideanDistance {
    #[inline]
    fn at(&self, tile: TileId) -> Cost {
        (f64::from(tile.tile().distance_squared(self.goal)).sqrt() * self.per_tile) as Cost
    }
}

/// The least over some boxes of the distance to one, and the least cost onward from there. The
/// boxes hold the goal's targets, and the entries of links that beat walking.
#[derive(Clone, Debug)]
pub(super) struct BoxDistance {
    distance: Distance,
    boxes: [(Area, Cost); MOST_BOXES + SHORTCUTS_LISTED],
    count: usize,
}

impl BoxDistance {
    fn add(&mut self, area: Area, onward: Cost) {
        self.boxes[self.count] = (area, onward);
        self.count += 1;
    }

    /// Returns whether there were any.
    fn add_shortcuts(&mut self, view: &View, work: &mut Work) -> bool {
        work.charge_eighths(3 * view.hops.all().len() as u32);
        let walking = view.topology.distance(view.cheapest());
        let mut listed = [Hop::default(); SHORTCUTS_LISTED];
        let (mut count, mut entries, mut least) = (0, Area::EMPTY, Cost::MAX);
        for hop in view.hops.all() {
            if hop.cost < walking.across(hop.to.tile() - hop.from.tile()) {
                listed[count % SHORTCUTS_LISTED] = hop;
                count += 1;
                entries = entries.joined(Area::of(hop.from.tile()));
                least = least.min(hop.cost + self.at(hop.to));
            }
        }
        let Some(listed) = listed.get(..count) else {
            self.add(entries, least);
            return true;
        };
        let first = self.count;
        listed
            .iter()
            .for_each(|hop| self.add(Area::of(hop.from.tile()), hop.cost + self.at(hop.to)));
        // One shortcut can lead to another.
        let mut has_fallen = true;
        while std::mem::take(&mut has_fallen) {
            work.charge(count as u32);
            for (index, hop) in (first..).zip(listed) {
                let onward = hop.cost + self.at(hop.to);
                has_fallen |= std::mem::replace(&mut self.boxes[index].1, onward) > onward;
            }
        }
        count > 0
    }
}

impl Estimate for BoxDistance {
    #[inline]
    fn at(&self, tile: TileId) -> Cost {
        let via =
            |(area, onward): &(Area, Cost)| self.distance.across(area.gap_to(tile.tile())) + onward;
        self.boxes[..self.count].iter().map(via).min().unwrap_or(0)
    }
}

/// Whichever estimate the request needs. The loop is compiled once for each.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a search keeps one, and must not allocate")]
pub(super) enum AnyEstimate {
    Axis(AxisDistance),
    Euclidean(EuclideanDistance),
    Boxes(BoxDistance),
}

impl AnyEstimate {
    pub const NONE: Self = Self::Axis(AxisDistance {
        goal: IVec2::ZERO,
        distance: Distance { longer: 0, shorter: [0; 2] },
    });

    pub fn to_tile(view: &View, method: Method, goal: IVec2, work: &mut Work) -> Self {
        if !view.hops.is_empty() {
            let mut box_distance = box_distance(view, method, [Area::of(goal)]);
            if box_distance.add_shortcuts(view, work) {
                return Self::Boxes(box_distance);
            }
        }
        if method.heuristic != Heuristic::Euclidean {
            return Self::Axis(AxisDistance { goal, distance: distance(view, method) });
        }
        // Our diagonal is a little under √2. Measuring by it, less a hair for rounding, keeps this
        // from ever overestimating.
        let [_, diagonal] = view.topology.step_costs(view.cheapest());
        let per_tile = diagonal as f64 / std::f64::consts::SQRT_2 * (1.0 - 1e-10);
        Self::Euclidean(EuclideanDistance { goal, per_tile: per_tile * f64::from(method.weight) })
    }

    pub fn to_boxes(
        view: &View,
        method: Method,
        boxes: impl IntoIterator<Item = Area>,
        work: &mut Work,
    ) -> Self {
        let mut box_distance = box_distance(view, method, boxes);
        box_distance.add_shortcuts(view, work);
        Self::Boxes(box_distance)
    }
}

fn box_distance(view: &View, method: Method, boxes: impl IntoIterator<Item = Area>) -> BoxDistance {
    let mut box_distance =
        BoxDistance { distance: distance(view, method), boxes: Default::default(), count: 0 };
    boxes.into_iter().for_each(|area| box_distance.add(area, 0));
    box_distance
}

fn distance(view: &View, method: Method) -> Distance {
    let [straight, diagonal] = view.topology.step_costs(view.cheapest());
    let Distance { longer, shorter } = match method.heuristic {
        Heuristic::Tightest => view.topology.distance(view.cheapest()),
        Heuristic::Octile | Heuristic::Euclidean => {
            Distance { longer: straight, shorter: [diagonal - straight; 2] }
        }
        Heuristic::Manhattan => Distance { longer: straight, shorter: [straight; 2] },
        Heuristic::None => Distance::default(),
    };
    let weigh = |cost: Cost| (cost as f64 * f64::from(method.weight)) as Cost;
    Distance { longer: weigh(longer), shorter: shorter.map(weigh) }
}

impl Estimate for AnyEstimate {
    #[inline]
    fn at(&self, tile: TileId) -> Cost {
        match self {
            Self::Axis(estimate) => estimate.at(tile),
            Self::Euclidean(estimate) => estimate.at(tile),
            Self::Boxes(estimate) => estimate.at(tile),
        }
    }
}

/// An estimate, raised to the landmarks' bound wherever that is higher.
pub(super) struct WithLandmarks<'a, E> {
    pub base: &'a E,
    pub view: &'a View,
    pub landmarks: &'a Landmarks,
    pub goal_bounds: &'a GoalBounds,
}

impl<E: Estimate> Estimate for WithLandmarks<'_, E> {
    #[inline(always)]
    fn at(&self, tile: TileId) -> Cost {
        let mut bound = self.landmarks.bound(tile, self.goal_bounds);
        if self.view.has_breakables() {
            // The bound has half of this cell's toll, which a route that is in it has paid.
            bound = bound.saturating_sub(self.view.cells.at(tile).ground().toll() / 2);
        }
        self.base.at(tile).max(bound)
    }
}
