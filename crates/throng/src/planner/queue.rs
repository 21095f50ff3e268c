//! The requests that wait, and who goes next.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::time::Duration;

use glam::Vec2;

use crate::search::RouteRequest;

/// Waiting this many ticks is worth one level of priority.
const TICKS_PER_PRIORITY: i64 = 30;

/// A request whose ends are within this many tiles is taken to be short, until it proves otherwise.
const SHORT_DISTANCE: f32 = 48.0;

/// A place in the queue, which a newer request from the same asker inherits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub sequence: u64,
    pub tick: u64,
    pub time: Duration,
    /// Set when a search has outstayed the short slot.
    pub is_long: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Ticket<K, M> {
    pub key: K,
    pub map: M,
    pub request: RouteRequest,
    pub place: Place,
    /// The last tick before it was made. Unlike its place, this is never inherited.
    pub made_after: u64,
    /// The same for all that could share a search.
    pub kin: Option<u64>,
    /// The shared search that it has had to wait for.
    pub parked_for: Option<u64>,
}

/// Tickets in one lane age alike, so only the first of each lane can be next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Lane {
    class: Class,
    priority: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Short,
    Long,
    /// It waits for this shared search.
    Parked(u64),
    Spare,
}

impl Class {
    /// Whether someone is waiting for it.
    pub fn is_urgent(self) -> bool {
        self != Self::Spare
    }
}

/// A ticket's place in its lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    tick: u64,
    /// Requests that wait for a field go band by band across the map. Neighbours read nearly the
    /// same memory, which makes each route several times as quick.
    start: [u16; 2],
    sequence: u64,
}

/// B-trees throughout: unlike a hash map or a `Vec`, they never grow in one long step.
#[derive(Debug)]
pub(super) struct Queue<K, M> {
    /// Tickets are boxed, so that one put into the middle of a lane moves little memory.
    lanes: BTreeMap<Lane, BTreeMap<Turn, Box<Ticket<K, M>>>>,
    index: BTreeMap<K, (Lane, Turn)>,
    kin: BTreeMap<u64, Tally>,
}

/// How many tickets of one kin there are: in all, and by the tick after which they were made.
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
        Self { lanes: BTreeMap::new(), index: BTreeMap::new(), kin: BTreeMap::new() }
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn get(&self, key: K) -> Option<&Ticket<K, M>> {
        let (lane, turn) = self.index.get(&key)?;
        self.lanes.get(lane)?.get(turn).map(Box::as_ref)
    }

    pub fn count_kin(&self, kin: u64) -> usize {
        self.kin.get(&kin).map_or(0, |tally| tally.total)
    }

    /// Whether any ticket of a kin was made before a tick.
    pub fn has_kin_before(&self, kin: u64, tick: u64) -> bool {
        self.kin.get(&kin).is_some_and(|tally| tally.by_tick.range(..tick).next().is_some())
    }

    /// The longest-waiting ticket of each lane whose class is wanted.
    pub fn heads(&self, is_wanted: impl Fn(Class) -> bool) -> impl Iterator<Item = &Ticket<K, M>> {
        let lanes = self.lanes.iter().filter(move |(lane, _)| is_wanted(lane.class));
        lanes.filter_map(|(_, tickets)| tickets.values().next().map(Box::as_ref))
    }

    /// Adds the ticket of a key that has none here.
    pub fn insert(&mut self, ticket: Ticket<K, M>) {
        let (key, turn) = (ticket.key, ticket.turn());
        let lane = Lane { class: ticket.class(), priority: ticket.request.priority };
        self.index.insert(key, (lane, turn));
        if let Some(kin) = ticket.kin {
            self.kin.entry(kin).or_default().add(ticket.made_after);
        }
        self.lanes.entry(lane).or_default().insert(turn, Box::new(ticket));
    }

    pub fn remove(&mut self, key: K) -> Option<Ticket<K, M>> {
        let (lane, turn) = self.index.remove(&key)?;
        let tickets = self.lanes.get_mut(&lane)?;
        let ticket = tickets.remove(&turn)?;
        if tickets.is_empty() {
            self.lanes.remove(&lane);
        }
        if let Some(kin) = ticket.kin
            && let Entry::Occupied(mut tally) = self.kin.entry(kin)
        {
            tally.get_mut().remove(ticket.made_after);
            if tally.get().total == 0 {
                tally.remove();
            }
        }
        Some(*ticket)
    }

    /// Takes the ticket with the highest priority, waiting included, and the earliest among equals.
    pub fn pop(&mut self, is_wanted: impl Fn(Class) -> bool) -> Option<Ticket<K, M>> {
        self.pop_if(is_wanted, |_| true)
    }

    /// The same, if that ticket passes a test.
    pub fn pop_if(
        &mut self,
        is_wanted: impl Fn(Class) -> bool,
        test: impl Fn(&Ticket<K, M>) -> bool,
    ) -> Option<Ticket<K, M>> {
        let next = self.heads(is_wanted).min_by_key(|ticket| {
            let head_start = i64::from(ticket.request.priority) * TICKS_PER_PRIORITY;
            (ticket.place.tick as i64 - head_start, ticket.place.sequence)
        })?;
        self.remove(test(next).then_some(next.key)?)
    }
}

impl<K, M> Ticket<K, M> {
    pub fn is_short(&self) -> bool {
        let RouteRequest { start, ref goal, .. } = self.request;
        !self.place.is_long && start.distance(goal.nearest_to(start).1) <= SHORT_DISTANCE
    }

    fn turn(&self) -> Turn {
        const BAND: f32 = 32.0;
        let is_for_field = self.parked_for.is_some() && self.request.group.is_none();
        let start = if is_for_field { self.request.start } else { Vec2::ZERO };
        let Place { tick, sequence, .. } = self.place;
        Turn { tick, start: [(start.y / BAND) as u16, start.x as u16], sequence }
    }

    fn class(&self) -> Class {
        match self.parked_for {
            _ if self.request.is_spare => Class::Spare,
            Some(share) => Class::Parked(share),
            None if self.is_short() => Class::Short,
            None => Class::Long,
        }
    }
}
