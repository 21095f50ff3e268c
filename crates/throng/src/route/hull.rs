//! The corners that a string catches on when one bend in it is let go.

use std::task::Poll;

use glam::{IVec2, ivec2};

use super::point::{TILE, cross, fewest_lines, grown_corner, swapped_if};
use crate::Work;
use crate::grid::{Block, Step, View};

/// A point of the string.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Knot {
    pub point: IVec2,
    /// The way to the wall whose corner this is, if it is one.
    pub wall: Option<Step>,
}

/// A bend at `apex`, whose two legs are clear of walls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bend {
    pub from: IVec2,
    pub apex: IVec2,
    pub to: IVec2,
    /// 1 if it turns left, -1 if right, and 0 if it does not turn.
    pub turn: i64,
}

impl Bend {
    #[inline]
    pub fn new(from: IVec2, apex: IVec2, to: IVec2) -> Self {
        Self { from, apex, to, turn: cross(apex - from, to - apex).signum() }
    }

    /// Whether a corner is inside the triangle. One on a leg counts if its wall is on the inside.
    #[inline]
    pub fn catches_on(&self, knot: Knot) -> bool {
        let Some(wall) = knot.wall else { return false };
        let is_inside = |a: IVec2, b: IVec2| match self.turn * cross(b - a, knot.point - a) {
            0 => self.turn * cross(b - a, wall.offset()) > 0,
            side => side > 0,
        };
        self.turn * cross(self.from - self.to, knot.point - self.to) > 0
            && is_inside(self.from, self.apex)
            && is_inside(self.apex, self.to)
    }
}

/// Scans a bend's triangle line by line, and keeps the convex hull of the corners in it.
#[derive(Clone, Debug, Default)]
pub(super) struct Hull {
    /// In order from the bend's start to its end.
    pub knots: Vec<Knot>,
    lines_read: i32,
}

impl Hull {
    pub fn clear(&mut self) {
        self.knots.clear();
        self.lines_read = 0;
    }

    pub fn resume(
        &mut self,
        view: &View,
        bend: &Bend,
        half_width: i32,
        work: &mut Work,
    ) -> Poll<()> {
        let mut points = [bend.from, bend.apex, bend.to];
        let extent = bend.from.max(bend.apex).max(bend.to) - bend.from.min(bend.apex).min(bend.to);
        let (lines, is_swapped) = fewest_lines(view, extent);
        points = points.map(|point| swapped_if(is_swapped, point));
        points.sort_unstable_by_key(|point| point.y);
        let [low, middle, high] = points;
        let edges = [(low, high), (low, middle), (middle, high)].map(|(a, b)| {
            let slope = (b.x - a.x) as f32 / (b.y - a.y).max(1) as f32;
            move |y: i32| a.x + ((y - a.y) as f32 * slope) as i32
        });
        // Where the triangle's two sides cross a level, give or take the rounding of an `f32`.
        let across = |y: i32| {
            let y = y.clamp(low.y, high.y);
            let (long, short) = (edges[0](y), if y < middle.y { edges[1](y) } else { edges[2](y) });
            [long.min(short) - 4, long.max(short) + 4]
        };

        let mut line = low.y / TILE + self.lines_read;
        let mut below = across(line * TILE);
        while line <= high.y / TILE {
            if work.is_spent() {
                return Poll::Pending;
            }
            let above = across((line + 1) * TILE);
            let mut span = [below[0].min(above[0]), below[1].max(above[1])];
            for point in points.iter().filter(|point| point.y / TILE == line) {
                span = [span[0].min(point.x), span[1].max(point.x)];
            }
            work.charge_crumbs(1);
            lines.any(line, span.map(|x| x / TILE), Block::corners, |place| {
                let cell = swapped_if(is_swapped, ivec2(place, line));
                work.charge_crumbs(3);
                for wall in view.cells.get(cell).outer_corners() {
                    self.add(
                        bend,
                        Knot { point: grown_corner(cell, wall, half_width), wall: Some(wall) },
                    );
                }
                false
            });
            (line, below, self.lines_read) = (line + 1, above, self.lines_read + 1);
        }
        Poll::Ready(())
    }

    fn add(&mut self, bend: &Bend, knot: Knot) {
        if !bend.catches_on(knot) {
            return;
        }
        let knots = &mut self.knots;
        let bends_out = |a: IVec2, b: IVec2, c: IVec2| bend.turn * cross(b - a, c - b) > 0;
        // Seen from the start, each knot is further round towards the end than the one before.
        let mut index =
            knots.partition_point(|other| bends_out(bend.from, other.point, knot.point));
        let before = |knots: &[Knot], index: usize| {
            index.checked_sub(1).map_or(bend.from, |i| knots[i].point)
        };
        let after =
            |knots: &[Knot], index: usize| knots.get(index).map_or(bend.to, |knot| knot.point);
        let is_further_on = |other: &Knot| {
            let [own, theirs] =
                [knot, *other].map(|knot| (knot.point - bend.from).abs().max_element());
            cross(other.point - bend.from, knot.point - bend.from) == 0 && own > theirs
        };
        index += usize::from(knots.get(index).is_some_and(is_further_on));
        if !bends_out(before(knots, index), knot.point, after(knots, index)) {
            return;
        }
        while index < knots.len()
            && !bends_out(knot.point, knots[index].point, after(knots, index + 1))
        {
            knots.remove(index);
        }
        while index > 0 && !bends_out(before(knots, index - 1), knots[index - 1].point, knot.point)
        {
            index -= 1;
            knots.remove(index);
        }
        knots.insert(index, knot);
    }
}
