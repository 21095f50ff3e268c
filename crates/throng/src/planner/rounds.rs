//! Spending a budget: rounds of searching, with upkeep between them.
//!
//! A round fills the free slots, gives each busy one an equal slice against read-only grids, on
//! whatever threads the host has, and then delivers what has finished, in slot order.

use super::budget::{Budget, Meter, SHORT_ROUND};
use super::dispatch::BACKLOG;
use super::host::{Answer, Host};
use super::queue::Ticket;
use super::scheduler::{Planner, SLOTS};
use super::sharing::Demand;
use super::slot::{Finished, Slot};
use crate::nav::Grid;
use crate::threads::for_each;
use crate::work::Work;

/// While several searches have plenty to do, a round is long enough to be worth waking a thread for.
const LONG_ROUND: u64 = 16 * SHORT_ROUND;

/// A shorter slice is over before another thread could wake.
const WORTH_A_THREAD: u64 = 512;

/// Searches earn upkeep one unit for every three, which is a quarter of the whole.
const SEARCH_PER_UPKEEP: u64 = 3;

impl<K: Copy + Ord + Send, M: Copy + Eq + Send> Planner<K, M> {
    /// Plans for one tick, and returns the work units spent.
    ///
    /// Pending upkeep gets a quarter of the budget, and whatever the requests leave.
    pub fn run(&mut self, host: &mut impl Host<K, M>, budget: Budget) -> u64 {
        self.tick += 1;
        let mut meter = Meter::new(budget);
        let (mut needs_upkeep, mut needs_spare_time) = (true, true);
        self.sharing.retire(
            self.now.simulated,
            |share_key, tick| self.queue.has_sharers_before(share_key, tick),
            |map| host.grid(map),
        );
        self.retired.extend(self.slots.iter_mut().filter_map(|slot| slot.take_outgrown(host)));
        while let Some(units) = meter.next_round(self.longest_round(), || host.elapsed()) {
            let can_search = meter.requests_left > 0 && !self.is_idle();
            let is_upkeep_due = match can_search {
                true => needs_upkeep && self.upkeep_credit > 0,
                false => needs_spare_time,
            };
            if is_upkeep_due {
                let earned = self.upkeep_credit.unsigned_abs().div_ceil(SEARCH_PER_UPKEEP);
                let mut work = Work::units(if can_search {
                    units.min(earned)
                } else {
                    units.min(SHORT_ROUND)
                });
                self.sharing.upkeep(&mut work);
                while self.retired.pop_if(|finder| finder.shrink(&mut work)).is_some() {}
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

    fn longest_round(&self) -> u64 {
        let long = self.running().filter(|running| running.spent >= SHORT_ROUND).count();
        if long > 1 || self.queue.len() > BACKLOG && !self.slots.iter().any(Slot::is_spare) {
            LONG_ROUND
        } else {
            SHORT_ROUND
        }
    }

    fn round(&mut self, host: &mut impl Host<K, M>, units: u64, requests_left: &mut u32) -> u64 {
        let mut dispatch = Work::units(units.div_ceil(4));
        self.fill_slots(host, &mut dispatch);
        let mut slices = self.share_out(units, *requests_left);
        // No more requests are started than may finish, so an outcome never waits for a later tick.
        let may_batch = self.queue.len() > BACKLOG && *requests_left as usize >= self.depth();
        let mut is_ready = [false; SLOTS];
        for (slot, slice) in slices.iter_mut().enumerate().filter(|(_, slice)| !slice.is_spent()) {
            is_ready[slot] = self.slots[slot].prepare(host, slice);
            if may_batch && is_ready[slot] && !self.slots[slot].is_spare() {
                self.fill_batch(slot, slice.left(), host, &mut dispatch);
            }
        }
        let maps = self.slots.each_ref().map(|slot| Some(slot.running.as_ref()?.ticket.map));
        self.search(host, &mut slices, is_ready);
        for (slot, map) in self.slots.iter_mut().zip(maps) {
            let measured = slot.finder.measured_chunks();
            if let Some(grid) =
                map.filter(|_| !measured.is_empty()).and_then(|it| host.grid_mut(it))
            {
                grid.keep_chunks(measured);
            }
        }

        let mut work = Work::unlimited();
        (0..SLOTS).for_each(|slot| self.clear_up(slot, &mut work));
        for slot in 0..SLOTS {
            let mut finished = std::mem::take(&mut self.slots[slot].finished);
            for finished in finished.drain(..) {
                let answer = self.answer(finished, host);
                host.deliver(answer, &mut work);
                *requests_left -= 1;
            }
            self.slots[slot].finished = finished;
        }
        self.evict_long_search();
        [dispatch, work].iter().chain(&slices).map(Work::spent).sum()
    }

    /// Each slot's slice. Searches for spare time get none while there are others.
    fn share_out(&mut self, units: u64, requests_left: u32) -> [Work; SLOTS] {
        let urgent = self.running().filter(|running| !running.ticket.scheduling.is_spare).count();
        let busy = if urgent > 0 { urgent } else { self.running().count() } as u64;
        let sharers = busy.min(units).min(requests_left.into());
        let mut slices = [const { Work::units(0) }; SLOTS];
        for _ in 0..sharers {
            // Turns go round, so that a budget too small to share still reaches every slot.
            self.turn = (1..=SLOTS)
                .map(|ahead| (self.turn + ahead) % SLOTS)
                .find(|&slot| {
                    self.slots[slot].running.is_some()
                        && self.slots[slot].is_spare() == (urgent == 0)
                })
                .unwrap_or(self.turn);
            slices[self.turn] = Work::units(units / sharers);
        }
        slices
    }

    fn search(
        &mut self,
        host: &impl Host<K, M>,
        slices: &mut [Work; SLOTS],
        is_ready: [bool; SLOTS],
    ) {
        type Job<'a, K, M> = Option<(&'a mut Slot<K, M>, &'a Grid, &'a mut Work)>;
        let mut ready =
            self.slots.iter_mut().zip(slices).zip(is_ready).filter(|(_, is_ready)| *is_ready);
        let mut jobs: [Job<K, M>; SLOTS] = std::array::from_fn(|_| {
            let ((slot, work), _) = ready.next()?;
            let grid = host.grid(slot.running.as_ref()?.ticket.map)?;
            Some((slot, grid, work))
        });
        let long = jobs.iter().flatten().filter(|(slot, _, work)| {
            let spent = slot.running.as_ref().map_or(0, |running| running.spent);
            work.left().min(spent + slot.batch.len() as u64 * slot.usual_units) >= WORTH_A_THREAD
        });
        // Slices that lay side by side would have their threads fight over one cache line.
        let run = |job: &mut Job<K, M>| {
            if let Some((slot, grid, work)) = job {
                let mut own = work.clone();
                slot.run(grid, &mut own);
                **work = own;
            }
        };
        match long.count() > 1 {
            true => for_each(&|most, work| host.in_parallel(most, work), &mut jobs, run),
            false => jobs.iter_mut().for_each(run),
        }
    }

    fn answer(&mut self, finished: Finished<K, M>, host: &impl Host<K, M>) -> Answer<K, M> {
        let Finished { running, outcome, was_shared } = finished;
        let (ticket, is_superseded) = (running.ticket, running.successor.is_some());
        match &outcome {
            Ok(_) => self.totals.routed += 1,
            Err(_) => self.totals.failed += 1,
        }
        self.totals.shared += u64::from(was_shared);
        if let (Ok(route), Some(share_key), false) = (&outcome, ticket.share_key, was_shared)
            && let Some(grid) = host.grid(ticket.map)
        {
            let demand = Demand {
                each: running.spent,
                waiting: self.queue.count_sharers(share_key),
                tick: self.tick,
                now: self.now.simulated,
            };
            self.sharing.consider(&ticket, route, demand, grid);
        }
        if let Some(successor) = running.successor {
            self.queue.insert(successor);
        }
        let Ticket { key, map, request, scheduling, .. } = ticket;
        Answer { key, map, request, outcome, is_spare: scheduling.is_spare, is_superseded }
    }
}
