//! Bringing a view into step with the tiles: all of them at first, and then each edit.

use glam::IVec2;

use super::cell_graph::Filling;
use super::hops::Hop;
use super::view::View;
use crate::collections::Window;
use crate::geometry::{Area, Rate, Step, TileId};
use crate::map::{Change, Ground, Link, Tiles};
use crate::work::Work;

/// The most cells that are filled in one step.
const FILLED_AT_ONCE: i32 = 16;

impl View {
    /// Returns whether the view is now whole.
    pub(super) fn fill(&mut self, tiles: &Tiles, work: &mut Work) -> bool {
        let graph = &mut self.graph;
        graph.loaded = tiles.count;
        while !work.is_spent() {
            graph.filling = match graph.filling {
                Filling::Growing if graph.cells.grow(work) && graph.wall_bits.grow(work) => {
                    Filling::Reading(graph.cells.bounds(), 0)
                }
                Filling::Reading(area, done) => match next_run(area, done) {
                    Some(run) => {
                        for cell in run.within(graph.cells.bounds()).tiles() {
                            graph.replace(cell, tiles.hardest_under(cell, &graph.class));
                            graph.read_sides(cell, tiles);
                            let reads = if tiles.sides.is_empty() { 1 } else { 4 };
                            work.charge_eighths(3 + reads * graph.class.width.pow(2) as u32);
                        }
                        Filling::Reading(area, done + run.size().x)
                    }
                    None => Filling::Settling(graph.cells.bounds(), 0),
                },
                Filling::Settling(area, done) => match next_run(area, done) {
                    Some(run) => {
                        graph.settle(run);
                        work.charge_eighths(3 * run.size().x as u32);
                        Filling::Settling(area, done + run.size().x)
                    }
                    None => Filling::Done,
                },
                Filling::Growing | Filling::Done => break,
            };
        }
        graph.filling == Filling::Done
    }

    /// Takes up a change to some tiles.
    pub(super) fn refresh(&mut self, tiles: &Tiles, changed: Area) {
        for cell in self.cells_to_edit(changed).tiles() {
            self.set(cell, tiles.hardest_under(cell, &self.graph.class));
        }
    }

    /// Takes up a change to the side between two cells.
    pub(super) fn refresh_side(&mut self, tiles: &Tiles, [a, b]: [IVec2; 2]) {
        let both = Area::of(a).joined(Area::of(b));
        if self.class.width > 1 {
            return self.refresh(tiles, both);
        }
        let ways = |view: &Self| {
            [[a, b], [b, a]].map(|[from, to]| {
                let step = Step::towards(to - from);
                let is_barred = view.cells.sides_at(from).barred().contains(step);
                view.cells.gate(from, step).or(is_barred.then_some(Ground::SOLID))
            })
        };
        let old = ways(self);
        both.grown(1, 1).tiles().for_each(|cell| self.graph.read_sides(cell, tiles));
        let (new, cells) = (ways(self), self.cells_to_edit(both));
        self.graph.settle(self.cells_to_edit(both.grown(1, 1)));
        if old == new || cells.is_empty() {
            return;
        }
        let graph = &mut self.graph;
        graph.regions.after_side_edit(&graph.cells, &graph.passable, [a, b]);
        self.tables.portals.iter_mut().for_each(|it| it.note_edit(cells));
        let mut changes = Vec::from_iter(old.into_iter().zip(new).filter(|(old, new)| old != new));
        changes.dedup();
        for (old, new) in changes {
            // No side at all is the easiest, since even an open one stops diagonal steps.
            let change = match old.zip(new) {
                _ if new < old => Change::Cheaper,
                Some((old, new)) if !has_closed(old, new) => Change::Dearer,
                _ => Change::Closed,
            };
            let swing = old.zip(new).and_then(|(old, new)| swing(old, new));
            self.graph.edit_log.record_swing(cells, change, swing);
            match new < old {
                true => cells.tiles().for_each(|cell| self.tables.note_gain(&self.graph, cell)),
                false => self.tables.note_loss(),
            }
        }
    }

