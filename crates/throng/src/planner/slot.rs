//! A place for one search in flight.

use std::task::Poll;

use super::queue::Ticket;
use crate::{Grid, PathError, Route, RouteFinder, Work};

#[derive(Debug)]
pub(super) struct Running<K, M> {
    pub ticket: Ticket<K, M>,
    /// A newer request from the same asker. It joins the queue when this search ends.
    pub successor: Option<Ticket<K, M>>,
    pub outcome: Option<Result<Route, PathError>>,
}

#[derive(Debug)]
pub(super) struct Slot<K, M> {
    pub finder: RouteFinder,
    pub running: Option<Running<K, M>>,
}

impl<K, M> Slot<K, M> {
    pub fn new() -> Self {
        Self { finder: RouteFinder::default(), running: None }
    }

    pub fn start(&mut self, ticket: Ticket<K, M>) {
        self.finder.start(ticket.request);
        self.running = Some(Running { ticket, successor: None, outcome: None });
    }

    /// Does one slice, and returns the work spent. It touches nothing outside the slot.
    pub fn run<'a>(&mut self, grid: impl FnOnce(&M) -> Option<&'a Grid>, units: u64) -> u64 {
        let mut work = Work::units(units);
        if let Some(running) = &mut self.running {
            running.outcome =
                match grid(&running.ticket.map).map(|grid| self.finder.resume(grid, &mut work)) {
                    Some(Poll::Ready(outcome)) => Some(outcome),
                    Some(Poll::Pending) => None,
                    None => Some(Err(PathError::NoMap)),
                };
        }
        work.spent()
    }
}
