//! Finds the passages on the next stretch of a path.

use glam::{IVec2, Vec2};

use super::gap::{Gap, Gauge};
use crate::crowd::Path;
use crate::geometry::Step;

/// A survey finds the passages that begin within this many tiles.
pub(super) const HORIZON: f32 = 64.0;

/// Only so many gaps of a passage count. In a maze, all the map is one passage.
const MOST_GAPS: usize = 64;

/// Wide gaps are one passage only if they follow each other this closely.
const NEXT_WIDE_GAP: f32 = 1.5;

/// So many cells or fewer beyond a passage are no place for a platoon.
const CLOSET: usize = 9;

/// A passage, as it lies on one path.
#[derive(Debug)]
pub(super) struct Stretch {
    pub gaps: Vec<Gap>,
    /// The length of the path that is left at its first gap, and at its last.
    pub left: [f32; 2],
    /// Whether the path comes to it from outside.
    pub has_entry: bool,
    /// Whether the path ends in it, or just beyond, and there is no other way out.
    pub is_dead_end: bool,
}

/// How far from a gap the first of its queue waits, which leaves room for others to come out.
pub(super) fn waiting_distance(radius: f32) -> f32 {
    2.0 * radius + (3.0 * radius).min(1.2)
}

struct Survey<'a> {
    gauge: Gauge<'a>,
    found: Vec<Stretch>,
    /// The narrow passage and the wide one that the next gap may be part of.
    open: [Option<Stretch>; 2],
    /// The cell that it has come to, the step back from there, and the leg on which it did.
    at: Option<(IVec2, Option<Step>, Leg)>,
    /// What is left of the path at the agent, and at the last narrow gap.
    start: f32,
    last_narrow: f32,
    is_confined: bool,
}

/// A straight part of a path, in tile space.
#[derive(Clone, Copy)]
struct Leg {
    from: Vec2,
    way: Vec2,
    left: f32,
}

impl Leg {
    fn left_at(self, point: Vec2) -> f32 {
        self.left - (point - self.from).dot(self.way)
    }
}

/// The passages ahead of an agent that has so much of its path left.
pub(super) fn survey(gauge: Gauge, path: &Path, position: Vec2, left: f32) -> Vec<Stretch> {
    let (view, shift) = (gauge.view, gauge.view.class.shift());
    let own = view.topology.tile_at(position - shift);
    let (is_confined, last_narrow) = (gauge.is_confined(own), f32::INFINITY);
    let (found, open) = Default::default();
    let mut survey = Survey { gauge, found, open, at: None, start: left, last_narrow, is_confined };
    let (mut left, mut is_whole) = (left, true);
    'legs: for ([from, to], link) in path.legs_ahead(position) {
        if let Some(ends) = link {
            survey.leave_cell(None);
            ends.into_iter().for_each(|end| survey.add(gauge.link_end(end, ends), left, false));
            continue;
        }
        let (way, length) = (to - from).normalize_and_length();
        let leg = Leg { from, way, left };
        for span in view.topology.line((from - shift).into(), (to - shift).into()) {
            let ground = view.cells.get(span.tile).ground();
            // Those who break a wall stand round it, and do not go through.
            let is_at_wall = ground.is_breakable() && !ground.is_door();
            if is_at_wall || survey.is_far_enough(left - span.enter as f32 * length) {
                is_whole = false;
                break 'legs;
            }
            survey.enter_cell(span.tile, leg, ground.is_passable());
        }
        left -= length;
    }
    let end = survey.at.map(|(cell, ..)| cell).filter(|_| is_whole);
    survey.finish(end)
}

