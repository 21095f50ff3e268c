//! The chunks as one search sees them. It measures those that its view lacks, or its zones alter.

use std::collections::BTreeMap;

use glam::IVec2;

use super::refinement::Refinement;
use crate::nav::{Distances, MeasuredChunks, Patch, PortalChunk, Square, View, ZonedView};
use crate::work::Work;

const EIGHTHS_PER_PORTAL: u32 = 2;

#[derive(Clone, Debug, Default)]
pub(super) struct PortalChunks {
    pub measured: MeasuredChunks,
    /// Those that the zones come near. It is `None` where they turn out to mark nothing.
    zoned: BTreeMap<Square, Option<PortalChunk>>,
}

impl PortalChunks {
    /// Drops what it has measured, unless that is of this view as it stands.
    pub fn catch_up(&mut self, view: &View) {
        if !self.measured.are_of(view) {
            *self = Self { measured: MeasuredChunks::new(view), zoned: BTreeMap::new() };
        }
    }

    pub fn forget_zones(&mut self) {
        self.zoned.clear();
    }

    /// Visits the portals of a chunk, each with its cost in tiles from one of its cells.
    #[inline(always)]
    pub fn for_each_portal(
        &mut self,
        zoned: ZonedView,
        key: Square,
        from: IVec2,
        work: &mut Work,
        mut visit: impl FnMut(IVec2, f32),
    ) {
        let Some(chunk) = self.get_or_measure(zoned, key, work) else { return };
        work.charge_eighths(4 + EIGHTHS_PER_PORTAL * chunk.portals.len() as u32);
        match chunk.costs_from(key.place_of(from)) {
            Some(costs) => costs.for_each(|(to, cost)| visit(key.cell_at(to), cost)),
            // A start is seldom a portal, and an edit can move one that the search has reached.
            None => {
                let field =
                    Distances::from_nearest(&zoned.patch(key, work), [key.place_of(from)], work);
                chunk.portals.iter().for_each(|&to| visit(key.cell_at(to), field.at(to)));
            }
        }
    }

    /// Adds the best way from one cell of a chunk to another to the whole way.
    pub fn add_way(
        &mut self,
        zoned: ZonedView,
        key: Square,
        ends: [IVec2; 2],
        way: &mut Refinement,
        work: &mut Work,
    ) {
        let places = ends.map(|end| key.place_of(end));
        match self.get_or_measure(zoned, key, work).and_then(|chunk| chunk.course(places)) {
            Some((first, steps)) => way.add(key.cell_at(first), steps, first != places[0]),
            None => {
                let patch = zoned.patch(key, work);
                let field = Distances::from_nearest(&patch, [places[1]], work);
                way.add(ends[0], field.steps_from(&patch, places[0]), false);
            }
        }
    }

    #[inline(always)]
    fn get_or_measure<'a>(
        &'a mut self,
        zoned: ZonedView<'a>,
        key: Square,
        work: &mut Work,
    ) -> Option<&'a PortalChunk> {
        let table = zoned.view.tables.portals.as_ref().filter(|table| table.has(key))?;
        if zoned.may_mark(Patch::area_read(key))
            && let Some(chunk) =
                self.zoned.entry(key).or_insert_with(|| measure_if_marked(zoned, key, work))
        {
            return Some(chunk);
        }
        Some(table.get(key).unwrap_or_else(|| self.measured.get_or_measure(zoned.view, key, work)))
    }
}

#[cold]
fn measure_if_marked(zoned: ZonedView, key: Square, work: &mut Work) -> Option<PortalChunk> {
    let patch = zoned.patch(key, work);
    (!patch.has_ground_of(&Patch::of_view(zoned.view, key, work)))
        .then(|| PortalChunk::measure(&patch, patch.portals(zoned.view), work))
}
