//! Line of sight for a disc, priced by the terrain under it. A long line can pause part way.

use std::task::Poll;

use glam::{DVec2, IVec2, Vec2};

use super::cells::Cell;
use super::grid::Grid;
use super::view::View;
use super::zoned_view::ZonedView;
use crate::geometry::{Clearance, Line, Span};
use crate::map::{AgentClass, Ground, Profile};
use crate::work::Work;

const EIGHTHS_PER_TILE: u64 = 2;

#[derive(Clone, Debug)]
pub(crate) struct Sight {
    line: Line,
    radius: f64,
    /// The mean cost of the ground, so far and at most.
    mean_cost: f64,
    mean_limit: f64,
}

impl Sight {
    #[inline]
    pub fn new(view: &View, from: DVec2, to: DVec2, radius: f64) -> Self {
        Self {
            line: view.topology.line(from, to),
            radius,
            mean_cost: 0.0,
            mean_limit: f64::INFINITY,
        }
    }

    /// Also counts the line as blocked if it costs more than `limit`, rounding aside.
    #[inline]
    pub fn no_dearer_than(self, limit: f64) -> Self {
        Self { mean_limit: limit * (1.0 + 1e-6) / self.line.length(), ..self }
    }

    /// The line's cost, or `None` if it is blocked.
    #[inline]
    pub fn resume(&mut self, zoned: ZonedView, work: &mut Work) -> Poll<Option<f64>> {
        let zoned = zoned.near([0.0, 1.0].into_iter().map(|end| self.line.point(end).as_vec2()));
        let (view, radius) = (zoned.view, self.radius);
        if zoned.zones.is_empty() && !view.has_sides() {
            return self.resume_over(|_, span| view.cells.get(span.tile), work);
        }
        let cell_of =
            |line: &Line, span: Span| view.cells.on_line(zoned.cell(span.tile), line, span, radius);
        self.resume_at(if zoned.zones.is_empty() { 2 } else { 8 } * EIGHTHS_PER_TILE, cell_of, work)
    }

    /// The same, over whatever cells the caller says that the line meets.
    #[inline]
    pub fn resume_over(
        &mut self,
        cell_of: impl Fn(&Line, Span) -> Cell,
        work: &mut Work,
    ) -> Poll<Option<f64>> {
        self.resume_at(EIGHTHS_PER_TILE, cell_of, work)
    }

    #[inline]
    fn resume_at(
        &mut self,
        eighths_per_tile: u64,
        cell_of: impl Fn(&Line, Span) -> Cell,
        work: &mut Work,
    ) -> Poll<Option<f64>> {
        // Local copies stay in registers.
        let (mut line, mut mean_cost) = (self.line.clone(), self.mean_cost);
        let (affordable, mut read) = (work.eighths_left().div_ceil(eighths_per_tile), 0);
        let outcome = loop {
            if read == affordable {
                (self.line, self.mean_cost) = (line, mean_cost);
                break Poll::Pending;
            }
            let Some(span) = line.next() else {
                break Poll::Ready(Some(mean_cost * line.length()));
            };
            read += 1;
            let cell = cell_of(&line, span);
            mean_cost += (span.leave - span.enter) * cell.ground().cost();
            if !cell.admits(&line, span, self.radius) || mean_cost > self.mean_limit {
                break Poll::Ready(None);
            }
        };
        work.charge_eighths((read * eighths_per_tile) as u32);
        outcome
    }

    /// Runs to the end in one step, and charges for it afterwards.
    pub fn finish(mut self, zoned: ZonedView, work: &mut Work) -> Option<f64> {
        work.overdraw(|work| self.resume(zoned, work)).flatten()
    }
}

impl Grid {
    /// Whether the default agent, with this radius, can walk straight between two points without
    /// touching a wall. It is false for a point that is not finite, or a radius out of range.
    pub fn can_walk_straight(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        AgentClass::new(&Profile::default(), radius).is_ok_and(|class| {
            let view = &*self.view_now(&class);
            let [from, to] = [from, to].map(|point| point - view.class.shift());
            let is_open =
                |point: Vec2| point.is_finite() && view.is_open(view.topology.tile_at(point));
            let radius = view.class.clearance(radius).walked();
            let zoned = ZonedView { grid: self, view, zones: &[] };
            is_open(from)
                && is_open(to)
                && Sight::new(view, from.into(), to.into(), radius)
                    .finish(zoned, &mut Work::unlimited())
                    .is_some()
        })
    }

    /// Whether two points can see each other. Walls and doors are in the way, even at their very
    /// corners, but a [`Terrain::GAP`](crate::Terrain::GAP) is not.
    pub fn line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.sees(&Profile::default(), [from, to], |_| false, &mut Work::unlimited())
    }

    /// The same for a profile, with some tiles taken to be clear.
    pub(crate) fn sees(
        &self,
        profile: &Profile,
        [from, to]: [Vec2; 2],
        is_ignored: impl Fn(IVec2) -> bool,
        work: &mut Work,
    ) -> bool {
        let view = self.view();
        let own = Some(profile).filter(|it| it.has_own_sight());
        let is_crossed = |tile| own.is_some_and(|it| self.tiles.top(tile, it).0.is_open());
        let is_clear = |tile, ground| ground == Ground::GAP || is_ignored(tile) || is_crossed(tile);
        let cell_of = |tile| {
            let screens = view.cells.sides_at(tile).screens;
            let seen = |it| self.tiles.sides.at(tile + self.origin(), it, view.topology).screens;
            view.cells
                .without_sides(tile, is_clear)
                .with_walls(own.map_or(screens, |it| screens & seen(it)))
        };
        let is_open =
            |point: Vec2| point.is_finite() && cell_of(view.topology.tile_at(point)).is_open();
        is_open(from) && is_open(to) && {
            let mut sight = Sight::new(view, from.into(), to.into(), Clearance::new(0.0).walked());
            let outcome =
                work.overdraw(|work| sight.resume_over(|_, span| cell_of(span.tile), work));
            outcome.flatten().is_some()
        }
    }
}
