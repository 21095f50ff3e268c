//! Which tiles are joined, so that a hopeless request fails without a search.
//!
//! A *survey* visits the chunks in order, relabels those that were edited, and joins pieces across
//! their borders. The last finished survey answers questions while the next is made beside it. An
//! opening is merged into both at once, so tiles that are joined always share a region, and a
//! survey finishes however often the map changes. A closing that may split a region asks for a new
//! survey, and until then sharing a region proves nothing.
//!
//! No diagonal cuts a corner, so straight steps alone decide what is joined.

mod chunk;
mod sets;

use glam::{IVec2, ivec2};

use self::chunk::{Chunk, SIDE};
use self::sets::Sets;
use super::{Cell, Cells, Steps};
use crate::Work;

/// Members that edits may add before a survey clears out the dead ones.
const SPARE_MEMBERS: u32 = 4096;

/// Whether a route exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// There is a route.
    Yes,
    /// There is none.
    No,
    /// The map is new, or a new wall may have split it. Upkeep will settle the question.
    Unknown,
}

/// A survey under way.
#[derive(Clone, Copy, Debug)]
struct Survey {
    doubts_at_start: u64,
    chunks_done: usize,
    members_flattened: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Regions {
    chunks: Vec<Chunk>,
    chunks_across: i32,
    sets: [Sets; 2],
    /// Which of `sets` holds the last finished survey.
    live: usize,
    survey: Option<Survey>,
    /// How many times a new survey has been asked for.
    doubts: u64,
    /// How many of those the last finished survey answers.
    doubts_settled: Option<u64>,
    members_added: u32,
}

impl Regions {
    pub(super) fn new(size: IVec2) -> Self {
        let chunks = (size + SIDE - 1) / SIDE;
        Self {
            chunks: vec![Chunk::default(); chunks.element_product() as usize],
            chunks_across: chunks.x,
            sets: Default::default(),
            live: 0,
            survey: None,
            doubts: 0,
            doubts_settled: None,
            members_added: 0,
        }
    }

    pub fn is_exact(&self) -> bool {
        self.doubts_settled == Some(self.doubts)
    }

    /// The region of an open tile.
    #[inline]
    pub fn of(&self, tile: IVec2) -> Option<u32> {
        self.doubts_settled.map(|_| self.sets[self.live].root(self.member(tile, self.live)))
    }

    /// Whether two open tiles are joined.
    pub fn reach(&self, from: IVec2, to: IVec2) -> Reach {
        match () {
            () if self.of(from) != self.of(to) => Reach::No,
            () if self.is_exact() => Reach::Yes,
            () => Reach::Unknown,
        }
    }

    pub(super) fn before_closing(&mut self, cells: &Cells, tile: IVec2) {
        let index = self.chunk_of(tile);
        self.chunks[index].is_fresh = false;
        self.doubts += u64::from(may_split(cells.get(tile)));
    }

    pub(super) fn before_opening(&mut self, cells: &Cells, tile: IVec2) {
        let index = self.chunk_of(tile);
        if !(0..2).any(|layer| self.covers(layer, index)) {
            return;
        }
        if self.chunks[index].is_cluttered() {
            self.chunks[index].relabel(cells, tile / SIDE * SIDE, &mut Work::unlimited());
        }
        let neighbours = (cells.get(tile).exits() & Steps::STRAIGHT).map(|s| tile + s.offset());
        let label = match neighbours.clone().find(|&other| self.chunk_of(other) == index) {
            Some(other) => self.chunks[index].label(other),
            None => self.add_piece(index),
        };
        self.chunks[index].set_label(tile, label);
        self.chunks[index].is_fresh = false;
        for other in neighbours {
            for layer in 0..2 {
                if self.covers(layer, index) && self.covers(layer, self.chunk_of(other)) {
                    self.join(tile, other, layer);
                }
            }
        }
    }

    pub(super) fn upkeep(&mut self, cells: &Cells, work: &mut Work) {
        while !self.is_exact() && !work.is_spent() {
            let layer = 1 - self.live;
            let mut survey = self.survey.take().unwrap_or_else(|| {
                self.sets[layer].clear();
                Survey { doubts_at_start: self.doubts, chunks_done: 0, members_flattened: 0 }
            });
            if survey.chunks_done < self.chunks.len() {
                self.survey_chunk(cells, survey.chunks_done, layer, work);
                survey.chunks_done += 1;
            } else if survey.members_flattened < self.sets[layer].len() {
                self.sets[layer].flatten(survey.members_flattened);
                survey.members_flattened += 1;
                work.charge_crumbs(2);
            } else {
                self.live = layer;
                self.doubts_settled = Some(survey.doubts_at_start);
                continue;
            }
            self.survey = Some(survey);
        }
    }

    fn survey_chunk(&mut self, cells: &Cells, index: usize, layer: usize, work: &mut Work) {
        let origin =
            ivec2(index as i32 % self.chunks_across, index as i32 / self.chunks_across) * SIDE;
        let chunk = &mut self.chunks[index];
        if !chunk.is_fresh {
            chunk.relabel(cells, origin, work);
        }
        for piece in &mut chunk.pieces {
            piece[layer] = self.sets[layer].add();
        }
        work.charge_crumbs(8 * SIDE as u32 / 2 + chunk.pieces.len() as u32);
        // The chunks to the west and south have been surveyed already.
        for (along, outward) in [(IVec2::Y, IVec2::NEG_X), (IVec2::X, IVec2::NEG_Y)] {
            for tile in (0..SIDE).map(|i| origin + along * i) {
                if cells.get(tile).is_open() && cells.get(tile + outward).is_open() {
                    self.join(tile, tile + outward, layer);
                }
            }
        }
    }

    fn add_piece(&mut self, index: usize) -> usize {
        let piece =
            [0, 1].map(|layer| if self.covers(layer, index) { self.sets[layer].add() } else { 0 });
        self.members_added = (self.members_added + 1) % SPARE_MEMBERS;
        self.doubts += u64::from(self.members_added == 0);
        self.chunks[index].pieces.push(piece);
        self.chunks[index].pieces.len() - 1
    }

    /// Whether the survey in `layer` has taken in this chunk.
    fn covers(&self, layer: usize, index: usize) -> bool {
        if layer == self.live {
            self.doubts_settled.is_some()
        } else {
            self.survey.is_some_and(|survey| index < survey.chunks_done)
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
        (tile.y / SIDE * self.chunks_across + tile.x / SIDE) as usize
    }
}

/// Whether closing this tile parts its neighbours, judged by the eight tiles round it.
fn may_split(cell: Cell) -> bool {
    let sides = (cell.exits() & Steps::STRAIGHT).count();
    // Each diagonal exit joins two sides without this tile.
    let corners = cell.exits().count() - sides;
    sides > corners + 1
}
