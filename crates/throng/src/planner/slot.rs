//! A place for one search in flight.

use std::task::Poll;

use super::queue::Ticket;
use crate::{Host, PathError, Route, RouteFinder, Work};

#[derive(Debug)]
pub(super) struct Running<K, M> {
    pub ticket: Ticket<K, M>,
    /// A newer request from the same asker. It joins the queue when this search ends.
    pub successor: Option<Ticket<K, M>>,
    pub outcome: Option<Result<Route, PathError>>,
    /// The work that its search has had.
    pub spent: u64,
}

#[derive(Debug)]
pub(super) struct Slot<K, M> {
    pub finder: RouteFinder,
    pub running: Option<Running<K, M>>,
}

impl<K, M: Copy> Slot<K, M> {
    pub fn new() -> Self {
        Self { finder: RouteFinder::default(), running: None }
    }

    pub fn start(&mut self, ticket: Ticket<K, M>) {
        self.finder.start(ticket.request.clone());
        self.running = Some(Running { ticket, successor: None, outcome: None, spent: 0 });
    }

    pub fn is_spare(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.ticket.request.is_spare)
    }

    /// Does one slice, and returns the work spent.
    pub fn run(&mut self, host: &mut impl Host<K, M>, units: u64) -> u64 {
        let Some(running) = &mut self.running else { return 0 };
        let mut work = Work::units(units);
        let outcome = prepare(host, &running.ticket, &mut work).map(|ready| {
            let grid = ready.and(host.grid(running.ticket.map).ok_or(PathError::NoMap))?;
            let before = work.spent();
            let outcome = self.finder.resume(grid, &mut work);
            running.spent += work.spent() - before;
            outcome
        });
        if let Poll::Ready(Poll::Ready(outcome)) = outcome {
            running.outcome = Some(outcome);
        }
        work.spent()
    }
}

/// Makes the view that a request needs, if its grid has none. Only this writes outside a slot.
fn prepare<K, M: Copy>(
    host: &mut impl Host<K, M>,
    ticket: &Ticket<K, M>,
    work: &mut Work,
) -> Poll<Result<(), PathError>> {
    let mover = ticket.request.mover()?;
    if host.grid(ticket.map).is_none_or(|grid| grid.ready_view(&mover).is_some()) {
        return Poll::Ready(Ok(()));
    }
    host.grid_mut(ticket.map).ok_or(PathError::NoMap)?.prepare(&mover, work)
}
