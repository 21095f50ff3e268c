//! The grid as one kind of agent sees it. Searches and derived data read nothing else.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2, ivec2};

use super::tiles::Tiles;
use super::{
    Area, Bits, Cells, Change, Cost, Ground, Hop, Hops, Journal, Link, Mover, PLAIN, Rate, Reach,
    Regions, TileId, Topology, cost_of,
};
use crate::Work;

#[derive(Clone, Debug)]
pub(crate) struct View {
    /// Searches and routes hold a clone of this, which keeps the view from being dropped.
    pub mover: Arc<Mover>,
    pub topology: Topology,
    pub cells: Cells,
    /// The cells that are open or breakable.
    pub passable: Bits,
    pub hops: Hops,
    pub journal: Journal,
    pub regions: Regions,
    /// How many passable cells have each rate.
    census: BTreeMap<Rate, u32>,
    breakables: u32,
    /// The first cell that has not been filled in. Once all are, it is past the last row.
    unfilled: IVec2,
}

impl View {
    pub(super) fn open(size: IVec2, topology: Topology) -> Self {
        Self {
            cells: Cells::open(size),
            passable: Bits::full(size),
            census: BTreeMap::from([(PLAIN, size.element_product() as u32)]),
            unfilled: ivec2(0, size.y),
            ..Self::unfilled(Mover::default(), size, topology)
        }
    }

    /// A view that cannot be read until [`fill`](Self::fill) is done.
    pub(super) fn unfilled(mover: Mover, size: IVec2, topology: Topology) -> Self {
        Self {
            mover: Arc::new(mover),
            topology,
            cells: Cells::unfilled(size),
            passable: Bits::clear(size),
            hops: Hops::default(),
            journal: Journal::new(),
            regions: Regions::new(size),
            census: BTreeMap::new(),
            breakables: 0,
            unfilled: IVec2::ZERO,
        }
    }

    /// Returns whether the view is now whole.
    pub(super) fn fill(&mut self, tiles: &Tiles, work: &mut Work) -> bool {
        let size = self.cells.size();
        while self.unfilled.y < size.y && !work.is_spent() {
            let (cell, ground) = (self.unfilled, self.hardest_under(self.unfilled, tiles));
            self.cells.fill(cell, ground);
            self.count_in(cell, ground);
            self.unfilled =
                if cell.x + 1 < size.x { cell + IVec2::X } else { ivec2(0, cell.y + 1) };
            work.charge_crumbs(3 + self.mover.width.pow(2) as u32);
        }
        self.unfilled.y == size.y
    }

    /// Takes up a change to some tiles.
    pub(super) fn refresh(&mut self, tiles: &Tiles, changed: Area) {
        for cell in self.mover.cells_over(changed).within(tiles.bounds).tiles() {
            if (cell.y, cell.x) < (self.unfilled.y, self.unfilled.x) {
                self.set(cell, self.hardest_under(cell, tiles));
            }
        }
    }

    pub(super) fn add_link(&mut self, key: u64, link: &Link) {
        if !self.mover.profile.uses_links_of(link.kind) {
            return;
        }
        for hop in link.hops(key) {
            self.hops.insert(hop, self.cells.size());
            self.note_usable(hop);
        }
    }

    pub(super) fn remove_link(&mut self, key: u64, link: &Link) {
        for hop in link.hops(key) {
            self.hops.remove(hop);
            self.regions.doubt();
            self.journal.record(hop.from.tile(), Change::Closed);
        }
    }

    pub(super) fn upkeep(&mut self, work: &mut Work) {
        self.regions.upkeep(&self.cells, &self.passable, &self.hops, work);
    }

    #[inline]
    pub fn cheapest(&self) -> Rate {
        self.census.first_key_value().map_or(PLAIN, |(&rate, _)| rate)
    }

    pub fn dearest(&self) -> Rate {
        self.census.last_key_value().map_or(PLAIN, |(&rate, _)| rate)
    }

