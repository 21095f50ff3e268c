//! Bringing a view into step with the tiles: all of them at first, and then each edit.

use glam::{IVec2, ivec2};

use super::View;
use crate::grid::tiles::Tiles;
use crate::grid::{Area, Change, Ground, Hop, Link, Step, Steps, TileId, hex};
use crate::work::Work;

impl View {
    /// Returns whether the view is now whole.
    pub(in crate::grid) fn fill(&mut self, tiles: &Tiles, work: &mut Work) -> bool {
        let size = self.cells.size();
        self.cells.grow(work);
        self.lanes.grow(work);
        while self.unfilled.y < 2 * size.y && !work.is_spent() {
            let cell = self.unfilled;
            if cell.y < size.y {
                let ground = tiles.hardest_under(cell, &self.mover);
                self.cells.fill(cell, ground);
                self.count_in(cell, ground);
                work.charge_crumbs(self.mover.width.pow(2) as u32);
            } else {
                self.mark(cell - ivec2(0, size.y));
            }
            self.unfilled =
                if cell.x + 1 < size.x { cell + IVec2::X } else { ivec2(0, cell.y + 1) };
            work.charge_crumbs(3);
        }
        self.unfilled.y == 2 * size.y
    }

    /// Takes up a change to some tiles.
    pub(in crate::grid) fn refresh(&mut self, tiles: &Tiles, changed: Area) {
        for cell in self.mover.cells_over(changed).within(tiles.bounds).tiles() {
            if (cell.y, cell.x) < (self.unfilled.y, self.unfilled.x) {
                self.set(cell, tiles.hardest_under(cell, &self.mover));
            }
        }
    }

    pub(in crate::grid) fn add_link(&mut self, key: u64, link: &Link) {
        if !self.mover.profile.uses_links_of(link.kind) {
            return;
        }
        for hop in link.hops(key) {
            self.hops.insert(hop, self.cells.size());
            self.mark_ends(hop);
            self.note_usable(hop);
        }
    }

    pub(in crate::grid) fn remove_link(&mut self, key: u64, link: &Link) {
        for hop in link.hops(key) {
            self.hops.remove(hop);
            self.mark_ends(hop);
            self.tables.note_loss();
            self.regions.doubt();
            self.journal.record(hop.from.tile(), Change::Closed);
        }
    }

    fn set(&mut self, cell: IVec2, new: Ground) {
        let old = self.cells.get(cell).ground();
        if old == new {
            return;
        }
        match (old.is_passable(), new.is_passable()) {
            (false, true) => self.regions.before_opening(&self.passable, cell),
            (true, false) => self.regions.before_closing(&self.passable, cell),
            _ => {}
        }
        let cheapest = self.cheapest();
        self.cells.set(cell, new);
        self.count_out(old);
        self.count_in(cell, new);
        let has_closed = !new.is_open() && old.is_open() || !new.is_passable() && old.is_passable();
        let change = match () {
            () if has_closed => Change::Closed,
            () if self.cheapest() < cheapest => Change::Shortcut,
            () if new < old => Change::Cheaper,
            () => Change::Dearer,
        };
        Area::of(cell)
            .grown(1, 1)
            .within(Area::of_size(self.cells.size()))
            .tiles()
            .for_each(|cell| self.mark(cell));
        self.journal.record(cell, change);
        // A wall that goes up on dear ground can cost less than the ground did.
        match new < old || new.is_passable() && new.rate() < old.rate() {
            true => self.note_gain(cell),
            false => self.tables.note_loss(),
        }
        if old.is_open() != new.is_open() && self.hops.is_end(cell) {
            self.note_link_end(TileId::new(cell));
        }
    }

    fn note_gain(&mut self, cell: IVec2) {
        if self.tables.landmarks().is_some() {
            self.with_tables(|tables, view| tables.note_gain(view, cell));
        }
    }

    /// Works out again what a cell is to jumps.
    #[inline]
    pub(super) fn mark(&mut self, at: IVec2) {
        let cell = self.cells.get(at);
        let is_unlike = |step: Step| {
            let there = self.cells.get(at + step.offset()).ground();
            if there.is_open() {
                there.rate() != cell.ground().rate()
            } else {
                there.is_passable() && self.topology.sides().contains(step)
            }
        };
        let is_mixed = self.census.len() > 1 || self.breakables > 0;
        let is_rough = cell.ground().is_breakable()
            || cell.is_open()
                && (self.hops.is_end(at) || is_mixed && Steps::matching(is_unlike) != Steps::NONE);
        if is_rough != self.is_rough(at) {
            self.rough.set(at, is_rough);
            self.rough_count = if is_rough { self.rough_count + 1 } else { self.rough_count - 1 };
        }
        let corners = match self.topology.is_hex() {
            true => hex::outer_corners(cell.walls()).next().map_or(Steps::NONE, |_| Steps::ALL),
            false => cell.outer_corners(),
        };
        self.lanes.mark(at, !cell.is_open(), corners, is_rough);
    }

    fn mark_ends(&mut self, hop: Hop) {
        for end in [hop.from.tile(), hop.to.tile()] {
            self.mark(end);
            self.journal.record(end, Change::Marked);
        }
    }

    fn note_link_end(&mut self, end: TileId) {
        if !self.is_open(end.tile()) {
            return self.regions.doubt();
        }
        for hop in self.hops.at(end).collect::<Vec<_>>() {
            self.note_usable(hop);
        }
    }

    fn note_usable(&mut self, hop: Hop) {
        if hop.is_usable(&self.cells) {
            self.regions.add_bridge(hop);
            self.note_gain(hop.from.tile());
            let change = if self.is_shortcut(hop) { Change::Shortcut } else { Change::Cheaper };
            self.journal.record(hop.from.tile(), change);
        }
    }

    fn count_in(&mut self, cell: IVec2, ground: Ground) {
        self.passable.set(cell, ground.is_passable());
        self.breakables += u32::from(ground.is_breakable());
        if ground.is_passable() {
            *self.census.entry(ground.rate()).or_default() += 1;
        }
    }

    fn count_out(&mut self, ground: Ground) {
        self.breakables -= u32::from(ground.is_breakable());
        if let Some(count) = self.census.get_mut(&ground.rate()).filter(|_| ground.is_passable()) {
            *count -= 1;
            if *count == 0 {
                self.census.remove(&ground.rate());
            }
        }
    }
}
