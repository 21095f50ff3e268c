//! Which tiles are joined, so that a hopeless request fails without a search.
//!
//! A *pass* visits the chunks in order, relabels those that were edited, and joins pieces across
//! their borders. The last finished pass answers questions while the next is made beside it. An
//! opening is merged into both at once, so tiles that are joined always share a region, and a
//! pass finishes however often the map changes. A closing that may split a region asks for a new
//! pass, and until then sharing a region proves nothing.
//!
//! No diagonal cuts a corner, so steps across edges alone decide what is joined. A link that leads both
//! ways joins two regions. Any other is kept as a *bridge* between them, as one-way sides are.

use std::collections::BTreeSet;

use glam::{IVec2, ivec2};

use super::cell_sides::GateKey;
use super::cells::Cells;
use super::hops::{Hop, Hops};
use super::region_chunk::{BITS, Chunk, SIDE};
use crate::collections::{Bits, DisjointSets, Ring, Window};
use crate::geometry::{Area, Step, Steps, Topology, hex};
use crate::work::Work;

/// Members that edits may add before a pass clears out the dead ones.
const SPARE_MEMBERS: u32 = 4096;

/// With more bridges than this, following them would no longer be quick.
const BRIDGES_FOLLOWED: usize = 32;

/// Whether a route exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reachability {
    /// There is a route.
    Yes,
    /// There is none.
    No,
    /// The map is new, or a new wall may have split it. Upkeep will settle the question.
    Unknown,
}

/// A pass under way.
#[derive(Clone, Copy, Debug)]
struct LabelPass {
    invalidations_at_start: u64,
    chunks_done: usize,
    members_flattened: u32,
    last_hop: Option<Hop>,
    last_gate: Option<GateKey>,
}

#[derive(Clone, Debug)]
pub(crate) struct Regions {
    topology: Topology,
    chunks: Vec<Chunk>,
    ring: Ring<BITS, BITS>,
    sets: [DisjointSets; 2],
    /// The members at each end of the hops that lead from one region to another.
    bridges: [BTreeSet<(u32, u32)>; 2],
    /// Which of `sets` holds the last finished pass.
    live: usize,
    pass: Option<LabelPass>,
    /// How many times a new pass has been asked for.
    invalidations: u64,
    /// How many of those the last finished pass answers.
    invalidations_settled: Option<u64>,
    members_added: u32,
}

impl Regions {
    pub(super) fn new(window: Window, topology: Topology) -> Self {
        let ring = Ring::new(window);
        Self {
            topology,
            chunks: vec![Chunk::default(); ring.len()],
            ring,
            sets: Default::default(),
            bridges: Default::default(),
            live: 0,
            pass: None,
            invalidations: 0,
            invalidations_settled: None,
            members_added: 0,
        }
    }

    /// Takes up a window of the same capacity. A chunk that has left it has no tiles for its
    /// pieces, so the next in its slot can take it over.
    pub(super) fn follow(&mut self, window: Window) {
        self.ring = Ring::new(window);
    }

    /// Has a pass go through the hops again, since their names have changed.
    pub(super) fn forget_last_hop(&mut self) {
        self.pass.iter_mut().for_each(|pass| pass.last_hop = None);
    }

    pub fn is_exact(&self) -> bool {
        self.invalidations_settled == Some(self.invalidations)
    }

    pub(super) fn have_been_labelled(&self) -> bool {
        self.invalidations_settled.is_some()
    }

    /// The region of a passable tile.
    #[inline]
    pub fn of(&self, tile: IVec2) -> Option<u32> {
        self.invalidations_settled.map(|_| self.sets[self.live].root(self.member(tile, self.live)))
    }

    /// Whether a way leads from one passable tile to another.
    #[inline]
    pub fn reach(&self, from: IVec2, to: IVec2) -> Reachability {
        let Some((from, to)) = self.of(from).zip(self.of(to)) else { return Reachability::Unknown };
        match () {
            () if from != to && self.bridges[self.live].len() > BRIDGES_FOLLOWED => {
                Reachability::Unknown
            }
            () if from != to && !self.is_bridged(from, to) => Reachability::No,
            () if self.is_exact() => Reachability::Yes,
            () => Reachability::Unknown,
        }
    }

    fn is_bridged(&self, from: u32, to: u32) -> bool {
        let (sets, bridges) = (&self.sets[self.live], &self.bridges[self.live]);
        let (mut reached, mut count) = ([from; BRIDGES_FOLLOWED + 1], 1);
        for index in 0..reached.len() {
            let Some(&region) = reached[..count].get(index) else { break };
            for (_, exit) in bridges.iter().filter(|(entry, _)| sets.root(*entry) == region) {
                if !reached[..count].contains(&sets.root(*exit)) {
                    reached[count] = sets.root(*exit);
                    count += 1;
                }
            }
        }
        reached.contains(&to)
    }

    /// Asks for a new pass.
    pub(super) fn invalidate(&mut self) {
        self.invalidations += 1;
    }

