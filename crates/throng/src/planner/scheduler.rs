//! The planner's state, and how requests enter and leave it.

use std::time::Duration;

use glam::IVec2;

use super::queue::{Moment, Queue, Scheduling, Seniority, Ticket, TicketKind};
use super::sharing::{Sharing, share_key_of};
use super::slot::{Running, Slot};
use crate::nav::{Grid, Shift};
use crate::route::Pathfinder;
use crate::search::RouteRequest;
use crate::work::Work;

/// How many searches are in flight at once. It is fixed, so that results do not depend on the machine.
pub(super) const SLOTS: usize = 4;

/// The last slot takes only short searches, so that long ones hold nobody up.
pub(super) const SHORT_SLOT: usize = SLOTS - 1;

/// The one slot that a request for spare time can have, until another needs it.
pub(super) const SPARE_SLOT: usize = 0;

/// How many requests a queue has taken, and how they ended. The rest are still in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RequestTotals {
    /// Requests accepted.
    pub submitted: u64,
    /// Those that got a route.
    pub routed: u64,
    /// Those of the routed that shared another's search, or one for their common goal.
    pub shared: u64,
    /// Those that failed.
    pub failed: u64,
    /// Those cancelled, or replaced by a newer one.
    pub cancelled: u64,
}

/// Queues requests and answers them under a [`Budget`], with searches that pause and resume.
///
/// `K` names an asker and `M` names a map. Higher priority goes first, and waiting raises a
/// request's priority. When many wait for one goal, and it is cheaper, one
/// search backwards from that goal gives each of them its best route.
#[derive(Debug)]
pub(crate) struct Planner<K, M> {
    pub(super) queue: Queue<K, M>,
    pub(super) slots: [Slot<K, M>; SLOTS],
    pub(super) sharing: Sharing<M>,
    /// Finders whose memory is being given back.
    pub(super) retired: Vec<Pathfinder>,
    /// The slot that ran last.
    pub(super) turn: usize,
    /// Search work that upkeep has not yet had its share of. An overrun makes it negative.
    pub(super) upkeep_credit: i64,
    pub(super) tick: u64,
    pub now: Moment,
    pub(super) totals: RequestTotals,
}

impl<K: Copy + Ord, M: Copy + Eq> Default for Planner<K, M> {
    fn default() -> Self {
        Self {
            queue: Queue::new(),
            slots: std::array::from_fn(|_| Slot::new()),
            sharing: Sharing::new(),
            retired: Vec::new(),
            turn: SHORT_SLOT,
            upkeep_credit: 0,
            tick: 0,
            now: Moment::default(),
            totals: RequestTotals::default(),
        }
    }
}

impl<K: Copy + Ord + Send, M: Copy + Eq + Send> Planner<K, M> {
    /// Queues a request that has waited since some moment. An invalid one fails in its turn.
    ///
    /// It replaces a waiting request of the same key, and keeps that one's place. If the key's
    /// search is already running, that one finishes first and is answered too, unless it was only
    /// for spare time.
    pub fn submit(
        &mut self,
        key: K,
        map: M,
        request: RouteRequest,
        scheduling: Scheduling,
        since: Moment,
    ) {
        if self.ticket(key).is_some_and(|ticket| ticket.scheduling.is_spare) {
            self.cancel(key);
        }
        self.totals.submitted += 1;
        let new_seniority = Seniority { sequence: self.totals.submitted, since, is_long: false };
        let made_after = self.tick;
        let ticket = |replaced: Option<&Ticket<K, M>>| Ticket {
            key,
            map,
            share_key: share_key_of(&request, scheduling),
            request,
            scheduling,
            made_after,
            parked_for: None,
            seniority: replaced.map_or(new_seniority, |ticket| ticket.seniority),
        };
        let replaced = match self.slot_of(key).and_then(|slot| self.slots[slot].running.as_mut()) {
            Some(running) => running.successor.replace(ticket(running.successor.as_ref())),
            None => {
                let replaced = self.queue.remove(key);
                self.queue.insert(ticket(replaced.as_ref()));
                replaced
            }
        };
        self.totals.cancelled += u64::from(replaced.is_some());
    }

    /// Drops a key's requests, waiting or running. Returns whether it had any.
    pub fn cancel(&mut self, key: K) -> bool {
        let slot = self.slot_of(key);
        let cancelled = match slot.and_then(|slot| self.slots[slot].running.take()) {
            Some(running) => 1 + u64::from(running.successor.is_some()),
            None => u64::from(self.queue.remove(key).is_some()),
        };
        slot.into_iter().for_each(|slot| self.clear_up(slot, &mut Work::unlimited()));
        self.totals.cancelled += cancelled;
        cancelled > 0
    }

    /// Carries a map's requests over from an old origin. Those made since the last tick are taken
    /// to be counted from the new one.
    pub fn follow_origin(&mut self, map: M, old: IVec2, grid: &Grid) {
        let (place, tick) = (Shift::of(-old, grid.topology()), self.tick);
        let carry = |ticket: &mut Ticket<K, M>| {
            let is_old = ticket.map == map && ticket.made_after < tick;
            if is_old {
                ticket.request.place(place);
                ticket.request.shift(Shift::new(old, grid));
            }
            is_old
        };
        self.queue.tickets_mut().for_each(|ticket| _ = carry(ticket));
        for Slot { running, finder, .. } in &mut self.slots {
            let Some(Running { ticket, successor, .. }) = running else { continue };
            successor.iter_mut().for_each(|ticket| _ = carry(ticket));
            if carry(ticket) {
                finder.start(ticket.request.clone());
            }
        }
    }

    /// How many requests have not yet ended.
    pub fn depth(&self) -> usize {
        self.queue.len()
            + self
                .running()
                .map(|running| 1 + usize::from(running.successor.is_some()))
                .sum::<usize>()
    }

    /// How long a key has been waiting for an answer, if it is. Spare time does not count.
    pub fn waited(&self, key: K) -> Option<Duration> {
        let ticket = self.ticket(key).filter(|ticket| !ticket.scheduling.is_spare)?;
        Some(self.now.real.saturating_sub(ticket.seniority.since.real))
    }

    /// How long the oldest unanswered request has been waiting.
    pub fn longest_wait(&self) -> Duration {
        let tickets = self
            .queue
            .heads(TicketKind::is_urgent)
            .chain(self.running().map(|running| &running.ticket));
        let tickets = tickets.filter(|ticket| !ticket.scheduling.is_spare);
        tickets
            .map(|ticket| self.now.real.saturating_sub(ticket.seniority.since.real))
            .max()
            .unwrap_or_default()
    }

    /// The counts so far.
    pub fn totals(&self) -> RequestTotals {
        self.totals
    }

    /// The searches in flight, each with its map.
    pub fn searches(&self) -> impl Iterator<Item = (M, &Pathfinder)> {
        self.slots.iter().filter_map(|slot| Some((slot.running.as_ref()?.ticket.map, &slot.finder)))
    }

    pub(super) fn is_idle(&self) -> bool {
        self.depth() == 0
    }

    pub(super) fn running(&self) -> impl Iterator<Item = &Running<K, M>> {
        self.slots.iter().filter_map(|slot| slot.running.as_ref())
    }

    fn ticket(&self, key: K) -> Option<&Ticket<K, M>> {
        let mut running = self.running().map(|running| &running.ticket);
        running.find(|ticket| ticket.key == key).or_else(|| self.queue.get(key))
    }

    fn slot_of(&self, key: K) -> Option<usize> {
        self.slots
            .iter()
            .position(|slot| slot.running.as_ref().is_some_and(|running| running.ticket.key == key))
    }
}
