//! A place for one search in flight.

use std::collections::VecDeque;
use std::task::Poll;

use super::host::Host;
use super::queue::Ticket;
use super::sharing::Checkout;
use crate::error::PathError;
use crate::map::Revision;
use crate::nav::Grid;
use crate::route::{Pathfinder, Route, Shared};
use crate::work::Work;

/// Queueing, starting and handing over one request.
const REQUEST_UNITS: u32 = 16;

/// A slot keeps this many bytes, whatever becomes of the map that it needed them for.
const BYTES_KEPT: usize = 1 << 18;

#[derive(Debug)]
pub(super) struct Running<K, M> {
    pub ticket: Ticket<K, M>,
    /// A newer request from the same asker. It joins the queue when this search ends.
    pub successor: Option<Ticket<K, M>>,
    /// The work that its search has had.
    pub spent: u64,
}

#[derive(Debug)]
pub(super) struct Finished<K, M> {
    pub running: Running<K, M>,
    pub outcome: Result<Route, PathError>,
    pub was_shared: bool,
}

#[derive(Debug)]
pub(super) struct Slot<K, M> {
    pub finder: Pathfinder,
    pub running: Option<Running<K, M>>,
    pub checkout: Option<Checkout>,
    /// Requests to go on to, on the same map and with the same shared search. It is empty between rounds.
    pub batch: VecDeque<Ticket<K, M>>,
    pub finished: Vec<Finished<K, M>>,
    /// About how many units its requests have been taking.
    pub usual_units: u64,
    /// About the most bytes that its finder has taken, and the map and the grid that it took them for.
    largest: Option<(usize, M, Revision)>,
}

impl<K, M: Copy> Slot<K, M> {
    pub fn new() -> Self {
        Self {
            finder: Pathfinder::default(),
            running: None,
            checkout: None,
            batch: VecDeque::new(),
            finished: Vec::new(),
            usual_units: 1024,
            largest: None,
        }
    }

    pub fn start(&mut self, ticket: Ticket<K, M>) {
        self.finder.start(ticket.request.clone());
        self.running = Some(Running { ticket, successor: None, spent: 0 });
    }

    pub fn is_spare(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.ticket.scheduling.is_spare)
    }

    /// Whether it has a field that its search has no use for.
    pub fn has_idle_field(&self) -> bool {
        matches!(self.checkout, Some(Checkout { shared: Shared::Goal(_), .. }))
            && self.finder.is_alone()
    }

    /// Makes the view that its request needs, if the grid has none, and returns whether the search
    /// can go on. Only this writes outside a slot.
    pub fn prepare(&mut self, host: &mut impl Host<K, M>, work: &mut Work) -> bool {
        let Some(Running { ticket, .. }) = &self.running else { return false };
        let outcome = match (ticket.request.class(), host.grid(ticket.map)) {
            (Ok(class), Some(grid)) if grid.ready_view(&class).is_some() => return true,
            (Ok(class), _) => match host.grid_mut(ticket.map) {
                Some(grid) => grid.prepare(&class, work),
                None => Poll::Ready(Err(PathError::NoMap)),
            },
            (Err(error), _) => Poll::Ready(Err(error)),
        };
        if let Poll::Ready(Err(error)) = outcome {
            self.finish(Err(error), work);
        }
        outcome == Poll::Ready(Ok(()))
    }

    /// Does one slice.
    pub fn run(&mut self, grid: &Grid, work: &mut Work) {
        while let Some(running) = &mut self.running {
            let (before, shared) =
                (work.spent(), self.checkout.as_mut().map(|checkout| &mut checkout.shared));
            let outcome = self.finder.resume_sharing(grid, shared, work);
            running.spent += work.spent() - before;
            // The table of pages has a bit's worth for each tile.
            let bytes = self.finder.memory()[1] + grid.bounds().count() as usize / 8;
            if bytes > self.largest.map_or(BYTES_KEPT, |(most, ..)| most) {
                self.largest = Some((bytes, running.ticket.map, grid.revision()));
            }
            let Poll::Ready(outcome) = outcome else { return };
            self.finish(outcome, work);
            if let Some(next) = self.batch.pop_front_if(|_| !work.is_spent()) {
                self.start(next);
            }
        }
    }

    /// Gives up its finder for a new one, if it is idle and that grew large on a grid that is gone.
    pub fn take_outgrown(&mut self, host: &impl Host<K, M>) -> Option<Pathfinder> {
        self.largest.take_if(|&mut (_, map, revision)| {
            let is_there = host.grid(map).is_some_and(|it| it.revision().is_of_same_grid(revision));
            self.running.is_none() && !is_there
        })?;
        Some(std::mem::take(&mut self.finder))
    }

    fn finish(&mut self, outcome: Result<Route, PathError>, work: &mut Work) {
        work.charge(REQUEST_UNITS);
        if let Some(running) = self.running.take() {
            let units = running.spent + u64::from(REQUEST_UNITS);
            self.usual_units = (3 * self.usual_units + units.min(4 * self.usual_units)) / 4;
            let was_shared = outcome.is_ok() && self.checkout.is_some() && !self.finder.is_alone();
            self.finished.push(Finished { running, outcome, was_shared });
        }
    }
}