    /// Takes in a hop that has become usable.
    pub(super) fn add_bridge(&mut self, hop: Hop) {
        let before = self.bridges[self.live].len();
        self.bridge_both([hop.from.tile(), hop.to.tile()]);
        // A pass makes joins of those that lead both ways.
        self.invalidations +=
            u64::from(self.bridges[self.live].len() > before.max(BRIDGES_FOLLOWED));
    }

    fn bridge_both(&mut self, ends: [IVec2; 2]) {
        for layer in 0..2 {
            // A pass that has not done its chunks will come to the hops later.
            if self.covers(layer, self.chunks.len() - 1) {
                self.bridge(ends, layer);
            }
        }
    }

    fn bridge(&mut self, ends: [IVec2; 2], layer: usize) {
        let [from, to] = ends.map(|end| self.sets[layer].root(self.member(end, layer)));
        if from != to {
            self.bridges[layer].insert((from, to));
        }
    }

    pub(super) fn before_closing(&mut self, cells: &Cells, passable: &Bits, tile: IVec2) {
        let index = self.chunk_of(tile);
        self.chunks[index].is_fresh = false;
        let is_parted = |tile| cells.sides_at(tile).parted() != Steps::NONE;
        let is_by_sides =
            !cells.sides.is_empty() && Area::of(tile).grown(1, 1).tiles().any(is_parted);
        self.invalidations +=
            u64::from(is_by_sides || may_split(self.topology, around(passable, tile)));
    }

    pub(super) fn after_side_edit(&mut self, cells: &Cells, passable: &Bits, [a, b]: [IVec2; 2]) {
        if !passable.get(a) || !passable.get(b) {
            return;
        }
        for index in [a, b].map(|it| self.chunk_of(it)) {
            self.chunks[index].is_fresh = false;
        }
        let step = Step::towards(b - a);
        if cells.sides_at(a).parted().contains(step) {
            self.bridge_one_ways(cells, passable, a);
            self.invalidate();
        } else {
            self.join_both(a, b);
        }
    }

    fn bridge_one_ways(&mut self, cells: &Cells, passable: &Bits, tile: IVec2) {
        let sides = cells.sides_at(tile);
        for step in (sides.exits | sides.entries) & sides.parted() {
            let other = tile + step.offset();
            if passable.get(other) {
                self.bridge_both(if sides.exits.contains(step) {
                    [tile, other]
                } else {
                    [other, tile]
                });
            }
        }
    }

    fn join_both(&mut self, a: IVec2, b: IVec2) {
        for layer in 0..2 {
            if self.covers(layer, self.chunk_of(a)) && self.covers(layer, self.chunk_of(b)) {
                self.join(a, b, layer);
            }
        }
    }

    pub(super) fn before_clearing(&mut self, cells: Area) {
        for chunk in cells.in_squares(BITS).tiles() {
            let index = self.chunk_of(chunk << BITS);
            self.chunks[index].is_fresh = false;
        }
        self.invalidate();
    }

    pub(super) fn before_opening(&mut self, cells: &Cells, passable: &Bits, tile: IVec2) {
        let index = self.chunk_of(tile);
        if !(0..2).any(|layer| self.covers(layer, index)) {
            return;
        }
        if self.chunks[index].is_cluttered() {
            let work = &mut Work::unlimited();
            self.chunks[index].relabel((cells, passable), tile & -SIDE, self.topology, work);
        }
        let joined =
            around(passable, tile) & self.topology.sides() & !cells.sides_at(tile).parted();
        let neighbours = joined.map(|step| tile + step.offset());
        let label = match neighbours.clone().find(|&other| self.chunk_of(other) == index) {
            Some(other) => self.chunks[index].label(other),
            None => self.add_piece(index),
        };
        self.chunks[index].set_label(tile, label);
        self.chunks[index].is_fresh = false;
        for other in neighbours {
            if self.chunk_of(other) != index || self.chunks[index].label(other) != label {
                self.join_both(tile, other);
            }
        }
        self.bridge_one_ways(cells, passable, tile);
    }

    pub(super) fn upkeep(&mut self, cells: &Cells, passable: &Bits, hops: &Hops, work: &mut Work) {
        while !self.is_exact() && !work.is_spent() {
            let layer = 1 - self.live;
            let mut pass = self.pass.take().unwrap_or_else(|| {
                self.sets[layer].clear();
                self.bridges[layer].clear();
                LabelPass {
                    invalidations_at_start: self.invalidations,
                    chunks_done: 0,
                    members_flattened: 0,
                    last_hop: None,
                    last_gate: None,
                }
            });
            if pass.chunks_done < self.chunks.len() {
                self.label_chunk(cells, passable, pass.chunks_done, layer, work);
                pass.chunks_done += 1;
            } else if pass.members_flattened < self.sets[layer].len() {
                self.sets[layer].flatten(pass.members_flattened);
                pass.members_flattened += 1;
                work.charge_eighths(2);
            } else if let Some(hop) = hops.after(pass.last_hop) {
                let [from, to] = [hop.from.tile(), hop.to.tile()];
                match hops.between(hop.to, hop.from) {
                    _ if !hop.is_usable(cells) => {}
                    Some(_) => self.join(from, to, layer),
                    None => self.bridge([from, to], layer),
                }
                pass.last_hop = Some(hop);
                work.charge(2);
            } else if let Some(gate @ (tile, step)) = cells.sides.gate_after(pass.last_gate) {
                let from = IVec2::from(tile) - cells.window().origin;
                if passable.get(from) && passable.get(from + step.offset()) {
                    self.bridge([from, from + step.offset()], layer);
                }
                pass.last_gate = Some(gate);
                work.charge(2);
            } else {
                self.live = layer;
                self.invalidations_settled = Some(pass.invalidations_at_start);
                continue;
            }
            self.pass = Some(pass);
        }
    }

