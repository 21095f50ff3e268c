//! One pass of string pulling: from each corner, the furthest mark that is in sight at no more cost.

use std::task::{Poll, ready};

use glam::Vec2;

use crate::Work;
use crate::grid::{Lens, Sight, Span};
use crate::pages::Pages;

/// A point on a line, with the line's cost up to it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    pub point: Vec2,
    pub cost: f64,
}

impl Mark {
    /// The mark at a point nearby, priced by the ground on the way.
    fn on_to(self, lens: Lens, point: Vec2) -> Self {
        let (from, to) = (self.point.as_dvec2(), point.as_dvec2());
        let mean = match lens.uniform_cost() {
            Some(cost) => cost,
            None => {
                let price = |span: Span| (span.leave - span.enter) * lens.ground(span.tile).cost();
                lens.view.topology.line(from, to).map(price).sum()
            }
        };
        Self { point, cost: self.cost + mean * from.distance(to) }
    }
}

/// Places along the line are counted in parts, so many from one mark to the next. An even number
/// would put corners on tile borders, and a leg along a border has no definite cost.
const PARTS: usize = 3;

/// Finds the corners of a taut line over marks that lie about a tile apart.
///
/// It doubles its reach until a place is hidden, then halves the gap, so a leg of n tiles costs
/// n log n tile reads.
#[derive(Clone, Debug)]
pub(super) struct Pull {
    anchor: usize,
    /// The furthest place known to be in sight. The next mark always is.
    seen: usize,
    hidden: Option<usize>,
    sight: Option<Sight>,
}

impl Pull {
    pub fn from_place(anchor: usize) -> Self {
        Self { anchor, seen: (anchor + 1).next_multiple_of(PARTS), hidden: None, sight: None }
    }

    /// The next corner, or `None` after the line's end.
    pub fn next_corner(
        &mut self,
        lens: Lens,
        marks: &Pages<Mark>,
        radius: f64,
        work: &mut Work,
    ) -> Poll<Option<Vec2>> {
        let end = (marks.len() - 1) * PARTS;
        if self.seen > end {
            return Poll::Ready(None);
        }
        let anchor = mark_at(lens, marks, self.anchor);
        while !work.is_spent() {
            let trial = match self.hidden {
                None => (2 * self.seen - self.anchor).next_multiple_of(PARTS).min(end),
                Some(hidden) => self.seen.midpoint(hidden),
            };
            let mark = mark_at(lens, marks, trial);
            if trial == self.seen {
                work.charge(1);
                *self = Self::from_place(trial);
                return Poll::Ready(Some(mark.point));
            }
            let sight = self.sight.get_or_insert_with(|| {
                Sight::new(lens.view, anchor.point.into(), mark.point.into(), radius)
                    .no_dearer_than(mark.cost - anchor.cost)
            });
            match ready!(sight.resume(lens, work)) {
                Some(_) => self.seen = trial,
                None => self.hidden = Some(trial),
            }
            self.sight = None;
            work.charge(1);
        }
        Poll::Pending
    }
}

fn mark_at(lens: Lens, marks: &Pages<Mark>, place: usize) -> Mark {
    let before = marks[place / PARTS];
    match place % PARTS {
        0 => before,
        part => before.on_to(
            lens,
            before.point.lerp(marks[place / PARTS + 1].point, part as f32 / PARTS as f32),
        ),
    }
}

/// Adds a mark, unless it is where the last one is.
pub(super) fn add_mark(lens: Lens, marks: &mut Pages<Mark>, point: Vec2, work: &mut Work) {
    work.charge_crumbs(3);
    match marks.last() {
        Some(last) if last.point == point => {}
        Some(last) => marks.push(last.on_to(lens, point)),
        None => marks.push(Mark { point, cost: 0.0 }),
    }
}
