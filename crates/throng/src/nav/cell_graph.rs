//! The cells that one class of agent can stand on, and the moves between them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2, ivec2};

use super::cells::{Cell, Cells};
use super::hops::{Hop, Hops};
use super::regions::{Reachability, Regions};
use super::wall_bits::WallBits;
use crate::collections::{Bits, Window, bits_between};
use crate::geometry::{Area, Cost, PLAIN, Rate, Step, Steps, TileId, Topology, cost_of, hex};
use crate::map::{AgentClass, EditLog, Ground, TileSides, Tiles};
use crate::work::Work;

/// A search that jumps may expand every rough cell, so this many slow it however large the map is.
const MOST_ROUGH: u32 = 1 << 14;

#[derive(Clone, Debug)]
pub(crate) struct CellGraph {
    /// The simulation's searches and routes hold a clone of this, which keeps the view from being dropped.
    pub class: Arc<AgentClass>,
    pub topology: Topology,
    pub cells: Cells,
    /// The cells that are open or breakable.
    pub passable: Bits,
    pub wall_bits: WallBits,
    /// The passable cells that are breakable, at a link or a side, or beside another rate or a breakable one.
    rough: Bits,
    rough_count: u32,
    /// How many tiles are loaded.
    pub loaded: u32,
    pub hops: Hops,
    pub edit_log: EditLog,
    pub regions: Regions,
    /// How many passable cells have each rate.
    rate_counts: BTreeMap<Rate, u32>,
    breakables: u32,
    pub(super) filling: Filling,
}

/// How far a view has got with reading the tiles. It takes edits as usual once it has grown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Filling {
    Growing,
    /// Reading the ground of an area's cells, from this one on.
    Reading(Area, i32),
    /// Telling an area's cells what is round them.
    Settling(Area, i32),
    Done,
}

impl CellGraph {
    /// The default agent's graph of a window that is either empty or full of ordinary ground.
    pub(super) fn open(window: Window, topology: Topology) -> Self {
        let (mut graph, bounds) =
            (Self::unfilled(AgentClass::default(), window, topology), window.bounds);
        graph.wall_bits.grow(&mut Work::unlimited());
        if !bounds.is_empty() {
            graph.cells.open();
            graph.wall_bits.open();
            graph.passable = Bits::full(window);
            graph.rate_counts.insert(PLAIN, graph.loaded);
            bounds.without(bounds.grown(-1, -1)).into_iter().for_each(|edge| graph.settle(edge));
        }
        graph.cells.grow(&mut Work::unlimited());
        Self { filling: Filling::Done, ..graph }
    }

    /// A graph that cannot be read until its view has filled it.
    pub(super) fn unfilled(class: AgentClass, window: Window, topology: Topology) -> Self {
        Self {
            class: Arc::new(class.on(topology)),
            topology,
            cells: Cells::blank(window),
            passable: Bits::clear(window),
            wall_bits: WallBits::blank(window),
            rough: Bits::clear(window),
            rough_count: 0,
            loaded: window.bounds.count() as u32,
            hops: Hops::default(),
            edit_log: EditLog::new(),
            regions: Regions::new(window, topology),
            rate_counts: BTreeMap::new(),
            breakables: 0,
            filling: Filling::Growing,
        }
    }

    /// Takes up a window that has all the cells that are not solid.
    pub(super) fn follow(&mut self, window: Window) {
        let old = self.cells.window();
        self.cells.follow(window);
        self.passable.follow(window);
        self.rough.follow(window);
        self.wall_bits.follow(window);
        self.hops.follow(window);
        match window.capacity == old.capacity {
            true => self.regions.follow(window),
            false => self.regions = Regions::new(window, self.topology),
        }
        if window.origin != old.origin {
            self.hops.shift(old.origin - window.origin);
            self.edit_log.shift(old.origin - window.origin);
            self.regions.forget_last_hop();
        }
    }

    /// The permanent number of cell (0, 0).
    #[inline]
    pub fn origin(&self) -> IVec2 {
        self.cells.window().origin
    }

    /// Whether a cell of the map is rough.
    #[inline]
    pub fn is_rough(&self, cell: IVec2) -> bool {
        self.rough_count > 0 && self.rough.get_inside(cell)
    }