    fn label_chunk(
        &mut self,
        cells: &Cells,
        passable: &Bits,
        index: usize,
        layer: usize,
        work: &mut Work,
    ) {
        let Some(origin) = self.ring.tile_in(index) else {
            return self.chunks[index] = Chunk::default();
        };
        let chunk = &mut self.chunks[index];
        if !chunk.is_fresh {
            chunk.relabel((cells, passable), origin, self.topology, work);
        }
        for piece in &mut chunk.pieces {
            piece[layer] = self.sets[layer].add();
        }
        work.charge_eighths(2 * SIDE as u32 + chunk.pieces.len() as u32);
        // Of two chunks, the later in the pass makes the joins.
        let (ring, last) = (self.ring, SIDE - 1);
        let is_done = |tile| ring.slot(tile).is_some_and(|slot| slot < index);
        let is_joined = |tile, way| {
            passable.get(tile)
                && passable.get(tile + way)
                && !cells.sides_at(tile).parted().contains(Step::towards(way))
        };
        let sides = [
            (IVec2::ZERO, IVec2::Y, IVec2::NEG_X, ivec2(-1, 1)),
            (IVec2::ZERO, IVec2::X, IVec2::NEG_Y, ivec2(1, -1)),
            (ivec2(last, 0), IVec2::Y, IVec2::X, ivec2(1, -1)),
            (ivec2(0, last), IVec2::X, IVec2::Y, ivec2(-1, 1)),
        ];
        for (corner, along, outward, slant) in sides {
            let side = (0..SIDE).map(|i| origin + corner + along * i);
            let mut was_crossable = false;
            for tile in side.clone().take_while(|&tile| is_done(tile + outward)) {
                // With no sides, a run of crossings lies in one piece on each side, so one join serves it.
                let is_crossable = is_joined(tile, outward);
                if is_crossable && !was_crossable {
                    self.join(tile, tile + outward, layer);
                }
                was_crossable = is_crossable && cells.sides.is_empty();
            }
            let is_hex = self.topology.is_hex();
            for tile in side.take_while(|_| is_hex) {
                if is_done(tile + slant) && is_joined(tile, slant) {
                    self.join(tile, tile + slant, layer);
                }
            }
        }
    }

    fn add_piece(&mut self, index: usize) -> usize {
        let piece =
            [0, 1].map(|layer| if self.covers(layer, index) { self.sets[layer].add() } else { 0 });
        self.members_added = (self.members_added + 1) % SPARE_MEMBERS;
        self.invalidations += u64::from(self.members_added == 0);
        self.chunks[index].pieces.push(piece);
        self.chunks[index].pieces.len() - 1
    }

    /// Whether the pass in `layer` has taken in this chunk.
    fn covers(&self, layer: usize, index: usize) -> bool {
        if layer == self.live {
            self.invalidations_settled.is_some()
        } else {
            self.pass.is_some_and(|pass| index < pass.chunks_done)
        }
    }

    fn join(&mut self, a: IVec2, b: IVec2, layer: usize) {
        let (a, b) = (self.member(a, layer), self.member(b, layer));
        self.sets[layer].join(a, b);
    }

    #[inline]
    fn member(&self, tile: IVec2, layer: usize) -> u32 {
        let chunk = &self.chunks[self.chunk_of(tile)];
        chunk.pieces[chunk.label(tile)][layer]
    }

    #[inline]
    fn chunk_of(&self, tile: IVec2) -> usize {
        self.ring.slot_inside(tile)
    }
}

/// The neighbours of a tile that are open or breakable.
fn around(passable: &Bits, tile: IVec2) -> Steps {
    Steps::matching(|step| passable.get(tile + step.offset()))
}

/// Whether closing a tile parts its neighbours, judged by those alone.
fn may_split(topology: Topology, around: Steps) -> bool {
    if topology.is_hex() {
        return hex::outer_corners(!around).count() > 1;
    }
    let sides = (around & Steps::STRAIGHT).count();
    // Each diagonal exit joins two sides without this tile.
    let corners = (around & around.with_corners()).count() - sides;
    sides > corners + 1
}
