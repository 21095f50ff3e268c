//! Where a route should end.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::RouteRequest;
use super::target::{SLACK, Target, cells_near};
use crate::error::PathError;
use crate::grid::{Area, Cost, Lens, View};
use crate::work::Work;

/// The most boxes that stand in for a goal's targets in the heuristic.
pub(super) const MOST_BOXES: usize = 8;

/// Where a route should end: at a point, near a [`Target`], or at the nearest of several by route.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal(pub(crate) Aim);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Aim {
    Point(Vec2),
    Targets(Arc<Targets>),
    /// No end: every tile within this cost is wanted.
    Flood(Cost),
    Invalid(PathError),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Targets {
    /// Each with its number, sorted by their western edges, ranges included.
    pub(super) list: Vec<(usize, Target)>,
    /// The widest, ranges included.
    widest: f32,
    /// Boxes that between them hold every target and its range, if there are too many to list.
    groups: Vec<[Vec2; 2]>,
}

impl Goal {
    /// The most targets.
    pub const MAX_TARGETS: usize = 1024;

    /// Whichever target has the cheapest route, found in one search. A `None` only takes up a number.
    pub fn any_of(targets: impl IntoIterator<Item = impl Into<Option<Target>>>) -> Self {
        let mut targets = targets.into_iter().map(Into::into).peekable();
        let first: Option<Target> = targets.next().flatten();
        if let Some(target) = first.filter(|target| *target == Target::point(target.min))
            && targets.peek().is_none()
        {
            return Self(Aim::Point(target.min));
        }
        let mut list = Vec::new();
        for (number, target) in [first].into_iter().chain(targets).enumerate() {
            if number == Self::MAX_TARGETS {
                return Self(Aim::Invalid(PathError::TooManyTargets));
            }
            list.extend(target.map(|target| (number, target)));
        }
        Self(match list.iter().try_for_each(|(_, target)| target.validate()) {
            Err(error) => Aim::Invalid(error),
            Ok(()) if list.is_empty() => Aim::Invalid(PathError::NoTarget),
            Ok(()) => Aim::Targets(Arc::new(Targets::new(list))),
        })
    }

    /// The point to stand on, if the goal is no more than that.
    #[doc(hidden)]
    pub fn as_point(&self) -> Option<Vec2> {
        match self.0 {
            Aim::Point(point) => Some(point),
            _ => None,
        }
    }

    pub(crate) fn target(&self, number: usize) -> Option<Target> {
        match &self.0 {
            Aim::Point(point) => Some(Target::point(*point)),
            Aim::Targets(targets) => targets.list.iter().find(|t| t.0 == number).map(|t| t.1),
            Aim::Flood(_) | Aim::Invalid(_) => None,
        }
    }

    pub(super) fn first_centre(&self) -> Option<Vec2> {
        match &self.0 {
            Aim::Targets(targets) => targets.list.first().map(|(_, target)| target.centre()),
            _ => self.as_point(),
        }
    }

    /// The number and the middle of the target that is nearest in a straight line.
    #[inline]
    pub(crate) fn nearest_to(&self, from: Vec2) -> (usize, Vec2) {
        match &self.0 {
            Aim::Point(point) => (0, *point),
            Aim::Targets(targets) => {
                let centres =
                    targets.list.iter().map(|(number, target)| (*number, target.centre()));
                let nearest = centres.min_by_key(|(_, at)| at.distance_squared(from).to_bits());
                nearest.unwrap_or((0, from))
            }
            Aim::Flood(_) | Aim::Invalid(_) => (0, from),
        }
    }

    /// The furthest apart that two routes to it could end, on each axis.
    pub(crate) fn extent(&self, view: &View) -> IVec2 {
        let Aim::Targets(targets) = &self.0 else { return IVec2::ZERO };
        targets
            .boxes(view)
            .reduce(Area::joined)
            .map_or(IVec2::ZERO, |all| all.max - all.min)
            .min(view.cells.size())
    }

    pub(super) fn validate(&self) -> Result<(), PathError> {
        match self.0 {
            Aim::Point(point) if !point.is_finite() => Err(PathError::InvalidPoint),
            Aim::Invalid(error) => Err(error),
            _ => Ok(()),
        }
    }
}

impl From<Vec2> for Goal {
    fn from(point: Vec2) -> Self {
        Self(Aim::Point(point))
    }
}

impl From<Target> for Goal {
    fn from(target: Target) -> Self {
        Self::any_of([target])
    }
}

impl Targets {
    fn new(mut list: Vec<(usize, Target)>) -> Self {
        let bounds =
            |(_, target): &(usize, Target)| [target.min - target.range, target.max + target.range];
        list.sort_by(|a, b| bounds(a)[0].x.total_cmp(&bounds(b)[0].x));
        let widest = list.iter().map(bounds).map(|[min, max]| max.x - min.x).fold(0.0, f32::max);
        let join = |a: [Vec2; 2], b: [Vec2; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let groups =
            list.chunks(list.len().div_ceil(MOST_BOXES)).filter(|_| list.len() > MOST_BOXES);
        let groups = groups.filter_map(|group| group.iter().map(bounds).reduce(join)).collect();
        Self { list, widest, groups }
    }

    /// At most [`MOST_BOXES`] areas, which between them hold every cell where a route can end.
    pub(super) fn boxes(&self, view: &View) -> impl Iterator<Item = Area> {
        let margin = view.mover.width as f32 / 2.0 + 2.0 * SLACK;
        let groups =
            self.groups.iter().map(move |[min, max]| cells_near(view, min - margin, max + margin));
        let each = self.list.iter().filter(|_| self.groups.is_empty()).map(|(_, t)| t.cells(view));
        groups.chain(each).filter(|area| !area.is_empty())
    }

    /// Like [`reached_in`](Self::reached_in), for the first cell of a search. An
    /// agent that is in range already need not move.
    pub(super) fn reached_at_start(
        &self,
        lens: Lens,
        cell: IVec2,
        request: &RouteRequest,
        work: &mut Work,
    ) -> Option<(usize, Vec2)> {
        let (start, mover) = (request.start, &lens.view.mover);
        // Where the route will start, once it is clear of walls.
        let fitted = request.fitted(lens, cell, start) + mover.shift();
        let can_stay = request.is_smoothed() && lens.is_open(cell);
        let met =
            self.list.iter().find(|(_, t)| can_stay && t.is_met(lens.grid, mover, fitted, work));
        met.map(|&(number, _)| (number, start)).or_else(|| self.reached_in(lens, cell, work))
    }

    /// The target that a route to this cell would reach, and the point where it would end.
    pub(super) fn reached_in(
        &self,
        lens: Lens,
        cell: IVec2,
        work: &mut Work,
    ) -> Option<(usize, Vec2)> {
        let (centre, margin) = (lens.view.centre(cell), lens.view.mover.width as f32);
        let west = |target: &Target| target.min.x - target.range;
        let first = self.list.partition_point(|(_, t)| west(t) < centre.x - self.widest - margin);
        let across = self.list[first..].iter().take_while(|(_, t)| west(t) <= centre.x + margin);
        across.into_iter().find_map(|(number, target)| {
            work.charge_crumbs(1);
            let gap = (centre.y.clamp(target.min.y, target.max.y) - centre.y).abs();
            (gap <= target.range + margin)
                .then(|| Some((*number, target.end_in(lens, cell, work)?)))?
        })
    }
}