    /// The cost of every passable cell, if they all cost the same.
    #[inline]
    pub fn uniform_cost(&self) -> Option<f64> {
        (self.census.len() <= 1).then(|| cost_of(self.cheapest()))
    }

    /// Whether steps between open cells are the only moves.
    #[inline]
    pub fn has_only_steps(&self) -> bool {
        self.breakables == 0 && self.hops.is_empty()
    }

    /// The least that walking across this gap could cost.
    #[inline]
    pub fn least_cost(&self, gap: IVec2) -> Cost {
        self.topology.distance(self.cheapest()).across(gap)
    }

    /// Whether a hop costs less than any walk between its ends could.
    pub fn is_shortcut(&self, hop: Hop) -> bool {
        hop.cost < self.least_cost(hop.to.tile() - hop.from.tile())
    }

    /// The cheapest hop between two cells, if both are open.
    pub fn usable_hop(&self, from: TileId, to: TileId) -> Option<Hop> {
        self.hops.between(from, to).filter(|hop| hop.is_usable(&self.cells))
    }

    #[inline]
    pub fn is_open(&self, cell: IVec2) -> bool {
        self.cells.get(cell).is_open()
    }

    pub fn reach(&self, from: IVec2, to: IVec2) -> Reach {
        match () {
            () if !self.passable.get(from) || !self.passable.get(to) => Reach::No,
            () if from == to => Reach::Yes,
            () => self.regions.reach(from, to),
        }
    }

    /// The cell for a point of tile space. Where a wide agent does not fit, it is the nearest open
    /// one that still stands on the point's tile, if there is any.
    #[inline]
    pub fn cell_for(&self, point: Vec2) -> IVec2 {
        let in_view = point - self.mover.shift();
        let cell = self.topology.tile_at(in_view);
        if self.mover.width == 1 || self.is_open(cell) {
            return cell;
        }
        let over = self.mover.cells_over(Area::of(self.topology.tile_at(point))).tiles();
        let distance = |cell| self.topology.centre(cell).distance_squared(in_view).to_bits();
        over.filter(|&cell| self.is_open(cell)).min_by_key(|&cell| distance(cell)).unwrap_or(cell)
    }

    /// The centre of a cell, in tile space.
    #[inline]
    pub fn centre(&self, cell: IVec2) -> Vec2 {
        self.topology.centre(cell) + self.mover.shift()
    }

    #[inline]
    fn hardest_under(&self, cell: IVec2, tiles: &Tiles) -> Ground {
        let ground = |tile| tiles.top(tile, &self.mover.profile).0;
        match self.mover.width {
            1 => ground(cell),
            _ => self.mover.square(cell).tiles().map(ground).fold(Ground(0), Ground::max),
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
        self.cells.set(cell, new);
        self.count_out(old);
        self.count_in(cell, new);
        let has_closed = !new.is_open() && old.is_open() || !new.is_passable() && old.is_passable();
        let change = match () {
            () if has_closed => Change::Closed,
            () if new < old => Change::Cheaper,
            () => Change::Dearer,
        };
        self.journal.record(cell, change);
        if old.is_open() != new.is_open() && self.hops.is_end(cell) {
            self.note_link_end(TileId::new(cell));
        }
    }

    fn note_link_end(&mut self, end: TileId) {
        if !self.is_open(end.tile()) {
            return self.regions.doubt();
        }
        let arriving = self.hops.entries_to(end).filter_map(|from| self.hops.between(from, end));
        for hop in self.hops.leaving(end).chain(arriving).collect::<Vec<_>>() {
            self.note_usable(hop);
        }
    }

    fn note_usable(&mut self, hop: Hop) {
        if hop.is_usable(&self.cells) {
            self.regions.add_bridge(hop);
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

impl Hop {
    pub fn is_usable(self, cells: &Cells) -> bool {
        cells.at(self.from).is_open() && cells.at(self.to).is_open()
    }
}
