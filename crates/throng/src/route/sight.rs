//! Line of sight for a disc, priced by the terrain under it. A long line can pause part way.

use std::task::Poll;

use glam::{DVec2, Vec2};

use crate::grid::{Line, View};
use crate::{Grid, Request, Work};

const CRUMBS_PER_TILE: u64 = 2;

/// How far from walls an agent is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clearance(f64);

impl Clearance {
    /// Well above the rounding of an `f32` on the largest map.
    const SLACK: f64 = 0.002;

    /// A point must not slip between walls that touch at a corner, and a disc one tile wide must
    /// fit a corridor of its own width.
    pub fn new(radius: f32) -> Self {
        Self(f64::from(radius).clamp(2.0 * Self::SLACK, 0.5 - Self::SLACK / 2.0))
    }

    /// The radius for placing a route's ends: a little more, so that they pass the next test.
    pub fn fitted(self) -> f64 {
        self.0 + Self::SLACK / 4.0
    }

    /// The radius for laying a route out.
    pub fn planned(self) -> f64 {
        self.0
    }

    /// The radius for walking or checking one: a little less, so that rounding never breaks it.
    pub fn walked(self) -> f64 {
        self.0 - Self::SLACK
    }
}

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
    pub fn resume(&mut self, view: &View, work: &mut Work) -> Poll<Option<f64>> {
        // Local copies stay in registers.
        let (mut line, mut mean_cost) = (self.line.clone(), self.mean_cost);
        let (affordable, mut read) = (work.crumbs_left().div_ceil(CRUMBS_PER_TILE), 0);
        let outcome = loop {
            if read == affordable {
                (self.line, self.mean_cost) = (line, mean_cost);
                break Poll::Pending;
            }
            let Some(span) = line.next() else {
                break Poll::Ready(Some(mean_cost * line.length()));
            };
            read += 1;
            let cell = view.cells.get(span.tile);
            mean_cost += (span.leave - span.enter) * cell.ground().cost();
            if !cell.admits(&line, span, self.radius) || mean_cost > self.mean_limit {
                break Poll::Ready(None);
            }
        };
        work.charge_crumbs((read * CRUMBS_PER_TILE) as u32);
        outcome
    }

    /// Runs to the end in one step, and charges for it afterwards.
    pub fn finish(mut self, view: &View, work: &mut Work) -> Option<f64> {
        let mut unlimited = Work::unlimited();
        let cost = self.resume(view, &mut unlimited);
        work.charge(unlimited.spent() as u32);
        match cost {
            Poll::Ready(cost) => cost,
            Poll::Pending => None,
        }
    }
}

impl Grid {
    /// Whether a disc can travel straight between two points without touching a wall. With a radius
    /// of 0 this is plain line of sight, which does not pass a wall's very corner.
    ///
    /// It is false for a point that is not finite, or a radius that a [`Request`] would refuse.
    pub fn line_of_sight(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let is_open = |point| self.is_open(self.topology().tile_at(point));
        Request::new(from, to).with_radius(radius).validate().is_ok()
            && is_open(from)
            && is_open(to)
            && Sight::new(
                self.view(),
                from.as_dvec2(),
                to.as_dvec2(),
                Clearance::new(radius).walked(),
            )
            .finish(self.view(), &mut Work::unlimited())
            .is_some()
    }
}
