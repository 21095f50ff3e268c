//! Frees a way from the portals that it was found by.
//!
//! Overlapping squares are laid along the way, and the distance from its beginning is carried from
//! each into the next. Going back down those distances gives the best way inside the squares, which
//! can pass several tiles from any portal.

use std::task::Poll;

use glam::IVec2;

use super::corridor::Corridor;
use crate::collections::Pages;
use crate::geometry::{Area, Step};
use crate::nav::{Distances, Patch, Square, ZonedView};
use crate::work::Work;

/// How many steps of the way lie in both of two squares.
const OVERLAP: usize = 3;

/// A longer way is refined in parts, to keep its memory under a megabyte.
const MOST_SQUARES: usize = 100;

#[derive(Clone, Debug)]
struct Swept {
    square: Square,
    patch: Patch,
    distances: Distances,
    /// What was taken off the last square's distances to begin these, which keeps them precise.
    base: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Refinement {
    /// The tiles of the way in order, each with whether it follows a link or begins the way.
    way: Pages<(IVec2, bool)>,
    /// How many of those the squares have covered.
    covered: usize,
    /// Since the last link. They are boxed, so that the list never has much to copy as it grows.
    squares: Vec<Box<Swept>>,
    /// Where the walk back has got to, once the squares reach a link or the end.
    back_at: Option<IVec2>,
}

impl Refinement {
    pub fn clear(&mut self) {
        self.way.clear();
        self.squares.clear();
        (self.covered, self.back_at) = (0, None);
    }

    /// Adds a tile and those that some steps lead to from there, backwards if `is_reversed`.
    #[inline]
    pub fn add(&mut self, mut tile: IVec2, steps: impl Iterator<Item = Step>, is_reversed: bool) {
        let first = self.way.len();
        self.way.push((tile, false));
        for step in steps {
            tile += step.offset();
            self.way.push((tile, false));
        }
        let ends = (first..).zip((first..self.way.len()).rev());
        for (a, b) in ends.take_while(|(a, b)| is_reversed && a < b) {
            (self.way[a], self.way[b]) = (self.way[b], self.way[a]);
        }
        self.way[first].1 = first == 0;
    }

    /// Goes on from a tile that no step need lead to.
    pub fn jump_to(&mut self, tile: IVec2) {
        self.way.push((tile, true));
    }

    /// Puts the refined way into a corridor. If an edit has cut the way, it leaves a gap.
    pub fn resume(
        &mut self,
        zoned: ZonedView,
        corridor: &mut Corridor,
        work: &mut Work,
    ) -> Poll<()> {
        while !work.is_spent() {
            match self.back_at {
                Some(tile) => self.back_at = self.walk_back(tile, corridor, work),
                None if self.covered < self.way.len() => self.add_square(zoned, work),
                None => return Poll::Ready(()),
            }
        }
        Poll::Pending
    }

    fn add_square(&mut self, zoned: ZonedView, work: &mut Work) {
        let first = self.covered - if self.squares.is_empty() { 0 } else { OVERLAP + 1 };
        let (mut area, mut end) = (Area::of(self.way[first].0), first + 1);
        let is_joined = |way: &Pages<(IVec2, bool)>, index| index < way.len() && !way[index].1;
        while is_joined(&self.way, end) && Square::can_hold(area.joined(Area::of(self.way[end].0)))
        {
            (area, end) = (area.joined(Area::of(self.way[end].0)), end + 1);
        }
        work.charge_eighths((end - first) as u32);
        let square = Square::round(area);
        let patch = zoned.patch(square, work);
        let (distances, base) = match self.squares.last() {
            None => {
                (Distances::from_nearest(&patch, [square.place_of(self.way[first].0)], work), 0.0)
            }
            Some(last) => {
                let shared = last.square.area().within(square.area()).tiles();
                let base = shared.clone().map(|it| last.at(it)).fold(f32::MAX, f32::min);
                let sources = shared.map(|it| (square.place_of(it), last.at(it) - base));
                (Distances::new(&patch, sources, work), base)
            }
        };
        self.squares.push(Box::new(Swept { square, patch, distances, base }));
        // Only an edit can leave a gap in the way so wide that no square spans it.
        let is_stuck = std::mem::replace(&mut self.covered, end) >= end || end - first <= OVERLAP;
        let is_last = is_stuck || !is_joined(&self.way, end) || self.squares.len() == MOST_SQUARES;
        self.back_at = is_last.then(|| self.way[end - 1].0);
    }

    /// Crosses the last square, and returns where the way enters the one before.
    fn walk_back(
        &mut self,
        mut tile: IVec2,
        corridor: &mut Corridor,
        work: &mut Work,
    ) -> Option<IVec2> {
        let own = self.squares.pop()?;
        let mut steps = own.distances.steps_from(&own.patch, own.square.place_of(tile));
        loop {
            corridor.add(tile);
            work.charge_eighths(2);
            let last = self.squares.last().filter(|last| last.square.area().contains(tile));
            if last.is_some_and(|last| last.at(tile) - own.base <= own.at(tile)) {
                return Some(tile);
            }
            let Some(step) = steps.next() else {
                self.squares.clear();
                return None;
            };
            tile += step.offset();
        }
    }
}

impl Swept {
    #[inline]
    fn at(&self, tile: IVec2) -> f32 {
        self.distances.at(self.square.place_of(tile))
    }
}
