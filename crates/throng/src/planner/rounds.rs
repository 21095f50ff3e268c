//! Spending a budget: rounds of searching, with upkeep between them.
//!
//! A round fills the free slots, gives each busy one an equal slice against read-only grids, and
//! then delivers what has finished, in slot order.

use super::budget::Meter;
use super::queue::{Class, Place, Ticket, URGENT};
use super::slot::Slot;
use super::{Answer, Budget, Host, Planner, SHORT_SLOT, SLOTS, SPARE_SLOT};
use crate::Work;

/// A search that has had this much work, or memory, is not short, and gives the short slot up.
const SHORT_UNITS: u64 = 6000;
const SHORT_BYTES: usize = 1 << 20;

/// Searches earn upkeep one unit for every three, which is a quarter of the whole.
const SEARCH_PER_UPKEEP: u64 = 3;

/// Queueing, starting and handing over one request.
const REQUEST_UNITS: u32 = 16;

impl<K: Copy + Ord, M: Copy> Planner<K, M> {
    /// Plans for one tick, and returns the work units spent.
    ///
    /// Pending upkeep gets a quarter of the budget, and whatever the requests leave.
    pub fn run(&mut self, host: &mut impl Host<K, M>, budget: Budget) -> u64 {
        self.tick += 1;
        let mut meter = Meter::new(budget);
        let (mut needs_upkeep, mut needs_spare_time) = (true, true);
        while let Some(units) = meter.next_round(|| host.elapsed()) {
            let can_search = meter.requests_left > 0 && !self.is_idle();
            let is_upkeep_due = match can_search {
                true => needs_upkeep && self.upkeep_credit > 0,
                false => needs_spare_time,
            };
            if is_upkeep_due {
                let earned = self.upkeep_credit.unsigned_abs().div_ceil(SEARCH_PER_UPKEEP);
                let mut work = Work::units(if can_search { units.min(earned) } else { units });
                host.upkeep(!can_search, &mut work);
                meter.charge(work.spent());
                needs_upkeep = work.is_spent();
                needs_spare_time = needs_upkeep || can_search;
                self.upkeep_credit = match needs_upkeep && can_search {
                    true => self.upkeep_credit - (work.spent() * SEARCH_PER_UPKEEP) as i64,
                    false => 0,
                };
            } else if can_search {
                let spent = self.round(host, units, &mut meter.requests_left);
                meter.charge(spent);
                self.upkeep_credit += if needs_upkeep { spent as i64 } else { 0 };
            } else {
                break;
            }
        }
        meter.spent
    }

    fn round(&mut self, host: &mut impl Host<K, M>, units: u64, requests_left: &mut u32) -> u64 {
        self.fill_slots(host);
        // No more slots run than may finish, so an outcome never waits for a later tick.
        let urgent = self.running().filter(|running| !running.ticket.request.is_spare).count();
        let busy = if urgent > 0 { urgent } else { self.running().count() } as u64;
        let sharers = busy.min(units).min((*requests_left).into());
        let mut spent = 0;
        for _ in 0..sharers {
            // Turns go round, so that a budget too small to share still reaches every slot.
            self.turn = (1..=SLOTS)
                .map(|ahead| (self.turn + ahead) % SLOTS)
                .find(|&slot| {
                    self.slots[slot].running.is_some()
                        && self.slots[slot].is_spare() == (urgent == 0)
                })
                .unwrap_or(self.turn);
            spent += self.slots[self.turn].run(host, units / sharers);
        }
        let mut work = Work::unlimited();
        for slot in 0..SLOTS {
            if let Some(answer) = self.take_answer(slot) {
                work.charge(REQUEST_UNITS);
                host.deliver(answer, &mut work);
                *requests_left -= 1;
            }
        }
        self.evict_long_search();
        spent + work.spent()
    }

    fn fill_slots(&mut self, host: &impl Host<K, M>) {
        for slot in 0..SLOTS {
            self.fill(slot, if slot == SHORT_SLOT { &[Class::Short] } else { URGENT }, host);
        }
        if self.slots[SPARE_SLOT].is_spare()
            && self.queue.heads(URGENT).next().is_some()
            && let Some(running) = self.slots[SPARE_SLOT].running.take()
        {
            self.queue.insert(running.ticket);
            self.fill(SPARE_SLOT, URGENT, host);
        }
        if self.running().next().is_none() {
            self.fill(SPARE_SLOT, &[Class::Spare], host);
        }
    }

    fn fill(&mut self, slot: usize, classes: &[Class], host: &impl Host<K, M>) {
        if self.slots[slot].running.is_none()
            && let Some(mut ticket) = self.queue.pop(classes)
        {
            ticket.request.start = host.position(ticket.key).unwrap_or(ticket.request.start);
            self.slots[slot].start(ticket);
        }
    }

    fn take_answer(&mut self, slot: usize) -> Option<Answer<K, M>> {
        let running = self.slots[slot].running.take_if(|running| running.outcome.is_some())?;
        let (ticket, outcome) = (running.ticket, running.outcome?);
        match outcome {
            Ok(_) => self.totals.routed += 1,
            Err(_) => self.totals.failed += 1,
        }
        let is_superseded = running.successor.is_some();
        if let Some(successor) = running.successor {
            self.queue.insert(successor);
        }
        Some(Answer {
            key: ticket.key,
            map: ticket.map,
            request: ticket.request,
            outcome,
            is_superseded,
        })
    }

    /// Sends a search that only looked short to a free slot, or else back to its place in the queue.
    fn evict_long_search(&mut self) {
        let Slot { finder, running: Some(running) } = &self.slots[SHORT_SLOT] else { return };
        if !finder.is_searching() || running.spent < SHORT_UNITS && finder.memory()[0] < SHORT_BYTES
        {
            return;
        }
        // The short slot must not inherit a long search's memory, or all would come to hold as much.
        let is_free =
            |slot: &Slot<K, M>| slot.running.is_none() && slot.finder.memory()[1] <= SHORT_BYTES;
        if let Some(free) = self.slots[..SHORT_SLOT].iter().position(is_free)
            && self.queue.heads(URGENT).next().is_none()
        {
            self.slots.swap(free, SHORT_SLOT);
        } else if let Some(running) = self.slots[SHORT_SLOT].running.take() {
            self.totals.cancelled += u64::from(running.successor.is_some());
            let place = Place { is_long: true, ..running.ticket.place };
            self.queue.insert(Ticket { place, ..running.successor.unwrap_or(running.ticket) });
        }
    }
}
