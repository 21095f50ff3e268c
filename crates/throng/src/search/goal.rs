//! Where a route should end.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::target::{SLACK, Target, cells_near};
use crate::error::PathError;
use crate::geometry::{Area, Cost};
use crate::nav::{View, ZonedView};
use crate::work::Work;

/// The most boxes that stand in for a goal's targets in the heuristic.
pub(super) const MOST_BOXES: usize = 8;

/// Where a route should end: at a point, near a [`Target`], or at the nearest of several by route.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal(pub(crate) GoalKind);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GoalKind {
    Point(Vec2),
    Targets(Arc<Targets>),
    /// No end: every tile within this cost is wanted.
    Flood(Cost),
    /// A point that has yet to be chosen.
    Choice(Arc<Choice>),
    Invalid(PathError),
}

/// Somewhere so far from some threats, or with a seed, anywhere within that distance.
#[derive(Debug, PartialEq)]
pub(crate) struct Choice {
    pub(super) threats: Vec<Target>,
    pub(super) distance: f32,
    pub(super) seed: Option<u64>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Targets {
    /// Each with its number, sorted by their western edges, ranges included.
    pub(super) list: Vec<(usize, Target)>,
    /// The widest, ranges included.
    widest: f32,
    need_sight: bool,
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
            return Self(GoalKind::Point(target.min));
        }
        let mut list = Vec::new();
        for (number, target) in [first].into_iter().chain(targets).enumerate() {
            if number == Self::MAX_TARGETS {
                return Self(GoalKind::Invalid(PathError::TooManyTargets));
            }
            list.extend(target.map(|target| (number, target)));
        }
        Self(match list.iter().try_for_each(|(_, target)| target.validate()) {
            Err(error) => GoalKind::Invalid(error),
            Ok(()) if list.is_empty() => GoalKind::Invalid(PathError::NoTarget),
            Ok(()) => GoalKind::Targets(Arc::new(Targets::new(list))),
        })
    }

    /// A place that is a walk of `distance` tiles from every threat, from 0 to 128.
    ///
    /// The way there passes no threat, and is no dead end if there is any other. One who is that far
    /// already stays, and one who is cornered gets as far away as it can.
    pub fn away_from(threats: impl IntoIterator<Item = Target>, distance: f32) -> Self {
        let threats = Vec::from_iter(threats.into_iter().take(Self::MAX_TARGETS + 1));
        Self::of_choice(Choice { threats, distance, seed: None })
    }

    /// Any place that costs at most `limit` to reach, from 0 to 128. All are equally likely, and the
    /// same seed on the same map gives the same one.
    pub fn anywhere_within(limit: f32, seed: u64) -> Self {
        Self::of_choice(Choice { threats: Vec::new(), distance: limit, seed: Some(seed) })
    }

    fn of_choice(choice: Choice) -> Self {
        let range = Target::point(Vec2::ZERO).within(choice.distance);
        let checked = choice.threats.iter().chain([&range]).try_for_each(Target::validate);
        Self(match checked {
            _ if choice.threats.len() > Self::MAX_TARGETS => {
                GoalKind::Invalid(PathError::TooManyTargets)
            }
            Err(error) => GoalKind::Invalid(error),
            Ok(()) => GoalKind::Choice(Arc::new(choice)),
        })
    }

    /// The point to stand on, if the goal is no more than that.
    pub(crate) fn as_point(&self) -> Option<Vec2> {
        match self.0 {
            GoalKind::Point(point) => Some(point),
            _ => None,
        }
    }

    pub(crate) fn target(&self, number: usize) -> Option<Target> {
        match &self.0 {
            GoalKind::Point(point) => Some(Target::point(*point)),
            GoalKind::Targets(targets) => targets.list.iter().find(|t| t.0 == number).map(|t| t.1),
            _ => None,
        }
    }

    /// The same with each target changed.
    pub(crate) fn map(&self, change: impl Fn(Target) -> Target) -> Self {
        Self(match &self.0 {
            GoalKind::Point(point) => GoalKind::Point(change(Target::point(*point)).min),
            GoalKind::Targets(targets) => {
                let list = targets.list.iter().map(|&(number, target)| (number, change(target)));
                GoalKind::Targets(Arc::new(Targets::new(list.collect())))
            }
            GoalKind::Choice(choice) => {
                let threats = choice.threats.iter().copied().map(change).collect();
                GoalKind::Choice(Arc::new(Choice { threats, ..**choice }))
            }
            other => other.clone(),
        })
    }

    pub(super) fn has_numbered_targets(&self) -> bool {
        match &self.0 {
            GoalKind::Targets(it) => it.list.iter().any(|(_, it)| it.is_numbered()),
            GoalKind::Choice(it) => it.threats.iter().any(Target::is_numbered),
            _ => false,
        }
    }

    pub(super) fn first_centre(&self) -> Option<Vec2> {
        match &self.0 {
            GoalKind::Targets(targets) => targets.list.first().map(|(_, target)| target.centre()),
            _ => self.as_point(),
        }
    }

    /// The number and the middle of the target that is nearest in a straight line.
    #[inline]
    pub(crate) fn nearest_to(&self, from: Vec2) -> (usize, Vec2) {
        match &self.0 {
            GoalKind::Point(point) => (0, *point),
            GoalKind::Targets(targets) => {
                let centres =
                    targets.list.iter().map(|(number, target)| (*number, target.centre()));
                let nearest = centres.min_by_key(|(_, at)| at.distance_squared(from).to_bits());
                nearest.unwrap_or((0, from))
            }
            _ => (0, from),
        }
    }

    /// The furthest apart that two routes to it could end, on each axis.
    pub(crate) fn extent(&self, view: &View) -> IVec2 {
        let GoalKind::Targets(targets) = &self.0 else { return IVec2::ZERO };
        targets
            .boxes(view)
            .reduce(Area::joined)
            .map_or(IVec2::ZERO, |all| all.max - all.min)
            .min(view.cells.bounds().size())
    }

    /// About how many units it takes to find every cell where a route to it can end.
    pub(crate) fn units_to_list(&self, view: &View) -> u64 {
        let GoalKind::Targets(targets) = &self.0 else { return 0 };
        let each =
            |target: &Target| 1 + if target.needs_sight { target.range as u64 / 16 } else { 0 };
        targets.list.iter().map(|(_, target)| target.cells(view).count() * each(target)).sum()
    }

    /// False only if an edit of these cells cannot change where a route to it may end.
    pub(crate) fn may_depend_on(&self, view: &View, cells: Area) -> bool {
        let cells = cells.grown(view.class.width, view.class.width);
        match &self.0 {
            GoalKind::Point(point) => cells.contains(view.topology.tile_at(*point)),
            // Sight is judged in the default view, whose edits may differ.
            GoalKind::Targets(targets) if view.class.is_default() || !targets.need_sight => {
                targets.boxes(view).any(|area| area.meets(cells))
            }
            _ => true,
        }
    }

    pub(super) fn validate(&self) -> Result<(), PathError> {
        match self.0 {
            GoalKind::Point(point) if !point.is_finite() => Err(PathError::InvalidPoint),
            GoalKind::Invalid(error) => Err(error),
            _ => Ok(()),
        }
    }
}

