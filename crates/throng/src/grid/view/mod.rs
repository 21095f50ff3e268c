//! The grid as one kind of agent sees it. Searches and derived data read nothing else.

mod edit;
mod upkeep;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2, ivec2};

use super::tables::{Allowance, Tables};
use super::{
    Area, Bits, Cells, Cost, Hop, Hops, Journal, Lanes, Mover, PLAIN, Rate, Reachability, Regions,
    TileId, Topology, cost_of,
};

#[derive(Clone, Debug)]
pub(crate) struct View {
    /// Searches and routes hold a clone of this, which keeps the view from being dropped.
    pub mover: Arc<Mover>,
    pub topology: Topology,
    pub cells: Cells,
    /// The cells that are open or breakable.
    pub passable: Bits,
    pub lanes: Lanes,
    /// The passable cells that are breakable, at a link, or beside another rate or a breakable one.
    rough: Bits,
    rough_count: u32,
    pub hops: Hops,
    pub journal: Journal,
    pub regions: Regions,
    pub tables: Tables,
    pub(in crate::grid) allowance: Allowance,
    /// How many times upkeep has been run.
    pub(in crate::grid) turns: u64,
    /// How many passable cells have each rate.
    census: BTreeMap<Rate, u32>,
    breakables: u32,
    /// The next cell to be filled in. Rows past the last stand for a second pass, which marks them.
    unfilled: IVec2,
}

impl View {
    pub(in crate::grid) fn open(size: IVec2, topology: Topology) -> Self {
        let mut view = Self {
            cells: Cells::open(size),
            passable: Bits::full(size),
            census: BTreeMap::from([(PLAIN, size.element_product() as u32)]),
            lanes: Lanes::open(size),
            unfilled: ivec2(0, 2 * size.y),
            ..Self::unfilled(Mover::default(), size, topology)
        };
        // Among hexes, even the edge of the map has corners.
        let rows = (0..size.x).flat_map(|x| [ivec2(x, 0), ivec2(x, size.y - 1)]);
        let columns = (0..size.y).flat_map(|y| [ivec2(0, y), ivec2(size.x - 1, y)]);
        rows.chain(columns).filter(|_| topology.is_hex()).for_each(|cell| view.mark(cell));
        view
    }

    /// A view that cannot be read until [`fill`](Self::fill) is done.
    pub(in crate::grid) fn unfilled(mover: Mover, size: IVec2, topology: Topology) -> Self {
        Self {
            mover: Arc::new(mover.on(topology)),
            topology,
            cells: Cells::unfilled(size),
            passable: Bits::clear(size),
            lanes: Lanes::unmarked(size),
            rough: Bits::clear(size),
            rough_count: 0,
            tables: Tables::default(),
            allowance: Allowance::default(),
            turns: 0,
            hops: Hops::default(),
            journal: Journal::new(),
            regions: Regions::new(size, topology),
            census: BTreeMap::new(),
            breakables: 0,
            unfilled: IVec2::ZERO,
        }
    }

    #[inline]
    pub fn is_rough(&self, cell: IVec2) -> bool {
        self.rough_count > 0 && self.rough.get(cell)
    }

    /// Whether over a tenth of the map is rough.
    #[inline]
    pub fn is_patchy(&self) -> bool {
        10 * self.rough_count > self.cells.size().element_product() as u32
    }

    /// Some of the rates that most cells have, with their counts, the commonest first.
    pub(in crate::grid) fn commonest_rates(&self) -> [(Rate, u32); 3] {
        let mut commonest = [(PLAIN, 0); 3];
        // A map of very many rates has none worth knowing.
        for (&rate, &count) in self.census.iter().take(1024) {
            if count > commonest[2].1 {
                commonest[2] = (rate, count);
                commonest.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            }
        }
        commonest
    }

    #[inline]
    pub fn cheapest(&self) -> Rate {
        self.census.first_key_value().map_or(PLAIN, |(&rate, _)| rate)
    }

    fn dearest(&self) -> Rate {
        self.census.last_key_value().map_or(PLAIN, |(&rate, _)| rate)
    }

    /// The most that a step commonly raises F. A rare dear tile should not coarsen the open list's
    /// buckets for all the rest.
    pub fn longest_usual_step(&self) -> Cost {
        let dearest = self.dearest().min(8 * self.cheapest());
        self.topology.step_costs(dearest + self.cheapest())[1]
    }

    /// The cost of every passable cell, if they all cost the same.
    #[inline]
    pub fn uniform_cost(&self) -> Option<f64> {
        (self.census.len() <= 1).then(|| cost_of(self.cheapest()))
    }

    #[inline]
    pub fn has_breakables(&self) -> bool {
        self.breakables > 0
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

    pub fn reach(&self, from: IVec2, to: IVec2) -> Reachability {
        match () {
            () if !self.passable.get(from) || !self.passable.get(to) => Reachability::No,
            () if from == to => Reachability::Yes,
            () => self.regions.reach(from, to),
        }
    }

    /// The cell for a point of tile space. Where a wide agent does not fit, it is the nearest open
    /// one that still stands on the point's tile, if there is any.
    #[inline]
    pub fn cell_for(&self, point: Vec2) -> IVec2 {
        self.cell_over(point, |cell| self.is_open(cell)).unwrap_or_else(|own| own)
    }

    /// The nearest cell that stands on a point's tile and passes a test, or else the point's own.
    #[inline]
    pub(in crate::grid) fn cell_over(
        &self,
        point: Vec2,
        is_wanted: impl Fn(IVec2) -> bool,
    ) -> Result<IVec2, IVec2> {
        let in_view = point - self.mover.shift();
        let cell = self.topology.tile_at(in_view);
        if self.mover.width == 1 || is_wanted(cell) {
            return Ok(cell);
        }
        let under = Area::of(self.topology.tile_at(point));
        let over =
            self.mover.cells_over(under).tiles().filter(|&it| self.mover.stands_on(it, under));
        let distance = |cell| self.topology.centre(cell).distance_squared(in_view).to_bits();
        over.filter(|&cell| is_wanted(cell)).min_by_key(|&cell| distance(cell)).ok_or(cell)
    }

    /// The centre of a cell, in tile space.
    #[inline]
    pub fn centre(&self, cell: IVec2) -> Vec2 {
        self.topology.centre(cell) + self.mover.shift()
    }
}