    /// The same for tiles that have been loaded or unloaded. However many there are, it makes at
    /// most one entry in the log for each kind of change. `gone` has no ground in or beside it.
    pub(super) fn reload(&mut self, tiles: &Tiles, changed: Area, gone: Area) {
        let (cells, cheapest) = (self.cells_to_edit(changed), self.cheapest());
        let [mut closed, mut dearer, mut gained] = [Area::EMPTY; 3];
        let gone = gone.within(cells);
        if !gone.is_empty() {
            self.graph.clear(gone);
            closed = gone;
        }
        for cell in cells.without(gone).into_iter().flat_map(Area::tiles) {
            self.graph.read_sides(cell, tiles);
            let (old, new) =
                (self.cells.get(cell).ground(), tiles.hardest_under(cell, &self.class));
            if old == new {
                continue;
            }
            self.tell_regions(cell, old, new);
            self.graph.replace(cell, new);
            if !old.is_passable() {
                self.tables.forget(&self.graph, cell);
            }
            let (at, is_gain) = (Area::of(cell), is_gain(old, new));
            if has_closed(old, new) {
                closed = closed.joined(at);
            } else if new > old {
                dearer = dearer.joined(at);
            }
            if is_gain {
                gained = gained.joined(at);
            } else if self.class.tiles_under(cell).all(|tile| tiles.is_loaded(tile)) {
                self.tables.note_loss();
            }
        }
        self.graph.loaded = tiles.count;
        cells.grown(1, 1).without(gone).into_iter().for_each(|it| self.graph.settle(it));
        self.tables.note_reload(gained);
        let gain = self.gain_since(cheapest);
        for (cells, change) in [(closed, Change::Closed), (dearer, Change::Dearer), (gained, gain)]
        {
            if !cells.is_empty() {
                self.note_edit(cells, change);
            }
        }
        // Among wide agents' cells, a link can open or close with no change to its own tiles.
        if !self.hops.is_empty() {
            for cell in cells.tiles() {
                if self.hops.is_end(cell) {
                    self.note_link_end(TileId::new(cell));
                }
            }
        }
    }

    /// Takes up a window that has all the tiles that are loaded.
    pub(super) fn follow(&mut self, window: Window) {
        self.tables.follow(self.graph.cells.window(), window);
        self.graph.follow(window);
    }

    pub(super) fn add_link(&mut self, key: u64, link: &Link) {
        if !self.graph.class.profile.uses_links_of(link.kind) {
            return;
        }
        for hop in link.hops(key, self.origin()) {
            self.graph.hops.insert(hop, self.graph.cells.window());
            self.mark_ends(hop);
            self.note_usable(hop);
        }
    }

    pub(super) fn remove_link(&mut self, key: u64, link: &Link) {
        for hop in link.hops(key, self.origin()) {
            self.graph.hops.remove(hop);
            self.mark_ends(hop);
            self.tables.note_loss();
            self.graph.regions.invalidate();
            self.graph.edit_log.record(Area::of(hop.from.tile()), Change::Closed);
        }
    }

    fn note_edit(&mut self, cells: Area, change: Change) {
        self.graph.edit_log.record(cells, change);
        self.tables.portals.iter_mut().for_each(|it| it.note_edit(cells));
    }

    fn cells_to_edit(&self, changed: Area) -> Area {
        match self.filling {
            Filling::Growing => Area::EMPTY,
            _ => self.class.cells_over(changed).within(self.cells.bounds()),
        }
    }

    #[inline]
    fn tell_regions(&mut self, cell: IVec2, old: Ground, new: Ground) {
        let graph = &mut self.graph;
        match (old.is_passable(), new.is_passable()) {
            (false, true) => graph.regions.before_opening(&graph.cells, &graph.passable, cell),
            (true, false) => graph.regions.before_closing(&graph.cells, &graph.passable, cell),
            _ => {}
        }
    }

    /// What a gain comes to, given the rate of the cheapest ground before it.
    fn gain_since(&self, cheapest: Rate) -> Change {
        if self.cheapest() < cheapest { Change::Shortcut } else { Change::Cheaper }
    }

    fn set(&mut self, cell: IVec2, new: Ground) {
        let old = self.graph.cells.get(cell).ground();
        if old == new {
            return;
        }
        self.tell_regions(cell, old, new);
        let cheapest = self.cheapest();
        self.graph.cells.set(cell, new);
        self.graph.count_out(old);
        self.graph.count_in(cell, new);
        let change = match () {
            () if has_closed(old, new) => Change::Closed,
            () if self.cheapest() < cheapest => Change::Shortcut,
            () if new < old => Change::Cheaper,
            () => Change::Dearer,
        };
        Area::of(cell)
            .grown(1, 1)
            .within(self.graph.cells.bounds())
            .tiles()
            .for_each(|cell| self.graph.mark(cell));
        self.graph.edit_log.record_swing(Area::of(cell), change, swing(old, new));
        self.tables.portals.iter_mut().for_each(|it| it.note_edit(Area::of(cell)));
        match is_gain(old, new) {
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
            self.note_edit(Area::of(end), Change::Marked);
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
            self.graph.edit_log.record(Area::of(hop.from.tile()), change);
        }
    }
}

fn has_closed(old: Ground, new: Ground) -> bool {
    !new.is_open() && old.is_open() || !new.is_passable() && old.is_passable()
}

fn swing(old: Ground, new: Ground) -> Option<f32> {
    let [open, shut] = [old.min(new), old.max(new)];
    (open.is_open() && shut.is_door()).then(|| (1.0 + shut.toll_in_tiles() - open.cost()) as f32)
}

/// A wall that goes up on dear ground can cost less than the ground did.
fn is_gain(old: Ground, new: Ground) -> bool {
    new < old || new.is_passable() && new.rate() < old.rate()
}

/// Some cells of one row of an area, from so many on.
fn next_run(area: Area, done: i32) -> Option<Area> {
    let min = area.tile(done)?;
    Some(Area { min, max: min.with_x(area.max.x.min(min.x + FILLED_AT_ONCE - 1)) })
}
