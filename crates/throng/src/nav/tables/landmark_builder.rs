//! Places the landmarks and measures from them, one at a time and in slices.
//!
//! A first, rough flood finds the map's separate areas and how wide they are. Each area then has
//! its own set of landmarks, in the same table, and each goes far from those before it.

use glam::IVec2;

use super::landmark_scale::{Mark, Scale};
use super::landmarks::{COUNT, Landmarks};
use crate::collections::{OpenList, Pages, grow};
use crate::geometry::{Area, Cost, Rings, TileId};
use crate::nav::cell_graph::CellGraph;
use crate::work::Work;

/// A search of a smaller area than this is quick without landmarks.
const LEAST_AREA: u32 = 64;

/// How many cells are tried in place of a site that has been built on or unloaded.
const SITES_TRIED: usize = 512;

#[derive(Clone, Copy, Debug)]
enum Stage {
    /// Looking, from this cell on, for an area that has not been flooded.
    FindingAreas(usize),
    /// Flooding each area, from this one on.
    Measuring(usize),
    /// Moving distances to the table and clearing them, from this cell on.
    Copying(usize),
    /// Taking up the gains that came meanwhile.
    CatchingUp,
    Done,
}

/// One area's flood.
#[derive(Clone, Copy, Debug, Default)]
struct Flood {
    cells: u32,
    /// The best place so far for the next landmark, and its score.
    best: (u16, TileId),
}

#[derive(Clone, Debug)]
pub(super) struct LandmarkBuilder {
    stage: Stage,
    /// The landmark in hand, or `None` for the rough flood.
    landmark: Option<usize>,
    scale: Scale,
    /// Each cell's distance with its bits flipped, so that zeroes are cells not yet reached.
    flipped: Vec<Mark>,
    /// The harmonic mean of the square roots of each cell's distances from the landmarks so far.
    remoteness: Vec<u16>,
    open: OpenList,
    flood: Option<Flood>,
    /// Where each area's next landmark goes.
    sites: Pages<TileId>,
    furthest: Mark,
    /// Cells where something has got cheaper since the landmark in hand was begun.
    gains: Pages<TileId>,
    /// The same for ground that has been loaded.
    loaded: Vec<Area>,
}

impl LandmarkBuilder {
    pub fn new(graph: &CellGraph) -> Self {
        let cells = graph.cells.ring().len();
        Self {
            stage: Stage::FindingAreas(0),
            landmark: None,
            scale: Scale::rough(graph),
            flipped: Vec::with_capacity(cells),
            remoteness: Vec::with_capacity(cells),
            open: OpenList::with_room(cells),
            flood: None,
            sites: Pages::default(),
            furthest: 0,
            gains: Pages::default(),
            loaded: Vec::new(),
        }
    }

    pub fn is_done(&self) -> bool {
        matches!(self.stage, Stage::Done)
    }

    /// Starts again, once it is done. The old landmarks serve until each is replaced.
    pub fn restart(&mut self, graph: &CellGraph) {
        (self.stage, self.landmark, self.scale, self.furthest) =
            (Stage::FindingAreas(0), None, Scale::rough(graph), 0);
        self.sites.clear();
    }

    pub fn note_gain(&mut self, cell: IVec2) {
        if !self.is_done() {
            self.gains.push(TileId::new(cell));
        }
    }

    pub fn note_gains(&mut self, cells: Area) {
        if !self.is_done() {
            self.loaded.push(cells);
        }
    }

    pub fn gains_held(&self) -> usize {
        self.gains.len() + self.loaded.len()
    }

    /// Makes a cell that has opened unreached. Its slot may have been another's.
    #[inline]
    pub fn forget(&mut self, slot: usize) {
        self.flipped.get_mut(slot).into_iter().for_each(|flipped| *flipped = 0);
        self.remoteness.get_mut(slot).into_iter().for_each(|it| *it = u16::MAX);
    }

    /// Renames its cells, as the origin moves.
    pub fn shift(&mut self, by: IVec2) {
        self.open.shift(by);
        self.flood.iter_mut().for_each(|flood| flood.best.1 = flood.best.1.moved(by));
        self.sites.change_each(|cell| cell.moved(by));
        self.gains.change_each(|cell| cell.moved(by));
        self.loaded.iter_mut().for_each(|area| *area = area.moved(by));
    }

    pub fn resume(&mut self, graph: &CellGraph, landmarks: &mut Landmarks, work: &mut Work) {
        let cells = graph.cells.ring().len();
        grow(&mut self.flipped, cells, work);
        grow(&mut self.remoteness, cells, work);
        landmarks.grow(cells, work);
        while !work.is_spent() {
            if self.flood.is_some() {
                self.flood_on(graph, work);
                continue;
            }
            self.stage = match self.stage {
                Stage::FindingAreas(index) => self.find_area(graph, index, work),
                Stage::Measuring(area) if area < self.sites.len() => {
                    if let Some(site) = passable_near(graph, self.sites[area], work) {
                        self.begin_flood(graph, site, work);
                    }
                    Stage::Measuring(area + 1)
                }
                Stage::Measuring(_) => Stage::Copying(0),
                Stage::Copying(index) => self.copy(landmarks, index, work),
                Stage::CatchingUp => self.catch_up(graph, landmarks, work),
                Stage::Done => return,
            };
        }
    }

