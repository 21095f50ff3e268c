//! Whether closing some cells would part others, found without closing them.

use std::collections::VecDeque;

use glam::{IVec2, ivec2};

use super::regions::Reachability;
use super::view::View;
use crate::collections::{Bits, runs_through};
use crate::geometry::{Area, TileId};

impl View {
    pub(super) fn would_cut(
        &self,
        built: Area,
        mut points: Vec<IVec2>,
        mut goals: Vec<IVec2>,
    ) -> bool {
        let closed = self.class.cells_over(built).within(self.cells.bounds());
        let is_closed = |&cell: &IVec2| self.class.stands_on(cell, built);
        goals.retain(|goal| self.passable.get(*goal) && !is_closed(goal));
        let is_lost = |&point: &IVec2| {
            is_closed(&point)
                || goals.iter().all(|&goal| self.reach(point, goal) == Reachability::No)
        };
        if points.iter().any(is_lost) {
            return true;
        }
        if closed.is_empty() || !self.may_part(closed) {
            points.retain(|&point| {
                goals.iter().all(|&goal| self.reach(point, goal) != Reachability::Yes)
            });
        }
        !points.is_empty() && !self.all_lead_to(goals, closed.tiles().filter(is_closed), points)
    }

    /// False if whatever enters the area could as well go round its edge.
    fn may_part(&self, closed: Area) -> bool {
        let Area { min, max } = closed.grown(1, 1);
        let ring = (min.x..max.x)
            .map(|x| ivec2(x, min.y))
            .chain((min.y..max.y).map(|y| ivec2(max.x, y)))
            .chain((min.x + 1..=max.x).rev().map(|x| ivec2(x, max.y)))
            .chain((min.y + 1..=max.y).rev().map(|y| ivec2(min.x, y)));
        let is_passable = ring.map(|cell| self.passable.get(cell));
        let pairs = is_passable.clone().zip(is_passable.cycle().skip(1));
        let arcs = pairs.filter(|&(this, next)| this && !next).count();
        // Among hexes, a wide agent still fits in the corners of the area.
        arcs > 1
            || self.has_sides()
            || self.topology.is_hex() && self.class.width > 1
            || !self.hops.is_empty() && closed.tiles().any(|cell| self.hops.is_end(cell))
    }

    /// Floods backwards from the goals, a word of a row at a time, until it has met every point.
    fn all_lead_to(
        &self,
        goals: Vec<IVec2>,
        closed: impl Iterator<Item = IVec2>,
        mut points: Vec<IVec2>,
    ) -> bool {
        // Marking the closed cells as reached keeps the flood out of them.
        let mut reached = Bits::clear(self.cells.window());
        closed.for_each(|cell| reached.set(cell, true));
        if self.has_sides() {
            self.flood_among_sides(goals, &mut reached);
            return points.into_iter().all(|point| reached.get(point));
        }
        let seed = |cell: IVec2| (ivec2(cell.x & !63, cell.y), 1 << (cell.x & 63));
        let mut seeds = VecDeque::from_iter(goals.into_iter().map(seed));
        while let Some((first, bits)) = seeds.pop_front() {
            let Some(word) = reached.word_mut(first) else { continue };
            let runs = runs_through(self.passable.word(first) & !*word, bits);
            *word |= runs;
            while points.pop_if(|point| reached.get(*point)).is_some() {}
            if points.is_empty() {
                return true;
            }
            let slant = if self.topology.is_hex() { runs } else { 0 };
            let beside = [
                (0, 1, runs | slant >> 1),
                (0, -1, runs | slant << 1),
                (64, 0, runs >> 63),
                (-64, 0, runs << 63),
                (64, -1, slant >> 63),
                (-64, 1, slant << 63),
            ];
            for (x, y, bits) in beside {
                let next = first + ivec2(x, y);
                if bits != 0 && bits & self.passable.word(next) & !reached.word(next) != 0 {
                    seeds.push_back((next, bits));
                }
            }
            let mut ends = runs & self.hops.ends_in_word(first);
            while ends != 0 {
                seeds.extend(
                    self.links_to(first + ivec2(ends.trailing_zeros() as i32, 0)).map(seed),
                );
                ends &= ends - 1;
            }
        }
        false
    }

    /// The same flood a cell at a time, since a closed side can part any run.
    fn flood_among_sides(&self, mut seeds: Vec<IVec2>, reached: &mut Bits) {
        while let Some(cell) = seeds.pop() {
            if self.passable.get(cell) && !reached.get(cell) {
                reached.set(cell, true);
                let ways_in = self.topology.sides() & !self.cells.sides_at(cell).barred_inwards();
                seeds.extend(ways_in.map(|step| cell + step.offset()).chain(self.links_to(cell)));
            }
        }
    }

    fn links_to(&self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        let to = TileId::new(cell);
        let entries =
            self.hops.entries_to(to).filter(move |&from| self.usable_hop(from, to).is_some());
        entries.map(TileId::tile)
    }
}