    /// Whether over a tenth of the map is rough.
    #[inline]
    pub fn is_patchy(&self) -> bool {
        10 * self.rough_count > self.loaded
    }

    /// Whether jumps are mostly long: the tiles are squares, and few are rough.
    pub fn suits_jumps(&self) -> bool {
        !self.topology.is_hex() && self.rough_count <= MOST_ROUGH.min(self.loaded / 25)
    }

    /// Some of the rates that most cells have, with their counts, the commonest first.
    pub(super) fn commonest_rates(&self) -> [(Rate, u32); 3] {
        let mut commonest = [(PLAIN, 0); 3];
        // A map of very many rates has none worth knowing.
        for (&rate, &count) in self.rate_counts.iter().take(1024) {
            if count > commonest[2].1 {
                commonest[2] = (rate, count);
                commonest.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            }
        }
        commonest
    }

    #[inline]
    pub fn cheapest(&self) -> Rate {
        self.rate_counts.first_key_value().map_or(PLAIN, |(&rate, _)| rate)
    }

    fn dearest(&self) -> Rate {
        self.rate_counts.last_key_value().map_or(PLAIN, |(&rate, _)| rate)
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
        (self.rate_counts.len() <= 1).then(|| cost_of(self.cheapest()))
    }

    /// Whether any cell is breakable, or any side is a gate.
    #[inline]
    pub fn has_breakables(&self) -> bool {
        self.breakables > 0 || self.cells.sides.has_gates()
    }

    #[inline]
    pub fn has_sides(&self) -> bool {
        !self.cells.sides.is_empty()
    }

    /// Whether a route can cross a side of a cell, either way.
    #[inline]
    pub fn has_gate(&self, cell: IVec2) -> bool {
        self.cells.sides.has_gates() && {
            let sides = self.cells.sides_at(cell);
            sides.exits | sides.entries != Steps::NONE
        }
    }

    /// Takes up a cell's sides. It has yet to [settle](Self::settle).
    #[inline]
    pub(super) fn read_sides(&mut self, cell: IVec2, tiles: &Tiles) {
        self.cells.sides.read(cell + self.origin(), tiles, &self.class);
    }

    /// Whether steps between open cells are the only moves.
    #[inline]
    pub fn has_only_steps(&self) -> bool {
        !self.has_breakables() && self.hops.is_empty()
    }

    /// The least that walking across this gap could cost.
    #[inline]
    pub fn least_cost(&self, gap: IVec2) -> Cost {
        self.topology.distance(self.cheapest()).across(gap)
    }