    fn find_area(&mut self, graph: &CellGraph, index: usize, work: &mut Work) -> Stage {
        let Some(&flipped) = self.flipped.get(index) else { return Stage::Copying(0) };
        work.charge_eighths(1);
        if flipped == 0
            && let Some(cell) =
                graph.cells.ring().tile_in(index).filter(|&it| graph.passable.get(it))
        {
            self.begin_flood(graph, TileId::new(cell), work);
        }
        Stage::FindingAreas(index + 1)
    }

    fn begin_flood(&mut self, graph: &CellGraph, from: TileId, work: &mut Work) {
        work.charge(2);
        self.open.begin(2048);
        self.open.push(0, from);
        self.flipped[graph.cells.ring().slot_of(from)] = !0;
        self.flood = Some(Flood { cells: 0, best: (0, from) });
    }

    fn flood_on(&mut self, graph: &CellGraph, work: &mut Work) {
        let Self { flood: Some(flood), open, flipped, remoteness, scale, .. } = self else {
            return;
        };
        let ring = *graph.cells.ring();
        while let Some((distance, cell)) = open.pop() {
            let distance = distance as Mark;
            work.charge_eighths(6);
            if let Some(index) = ring.slot(cell.tile()).filter(|&it| !flipped[it] == distance) {
                // This mean favours the map's edges, yet keeps landmarks apart.
                let root = f32::from(distance).sqrt() * 255.0 + 0.01;
                remoteness[index] = match self.landmark {
                    None => distance,
                    Some(before) => {
                        let (before, old) = (before as f32, f32::from(remoteness[index]) + 0.01);
                        ((before + 1.0) * old * root / (before * root + old) + 0.5) as u16
                    }
                };
                flood.cells += 1;
                flood.best = flood.best.max((remoteness[index], cell));
                self.furthest = self.furthest.max(distance);
                scale.for_each_move(graph, cell, |to, length| {
                    let (further, theirs) =
                        (distance.saturating_add(length), &mut flipped[ring.slot_of(to)]);
                    if !further > *theirs {
                        *theirs = !further;
                        open.push(further.into(), to);
                    }
                });
            }
            if work.is_spent() {
                return;
            }
        }
        match self.stage {
            Stage::Measuring(next) => self.sites[next - 1] = flood.best.1,
            _ if flood.cells >= LEAST_AREA => self.sites.push(flood.best.1),
            _ => {}
        }
        self.flood = None;
    }

    fn copy(&mut self, landmarks: &mut Landmarks, first: usize, work: &mut Work) -> Stage {
        let end = (first + 32).min(self.flipped.len());
        if let Some(landmark) = self.landmark {
            if first == 0 {
                landmarks.retire(landmark, self.scale);
            }
            (first..end).for_each(|index| landmarks.at_mut(index)[landmark] = !self.flipped[index]);
        }
        self.flipped[first..end].fill(0);
        work.charge(2);
        if end < self.flipped.len() { Stage::Copying(end) } else { Stage::CatchingUp }
    }

    fn catch_up(&mut self, graph: &CellGraph, landmarks: &mut Landmarks, work: &mut Work) -> Stage {
        let Some(landmark) = self.landmark else {
            // The rough flood began anywhere, so the far ends may be up to twice as far apart.
            self.scale = Scale::fitting(graph, Cost::from(self.furthest) * self.scale.unit * 3 / 2);
            self.landmark = Some(0);
            self.gains.clear();
            self.loaded.clear();
            work.charge(90);
            return Stage::Measuring(0);
        };
        landmarks.unready[landmark] = 0;
        self.loaded.drain(..).for_each(|cells| landmarks.note_gains(cells));
        if let Some(cell) = self.gains.pop() {
            landmarks.queue_round(graph, cell.tile());
            landmarks.is_on_hold = true;
            work.charge(2);
            return Stage::CatchingUp;
        }
        landmarks.is_on_hold = false;
        self.landmark = Some(landmark + 1);
        if landmark + 1 < COUNT { Stage::Measuring(0) } else { Stage::Done }
    }
}

fn passable_near(graph: &CellGraph, site: TileId, work: &mut Work) -> Option<TileId> {
    let bounds = graph.cells.bounds();
    let tried = Rings::new(bounds.nearest(site.tile()), bounds).take(SITES_TRIED);
    tried.inspect(|_| work.charge_eighths(1)).find(|&it| graph.passable.get(it)).map(TileId::new)
}
