//! The requests that wait, and who goes next.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::time::Duration;

use glam::Vec2;

use crate::nav::Grid;
use crate::search::RouteRequest;

/// Waiting for this long is worth one level of priority.
const WAIT_PER_PRIORITY: Duration = Duration::from_millis(500);

/// A request whose ends are within this many tiles is taken to be short, until it proves otherwise.
const SHORT_DISTANCE: f32 = 48.0;

/// How a request takes its turn. None of it is part of what is asked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scheduling {
    pub priority: i8,
    /// The first of a group is searched. Each of the others takes that route from its own start to
    /// its own point, if it can walk straight on and off it, and so may not get the best route.
    pub group: Option<u64>,
    /// Whether it is worked on only while there are no other requests.
    pub is_spare: bool,
}

/// When a wait began.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    /// This decides who goes next.
    pub simulated: Duration,
    /// This is only reported.
    pub real: Duration,
}

impl Moment {
    /// The lowest of these goes next.
    pub fn turn(self, priority: i8) -> i128 {
        let head_start = i128::from(priority) * WAIT_PER_PRIORITY.as_nanos() as i128;
        self.simulated.as_nanos() as i128 - head_start
    }
}

/// A place in the queue, which a newer request from the same asker inherits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seniority {
    pub sequence: u64,
    pub since: Moment,
    /// Set when a search has outstayed the short slot.
    pub is_long: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Ticket<K, M> {
    pub key: K,
    pub map: M,
    pub request: RouteRequest,
    pub scheduling: Scheduling,
    pub seniority: Seniority,
    /// The last tick before it was made. Unlike its place, this is never inherited.
    pub made_after: u64,
    /// The same for all that could share a search.
    pub share_key: Option<u64>,
    /// The shared search that it has had to wait for.
    pub parked_for: Option<u64>,
}

/// Tickets in one sub-queue age alike, so only the first of each sub-queue can be next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SubQueue {
    kind: TicketKind,
    priority: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TicketKind {
    Short,
    Long,
    /// It waits for this shared search.
    Parked(u64),
    Spare,
}

impl TicketKind {
    /// Whether someone is waiting for it.
    pub fn is_urgent(self) -> bool {
        self != Self::Spare
    }
}

/// A ticket's place in its sub-queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    nanoseconds: u64,
    /// Requests that wait for a field go band by band across the map. Neighbours read nearly the
    /// same memory, which makes each route several times as quick.
    start: [u16; 2],
    sequence: u64,
}

/// B-trees throughout: unlike a hash map or a `Vec`, they never grow in one long step.
#[derive(Debug)]
pub(super) struct Queue<K, M> {
    /// Tickets are boxed, so that one put into the middle of a sub-queue moves little memory.
    sub_queues: BTreeMap<SubQueue, BTreeMap<SortKey, Box<Ticket<K, M>>>>,
    index: BTreeMap<K, (SubQueue, SortKey)>,
    share_key: BTreeMap<u64, Tally>,
}

/// How many tickets of one share key there are: in all, and by the tick after which they were made.
#[derive(Debug, Default)]
struct Tally {
    total: usize,
    by_tick: BTreeMap<u64, usize>,
}

impl Tally {
    fn add(&mut self, tick: u64) {
        self.total += 1;
        *self.by_tick.entry(tick).or_default() += 1;
    }

    fn remove(&mut self, tick: u64) {
        self.total -= 1;
        match self.by_tick.get_mut(&tick) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = self.by_tick.remove(&tick),
        }
    }
}