impl From<Vec2> for Goal {
    fn from(point: Vec2) -> Self {
        Self(GoalKind::Point(point))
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
        let need_sight = list.iter().any(|(_, target)| target.needs_sight);
        Self { list, widest, need_sight, groups }
    }

    /// At most [`MOST_BOXES`] areas, which between them hold every cell where a route can end.
    pub(super) fn boxes(&self, view: &View) -> impl Iterator<Item = Area> {
        let margin = view.class.width as f32 / 2.0 + 2.0 * SLACK;
        let groups =
            self.groups.iter().map(move |[min, max]| cells_near(view, min - margin, max + margin));
        let each = self.list.iter().filter(|_| self.groups.is_empty()).map(|(_, t)| t.cells(view));
        groups.chain(each).filter(|area| !area.is_empty())
    }

    /// The box of the cells of an area from which any might be reached.
    pub(super) fn cells_in(&self, view: &View, area: Area, work: &mut Work) -> Area {
        work.charge_eighths(2 * self.list.len() as u32);
        let each = self.list.iter().map(|(_, target)| target.cells(view).within(area));
        each.filter(|cells| !cells.is_empty()).fold(Area::EMPTY, Area::joined)
    }

    /// The target that a route to this cell would reach, and the point where it would end.
    pub(super) fn reached_in(
        &self,
        zoned: ZonedView,
        cell: IVec2,
        work: &mut Work,
    ) -> Option<(usize, Vec2)> {
        self.near(zoned.view, cell).find_map(|(number, target, is_near)| {
            work.charge_eighths(1);
            is_near.then(|| Some((number, target.end_in(zoned, cell, work)?)))?
        })
    }

    /// The targets that are level with a cell, each with its number and whether it may be in range.
    #[inline]
    pub(super) fn near(
        &self,
        view: &View,
        cell: IVec2,
    ) -> impl Iterator<Item = (usize, &Target, bool)> {
        let (centre, margin) = (view.centre(cell), view.class.width as f32);
        let west = |target: &Target| target.min.x - target.range;
        let first = self.list.partition_point(|(_, t)| west(t) < centre.x - self.widest - margin);
        let across =
            self.list[first..].iter().take_while(move |(_, t)| west(t) <= centre.x + margin);
        across.map(move |(number, target)| {
            let gap = (centre.y.clamp(target.min.y, target.max.y) - centre.y).abs();
            (*number, target, gap <= target.range + margin)
        })
    }
}
