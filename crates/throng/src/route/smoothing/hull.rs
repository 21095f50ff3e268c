//! The corners that a string catches on when one bend in it is let go.

use std::ops::ControlFlow;
use std::task::Poll;

use glam::{I8Vec2, IVec2};

use super::fixed_point::{TILE, cross};
use super::hexes;
use super::sweep::Sweep;
use super::vertex::Vertex;
use crate::nav::{Plane, View};
use crate::work::Work;

const CELLS_AT_ONCE: u32 = 2048;

/// A triangle wider than this is too big to look over in one step.
const WIDEST_CHECKED: u32 = 384;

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
        self.width() <= WIDEST_CHECKED
            && !self.sweep(view).meets(view, Plane::Stops, |cell| view.is_rough(cell), work)
    }

    fn sweep(&self, view: &View) -> Sweep {
        let corners = [self.from, self.apex, self.to];
        Sweep::new(corners, if view.topology.is_hex() { hexes::OVERHANG } else { 0 })
    }

    /// Whether a corner is inside the triangle. One on a leg counts if its wall is on the inside.
    #[inline]
    pub fn catches_on(&self, vertex: Vertex) -> bool {
        if vertex.wall == I8Vec2::ZERO {
            return false;
        }
        let is_inside = |a: IVec2, b: IVec2| {
            let [side, lean] =
                [vertex.point - a, vertex.wall.as_ivec2()].map(|to| self.turn * cross(b - a, to));
            side + i64::from(lean > 0) > 0
        };
        // No branches: which test fails is anybody's guess.
        (self.turn * cross(self.from - self.to, vertex.point - self.to) > 0)
            & is_inside(self.from, self.apex)
            & is_inside(self.apex, self.to)
    }
}

/// Scans a bend's triangle line by line, and keeps the convex hull of the corners in it.
#[derive(Clone, Debug, Default)]
pub(super) struct Hull {
    /// In order from the bend's start to its end.
    pub vertices: Vec<Vertex>,
    sweep: Sweep,
    corners_met: u32,
}

impl Hull {
    pub fn start(&mut self, view: &View, bend: &Bend) {
        self.vertices.clear();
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
            work.charge_eighths(lines);
            _ = self.sweep.advance(view, Plane::Corners, lines, |cell| {
                let meet = |vertex| {
                    work.charge_eighths(3);
                    if bend.catches_on(vertex) {
                        self.corners_met += 1;
                        work.charge(1);
                        add(&mut self.vertices, bend, vertex);
                    }
                };
                if view.topology.is_hex() {
                    hexes::corners(view, cell, half_width).for_each(meet);
                } else {
                    let walls = view.cells.get(cell).outer_corners();
                    walls.map(|wall| Vertex::round(cell, wall, half_width)).for_each(meet);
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

/// Adds a vertex to a hull, unless it is inside, and drops those that it hides.
fn add(vertices: &mut Vec<Vertex>, bend: &Bend, vertex: Vertex) {
    let bends_out = |a: IVec2, b: IVec2, c: IVec2| bend.turn * cross(b - a, c - b) > 0;
    // Seen from the start, each vertex is further round towards the end than the one before.
    let mut index =
        vertices.partition_point(|other| bends_out(bend.from, other.point, vertex.point));
    let before = |vertices: &[Vertex], index: usize| {
        index.checked_sub(1).map_or(bend.from, |i| vertices[i].point)
    };
    let after = |vertices: &[Vertex], index: usize| {
        vertices.get(index).map_or(bend.to, |vertex| vertex.point)
    };
    let is_further_on = |other: &Vertex| {
        let [own, theirs] =
            [vertex, *other].map(|vertex| (vertex.point - bend.from).abs().max_element());
        cross(other.point - bend.from, vertex.point - bend.from) == 0 && own > theirs
    };
    index += usize::from(vertices.get(index).is_some_and(is_further_on));
    if !bends_out(before(vertices, index), vertex.point, after(vertices, index)) {
        return;
    }
    while index < vertices.len()
        && !bends_out(vertex.point, vertices[index].point, after(vertices, index + 1))
    {
        vertices.remove(index);
    }
    while index > 0
        && !bends_out(before(vertices, index - 1), vertices[index - 1].point, vertex.point)
    {
        index -= 1;
        vertices.remove(index);
    }
    vertices.insert(index, vertex);
}