    /// The least that one step or one hop could cost.
    pub fn cheapest_move(&self, work: &mut Work) -> Cost {
        work.charge_eighths(self.hops.all().len() as u32 / 4);
        self.hops.all().map(|hop| hop.cost).fold(self.least_cost(IVec2::X), Cost::min)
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
    pub(super) fn cell_over(
        &self,
        point: Vec2,
        is_wanted: impl Fn(IVec2) -> bool,
    ) -> Result<IVec2, IVec2> {
        let in_view = point - self.class.shift();
        let cell = self.topology.tile_at(in_view);
        if self.class.width == 1 || is_wanted(cell) {
            return Ok(cell);
        }
        let under = Area::of(self.topology.tile_at(point));
        let over =
            self.class.cells_over(under).tiles().filter(|&it| self.class.stands_on(it, under));
        let distance = |cell| self.topology.centre(cell).distance_squared(in_view).to_bits();
        over.filter(|&cell| is_wanted(cell)).min_by_key(|&cell| distance(cell)).ok_or(cell)
    }

    /// The centre of a cell, in tile space.
    #[inline]
    pub fn centre(&self, cell: IVec2) -> Vec2 {
        self.class.centre(cell)
    }

    /// Works out again which of their neighbours some cells have for walls, and marks them.
    pub(super) fn settle(&mut self, cells: Area) {
        let mut cells = cells.within(self.cells.bounds());
        while let Some(row) = cells.take_row() {
            let column = |graph: &Self, at: IVec2| {
                [-1, 0, 1].map(|y| graph.cells.get(at + ivec2(0, y)).ground())
            };
            let mut round = [-2, -1, 0].map(|x| column(self, row.min + ivec2(x, 0)));
            for at in row.tiles() {
                round = [round[1], round[2], column(self, at + IVec2::X)];
                let beside = |step: Step| {
                    round[(step.offset().x + 1) as usize][(step.offset().y + 1) as usize]
                };
                let cell = Cell::new(round[1][1], Steps::matching(|step| !beside(step).is_open()));
                let cell = cell.with_walls(self.cells.sides_at(at).walls);
                self.cells.put(at, cell);
                self.mark_among(at, cell, |_, step| beside(step));
            }
        }
    }

    /// Works out again what a cell is to jumps.
    #[inline]
    pub(super) fn mark(&mut self, at: IVec2) {
        self.mark_among(at, self.cells.get(at), |cells, step| {
            cells.get(at + step.offset()).ground()
        });
    }

    #[inline(always)]
    fn mark_among(&mut self, at: IVec2, cell: Cell, beside: impl Fn(&Cells, Step) -> Ground) {
        let is_unlike = |step: Step| {
            let there = beside(&self.cells, step);
            if there.is_open() {
                there.rate() != cell.ground().rate()
            } else {
                there.is_passable() && self.topology.sides().contains(step)
            }
        };
        let is_mixed = self.rate_counts.len() > 1 || self.breakables > 0;
        let is_rough = cell.ground().is_breakable()
            || cell.is_open()
                && (self.hops.is_end(at)
                    || self.cells.sides_at(at) != TileSides::default()
                    || is_mixed && Steps::matching(is_unlike) != Steps::NONE);
        if is_rough != self.is_rough(at) {
            self.rough.set(at, is_rough);
            self.rough_count = if is_rough { self.rough_count + 1 } else { self.rough_count - 1 };
        }
        let corners = match self.topology.is_hex() {
            true => hex::outer_corners(cell.walls()).next().map_or(Steps::NONE, |_| Steps::ALL),
            false => cell.outer_corners(),
        };
        self.wall_bits.mark(at, !cell.is_open(), corners, is_rough);
    }

    /// Makes cells solid that will have only solid ones round them. A column of chunks leaves in one
    /// tick, so this goes by words and runs.
    pub(super) fn clear(&mut self, mut cells: Area) {
        self.wall_bits.fill(cells);
        self.regions.before_clearing(cells);
        let mut grounds = Vec::new();
        while let Some(row) = cells.take_row() {
            for (x, bits) in bits_between(row.min.x, row.max.x) {
                let at = ivec2(x, row.min.y);
                self.rough_count -= (self.rough.word(at) & bits).count_ones();
                let words = self.rough.word_mut(at).into_iter().chain(self.passable.word_mut(at));
                words.for_each(|word| *word &= !bits);
            }
            grounds.extend(row.tiles().map(|cell| self.cells.take(cell)));
            for run in grounds.chunk_by(|a, b| a == b) {
                self.count_many_out(run[0], run.len() as u32);
            }
            grounds.clear();
        }
    }

    /// Gives a cell new ground. It and those round it have yet to [settle](Self::settle).
    #[inline]
    pub(super) fn replace(&mut self, at: IVec2, ground: Ground) {
        let old = self.cells.get(at);
        self.cells.put(at, Cell::new(ground, old.walls()));
        self.count_out(old.ground());
        self.count_in(at, ground);
    }

    pub(super) fn count_in(&mut self, cell: IVec2, ground: Ground) {
        self.passable.set(cell, ground.is_passable());
        self.breakables += u32::from(ground.is_breakable());
        if ground.is_passable() {
            *self.rate_counts.entry(ground.rate()).or_default() += 1;
        }
    }

    pub(super) fn count_out(&mut self, ground: Ground) {
        self.count_many_out(ground, 1);
    }

    #[inline]
    fn count_many_out(&mut self, ground: Ground, cells: u32) {
        self.breakables -= cells * u32::from(ground.is_breakable());
        if ground.is_passable()
            && let Some(count) = self.rate_counts.get_mut(&ground.rate())
        {
            *count -= cells;
            if *count == 0 {
                self.rate_counts.remove(&ground.rate());
            }
        }
    }
}
