//! Tables that speed searches up, built and mended inside the budget. None is ever needed.

mod landmarks;
mod scale;
mod slants;
mod surveyor;

use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec2;

pub(crate) use self::landmarks::{Bearing, Landmarks};
pub(crate) use self::slants::Slants;
use self::surveyor::Surveyor;
use super::View;
use crate::work::Work;

const MOST_GAINS_HELD: usize = 1 << 20;

/// Landmarks are measured afresh once this share of the map has got dearer, or once searches have
/// expanded this many tiles for each on the map since anything did. That is about half of what
/// measuring costs.
const CELLS_PER_LOSS: u64 = 32;
const EXPANSIONS_PER_CELL: u64 = 4;

#[derive(Debug, Default)]
pub(crate) struct Tables {
    pub slants: Option<Slants>,
    guide: Option<Box<Guide>>,
    /// Tiles expanded by searches that used stale landmarks.
    expanded: AtomicU64,
}

#[derive(Clone, Debug)]
struct Guide {
    landmarks: Landmarks,
    surveyor: Surveyor,
    /// The edits that have made something dearer since the landmarks were placed.
    losses: u64,
}

/// Which tables a view may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Allowance {
    pub slants: bool,
    pub landmarks: bool,
}

impl Allowance {
    /// As much as fits in `bytes`, which is reduced by what that takes.
    pub fn within(view: &View, bytes: &mut usize) -> Self {
        let size = view.cells.size();
        let mut take = |needed| bytes.checked_sub(needed).map(|left| *bytes = left).is_some();
        // With the surveyor's two words, and a bit for the queue.
        let per_cell = size_of::<landmarks::Marks>() + 2 * size_of::<u16>();
        let cells = size.element_product() as usize;
        Self {
            slants: view.topology.has_diagonals() && take(Slants::bytes(size)),
            landmarks: take(per_cell * cells + cells / 8),
        }
    }
}

impl Tables {
    #[inline]
    pub fn landmarks(&self) -> Option<&Landmarks> {
        self.guide.as_ref().map(|guide| &guide.landmarks)
    }

    /// Counts a search's work towards measuring the landmarks afresh.
    #[inline]
    pub fn note_expansions(&self, count: u32) {
        if self.guide.as_ref().is_some_and(|guide| guide.losses > 0) {
            self.expanded.fetch_add(count.into(), Ordering::Relaxed);
        }
    }

    pub(super) fn note_loss(&mut self) {
        self.guide.iter_mut().for_each(|guide| guide.losses += 1);
    }

    pub(super) fn note_gain(&mut self, view: &View, cell: IVec2) {
        if let Some(guide) = &mut self.guide {
            guide.landmarks.note_gain(view, cell);
            guide.surveyor.note_gain(cell);
        }
        // So many edits with no upkeep between them are a new map.
        self.guide.take_if(|guide| guide.surveyor.gains.len() > MOST_GAINS_HELD);
    }

    pub(super) fn trim(&mut self, allowance: Allowance) {
        self.slants.take_if(|_| !allowance.slants);
        self.guide.take_if(|_| !allowance.landmarks);
    }

    pub(super) fn slants_need_upkeep(&self, view: &View) -> bool {
        view.allowance.slants && self.slants.as_ref().is_none_or(|slants| !slants.is_current(view))
    }

    pub(super) fn landmarks_need_upkeep(&self, view: &View) -> bool {
        let is_behind = |guide: &Guide| {
            !guide.surveyor.is_done()
                || guide.landmarks.need_mending()
                || self.is_stale(guide, view)
        };
        view.allowance.landmarks && self.guide.as_deref().is_none_or(is_behind)
    }

    pub(super) fn tend_slants(&mut self, view: &View, work: &mut Work) {
        self.slants.get_or_insert_with(|| Slants::new(view)).upkeep(view, work);
    }

    pub(super) fn tend_landmarks(&mut self, view: &View, work: &mut Work) {
        let is_stale = self.guide.as_ref().is_some_and(|guide| self.is_stale(guide, view));
        let guide = self.guide.get_or_insert_with(|| {
            work.charge(50);
            let landmarks = Landmarks::new(view.cells.size());
            Box::new(Guide { landmarks, surveyor: Surveyor::new(view), losses: 0 })
        });
        guide.landmarks.mend(view, work);
        if is_stale && guide.surveyor.is_done() {
            guide.surveyor.restart(view);
            (guide.losses, *self.expanded.get_mut()) = (0, 0);
        }
        guide.surveyor.resume(view, &mut guide.landmarks, work);
    }

    fn is_stale(&self, guide: &Guide, view: &View) -> bool {
        let cells = view.cells.size().element_product() as u64;
        guide.losses > cells / CELLS_PER_LOSS
            || self.expanded.load(Ordering::Relaxed) > cells * EXPANSIONS_PER_CELL
    }
}

impl Clone for Tables {
    fn clone(&self) -> Self {
        let expanded = self.expanded.load(Ordering::Relaxed).into();
        Self { slants: self.slants.clone(), guide: self.guide.clone(), expanded }
    }
}
