//! Handing the queue's requests out to the slots, before a round.

use super::host::Host;
use super::queue::{Seniority, Ticket, TicketKind};
use super::scheduler::{Planner, SHORT_SLOT, SLOTS, SPARE_SLOT};
use super::slot::Slot;
use crate::work::Work;

/// Taking a request from the queue, or putting one back.
const MOVE_UNITS: u32 = 4;

/// A search that has had this much work, or memory, is not short, and gives the short slot up.
const SHORT_UNITS: u64 = 6000;
const SHORT_BYTES: usize = 1 << 20;

/// With more requests than this waiting, a slot may get through several in a round.
pub(super) const BACKLOG: usize = 32;
const LARGEST_BATCH: u64 = 64;

impl<K: Copy + Ord + Send, M: Copy + Eq + Send> Planner<K, M> {
    pub(super) fn fill_slots(&mut self, host: &impl Host<K, M>, work: &mut Work) {
        for slot in 0..SLOTS {
            self.fill(slot, host, work);
        }
        if self.slots[SPARE_SLOT].is_spare()
            && self.queue.heads(TicketKind::is_urgent).next().is_some()
            && let Some(running) = self.slots[SPARE_SLOT].running.take()
        {
            self.queue.insert(running.ticket);
            self.fill(SPARE_SLOT, host, work);
        }
        if self.running().next().is_none()
            && self.queue.heads(TicketKind::is_urgent).next().is_none()
            && let Some(ticket) = self.queue.pop(|kind| kind == TicketKind::Spare)
        {
            self.slots[SPARE_SLOT].start(placed(ticket, host));
        }
    }

    fn fill(&mut self, slot: usize, host: &impl Host<K, M>, work: &mut Work) {
        while self.slots[slot].running.is_none()
            && let Some((ticket, share)) = self.next_for(slot, host, work)
        {
            let checked_out = share
                .zip(host.grid(ticket.map))
                .map(|(id, grid)| (id, self.sharing.check_out(id, grid, self.now.simulated)));
            if let Some((id, None)) = checked_out {
                self.park(ticket, id, work);
                if work.is_spent() {
                    return;
                }
            } else {
                self.slots[slot].checkout = checked_out.and_then(|(_, checkout)| checkout);
                self.slots[slot].start(placed(ticket, host));
            }
        }
    }

    /// The request that a slot should take next, and the search that it should share.
    fn next_for(
        &mut self,
        slot: usize,
        host: &impl Host<K, M>,
        work: &mut Work,
    ) -> Option<(Ticket<K, M>, Option<u64>)> {
        let own = self.slots[slot].checkout.as_ref().map(|checkout| checkout.id);
        let is_free = self.slots[slot].running.is_none();
        let ticket = match slot {
            // While searches are all proving short, and none that looks so waits, it helps out.
            SHORT_SLOT => self.queue.pop(|kind| kind == TicketKind::Short).or_else(|| {
                let is_quick =
                    self.slots[0].usual_units < SHORT_UNITS / 4 && self.queue.len() > BACKLOG;
                self.queue
                    .pop_if(|kind| is_quick && kind == TicketKind::Long, |it| !it.seniority.is_long)
            }),
            _ => self.queue.pop(|kind| match kind {
                TicketKind::Parked(id) => Some(id) == own || is_free && !self.sharing.is_busy(id),
                kind => kind.is_urgent(),
            }),
        }?;
        work.charge_eighths(1);
        let share = host.grid(ticket.map).and_then(|grid| self.sharing.find(&ticket, grid));
        match share {
            // A field can take long to spread, so the short slot has none.
            Some(_)
                if slot == SHORT_SLOT && ticket.scheduling.group.is_none() && ticket.is_short() =>
            {
                Some((ticket, None))
            }
            Some(id) if slot == SHORT_SLOT && ticket.scheduling.group.is_none() => {
                self.park(ticket, id, work);
                None
            }
            _ => Some((ticket, share)),
        }
    }

