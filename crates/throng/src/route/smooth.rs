//! Pulls a line of points taut round the corners of walls.
//!
//! Points are fed in order. Each new one may slacken the bend before it. That bend is dropped if
//! its ends can see each other, and otherwise gives way to the corners inside it. Either change
//! may slacken the bend before that. Where ground varies, a change stands only if it costs no more.

use std::task::{Poll, ready};

use glam::IVec2;

use super::hull::{Bend, Hull, Knot};
use super::point::{TILE, cross, is_clear, to_tiles};
use crate::Work;
use crate::grid::{Clearance, Lens, Sight};
use crate::pages::Pages;

#[derive(Clone, Debug, Default)]
enum Stage {
    #[default]
    Look,
    Wrap,
    /// Adding up the old legs and then the new, of which so many are done.
    Price {
        legs: usize,
        saving: f64,
        sight: Option<Sight>,
    },
}

impl Stage {
    const UNPRICED: Self = Self::Price { legs: 0, saving: 0.0, sight: None };
}

#[derive(Clone, Debug, Default)]
pub(super) struct Smoother {
    /// The taut string so far.
    pub string: Pages<Knot>,
    /// How much of it may not change.
    pinned: usize,
    /// Points that have yet to join it, the next one last.
    waiting: Vec<Knot>,
    hull: Hull,
    stage: Stage,
    clearance: Clearance,
}

impl Smoother {
    pub fn start(&mut self, clearance: Clearance) {
        self.string.clear();
        self.waiting.clear();
        (self.pinned, self.stage, self.clearance) = (0, Stage::Look, clearance);
    }

    pub fn half_width(&self) -> i32 {
        ((self.clearance.planned() * f64::from(TILE)) as i32 + 1).min(TILE / 2 - 1)
    }

    /// Adds a point, to which the way from the last is clear. Call [`resume`](Self::resume) next.
    pub fn feed(&mut self, knot: Knot) {
        self.waiting.insert(0, knot);
    }

    /// Adds a point that stays where it is, and holds all before it.
    pub fn pin(&mut self, point: IVec2) {
        self.string.push(Knot { point, wall: None });
        self.pinned = self.string.len();
    }

    pub fn resume(&mut self, lens: Lens, work: &mut Work) -> Poll<()> {
        while let Some(&next) = self.waiting.last() {
            if work.is_spent() {
                return Poll::Pending;
            }
            let count = self.string.len();
            let last = self.string[count - 1];
            if next.point == last.point {
                self.waiting.pop();
            } else if count > self.pinned && ready!(self.slacken(lens, last, next.point, work)) {
                self.string.pop();
                self.waiting.extend(self.hull.knots.iter().rev());
            } else {
                self.string.push(next);
                self.waiting.pop();
            }
            self.stage = Stage::Look;
        }
        Poll::Ready(())
    }

    /// Whether the last knot should give way to those of the hull.
    #[inline]
    fn slacken(&mut self, lens: Lens, apex: Knot, to: IVec2, work: &mut Work) -> Poll<bool> {
        let (view, half_width) = (lens.view, self.half_width());
        let bend = Bend::new(self.string[self.string.len() - 2].point, apex.point, to);
        if let Stage::Look = self.stage {
            work.charge_crumbs(4);
            self.hull.knots.clear();
            if bend.turn == 0 {
                return Poll::Ready(true);
            }
            self.stage = if !bend.catches_on(apex) {
                self.hull.start(&bend);
                Stage::Wrap
            } else if !hides(apex, &bend, half_width)
                && is_clear(view, bend.from, bend.to, half_width, work)
            {
                Stage::UNPRICED
            } else {
                return Poll::Ready(false);
            };
        }
        if let Stage::Wrap = self.stage {
            ready!(self.hull.resume(view, &bend, half_width, work));
            match self.hull.knots[..] {
                // Only an edit can bring this about.
                [knot] if knot.point == apex.point => return Poll::Ready(false),
                [_, _, ..] if is_clear(view, bend.from, bend.to, half_width, work) => {
                    self.hull.knots.clear()
                }
                _ => {}
            }
            self.stage = Stage::UNPRICED;
        }
        if lens.uniform_cost().is_some() {
            Poll::Ready(true)
        } else {
            self.price(lens, &bend, work)
        }
    }

    /// Whether the way by the hull costs no more than the bend, and keeps out of zones.
    fn price(&mut self, lens: Lens, bend: &Bend, work: &mut Work) -> Poll<bool> {
        let Stage::Price { legs, saving, sight } = &mut self.stage else {
            return Poll::Ready(false);
        };
        let by_hull = |index: usize| match index.checked_sub(1) {
            None => bend.from,
            Some(knot) => self.hull.knots.get(knot).map_or(bend.to, |knot| knot.point),
        };
        while *legs < self.hull.knots.len() + 3 {
            let (ends, is_new) = match *legs {
                0 => ([bend.from, bend.apex], false),
                1 => ([bend.apex, bend.to], false),
                leg => ([by_hull(leg - 2), by_hull(leg - 1)], true),
            };
            let line = sight.get_or_insert_with(|| {
                let [from, to] = ends.map(|end| to_tiles(end).into());
                let line = Sight::new(lens.view, from, to, self.clearance.walked());
                if is_new { line.no_dearer_than(*saving) } else { line }
            });
            let Some(cost) = ready!(line.resume(lens, work)) else { return Poll::Ready(false) };
            (*legs, *saving, *sight) =
                (*legs + 1, if is_new { *saving - cost } else { *saving + cost }, None);
        }
        Poll::Ready(true)
    }
}

/// Whether the very wall that a bend goes round is in the way of its ends, as it mostly is.
#[inline]
fn hides(apex: Knot, bend: &Bend, half_width: i32) -> bool {
    let wall = apex.wall.map_or(IVec2::ZERO, |wall| wall.offset());
    let far_corner = apex.point + wall * (TILE + 2 * half_width);
    bend.turn * cross(bend.from - bend.to, far_corner - bend.to) < 0
}
