//! Finds the marked cells that a triangle or a thick line may touch, a row or a column at a time.

use std::ops::ControlFlow;

use glam::{IVec2, ivec2};

use super::fixed_point::{TILE, cross};
use crate::geometry::Area;
use crate::nav::{Plane, View};
use crate::work::Work;

/// A tile, in the fixed point in which a side's place is carried from line to line.
const ONE: i64 = 1 << 20;

/// More than that place can drift, across the largest map.
const DRIFT: i64 = ONE / 128;

/// How far along a line a shape may reach, and how that changes from one line to the next.
#[derive(Clone, Copy, Debug, Default)]
struct Side {
    reach: i64,
    slope: i64,
}

/// It goes by rows or by columns, whichever are fewer. In the second case the axes are swapped.
#[derive(Clone, Debug, Default)]
pub(super) struct Sweep {
    is_swapped: bool,
    line: i32,
    last_line: i32,
    extent: [i32; 2],
    low_sides: [Side; 2],
    high_sides: [Side; 2],
}

impl Sweep {
    /// A sweep of a line or a triangle, grown by `margin` along both axes.
    #[inline]
    pub fn new<const N: usize>(mut points: [IVec2; N], margin: i32) -> Self {
        let bounds = |points: [IVec2; N]| {
            points.iter().fold([points[0]; 2], |[min, max], &p| [min.min(p), max.max(p)])
        };
        let [min, max] = bounds(points);
        let is_swapped = max.x - min.x < max.y - min.y;
        if is_swapped {
            points = points.map(|point| ivec2(point.y, point.x));
        }
        if N > 2 && cross(points[1] - points[0], points[N - 1] - points[0]) < 0 {
            points.reverse();
        }
        let [min, max] = bounds(points);
        // To touch a grown wall is not to meet it.
        let [first, last] =
            [min - margin, max + (margin - 1).max(0)].map(|point| point >> TILE.ilog2());
        let mut sweep = Self {
            is_swapped,
            line: first.y,
            last_line: last.y,
            extent: [first.x, last.x],
            low_sides: [Side { reach: i64::MIN, slope: 0 }; 2],
            high_sides: [Side { reach: i64::MAX, slope: 0 }; 2],
        };
        let mut counts = [0; 2];
        for index in (0..N).filter(|_| first.y < last.y) {
            let (a, b) = (points[index], points[(index + 1) % N]);
            if a.y != b.y {
                // Going anticlockwise, a side that rises is a high one.
                let is_high = b.y > a.y;
                let slope = f64::from(b.x - a.x) / f64::from(b.y - a.y);
                let level = if is_high == (slope > 0.0) {
                    (first.y + 1) * TILE + margin
                } else {
                    first.y * TILE - margin
                };
                let reach = ((f64::from(a.x) + f64::from(level - a.y) * slope)
                    * (ONE / TILE as i64) as f64) as i64;
                let slack = i64::from(margin) * (ONE / TILE as i64) + DRIFT;
                let (sides, slack) = if is_high {
                    (&mut sweep.high_sides, slack)
                } else {
                    (&mut sweep.low_sides, -slack)
                };
                sides[counts[usize::from(is_high)] & 1] =
                    Side { reach: reach + slack, slope: (slope * ONE as f64) as i64 };
                counts[usize::from(is_high)] += 1;
            }
        }
        sweep
    }

    pub fn lines_left(&self) -> u32 {
        (self.last_line + 1 - self.line) as u32
    }

    /// Whether any marked cell passes a test. It goes to the end in one step, and charges after.
    #[inline(always)]
    pub fn meets(
        mut self,
        view: &View,
        plane: Plane,
        test: impl Fn(IVec2) -> bool,
        work: &mut Work,
    ) -> bool {
        let lines = self.lines_left();
        let visit =
            |cell| if test(cell) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let is_met = self.advance(view, plane, lines, visit).is_break();
        work.charge_eighths(4 + lines - self.lines_left());
        is_met
    }

    /// Visits the marked cells of up to so many more lines, unless `visit` breaks off. Whatever is
    /// outside the loaded box is left out.
    #[inline(always)]
    pub fn advance(
        &mut self,
        view: &View,
        plane: Plane,
        lines: u32,
        mut visit: impl FnMut(IVec2) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let bits = if self.is_swapped { &view.wall_bits.columns } else { &view.wall_bits.rows };
        let (mut lows, mut highs) = (self.low_sides, self.high_sides);
        let Area { min, max } = bits.bounds;
        let extent = [self.extent[0].max(min.x), self.extent[1].min(max.x)];
        let [least, most] = extent.map(|place| i64::from(place) * ONE);
        let end = self.line + lines.min(self.lines_left()) as i32;
        for line in self.line..end {
            let first = lows[0].reach.max(lows[1].reach).max(least) >> ONE.ilog2();
            let last = highs[0].reach.min(highs[1].reach).min(most) >> ONE.ilog2();
            let cell =
                |place| if self.is_swapped { ivec2(line, place) } else { ivec2(place, line) };
            if (first <= last) & (min.y..=max.y).contains(&line)
                && bits
                    .each(plane, line, [first as i32, last as i32], |place| visit(cell(place)))
                    .is_break()
            {
                self.line = line + 1;
                return ControlFlow::Break(());
            }
            lows.iter_mut().chain(&mut highs).for_each(|side| side.reach += side.slope);
        }
        (self.line, self.low_sides, self.high_sides) = (end, lows, highs);
        ControlFlow::Continue(())
    }
}