    /// Gives a slot about as many more requests as it can get through in a slice of `units`.
    pub(super) fn fill_batch(
        &mut self,
        slot: usize,
        units: u64,
        host: &impl Host<K, M>,
        work: &mut Work,
    ) {
        // A search that has outlasted one slice will probably outlast this one too.
        let running = self.slots[slot].running.as_ref().filter(|running| running.spent < units);
        let Some(map) = running.map(|running| running.ticket.map) else { return };
        let own = self.slots[slot].checkout.as_ref().map(|checkout| checkout.id);
        let wanted = (units / self.slots[slot].usual_units)
            .min(LARGEST_BATCH)
            .min((self.queue.len() / SLOTS) as u64);
        while self.slots[slot].batch.len() < wanted as usize + usize::from(wanted > 0)
            && !work.is_spent()
        {
            let Some((ticket, share)) = self.next_for(slot, host, work) else { return };
            let has_view = || {
                host.grid(map)
                    .zip(ticket.request.class().ok())
                    .is_some_and(|(grid, class)| grid.ready_view(&class).is_some())
            };
            match share {
                _ if share == own && ticket.map == map && has_view() => {
                    self.slots[slot].batch.push_back(placed(ticket, host))
                }
                Some(id) if share != own => self.park(ticket, id, work),
                _ => return self.queue.insert(ticket),
            }
        }
    }

    /// Sets a request aside until the search that it shares is free.
    fn park(&mut self, mut ticket: Ticket<K, M>, share: u64, work: &mut Work) {
        work.charge(MOVE_UNITS);
        ticket.parked_for = Some(share);
        self.queue.insert(ticket);
    }

    /// Takes back what a slot has not started on, and any shared search that it is done with.
    pub(super) fn clear_up(&mut self, slot: usize, work: &mut Work) {
        let slot = &mut self.slots[slot];
        for ticket in slot.batch.drain(..) {
            work.charge(MOVE_UNITS);
            self.queue.insert(ticket);
        }
        if (slot.running.is_none() || slot.has_idle_field())
            && let Some(checkout) = slot.checkout.take()
        {
            self.sharing.check_in(checkout);
        }
    }

    /// Sends a search that only looked short to a free slot, or else back to its place in the queue.
    pub(super) fn evict_long_search(&mut self) {
        let slot = &self.slots[SHORT_SLOT];
        let Some(running) = slot.running.as_ref().filter(|_| slot.finder.is_searching()) else {
            return;
        };
        if running.spent < SHORT_UNITS && slot.finder.memory()[0] < SHORT_BYTES {
            return;
        }
        // The short slot must not inherit a long search's memory, or all would come to hold as much.
        let is_free =
            |slot: &Slot<K, M>| slot.running.is_none() && slot.finder.memory()[1] <= SHORT_BYTES;
        if let Some(free) = self.slots[..SHORT_SLOT].iter().position(is_free)
            && self
                .queue
                .heads(|kind| matches!(kind, TicketKind::Short | TicketKind::Long))
                .next()
                .is_none()
        {
            self.slots.swap(free, SHORT_SLOT);
        } else if let Some(running) = self.slots[SHORT_SLOT].running.take() {
            self.totals.cancelled += u64::from(running.successor.is_some());
            let seniority = Seniority { is_long: true, ..running.ticket.seniority };
            self.queue.insert(Ticket { seniority, ..running.successor.unwrap_or(running.ticket) });
            self.clear_up(SHORT_SLOT, &mut Work::unlimited());
        }
    }
}

/// A request, from where its asker now is.
fn placed<K: Copy, M>(mut ticket: Ticket<K, M>, host: &impl Host<K, M>) -> Ticket<K, M> {
    ticket.request.start = host.position(ticket.key).unwrap_or(ticket.request.start);
    ticket
}
