//! The requests that wait, and who goes next.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::Request;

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
    pub request: Request,
    pub place: Place,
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
    Spare,
}

/// The requests that someone is waiting for.
pub(super) const URGENT: &[Class] = &[Class::Short, Class::Long];

/// B-trees throughout: unlike a hash map or a `Vec`, they never grow in one long step.
#[derive(Debug)]
pub(super) struct Queue<K, M> {
    lanes: BTreeMap<Lane, BTreeMap<u64, Ticket<K, M>>>,
    index: BTreeMap<K, (Lane, u64)>,
}

impl<K: Copy + Ord, M: Copy> Queue<K, M> {
    pub fn new() -> Self {
        Self { lanes: BTreeMap::new(), index: BTreeMap::new() }
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn get(&self, key: K) -> Option<&Ticket<K, M>> {
        let (lane, sequence) = self.index.get(&key)?;
        self.lanes.get(lane)?.get(sequence)
    }

    /// The longest-waiting ticket of each lane in these classes.
    pub fn heads(&self, classes: &[Class]) -> impl Iterator<Item = &Ticket<K, M>> {
        let lanes = self.lanes.iter().filter(|(lane, _)| classes.contains(&lane.class));
        lanes.filter_map(|(_, tickets)| tickets.values().next())
    }

    /// Adds the ticket of a key that has none here.
    pub fn insert(&mut self, ticket: Ticket<K, M>) {
        let Ticket { key, place, .. } = ticket;
        let lane = Lane { class: ticket.class(), priority: ticket.request.priority };
        self.index.insert(key, (lane, place.sequence));
        self.lanes.entry(lane).or_default().insert(place.sequence, ticket);
    }

    pub fn remove(&mut self, key: K) -> Option<Ticket<K, M>> {
        let (lane, sequence) = self.index.remove(&key)?;
        let tickets = self.lanes.get_mut(&lane)?;
        let ticket = tickets.remove(&sequence);
        if tickets.is_empty() {
            self.lanes.remove(&lane);
        }
        ticket
    }

    /// Takes the ticket with the highest priority, waiting included, and the earliest among equals.
    pub fn pop(&mut self, classes: &[Class]) -> Option<Ticket<K, M>> {
        let next = self.heads(classes).min_by_key(|ticket| {
            let head_start = i64::from(ticket.request.priority) * TICKS_PER_PRIORITY;
            (ticket.place.tick as i64 - head_start, ticket.place.sequence)
        })?;
        self.remove(next.key)
    }
}

impl<K, M> Ticket<K, M> {
    fn class(&self) -> Class {
        let Request { start, ref goal, is_spare, .. } = self.request;
        match () {
            () if is_spare => Class::Spare,
            () if self.place.is_long
                || start.distance(goal.nearest_to(start).1) > SHORT_DISTANCE =>
            {
                Class::Long
            }
            () => Class::Short,
        }
    }
}
