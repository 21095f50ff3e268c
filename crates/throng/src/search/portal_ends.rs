//! Joins a goal to the portals: the cost from any cell of a chunk to where a route can end in it.

use std::collections::BTreeMap;
use std::task::{Poll, ready};

use glam::IVec2;

use super::best_first::Task;
use super::goal::GoalKind;
use super::refinement::Refinement;
use crate::geometry::Area;
use crate::nav::{Distances, Place, Square, ZonedView};
use crate::work::Work;

/// A chunk is looked at when the search first comes to it, so far targets cost nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct PortalEnds {
    fields: BTreeMap<Square, Option<Box<Distances>>>,
    /// For the chunk in hand: the cells that may be ends, how many are tested, and those that are.
    scan: Option<(Area, i32)>,
    found: Vec<Place>,
}

impl PortalEnds {
    pub fn clear(&mut self) {
        self.fields.clear();
        self.found.clear();
        self.scan = None;
    }

    /// `boxes` hold every cell where a route can end. Ask about one chunk until there is an answer.
    #[inline]
    pub fn field_in(
        &mut self,
        key: Square,
        task: Task,
        boxes: &[Area],
        work: &mut Work,
    ) -> Poll<Option<&Distances>> {
        if boxes.iter().all(|area| area.within(key.area()).is_empty()) {
            return Poll::Ready(None);
        }
        if !self.fields.contains_key(&key) {
            ready!(self.find_ends(key, task, boxes, work));
            let field = (!self.found.is_empty()).then(|| {
                let patch = task.zoned.patch(key, work);
                Distances::from_nearest(&patch, self.found.drain(..), work)
            });
            self.fields.insert(key, field.map(Box::new));
        }
        Poll::Ready(self.fields[&key].as_deref())
    }

    /// Begins a way at the nearest end in a chunk, and takes it back to a cell there.
    pub fn add_way(
        &self,
        zoned: ZonedView,
        key: Square,
        from: IVec2,
        way: &mut Refinement,
        work: &mut Work,
    ) {
        if let Some(Some(field)) = self.fields.get(&key) {
            way.add(from, field.steps_from(&zoned.patch(key, work), key.place_of(from)), true);
        }
    }

    fn find_ends(&mut self, key: Square, task: Task, boxes: &[Area], work: &mut Work) -> Poll<()> {
        let GoalKind::Targets(targets) = &task.request.goal.0 else {
            self.found.push(key.place_of(boxes[0].min));
            return Poll::Ready(());
        };
        let (area, tested) = self
            .scan
            .get_or_insert_with(|| (targets.cells_in(task.zoned.view, key.area(), work), 0));
        while let Some(cell) = area.tile(*tested) {
            if task.zoned.view.passable.get(cell)
                && targets.reached_in(task.zoned, cell, work).is_some()
            {
                self.found.push(key.place_of(cell));
            }
            *tested += 1;
            work.charge_eighths(4);
            if work.is_spent() {
                return Poll::Pending;
            }
        }
        self.scan = None;
        Poll::Ready(())
    }
}
