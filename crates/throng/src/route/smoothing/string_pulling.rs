//! String pulling: draws a line of points taut round the corners of walls.
//!
//! Points are fed in order. Each new one may slacken the bend before it. That bend is dropped if
//! its ends can see each other, and otherwise gives way to the corners inside it. Either change
//! may slacken the bend before that. Where ground varies, a change stands only if it costs no more.

use std::task::{Poll, ready};

use glam::IVec2;

use super::fixed_point::{TILE, centre, cross, to_tiles};
use super::hexes;
use super::hull::{Bend, Hull};
use super::leg_prices::LegPrices;
use super::sweep::Sweep;
use super::vertex::Vertex;
use crate::collections::Pages;
use crate::geometry::{Clearance, Line, Span};
use crate::nav::{Plane, Sight, View, ZonedView};
use crate::work::Work;

/// Each change reads a leg's whole length again. After this many, the rest is put off to another
/// pass, which has far fewer vertices. So a long, slanting corridor does not take quadratic time.
const MOST_CHANGES: u8 = 12;

/// Where costs vary, a bend round more corners than this is a detour for good reason, and is kept.
const MOST_CORNERS_PRICED: u32 = 256;

#[derive(Clone, Debug, Default)]
enum Stage {
    #[default]
    Look,
    Wrap,
    /// Seeing whether the change needs pricing.
    CheckGround,
    /// Taking vertices off the string to feed them again, until so many are left.
    Rewind(usize),
    /// Adding up the old legs and then the new, of which so many are done.
    Price {
        legs: usize,
        saving: f64,
        sight: Option<Sight>,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Smoother {
    /// The string so far, and for each vertex how often the leg after it has changed.
    string: Pages<(Vertex, u8)>,
    /// How much of it may not change.
    pinned: usize,
    /// Points that have yet to join it, the next one last.
    waiting: Pages<Vertex>,
    /// The first vertex whose bend has been put off.
    slack_from: Option<usize>,
    hull: Hull,
    prices: LegPrices,
    stage: Stage,
    clearance: Clearance,
}

impl Smoother {
    pub fn start(&mut self, clearance: Clearance) {
        self.string.clear();
        self.waiting.clear();
        self.slack_from = None;
        self.prices = LegPrices::default();
        (self.pinned, self.stage, self.clearance) = (0, Stage::Look, clearance);
    }

    pub fn len(&self) -> usize {
        self.string.len()
    }

    pub fn point(&self, index: usize) -> IVec2 {
        self.string[index].0.point
    }

    /// A vertex that is not pinned.
    pub fn free_vertex(&self, index: usize) -> Option<Vertex> {
        (index >= self.pinned).then(|| self.string[index].0)
    }

    pub fn half_width(&self) -> i32 {
        ((self.clearance.planned() * f64::from(TILE)) as i32 + 1).min(TILE / 2 - 1)
    }

    /// Adds a vertex, to which the way from the last is clear. At most two may wait.
    pub fn feed(&mut self, vertex: Vertex) {
        let earlier = self.waiting.pop();
        [Some(vertex), earlier].into_iter().flatten().for_each(|vertex| self.waiting.push(vertex));
    }

    /// Adds a point that stays where it is, and holds all before it.
    pub fn pin(&mut self, point: IVec2) {
        self.string.push((Vertex::at(point), 0));
        (self.pinned, self.slack_from) = (self.string.len(), None);
    }

    /// Adds a vertex that is known to leave the string taut.
    pub fn append(&mut self, vertex: Vertex) {
        self.string.push((vertex, 0));
    }

    /// Takes in what has been fed. With `must_settle`, it also comes back to the bends that it left.
    pub fn resume(&mut self, zoned: ZonedView, must_settle: bool, work: &mut Work) -> Poll<()> {
        loop {
            if self.waiting.is_empty()
                && must_settle
                && let Some(first) = self.slack_from.take()
            {
                self.stage = Stage::Rewind(first);
            }
            let is_rewinding = matches!(self.stage, Stage::Rewind(_));
            match self.waiting.last() {
                None if !is_rewinding => return Poll::Ready(()),
                _ if work.is_spent() => return Poll::Pending,
                Some(next) if !is_rewinding => ready!(self.take_in(zoned, next, work)),
                _ => self.rewind(work),
            }
        }
    }

    fn rewind(&mut self, work: &mut Work) {
        work.charge_eighths(1);
        match self.stage {
            Stage::Rewind(first)
                if self.string.len() > first
                    && let Some((vertex, _)) = self.string.pop() =>
            {
                self.waiting.push(vertex)
            }
            _ => {
                let last = self.string.len() - 1;
                (self.string[last].1, self.stage) = (0, Stage::Look);
            }
        }
    }

    #[inline]
    fn take_in(&mut self, zoned: ZonedView, next: Vertex, work: &mut Work) -> Poll<()> {
        let (count, last) = (self.string.len(), self.string[self.string.len() - 1].0);
        let is_free = count > self.pinned;
        let is_put_off = is_free && self.string[count - 2].1 >= MOST_CHANGES;
        if next.point == last.point {
            self.waiting.pop();
        } else if is_free && !is_put_off && ready!(self.slacken(zoned, last, next.point, work)) {
            self.string.pop();
            self.string[count - 2].1 += 1;
            self.hull.vertices.iter().rev().for_each(|&vertex| self.waiting.push(vertex));
        } else {
            if is_put_off {
                self.slack_from =
                    Some(self.slack_from.map_or(count - 1, |first| first.min(count - 1)));
            }
            self.string.push((next, 0));
            self.waiting.pop();
        }
        self.stage = Stage::Look;
        Poll::Ready(())
    }

    /// Whether the last vertex should give way to those of the hull.
    #[inline]
    fn slacken(
        &mut self,
        zoned: ZonedView,
        apex: Vertex,
        to: IVec2,
        work: &mut Work,
    ) -> Poll<bool> {
        let (view, half_width) = (zoned.view, self.half_width());
        let bend = Bend::new(self.point(self.string.len() - 2), apex.point, to);
        if let Stage::Look = self.stage {
            work.charge_eighths(4);
            self.hull.vertices.clear();
            if bend.turn == 0 {
                return Poll::Ready(true);
            }
            self.stage = if !bend.catches_on(apex) {
                self.hull.start(view, &bend);
                Stage::Wrap
            } else if (view.topology.is_hex()
                || view.has_sides()
                || !hides(apex, &bend, half_width))
                && is_clear(view, bend.from, bend.to, half_width, work)
            {
                Stage::CheckGround
            } else {
                return Poll::Ready(false);
            };
        }
        let corners = [bend.from, bend.apex, bend.to].into_iter();
        let zoned = zoned.near(corners.map(|corner| to_tiles(view.topology, corner)));
        if let Stage::Wrap = self.stage {
            let most = if zoned.uniform_cost().is_some() { u32::MAX } else { MOST_CORNERS_PRICED };
            if !ready!(self.hull.resume(view, &bend, half_width, most, work)) {
                return Poll::Ready(false);
            }
            match self.hull.vertices[..] {
                // Only an edit can bring this about.
                [vertex] if vertex.point == apex.point => return Poll::Ready(false),
                [_, _, ..] if is_clear(view, bend.from, bend.to, half_width, work) => {
                    self.hull.vertices.clear()
                }
                _ => {}
            }
            self.stage = Stage::CheckGround;
        }
        if let Stage::CheckGround = self.stage {
            if zoned.uniform_cost().is_some()
                || zoned.zones.is_empty() && bend.is_on_even_ground(view, work)
            {
                return Poll::Ready(true);
            }
            self.stage = Stage::Price { legs: 0, saving: 0.0, sight: None };
        }
        self.price(zoned, &bend, work)
    }

    /// Whether the way by the hull costs no more than the bend, and keeps out of zones.
    fn price(&mut self, zoned: ZonedView, bend: &Bend, work: &mut Work) -> Poll<bool> {
        let Stage::Price { legs, saving, sight } = &mut self.stage else {
            return Poll::Ready(false);
        };
        let by_hull = |index: usize| match index.checked_sub(1) {
            None => bend.from,
            Some(vertex) => self.hull.vertices.get(vertex).map_or(bend.to, |vertex| vertex.point),
        };
        while *legs < self.hull.vertices.len() + 3 {
            let (ends, is_new) = match *legs {
                0 => ([bend.from, bend.apex], false),
                1 => ([bend.apex, bend.to], false),
                leg => ([by_hull(leg - 2), by_hull(leg - 1)], true),
            };
            let cost = match self.prices.get(ends).filter(|_| !is_new) {
                Some(cost) => cost,
                None => {
                    let line = sight.get_or_insert_with(|| {
                        let [from, to] = ends.map(|end| to_tiles(zoned.view.topology, end).into());
                        let line = |radius| Sight::new(zoned.view, from, to, radius);
                        match is_new {
                            true => line(self.clearance.tested()).no_dearer_than(*saving),
                            false => line(self.clearance.walked()),
                        }
                    });
                    let cost = ready!(line.resume(zoned, work));
                    let Some(cost) =
                        cost.filter(|_| !is_new || !meets_end_of_move(zoned, ends, work))
                    else {
                        return Poll::Ready(false);
                    };
                    self.prices.add(ends, cost);
                    cost
                }
            };
            (*legs, *saving, *sight) =
                (*legs + 1, if is_new { *saving - cost } else { *saving + cost }, None);
        }
        Poll::Ready(true)
    }
}

/// Whether a line passes through a tile on which a move would end.
fn meets_end_of_move(zoned: ZonedView, ends: [IVec2; 2], work: &mut Work) -> bool {
    let topology = zoned.view.topology;
    let [from, to] = ends.map(|end| to_tiles(topology, end).into());
    zoned.zones.iter().any(|zone| zone.has_rules())
        && topology.line(from, to).any(|span| {
            work.charge_eighths(zoned.marks_per_cell());
            span.enter > 0.0 && span.leave < 1.0 && zoned.ends_move(span.tile)
        })
}

/// Whether the very wall that a bend goes round is in the way of its ends, as it mostly is.
#[inline]
fn hides(apex: Vertex, bend: &Bend, half_width: i32) -> bool {
    let far_corner = apex.point + apex.wall.as_ivec2() * (TILE + 2 * half_width);
    bend.turn * cross(bend.from - bend.to, far_corner - bend.to) < 0
}

fn is_clear_of_sides(view: &View, ends: [IVec2; 2], half_width: i32, work: &mut Work) -> bool {
    let [from, to] = ends.map(|end| to_tiles(view.topology, end).into());
    let radius = f64::from(half_width - 2) / f64::from(TILE);
    let mut sight = Sight::new(view, from, to, radius);
    let cell_of =
        |line: &Line, span: Span| view.cells.on_line(view.cells.get(span.tile), line, span, radius);
    work.overdraw(|work| sight.resume_over(cell_of, work)).flatten().is_some()
}

/// Whether a line on the map enters no grown wall.
fn is_clear(view: &View, from: IVec2, to: IVec2, half_width: i32, work: &mut Work) -> bool {
    if view.has_sides() && !is_clear_of_sides(view, [from, to], half_width, work) {
        return false;
    }
    if view.topology.is_hex() {
        return hexes::is_clear(view, [from, to], half_width, work);
    }
    let along = to - from;
    // The sweep keeps to the line's own box, so only its distance from each wall is left to test.
    let breadth = i64::from(TILE / 2 + half_width) * i64::from(along.abs().element_sum());
    let is_in_way = |wall| cross(along, centre(wall) - from).abs() < breadth;
    !Sweep::new([from, to], half_width).meets(view, Plane::Walls, is_in_way, work)
}
