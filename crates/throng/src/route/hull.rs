//! The corners that a string catches on when one bend in it is let go.

use std::ops::ControlFlow;
use std::task::Poll;

use glam::{I8Vec2, IVec2};

use super::hexes;
use super::point::{TILE, cross, grown_corner};
use super::sweep::Sweep;
use crate::grid::{Plane, Step, View};
use crate::work::Work;

const CELLS_AT_ONCE: u32 = 2048;

/// A triangle wider than this is too big to look over in one step.
const WIDEST_GLANCE: u32 = 384;

/// A point of the string.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Knot {
    pub point: IVec2,
    /// The way to the wall whose corner this is, or else zero.
    pub wall: I8Vec2,
    /// Whether it stands for a turn of the route through the tiles.
    pub is_turn: bool,
}

impl Knot {
    #[inline]
    pub fn at(point: IVec2) -> Self {
        Self { point, ..Self::default() }
    }

    /// At the grown corner of the wall that lies a diagonal step from a cell.
    #[inline]
    pub fn round(cell: IVec2, wall: Step, half_width: i32) -> Self {
        Self::on_corner(grown_corner(cell, wall, half_width), wall.offset())
    }

    #[inline]
    pub fn on_corner(point: IVec2, to_wall: IVec2) -> Self {
        Self { point, wall: to_wall.as_i8vec2(), is_turn: false }
    }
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

    /// The longer side of its box, in tiles.
    pub fn width(&self) -> u32 {
        let [min, max] =
            [IVec2::min, IVec2::max].map(|pick| pick(pick(self.from, self.apex), self.to));
        ((max - min).max_element() / TILE) as u32
    }

    /// True only if every way through the triangle is over ground of one cost.
    pub fn is_on_even_ground(&self, view: &View, work: &mut Work) -> bool {
        self.width() <= WIDEST_GLANCE
            && !self.sweep(view).meets(view, Plane::Stops, |cell| view.is_rough(cell), work)
    }

    fn sweep(&self, view: &View) -> Sweep {
        let corners = [self.from, self.apex, self.to];
        match view.topology.is_hex() {
            true => Sweep::new(corners, hexes::OVERHANG).within(view.cells.size()),
            false => Sweep::new(corners, 0),
        }
    }

    /// Whether a corner is inside the triangle. One on a leg counts if its wall is on the inside.
    #[inline]
    pub fn catches_on(&self, knot: Knot) -> bool {
        if knot.wall == I8Vec2::ZERO {
            return false;
        }
        let is_inside = |a: IVec2, b: IVec2| {
            let [side, lean] =
                [knot.point - a, knot.wall.as_ivec2()].map(|to| self.turn * cross(b - a, to));
            side + i64::from(lean > 0) > 0
        };
        // No branches: which test fails is anybody's guess.
        (self.turn * cross(self.from - self.to, knot.point - self.to) > 0)
            & is_inside(self.from, self.apex)
            & is_inside(self.apex, self.to)
    }
}

/// Scans a bend's triangle line by line, and keeps the convex hull of the corners in it.
#[derive(Clone, Debug, Default)]
pub(super) struct Hull {
    /// In order from the bend's start to its end.
    pub knots: Vec<Knot>,
    sweep: Sweep,
    corners_met: u32,
}

impl Hull {
    pub fn start(&mut self, view: &View, bend: &Bend) {
        self.knots.clear();
        self.corners_met = 0;
        self.sweep = bend.sweep(view);
    }

    /// Returns false if it gave up, having met more than `most` corners inside the bend.
    pub fn resume(
        &mut self,
        view: &View,
        bend: &Bend,
        half_width: i32,
        most: u32,
        work: &mut Work,
    ) -> Poll<bool> {
        let at_once = (CELLS_AT_ONCE / (bend.width() + 1)).max(1);
        while self.sweep.lines_left() > 0 {
            if work.is_spent() {
                return Poll::Pending;
            }
            let lines = self.sweep.lines_left().min(at_once);
            work.charge_crumbs(lines);
            _ = self.sweep.advance(view, Plane::Corners, lines, |cell| {
                let meet = |knot| {
                    work.charge_crumbs(3);
                    if bend.catches_on(knot) {
                        self.corners_met += 1;
                        work.charge(1);
                        add(&mut self.knots, bend, knot);
                    }
                };
                if view.topology.is_hex() {
                    hexes::corners(view, cell, half_width).for_each(meet);
                } else {
                    let walls = view.cells.get(cell).outer_corners();
                    walls.map(|wall| Knot::round(cell, wall, half_width)).for_each(meet);
                }
                ControlFlow::Continue(())
            });
            if self.corners_met > most {
                return Poll::Ready(false);
            }
        }
        Poll::Ready(true)
    }
}

/// Adds a knot to a hull, unless it is inside, and drops those that it hides.
fn add(knots: &mut Vec<Knot>, bend: &Bend, knot: Knot) {
    let bends_out = |a: IVec2, b: IVec2, c: IVec2| bend.turn * cross(b - a, c - b) > 0;
    // Seen from the start, each knot is further round towards the end than the one before.
    let mut index = knots.partition_point(|other| bends_out(bend.from, other.point, knot.point));
    let before =
        |knots: &[Knot], index: usize| index.checked_sub(1).map_or(bend.from, |i| knots[i].point);
    let after = |knots: &[Knot], index: usize| knots.get(index).map_or(bend.to, |knot| knot.point);
    let is_further_on = |other: &Knot| {
        let [own, theirs] = [knot, *other].map(|knot| (knot.point - bend.from).abs().max_element());
        cross(other.point - bend.from, knot.point - bend.from) == 0 && own > theirs
    };
    index += usize::from(knots.get(index).is_some_and(is_further_on));
    if !bends_out(before(knots, index), knot.point, after(knots, index)) {
        return;
    }
    while index < knots.len() && !bends_out(knot.point, knots[index].point, after(knots, index + 1))
    {
        knots.remove(index);
    }
    while index > 0 && !bends_out(before(knots, index - 1), knots[index - 1].point, knot.point) {
        index -= 1;
        knots.remove(index);
    }
    knots.insert(index, knot);
}