impl Survey<'_> {
    #[inline]
    fn is_far_enough(&self, left: f32) -> bool {
        let narrow = self.open[0].as_ref();
        let is_growing = narrow.is_some_and(|it| self.can_grow(it, left));
        narrow.is_some_and(|it| it.gaps.len() >= MOST_GAPS)
            || self.start - left > HORIZON && !is_growing
    }

    fn can_grow(&self, stretch: &Stretch, left: f32) -> bool {
        let room = 2.0 * waiting_distance(self.gauge.radius) + 0.25;
        stretch.left[1] - left < if stretch.gaps[0].is_narrow { room } else { NEXT_WIDE_GAP }
    }

    #[inline]
    fn enter_cell(&mut self, cell: IVec2, leg: Leg, is_passable: bool) {
        let last = self.at.map(|(last, ..)| last);
        if last != Some(cell) {
            let step = last.map(|last| Step::towards(cell - last)).filter(|_| is_passable);
            self.leave_cell(step);
            self.at = is_passable.then_some((cell, step.map(Step::reversed), leg));
        }
    }

    #[inline]
    fn leave_cell(&mut self, to: Option<Step>) {
        let Some((cell, from, leg)) = self.at.take() else { return };
        if let Some(gap) = self.gauge.gap_in(cell, [from, to]) {
            let is_behind = from.is_none() && (gap.centre - leg.from).dot(gap.way) < 0.0;
            if !is_behind || self.is_confined || !gap.is_narrow {
                self.add(gap, leg.left_at(gap.centre), from.is_none());
            }
        }
    }

    fn add(&mut self, gap: Gap, left: f32, is_underfoot: bool) {
        let kind = usize::from(!gap.is_narrow);
        match self.open[kind].take() {
            Some(mut stretch) if self.can_grow(&stretch, left) => {
                if stretch.gaps.len() < MOST_GAPS {
                    stretch.gaps.push(gap);
                }
                stretch.left[1] = left.min(stretch.left[1]);
                self.open[kind] = Some(stretch);
            }
            old => {
                self.found.extend(old);
                let has_entry = match gap.is_narrow {
                    true => !self.is_confined || self.start - left > NEXT_WIDE_GAP,
                    false => {
                        !is_underfoot
                            && self.last_narrow - left > 2.0 * waiting_distance(self.gauge.radius)
                    }
                };
                let gaps = vec![gap];
                self.open[kind] =
                    Some(Stretch { gaps, left: [left; 2], has_entry, is_dead_end: false });
            }
        }
        self.last_narrow = if gap.is_narrow { left } else { self.last_narrow };
    }

    /// `end` is the last cell of the path, if the survey has come to it.
    fn finish(mut self, end: Option<IVec2>) -> Vec<Stretch> {
        self.leave_cell(None);
        if let (Some(end), Some(last)) = (end, &mut self.open[0]) {
            last.is_dead_end = last.has_entry && is_closet(self.gauge, end, last);
        }
        self.found.extend(self.open.into_iter().flatten());
        // One who is in a passage already matters only to those who wait at its far end.
        self.found.retain(|it| it.has_entry || it.gaps[0].is_narrow && it.gaps.len() < MOST_GAPS);
        // A wide gap can lie over a narrow one. With two claims in one queue, an agent would wait for itself.
        let narrow = self.found.iter().map(|it| it.gaps[0]).filter(|it| it.is_narrow);
        let mouths = Vec::from_iter(narrow.map(|it| it.place()));
        self.found.retain(|it| it.gaps[0].is_narrow || !mouths.contains(&it.gaps[0].place()));
        self.found
    }
}

/// Whether there is hardly any ground at the end of a path, but for the passage that led there.
fn is_closet(gauge: Gauge, end: IVec2, stretch: &Stretch) -> bool {
    if stretch.left[1] > CLOSET as f32 || stretch.gaps.iter().any(|gap| gap.is_link) {
        return false;
    }
    let is_in_passage = |cell| stretch.gaps.iter().any(|gap| gap.each_cell().any(|it| it == cell));
    let (mut cells, mut done) = (vec![end], 0);
    while let Some(&cell) = cells.get(done).filter(|_| cells.len() <= CLOSET) {
        for side in !gauge.cell(cell).walls() & gauge.view.topology.sides() {
            let next = cell + side.offset();
            if !cells.contains(&next) && !is_in_passage(next) {
                cells.push(next);
            }
        }
        done += 1;
    }
    cells.len() <= CLOSET
}