impl<K: Copy + Ord, M: Copy> Queue<K, M> {
    pub fn new() -> Self {
        Self { sub_queues: BTreeMap::new(), index: BTreeMap::new(), share_key: BTreeMap::new() }
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn get(&self, key: K) -> Option<&Ticket<K, M>> {
        let (sub_queue, sort_key) = self.index.get(&key)?;
        self.sub_queues.get(sub_queue)?.get(sort_key).map(Box::as_ref)
    }

    /// Whatever is changed through this, each keeps its place.
    pub fn tickets_mut(&mut self) -> impl Iterator<Item = &mut Ticket<K, M>> {
        self.sub_queues.values_mut().flat_map(BTreeMap::values_mut).map(Box::as_mut)
    }

    pub fn count_sharers(&self, share_key: u64) -> usize {
        self.share_key.get(&share_key).map_or(0, |tally| tally.total)
    }

    /// Whether any ticket of a share key was made before a tick.
    pub fn has_sharers_before(&self, share_key: u64, tick: u64) -> bool {
        self.share_key
            .get(&share_key)
            .is_some_and(|tally| tally.by_tick.range(..tick).next().is_some())
    }

    /// The longest-waiting ticket of each sub-queue whose kind is wanted.
    pub fn heads(
        &self,
        is_wanted: impl Fn(TicketKind) -> bool,
    ) -> impl Iterator<Item = &Ticket<K, M>> {
        let sub_queues =
            self.sub_queues.iter().filter(move |(sub_queue, _)| is_wanted(sub_queue.kind));
        sub_queues.filter_map(|(_, tickets)| tickets.values().next().map(Box::as_ref))
    }

    /// Adds the ticket of a key that has none here.
    pub fn insert(&mut self, ticket: Ticket<K, M>) {
        let (key, sort_key) = (ticket.key, ticket.sort_key());
        let sub_queue = SubQueue { kind: ticket.kind(), priority: ticket.scheduling.priority };
        self.index.insert(key, (sub_queue, sort_key));
        if let Some(share_key) = ticket.share_key {
            self.share_key.entry(share_key).or_default().add(ticket.made_after);
        }
        self.sub_queues.entry(sub_queue).or_default().insert(sort_key, Box::new(ticket));
    }

    pub fn remove(&mut self, key: K) -> Option<Ticket<K, M>> {
        let (sub_queue, sort_key) = self.index.remove(&key)?;
        let tickets = self.sub_queues.get_mut(&sub_queue)?;
        let ticket = tickets.remove(&sort_key)?;
        if tickets.is_empty() {
            self.sub_queues.remove(&sub_queue);
        }
        if let Some(share_key) = ticket.share_key
            && let Entry::Occupied(mut tally) = self.share_key.entry(share_key)
        {
            tally.get_mut().remove(ticket.made_after);
            if tally.get().total == 0 {
                tally.remove();
            }
        }
        Some(*ticket)
    }

    /// Takes the ticket with the highest priority, waiting included, and the earliest among equals.
    pub fn pop(&mut self, is_wanted: impl Fn(TicketKind) -> bool) -> Option<Ticket<K, M>> {
        self.pop_if(is_wanted, |_| true)
    }

    /// The same, if that ticket passes a test.
    pub fn pop_if(
        &mut self,
        is_wanted: impl Fn(TicketKind) -> bool,
        test: impl Fn(&Ticket<K, M>) -> bool,
    ) -> Option<Ticket<K, M>> {
        let next = self.heads(is_wanted).min_by_key(|ticket| {
            (ticket.seniority.since.turn(ticket.scheduling.priority), ticket.seniority.sequence)
        })?;
        self.remove(test(next).then_some(next.key)?)
    }
}

impl<K, M> Ticket<K, M> {
    pub fn is_short(&self) -> bool {
        let RouteRequest { start, ref goal, .. } = self.request;
        !self.seniority.is_long && start.distance(goal.nearest_to(start).1) <= SHORT_DISTANCE
    }

    fn sort_key(&self) -> SortKey {
        const BAND: f32 = 32.0;
        let is_for_field = self.parked_for.is_some() && self.scheduling.group.is_none();
        let start =
            if is_for_field { self.request.start + Grid::MAX_SIDE as f32 } else { Vec2::ZERO };
        let Seniority { since, sequence, .. } = self.seniority;
        let nanoseconds = since.simulated.as_nanos() as u64;
        SortKey { nanoseconds, start: [(start.y / BAND) as u16, start.x as u16], sequence }
    }

    fn kind(&self) -> TicketKind {
        match self.parked_for {
            _ if self.scheduling.is_spare => TicketKind::Spare,
            Some(share) => TicketKind::Parked(share),
            None if self.is_short() => TicketKind::Short,
            None => TicketKind::Long,
        }
    }
}
