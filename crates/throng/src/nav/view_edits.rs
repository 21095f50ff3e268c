//! Bringing a view into step with the tiles: all of them at first, and then each edit.

use glam::{IVec2, ivec2};

use super::hops::Hop;
use super::view::View;
use crate::geometry::{Area, TileId};
use crate::map::{Change, Ground, Link, Tiles};
use crate::work::Work;

impl View {
    /// Returns whether the view is now whole.
    pub(super) fn fill(&mut self, tiles: &Tiles, work: &mut Work) -> bool {
        let size = self.graph.cells.size();
        self.graph.cells.grow(work);
        self.graph.wall_bits.grow(work);
        while self.graph.unfilled.y < 2 * size.y && !work.is_spent() {
            let cell = self.graph.unfilled;
            if cell.y < size.y {
                let ground = tiles.hardest_under(cell, &self.graph.class);
                self.graph.cells.fill(cell, ground);
                self.graph.count_in(cell, ground);
                work.charge_eighths(self.graph.class.width.pow(2) as u32);
            } else {
                self.graph.mark(cell - ivec2(0, size.y));
            }
            self.graph.unfilled =
                if cell.x + 1 < size.x { cell + IVec2::X } else { ivec2(0, cell.y + 1) };
            work.charge_eighths(3);
        }
        self.graph.unfilled.y == 2 * size.y
    }

    /// Takes up a change to some tiles.
    pub(super) fn refresh(&mut self, tiles: &Tiles, changed: Area) {
        for cell in self.graph.class.cells_over(changed).within(tiles.bounds).tiles() {
            if (cell.y, cell.x) < (self.graph.unfilled.y, self.graph.unfilled.x) {
                self.set(cell, tiles.hardest_under(cell, &self.graph.class));
            }
        }
    }

    pub(super) fn add_link(&mut self, key: u64, link: &Link) {
        if !self.graph.class.profile.uses_links_of(link.kind) {
            return;
        }
        for hop in link.hops(key) {
            self.graph.hops.insert(hop, self.graph.cells.size());
            self.mark_ends(hop);
            self.note_usable(hop);
        }
    }

    pub(super) fn remove_link(&mut self, key: u64, link: &Link) {
        for hop in link.hops(key) {
            self.graph.hops.remove(hop);
            self.mark_ends(hop);
            self.tables.note_loss();
            self.graph.regions.invalidate();
            self.graph.edit_log.record(hop.from.tile(), Change::Closed);
        }
    }

    fn set(&mut self, cell: IVec2, new: Ground) {
        let old = self.graph.cells.get(cell).ground();
        if old == new {
            return;
        }
        match (old.is_passable(), new.is_passable()) {
            (false, true) => self.graph.regions.before_opening(&self.graph.passable, cell),
            (true, false) => self.graph.regions.before_closing(&self.graph.passable, cell),
            _ => {}
        }
        let cheapest = self.cheapest();
        self.graph.cells.set(cell, new);
        self.graph.count_out(old);
        self.graph.count_in(cell, new);
        let has_closed = !new.is_open() && old.is_open() || !new.is_passable() && old.is_passable();
        let change = match () {
            () if has_closed => Change::Closed,
            () if self.cheapest() < cheapest => Change::Shortcut,
            () if new < old => Change::Cheaper,
            () => Change::Dearer,
        };
        Area::of(cell)
            .grown(1, 1)
            .within(Area::of_size(self.graph.cells.size()))
            .tiles()
            .for_each(|cell| self.graph.mark(cell));
        self.graph.edit_log.record(cell, change);
        self.tables.portals.iter_mut().for_each(|it| it.note_edit(Area::of(cell)));
        // A wall that goes up on dear ground can cost less than the ground did.
        match new < old || new.is_passable() && new.rate() < old.rate() {
            true => self.tables.note_gain(&self.graph, cell),
            false => self.tables.note_loss(),
        }
        if old.is_open() != new.is_open() && self.graph.hops.is_end(cell) {
            self.note_link_end(TileId::new(cell));
        }
    }

    fn mark_ends(&mut self, hop: Hop) {
        for end in [hop.from.tile(), hop.to.tile()] {
            self.graph.mark(end);
            self.tables.portals.iter_mut().for_each(|it| it.note_edit(Area::of(end)));
            self.graph.edit_log.record(end, Change::Marked);
        }
    }

    fn note_link_end(&mut self, end: TileId) {
        if !self.is_open(end.tile()) {
            return self.graph.regions.invalidate();
        }
        for hop in self.graph.hops.at(end).collect::<Vec<_>>() {
            self.note_usable(hop);
        }
    }

    fn note_usable(&mut self, hop: Hop) {
        if hop.is_usable(&self.graph.cells) {
            self.graph.regions.add_bridge(hop);
            self.tables.note_gain(&self.graph, hop.from.tile());
            let change = if self.is_shortcut(hop) { Change::Shortcut } else { Change::Cheaper };
            self.graph.edit_log.record(hop.from.tile(), change);
        }
    }
}
